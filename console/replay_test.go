package console_test

import (
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-games/waystone/console"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

func TestStaffStepThroughAJournalInThePlayersScreen(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app := apptest.New(t, apptest.Front(console.New))
	hero := app.Hero(t).Walk("harvest-lane")
	hero.Engage("rat-nest")
	engaged := hero.Get().GetVersion()
	hero.Finish()
	now := hero.Get()

	page := signedIn(t, app)
	page.Resize(1500, 1000)
	page.Go(app.URL + "/console")
	page.Click(`a[href="/console/replay"]`)
	page.Select("#pack", "emberfall")
	page.Fill("#name", now.GetName()+browsertest.Enter)
	page.WaitText("#verdict", "exactly the stored state")
	screen := page.Frame("#screen")
	screen.WaitText("#coin", fmt.Sprint(now.GetRealm().GetCoin()))

	page.Click("#first")
	page.WaitText("#deed", "1. Created")
	screen.WaitText(".who", "Lantern")
	page.Click("#forward")
	page.WaitText("#deed", "2. Start travel")
	screen.WaitText(".rail", "Journey")
	page.Wait("#forward:focus")
	page.Press(browsertest.Enter)
	page.WaitText("#deed", "3. ")

	page.Fill("#version", fmt.Sprint(engaged+2)+browsertest.Enter)
	page.WaitText("#deed", "Play round")
	page.Click("#back")
	page.WaitText("#deed", fmt.Sprint(engaged+1, ". Play round"))
	screen.WaitText("main", "Ash Rat")
	screen.Click(`.rail a[href$="/inventory"]`)
	screen.WaitText(`.rail [aria-current]`, "Inventory")
	screen.WaitText(".rail", "Fight")
	if got := hero.Get().GetVersion(); got != now.GetVersion() {
		t.Errorf("looking took the hero from version %d to %d", now.GetVersion(), got)
	}

	db := apptest.Must(pgx.Connect(t.Context(), app.DatabaseURL))(t)
	defer func() { _ = db.Close(t.Context()) }()
	apptest.Must(db.Exec(t.Context(), "UPDATE characters SET renown = 999"))(t)
	page.Go(app.URL + "/console/replay?id=" + hero.ID)
	page.WaitText("#verdict", fmt.Sprint("first differs from what is stored at version ", now.GetVersion()))
	page.WaitText("#differences", "character.renown")

	for _, pack := range []string{"hollowmere", "nightlarder", "lowtide"} {
		apptest.Must(hero.Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: pack, Name: "Wren"}))(t)
		page.Go(app.URL + "/console/replay?name=Wren&pack=" + pack)
		page.WaitText(".bar", pack)
		screen.WaitText("footer", "A replay of")
	}
}
