package console_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/waystone-games/waystone/console"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/suite"
)

func TestASheetIsCorrectedAndImported(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app := apptest.New(t, apptest.Front(console.New))
	page := foundStaff(t, app)
	review := func(text string) {
		path := filepath.Join(t.TempDir(), "monsters.csv")
		apptest.Must(0, os.WriteFile(path, []byte(text), 0o600))(t)
		page.Upload("#file", path)
		page.Click("#review")
	}
	page.Go(app.URL + "/console/packs/emberfall/content/realm.monsters")
	page.Click("#import-sheet")
	review("ID;HP\r\nash-rat;fifteen\r\n")
	page.WaitText("#problems", "Row 2, column B (HP)")
	review("ID;HP\r\nash-rat;15,00\r\n")
	page.WaitText("#differences", "Ash Rat")
	page.Click("#apply")
	page.Wait(`[data-key="ash-rat"] [data-field="hp"][value="15"]`)
	page.Click("#undo-change")
	page.Wait(`[data-key="ash-rat"] [data-field="hp"][value="12"]`)
}
