package console_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/waystone-games/waystone/console"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

// A designer has only the console: no API, no typed address and no JSON.
type designer struct{ *browsertest.Page }

func (d designer) makePack(name, source string) {
	d.Click(".masthead")
	d.Click("#new")
	d.Fill("#name", name)
	d.Click(`[name="source"][value="` + source + `"]`)
	d.Click("#create")
	d.WaitText(".cover h2", name)
}

func (d designer) visit(page string) {
	d.Click(`.sidebar a[href$="/` + page + `"]`)
	d.Wait(`.sidebar a[href$="/` + page + `"][aria-current]`)
}

// create leaves the id to the console.
func (d designer) create(collection, name string) {
	d.visit(collection)
	d.Click("#new")
	d.Wait(at("/name") + ":focus")
	d.Press(name + browsertest.Enter)
	d.WaitText("h1", name)
}

func (d designer) pick(pointer, title string) {
	d.Click(at(pointer))
	d.Press(title + browsertest.Enter)
	d.WaitText(at(pointer), title)
}

// choose says which field of a oneof a value has.
func (d designer) choose(pointer, oneof, field string) {
	d.Select(at(pointer+"~oneof-"+oneof), "at"+pointer+"/"+field)
}

func (d designer) add(pointer string) { d.Click(byID("add" + pointer)) }

func (d designer) publish(note string) {
	d.visit("publish")
	d.Fill("#note", note)
	d.Click("#publish")
	d.WaitText("#releases", note)
}

// A gameClient is a player's grpc-go connection, with a new character.
type gameClient struct {
	*grpc.ClientConn
	signedIn context.Context
	hero     *pb.Character
}

func join(t *testing.T, app *apptest.App, pack string) gameClient {
	t.Helper()
	conn := apptest.Must(grpc.NewClient(strings.TrimPrefix(app.URL, "http://"), grpc.WithTransportCredentials(insecure.NewCredentials())))(t)
	t.Cleanup(func() { _ = conn.Close() })
	token := apptest.Must(pb.NewAccountServiceClient(conn).SignIn(t.Context(), &pb.SignInRequest{DeviceId: "wrens-phone"}))(t).GetToken()
	ctx := metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer "+token)
	made := apptest.Must(pb.NewCharacterServiceClient(conn).CreateCharacter(ctx, &pb.CreateCharacterRequest{PackId: pack, Name: "Wren"}))(t)
	return gameClient{conn, ctx, made.GetCharacter()}
}

