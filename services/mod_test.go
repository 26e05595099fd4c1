package services_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/packtest"
	"github.com/waystone-games/waystone/internal/store"
)

// publishMods makes a bundled pack live with these mods in place of its own.
func publishMods(t *testing.T, app *apptest.App, files fs.FS, mods ...string) {
	t.Helper()
	source := pack.Read(files)
	var edits []pack.Edit
	for _, doc := range source.In("mods") {
		edits = append(edits, pack.Edit{Address: doc.Address})
	}
	for _, mod := range mods {
		tree := apptest.Must(jsontree.Parse([]byte(mod)))(t)
		at := pack.Address{Collection: "mods", Key: tree.Get("id").Text}
		edits = append(edits, pack.Edit{Address: at, Next: pack.NewDocument(at, tree.Compact())})
	}
	apptest.Must(app.Store.Import(t.Context(), source.Apply(edits), store.ImportOverwrite))(t)
}

// window is an hour long, and opens in an hour.
func window(app *apptest.App) (keys string, opens, closes time.Time) {
	opens, closes = app.Clock.Now().Add(time.Hour), app.Clock.Now().Add(2*time.Hour)
	return fmt.Sprintf(`"startTime": %q, "endTime": %q`, opens.Format(time.RFC3339), closes.Format(time.RFC3339)), opens, closes
}

func advanceTo(app *apptest.App, at time.Time) { app.Clock.Advance(at.Sub(app.Clock.Now())) }

func modsOf(c *pb.Character) string {
	var ids []string
	for _, mod := range c.GetMods() {
		ids = append(ids, mod.GetId())
	}
	return strings.Join(ids, " ")
}

// moonCharms has rats that are sure to drop an item that the pack lacks.
func moonCharms(switches string) string {
	return `{"id": "moon", "name": {"en": "Rat Moon", "de": "Rattenmond"}, ` + switches + `,
		"add": {
			"realm/items": [{"id": "moon-charm", "name": "Moon Charm", "equipment": {"slot": "head"}}],
			"realm/loot_tables": [{"id": "moon-hoard", "entries": [{"item": "moon-charm", "chance": 1}]}]},
		"patch": {"realm/monsters": {"ash-rat": {"hp": 15, "lootTable": "moon-hoard"}}}}`
}

func TestAFightKeepsItsModsAndWhatTheyGaveLiesDormant(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	switches, opens, closes := window(app)
	publishMods(t, app, packtest.Packs()["emberfall"], moonCharms(switches))
	hero := app.Hero(t).Walk("harvest-lane")
	elsewhere := hero.On(app.Replica(t))
	want := func(mods string, hasCharm bool) *pb.Character {
		t.Helper()
		c := elsewhere.Get()
		held := apptest.Must(hero.Character.GetInventory(t.Context(), &pb.GetInventoryRequest{CharacterId: hero.ID}))(t)
		if modsOf(c) != mods || strings.Contains(protojson.Format(held), "moon-charm") != hasCharm {
			t.Fatalf("want the mods %q and a charm (%v), got %v", mods, hasCharm, held)
		}
		return c
	}
	fightRat := func(hp int32) {
		t.Helper()
		if got := hero.Engage("rat-nest").GetMonsters()[0].GetStats().GetMaxHp(); got != hp {
			t.Errorf("the rat has %d HP, want %d", got, hp)
		}
	}

	fightRat(12)
	advanceTo(app, opens)
	want("", false)
	hero.Finish()
	fightRat(15)
	advanceTo(app, closes)
	if mod := want("moon", false).GetMods()[0]; mod.GetName() != "Rat Moon" || !mod.GetEndTime().AsTime().Equal(closes) {
		t.Errorf("the mod shows as %v", mod)
	}
	elsewhere.Finish()
	want("", false)
	fightRat(12)
	hero.Finish()
	publishMods(t, app, packtest.Packs()["emberfall"], moonCharms(`"enabled": true`))
	want("moon", true)
	replay(t, app, hero.ID)
}

