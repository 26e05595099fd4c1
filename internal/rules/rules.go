// Package rules lists the game systems. It is the only Go code that names them all.
package rules

import (
	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/rules/overworld"
	"github.com/waystone-games/waystone/internal/rules/realm"
	"github.com/waystone-games/waystone/internal/rules/run"
	"github.com/waystone-games/waystone/internal/rules/scene"
)

// Version is recorded with every action. Raise it with any change that gives a recorded action
// a different result, so that replay knows which part of a journal it can vouch for.
const Version = 1

// Systems returns every game system.
func Systems() []engine.System {
	return []engine.System{realm.System, run.System, overworld.System, scene.System, level.System}
}

// Compile builds the games of every system that a pack uses.
func Compile(pack *contentv1.Pack) *engine.Content { return engine.Compile(pack, Systems()) }

// Dress readies a preview's own copy of a pack for showing one of a system's documents.
func Dress(pack *contentv1.Pack, system string, document proto.Message) {
	for _, s := range Systems() {
		if s.Name == system && s.Dress != nil {
			s.Dress(pack, document)
		}
	}
}

// Unpin readies a settled character for content that it must move to, by way of some renames: it calls off any play that would not fit.
func Unpin(t *engine.Turn, next *engine.Content, renames []map[string]map[string]string) {
	// The end of one system's play may finish a quest whose reward begins another's, so it looks once for each system.
	for range t.Content.Games {
		moved := &engine.Turn{State: proto.CloneOf(t.State)}
		for _, newIDs := range renames {
			Rename(moved, newIDs)
		}
		t.CallOff(pb.CallOffCause_CALL_OFF_CAUSE_RETIREMENT, func(g engine.PinningGame) bool { return !g.Pinned(moved.State) || g.Fits(moved.State, next) })
	}
}

// Rename carries what a settled character holds over to new ids, given by collection and old id,
// and tells the player of each that it held.
func Rename(t *engine.Turn, newIDs map[string]map[string]string) {
	told := map[[2]string]bool{}
	for _, system := range Systems() {
		if system.Rename == nil {
			continue
		}
		system.Rename(t.State, func(collection, id string) string {
			next, renamed := newIDs[collection][id]
			if !renamed {
				return id
			}
			if key := [2]string{collection, id}; !told[key] {
				told[key] = true
				t.Emit(&pb.Event{Kind: &pb.Event_Renamed{Renamed: &pb.Renamed{Collection: collection, OldId: id, NewId: next}}})
			}
			return next
		})
	}
}
