package engine

import (
	"google.golang.org/protobuf/proto"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A StagedGame can put one of its documents before its author, in a preview. Any other game is
// previewed from its start.
type StagedGame interface {
	Game
	// Stage equips a character that has just been adopted, and puts it where the document shows best.
	// The document may be nil, or one that no system owns.
	Stage(t *Turn, document proto.Message, hero *pb.PreviewHero) *pb.PreviewOpening
	// Engagement says what an edit would interrupt.
	Engagement(*statev1.Character) Engagement
	// Refit mends a character that is not engaged, pinned or not, so that this game can adopt it from
	// a draft that has changed in any way. It reports false if the character must start over.
	Refit(*Turn) bool
}

// An Engagement is a stretch of play that an edit starts again.
type Engagement int

const (
	// Disengaged means that the character stays as it is.
	Disengaged Engagement = iota
	// Talking is played again move by move, so that the author stays at the line they are editing.
	Talking
	// Fighting goes back to just after the move that began it.
	Fighting
)

// StandIn is the id of a document that [System.Dress] adds.
const StandIn = "preview-stand-in"

// Stage starts a new character on content, at a document of a system or, with no system, at the
// start of the first game.
func (t *Turn) Stage(content *Content, system string, document proto.Message, hero *pb.PreviewHero) *pb.PreviewOpening {
	t.Adopt(content)
	for i, game := range content.Games {
		if staged, ok := game.(StagedGame); ok && (system == "" || content.Systems[i] == system) {
			return staged.Stage(t, document, hero)
		}
	}
	return &pb.PreviewOpening{Caption: FromTheStart}
}

// FromTheStart is the caption of a preview that has nowhere better to begin.
const FromTheStart = "From the start"

// Engagement returns what an edit would interrupt.
func (c *Content) Engagement(state *statev1.Character) (most Engagement) {
	for _, game := range c.Games {
		if staged, ok := game.(StagedGame); ok {
			most = max(most, staged.Engagement(state))
		}
	}
	return most
}

// Refit moves a preview's character that is not engaged to the turn's content, and reports whether it could.
func (t *Turn) Refit() bool {
	for _, game := range t.Content.Games {
		if staged, ok := game.(StagedGame); ok && !staged.Refit(t) || !ok && game.Pinned(t.State) {
			return false
		}
	}
	t.Adopt(t.Content)
	return true
}

// maxChoices keeps a preview's reply small, however large its pack.
const maxChoices = 2000

// Choices lists the documents of a collection that a preview's hero can hold.
func Choices[D interface{ GetId() string }](collection, label string, documents []D, name func(D) string) *pb.HoldingChoices {
	choices := &pb.HoldingChoices{Collection: collection, Label: label}
	for _, d := range documents[:min(len(documents), maxChoices)] {
		choices.Documents = append(choices.Documents, &pb.Named{Id: d.GetId(), Name: name(d)})
	}
	return choices
}

// NameIn returns a function that names documents in a turn's language.
func NameIn[D Document](t *Turn) func(D) string {
	return func(d D) string { return t.Say(d.GetName()) }
}

// Held returns the documents of a collection that a preview's hero holds, passing over unknown ids.
func Held[C any](hero *pb.PreviewHero, collection string, byID map[string]*C) []*C {
	var ids []string
	for _, held := range hero.GetHoldings() {
		if held.GetCollection() == collection {
			ids = append(ids, held.GetId())
		}
	}
	return Link(byID, ids)
}

// First returns the first document that matches, or nil.
func First[D any](documents []*D, matches func(*D) bool) *D {
	for _, d := range documents {
		if matches(d) {
			return d
		}
	}
	return nil
}
