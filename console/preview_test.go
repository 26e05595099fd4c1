package console_test

import (
	"strings"
	"testing"

	"github.com/waystone-games/waystone/console"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

func TestAuthorFightsTheMonsterBeingEdited(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app, ctx := apptest.New(t, apptest.Front(console.New)), t.Context()
	page := signedIn(t, app)
	page.Go(app.URL + "/play?pack=emberfall")
	page.Fill(`[name="name"]`, "Wren"+browsertest.Enter)
	page.WaitText(".who", "Wren")

	const rat = "/console/packs/emberfall/content/realm.monsters/ash-rat"
	game := page.Frame("#preview iframe")
	page.Go(app.URL + rat)
	game.Click(`[value="attack"]`)
	game.WaitText(".kicker", "Round 2")
	page.Click(`#preview [value="back"]`)
	game.WaitText(".foes", "12 / 12")
	game.Click(`[value="attack"]`)
	game.WaitText(".kicker", "Round 2")

	page.Fill(`[id="at/hp"]`, "15")
	game.WaitText(".foes", "15 / 15")
	page.Press("0")
	game.WaitText(".foes", "150 / 150") // The game has not taken the keys.
	page.Fill(`[id="at/hp"]`, "0")
	page.WaitText(`#preview [role="alert"] a[href*="ash-rat?focus="]`, "outside its band")

	colleague := app.Staff(t, pb.Role_ROLE_EDITOR).Authoring
	doc := apptest.Must(colleague.GetDocument(ctx, &pb.GetDocumentRequest{PackId: "emberfall", Collection: "realm/monsters", Key: "ash-rat"}))(t).GetDocument()
	apptest.Must(colleague.UpdateDocument(ctx, &pb.UpdateDocumentRequest{
		PackId: "emberfall", Collection: "realm/monsters", Key: "ash-rat", Etag: doc.GetEtag(), Json: strings.Replace(doc.GetJson(), `"hp":0`, `"hp":21`, 1),
	}))(t)
	game.WaitText(".foes", "21 / 21")

	page.Click("#preview-hero summary")
	page.Fill("#preview-money", "lots"+browsertest.Enter)
	page.WaitText("#preview-note", "The money is a whole number")
	page.Fill("#preview-money", "500"+browsertest.Enter)
	game.WaitText("#coin", "500")

	page.Go(app.URL + "/console/packs/emberfall/content/realm.routes/harvest-lane")
	game.WaitText("#coin", "500")
	game.WaitText(".who", "Harvest Lane")
	page.Click("#preview-time summary")
	page.Click(`#preview [name="skip"][value=""]`)
	game.WaitText("h1", "The Ashen Fields")

	page.Click("#preview-client summary")
	page.Click(`#preview [value="token"]`)
	page.Wait(`#preview-token[value^="wsp_"]`)

	page.Click("#preview-toggle")
	page.Go(app.URL + rat)
	page.WaitText("#preview", "The preview is off.")
	if page.Has("#preview iframe") {
		t.Error("the pane has forgotten that it was hidden")
	}
	page.Go(app.URL + "/play")
	if roster := page.Text("main"); !strings.Contains(roster, "Wren") || strings.Contains(roster, "Preview") {
		t.Errorf("the author's own characters are now %q", roster)
	}
}
