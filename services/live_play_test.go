package services_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack/packtest"
)

// dearTonics has the forge buy a tonic for 50 that it sells for 1.
const dearTonics = `{"id": "dear", "name": "Dear", "patch": {
	"realm/items": {"hearth-tonic": {"price": 200}},
	"realm/shops": {"nails-forge": {"offers": [{"id": "bargain", "item": "hearth-tonic", "coin": 1, "limit": 20}]}}}}`

var (
	tonicSold   = &pb.CoinSource{Cause: pb.Cause_CAUSE_SOLD, SourceId: "hearth-tonic"}
	tonicBought = &pb.CoinSource{Cause: pb.Cause_CAUSE_BOUGHT, SourceId: "nails-forge/bargain"}
)

// flipTonics sends each sale twice.
func flipTonics(t *testing.T, hero *apptest.Hero, times int) {
	t.Helper()
	for range times {
		bought := apptest.Must(hero.Npc.BuyItem(t.Context(), &pb.BuyItemRequest{CharacterId: hero.ID, NpcId: "tobbin-nail", OfferId: "bargain"}))(t)
		sale := &pb.SellItemRequest{CharacterId: hero.ID, NpcId: "tobbin-nail", ItemId: "hearth-tonic", RequestId: fmt.Sprint(bought.GetCharacter().GetVersion())}
		apptest.Must(hero.Npc.SellItem(t.Context(), sale))(t)
		apptest.Must(hero.Npc.SellItem(t.Context(), sale))(t)
	}
}

func flowWords(flows []*pb.CoinFlow) string {
	var lines []string
	for _, f := range flows {
		lines = append(lines, fmt.Sprintf("%s ×%d = %d", f.GetLabel(), f.GetCount(), f.GetAmount()))
	}
	return strings.Join(lines, "; ")
}

func chartOf(charts []*pb.Chart, id string) *pb.Chart {
	return charts[slices.IndexFunc(charts, func(c *pb.Chart) bool { return c.GetId() == id })]
}

func TestTotalsAreKeptByReleaseAndModsOnEveryServer(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), t.Context()
	viewer, seller, other := app.Staff(t, pb.Role_ROLE_VIEWER), newShop(t, app), app.Replica(t)
	report := func(req *pb.GetPlayReportRequest) *pb.GetPlayReportResponse {
		req.PackId = "emberfall"
		return apptest.Must(viewer.Admin.GetPlayReport(ctx, req))(t)
	}
	fighter, trader := app.Hero(t).Walk("harvest-lane"), app.Hero(t)
	fighter.Engage("stray-rat")
	fighter.Finish()
	seller.sell("one", trader.ID, &pb.Bundle{Coin: 30}, delivered)
	seller.sell("two", trader.ID, &pb.Bundle{Coin: 40}, delivered)
	seller.refund("two", nil)
	preview := rehearse(t, app, "emberfall", &pb.PreviewSetup{Collection: monsters, Key: "ash-rat"})
	preview.game = apptest.Dial(app.URL, preview.game.Token)
	for preview.fight() != nil {
		preview.attack()
	}
	app.Clock.Advance(3 * time.Hour)
	publishMods(t, app, packtest.Packs()["emberfall"], dearTonics)
	flipTonics(t, trader, 2)
	flipTonics(t, trader.On(other), 1)
	apptest.Eventually(t, func() bool { return report(&pb.GetPlayReportRequest{ReleaseNumber: 2}).GetEarned() == 150 })

	all := report(new(pb.GetPlayReportRequest))
	top := all.GetSources()[0]
	if got := flowWords(all.GetSources()[:2]); got != "Sold: Hearth Tonic ×3 = 150; Grant ×2 = 70" || !top.GetSurging() || !top.GetSwitchable() || all.GetSources()[1].GetSurging() {
		t.Errorf("the sources are %v", all.GetSources())
	}
	if !slices.Equal(all.GetReleaseNumbers(), []int32{2, 1}) || len(all.GetModGroups()) != 2 {
		t.Errorf("players had %v and %v", all.GetReleaseNumbers(), all.GetModGroups())
	}
	if wins := chartOf(all.GetCharts(), "forecast.win_rate").GetPoints(); len(wins) != 1 || wins[0].GetCount() != 1 || wins[0].GetEstimate().GetValue() != 1 {
		t.Errorf("the wins are %v", wins)
	}
	if hours := chartOf(all.GetCharts(), "spent").GetPoints(); len(hours) != 24 || hours[23].GetEstimate().GetValue() != 3 || hours[20].GetEstimate().GetValue() != 40 {
		t.Errorf("the hours are %v", hours)
	}
	const before, after = "Reversal ×1 = 40", "Bought: Hearth Tonic, from Nail's Forge ×3 = 3"
	for want, req := range map[string]*pb.GetPlayReportRequest{
		before: {ModGroup: new(pb.ModGroup)},
		after:  {ModGroup: &pb.ModGroup{ModIds: []string{"dear"}}},
		"":     {ReleaseNumber: 1, Hours: 2},
	} {
		if got := flowWords(report(req).GetSinks()); got != want {
			t.Errorf("the sinks of %v are %q, want %q", req, got, want)
		}
	}
	if bought := top.GetPurchases(); len(bought) != 1 || bought[0].GetSourceId() != tonicBought.GetSourceId() {
		t.Errorf("tonics were bought at %v", bought)
	}
	apptest.Refused(viewer.Admin.GetPlayReport(ctx, &pb.GetPlayReportRequest{PackId: "emberfall", System: "scenes"}))(t, "SYSTEM_NOT_IN_PACK")
	apptest.Refused(viewer.Admin.GetPlayReport(ctx, &pb.GetPlayReportRequest{PackId: "emberfall", ReleaseNumber: 9}))(t, "RELEASE_NOT_FOUND")
	apptest.Refused(resultOf(viewer.Lab.DrawReport(ctx, &pb.DrawReportRequest{PackId: "emberfall", ReleaseNumber: 1, ModIds: []string{"dear"}})))(t, "INVALID_REQUEST")

	flipTonics(t, trader.On(other), 1)
	other.Store.Close()
	if got := report(&pb.GetPlayReportRequest{ReleaseNumber: 2}).GetEarned(); got != 200 {
		t.Errorf("after a server has stopped, %d is earned", got)
	}
	app.Clock.Advance(91 * 24 * time.Hour)
	apptest.Must(0, app.Store.Prune(ctx, time.Hour))(t)
	app.Clock.Advance(-91 * 24 * time.Hour)
	viewer = app.Admin(t)
	if got := report(new(pb.GetPlayReportRequest)); got.GetEarned() != 0 {
		t.Errorf("pruning left %v", got.GetSources())
	}
}

