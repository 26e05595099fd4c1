package services_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/store"
)

const (
	waiting   = pb.GrantState_GRANT_STATE_WAITING
	delivered = pb.GrantState_GRANT_STATE_DELIVERED
	reversed  = pb.GrantState_GRANT_STATE_REVERSED
)

// A shop is a studio's store.
type shop struct {
	*apptest.Client
	t *testing.T
}

func newShop(t *testing.T, app *apptest.App) shop { return shop{app.Key(t, pb.Scope_SCOPE_GRANTS), t} }

func bundleOf(coin int32, itemID string, quantity int32) *pb.Bundle {
	return &pb.Bundle{Coin: coin, Items: []*pb.BundleItem{{ItemId: itemID, Quantity: quantity}}}
}

func (s shop) try(order, characterID string, b *pb.Bundle) (*pb.CreateGrantResponse, error) {
	return s.Grant.CreateGrant(s.t.Context(), &pb.CreateGrantRequest{OrderId: order, CharacterId: characterID, Bundle: b, Message: "Thank you"})
}

func (s shop) sell(order, characterID string, b *pb.Bundle, want pb.GrantState) {
	s.t.Helper()
	if got := apptest.Must(s.try(order, characterID, b))(s.t).GetGrant(); got.GetState() != want {
		s.t.Fatalf("the grant is %v, want %v", got, want)
	}
}

func (s shop) state(order string) pb.GrantState {
	s.t.Helper()
	return apptest.Must(s.Grant.GetGrant(s.t.Context(), &pb.GetGrantRequest{OrderId: order}))(s.t).GetGrant().GetState()
}

func (s shop) refund(order string, shortfall *pb.Bundle) {
	s.t.Helper()
	got := apptest.Must(s.Grant.ReverseGrant(s.t.Context(), &pb.ReverseGrantRequest{OrderId: order, Note: "chargeback"}))(s.t).GetGrant()
	if got.GetState() != reversed || !proto.Equal(got.GetShortfall(), shortfall) {
		s.t.Fatalf("the grant is %v, want a shortfall of %v", got, shortfall)
	}
}

// holds sums a hero's events of an item.
func holds(t *testing.T, hero *apptest.Hero, itemID string) (n int32) {
	for _, e := range history(t, hero) {
		if e.GetItemChanged().GetItemId() == itemID {
			n += e.GetItemChanged().GetChange()
		}
	}
	return n
}

func TestAnOrderIsGrantedOnceForGood(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	hero, other := app.Hero(t), app.Hero(t)
	shops := []shop{newShop(t, app), newShop(t, app.Replica(t))}
	s, before, bundle := shops[0], hero.Get().GetRealm().GetCoin(), bundleOf(100, "pot-lid", 2)
	_, errs := together(8, func(i int) (*pb.CreateGrantResponse, error) { return shops[i%2].try("order-1", hero.ID, bundle) })
	if reasons(errs)[""] != 8 || hero.Get().GetRealm().GetCoin() != before+100 || holds(t, hero, "pot-lid") != 2 {
		t.Fatalf("%v left the hero with %v", errs, hero.Get())
	}
	apptest.Refused(s.try("order-1", other.ID, bundle))(t, "ORDER_ID_REUSED")
	apptest.Refused(s.try("order-1", hero.ID, bundleOf(100, "pot-lid", 3)))(t, "ORDER_ID_REUSED")

	fidget(t, hero, 40)
	app.Clock.Advance(20 * 24 * time.Hour)
	apptest.Must(0, app.Store.Prune(t.Context(), time.Hour))(t)
	if n := query[int](t, database(t, app), `SELECT count(*) FROM journal WHERE action LIKE '%Parcel'`); n != 0 {
		t.Fatal("the journal still has the grant")
	}
	if s.sell("order-1", hero.ID, bundle, delivered); hero.Get().GetRealm().GetCoin() != before+100 {
		t.Error("it was granted again")
	}
	apptest.Must(hero.Character.DeleteCharacter(t.Context(), &pb.DeleteCharacterRequest{CharacterId: hero.ID}))(t)
	s.sell("order-1", hero.ID, bundle, pb.GrantState_GRANT_STATE_FORFEITED)
	s.refund("order-1", bundle)
}

func TestGrantRefusalsChangeNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	hero, s, db := app.Hero(t), newShop(t, app), database(t, app)
	const nobody = "0195f3a0-0000-7000-8000-000000000000"
	before := snapshot(t, db)
	apptest.Refused(s.try("a", hero.ID, new(pb.Bundle)))(t, "INVALID_REQUEST")
	apptest.Refused(s.try("a", hero.ID, bundleOf(-5, "pot-lid", 1)))(t, "INVALID_REQUEST")
	apptest.Refused(s.try("a", hero.ID, bundleOf(5, "pot-lit", 1)))(t, "GOOD_NOT_FOUND")
	apptest.Refused(s.try("a", nobody, bundleOf(5, "pot-lid", 1)))(t, "CHARACTER_NOT_FOUND")
	apptest.Refused(s.Grant.CreateGrant(t.Context(), &pb.CreateGrantRequest{OrderId: "a", CharacterId: hero.ID, AccountId: nobody, Bundle: &pb.Bundle{Coin: 1}}))(t, "CHARACTER_NOT_FOUND")
	apptest.Refused(s.Grant.ReverseGrant(t.Context(), &pb.ReverseGrantRequest{OrderId: "a"}))(t, "GRANT_NOT_FOUND")
	if snapshot(t, db) != before {
		t.Error("a refusal changed a character")
	}
}

func TestWhatDoesNotAllFitWaitsInTheInbox(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	hero, s := app.Hero(t), newShop(t, app)
	coin := hero.Get().GetRealm().GetCoin()
	claim := func() (*pb.ClaimParcelResponse, error) {
		return hero.Inbox.ClaimParcel(t.Context(), &pb.ClaimParcelRequest{CharacterId: hero.ID, ParcelId: "second"})
	}
	s.sell("first", hero.ID, bundleOf(0, "pot-lid", 12), delivered)
	s.sell("second", hero.ID, bundleOf(50, "kiln-door", 6), waiting)
	s.sell("third", hero.ID, &pb.Bundle{Coin: 7, RelicIds: []string{"tinderbox"}}, waiting)
	inbox := apptest.Must(hero.Inbox.GetInbox(t.Context(), &pb.GetInboxRequest{CharacterId: hero.ID}))(t)
	if p := inbox.GetParcels(); inbox.GetCharacter().GetInboxSize() != 2 || inbox.GetCharacter().GetRealm().GetCoin() != coin ||
		p[0].GetObstacle() != pb.Reason_REASON_NO_ROOM || p[1].GetObstacle() != pb.Reason_REASON_NO_RUN || p[1].GetRelics()[0].GetName() != "Tinderbox" {
		t.Fatalf("the inbox is %v", inbox)
	}
	var exported []*pb.ExportRecord
	for req := new(pb.ExportAccountRequest); len(exported) == 0 || req.GetPageToken() != ""; {
		part := apptest.Must(hero.Account.ExportAccount(t.Context(), req))(t)
		exported, req.PageToken = append(exported, part.GetRecords()...), part.GetNextPageToken()
	}
	if text := fmt.Sprint(exported); strings.Count(text, "parcel:") != 2 || strings.Count(text, "grant:") != 3 || strings.Contains(text, "key:test") {
		t.Errorf("the player's export is %s", text)
	}
	apptest.Refused(claim())(t, "NO_ROOM")
	apptest.Must(hero.Character.DiscardItem(t.Context(), &pb.DiscardItemRequest{CharacterId: hero.ID, ItemId: "pot-lid", Quantity: 10}))(t)
	if got := apptest.Must(claim())(t).GetCharacter(); got.GetRealm().GetCoin() != coin+50 || holds(t, hero, "kiln-door") != 6 || s.state("second") != delivered {
		t.Errorf("the claim left %v", got)
	}
	apptest.Refused(claim())(t, "PARCEL_NOT_FOUND")

	apptest.Must(hero.Character.EquipItem(t.Context(), &pb.EquipItemRequest{CharacterId: hero.ID, ItemId: "pot-lid"}))(t)
	for range 2 {
		s.refund("first", bundleOf(0, "pot-lid", 10))
		s.refund("third", nil)
	}
	if s.sell("first", hero.ID, bundleOf(0, "pot-lid", 12), reversed); holds(t, hero, "pot-lid") != 0 || hero.Get().GetInboxSize() != 0 {
		t.Errorf("the reversals left %v", hero.Get())
	}
	replay(t, app, hero.ID)

	if got := apptest.Must(s.Grant.ListGrants(t.Context(), &pb.ListGrantsRequest{AccountId: zeroID}))(t).GetGrants(); len(got) > 0 {
		t.Errorf("nobody's grants are %v", got)
	}
	var orders []string
	for req := (&pb.ListGrantsRequest{CharacterId: hero.ID, PageSize: 2}); ; {
		listed := apptest.Must(s.Grant.ListGrants(t.Context(), req))(t)
		for _, g := range listed.GetGrants() {
			orders = append(orders, g.GetOrderId())
		}
		if req.PageToken = listed.GetNextPageToken(); req.GetPageToken() == "" {
			break
		}
	}
	log := apptest.Must(app.Admin(t).Admin.ListAuditEntries(t.Context(), &pb.ListAuditEntriesRequest{Actor: "key:test"}))(t).GetEntries()
	if fmt.Sprint(orders) != "[third second first]" || len(log) != 5 || !strings.Contains(log[1].GetDetail(), "chargeback\"\nnot taken back: 10 × pot-lid") {
		t.Errorf("the orders are %v, and the audit log %v", orders, log)
	}
}

