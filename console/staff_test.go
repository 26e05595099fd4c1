package console_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/waystone-games/waystone/console"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

// foundStaff follows the server's setup link, and leaves the browser at the pack's overview.
func foundStaff(t *testing.T, app *apptest.App) *browsertest.Page {
	t.Helper()
	page := browsertest.New(t)
	page.Go(app.URL + "/console/setup?code=" + app.InvitationCode)
	page.Fill("#email", "author@example.com")
	page.Fill("#password", apptest.Password)
	page.Press(browsertest.Enter)
	page.Click(`a[href$="/emberfall"]`)
	page.WaitText("h1", "Overview")
	return page
}

// signedIn makes the same admin as [foundStaff] through the API, and leaves the browser at no page.
func signedIn(t *testing.T, app *apptest.App) *browsertest.Page {
	t.Helper()
	page := browsertest.New(t)
	joined := apptest.Must(apptest.Dial(app.URL, "").Account.AcceptInvitation(t.Context(), &pb.AcceptInvitationRequest{
		Code: app.InvitationCode, Email: "author@example.com", Password: apptest.Password,
	}))(t)
	page.SetCookie(app.URL, "/console", "waystone_staff", joined.GetToken())
	return page
}

func wantRatHP(t *testing.T, character *pb.Character, want int32) {
	t.Helper()
	for _, foe := range character.GetRealm().GetFight().GetMonsters() {
		if foe.GetMonster().GetId() == "ash-rat" {
			if got := foe.GetStats().GetMaxHp(); got != want {
				t.Errorf("the rat has %d HP, want %d", got, want)
			}
			return
		}
	}
	t.Fatalf("no rat in %v", character)
}

func TestAuthorPublishesAMonster(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t, apptest.Front(console.New)), t.Context()
	player := app.Player(t)
	id := apptest.Must(player.Character.CreateCharacter(ctx, &pb.CreateCharacterRequest{PackId: "emberfall", Name: "Wren"}))(t).GetCharacter().GetId()
	apptest.Must(player.Travel.StartTravel(ctx, &pb.StartTravelRequest{CharacterId: id, RouteId: "harvest-lane"}))(t)
	nextFight := func() *pb.Character {
		app.Clock.Advance(time.Minute)
		offers := apptest.Must(player.Hunt.StartHunt(ctx, &pb.StartHuntRequest{CharacterId: id}))(t).GetHunt().GetOffers()
		return apptest.Must(player.Combat.StartFight(ctx, &pb.StartFightRequest{CharacterId: id, OfferId: offers[0].GetId()}))(t).GetCharacter()
	}
	wantRatHP(t, nextFight(), 12)

	page := foundStaff(t, app)
	page.Click(`.sidebar a[href$="/realm.monsters"]`)
	page.Click(`a[href$="/ash-rat"]`)
	page.Fill(`[id="at/hp"]`, "0")
	page.Click("#save")
	page.WaitText(`[id="notes-at/hp"]`, "outside its band")
	page.Wait(`[id="at/hp"][aria-invalid="true"]`)

	page.Click(`.sidebar a[href$="/publish"]`)
	page.WaitText("#edits", "Correct the errors before publishing.")
	page.Click("#problems a")
	page.Wait(`[id="at/hp"]:focus`)
	page.Fill(`[id="at/hp"]`, "15"+browsertest.Enter)
	page.Click("#tab-live")
	page.WaitText("#live ins", "15")
	if page.Has(".problem") {
		t.Errorf("the corrected form still says %q", page.Text(".problem"))
	}

	page.Click(`.sidebar a[href$="/publish"]`)
	page.WaitText("#edits .changes", "hp 12 → 15")
	page.Fill("#note", "Tougher rats")
	page.Click("#publish")
	page.WaitText("#releases", "Tougher rats")

	character := apptest.Must(player.Character.GetCharacter(ctx, &pb.GetCharacterRequest{CharacterId: id}))(t).GetCharacter()
	for character.GetRealm().GetFight() != nil {
		wantRatHP(t, character, 12)
		character = apptest.Must(player.Combat.PlayRound(ctx, &pb.PlayRoundRequest{
			CharacterId: id,
			Round:       character.GetRealm().GetFight().GetRound(),
			Action:      &pb.PlayRoundRequest_Flee{Flee: &pb.FleeAction{}},
		}))(t).GetCharacter()
	}
	wantRatHP(t, nextFight(), 15)
}

// The form's own tests imitate a browser. This one checks them against a real one.
func TestBrowserChangesOnlyWhatWasEdited(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app, ctx := apptest.New(t, apptest.Front(console.New)), t.Context()
	page := signedIn(t, app)
	authoring := app.Admin(t).Authoring
	const awkward = `{"hp":1.0e1,"id":"odd","name":"a\nb","description":"\n</textarea>\u000d\nx\u0000","art":" gone.png","attack":"2",` +
		`"weapon_damage":null,"boss":false,"category":"","tags":[],"note":{"x":[1]},"pattern":["gnaw"]}`
	apptest.Must(authoring.CreateDocument(ctx, &pb.CreateDocumentRequest{PackId: "emberfall", Collection: "realm/monsters", Json: awkward}))(t)

	page.Go(app.URL + "/console/packs/emberfall/content/realm.monsters/odd")
	page.Click(`[id="add/pattern"]`)
	page.Wait(`[id="at/pattern/1"]:focus`)
	page.Press(browsertest.Enter + "tearing" + browsertest.Enter)
	page.WaitText(`[id="at/pattern/1"]`, "Tearing")
	page.Click("#view-json")
	page.WaitText("textarea#at", "tearing-bite")
	page.Click("#view-form")
	page.Click(`[id="up/pattern/1"]`)
	page.Wait(`[id="down/pattern/0"]:focus`)

	stored := apptest.Must(authoring.GetDocument(ctx, &pb.GetDocumentRequest{PackId: "emberfall", Collection: "realm/monsters", Key: "odd"}))(t)
	var got bytes.Buffer
	if err := json.Compact(&got, []byte(stored.GetDocument().GetJson())); err != nil {
		t.Fatal(err)
	}
	if want := strings.Replace(awkward, `["gnaw"]`, `["tearing-bite","gnaw"]`, 1); got.String() != want {
		t.Errorf("got  %s\nwant %s", &got, want)
	}

	page.Click("#more")
	page.Click("#delete")
	page.Click("#confirm-delete .danger")
	page.WaitText(".flash", "Removed")
}