func TestTheOverviewCountsPlayersOnceAndTellsFaultsFromRefusals(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), t.Context()
	admin, other := app.Admin(t), app.Replica(t)
	overview := func() *pb.GetOverviewResponse {
		apptest.Must(other.Store.Pulse(ctx))(t) // It flushes.
		return apptest.Must(admin.Admin.GetOverview(ctx, new(pb.GetOverviewRequest)))(t)
	}
	hero, listener := app.Hero(t), app.Hero(t)
	hero.On(other).Get()
	apptest.Refused(hero.On(other).Travel.StartTravel(ctx, &pb.StartTravelRequest{CharacterId: hero.ID, RouteId: "nowhere"}))(t, "ROUTE_NOT_FOUND")
	apptest.Refused(admin.Admin.GetPlayReport(ctx, &pb.GetPlayReportRequest{PackId: "none"}))(t, "PACK_NOT_FOUND")
	db := apptest.Must(pgx.Connect(ctx, app.DatabaseURL))(t)
	defer func() { _ = db.Close(ctx) }()
	apptest.Must(db.Exec(ctx, `UPDATE characters SET state = '\xff' WHERE id = $1`, hero.ID))(t)
	apptest.Refused(hero.Character.GetCharacter(ctx, &pb.GetCharacterRequest{CharacterId: hero.ID}))(t, "INTERNAL")
	if got := overview(); got.GetPlayersOnline() != 2 || got.GetRefusalCount() != 1 || got.GetFaultCount() != 1 || got.GetActionsPerSecond() == 0 {
		t.Errorf("%d online, %d refusals, %d faults and %v actions a second", got.GetPlayersOnline(), got.GetRefusalCount(), got.GetFaultCount(), got.GetActionsPerSecond())
	}

	stream := apptest.Must(listener.Event.StreamEvents(ctx, &pb.StreamEventsRequest{CharacterId: listener.ID}))(t)
	defer func() { _ = stream.Close() }()
	stream.Receive()
	app.Clock.Advance(10 * time.Minute)
	keys, opens, _ := window(app)
	publishMods(t, app, packtest.Packs()["emberfall"], moonCharms(keys))
	apptest.Must(admin.Admin.CreateAnnouncement(ctx, &pb.CreateAnnouncementRequest{PackId: "emberfall", Message: "Soon", StartTime: timestamppb.New(opens.Add(time.Minute))}))(t)
	apptest.Must(admin.Admin.SetMaintenance(ctx, &pb.SetMaintenanceRequest{PackId: "hollowmere", Enabled: true}))(t)
	got := overview()
	if got.GetPlayersOnline() != 1 || got.GetActionsPerSecond() != 0 || got.GetFaultCount() != 1 {
		t.Errorf("later, %d online, %d faults and %v actions a second", got.GetPlayersOnline(), got.GetFaultCount(), got.GetActionsPerSecond())
	}
	var subjects []string
	for _, a := range got.GetPacks()[0].GetAppointments() {
		subjects = append(subjects, a.GetSubject())
	}
	if !slices.Equal(subjects, []string{"moon", "Soon", "moon"}) || got.GetPacks()[0].GetReleaseNumber() != 2 || got.GetPacks()[1].GetControls().GetMaintenance() == nil {
		t.Errorf("the packs are %v", got.GetPacks())
	}
}

