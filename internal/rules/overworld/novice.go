package overworld

import (
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A novice heals late, counts on good luck, spends on a whim and never forges.
type novice struct {
	routes *routes
	rng    *dice.Stream
}

func (g *game) NewNovice(rng *dice.Stream) engine.Bot {
	b := &bot{game: g, routes: g.routes()}
	b.strategy = novice{b.routes, rng}.decide
	return b
}

func (n novice) oneIn(chances int64) bool { return n.rng.Pick(chances) == 0 }

func (n novice) decide(h hero, errands []errand) []errand {
	hurt := 4*int64(h.GetHp()) < int64(h.maxHP())
	if hurt {
		if errands = n.recover(h, errands); len(errands) > 0 {
			return errands
		}
	}
	if ware := n.fancy(h); ware != nil {
		return append(errands, errand{door: n.routes.shop, action: &pb.BuyWareRequest{ItemId: ware.GetId()}})
	}
	foe, verb, action := h.nextGuardian(), verbDescend, engine.Action(descend)
	if foe == nil && h.GetLevel() >= h.settings.GetWyrmMinLevel() {
		foe, verb, action = h.boss, verbChallenge, challenge
	}
	if dungeon := n.routes.dungeon; !hurt && foe != nil && dungeon != nil && dungeon.offers(verb) && h.hopeful(foe) && n.oneIn(3) {
		if n.oneIn(2) {
			errands = n.recover(h, errands)
		}
		return append(errands, errand{door: dungeon, action: action})
	}
	// It is as likely to linger where it has nothing left to learn as to go where it should not.
	for i, ground := range n.routes.grounds {
		if i == len(n.routes.grounds)-1 || !hurt && h.hopeful(ground.yardstick) && n.oneIn(2) {
			return append(errands, errand{spot: ground.spot, action: fight})
		}
	}
	return errands
}

// recover now and then goes to the healer, without asking whether the inn is cheaper.
func (n novice) recover(h hero, errands []errand) []errand {
	known := *n.routes
	if n.oneIn(4) {
		known.inn = nil
	}
	return known.recover(h, errands)
}

// hopeful reports whether the hero, from full HP and with the best luck, would win.
func (h hero) hopeful(foe *monster) bool { return h.leftAfter(foe, mostLuck, leastLuck) > 0 }

// fancy looks at one ware, and returns it if it is of any use and leaves the price of one rest.
func (n novice) fancy(h hero) *item {
	if shop := n.routes.shop; shop == nil || !shop.offers(verbBuy) || len(h.stock) == 0 {
		return nil
	}
	it := h.stock[n.rng.Pick(int64(len(h.stock)))]
	switch {
	case h.GetGold()-it.GetPrice() < h.settings.GetRestCost():
	case it.GetSlot() == weapon && it.GetAtk() > h.weapon().GetAtk(),
		it.GetSlot() == armor && it.GetDef() > h.armor().GetDef(),
		it.GetSlot() == consumable && h.strongestPotion() == nil && h.fits(it):
		return it
	}
	return nil
}
