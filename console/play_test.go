package console_test

import (
	"io/fs"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-games/waystone/console"
	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/store"
)

func TestPlayFromNewcomerToFirstLoot(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Front(console.New))
	page := browsertest.New(t)

	page.Go(app.URL + "/play")
	page.Fill("#name", "Wren")
	page.Press(browsertest.Enter)
	page.WaitText("h1", "Lantern Rest")

	page.Click(`button[value="harvest-lane"]`)
	page.WaitText("h1", "Harvest Lane")
	app.Clock.Advance(time.Minute)
	page.WaitText("h1", "The Ashen Fields")

	page.Click("#hunt")
	page.WaitText(`[data-encounter="rat-nest"]`, "Ash Rat ×2")
	page.Click(`[data-encounter="rat-nest"] button`)
	page.WaitText("#round", "Round 1")

	page.Press("2a")
	page.WaitText(".log", "Ash Rat 2 takes 7 damage.")
	page.Wait(`[name="target"][value="2"]:checked`)
	for round := 2; !page.Has("#continue"); round++ {
		page.WaitText("#round", "Round "+strconv.Itoa(round))
		page.Click("#move-attack")
	}

	page.WaitText("h1", "Victory")
	page.WaitText(`[data-item="ember-charm"]`, "+4 max HP")
	page.Click(`[data-item="ember-charm"] button`)
	page.WaitText(".notice", "You equip Ember Charm.")
	page.WaitText(".top .health", "/ 44 HP")

	page.Click(`.rail a[href$="/inventory"]`)
	page.Wait(`#worn [data-item="ember-charm"]`)
	page.Click(`.rail a[href$="/map"]`)
	page.Click(`.map button[value="millrace-path"]`)
	page.WaitText("h1", "Millrace Path")
}

func TestPlayRefusesNamesAtTheField(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Front(console.New))
	newGamer(t, app).create("Wren")

	g := newGamer(t, app)
	for name, want := range map[string]string{
		"wren":                  "already has that name",
		"":                      "1 to 24",
		"   ":                   "1 to 24",
		strings.Repeat("n", 25): "1 to 24",
	} {
		g.open("/play").press("/play", "name", name).says(want, `aria-invalid="true"`, `value="`+name+`"`)
	}
}

func TestPlayKeepsHostileNamesAsText(t *testing.T) {
	t.Parallel()
	g := newGamer(t, apptest.New(t, apptest.Front(console.New)))
	hero := g.create(`"><script>x()</script>`)
	for _, path := range []string{"/play", hero, hero + "/map", hero + "/inventory", hero + "/quests", hero + "/delete"} {
		g.open(path).says("&lt;script&gt;x()").omits("<script>x()")
	}
}

func TestPlayRefusesFormsFromOtherSites(t *testing.T) {
	t.Parallel()
	g := newGamer(t, apptest.New(t, apptest.Front(console.New)))
	hero := g.create("Wren")
	confirmation := g.open(hero + "/delete")

	g.header.Set("Sec-Fetch-Site", "cross-site")
	confirmation.press("/delete").has(http.StatusForbidden)
	g.open("/play").says("Wren")

	g.header.Set("Sec-Fetch-Site", "same-origin")
	confirmation.press("/delete").says("is deleted").omits("Wren")
	g.open(hero).has(http.StatusNotFound)
}

func TestPlayActsOnceForAFormSentTwice(t *testing.T) {
	t.Parallel()
	g := newGamer(t, apptest.New(t, apptest.Front(console.New)))
	title := g.open("/play")
	hero := title.press("/play", "name", "Wren").path
	if again := title.press("/play", "name", "Wren").path; again != hero {
		t.Errorf("the second copy of the form led to %s, not %s", again, hero)
	}

	inventory := g.open(hero + "/inventory").says("Hearth Tonic ×2")
	for range 2 {
		inventory.press("/discard", "item", "hearth-tonic").says(`data-item="hearth-tonic"`).omits("Hearth Tonic ×2")
	}
}

