package console_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

func TestASurgeOfCoinIsSpottedAndTraced(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d, ctx, auditor := draw(t, "emberfall"), t.Context(), browsertest.NewAuditor(t)
	d.open("/live")
	d.WaitText(".empty", "No fight has ended")
	fighter, trader := d.app.Hero(t).Walk("harvest-lane"), d.app.Hero(t)
	for _, encounter := range []string{"stray-rat", "stray-rat", "rat-nest"} {
		fighter.Engage(encounter)
		fighter.Finish()
	}
	apptest.Must(d.colleague.Grant.CreateGrant(ctx, &pb.CreateGrantRequest{OrderId: "1", CharacterId: trader.ID, Bundle: &pb.Bundle{Coin: 40}}))(t)
	d.app.Clock.Advance(3 * time.Hour)
	d.set("realm/items", "ash-clogs", "/price", "2000")
	d.set("realm/shops", "nails-forge", "/offers/2/coin", "1")
	d.set("realm/shops", "nails-forge", "/offers/2/limit", "20")
	apptest.Must(d.colleague.Authoring.PublishDraft(ctx, &pb.PublishDraftRequest{PackId: d.pack, OverrideGoals: true}))(t)
	for range 3 {
		apptest.Must(trader.Npc.BuyItem(ctx, &pb.BuyItemRequest{CharacterId: trader.ID, NpcId: "tobbin-nail", OfferId: "ash-clogs"}))(t)
		apptest.Must(trader.Npc.SellItem(ctx, &pb.SellItemRequest{CharacterId: trader.ID, NpcId: "tobbin-nail", ItemId: "ash-clogs"}))(t)
	}

	d.open("/live?seeds=2")
	d.WaitText(".surge", "Sold: Ash Clogs has paid 100% of all coin")
	d.Wait(`#sources .switch-off[href$="/emberfall/controls?q=ash-clogs"]`)
	d.WaitText("#forecast", "2 runs by the expert bot")
	d.Wait(`[data-chart="forecast.win_rate"] circle.forecast`)
	auditor.Audit(d.Page, "live play")

	d.Click(".surge .trace")
	d.Wait(`[value="bought:nails-forge/ash-clogs"]:checked`)
	d.Click("#trace")
	d.WaitText("#trace-summary", "1 character gained 1,497 coin")
	d.Wait(`#gains a[href$="/characters/` + trader.ID + `"]`)
	d.Wait("#take-back")
	auditor.Audit(d.Page, "a trace")
	dir := t.TempDir()
	d.SaveDownloads(dir)
	d.Click("#download-gains")
	apptest.Eventually(t, func() bool {
		csv, _ := os.ReadFile(filepath.Join(dir, "gains.csv"))
		return strings.HasSuffix(string(csv), "character_id,name,coin\r\n"+trader.ID+","+trader.Get().GetName()+",1497\r\n")
	})
	for query, problem := range map[string]string{"/trace?go=on": "at least one", "/trace?source=luck:x": "not a cause", "/trace?from=noon": "not a day", "?hours=9999": "2160"} {
		d.open("/live" + query)
		d.WaitText("#refused", problem)
	}

	apptest.Must(d.colleague.Admin.SetSwitch(ctx, &pb.SetSwitchRequest{PackId: d.pack, Kind: pb.SwitchKind_SWITCH_KIND_SALE, Id: "ash-clogs", Off: true}))(t)
	apptest.Must(d.colleague.Admin.CreateAnnouncement(ctx, &pb.CreateAnnouncementRequest{PackId: d.pack, Message: "<b>Amends</b>", StartTime: timestamppb.New(d.app.Clock.Now().Add(time.Hour))}))(t)
	d.Go(d.app.URL + "/console")
	d.WaitText("#now-players", "1")
	d.WaitText("#in-force", "Switched off: the sale “Ash Clogs”")
	d.WaitText("#scheduled", "<b>Amends</b>")
	auditor.Audit(d.Page, "home")
}
