package services_test

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/store"
)

// playMove sends one of a walkthrough's moves, and returns the view that it leads to.
func playMove(t *testing.T, hero *apptest.Hero, written *pb.StoryMove) *pb.SceneView {
	t.Helper()
	switch m := proto.CloneOf(written).GetRequest().(type) {
	case *pb.StoryMove_ApplyVerb:
		m.ApplyVerb.CharacterId = hero.ID
		return apptest.Must(hero.Scene.ApplyVerb(t.Context(), m.ApplyVerb))(t).GetScene()
	case *pb.StoryMove_UseItemOn:
		m.UseItemOn.CharacterId = hero.ID
		return apptest.Must(hero.Scene.UseItemOn(t.Context(), m.UseItemOn))(t).GetScene()
	case *pb.StoryMove_PickReply:
		m.PickReply.CharacterId = hero.ID
		return apptest.Must(hero.Scene.PickReply(t.Context(), m.PickReply))(t).GetScene()
	}
	return apptest.Must(hero.Scene.AdvanceCutscene(t.Context(), &pb.AdvanceCutsceneRequest{CharacterId: hero.ID}))(t).GetScene()
}

func startStory(t *testing.T, hero *apptest.Hero) {
	t.Helper()
	apptest.Must(hero.Scene.StartStory(t.Context(), &pb.StartStoryRequest{CharacterId: hero.ID}))(t)
}

func (a author) proof() *pb.StoryProof {
	a.t.Helper()
	return apptest.Must(a.Authoring.ValidateDraft(a.t.Context(), &pb.ValidateDraftRequest{PackId: "emberfall"}))(a.t).GetProof()
}

func TestEachWalkthroughReplaysAndItsEndingPaysOnce(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	hero, ways := app.Hero(t), author{app.Admin(t), t}.proof().GetEndings()
	var paid []string
	for _, way := range append(ways, ways[0]) {
		startStory(t, hero)
		apptest.Refused(hero.Travel.StartTravel(t.Context(), &pb.StartTravelRequest{CharacterId: hero.ID, RouteId: "harvest-lane"}))(t, "IN_HOSTED_PLAY")
		var view *pb.SceneView
		for _, m := range way.GetMoves() {
			view = playMove(t, hero, m)
		}
		realm := hero.Get().GetRealm()
		paid = append(paid, fmt.Sprint(view.GetEnding().GetId(), " ", realm.GetCoin(), " ", realm.GetRenown(), " ", holds(t, hero, "hearth-tonic")))
	}
	if got, want := strings.Join(paid, ", "), "homecoming 70 8 3, long-watch 70 12 3, homecoming 70 12 3"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	replay(t, app, query[string](t, database(t, app), "SELECT id::text FROM characters"))
	apptest.Refused(hero.Walk("harvest-lane").Scene.StartStory(t.Context(), &pb.StartStoryRequest{CharacterId: hero.ID}))(t, "NOT_HOSTED_HERE")
}

func TestAStoryResumesExactlyAfterARestartAndAPublish(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	way := author{app.Admin(t), t}.proof().GetEndings()[0].GetMoves()
	type save struct {
		hero *apptest.Hero
		seen *pb.GetSceneResponse
		left []*pb.StoryMove
	}
	see := func(hero *apptest.Hero) *pb.GetSceneResponse {
		return apptest.Must(hero.Scene.GetScene(t.Context(), &pb.GetSceneRequest{CharacterId: hero.ID}))(t)
	}
	var saves []save
	for _, mode := range []pb.StoryMode{pb.StoryMode_STORY_MODE_DIALOG, pb.StoryMode_STORY_MODE_CUTSCENE} {
		hero, left := app.Hero(t), way
		startStory(t, hero)
		for playMove(t, hero, left[0]).GetMode() != mode {
			left = left[1:]
		}
		saves = append(saves, save{hero, see(hero), left[1:]})
	}
	apptest.Must(app.Store.Import(t.Context(), everythingRenamed(t), store.ImportOverwrite))(t)
	restarted := app.Replica(t)
	for _, s := range saves {
		hero := s.hero.On(restarted)
		if now := see(hero); !proto.Equal(now, s.seen) {
			t.Fatalf("it was saved as %v\nand resumes as %v", s.seen, now)
		}
		for _, m := range s.left {
			playMove(t, hero, m)
		}
		if end := see(hero); end.GetScene().GetEnding().GetId() != "homecoming" || end.GetCharacter().GetReleaseHash() == s.seen.GetCharacter().GetReleaseHash() {
			t.Errorf("it ends as %v", end)
		}
	}
}

func TestADeadEndBlocksPublishingAndNotSaving(t *testing.T) {
	t.Parallel()
	ada := author{apptest.New(t).Admin(t), t}
	if found := ada.edit("scenes/items", "apple", `"id":"apple",`, `"id":"apple","onUseSelf":[{"takeAway":{"item":"apple"}}],`); len(found) > 0 {
		t.Errorf("a save ran the solver: %v", found)
	}
	var last *pb.SolveDraftResponse
	for stream := apptest.Must(ada.Authoring.SolveDraft(t.Context(), &pb.SolveDraftRequest{PackId: "emberfall"}))(t); stream.Receive(); {
		last = stream.Msg()
	}
	if result := last.GetResult(); result.GetSound() || result.GetProof().GetDeadEnds() == 0 || result.GetDiagnostics()[0].GetKey() != "apple" {
		t.Errorf("the solver says %v", last)
	}
	apptest.Refused(ada.publish())(t, "PACK_FLAWED")
}

func TestAStoredBackgroundIsMeasured(t *testing.T) {
	t.Parallel()
	ada := author{apptest.New(t).Admin(t), t}
	if found := ada.edit("scenes/backgrounds", "lane", "story/lane.svg", "cover.svg"); len(found) != 1 || found[0].GetCode() != "background-size" {
		t.Errorf("the diagnostics are %v", found)
	}
}

func TestAPackOfOnlyScenesBeginsByItself(t *testing.T) {
	t.Parallel()
	player := apptest.New(t).Player(t)
	made := apptest.Must(player.Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: "lowtide", Name: "Mara"}))(t).GetCharacter()
	opening := apptest.Must(player.Scene.GetScene(t.Context(), &pb.GetSceneRequest{CharacterId: made.GetId()}))(t)
	catalog := apptest.Must(player.Pack.GetCatalog(t.Context(), &pb.GetCatalogRequest{PackId: "lowtide"}))(t)
	if !opening.GetScene().GetRemarkOffered() || catalog.GetAssetUrls()[opening.GetScene().GetSet().GetBackground()] == "" || len(opening.GetCues()) == 0 {
		t.Errorf("it opens with %v", opening)
	}
	if public := fmt.Sprint(catalog.GetContent()); strings.Contains(public, "rope-cut") || strings.Contains(public, "chest") {
		t.Errorf("the catalogue gives the story away: %s", public)
	}
	apptest.Must(player.Scene.AdvanceCutscene(t.Context(), &pb.AdvanceCutsceneRequest{CharacterId: made.GetId()}))(t)
	apptest.Refused(player.Scene.ReviewScene(t.Context(), &pb.ReviewSceneRequest{CharacterId: made.GetId()}))(t, "PREVIEW_ONLY")
}
