package console_test

import (
	"testing"

	"github.com/waystone-games/waystone/console"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
)

func TestAListIsSearchedAndEditedInPlace(t *testing.T) {
	t.Parallel()
	page := foundStaff(t, apptest.New(t, apptest.Front(console.New)))
	page.Click("#open-palette")
	page.Press("monst" + browsertest.Enter)
	page.WaitText("h1", "Monsters")
	page.Fill("#q", "hp<14")
	page.WaitText("#total", "2 found")

	const rat, crow = `[data-key="ash-rat"] `, `[data-key="soot-crow"] `
	page.Fill(rat+`[data-field="hp"]`, "0"+browsertest.Enter)
	page.Wait(crow + `[data-field="hp"]:focus`)
	page.WaitText(rat+".badges", "1 error")
	page.Fill(rat+`[data-field="hp"][aria-invalid="true"]`, "10"+browsertest.Enter)
	page.Wait(rat + `[data-field="hp"][value="10"][aria-invalid="false"]`)

	page.Click("#choose-all")
	page.WaitText("#chosen", "2 chosen")
	page.Select("#bulk [name=field]", "attack")
	page.Select("#bulk [name=verb]", "add")
	page.Fill("#bulk [name=value]", "3"+browsertest.Enter)
	page.Wait(crow + `[data-field="attack"][value="5"]`)
	page.Click("#undo-change")
	page.Wait(crow + `[data-field="attack"][value="2"]`)

	page.Click("#open-palette")
	page.Press("soot crow" + browsertest.Enter)
	page.WaitText("h1", "Soot Crow")
}
