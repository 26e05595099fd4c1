package console_test

import (
	"archive/zip"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

func TestLevelsAreGeneratedFromASeed(t *testing.T) {
	t.Parallel()
	d := drawNothing(t)
	want := func(seed uint64) {
		t.Helper()
		reply := apptest.Must(d.colleague.Authoring.GenerateLevels(t.Context(), &pb.GenerateLevelsRequest{PackId: d.pack, Seed: seed, ValidateOnly: true}))(t)
		if got, want := d.stored(tileLevels, "1-2"), compact(t, reply.GetLevels()[1].GetJson()); got != want {
			t.Errorf("the level is\n%s\nand the seed %d makes\n%s", got, seed, want)
		}
	}
	d.open("")
	d.Click(`.tiles [href$="/levels.levels"]`)
	d.Click(`[value="top-down"]`)
	d.WaitText("#outcome", "This adds 3 levels")
	d.Click("#another")
	d.Wait(`#seed[value="2"]`)
	d.Click("#apply")
	d.WaitText(".flash", "Generated 3 levels from the seed 2")
	want(2)

	d.Click(`[data-key="1-2"]:has(.plan) a`)
	d.Click("#regenerate")
	d.Fill("#seed", "40"+browsertest.Enter)
	d.Wait(`#seed[value="40"]`)
	d.WaitText("#outcome", "This replaces 1-2.")
	d.Click("#apply")
	d.WaitText("#findings", "No faults")
	want(40)
	d.Click("#undo-change")
	d.WaitText(".flash", "Undone")
	want(2)
}

const (
	caveTileset = `<tileset name="cave" tilewidth="8" tileheight="8" tilecount="3"/>`
	caveMap     = `<map orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">
		<tileset firstgid="1" name="cave" tilewidth="8" tileheight="8" tilecount="3"/>
		<layer name="Ground" width="3" height="2"><data encoding="csv">1,2,3,1,2,0</data></layer>
		<layer name="Roof" width="3" height="2"><data encoding="csv">1,1,0,0,0,0</data></layer>
		<objectgroup name="Things"><object id="1" type="start" x="12" y="4"/><object id="2" type="rat" x="12" y="12"/></objectgroup></map>`
)

func mapFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	apptest.Must(0, os.WriteFile(path, []byte(text), 0o600))(t)
	return path
}

func mapZip(t *testing.T, files map[string]string) string {
	t.Helper()
	var zipped strings.Builder
	archive := zip.NewWriter(&zipped)
	for name, text := range files {
		apptest.Must(io.WriteString(apptest.Must(archive.Create(name))(t), text))(t)
	}
	apptest.Must(0, archive.Close())(t)
	return mapFile(t, "maps.zip", zipped.String())
}

func TestAMapIsMatchedAndImported(t *testing.T) {
	t.Parallel()
	d := drawRoom(t)
	choose := func(menu, value string) {
		t.Helper()
		d.Select(menu, value)
		d.Wait(menu + `:has([value="` + value + `"][selected])`)
	}
	apart := strings.Replace(caveMap, `name="cave" tilewidth="8" tileheight="8" tilecount="3"`, `source="sets/cave.tsx"`, 1)
	d.open("/content/levels.levels")
	d.Click("#import-map")
	d.Wait("#files")
	d.Upload("#files", mapFile(t, "cave.tmx", apart))
	d.WaitText("#refused", "Not imported. cave.tmx: ")
	d.WaitText("#refused", "is missing. Choose all the files at once")
	d.Upload("#files", mapZip(t, map[string]string{"cave.tmx": apart, "pit.tmx": apart, "sets/cave.tsx": caveTileset}))
	d.Fill("#path", "cave.tmx"+browsertest.Enter)
	d.WaitText("#verdict", "This adds 1 level")
	d.WaitText("#reports", "3 × 2 · 1 spawn from 2 objects")

	d.Click(`[value="Roof"]`)
	d.Wait(`[value="Roof"]:not([checked])`)
	choose(`[name="tile/cave:0"]`, "WALL")
	choose("#rest", "LADDER")
	choose(`[name="object/start"]`, "HERO")
	choose(`[name="object/rat"]`, "-")
	d.Wait(`#reports .plan:has([fill="#d2b071"])`)
	d.Click("#apply")
	d.WaitText(".flash", "Imported 1 level, with")
	for _, want := range []string{`"tiles":[[1,2,2],[1,2,0]]`, `"spawns":[{"entity":"HERO","x":1,"y":0}]`} {
		if got := d.stored(tileLevels, "cave"); !strings.Contains(got, want) {
			t.Errorf("the level is %s, which lacks %s", got, want)
		}
	}
	d.Click("#undo-change")
	d.WaitText("#total", "1 found")
}

func TestRemovingATileWarnsOfRepainting(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := drawRoom(t)
	d.open("/content/levels.gdd")
	d.Click(`[value="remove/tilesetPalette/1"]`)
	d.WaitText("#repainted", "Where a level had WALL, it now has LADDER.")
	d.WaitInSight("#repainted")
}

func TestThePlaceShowsItsFloorPlan(t *testing.T) {
	t.Parallel()
	d := draw(t, "emberfall")
	d.open("/content/realm.locations/saltwick")
	d.Click(at("/floorPlan"))
	d.Click(`#finder [data-value="1-3"]`)
	d.Frame("#preview iframe").WaitText(".side", "Floor plan")

	g := newGamer(t, d.app)
	_, plan, _ := strings.Cut(g.open(g.create("Wren")).says(`aria-label="A plan of Lantern Rest"`).html, `class="plan"`)
	if plan, _, _ = strings.Cut(plan, "</svg>"); strings.Count(plan, "<circle") != 1 || !strings.Contains(plan, `fill="#3b3440"`) {
		t.Errorf("the plan should have its walls, and of its spawns only the player's: %s", plan)
	}
}

func TestAPackOfOnlyLevelsIsNotOfferedForPlay(t *testing.T) {
	t.Parallel()
	d := drawRoom(t)
	apptest.Must(d.colleague.Authoring.PublishDraft(t.Context(), &pb.PublishDraftRequest{PackId: d.pack, Note: "First"}))(t)
	title := newGamer(t, d.app).open("/play?pack=mist").has(http.StatusOK).says("<h1>Emberfall</h1>").omits("Mist")
	title.press("/play", "name", "Wren", "pack", "mist").has(http.StatusConflict)
}