func TestATraceListsWhoGainedInItsTime(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), t.Context()
	publishMods(t, app, packtest.Packs()["emberfall"], dearTonics)
	support, small, great := app.Staff(t, pb.Role_ROLE_SUPPORT), app.Hero(t), app.Hero(t)
	flipTonics(t, small, 4)
	app.Clock.Advance(time.Hour)
	req := &pb.TraceCoinRequest{PackId: "emberfall", StartTime: timestamppb.New(app.Clock.Now()), Sources: []*pb.CoinSource{tonicSold, tonicBought}}
	flipTonics(t, small, 1)
	flipTonics(t, great.On(app.Replica(t)), 3)
	newShop(t, app).sell("gift", small.ID, &pb.Bundle{Coin: 500}, delivered)
	app.Clock.Advance(time.Hour)
	req.EndTime = timestamppb.New(app.Clock.Now())
	flipTonics(t, small, 4)

	found := apptest.Must(resultOf(support.Admin.TraceCoin(ctx, req)))(t)
	var got []any
	for _, g := range found.GetGains() {
		got = append(got, g.GetCharacterId(), g.GetName(), g.GetCount(), g.GetEarned(), g.GetSpent(), g.GetNet())
	}
	if want := []any{great.ID, great.Get().GetName(), 6, 150, 3, 147, small.ID, small.Get().GetName(), 2, 50, 1, 49}; fmt.Sprint(got) != fmt.Sprint(want) || !found.GetTakeable() || found.GetPruned() {
		t.Errorf("found %v, want %v", found, want)
	}
	apptest.Refused(resultOf(app.Staff(t, pb.Role_ROLE_VIEWER).Admin.TraceCoin(ctx, req)))(t, "NOT_ALLOWED")

	db := apptest.Must(pgx.Connect(ctx, app.DatabaseURL))(t)
	defer func() { _ = db.Close(ctx) }()
	apptest.Must(db.Exec(ctx, `BEGIN; LOCK journal`))(t)
	held, hangUp := context.WithCancel(ctx)
	if stream := apptest.Must(support.Admin.TraceCoin(held, req))(t); !stream.Receive() || stream.Msg().GetProgress().GetTotal() == 0 {
		t.Errorf("the first word is %v, %v", stream.Msg(), stream.Err())
	}
	apptest.Refused(resultOf(support.Admin.TraceCoin(ctx, req)))(t, "TRACE_BUSY")
	hangUp()
	apptest.Must(db.Exec(ctx, `ROLLBACK`))(t)
	req.System = "run"
	apptest.Eventually(t, func() bool {
		found, err := resultOf(support.Admin.TraceCoin(ctx, req))
		return err == nil && len(found.GetGains()) == 0 && !found.GetTakeable()
	})

	app.Clock.Advance(48 * time.Hour)
	apptest.Must(0, app.Store.Prune(ctx, time.Hour))(t)
	support = app.Admin(t)
	if found := apptest.Must(resultOf(support.Admin.TraceCoin(ctx, req)))(t); !found.GetPruned() {
		t.Error("a trace does not say that its time is pruned")
	}
	req.StartTime = req.GetEndTime()
	apptest.Refused(resultOf(support.Admin.TraceCoin(ctx, req)))(t, "INVALID_REQUEST")
}
