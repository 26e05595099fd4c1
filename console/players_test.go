package console_test

import (
	"fmt"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/waystone-games/waystone/console"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

func TestSupportHelpsAPlayer(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app := apptest.New(t, apptest.Front(console.New))
	hero := app.Hero(t).Walk("harvest-lane")
	apptest.Must(hero.Account.LinkEmail(t.Context(), &pb.LinkEmailRequest{Email: "ada@example.com", Password: apptest.Password}))(t)
	hero.Engage("rat-nest")
	hero.Finish()
	hero.Engage("stray-rat")
	coin := hero.Get().GetRealm().GetCoin()

	page := foundStaff(t, app)
	page.Resize(1500, 1000)
	send := func(form, outcome string, typed ...string) {
		page.Click("#ask-" + form)
		for i := 0; i < len(typed); i += 2 {
			page.Fill("#"+form+"-"+typed[i], typed[i+1])
		}
		page.Click("#do-" + form)
		page.WaitText("body", outcome)
	}
	page.Go(app.URL + "/console")
	page.Click(`a[href="/console/players"]`)
	page.Fill("#q", "hero"+browsertest.Enter)
	page.Click("#matches .character")
	page.WaitText("#timeline", "Victory")
	screen := page.Frame("#screen")
	screen.WaitText("main", "Ash Rat")

	send("free", "Freed.", "reason", "Stuck in a fight")
	send("give", "Given.", "coin", "40", "reason", "<b>Lost</b> to a crash")
	page.WaitText("#timeline", "<b>Lost</b> to a crash")
	screen.WaitText("#coin", fmt.Sprint(coin+40))
	send("take", "must hold coin", "reason", "Nothing chosen")
	send("take", "must not be blank", "coin", "1", "reason", " ")
	send("take", "Taken.", "coin", "1", "reason", "One too many")
	send("reverse-0", "The grant is reversed.", "reason", "Wrong player")
	page.WaitText("#grants", "Reversed")
	send("rename", "Renamed to Linnet.", "name", "Linnet", "reason", "Asked for it")
	screen.WaitText("body", "Linnet")
	send("note", "The note is kept.", "text", "Wrote in twice")
	send("ban", "Banned until", "reason", "Botting", "message", "Cool off")

	page.Click("#player")
	page.WaitText("#remarks", "Wrote in twice")
	send("lift", "The ban is lifted.", "reason", "A mistake")
	send("reset", "whoever opens it")
	page.Go(page.Text("#link"))
	page.Wait(`[name="new_password"]`)
}

func TestABannedPlayerIsToldAndMayLeave(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app := apptest.New(t, apptest.Front(console.New))
	hero, support := app.Hero(t), app.Staff(t, pb.Role_ROLE_SUPPORT)
	account := apptest.Must(hero.Account.LinkEmail(t.Context(), &pb.LinkEmailRequest{Email: "ada@example.com", Password: apptest.Password}))(t).GetAccount().GetId()
	page := browsertest.New(t)
	signIn := func() {
		page.Go(app.URL + "/play/sign-in")
		page.Fill(`[name="email"]`, "ada@example.com")
		page.Fill(`[name="password"]`, apptest.Password+browsertest.Enter)
	}
	signIn()
	page.Click(`a[href="/play/` + hero.ID + `"]`)
	page.Wait("#coin")

	apptest.Must(support.Admin.BanPlayer(t.Context(), &pb.BanPlayerRequest{AccountId: account, Duration: durationpb.New(time.Hour), Reason: "Botting", Message: "Cool off."}))(t)
	page.WaitText("#banned", "UTC. Cool off.")
	signIn()
	page.WaitText("main", "This account is banned until")

	page.Go(app.URL + "/play")
	page.Click(`#banned a[href="/play/account/delete"]`)
	page.Fill(`[name="password"]`, apptest.Password+browsertest.Enter)
	page.WaitText("main", "are deleted")
}
