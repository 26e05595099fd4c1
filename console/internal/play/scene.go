package play

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// An adventure is what the screen of a point-and-click story knows.
type adventure struct {
	view
	scene *pb.SceneView
	// cues are those of the last action.
	cues []*pb.Cue
	// verb is the one that is selected.
	verb verb
	// payout is what the realm made of the ending.
	payout []line
}

func adventuring(character *pb.Character) bool {
	mode := character.GetScenes().GetMode()
	return mode != pb.StoryMode_STORY_MODE_UNSPECIFIED && mode != pb.StoryMode_STORY_MODE_ENDED
}

func hostsStory(character *pb.Character) bool { return character.GetScenes().GetHosted() }

func (c *client) showStory(w http.ResponseWriter, r *http.Request) error {
	res, err := c.site.Scene.GetScene(r.Context(), &pb.GetSceneRequest{CharacterId: characterID(r)})
	if err != nil {
		return err
	}
	character := res.GetCharacter()
	if res.GetScene() == nil && hostsStory(character) {
		web.Redirect(w, r, worldScreen.of(character.GetId()))
		return nil
	}
	v := adventure{scene: res.GetScene(), cues: res.GetCues(), verb: verbNamed(r.FormValue("verb"))}
	if v.view, err = c.viewOf(w, r, character); err != nil {
		return err
	}
	if v.ended() && v.hero != nil {
		events, err := c.history(r.Context(), character, chronicleEvents)
		if err != nil {
			return err
		}
		if end := lastIndex(events, finishesStory); end >= 0 {
			v.payout = v.chronicle(slices.DeleteFunc(changeFrom(events[end:]), finishesStory))
		}
	}
	c.site.Render(w, r, http.StatusOK, either(v.scene == nil, storyStartPage, storyPage)(v))
	return nil
}

func finishesStory(e *pb.Event) bool { return e.GetStoryFinished() != nil }

func (v adventure) playing() bool { return v.scene.GetMode() == pb.StoryMode_STORY_MODE_PLAY }

func (v adventure) ended() bool { return v.scene.GetMode() == pb.StoryMode_STORY_MODE_ENDED }

// key returns a shortcut of the HUD, which gives way to those of dialogues and menus.
func (v adventure) key(key string) string { return either(v.playing(), key, "") }

// heading is the name that the realm gives the story, or else that of the pack.
func (v adventure) heading() string { return cmp.Or(v.attraction("scenes").GetName(), v.title) }

// mayStart reports whether StartStory would be allowed once the story is over.
func (v adventure) mayStart() bool {
	offer := v.attraction("scenes")
	return !hostsStory(v.character) || offer != nil && !offer.GetShut()
}

// partOfMore reports whether the pack has anything besides its story.
func (v adventure) partOfMore() bool {
	return v.hero != nil || v.character.GetOverworld() != nil || v.character.GetRun() != nil
}

func (v adventure) companions() (n int32) {
	for _, slot := range v.scene.GetSlots() {
		if slot.GetCompanion() != nil {
			n++
		}
	}
	return n
}

// spokenOn returns the lines that some cues say on one channel.
func spokenOn(channel pb.Channel, cues []*pb.Cue) (lines []*pb.SpokenLine) {
	for _, cue := range cues {
		if cue.GetSay().GetChannel() == channel {
			lines = append(lines, cue.GetSay())
		}
		lines = append(lines, spokenOn(channel, cue.GetParallel().GetCues())...)
	}
	return lines
}
