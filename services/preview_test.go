package services_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

// A rehearsal is a preview in the hands of its author, and of a game client on another server.
type rehearsal struct {
	author
	game *apptest.Client
	id   string
}

func rehearse(t *testing.T, app *apptest.App, packID string, setup *pb.PreviewSetup) rehearsal {
	t.Helper()
	ada := author{app.Admin(t), t}
	made := apptest.Must(ada.Preview.CreatePreview(t.Context(), &pb.CreatePreviewRequest{PackId: packID, Setup: setup}))(t)
	return rehearsal{ada, apptest.Dial(app.Replica(t).URL, made.GetToken()), made.GetPreview().GetId()}
}

func (r rehearsal) update() *pb.Preview {
	r.t.Helper()
	return apptest.Must(r.Preview.UpdatePreview(r.t.Context(), &pb.UpdatePreviewRequest{PreviewId: r.id}))(r.t).GetPreview()
}

func (r rehearsal) back() {
	r.t.Helper()
	apptest.Must(r.Preview.UndoPreviewMove(r.t.Context(), &pb.UndoPreviewMoveRequest{PreviewId: r.id}))(r.t)
}

func (r rehearsal) character() *pb.Character {
	r.t.Helper()
	return apptest.Must(r.game.Character.GetCharacter(r.t.Context(), &pb.GetCharacterRequest{CharacterId: r.id}))(r.t).GetCharacter()
}

func (r rehearsal) fight() *pb.Fight { return r.character().GetRealm().GetFight() }

func (r rehearsal) attack() *pb.PlayRoundResponse {
	r.t.Helper()
	req := &pb.PlayRoundRequest{CharacterId: r.id, Round: r.fight().GetRound(), Action: &pb.PlayRoundRequest_Attack{Attack: &pb.AttackAction{}}}
	return apptest.Must(r.game.Combat.PlayRound(r.t.Context(), req))(r.t)
}

func (r rehearsal) said() string {
	var lines []string
	for _, e := range slices.Backward(apptest.Must(r.game.Character.ListEvents(r.t.Context(), &pb.ListEventsRequest{CharacterId: r.id}))(r.t).GetEvents()) {
		lines = append(lines, e.GetSaid().GetText())
	}
	return strings.Join(lines, " ")
}

func TestAnEditRestartsThePreviewsFightAndKeepsItsPlace(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), t.Context()
	r := rehearse(t, app, "emberfall", &pb.PreviewSetup{Seed: 7})
	apptest.Must(r.game.Travel.StartTravel(ctx, &pb.StartTravelRequest{CharacterId: r.id, RouteId: "harvest-lane"}))(t)
	apptest.Must(r.Preview.SkipPreviewTime(ctx, &pb.SkipPreviewTimeRequest{PreviewId: r.id}))(t)
	apptest.Refused(r.Preview.SkipPreviewTime(ctx, &pb.SkipPreviewTimeRequest{PreviewId: r.id}))(t, "NOTHING_DUE")
	offers := apptest.Must(r.game.Hunt.StartHunt(ctx, &pb.StartHuntRequest{CharacterId: r.id}))(t).GetHunt().GetOffers()
	rat := offers[slices.IndexFunc(offers, func(o *pb.Offer) bool { return o.GetEncounter().GetId() == "stray-rat" })]
	before := apptest.Must(r.game.Combat.StartFight(ctx, &pb.StartFightRequest{CharacterId: r.id, OfferId: rat.GetId()}))(t).GetCharacter()
	hurt := r.attack().GetCharacter()

	app.Clock.Advance(time.Hour) // The offer is long gone.
	r.edit(monsters, "ash-rat", `"hp":12`, `"hp":40`)
	r.update()
	after := r.character()
	if fight := after.GetRealm().GetFight(); fight.GetRound() != 1 || fight.GetMonsters()[0].GetHp() != 40 || after.GetRealm().GetHp() != before.GetRealm().GetHp() ||
		!proto.Equal(after.GetRealm().GetLocation(), before.GetRealm().GetLocation()) {
		t.Errorf("after the edit the hero is %v", after)
	}
	news := apptest.Must(r.game.Event.PollEvents(ctx, &pb.PollEventsRequest{CharacterId: r.id, Cursor: &pb.EventCursor{Version: hurt.GetVersion()}}))(t)
	if news.GetLiveReleaseHash() != after.GetReleaseHash() || len(news.GetEvents()) != 1 || news.GetEvents()[0].GetFightStarted() == nil {
		t.Errorf("a client that follows is told %v", news)
	}

	r.edit(monsters, "ash-rat", `"hp":40`, `"hp":0`)
	r.edit("realm/locations", "lantern-rest", `"name":"`, `"name":"Old `)
	if p := r.update(); p.GetBlocked() || p.GetFaults()[0].GetPointer() != "/hp" || r.fight().GetMonsters()[0].GetHp() != 12 {
		t.Errorf("with a fault in the rat, the preview is %v and the fight %v", p.GetFaults(), r.fight())
	}
	r.back() // The fight's start.
	r.back() // The hunt.
	r.back() // The wait.
	if hero := r.character().GetRealm(); hero.GetJourney() == nil || !strings.HasPrefix(hero.GetLocation().GetName(), "Old ") {
		t.Errorf("three steps back, the hero is %v", hero)
	}
	r.back()
	apptest.Refused(r.Preview.UndoPreviewMove(ctx, &pb.UndoPreviewMoveRequest{PreviewId: r.id}))(t, "NOTHING_TO_STEP_BACK")
}

