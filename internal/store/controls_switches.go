package store

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// maxSwitches bounds what every read of a character reads with it.
const maxSwitches = 200

func placeOfSwitch(c *statev1.Controls, s engine.Switch) int {
	return slices.IndexFunc(c.GetSwitches(), func(off *statev1.Switch) bool {
		return off.GetLive().GetKind() == s.Kind && off.GetLive().GetId() == s.ID
	})
}

// Switch returns one as staff see it.
func (c *Controls) Switch(s engine.Switchable) *pb.Switch {
	if i := placeOfSwitch(c.stored, s.Switch); i >= 0 {
		return c.stored.GetSwitches()[i].GetLive()
	}
	return &pb.Switch{Kind: s.Kind, Id: s.ID, Label: s.Label}
}

// switchesAt returns those that are off, by the ids that they had in an epoch.
func (c *Controls) switchesAt(epoch int64) (off []engine.Switch) {
	for _, s := range c.stored.GetSwitches() {
		id := s.GetLive().GetId()
		for _, former := range slices.Backward(s.GetFormerIds()) {
			if epoch < former.GetUntilEpoch() {
				id = former.GetId()
			}
		}
		off = append(off, engine.Switch{Kind: s.GetLive().GetKind(), ID: id})
	}
	return off
}

// SetSwitch switches off something of the live release's or one of the RPCs, or switches on whatever is off.
func (tx *Tx) SetSwitch(ctx context.Context, req *pb.SetSwitchRequest, rpcs []engine.Switchable) (*Controls, error) {
	wanted := engine.Switch{Kind: req.GetKind(), ID: req.GetId()}
	return tx.changeControls(ctx, req.GetPackId(), func(c *statev1.Controls, w *ent.World) (AuditEntry, error) {
		entry := AuditEntry{Action: "switch on", Subject: words.Enum(wanted.Kind) + " " + wanted.ID, Detail: req.GetNote()}
		if req.GetOff() {
			entry.Action = "switch off"
		}
		if i := placeOfSwitch(c, wanted); i >= 0 {
			if !req.GetOff() {
				c.Switches = slices.Delete(c.Switches, i, i+1)
			}
			return entry, nil
		}
		off, err := tx.newSwitch(ctx, w, wanted, rpcs)
		switch {
		case err != nil || !req.GetOff():
			return entry, err
		case len(c.GetSwitches()) >= maxSwitches:
			return entry, fault.New(pb.Reason_REASON_TOO_MANY_CONTROLS, "a pack may have {limit} switches off; use maintenance instead", "limit", strconv.Itoa(maxSwitches))
		}
		off.Live.Note, c.Switches = req.GetNote(), append(c.Switches, off)
		return entry, nil
	})
}

func (tx *Tx) newSwitch(ctx context.Context, w *ent.World, wanted engine.Switch, rpcs []engine.Switchable) (*statev1.Switch, error) {
	live, err := tx.store.release(ctx, tx.db, w.ReleaseID)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(live.Content.Switchables(), rpcs)
	i := slices.IndexFunc(all, func(s engine.Switchable) bool { return s.Switch == wanted })
	if i < 0 {
		return nil, fault.New(pb.Reason_REASON_SWITCH_NOT_FOUND, `the live release has no {kind} "{id}"`, "kind", words.Enum(wanted.Kind), "id", wanted.ID)
	}
	off := &statev1.Switch{Collection: all[i].Collection, Live: &pb.Switch{
		Kind: wanted.Kind, Id: wanted.ID, Label: all[i].Label, Off: true, Actor: tx.who.email(), OffTime: timestamppb.New(tx.store.Now()),
	}}
	moves, err := renamingMoves(ctx, tx.db, w.ID, 0, w.Epoch)
	id := wanted.ID
	for _, m := range undone(moves) {
		if former := renamedSwitch(off.GetCollection(), id, m.renames); former != id {
			id, off.FormerIds = former, slices.Insert(off.FormerIds, 0, &statev1.FormerId{Id: former, UntilEpoch: m.epoch})
		}
	}
	return off, err
}

func renamedSwitch(collection, id string, renames []pack.Rename) string {
	document, _, _ := strings.Cut(id, "/")
	if next, ok := pack.NewIDs(renames)[collection][document]; ok {
		return next + id[len(document):]
	}
	return id
}

// carryControls fits those of a world that has just moved to its release: switches follow the renames, and the release is no longer retired.
func (tx *Tx) carryControls(ctx context.Context, w *ent.World, to ReleaseInfo, renames []pack.Rename) error {
	if len(w.Controls) == 0 {
		return nil
	}
	_, err := tx.rewriteControls(ctx, w, func(c *statev1.Controls) error {
		c.RetiredNumbers = slices.DeleteFunc(c.RetiredNumbers, func(n int32) bool { return n == to.Number })
		for _, s := range c.GetSwitches() {
			if id := renamedSwitch(s.GetCollection(), s.GetLive().GetId(), renames); id != s.GetLive().GetId() {
				s.FormerIds = append(s.FormerIds, &statev1.FormerId{Id: s.GetLive().GetId(), UntilEpoch: w.Epoch})
				s.Live.Id = id
			}
		}
		return nil
	})
	return err
}

// A switchList is some switches as a journal row holds them: on each line, the number of a kind and an id.
type switchList string

func switchListOf(switches []engine.Switch) switchList {
	var list strings.Builder
	for _, s := range switches {
		list.WriteString(strconv.Itoa(int(s.Kind)) + " " + s.ID + "\n")
	}
	return switchList(list.String())
}

func (l switchList) switches() (switches []engine.Switch) {
	for line := range strings.Lines(string(l)) {
		kind, id, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		n, _ := strconv.ParseInt(kind, 10, 32) // What does not parse switches nothing off, and replay says so.
		switches = append(switches, engine.Switch{Kind: pb.SwitchKind(n), ID: id})
	}
	return switches
}
