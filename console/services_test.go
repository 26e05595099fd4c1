package console_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/console"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

func TestAKeyFromTheConsoleFillsAPlayersInbox(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app, auditor := apptest.New(t, apptest.Front(console.New)), browsertest.NewAuditor(t)
	page := signedIn(t, app)
	page.Go(app.URL + "/console/keys")
	page.Fill("#name", "<b>Shop</b>"+browsertest.Enter)
	page.WaitText("[role=alert]", "a key needs a scope or a role")
	page.Click(`[name=scope][value=grants]`)
	page.Click("#make-key")
	page.WaitText("#keys", "<b>Shop</b>")
	auditor.Audit(page, "a new key")
	shop := apptest.Dial(app.URL, page.Text("#link"))

	page.Go(app.URL + "/play?pack=emberfall")
	page.Fill("#name", "Wren"+browsertest.Enter)
	page.Wait("#coin")
	listed := apptest.Must(apptest.Dial(app.URL, page.Cookie("waystone_player")).Character.ListCharacters(t.Context(), &pb.ListCharactersRequest{}))(t)
	hero := listed.GetCharacters()[0].GetId()
	sell := func(order, message, itemID string, quantity int32, relicIDs ...string) (*pb.CreateGrantResponse, error) {
		return shop.Grant.CreateGrant(t.Context(), &pb.CreateGrantRequest{OrderId: order, CharacterId: hero, Message: message, Bundle: &pb.Bundle{
			Coin: 100, Items: []*pb.BundleItem{{ItemId: itemID, Quantity: quantity}}, RelicIds: relicIDs,
		}})
	}
	apptest.Must(sell("1", "", "pot-lid", 14))(t)
	apptest.Must(sell("2", "Armoury <sale>", "kiln-door", 2))(t)
	apptest.Must(sell("3", "Delver's pack", "hearth-tonic", 1, "tinderbox"))(t)
	page.WaitText("#inbox", "Inbox (2)") // By the stream.
	apptest.Must(shop.Grant.ReverseGrant(t.Context(), &pb.ReverseGrantRequest{OrderId: "1"}))(t)
	page.Go(app.URL + "/play/" + hero + "/inbox")
	page.WaitText(".parcel", "Armoury <sale>")
	auditor.Audit(page, "the inbox")
	page.Click(".parcel button")
	page.WaitText(".parcel:only-of-type", "Claim it during a run.")
	page.Click("#back")
	page.WaitText("#coin", "110")

	page.Go(app.URL + "/console/keys")
	page.Click("#keys [popovertarget]")
	page.Click("#keys .question .danger")
	page.WaitText(".flash", "Revoked")
	apptest.Refused(sell("4", "", "pot-lid", 1))(t, "NOT_SIGNED_IN")
}

func TestAWebhookIsMadeWatchedAndRedeliveredInTheConsole(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app, auditor := apptest.New(t, apptest.Front(console.New), apptest.SendingWebhooks), browsertest.NewAuditor(t)
	page := signedIn(t, app)
	receiver := apptest.Receive(t, app.Admin(t), "hollowmere", "release.published")
	receiver.Answer(func(*http.Request) int { return http.StatusBadGateway })

	page.Go(app.URL + "/console/webhooks/new")
	page.Fill("#url", strings.Replace(receiver.URL, "127.0.0.1", "127.0.0.2", 1))
	page.Click(`[value="character.coin_changed"]`)
	page.Click("#save-webhook")
	page.WaitText("[role=alert]", "--webhook-allow")
	page.Fill("#url", receiver.URL)
	page.Click("#save-webhook")
	receiver.Trust(page.Text("#link"))
	app.Hero(t)
	shows := func(text string) {
		apptest.Eventually(t, func() bool {
			page.Go(app.URL + "/console/webhooks")
			page.Click("#webhooks tr:last-child a")
			page.Wait("select[name=state]")
			return strings.Contains(page.Text("main"), text)
		})
	}
	shows("502 Bad Gateway")
	page.Click("#deliveries summary")
	page.WaitText("#deliveries pre", "CAUSE_START")
	auditor.Audit(page, "a delivery log")
	receiver.Answer(nil)
	page.Click("#deliveries button")
	page.WaitText(".flash", "Queued 1 message")
	shows("Up to date")
}