func TestAPreviewRollsTheSameDiceAgain(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	r := rehearse(t, app, "emberfall", &pb.PreviewSetup{Collection: monsters, Key: "ash-rat"})
	loot := func() (won string) {
		for r.fight() != nil {
			for _, e := range r.attack().GetEvents() {
				won += strings.Repeat(e.GetItemChanged().GetItemId(), int(e.GetItemChanged().GetChange()))
			}
		}
		return won
	}
	seen := map[string]bool{}
	for seed := range int64(5) {
		setup := &pb.PreviewSetup{Collection: monsters, Key: "ash-rat", Seed: seed}
		apptest.Must(r.Preview.UpdatePreview(t.Context(), &pb.UpdatePreviewRequest{PreviewId: r.id, Setup: setup}))(t)
		first := loot()
		r.back()
		if again := loot(); again != first {
			t.Errorf("on seed %d the rat dropped %q, and then %q", seed, first, again)
		}
		seen[first] = true
	}
	if len(seen) < 2 {
		t.Errorf("every seed dropped %v", seen)
	}
}

func TestAnEditRetellsThePreviewsConversation(t *testing.T) {
	t.Parallel()
	r := rehearse(t, apptest.New(t), "emberfall", &pb.PreviewSetup{Collection: "realm/dialogs", Key: "hessa-brandreth"})
	apptest.Must(r.game.Npc.PickChoice(t.Context(), &pb.PickChoiceRequest{CharacterId: r.id, ChoiceId: "advice"}))(t)
	r.edit("realm/dialogs", "hessa-brandreth", "Look at a thing", "Sniff a thing")
	if p, said := r.update(), r.said(); p.GetMoves() != 1 || !strings.Contains(said, "Sniff a thing") || strings.Contains(said, "Look at a thing") {
		t.Errorf("after %d moves, Hessa has said %q", p.GetMoves(), said)
	}

	r.edit("realm/dialogs", "hessa-brandreth", `"gotoNode":"ilse"`, `"gotoNode":"nowhere"`)
	if p := r.update(); !p.GetBlocked() || p.GetFaults()[0].GetPointer() != "/nodes/0/choices/1/steps/0/gotoNode" || !strings.Contains(r.said(), "Sniff") {
		t.Errorf("with a fault in the dialogue, the preview has %v", p.GetFaults())
	}
	apptest.Refused(r.Preview.UndoPreviewMove(t.Context(), &pb.UndoPreviewMoveRequest{PreviewId: r.id}))(t, "PACK_FLAWED")
}

