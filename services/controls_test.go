package services_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

// A keeper is an admin at the controls of one pack.
type keeper struct {
	*apptest.Client
	t    *testing.T
	pack string
}

func newKeeper(t *testing.T, app *apptest.App, packID string) keeper {
	return keeper{app.Admin(t), t, packID}
}

func (k keeper) try(kind, id string, off bool) (*pb.SetSwitchResponse, error) {
	return k.Admin.SetSwitch(k.t.Context(), &pb.SetSwitchRequest{PackId: k.pack, Kind: pb.SwitchKind(pb.SwitchKind_value["SWITCH_KIND_"+kind]), Id: id, Off: off})
}

func (k keeper) off(kind, id string) { k.t.Helper(); apptest.Must(k.try(kind, id, true))(k.t) }
func (k keeper) on(kind, id string)  { k.t.Helper(); apptest.Must(k.try(kind, id, false))(k.t) }

func (k keeper) retire(number int32) (*pb.RetireReleaseResponse, error) {
	return k.Admin.RetireRelease(k.t.Context(), &pb.RetireReleaseRequest{PackId: k.pack, ReleaseNumber: number})
}

func calledOff(t *testing.T, hero *apptest.Hero) bool {
	return slices.ContainsFunc(history(t, hero), func(e *pb.Event) bool { return e.GetCalledOff() != nil })
}

func TestASwitchHoldsOnEveryServerFromItsNextCall(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), t.Context()
	k, hero := newKeeper(t, app, "emberfall"), app.Hero(t).On(app.Replica(t))
	newShop(t, app).sell("purse", hero.ID, &pb.Bundle{Coin: 500}, delivered)
	failure := func(_ any, err error) error { return err }
	buy := func() error {
		return failure(hero.Npc.BuyItem(ctx, &pb.BuyItemRequest{CharacterId: hero.ID, NpcId: "tobbin-nail", OfferId: "hearth-tonic"}))
	}
	sell := func() error {
		return failure(hero.Npc.SellItem(ctx, &pb.SellItemRequest{CharacterId: hero.ID, NpcId: "tobbin-nail", ItemId: "hearth-tonic"}))
	}
	apptest.Must(0, buy())(t) // The replica now plays from its cache.
	for _, tc := range []struct {
		kind, id string
		do       func() error
	}{
		{"OFFER", "nails-forge/hearth-tonic", buy},
		{"SALE", "hearth-tonic", sell},
		{"RPC", "NpcService/SellItem", sell},
		{"QUEST", "earn-your-keep", func() error {
			return failure(hero.Npc.AcceptQuest(ctx, &pb.AcceptQuestRequest{CharacterId: hero.ID, QuestId: "earn-your-keep"}))
		}},
		{"ROUTE", "harvest-lane", func() error {
			return failure(hero.Travel.StartTravel(ctx, &pb.StartTravelRequest{CharacterId: hero.ID, RouteId: "harvest-lane"}))
		}},
	} {
		k.off(tc.kind, tc.id)
		for range 2 {
			if info := apptest.Info(tc.do()); info.GetReason() != "SWITCHED_OFF" || info.GetMetadata()["id"] != tc.id {
				t.Errorf("with the %s off, got %v", tc.kind, info)
			}
		}
		k.on(tc.kind, tc.id)
		apptest.Must(0, tc.do())(t)
	}
	apptest.Refused(k.try("ROUTE", "harvest-line", true))(t, "SWITCH_NOT_FOUND")
	apptest.Refused(k.try("RPC", "AccountService/SignIn", true))(t, "SWITCH_NOT_FOUND")
	replay(t, app, hero.ID)
}

