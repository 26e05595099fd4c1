package realm

import (
	"slices"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/ratio"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// certain is a chance of 100%, as the product of two ratios.
const certain = int64(ratio.One * ratio.One)

// odds returns a drop's chance with the realm's multiplier. It may be above certain.
func (g *game) odds(d drop) int64 { return int64(d.chance * g.settings.drops) }

func (h hero) pityDue(d drop) bool {
	return d.GetPity() > 0 && tally.Count(h.GetDryKills(), d.pityKey)+1 >= d.GetPity()
}

// loot rolls every entry of every monster's table, and hands over the total. What has a condition
// is handed over monster by monster, so that the next one's conditions take it into account.
func (h hero) loot(e *encounter) {
	var won []*statev1.Tally
	for _, m := range e.monsters {
		var special []*statev1.Tally
		for _, d := range m.loot {
			if d.GetCondition() == nil {
				tally.Add(&won, d.item.GetId(), h.roll(d))
			} else if h.holds(d.GetCondition()) {
				tally.Add(&special, d.item.GetId(), h.roll(d))
			}
		}
		h.receiveLoot(special)
	}
	h.receiveLoot(won)
}

func (h hero) receiveLoot(won []*statev1.Tally) {
	for it, n := range h.known(won) {
		h.receive(it, n, pb.Cause_CAUSE_LOOT)
	}
}

func (h hero) roll(d drop) (quantity int32) {
	rng, odds := h.turn.Dice("loot"), h.odds(d)
	drops := odds / certain
	if rng.Pick(certain) < odds%certain || (drops == 0 && h.pityDue(d)) {
		drops++
	}
	switch {
	case d.GetPity() == 0:
	case drops == 0:
		tally.Add(&h.DryKills, d.pityKey, 1)
	default:
		tally.Set(&h.DryKills, d.pityKey, 0)
	}
	for range drops {
		quantity += int32(rng.Between(int64(d.GetQuantity().GetMin()), int64(d.GetQuantity().GetMax())))
	}
	return quantity
}

// receive takes what fits, and leaves the rest waiting.
func (h hero) receive(it *item, n int32, cause pb.Cause) {
	taken := min(n, h.room(it))
	if taken > 0 {
		h.carry(it, taken, cause)
	}
	if n > taken {
		tally.Add(&h.Waiting, it.GetId(), n-taken)
		h.emitLootLeft(it.GetId(), n-taken, false)
	}
}

func (h hero) emitLootLeft(id string, n int32, lost bool) {
	h.turn.Emit(&pb.Event{Kind: &pb.Event_LootLeft{LootLeft: &pb.LootLeft{ItemId: id, Quantity: n, Lost: lost}}})
}

func (h hero) planClaim() (func(), error) {
	if h.GetFight() != nil {
		return nil, errInFight
	}
	refusal := fault.New(pb.Reason_REASON_NO_LOOT_WAITING, "no loot is waiting here")
	for it := range h.known(h.GetWaiting()) {
		if h.room(it) > 0 {
			return h.claim, nil
		}
		refusal = noRoom(it)
	}
	return nil, refusal
}

func (h hero) claim() {
	for it, n := range h.known(slices.Clone(h.GetWaiting())) {
		if taken := min(n, h.room(it)); taken > 0 {
			tally.Add(&h.Waiting, it.GetId(), -taken)
			h.carry(it, taken, pb.Cause_CAUSE_CLAIMED)
		}
	}
}
