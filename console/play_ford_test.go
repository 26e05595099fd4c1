package console_test

import (
	"io/fs"
	"os"
	"testing"
	"testing/fstest"

	"github.com/waystone-games/waystone/console"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/store"
)

// newFord starts a server with testdata/ford, a realm with one of everything.
func newFord(t *testing.T) *apptest.App {
	app := apptest.New(t, apptest.Front(console.New))
	publishFord(t, app, func(text string) string { return text })
	return app
}

// publishFord publishes the ford again, with the text of each file edited.
func publishFord(t *testing.T, app *apptest.App, edit func(string) string) {
	source, files := os.DirFS("testdata/ford"), fstest.MapFS{}
	for _, name := range append(apptest.Must(fs.Glob(source, "realm/*.json"))(t), "pack.json") {
		files[name] = &fstest.MapFile{Data: []byte(edit(string(apptest.Must(fs.ReadFile(source, name))(t))))}
	}
	apptest.Must(app.Store.Import(t.Context(), pack.Read(files), store.ImportMerge))(t)
}

// enterFord makes a character in a browser, by keyboard.
func enterFord(t *testing.T, app *apptest.App) *browsertest.Page {
	page := browsertest.New(t)
	page.Go(app.URL + "/play?pack=ford")
	page.Fill("#name", "Wren")
	page.Press(browsertest.Enter)
	page.WaitText("h1", "The Hut")
	return page
}

func (g *gamer) enterFord(name string) gameScreen {
	g.t.Helper()
	return g.open("/play?pack=ford").press("/play", "name", name)
}

// otherClient reaches the page's character through the API.
func otherClient(t *testing.T, app *apptest.App, page *browsertest.Page) (_ *apptest.Client, characterID string) {
	client := apptest.Dial(app.URL, page.Cookie("waystone_player"))
	return client, apptest.Must(client.Character.ListCharacters(t.Context(), &pb.ListCharactersRequest{}))(t).GetCharacters()[0].GetId()
}
