package mapfile

import (
	"errors"
	"fmt"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// A Cause is a stable word for why a map was refused.
type Cause string

// The causes.
const (
	NotOrthogonal   Cause = "not-orthogonal"
	UnknownEncoding Cause = "unknown-encoding"
	WrongLength     Cause = "wrong-length"
	Empty           Cause = "empty-map"
	TooLarge        Cause = "too-large"
	MissingFile     Cause = "missing-file"
	OutsideFolder   Cause = "outside-folder"
	Malformed       Cause = "malformed"
	NotAMap         Cause = "not-a-map"
	SeveralMaps     Cause = "several-maps"
	UnknownLayer    Cause = "unknown-layer"
)

// The limits of one import.
const (
	// MaxBytes is for all the files that are read.
	MaxBytes = 64 << 20
	// MaxLayers is for one map, groups included.
	MaxLayers = 1000
	// MaxLevels is as many as a pack may hold.
	MaxLevels = 1000
	// MaxName is how many characters of a name are kept.
	MaxName = 200

	maxDepth = 100
	// maxDecoded is for the bytes of memory that the files' structure takes, cells apart.
	maxDecoded    = 48 << 20
	maxLayerCells = 1 << 24
	maxLevelCells = 1 << 21
	maxTags       = 3_000_000
	maxZipEntries = 50_000
)

// Refuse returns the refusal of an import for the sake of one file.
func Refuse(cause Cause, file, format string, args ...any) error {
	const maxLength = 1000
	return fault.New(pb.Reason_REASON_MAP_REFUSED, "{file}: {problem}",
		"cause", string(cause), "file", Clip(file, maxLength), "problem", Clip(fmt.Sprintf(format, args...), maxLength))
}

// CauseOf returns "" for any error but a refusal by [Refuse].
func CauseOf(err error) Cause {
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Reason == pb.Reason_REASON_MAP_REFUSED {
		return Cause(refusal.Metadata()["cause"])
	}
	return ""
}
