// Package scene is the rules of point-and-click stories, and the solver that plays them to prove
// that they can be finished. A story has no chance and no time. No rule names a content id.
package scene

import (
	"time"

	"google.golang.org/protobuf/proto"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/sorted"
)

const systemName = "scenes"

// System is the point-and-click story.
var System = engine.System{Name: systemName, Compile: compile, Checks: &checks, Rename: rename, Holdings: holdings}

// A player is a playthrough during one action, with all that the rules need at hand. Its
// Playthrough is nil for a character that has none.
type player struct {
	*statev1.Playthrough
	*game
	// turn is nil for the solver, to which nothing is shown.
	turn *engine.Turn
	// seen, if it is set, notes what happens.
	seen *coverage
	// meter is set only for the solver.
	meter *meter
	// steps counts those of this action, and asked its conditions.
	steps, asked int
}

func (g *game) player(t *engine.Turn) *player {
	return &player{Playthrough: t.State.GetScenes().GetPlaythrough(), game: g, turn: t}
}

func underWay(p *statev1.Playthrough) bool { return p != nil && p.GetMode() != ended }

// Adopt begins the story only if there is nothing else to play, since it pins the character.
func (g *game) Adopt(t *engine.Turn) {
	if t.State.GetScenes() != nil {
		return
	}
	t.State.Scenes = new(statev1.Adventurer)
	if len(t.Content.Games) == 1 {
		_ = g.Step(t, new(pb.StartStoryRequest)) // An opening that runs away leaves it unstarted.
	}
}

// Pinned lasts for a whole playthrough: the solver's proof is of one release, from its start.
func (*game) Pinned(c *statev1.Character) bool { return underWay(c.GetScenes().GetPlaythrough()) }

// Settle does nothing: time does not touch a story.
func (*game) Settle(*engine.Turn) {}

func (*game) Due(*engine.Turn) (time.Time, bool) { return time.Time{}, false }

func (g *game) Step(t *engine.Turn, action engine.Action) error {
	m, ok := moveOf(action)
	if !ok {
		return engine.ErrForeign
	}
	p := g.player(t)
	if err := p.check(m); err != nil {
		return err
	}
	admit, err := g.admission(t, m)
	if err != nil {
		return err
	}
	// It plays on a copy, so that a runaway leaves no trace.
	trial := &engine.Turn{Content: t.Content, Languages: t.Languages}
	p.Playthrough, p.turn = proto.CloneOf(p.Playthrough), trial
	if err := p.make(m); err != nil {
		return err
	}
	admit()
	p.keep(t)
	return nil
}

// admission checks what lies outside the story, and returns the change that lets the player in.
func (g *game) admission(t *engine.Turn, m move) (func(), error) {
	switch host := t.Content.HostOf(systemName); {
	case m.kind == start && host != nil:
		return host.Admit(t, systemName)
	case m.kind == review && t.State.GetPreview() == nil:
		return nil, fault.New(pb.Reason_REASON_PREVIEW_ONLY, "only a preview may walk through the scenes")
	}
	return func() {}, nil
}

// keep makes what was played on a trial turn part of a real one.
func (p *player) keep(t *engine.Turn) {
	state := t.State.GetScenes()
	state.Playthrough = p.Playthrough
	for _, e := range p.turn.Events {
		t.Emit(e)
	}
	if underWay(p.Playthrough) {
		return
	}
	ending := p.GetEnding().GetId()
	if ending != "" {
		sorted.Add(&state.Endings, ending)
	}
	t.Emit(&pb.Event{Kind: &pb.Event_StoryFinished{StoryFinished: &pb.StoryFinished{EndingId: ending}}})
	if host := t.Content.HostOf(systemName); host != nil {
		host.Dismiss(t, systemName, engine.Ending(ending))
	}
}

func (g *game) Legal(t *engine.Turn) (legal []engine.Action) {
	p := g.player(t)
	candidates := []move{{kind: start}, {kind: advance}, {kind: listen}, {kind: pause}, {kind: resume}, {kind: abandon}, {kind: review}}
	for slot := range p.GetSlots() {
		candidates = append(candidates, move{kind: confide, slot: slot})
	}
	for _, m := range p.moves(candidates, false) {
		if _, err := g.admission(t, m); err == nil && p.check(m) == nil {
			legal = append(legal, m.action())
		}
	}
	return legal
}

// rename has only an ended playthrough to deal with, since no other fits a story with new ids.
func rename(c *statev1.Character, now engine.Renamer) {
	if p := c.GetScenes().GetPlaythrough(); p != nil {
		p.Scene = now("scenes/scenes", p.GetScene())
	}
}

func holdings(c *statev1.Character, hold func(collection, id string)) {
	p := c.GetScenes().GetPlaythrough()
	if !underWay(p) {
		return
	}
	hold("scenes/scenes", p.GetScene())
	for _, id := range p.GetInventory() {
		hold("scenes/items", id)
	}
}