func TestPlayHidesOtherAccountsCharacters(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Front(console.New))
	theirs := newGamer(t, app).create("Wren")
	g := newGamer(t, app)
	g.create("Rook")

	for _, hero := range []string{theirs, "/play/not-an-id", "/play/%ff"} {
		for _, screen := range []string{"", "/map", "/inventory", "/result", "/quests", "/ending", "/leaders", "/npc/anyone", "/delete"} {
			g.open(hero + screen).has(http.StatusNotFound).omits("Wren")
		}
		for _, verb := range []string{"/travel", "/delete"} {
			g.send(http.MethodPost, hero+verb, url.Values{"route": {"harvest-lane"}}).has(http.StatusNotFound)
		}
	}
}

func TestPlayExplainsAStaleRound(t *testing.T) {
	t.Parallel()
	g := newGamer(t, apptest.New(t, apptest.Front(console.New)))
	fight := g.fight(g.create("Wren"), "stray-rat")
	otherTab := g.open(fight.path)

	fight.press("/round", "move", "defend").says("Round 2", "You defend.")
	otherTab.press("/round", "move", "attack").says("already played", "Round 2").omits("You attack.")
	g.open(fight.path).omits("already played").press("/round", "move", "flee").says("Escaped")
	otherTab.press("/round", "move", "attack").says("already over")
}

func TestPlayShowsDefeat(t *testing.T) {
	t.Parallel()
	g := newGamer(t, apptest.New(t, apptest.Front(console.New)))
	g.fight(g.create("Wren"), "hound-and-quarry").playOut("defend").says("Defeat", "You fall.", "You wake at Lantern Rest")
}

// publishCramped publishes a second world: Emberfall with one inventory slot, and no pictures but those that its story needs.
func publishCramped(t *testing.T, app *apptest.App) {
	source, files := content.Packs()["emberfall"], fstest.MapFS{}
	edit := strings.NewReplacer(`"emberfall"`, `"cramped"`, `"Emberfall"`, `"Cramped"`, `"inventorySlots": 16`, `"inventorySlots": 1`)
	art := regexp.MustCompile(`"(art|heroArt|icon)": "[^"]*",|,\s*"art": "[^"]*"`)
	for _, name := range append(apptest.Must(fs.Glob(source, "assets/story/*.*"))(t), apptest.Must(fs.Glob(source, "assets/story/*/*"))(t)...) {
		files[name] = &fstest.MapFile{Data: apptest.Must(fs.ReadFile(source, name))(t)}
	}
	for _, name := range append(apptest.Must(fs.Glob(source, "*/*.json"))(t), "pack.json") {
		text := edit.Replace(string(apptest.Must(fs.ReadFile(source, name))(t)))
		files[name] = &fstest.MapFile{Data: []byte(art.ReplaceAllString(text, ""))}
	}
	apptest.Must(app.Store.Import(t.Context(), pack.Read(files), store.ImportOnce))(t)
}

func TestPlayKeepsLootWaitingInASecondWorld(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Front(console.New))
	publishCramped(t, app)
	g := newGamer(t, app)
	g.open("/play?pack=emberfall").says("<h1>Emberfall</h1>", "?pack=cramped")
	hero := g.open("/play?pack=cramped").press("/play", "name", "Wren").path

	result := g.fight(hero, "stray-rat").omits("<img").playOut("attack").says("Victory", "Waiting loot")
	result.press("/claim").says("no room")
	g.open(hero+"/inventory").press("/discard", "item", "hearth-tonic", "quantity", "2").
		press("/claim").says("You take Ember Charm.", `data-item="ember-charm"`)
}

func TestPlaySignsInOnlyWhenItMust(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Front(console.New))
	g := newGamer(t, app)
	g.open("/play")
	g.open("/play/00000000-0000-4000-8000-000000000000").says("New character")
	if g.token() != "" {
		t.Error("merely looking signed the device in")
	}

	hero := g.create("Wren")
	first := g.token()
	app.Clock.Advance(10 * 365 * 24 * time.Hour)
	g.open(hero).has(http.StatusOK).says("Wren")
	if g.token() == first {
		t.Error("the expired token was kept")
	}

	newGamer(t, app).send(http.MethodPost, "/play", url.Values{"pack": {"emberfall"}, "name": {"Rook"}}).says("Allow cookies")
}
