package console_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/waystone-games/waystone/console"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/store"
)

// newCellar starts a server with testdata/cellar, a run of three acts with one path each. Between a
// fight and a boss they have a rest, an event and a shop. Edits alternates old and new text.
func newCellar(t *testing.T, edits ...string) *apptest.App {
	return serveFolders(t, []string{"cellar"}, edits)
}

// newHostedCellar puts the cellar under the ford's hut. More holds further fields of its offer.
func newHostedCellar(t *testing.T, more string) *apptest.App {
	return serveFolders(t, []string{"cellar", "ford"}, []string{
		`"name": "The Hut",`, `"name": "The Hut", "run": {` + more + `"name": "The Trapdoor", "onWon": [{"coin": 7}]},`,
	})
}

func serveFolders(t *testing.T, folders, edits []string) *apptest.App {
	app, files := apptest.New(t, apptest.Front(console.New)), fstest.MapFS{}
	for _, folder := range folders {
		source := os.DirFS("testdata/" + folder)
		for _, name := range append(apptest.Must(fs.Glob(source, "*/*.json"))(t), apptest.Must(fs.Glob(source, "*.json"))(t)...) {
			text := string(apptest.Must(fs.ReadFile(source, name))(t))
			files[name] = &fstest.MapFile{Data: []byte(strings.NewReplacer(edits...).Replace(text))}
		}
	}
	apptest.Must(app.Store.Import(t.Context(), pack.Read(files), store.ImportMerge))(t)
	return app
}

func enterCellar(t *testing.T, app *apptest.App) *browsertest.Page {
	page := browsertest.New(t)
	page.Go(app.URL + "/play?pack=cellar")
	page.Fill("#name", "Wren")
	page.Press(browsertest.Enter)
	page.Wait(".game")
	return page
}

func (g *gamer) enterCellar() gameScreen {
	g.t.Helper()
	return g.open("/play?pack=cellar").press("/play", "name", "Wren")
}

// move presses the first enabled button for a verb, or for one that a pattern matches.
func (s gameScreen) move(verb string, fields ...string) gameScreen {
	s.t.Helper()
	fields = append(fields, "do", s.find(`name="do" value="(RUN_VERB_(?:` + verb + `):\w+)"(?: aria|>)`)[1])
	if strings.Contains(s.html, `name="target"`) {
		fields = append(fields, "target", s.find(`name="target" value="(\d)" checked`)[1])
	}
	return s.press("/run", fields...)
}

// climb wins the run, and shows each screen before the last to see.
func (s gameScreen) climb(see func(gameScreen)) gameScreen {
	s.t.Helper()
	for !strings.Contains(s.html, `data-scene="run-end"`) {
		see(s)
		s = s.move("TRAVEL|PLAY_CARD|CLAIM_RELIC|SMITH|PICK_CARD|CHOOSE_OPTION|PROCEED").omits("notice problem")
	}
	return s
}