func TestADesignerShipsAWorldAndRollsItBack(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app := apptest.New(t, apptest.Front(console.New))
	d := designer{foundStaff(t, app)}
	game := d.Frame("#preview iframe")
	d.makePack("Mist Vale", "emberfall")
	d.publish("As it came")

	d.create("realm.monsters", "Wool Moth")
	d.Fill(at("/hp"), "7")
	game.WaitText(".foes", "7 / 7")
	d.create("realm.encounters", "Moth Cloud")
	d.add("/monsters")
	d.pick("/monsters/0", "Wool Moth")

	d.visit("map")
	d.Click("#add-place")
	d.Press("Fulling Mill" + browsertest.Enter)
	d.WaitText("#inspector h2", "Fulling Mill")
	d.Click("#draw-route")
	d.Click(byID("realm.locations/lantern-rest") + " .disc")
	d.WaitText("#inspector h2", "Fulling Mill to Lantern Rest")
	d.Click(byID("realm.locations/fulling-mill") + " .disc")
	d.Click(`#open-form[href$="/fulling-mill"]`)
	d.add("/encounters")
	d.pick("/encounters/0/encounter", "Moth Cloud")
	game.WaitText("h1", "Fulling Mill")

	d.create("realm.npcs", "Old Teasel")
	d.pick("/location", "Fulling Mill")
	d.Click("#begin-outlined")
	d.Fill(at("/nodes/0/lines/0/text"), "They eat the cloth.")
	game.WaitText("body", "They eat the cloth.")

	d.create("realm.quests", "Holes in the Wool")
	d.pick("/giver", "Old Teasel")
	d.add("/steps")
	d.Fill(at("/steps/0/text"), "Swat a moth")
	d.choose("/steps/0", "goal", "defeat")
	d.choose("/steps/0/defeat", "kind", "monster")
	d.pick("/steps/0/defeat/monster", "Wool Moth")
	game.WaitText("body", "Holes in the Wool")

	d.create("run.relics", "Cedar Ball")
	d.Select(at("/rarity"), "starter")
	d.add("/triggers")
	d.Select(at("/triggers/0/on"), "pickup")
	d.add("/triggers/0/effects")
	d.Select(at("/triggers/0/effects/0/op"), "gain_max_hp")
	d.Fill(at("/triggers/0/effects/0/amount"), "8")
	game.WaitText("body", "80 / 80")
	d.visit("run.settings")
	d.pick("/starterRelics/0", "Cedar Ball")
	d.publish("The mill")

	c := join(t, app, "mist-vale")
	ctx, id := c.signedIn, c.hero.GetId()
	runs, npcs := pb.NewRunServiceClient(c), pb.NewNpcServiceClient(c)
	holdsTheRelic := func() bool {
		bar := apptest.Must(runs.NewRun(ctx, &pb.NewRunRequest{CharacterId: id}))(t).GetRun().GetBar()
		apptest.Must(runs.Abandon(ctx, &pb.AbandonRequest{CharacterId: id}))(t)
		return bar.GetMaxHp() == 80 && slices.ContainsFunc(bar.GetRelics(), func(r *pb.RunRelic) bool { return r.GetRelic().GetId() == "cedar-ball" })
	}
	if !holdsTheRelic() {
		t.Error("a run does not begin with the relic")
	}
	toTheMill := &pb.StartTravelRequest{CharacterId: id, RouteId: "fulling-mill-to-lantern-rest"}
	apptest.Must(pb.NewTravelServiceClient(c).StartTravel(ctx, toTheMill))(t)
	app.Clock.Advance(time.Minute)
	talk := apptest.Must(npcs.Talk(ctx, &pb.TalkRequest{CharacterId: id, NpcId: "old-teasel"}))(t)
	if !strings.Contains(talk.String(), "They eat the cloth.") || talk.GetCharacter().GetRealm().GetLocation().GetName() != "Fulling Mill" {
		t.Errorf("talking at the mill gave %v", talk)
	}
	apptest.Must(npcs.AcceptQuest(ctx, &pb.AcceptQuestRequest{CharacterId: id, QuestId: "holes-in-the-wool"}))(t)
	offers := apptest.Must(pb.NewHuntServiceClient(c).StartHunt(ctx, &pb.StartHuntRequest{CharacterId: id}))(t).GetHunt().GetOffers()
	combat := pb.NewCombatServiceClient(c)
	fight := apptest.Must(combat.StartFight(ctx, &pb.StartFightRequest{CharacterId: id, OfferId: offers[0].GetId()}))(t).GetCharacter().GetRealm().GetFight()
	if moth := fight.GetMonsters()[0]; moth.GetMonster().GetName() != "Wool Moth" || moth.GetStats().GetMaxHp() != 7 {
		t.Errorf("the hunt found %v", moth)
	}
	for fight != nil {
		fight = apptest.Must(combat.PlayRound(ctx, &pb.PlayRoundRequest{
			CharacterId: id, Round: fight.GetRound(), Action: &pb.PlayRoundRequest_Attack{Attack: &pb.AttackAction{}},
		}))(t).GetCharacter().GetRealm().GetFight()
	}
	apptest.Must(npcs.CompleteQuest(ctx, &pb.CompleteQuestRequest{CharacterId: id, QuestId: "holes-in-the-wool"}))(t)

	d.Click(`#releases a[href$="/rollback?to=1"]`)
	d.WaitText(".weighed", "1 character")
	d.Click("#roll-back")
	d.WaitText(".masthead", "Release 1 is live")
	if holdsTheRelic() {
		t.Error("a run still begins with the relic")
	}
	if _, err := pb.NewTravelServiceClient(c).StartTravel(ctx, toTheMill); status.Code(err) != codes.NotFound {
		t.Errorf("the road to the mill answers %v", err)
	}
}

func TestProblemsLeadFromNothingToAPlayableRealm(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app := apptest.New(t, apptest.Front(console.New))
	d := designer{foundStaff(t, app)}
	follow := func(says string) {
		d.visit("problems")
		d.WaitText("#problems li:first-child", says)
		d.Click("#problems a")
	}
	d.makePack("Moor", ".nothing")
	follow("add a document to any of a system's collections")
	d.Click(`.tiles a[href$="/realm.locations"]`)
	d.Click("#new")
	d.Fill(at("/name"), "Côte d'Or"+browsertest.Enter)
	d.Wait(at("/id") + `[value="cote-d-or"]`)

	follow("Add the realm settings")
	d.pick("/startLocation", "Côte d'Or")
	d.Fill(at("/baseStats/maxHp"), "30"+browsertest.Enter)
	d.WaitText(".flash", "Saved")
	d.publish("One place")
	if hero := join(t, app, "moor").hero.GetRealm(); hero.GetLocation().GetId() != "cote-d-or" || hero.GetHp() != 30 {
		t.Errorf("the hero is %v", hero)
	}
}
