package rules_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/waystone-games/waystone/content"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// books are kept from events alone.
type books map[string]int32

func (b books) post(t *testing.T, e *pb.Event) {
	t.Helper()
	type entry interface {
		GetChange() int32
		GetBalance() int32
		GetCause() pb.Cause
		GetSourceId() string
	}
	var account string
	var change entry
	switch kind := e.GetKind().(type) {
	case *pb.Event_RunStarted:
		b["run"] = 0
	case *pb.Event_CoinChanged:
		account, change = "coin", kind.CoinChanged
	case *pb.Event_ItemChanged:
		account, change = kind.ItemChanged.GetItemId(), kind.ItemChanged
	case *pb.Event_RunGoldChanged:
		account, change = "run", kind.RunGoldChanged
	case *pb.Event_GoldChanged:
		account, change = "gold", kind.GoldChanged
	case *pb.Event_SatchelChanged:
		account, change = kind.SatchelChanged.GetItemId(), kind.SatchelChanged
	}
	if change == nil || e.GetSatchelChanged().GetLost() {
		return
	}
	if b[account] += change.GetChange(); b[account] != change.GetBalance() || change.GetBalance() < 0 || change.GetCause() == pb.Cause_CAUSE_UNSPECIFIED {
		t.Fatalf("the books have %d of %s, but the event is %v", b[account], account, e)
	}
	switch change.GetCause() {
	case pb.Cause_CAUSE_LOOT, pb.Cause_CAUSE_BOUGHT, pb.Cause_CAUSE_SOLD, pb.Cause_CAUSE_QUEST, pb.Cause_CAUSE_USED, pb.Cause_CAUSE_GRANT, pb.Cause_CAUSE_REVERSAL:
		if change.GetSourceId() == "" {
			t.Fatalf("%v names no source", e)
		}
	default:
	}
}

// randomBundle draws on all that a pack has, whether or not it can be granted.
func randomBundle(rng *dice.Stream, items, relics []string) *pb.Bundle {
	b := &pb.Bundle{Coin: int32(rng.Pick(2) * rng.Pick(500))}
	for range min(rng.Pick(3), int64(len(items))) {
		b.Items = append(b.Items, &pb.BundleItem{ItemId: items[rng.Pick(int64(len(items)))], Quantity: int32(rng.Between(1, 3))})
	}
	if len(relics) > 0 && rng.Pick(2) == 0 {
		b.RelicIds = []string{relics[rng.Pick(int64(len(relics)))]}
	}
	return b
}

// Grants, claims and reversals come at any moment of random play, in fights and in runs too.
func TestEventsAccountForEveryCoinAndItem(t *testing.T) {
	for packID, files := range content.Packs() {
		var items, relics []string
		decoded := pack.Decode(pack.Read(files))
		for _, it := range decoded.GetRealm().GetItems() {
			items = append(items, it.GetId())
		}
		for _, it := range decoded.GetOverworld().GetItems() {
			items = append(items, it.GetId())
		}
		for _, r := range decoded.GetRun().GetRelics() {
			relics = append(relics, r.GetId())
		}
		changes := map[pb.ParcelChange]int{}
		for seed := range uint64(3) {
			rng, turn, kept := dice.New(seed, "grants"), newcomer(packID), books{}
			var granted []*statev1.Parcel
			for n := range 1000 {
				for _, e := range turn.Events {
					kept.post(t, e)
					changes[e.GetParcelChanged().GetChange()]++
				}
				if s := turn.State; kept["coin"] != s.GetRealm().GetCoin() || kept["gold"] != s.GetOverworld().GetGold() || kept["run"] != s.GetRun().GetRun().GetGold() {
					t.Fatalf("%s: the books are %v, and the state %v", packID, kept, s)
				}
				turn = &engine.Turn{State: turn.State, Content: turn.Content, Now: turn.Now.Add(time.Duration(rng.Pick(20)) * time.Minute), Seed: rng.Next()}
				if n == 500 {
					turn.Apply(startRun)
				}
				turn.Settle()
				var action engine.Action
				switch legal := turn.Legal(); {
				case rng.Pick(25) == 0:
					granted = append(granted, &statev1.Parcel{Id: fmt.Sprint(n), Bundle: randomBundle(rng, items, relics)})
					action = granted[len(granted)-1]
				case rng.Pick(30) == 0 && len(granted) > 0:
					action, granted = &statev1.Reversal{ParcelId: granted[0].GetId(), Bundle: granted[0].GetBundle()}, granted[1:]
				case len(legal) > 0:
					action = legal[rng.Pick(int64(len(legal)))]
				default:
					continue
				}
				if err := turn.Step(action); err != nil {
					t.Fatalf("%s: %v was refused: %v", packID, action, err)
				}
				turn.View(new(pb.Character))
			}
		}
		if len(changes) != len(pb.ParcelChange_name) {
			t.Errorf("%s: parcels met only with %v", packID, changes)
		}
	}
}

var startRun = &contentv1.Effect{Kind: &contentv1.Effect_StartRun{StartRun: new(contentv1.StartRun)}}
