package console_test

import (
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// newStudy starts a server with testdata/study, a story without art. Edits alternates old and new text.
func newStudy(t *testing.T, edits ...string) *apptest.App {
	return serveFolders(t, []string{"study"}, edits)
}

// A reader plays a story in a browser, and has no patience for its cues.
type reader struct{ *browsertest.Page }

func enterStudy(t *testing.T, app *apptest.App) reader {
	r := reader{browsertest.New(t)}
	r.Go(app.URL + "/play?pack=study")
	r.Fill("#name", "Wren"+browsertest.Enter)
	r.Wait(".theatre")
	r.skip()
	return r
}

func shape(hotspotID string) string { return `[data-target="hotspot:` + hotspotID + `"] polygon` }

// skip presses a key that means nothing else, until the cues are over.
func (r reader) skip() {
	for r.Has("[data-layer=curtain]") {
		r.Press(".")
	}
}

func (r reader) press(key string) {
	r.Press(key)
	r.skip()
}

func (r reader) click(selector string) {
	r.ClickAt(r.Exposed(selector))
	r.skip()
}

// follow makes a move of the solver's with the mouse.
func (r reader) follow(move *pb.StoryMove) {
	target := func(t *pb.Target) string {
		if t.GetItemId() != "" {
			return `[value="item:` + t.GetItemId() + `"]`
		}
		return shape(t.GetHotspotId())
	}
	switch m := move.GetRequest().(type) {
	case *pb.StoryMove_ApplyVerb:
		r.Click(`[name="verb"][value="` + words.Enum(m.ApplyVerb.GetVerb()) + `"]`)
		r.click(target(m.ApplyVerb.GetTarget()))
		if m.ApplyVerb.GetVerb() == pb.Verb_VERB_USE && m.ApplyVerb.GetTarget().GetItemId() != "" {
			r.click(target(m.ApplyVerb.GetTarget()))
		}
	case *pb.StoryMove_UseItemOn:
		r.Click(`[name="verb"][value="use"]`)
		r.Click(`[value="item:` + m.UseItemOn.GetItemId() + `"]`)
		r.click(target(m.UseItemOn.GetTarget()))
	case *pb.StoryMove_PickReply:
		r.Click(`[value="reply:` + m.PickReply.GetChoiceId() + `"]`)
		r.skip()
	case *pb.StoryMove_AdvanceCutscene:
		r.click(`[value="advance"]`)
	}
}
