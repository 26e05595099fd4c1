package store

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/world"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// maintenanceRetry is when a client is told to ask again.
const maintenanceRetry = "30s"

// Controls are what is in force for a world, as it was when it was read. They are shared, and must not be changed.
type Controls struct {
	stored *statev1.Controls
	// stamp is 0 for a world that has never had any.
	stamp int64
}

var noControls = new(Controls)

func (s *Store) controlsOf(w *ent.World) (*Controls, error) {
	if last := s.lastControls(w.ID); last.stamp == w.ControlsStamp {
		return last, nil
	}
	c := &Controls{new(statev1.Controls), w.ControlsStamp}
	if err := proto.Unmarshal(w.Controls, c.stored); err != nil {
		return nil, err
	}
	s.controls.Set(w.ID, c)
	return c, nil
}

// lastControls is a guess, which [writeSQL] confirms. So a change needs no message to reach every server.
func (s *Store) lastControls(worldID uuid.UUID) *Controls {
	if c, ok := s.controls.GetIfPresent(worldID); ok {
		return c
	}
	return noControls
}

// Controls returns a pack's.
func (s *Store) Controls(ctx context.Context, who Caller, packID string) (*Controls, error) {
	if who.Previewing() {
		return noControls, nil
	}
	w, err := liveWorld(ctx, s.db, packID)
	if err != nil {
		return nil, err
	}
	return s.controlsOf(w)
}

// View is for staff.
func (c *Controls) View(now time.Time) *pb.Controls {
	return &pb.Controls{
		Maintenance: c.stored.GetMaintenance(), Client: c.stored.GetClient(),
		Switches:              column(c.stored.GetSwitches(), (*statev1.Switch).GetLive),
		RetiredReleaseNumbers: c.stored.GetRetiredNumbers(),
		Announcements:         unended(c.stored.GetAnnouncements(), now),
	}
}

// Status is for anyone.
func (c *Controls) Status(now time.Time) *pb.GetPackStatusResponse {
	return &pb.GetPackStatusResponse{Maintenance: c.stored.GetMaintenance(), Client: c.stored.GetClient(), Announcements: c.showing(now)}
}

// admit refuses a call that plays the pack, if it may not.
func (c *Controls) admit(who Caller) error {
	if who.PlayRPC == "" {
		return nil
	}
	if m := c.stored.GetMaintenance(); m != nil {
		return fault.New(pb.Reason_REASON_MAINTENANCE, withMessage("the game is closed for maintenance", m.GetMessage()),
			"message", m.GetMessage(), "retry_delay", maintenanceRetry)
	}
	if need := c.stored.GetClient(); need != nil && !meetsVersion(who.ClientVersion, need.GetMinVersion()) {
		return fault.New(pb.Reason_REASON_CLIENT_TOO_OLD, withMessage("the game needs version {min_version} of its client, or a later one", need.GetMessage()),
			"min_version", need.GetMinVersion(), "message", need.GetMessage())
	}
	if rpc := (engine.Switch{Kind: pb.SwitchKind_SWITCH_KIND_RPC, ID: who.PlayRPC}); placeOfSwitch(c.stored, rpc) >= 0 {
		return rpc.Refusal()
	}
	return nil
}

func withMessage(refusal, message string) string {
	if message == "" {
		return refusal
	}
	return refusal + ": {message}"
}

// admit is [Controls.admit] for a call that has no character yet.
func (s *Store) admit(w *ent.World, who Caller) error {
	c, err := s.controlsOf(w)
	if err != nil {
		return err
	}
	return c.admit(who)
}

// govern puts a turn under controls. It must be done again whenever the turn moves to another epoch.
func (t *Turn) govern(c *Controls) {
	t.controls, t.Switches = c, c.switchesAt(t.epoch)
	t.retired = slices.Contains(c.stored.GetRetiredNumbers(), t.edition.Release.Number)
}

// changeControls locks a pack's world, and stores and audits what change makes of its controls.
func (tx *Tx) changeControls(ctx context.Context, packID string, change func(*statev1.Controls, *ent.World) (AuditEntry, error)) (*Controls, error) {
	// An update takes a weaker lock than FOR UPDATE does, and so waits for nobody who merely refers to the world.
	if err := tx.db.World.Update().Where(world.PackID(packID)).AddEpoch(0).Exec(ctx); err != nil {
		return nil, err
	}
	w, err := liveWorld(ctx, tx.db, packID)
	if err != nil {
		return nil, err
	}
	var entry AuditEntry
	c, err := tx.rewriteControls(ctx, w, func(stored *statev1.Controls) (err error) {
		entry, err = change(stored, w)
		return err
	})
	if err != nil {
		return nil, err
	}
	entry.PackID = packID
	return c, tx.audit(ctx, entry)
}

// rewriteControls takes a world that the transaction has locked.
func (tx *Tx) rewriteControls(ctx context.Context, w *ent.World, change func(*statev1.Controls) error) (*Controls, error) {
	c := &Controls{new(statev1.Controls), rand.Int64() | 1}
	if err := proto.Unmarshal(w.Controls, c.stored); err != nil {
		return nil, err
	}
	if err := change(c.stored); err != nil {
		return nil, err
	}
	encoded, err := encode(c.stored)
	if err != nil {
		return nil, err
	}
	tx.hints = append(tx.hints, everyone)
	return c, tx.db.World.UpdateOneID(w.ID).SetControls(encoded).SetControlsStamp(c.stamp).Exec(ctx)
}
