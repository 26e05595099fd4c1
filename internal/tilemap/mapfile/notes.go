package mapfile

import (
	"slices"
	"strings"

	"github.com/waystone-games/waystone/internal/rules/words"
)

// A Loss is a way in which a level has less than its map, or has what the map did not say.
type Loss struct {
	// Code is stable.
	Code       string
	what, noun string
}

// All that an import may default or drop.
var (
	DefaultID       = Loss{"default-id", "the level's id was taken from the map's name", ""}
	ChangedText     = Loss{"changed-text", "changed to be short enough, or unique", "name"}
	EmptyCells      = Loss{"empty-cells", "empty, so given the first passable tile", "cell"}
	UnmappedTiles   = Loss{"unmapped-tiles", "not matched to the palette, so given the first impassable tile", "cell"}
	UnmappedObjects = Loss{"unmapped-objects", "not matched to an entity, so dropped", "object"}
	DroppedObjects  = Loss{"dropped-objects", "dropped by the mapping", "object"}
	OffMap          = Loss{"off-map", "off the map, so dropped", "object"}
	OffMapCells     = Loss{"off-map-cells", "off the map, so dropped", "cell"}
	CoveredCells    = Loss{"covered-cells", "hidden by a higher layer, so dropped", "cell"}
	UnchosenLayers  = Loss{"unchosen-layers", "not chosen, so dropped", "layer"}
	Offsets         = Loss{"offsets", "offset, so moved to the nearest whole cell", "layer"}
	Regridded       = Loss{"regridded", "on another grid, so fitted to the level's", "layer"}
	Cropped         = Loss{"cropped", "the infinite map was cropped to its tiles", ""}
	Flips           = Loss{"flips", "flipped or turned, which was dropped", "cell"}
	ObjectFlips     = Loss{"object-flips", "flipped or turned, which was dropped", "object"}
	Images          = Loss{"images", "not read", "picture"}
	AutoTiles       = Loss{"auto-tiles", "drawn over an IntGrid by its rules, so dropped", "tile"}
	Properties      = Loss{"properties", "of no meaning to a level, so dropped", "custom value"}
	BadExtra        = Loss{"extra-keys", "not a JSON object of at most 1 MiB, so dropped", "extraKeys value"}
	BadFacing       = Loss{"facing", "facing neither up, down, left nor right, so left with no facing", "spawn"}
	ExtraGoals      = Loss{"extra-goals", "dropped, since a level has only one", "goal"}
	UnusedMapping   = Loss{"unused-mapping", "in the mapping, but in no chosen layer or object", "key"}
)

// A Note counts the losses of one kind.
type Note struct {
	Loss
	Count    int
	examples []string
	more     bool
}

// Notes are in the order of their first loss.
type Notes []*Note

// Add counts some losses. An example, unless it is "", tells the author which.
func (notes *Notes) Add(loss Loss, count int, example string) {
	const maxExamples, maxLength = 5, 80
	if count == 0 {
		return
	}
	at := slices.IndexFunc(*notes, func(n *Note) bool { return n.Loss == loss })
	if at < 0 {
		at, *notes = len(*notes), append(*notes, &Note{Loss: loss})
	}
	n := (*notes)[at]
	n.Count += count
	switch example = Clip(example, maxLength); {
	case example == "" || slices.Contains(n.examples, example):
	case len(n.examples) == maxExamples:
		n.more = true
	default:
		n.examples = append(n.examples, example)
	}
}

// String is a sentence for the author.
func (n *Note) String() string {
	text := n.what
	if n.noun != "" {
		verb := " was "
		if n.Count > 1 {
			verb = " were "
		}
		text = words.Count(n.Count, n.noun) + verb + text
	}
	if len(n.examples) > 0 {
		text += ": " + strings.Join(n.examples, ", ")
	}
	if n.more {
		text += " and others"
	}
	return text
}

// Clone returns notes that can be added to, leaving these alone.
func (notes *Notes) Clone() (clone Notes) {
	for _, n := range *notes {
		clone = append(clone, &Note{n.Loss, n.Count, slices.Clone(n.examples), n.more})
	}
	return clone
}
