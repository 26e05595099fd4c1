package console_test

import (
	"testing"

	"github.com/waystone-games/waystone/console"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

func TestAnAdminTunesRevertsAndFindsItInTheLog(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app := apptest.New(t, apptest.Front(console.New))
	page := signedIn(t, app)
	page.Go(app.URL + "/console/packs/emberfall/balance")
	page.Click(`[name="default"][value="realm.inventorySlots"]`)
	page.Fill(`[name="set/realm.dropMultiplier"]`, "1.5")
	page.WaitText("#turned", "2 changed")
	page.Press(browsertest.Enter)
	page.WaitText("#proposal", "16 → 20")
	page.Fill("#note", "Roomier")
	page.Click("#keep-editing")
	page.WaitText("#turned", "2 changed")
	page.Click("#review")
	page.Click("#apply")
	page.WaitText("#balance-history", "Roomier")

	page.Click("#balance-history a")
	page.WaitText("#proposal", "1.5 → 1")
	page.Click("#apply")
	page.WaitText("#balance-history", "Revert release 2")

	page.Go(app.URL + "/console/audit")
	page.Fill("#q", "roomier"+browsertest.Enter)
	page.Wait(`#q[value="roomier"]`)
	page.WaitText("#entries tbody tr:only-child", "realm.dropMultiplier 1 → 1.5")
}

func TestAColleagueIsInvitedPromotedAndRemoved(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app := apptest.New(t, apptest.Front(console.New))
	page := signedIn(t, app)
	page.Go(app.URL + "/console/staff")
	page.Fill("#email", "ada@example.com"+browsertest.Enter)

	ada := browsertest.New(t)
	ada.Go(page.Text("#link"))
	ada.Fill("#password", apptest.Password+browsertest.Enter)
	ada.WaitText(".account", "Editor")

	page.Go(app.URL + "/console/staff")
	page.Select("#members select", "publisher")
	page.Click("#members .role button")
	page.WaitText(".flash", "ada@example.com now has the publisher role.")
	page.Click("#members .actions > .danger")
	page.Click(".question:popover-open .danger")
	page.WaitText(".flash", "Removed")
	ada.Go(app.URL + "/console/account")
	ada.WaitText("h1", "Sign in")
}
