package store

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// SetMaintenance closes a pack to its players, or opens it.
func (tx *Tx) SetMaintenance(ctx context.Context, packID string, enabled bool, message string) (*Controls, error) {
	return tx.changeControls(ctx, packID, func(c *statev1.Controls, _ *ent.World) (AuditEntry, error) {
		if !enabled {
			c.Maintenance = nil
			return AuditEntry{Action: "end maintenance", Subject: "pack " + packID}, nil
		}
		if c.GetMaintenance() == nil {
			c.Maintenance = &pb.Maintenance{StartTime: timestamppb.New(tx.store.Now())}
		}
		c.Maintenance.Message = message
		return AuditEntry{Action: "start maintenance", Subject: "pack " + packID, Detail: message}, nil
	})
}

// SetMinClientVersion takes "" to let any client play.
func (tx *Tx) SetMinClientVersion(ctx context.Context, packID, version, message string) (*Controls, error) {
	version = strings.TrimSpace(version)
	if version != "" && versionPattern.FindString(version) != version {
		return nil, fault.Invalid("min_version", "must be up to four numbers between dots, such as 1.4.2")
	}
	return tx.changeControls(ctx, packID, func(c *statev1.Controls, _ *ent.World) (AuditEntry, error) {
		if version == "" {
			c.Client = nil
			return AuditEntry{Action: "require client", Subject: "any version"}, nil
		}
		c.Client = &pb.ClientRequirement{MinVersion: version, Message: message}
		return AuditEntry{Action: "require client", Subject: "version " + version, Detail: message}, nil
	})
}

// latestClient is the version of a client that is served afresh, and so never out of date.
const latestClient = "latest"

var versionPattern = regexp.MustCompile(`^[vV]?(\d{1,18})(?:\.(\d{1,18}))?(?:\.(\d{1,18}))?(?:\.(\d{1,18}))?`)

// meetsVersion compares the numbers that two versions begin with. One that has none meets nothing.
func meetsVersion(version, least string) bool {
	numbers := func(version string) (parts []int64) {
		for i, part := range versionPattern.FindStringSubmatch(version) {
			if n, _ := strconv.ParseInt(part, 10, 64); i > 0 { // A part that is left out is 0.
				parts = append(parts, n)
			}
		}
		return parts
	}
	return version == latestClient || slices.Compare(numbers(version), numbers(least)) >= 0
}

// RetireRelease has the characters that are pinned to a release leave it, each when it is next seen.
func (tx *Tx) RetireRelease(ctx context.Context, r *Release, note string) (*Controls, error) {
	return tx.changeControls(ctx, r.PackID, func(c *statev1.Controls, w *ent.World) (AuditEntry, error) {
		if r.ID == w.ReleaseID {
			return AuditEntry{}, fault.New(pb.Reason_REASON_RELEASE_IS_LIVE, "release {release} is live; publish or roll back first", "release", fmt.Sprint(r.Number))
		}
		if !slices.Contains(c.GetRetiredNumbers(), r.Number) {
			c.RetiredNumbers = append(c.RetiredNumbers, r.Number)
		}
		return r.auditEntry("retire", note), nil
	})
}
