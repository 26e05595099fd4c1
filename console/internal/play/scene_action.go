package play

import (
	"context"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A verb is one of the four things that the player's hand does.
type verb struct {
	code      pb.Verb
	id, label string
	// phrase goes before a target's label in the status line.
	phrase string
	glyph  glyph
}

var verbs = []verb{
	{pb.Verb_VERB_LOOK, "look", "Look", "Look at", glyphEye},
	{pb.Verb_VERB_USE, "use", "Use", "Use", glyphPoint},
	{pb.Verb_VERB_TALK, "talk", "Talk", "Talk to", glyphSpeech},
	{pb.Verb_VERB_TAKE, "take", "Take", "Take", glyphBag},
}

// verbNamed falls back on "use", which is the one that travels.
func verbNamed(id string) verb {
	for _, v := range verbs {
		if v.id == id {
			return v
		}
	}
	return verbNamed("use")
}

// storyAction makes the call for the button pressed, whose value is a word and, after a colon, its object.
func (c *client) storyAction(ctx context.Context, f form) (reply, error) {
	api, id, once := c.site.Scene, f.characterID, f.requestID
	switch word, object, _ := strings.Cut(f.text("do"), ":"); word {
	case "start":
		return api.StartStory(ctx, &pb.StartStoryRequest{CharacterId: id, RequestId: once})
	case "hotspot":
		return c.actOn(ctx, f, &pb.Target{Kind: &pb.Target_HotspotId{HotspotId: object}})
	case "item":
		return c.actOn(ctx, f, &pb.Target{Kind: &pb.Target_ItemId{ItemId: object}})
	case "slot":
		return api.TalkToCompanion(ctx, &pb.TalkToCompanionRequest{CharacterId: id, RequestId: once, Slot: int32(wholeNumber(object, 32))})
	case "reply":
		return api.PickReply(ctx, &pb.PickReplyRequest{CharacterId: id, RequestId: once, ChoiceId: object})
	case "advance":
		return api.AdvanceCutscene(ctx, &pb.AdvanceCutsceneRequest{CharacterId: id, RequestId: once})
	case "listen":
		return api.ListenToRemark(ctx, &pb.ListenToRemarkRequest{CharacterId: id, RequestId: once})
	case "pause":
		return api.PauseStory(ctx, &pb.PauseStoryRequest{CharacterId: id, RequestId: once})
	case "resume":
		return api.ResumeStory(ctx, &pb.ResumeStoryRequest{CharacterId: id, RequestId: once})
	case "abandon":
		return api.AbandonStory(ctx, &pb.AbandonStoryRequest{CharacterId: id, RequestId: once})
	case "review":
		return api.ReviewScene(ctx, &pb.ReviewSceneRequest{CharacterId: id, RequestId: once, Backwards: object == "back"})
	default:
		return new(pb.ResumeStoryResponse), nil // A form that names no move only shows the screen again.
	}
}

// actOn uses the item in hand on the target or, with none, applies the verb. An item on itself is plain use.
func (c *client) actOn(ctx context.Context, f form, target *pb.Target) (reply, error) {
	chosen := verbNamed(f.text("verb")).code
	switch inHand := f.text("with"); inHand {
	case "":
	case target.GetItemId():
		chosen = pb.Verb_VERB_USE
	default:
		return c.site.Scene.UseItemOn(ctx, &pb.UseItemOnRequest{CharacterId: f.characterID, RequestId: f.requestID, ItemId: inHand, Target: target})
	}
	return c.site.Scene.ApplyVerb(ctx, &pb.ApplyVerbRequest{CharacterId: f.characterID, RequestId: f.requestID, Verb: chosen, Target: target})
}