func TestACachedCharacterMissesNoWindow(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	switches, opens, closes := window(app)
	publishMods(t, app, packtest.Packs()["emberfall"], moonCharms(switches))
	hero := app.Hero(t).Walk("harvest-lane")
	for _, step := range []struct {
		at   time.Time
		mods string
	}{{opens.Add(-time.Hour / 2), ""}, {opens, "moon"}, {closes.Add(-time.Minute), "moon"}, {closes, ""}} {
		advanceTo(app, step.at)
		hunted := apptest.Must(hero.Hunt.StartHunt(t.Context(), &pb.StartHuntRequest{CharacterId: hero.ID}))(t)
		journaled := query[string](t, database(t, app), "SELECT mods FROM journal ORDER BY version DESC LIMIT 1")
		if got := modsOf(hunted.GetCharacter()); got != step.mods || journaled != step.mods {
			t.Errorf("at %v the hunt had %q and its journal row %q, want %q", step.at, got, journaled, step.mods)
		}
	}
}

func TestOnlyATesterSeesATrial(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	tester, other := app.Hero(t), app.Hero(t)
	account := apptest.Must(tester.Account.GetSession(t.Context(), &pb.GetSessionRequest{}))(t).GetSession().GetAccountId()
	publishMods(t, app, packtest.Packs()["emberfall"],
		`{"id": "secret", "enabled": false}`, moonCharms(`"percent": 0, "testers": ["`+account+`"]`), `{"id": "thrift", "settings": {"startingCoin": 77}}`)
	if c := app.Hero(t).Get(); modsOf(c) != "thrift" || c.GetRealm().GetCoin() != 77 {
		t.Errorf("a new hero is %v", c)
	}

	anyone := apptest.Dial(app.Replica(t).URL, "", "Accept-Language", "de").Pack
	catalog := func(hash string) (*pb.GetCatalogResponse, error) {
		return anyone.GetCatalog(t.Context(), &pb.GetCatalogRequest{PackId: "emberfall", ReleaseHash: hash})
	}
	tried, usual := tester.Get().GetReleaseHash(), other.Get().GetReleaseHash()
	for _, tc := range []struct{ asked, hash string }{{tried, tried}, {usual, usual}, {"", usual}} {
		reply := apptest.Must(catalog(tc.asked))(t)
		text := protojson.Format(reply)
		for word, want := range map[string]bool{`"thrift"`: true, "Moon Charm": tc.hash == tried, "Rattenmond": tc.hash == tried, `"secret"`: false, account: false, "moon-hoard": false} {
			if strings.Contains(text, word) != want || reply.GetReleaseHash() != tc.hash {
				t.Errorf("asked for %q, got %q; want %s in it: %v", tc.asked, reply.GetReleaseHash(), word, want)
			}
		}
	}
	apptest.Refused(catalog(tried[:40]+strings.Repeat("0", 24)))(t, "RELEASE_NOT_FOUND")
}

func TestAStreamHearsAWindowOpenAndClose(t *testing.T) {
	eachFollower(t, func(t *testing.T, follow follower) {
		app := apptest.New(t)
		switches, opens, closes := window(app)
		publishMods(t, app, packtest.Packs()["emberfall"], moonCharms(switches))
		hero := app.Hero(t)
		version := hero.Get().GetVersion()
		next := follow.fromNow(t, app.Replica(t), hero.Token, hero.ID)
		for i, at := range []time.Time{opens, closes} {
			advanceTo(app, at)
			changed := next.eventsUpTo(t, version+int64(i)+1)[0].GetModsChanged()
			if got, want := fmt.Sprint(changed.GetStartedIds(), changed.GetEndedIds()), []string{"[moon] []", "[] [moon]"}[i]; got != want {
				t.Errorf("at %v the stream said %s, want %s", at, got, want)
			}
		}
	}, "gRPC", "long poll")
}

func TestTheAtlasHasTheModsOfThoseWhoWalkIt(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	switches, opens, _ := window(app)
	publishMods(t, app, packtest.Packs()["hollowmere"], `{"id": "flood", `+switches+`, "patch": {"world": {"name": "The Flood"}}}`)
	player := app.Player(t)
	for _, flooded := range []bool{false, true} {
		joined := apptest.Must(player.Overworld.JoinOverworld(t.Context(), &pb.JoinOverworldRequest{PackId: "hollowmere", Name: "Wren"}))(t)
		atlas := apptest.Must(player.Overworld.GetAtlas(t.Context(), &pb.GetAtlasRequest{PackId: "hollowmere"}))(t).GetAtlas()
		if (atlas.GetName() == "The Flood") != flooded || atlas.GetReleaseHash() != joined.GetCharacter().GetReleaseHash() {
			t.Errorf("the atlas is %q of %s, for a hero on %s", atlas.GetName(), atlas.GetReleaseHash(), joined.GetCharacter().GetReleaseHash())
		}
		advanceTo(app, opens)
	}
}
