package console_test

import (
	"os"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/console"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
)

func TestZZ(t *testing.T) {
	app := apptest.New(t, apptest.Front(console.New))
	app.Hero(t)
	page := foundStaff(t, app)
	os.MkdirAll("/tmp/shots", 0o755)
	shot := func(n string) { page.Screenshot("/tmp/shots/" + n + ".png") }
	root := app.URL + "/console/packs/emberfall"
	shot("overview")
	page.Go(root + "/content/realm.monsters")
	page.Fill(`tr[data-key="ash-rat"] [data-field="hp"]`, "15"+browsertest.Enter)
	page.WaitText(".flash", "Changed 1")
	page.Click(`tr[data-key="ash-rat"] [name=key]`)
	page.Click(`tbody tr:nth-child(3) [name=key]`)
	shot("list")
	page.Select(`#bulk [name=field]`, "hp")
	page.Select(`#bulk [name=verb]`, "multiply")
	page.Fill(`#bulk [name=value]`, "1.5"+browsertest.Enter)
	page.WaitText(".flash", "Changed 2")
	page.Click("#narrow")
	shot("filter")
	page.Go(root + "/content/realm.items")
	page.Click("#open-palette")
	page.Press("ash")
	page.WaitText("#palette-hits [aria-selected=true]", "Ash")
	shot("palette")
	page.Go(root + "/publish")
	page.Click("#later")
	shot("publish")
	page.Click(`[value=now]`)
	page.Fill("#note", "Tougher rats")
	page.Click("#publish")
	page.Wait("#releases")
	shot("releases")
	for _, p := range []string{"/rollback?to=1", "/drafts", "/art", "/picture?path=monsters/ash-rat.svg"} {
		page.Go(root + p)
		shot(strings.Split(p[1:], "?")[0])
	}
	page.Go(app.URL + "/console/packs")
	shot("newpack")
	page.Fill("#name", "Mist Vale")
	page.Click(`[value=".nothing"]`)
	page.Click("#create")
	page.WaitText("h1", "Overview")
	shot("blank")
	page.Go(app.URL + "/console/packs/mist-vale/new/realm.monsters")
	page.Fill(`[id="at/id"]`, "moth"+browsertest.Enter)
	page.WaitText(".flash", "")
	page.Go(app.URL + "/console/packs/mist-vale/problems")
	shot("problems")
	page.Go(app.URL + "/console")
	shot("home")
}