func TestASwitchCallsOffPlayOnAnOlderReleaseByItsOldID(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), t.Context()
	k, fighter, hunter, traveller := newKeeper(t, app, "emberfall"), app.Hero(t).Walk("harvest-lane"), app.Hero(t).Walk("harvest-lane"), app.Hero(t)
	fight := fighter.Engage("rat-nest")
	apptest.Must(fighter.Combat.PlayRound(ctx, fighter.Attack(fight.GetRound(), "")))(t)
	apptest.Must(traveller.Travel.StartTravel(ctx, &pb.StartTravelRequest{CharacterId: traveller.ID, RouteId: "harvest-lane"}))(t)
	k.off("ROUTE", "harvest-lane")
	apptest.Must(app.Store.Import(ctx, everythingRenamed(t), store.ImportOverwrite))(t)
	k.off("ENCOUNTER", renamedPrefix+"rat-nest")

	apptest.Refused(fighter.Combat.PlayRound(ctx, fighter.Attack(fight.GetRound()+1, "")))(t, "NOT_IN_FIGHT")
	if hero := fighter.Get().GetRealm(); hero.GetHp() != hero.GetStats().GetMaxHp() || !calledOff(t, fighter) {
		t.Errorf("the fighter is %v", hero)
	}
	if hero := traveller.Get().GetRealm(); hero.GetJourney() != nil || hero.GetLocation().GetId() != renamedPrefix+"lantern-rest" {
		t.Errorf("the traveller is %v", hero)
	}
	apptest.Refused(traveller.Travel.StartTravel(ctx, &pb.StartTravelRequest{CharacterId: traveller.ID, RouteId: renamedPrefix + "harvest-lane"}))(t, "SWITCHED_OFF")
	if hunt := apptest.Must(hunter.Hunt.StartHunt(ctx, &pb.StartHuntRequest{CharacterId: hunter.ID}))(t); strings.Contains(hunt.String(), "rat-nest") {
		t.Errorf("the hunt offers %v", hunt)
	}
	k.on("ROUTE", renamedPrefix+"harvest-lane")
	k.on("ENCOUNTER", renamedPrefix+"rat-nest")
	for _, hero := range []*apptest.Hero{fighter, hunter, traveller} {
		replay(t, app, hero.ID)
	}
}

func TestARunStepsBackOutOfAFightThatIsOff(t *testing.T) {
	app, r := newRunner(t, "")
	k, room := newKeeper(t, app, "pit"), r.get().GetRun().GetMap().GetChoices()[0]
	r.climb()
	k.off("RUN_ENCOUNTER", "rats")
	if run := r.get().GetRun(); len(run.GetMap().GetChoices()) == 0 || run.GetBar().GetFloor() != 0 {
		t.Fatalf("the run is %v", run)
	}
	apptest.Refused(r.Run.Travel(t.Context(), &pb.TravelRequest{CharacterId: r.id, Node: room}))(t, "SWITCHED_OFF")
	k.on("RUN_ENCOUNTER", "rats")
	r.climb()
	replay(t, app, r.id)
}

func TestMaintenanceClosesOnePackAndEndsItsStreams(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), t.Context()
	k, replica := newKeeper(t, app, "emberfall"), app.Replica(t)
	hero := app.Hero(t).On(replica)
	travel := &pb.StartTravelRequest{CharacterId: hero.ID, RouteId: "harvest-lane", RequestId: "before"}
	apptest.Must(hero.Travel.StartTravel(ctx, travel))(t)
	stream := follower(overGRPC).fromNow(t, replica, hero.Token, hero.ID)
	apptest.Must(k.Admin.SetMaintenance(ctx, &pb.SetMaintenanceRequest{PackId: "emberfall", Enabled: true, Message: "Back at {ten}"}))(t)

	_, err := hero.Character.GetCharacter(ctx, &pb.GetCharacterRequest{CharacterId: hero.ID})
	if info := apptest.Info(err); connect.CodeOf(err) != connect.CodeUnavailable || info.GetReason() != "MAINTENANCE" || info.GetMetadata()["message"] != "Back at {ten}" {
		t.Errorf("a read got %v, %v", err, info)
	}
	apptest.Refused(hero.Hunt.StartHunt(ctx, &pb.StartHuntRequest{CharacterId: hero.ID}))(t, "MAINTENANCE")
	apptest.Refused(hero.Character.CreateCharacter(ctx, &pb.CreateCharacterRequest{PackId: "emberfall", Name: "Late"}))(t, "MAINTENANCE")
	if _, err := stream.end(); !strings.Contains(err.Error(), "Back at {ten}") {
		t.Errorf("the stream ended with %v", err)
	}
	apptest.Must(hero.Travel.StartTravel(ctx, travel))(t) // A retry learns what became of it.
	apptest.Must(hero.Character.CreateCharacter(ctx, &pb.CreateCharacterRequest{PackId: "hollowmere", Name: "Late"}))(t)
	newShop(t, app).sell("order", hero.ID, &pb.Bundle{Coin: 5}, delivered)
	if status := apptest.Must(hero.Pack.GetPackStatus(ctx, &pb.GetPackStatusRequest{PackId: "emberfall"}))(t); status.GetMaintenance().GetMessage() != "Back at {ten}" {
		t.Errorf("the status is %v", status)
	}
	apptest.Must(k.Admin.SetMaintenance(ctx, &pb.SetMaintenanceRequest{PackId: "emberfall"}))(t)
	hero.Get()
}