func TestAPreviewsRunHoldsItsRelicThroughAnEdit(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	hero := &pb.PreviewHero{Money: new(int32(777)), Holdings: []*pb.Holding{{Collection: "run/relics", Id: "no-such"}, {Collection: "realm/flags", Id: "unused-here"}}}
	r := rehearse(t, apptest.New(t), "emberfall", &pb.PreviewSetup{Collection: "run/relics", Key: "tinderbox", Seed: 3, Hero: hero})
	get := func() *pb.Run {
		return apptest.Must(r.game.Run.GetRun(ctx, &pb.GetRunRequest{CharacterId: r.id}))(t).GetRun()
	}
	apptest.Must(r.game.Run.Travel(ctx, &pb.TravelRequest{CharacterId: r.id, Node: get().GetMap().GetChoices()[0]}))(t)
	first := get().GetRoom().GetFight()
	apptest.Must(r.game.Run.EndTurn(ctx, &pb.EndTurnRequest{CharacterId: r.id}))(t)

	r.edit("run/relics", "tinderbox", `"Tinderbox"`, `"Flint"`)
	r.update()
	if run := get(); first == nil || !proto.Equal(run.GetRoom().GetFight(), first) || run.GetBar().GetGold() != 777 || !strings.Contains(run.GetBar().String(), "Flint") {
		t.Errorf("after the edit the run is %v, and its fight began as %v", run, first)
	}
}

func TestAPreviewIsApartFromTheLiveWorld(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), t.Context()
	anyone, veteran := apptest.Dial(app.URL, ""), app.Hero(t)
	public := func() string {
		watched := apptest.Must(anyone.Overworld.WatchOverworld(ctx, &pb.WatchOverworldRequest{PackId: "hollowmere"}))(t)
		watched.ServerTime = nil
		return watched.String() + apptest.Must(anyone.Pack.ListPacks(ctx, &pb.ListPacksRequest{}))(t).String()
	}
	before := public()
	r := rehearse(t, app, "hollowmere", &pb.PreviewSetup{Hero: &pb.PreviewHero{Level: 9}})
	apptest.Must(r.Preview.SkipPreviewTime(ctx, &pb.SkipPreviewTimeRequest{PreviewId: r.id, Duration: durationpb.New(48 * time.Hour)}))(t)
	apptest.Must(r.game.Overworld.LookAround(ctx, &pb.LookAroundRequest{CharacterId: r.id}))(t)
	app.Clock.Advance(time.Minute)
	hero := r.character()
	if public() != before {
		t.Errorf("the public now sees %s", public())
	}
	if ranked := apptest.Must(r.game.Overworld.GetRanking(ctx, &pb.GetRankingRequest{PackId: "hollowmere"}))(t).GetHeroes(); len(ranked) != 1 || ranked[0].GetLevel() != 9 {
		t.Errorf("the preview's own ranking is %v", ranked)
	}
	if ahead := hero.GetServerTime().AsTime().Sub(app.Clock.Now()); ahead != 48*time.Hour {
		t.Errorf("its clock is %v ahead", ahead)
	}
	if history := apptest.Must(r.Authoring.ListReleases(ctx, &pb.ListReleasesRequest{PackId: "hollowmere"}))(t).GetReleases(); len(history) != 1 {
		t.Errorf("the releases are %v", history)
	}
	if listed := apptest.Must(r.game.Character.ListCharacters(ctx, &pb.ListCharactersRequest{}))(t).GetCharacters(); len(listed) != 1 || listed[0].GetPackId() != "hollowmere" {
		t.Errorf("a client lists %v", listed)
	}

	catalog := &pb.GetCatalogRequest{PackId: "hollowmere", ReleaseHash: hero.GetReleaseHash()}
	apptest.Must(r.game.Pack.GetCatalog(ctx, catalog))(t)
	apptest.Refused(veteran.Pack.GetCatalog(ctx, catalog))(t, "RELEASE_NOT_FOUND")
	apptest.Refused(veteran.Character.GetCharacter(ctx, &pb.GetCharacterRequest{CharacterId: r.id}))(t, "CHARACTER_NOT_FOUND")
	apptest.Refused(app.Admin(t).Preview.GetPreview(ctx, &pb.GetPreviewRequest{PreviewId: r.id}))(t, "PREVIEW_NOT_FOUND")

	apptest.Refused(r.game.Character.GetCharacter(ctx, &pb.GetCharacterRequest{CharacterId: veteran.ID}))(t, "CHARACTER_NOT_FOUND")
	apptest.Refused(r.game.Character.CreateCharacter(ctx, &pb.CreateCharacterRequest{PackId: "emberfall", Name: "Stowaway"}))(t, "NOT_ALLOWED")
	apptest.Refused(r.game.Overworld.JoinOverworld(ctx, &pb.JoinOverworldRequest{PackId: "hollowmere", Name: "Stowaway"}))(t, "NOT_ALLOWED")
	apptest.Refused(r.game.Character.DeleteCharacter(ctx, &pb.DeleteCharacterRequest{CharacterId: r.id}))(t, "NOT_ALLOWED")
	apptest.Refused(r.game.Authoring.GetDraft(ctx, &pb.GetDraftRequest{PackId: "hollowmere"}))(t, "NOT_ALLOWED")
	apptest.Refused(r.game.Preview.CreatePreviewToken(ctx, &pb.CreatePreviewTokenRequest{PreviewId: r.id}))(t, "NOT_ALLOWED")
}

