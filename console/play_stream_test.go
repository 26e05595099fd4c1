package console_test

import (
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
)

func TestAScreenShowsWhatAnotherClientDoes(t *testing.T) {
	t.Parallel()
	app := newFord(t)
	page := enterFord(t, app)
	other, id := otherClient(t, app, page)

	page.Press("i")
	page.Click(`[data-item="tea"] summary`)
	page.Fill(`[data-item="tea"] [name="quantity"]`, "2")
	apptest.Must(other.Npc.BuyItem(t.Context(), &pb.BuyItemRequest{CharacterId: id, NpcId: "ferrier", OfferId: "oar"}))(t)
	page.Wait(`#carried [data-item="oar"]`)
	page.WaitText("#coin", "2 pennies")

	// The form is still open, holds what was typed, and has the focus.
	page.Wait(`[data-item="tea"] [name="quantity"]:focus`)
	page.Press(browsertest.Enter)
	page.WaitText(".notice", "You discard Tea ×2.")

	page.Press("p")
	page.WaitText("h1", "The Hut")
	publishFord(t, app, strings.NewReplacer("The Hut", "The Hovel").Replace)
	page.WaitText("h1", "The Hovel")

	apptest.Must(other.Travel.StartTravel(t.Context(), &pb.StartTravelRequest{CharacterId: id, RouteId: "path"}))(t)
	page.WaitText("h1", "The Path")

	apptest.Must(other.Character.DeleteCharacter(t.Context(), &pb.DeleteCharacterRequest{CharacterId: id}))(t)
	page.WaitText("h1", "Not Found")
}