func TestAnInboxIsBounded(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	hero, s, relic := app.Hero(t), newShop(t, app), &pb.Bundle{RelicIds: []string{"tinderbox"}}
	for i := range 100 {
		s.sell(fmt.Sprint(i), hero.ID, relic, waiting)
	}
	apptest.Refused(s.try("more", hero.ID, relic))(t, "INBOX_FULL")
	s.sell("coin", hero.ID, &pb.Bundle{Coin: 1}, delivered)
}

func TestGrantsFollowRenames(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	hero, fighter, s := app.Hero(t), app.Hero(t).Walk("harvest-lane"), newShop(t, app)
	s.sell("held", hero.ID, bundleOf(0, "pot-lid", 12), delivered)
	s.sell("waiting", hero.ID, bundleOf(0, "kiln-door", 6), waiting)
	fighter.Engage("stray-rat")
	apptest.Must(app.Store.Import(t.Context(), everythingRenamed(t), store.ImportOverwrite))(t)

	s.refund("held", nil)
	s.sell("pinned", fighter.ID, bundleOf(0, renamedPrefix+"pot-lid", 1), waiting)
	fighter.Finish()
	for who, parcel := range map[*apptest.Hero]string{hero: "waiting", fighter: "pinned"} {
		apptest.Must(who.Inbox.ClaimParcel(t.Context(), &pb.ClaimParcelRequest{CharacterId: who.ID, ParcelId: parcel}))(t)
		s.refund(parcel, nil)
	}
}

func TestGrantsReachRunsAndTheOverworld(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	apptest.Must(app.Store.Import(t.Context(), pit(1, ""), store.ImportOnce))(t)
	player, s := app.Player(t), newShop(t, app)
	begin := func(packID string) *pb.Character {
		return apptest.Must(player.Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: packID, Name: "Ada"}))(t).GetCharacter()
	}
	r := runner{player, t, begin("pit").GetId()}
	gold := r.get().GetRun().GetBar().GetGold()
	s.sell("owned", r.id, &pb.Bundle{Coin: 5, RelicIds: []string{"purse"}}, waiting)
	if s.sell("gold", r.id, &pb.Bundle{Coin: 30}, delivered); r.get().GetRun().GetBar().GetGold() != gold+30 {
		t.Errorf("the run is %v", r.get().GetRun())
	}
	s.refund("gold", nil)

	wanderer := begin("hollowmere")
	s.sell("purse", wanderer.GetId(), &pb.Bundle{Coin: 500}, delivered)
	s.refund("purse", nil)
	after := apptest.Must(player.Character.GetCharacter(t.Context(), &pb.GetCharacterRequest{CharacterId: wanderer.GetId()}))(t).GetCharacter()
	if !proto.Equal(after.GetOverworld(), wanderer.GetOverworld()) || after.GetVersion() != 3 {
		t.Errorf("a grant and its reversal left %v", after)
	}
}
