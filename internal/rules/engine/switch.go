package engine

import (
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// A Switch names something that staff can switch off.
type Switch struct {
	Kind pb.SwitchKind
	ID   string
}

// Refusal is the answer to whoever asks for it while it is off.
func (s Switch) Refusal() error {
	return fault.New(pb.Reason_REASON_SWITCHED_OFF, `the {kind} "{id}" is switched off for now`, "kind", words.Enum(s.Kind), "id", s.ID)
}

// A Switchable is a switch as staff are offered it.
type Switchable struct {
	Switch
	// Collection is that of the document whose id the switch's is, up to any slash.
	Collection, Label string
}

// A SwitchedGame asks [Turn.Off] about its content. Its Settle calls off whatever play is under way with something that is off.
type SwitchedGame interface {
	Game
	Switchables(*Turn) []Switchable
}

// Switchables returns those of every game, labelled in the pack's language.
func (c *Content) Switchables() (all []Switchable) {
	for _, game := range c.Games {
		if switched, ok := game.(SwitchedGame); ok {
			all = append(all, switched.Switchables(&Turn{Content: c})...)
		}
	}
	return all
}

// SwitchablesOf returns one for each document of a collection.
func SwitchablesOf[D Document](t *Turn, kind pb.SwitchKind, collection string, documents []D) []Switchable {
	all := make([]Switchable, len(documents))
	for i, d := range documents {
		all[i] = Switchable{Switch{kind, d.GetId()}, collection, t.Say(d.GetName())}
	}
	return all
}

// Off reports whether staff have switched something off.
func (t *Turn) Off(kind pb.SwitchKind, id string) bool {
	s := Switch{kind, id}
	if !slices.Contains(t.Switches, s) {
		return false
	}
	if !slices.Contains(t.Heeded, s) {
		t.Heeded = append(t.Heeded, s)
	}
	return true
}

// Allow is like [Turn.Off], and returns a refusal.
func (t *Turn) Allow(kind pb.SwitchKind, id string) error {
	if t.Off(kind, id) {
		return Switch{kind, id}.Refusal()
	}
	return nil
}
