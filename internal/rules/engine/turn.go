package engine

import (
	"errors"
	"slices"
	"time"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// A Turn is one character at one moment: every input of the rules, and what they made of it.
type Turn struct {
	// ID and Name are the character's.
	ID, Name string
	// State is changed in place, so it must be the turn's own copy.
	State   *statev1.Character
	Content *Content
	Now     time.Time
	// Seed is fresh for each turn.
	Seed uint64
	// Languages chooses the text of views, events and a story's cues, and never what happens.
	Languages Languages
	// Switches are those that are off. Heeded are the ones that the rules have asked about, and so all that a replay needs.
	Switches, Heeded []Switch

	// Other is the settled character that the action names, or nil if there is none
	// of that name. It is the turn itself if the character named itself.
	Other *Turn

	// Events and Notices are what has happened so far, in order.
	Events  []*pb.Event
	Notices []Notice
	// Shortfall is what the reversal of a grant could not take back.
	Shortfall *pb.Bundle

	touched bool
	streams map[string]*dice.Stream
}

// Settle applies what time has made due, on the content that the character was playing.
func (t *Turn) Settle() {
	for _, game := range t.Content.Games {
		game.Settle(t)
	}
}

// Due returns when a settled turn must next be settled for its events to be on time, or the zero
// time and false.
func (t *Turn) Due() (first time.Time, ok bool) {
	for _, game := range t.Content.Games {
		if due, has := game.Due(t); has && (!ok || due.Before(first)) {
			first, ok = due, true
		}
	}
	return first, ok
}

// Pinned reports whether the character must stay on its content for now.
func (t *Turn) Pinned() bool {
	return slices.ContainsFunc(t.Content.Games, func(g Game) bool { return g.Pinned(t.State) })
}

// Adopt starts a new character on content, or moves a settled one to it that is not pinned, or that fits.
func (t *Turn) Adopt(content *Content) {
	t.Content = content
	for _, game := range content.Games {
		game.Adopt(t)
	}
	t.Touch()
}

// Step takes an action on a settled turn. An error is a refusal.
func (t *Turn) Step(action Action) error {
	switch a := action.(type) {
	case *statev1.Rescue:
		t.rescue()
		return nil
	case *statev1.Rename:
		t.Name = a.GetName()
		t.Emit(&pb.Event{Kind: &pb.Event_NameChanged{NameChanged: new(pb.NameChanged)}})
		return nil
	}
	if err := t.stepInbox(action); !errors.Is(err, ErrForeign) {
		return err
	}
	for _, game := range t.Content.Games {
		switch err := game.Step(t, action); {
		case err == nil:
			t.Touch()
			return nil
		case !errors.Is(err, ErrForeign):
			return err
		}
	}
	return errNoSystem
}

// Legal lists the actions that Step would take.
func (t *Turn) Legal() []Action {
	legal := t.legalClaims()
	for _, game := range t.Content.Games {
		legal = append(legal, game.Legal(t)...)
	}
	return legal
}

// View fills in what each system lets the player see.
func (t *Turn) View(view *pb.Character) {
	view.InboxSize = int32(len(t.State.GetInbox()))
	for _, game := range t.Content.Games {
		game.View(t, view)
	}
}

// Touch marks the state as one that must be saved.
func (t *Turn) Touch() { t.touched = true }

// Touched reports whether the state must be saved. If not, it differs from the stored one only
// in ways that the next turn will work out again.
func (t *Turn) Touched() bool { return t.touched }

// Emit records an event. The player will see it, so it must hold no secret.
func (t *Turn) Emit(event *pb.Event) {
	t.Events = append(t.Events, event)
	t.Touch()
}

// Dice returns this turn's stream of that name.
func (t *Turn) Dice(name string) *dice.Stream {
	if t.streams[name] == nil {
		if t.streams == nil {
			t.streams = make(map[string]*dice.Stream, 2)
		}
		t.streams[name] = dice.New(t.Seed, name)
	}
	return t.streams[name]
}

// Say returns text in the player's language.
func (t *Turn) Say(text *contentv1.Text) string { return t.Content.Say(text, t.Languages) }

// A Document is content that players know by name.
type Document interface {
	GetId() string
	GetName() *contentv1.Text
}

// Named returns a document as views refer to it.
func (t *Turn) Named(d Document) *pb.Named { return &pb.Named{Id: d.GetId(), Name: t.Say(d.GetName())} }

var errNoSystem = fault.New(pb.Reason_REASON_SYSTEM_NOT_IN_PACK, "this character's pack does not use that game system")

// GameOf returns the turn's game of one system, for that system's own views, or a refusal if
// the pack does not use it.
func GameOf[G Game](t *Turn) (G, error) {
	if g, ok := Find[G](t.Content); ok {
		return g, nil
	}
	var none G
	return none, errNoSystem
}

// Find returns some content's game of one system.
func Find[G Game](c *Content) (found G, ok bool) {
	for _, game := range c.Games {
		if found, ok = game.(G); ok {
			break
		}
	}
	return found, ok
}