func TestEveryCallThatPlaysHeedsTheControls(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), t.Context()
	hero, stopped := app.Hero(t), 0
	apptest.Must(app.Admin(t).Admin.SetMaintenance(ctx, &pb.SetMaintenanceRequest{PackId: "emberfall", Enabled: true}))(t)
	for procedure := range gate.PlayRPCs() {
		if procedure == rpc.EventServiceStreamEventsProcedure {
			continue
		}
		body := fmt.Sprintf(`{"characterId": %q, "packId": "emberfall"}`, hero.ID)
		req := apptest.Must(http.NewRequestWithContext(ctx, http.MethodPost, app.URL+procedure, strings.NewReader(body)))(t)
		req.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + hero.Token}}
		response, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if response.StatusCode == http.StatusServiceUnavailable {
			stopped++
		} else if response.StatusCode != http.StatusBadRequest { // Some need more fields.
			t.Errorf("%s gave %s", procedure, response.Status)
		}
	}
	if stopped < len(gate.PlayRPCs())/2 {
		t.Errorf("only %d calls were stopped", stopped)
	}
}

func TestAFreedRunHandsBackItsRelicAndTheOrderStillReversesWhole(t *testing.T) {
	app, r := newRunner(t, "")
	ctx, seller, support := t.Context(), newShop(t, app), app.Staff(t, pb.Role_ROLE_SUPPORT).Admin
	taken := apptest.Must(support.AdjustCharacter(ctx, &pb.AdjustCharacterRequest{CharacterId: r.id, Take: true, Reason: "test", Bundle: &pb.Bundle{RelicIds: []string{"purse"}}}))(t)
	if taken.GetShortfall() != nil {
		t.Fatalf("a relic that no grant gave was not taken: %v", taken)
	}
	seller.sell("order", r.id, &pb.Bundle{Coin: 5, RelicIds: []string{"purse"}}, delivered)
	apptest.Must(support.FreeCharacter(ctx, &pb.FreeCharacterRequest{CharacterId: r.id, Reason: "test"}))(t)
	if r.get().GetCharacter().GetInboxSize() != 1 {
		t.Errorf("the relic is not in the inbox: %v", r.get())
	}
	seller.refund("order", &pb.Bundle{Coin: 5})
	replay(t, app, r.id)
}

func TestOldClientsAreToldToUpdate(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), t.Context()
	k, hero := newKeeper(t, app, "emberfall"), app.Hero(t)
	apptest.Refused(k.Admin.SetMinClientVersion(ctx, &pb.SetMinClientVersionRequest{PackId: "emberfall", MinVersion: "1,4"}))(t, "INVALID_REQUEST")
	apptest.Must(k.Admin.SetMinClientVersion(ctx, &pb.SetMinClientVersionRequest{PackId: "emberfall", MinVersion: "1.4.2"}))(t)
	for want, versions := range map[string][]string{"": {"1.4.2", "v1.10", "2", "1.4.2.1", "1.4.2-beta+7", "latest"}, "CLIENT_TOO_OLD": {"", "1.4", "1.4.1", "0.99.99", "new"}} {
		for _, version := range versions {
			_, err := apptest.Dial(app.URL, hero.Token, "Waystone-Client-Version", version).Character.GetCharacter(ctx, &pb.GetCharacterRequest{CharacterId: hero.ID})
			if got := apptest.Info(err).GetReason(); got != want {
				t.Errorf("version %q got %q, want %q", version, got, want)
			}
		}
	}
	apptest.Must(k.Admin.SetMinClientVersion(ctx, &pb.SetMinClientVersionRequest{PackId: "emberfall"}))(t)
	hero.Get()
}

