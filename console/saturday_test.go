package console_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/waystone-games/waystone/console"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/packtest"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/internal/suite"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of each page of the Saturday story")

// sellSwordsCheaply publishes an offer that the checks let through, since it has a limit.
func sellSwordsCheaply(t *testing.T, app *apptest.App) {
	files := packtest.Bundled(t, "emberfall")
	shops := files["realm/shops.json"]
	shops.Data = bytes.Replace(shops.Data, []byte(`"offers": [`), []byte(`"offers": [{"id": "notched-sword", "item": "notched-sword", "coin": 1, "limit": 500},`), 1)
	apptest.Must(app.Store.Import(t.Context(), pack.Read(files), store.ImportOverwrite))(t)
}

// flip buys a sword and sells it back.
func flip(ctx context.Context, h *apptest.Hero) (*pb.SellItemResponse, error) {
	if _, err := h.Npc.BuyItem(ctx, &pb.BuyItemRequest{CharacterId: h.ID, NpcId: "tobbin-nail", OfferId: "notched-sword"}); err != nil {
		return nil, err
	}
	return h.Npc.SellItem(ctx, &pb.SellItemRequest{CharacterId: h.ID, NpcId: "tobbin-nail", ItemId: "notched-sword"})
}

// keepPlaying has heroes act until the function that it returns is called. That reports any refusal.
func keepPlaying(ctx context.Context, heroes ...*apptest.Hero) (stop func() error) {
	var group errgroup.Group
	playing, cancel := context.WithCancel(ctx)
	for _, h := range heroes {
		group.Go(func() (err error) {
			for ; err == nil && playing.Err() == nil; time.Sleep(50 * time.Millisecond) {
				if _, err = h.Character.UnequipItem(ctx, &pb.UnequipItemRequest{CharacterId: h.ID, ItemId: "road-coat"}); err == nil {
					_, err = h.Character.EquipItem(ctx, &pb.EquipItemRequest{CharacterId: h.ID, ItemId: "road-coat"})
				}
			}
			return err
		})
	}
	return func() error {
		cancel()
		return group.Wait()
	}
}

func TestSaturdayNight(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app, ctx := apptest.New(t, apptest.Front(console.New)), t.Context()
	page, replica, shots := foundStaff(t, app), app.Replica(t), 0
	honest, cheats := []*apptest.Hero{app.Hero(t), app.Hero(t).On(replica)}, []*apptest.Hero{app.Hero(t), app.Hero(t).On(replica)}
	fighter := app.Hero(t).Walk("harvest-lane")
	fighter.Engage("rat-nest")
	fighter.Finish()
	for _, h := range honest {
		apptest.Must(h.Npc.SellItem(ctx, &pb.SellItemRequest{CharacterId: h.ID, NpcId: "tobbin-nail", ItemId: "hearth-tonic", Quantity: 2}))(t)
	}
	coinOf := func(h *apptest.Hero) int32 { return h.Get().GetRealm().GetCoin() }
	fair, earned := coinOf(cheats[0]), coinOf(honest[0])
	app.Clock.Advance(5 * time.Hour)
	sellSwordsCheaply(t, app)
	for i := range 150 {
		apptest.Must(flip(ctx, cheats[min(i%3, 1)]))(t)
	}
	gains := coinOf(cheats[0]) + coinOf(cheats[1]) - 2*fair
	apptest.Must(replica.Admin(t).Admin.GetPlayReport(ctx, &pb.GetPlayReportRequest{PackId: "emberfall"}))(t) // It saves its totals first.
	stop := keepPlaying(ctx, honest...)

	page.Resize(1400, 1000)
	look := func(selector, text string) {
		t.Helper()
		if page.WaitText(selector, text); *screenshots != "" {
			shots++
			page.Screenshot(filepath.Join(*screenshots, fmt.Sprintf("%02d.png", shots)))
		}
	}

	// Spot the source, and switch it off.
	page.Click(`.sidebar a[href$="/live"]`)
	look(".surge", "Notched Sword")
	page.Click(".surge .switch-off")
	for _, id := range []string{"nails-forge/notched-sword", "notched-sword"} {
		page.Click("#ask-found-0")
		page.Fill("#why-found-0", "sells back for more"+browsertest.Enter)
		page.Wait(`#switched-off [data-switch="` + id + `"]`)
	}
	look(".flash", "is off")
	for _, h := range cheats {
		apptest.Refused(flip(ctx, h))(t, "SWITCHED_OFF")
	}
	page.Go(app.URL + "/console")
	look("#in-force", "Notched Sword")

	// Find who used it, and take the gains back.
	page.Go(app.URL + "/console/packs/emberfall/live")
	page.Click(".surge .trace")
	page.Click("#trace")
	look("#gains", cheats[1].Get().GetName())
	page.Click("#take-back")
	page.Fill("#message", "We took back the coin from the swords."+browsertest.Enter)
	look("#deed", "from 2 characters")
	page.Click("#send-now")
	page.Wait("#send .added")
	look("#coin-moved", fmt.Sprint(gains, " of ", gains))
	page.Go(app.URL + "/console/players/characters/" + cheats[1].ID)
	look("#timeline", "We took back the coin")

	// Publish the fix, and open the shop again.
	page.Go(app.URL + "/console/packs/emberfall/content/realm.shops/nails-forge")
	page.Fill(at("/offers/0/coin"), "8"+browsertest.Enter)
	page.Wait(".sidebar .pending")
	page.Click(`.sidebar a[href$="/publish"]`)
	page.WaitText("#edits .changes", "1 → 8")
	page.Click("#publish")
	look(".flash", "Release 3 is live")
	page.Click(`.sidebar a[href$="/controls"]`)
	for _, id := range []string{"notched-sword", "nails-forge/notched-sword"} {
		page.Click(`[data-switch="` + id + `"] button`)
		page.WaitText(".flash", id+" is on again")
	}

	// Compensate everyone.
	page.Click(`.sidebar a[href$="/sends"]`)
	page.Click("#new-send")
	page.Fill("#coin", "25")
	page.Fill("#message", "Sorry about Saturday."+browsertest.Enter)
	page.WaitText("#deed", "Give 25 coin to 5 characters")
	page.Click("#send-now")
	page.Wait("#send .added")
	page.Click(".crumb")
	look("#sends", "Give 25 coin")

	if err := stop(); err != nil {
		t.Errorf("an honest player was refused: %v", err)
	}
	for h, want := range map[*apptest.Hero]int32{honest[0]: earned, honest[1]: earned, cheats[0]: fair, cheats[1]: fair} {
		for _, parcel := range apptest.Must(h.Inbox.GetInbox(ctx, &pb.GetInboxRequest{CharacterId: h.ID}))(t).GetParcels() {
			apptest.Must(h.Inbox.ClaimParcel(ctx, &pb.ClaimParcelRequest{CharacterId: h.ID, ParcelId: parcel.GetId()}))(t)
		}
		if got := coinOf(h); got != want+25 || !apptest.Must(app.Store.VerifyJournal(ctx, h.ID, 0))(t).StateConfirmed {
			t.Errorf("%s has %d coin, want %d and a journal that replays", h.Get().GetName(), got, want+25)
		}
	}
	if after := apptest.Must(flip(ctx, cheats[1]))(t).GetCharacter().GetRealm().GetCoin(); after >= fair+25 {
		t.Errorf("the trade still pays: %d coin became %d", fair+25, after)
	}
}