func TestPreviewsAreCappedAndExpire(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), t.Context()
	db := database(t, app)
	rows := func() int {
		return query[int](t, db, `SELECT (SELECT count(*) FROM previews) + (SELECT count(*) FROM snapshots) + (SELECT count(*) FROM worlds)
			+ (SELECT count(*) FROM accounts) + (SELECT count(*) FROM characters) + (SELECT count(*) FROM journal) + (SELECT count(*) FROM herald)`)
	}
	before := rows()
	r := rehearse(t, app, "hollowmere", nil)
	var last *pb.CreatePreviewResponse
	for range 20 {
		app.Clock.Advance(time.Second)
		last = apptest.Must(r.Preview.CreatePreview(ctx, &pb.CreatePreviewRequest{PackId: "hollowmere"}))(t)
	}
	apptest.Refused(r.Preview.GetPreview(ctx, &pb.GetPreviewRequest{PreviewId: r.id}))(t, "PREVIEW_NOT_FOUND")
	if n := query[int](t, db, `SELECT count(*) FROM previews`); n != 20 {
		t.Errorf("there are %d previews", n)
	}

	app.Clock.Advance(12 * time.Hour)
	apptest.Refused(apptest.Dial(app.URL, last.GetToken()).Character.ListCharacters(ctx, &pb.ListCharactersRequest{}))(t, "NOT_SIGNED_IN")
	if err := app.Store.Prune(ctx, 0); err != nil || rows() != before {
		t.Errorf("pruning left %d rows of %d: %v", rows(), before, err)
	}
}

func TestAPreviewPlaysANamedDraft(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), t.Context()
	ada := author{app.Admin(t), t}
	apptest.Must(ada.Authoring.CreateDraft(ctx, &pb.CreateDraftRequest{PackId: "emberfall", Draft: "winter"}))(t)
	edit := rewrite(ada.get(monsters, "ash-rat"), `"hp":12`, `"hp":33`)
	edit.Draft = "winter"
	apptest.Must(ada.Authoring.UpdateDocument(ctx, edit))(t)
	for draft, want := range map[string]int32{"": 12, "winter": 33} {
		made := apptest.Must(ada.Preview.CreatePreview(ctx, &pb.CreatePreviewRequest{PackId: "emberfall", Draft: draft, Setup: &pb.PreviewSetup{Collection: monsters, Key: "ash-rat"}}))(t)
		r := rehearsal{ada, apptest.Dial(app.URL, made.GetToken()), made.GetPreview().GetId()}
		if r.update(); r.fight().GetMonsters()[0].GetHp() != want {
			t.Errorf("in the draft %q the fight is %v", draft, r.fight())
		}
	}
}