func TestRetiringMovesAFightThatFitsAndCallsOffOneThatDoesNot(t *testing.T) {
	for name, tc := range map[string]struct {
		next func(*testing.T) *pack.Source
		fits bool
	}{"renamed": {everythingRenamed, true}, "removed": {everythingRemoved, false}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, ctx := apptest.New(t), t.Context()
			k, hero := newKeeper(t, app, "emberfall"), app.Hero(t).Walk("harvest-lane")
			fight := hero.Engage("rat-nest")
			old := hero.Get()
			apptest.Refused(k.retire(1))(t, "RELEASE_IS_LIVE")
			apptest.Must(app.Store.Import(ctx, tc.next(t), store.ImportOverwrite))(t)
			apptest.Must(hero.Combat.PlayRound(ctx, hero.Attack(fight.GetRound(), "")))(t)
			apptest.Must(k.retire(1))(t)

			_, err := hero.Combat.PlayRound(ctx, hero.Attack(fight.GetRound()+1, ""))
			now := hero.Get()
			if (err == nil) != tc.fits || calledOff(t, hero) == tc.fits || now.GetReleaseHash() == old.GetReleaseHash() || now.GetRealm().GetCoin() != old.GetRealm().GetCoin() {
				t.Errorf("the next round gave %v, and left %v", err, now)
			}
			hero.Finish()
			replay(t, app, hero.ID)
			apptest.Must(k.Authoring.RollBackRelease(ctx, &pb.RollBackReleaseRequest{PackId: "emberfall", Number: 1}))(t)
			if controls := apptest.Must(k.Admin.GetControls(ctx, &pb.GetControlsRequest{PackId: "emberfall"}))(t).GetControls(); len(controls.GetRetiredReleaseNumbers()) > 0 {
				t.Errorf("the live release is retired: %v", controls)
			}
		})
	}
}

func TestARetiredRunGoesOnWithTheLiveNumbers(t *testing.T) {
	app, r := newRunner(t, "")
	r.climb()
	apptest.Must(app.Store.Import(t.Context(), pit(5, ""), store.ImportOverwrite))(t)
	pinned := r.earned()
	apptest.Must(newKeeper(t, app, "pit").retire(1))(t)
	if moved := r.earned(); pinned != 1 || moved != 5 {
		t.Errorf("a turn earned %d, and then %d", pinned, moved)
	}
	replay(t, app, r.id)
}

func TestAnAnnouncementShowsForItsTime(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), t.Context()
	k, hero := newKeeper(t, app, "emberfall"), app.Hero(t)
	in := func(d time.Duration) *timestamppb.Timestamp { return timestamppb.New(app.Clock.Now().Add(d)) }
	announce := func(start, end *timestamppb.Timestamp) (*pb.CreateAnnouncementResponse, error) {
		return k.Admin.CreateAnnouncement(ctx, &pb.CreateAnnouncementRequest{PackId: "emberfall", Message: "Double loot", StartTime: start, EndTime: end})
	}
	want := func(n int) {
		t.Helper()
		showing := apptest.Must(hero.Pack.GetPackStatus(ctx, &pb.GetPackStatusRequest{PackId: "emberfall"}))(t).GetAnnouncements()
		if ids := hero.Get().GetAnnouncementIds(); len(showing) != n || len(ids) != n || (n > 0 && ids[0] != showing[0].GetId()) {
			t.Errorf("want %d, got %v and %v", n, showing, ids)
		}
	}
	apptest.Refused(announce(in(time.Hour), in(time.Minute)))(t, "INVALID_REQUEST")
	apptest.Must(announce(in(time.Hour), in(2*time.Hour)))(t)
	want(0)
	app.Clock.Advance(time.Hour)
	lasting := apptest.Must(announce(nil, nil))(t).GetAnnouncement()
	want(2)
	app.Clock.Advance(time.Hour)
	want(1)
	apptest.Must(k.Admin.DeleteAnnouncement(ctx, &pb.DeleteAnnouncementRequest{PackId: "emberfall", AnnouncementId: lasting.GetId()}))(t)
	want(0)
}
