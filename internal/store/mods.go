package store

import (
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/rollout"
)

// modsAreDue reports whether a window has opened or closed since the character took its mods.
func (t *Turn) modsAreDue() bool {
	return t.edition.Release.modsFor(t.row.AccountID, t.Now) != t.edition.mods
}

// moveTo puts a settled character that is not pinned on other content, and tells the player if
// its mods differ.
func (t *Turn) moveTo(next *Edition) {
	before, after := t.edition.mods.ids(), next.mods.ids()
	if changed := (&pb.ModsChanged{StartedIds: without(after, before), EndedIds: without(before, after)}); len(changed.GetStartedIds())+len(changed.GetEndedIds()) > 0 {
		t.Emit(&pb.Event{Kind: &pb.Event_ModsChanged{ModsChanged: changed}})
	}
	t.edition = next
	t.Adopt(next.Content)
}

func without(ids, others []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(others, id) })
}

// nextDue returns when the rules or a mod's window will next change a character that has caught
// up, or the zero time.
func (t *Turn) nextDue() time.Time {
	due, _ := t.Due()
	if edge := t.edition.Release.schedule.Next(t.row.AccountID.String(), t.Now); !edge.IsZero() && !t.Pinned() {
		return earliest(edge, due)
	}
	return due
}

func (t *Turn) activeMods() (mods []*pb.ActiveMod) {
	for _, mod := range t.edition.Pack.GetMods() {
		active := &pb.ActiveMod{Id: mod.GetId(), Name: t.Say(mod.GetName())}
		if end, ok := rollout.Time(mod.GetEndTime()); ok {
			active.EndTime = timestamppb.New(end)
		}
		mods = append(mods, active)
	}
	return mods
}
