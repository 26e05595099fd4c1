package overworld

import (
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// The percentage of max HP that the bot wants to be sure of keeping.
const (
	bossMargin     = 20
	guardianMargin = 45
	zoneMargin     = 30
)

var (
	rest      = new(pb.TakeRestRequest)
	heal      = new(pb.HealWoundsRequest)
	fight     = new(pb.FightFoeRequest)
	descend   = new(pb.DescendRungRequest)
	challenge = new(pb.ChallengeBossRequest)
)

// decide appends the errands of the first step that applies: recover, shop, face the boss, descend
// or hunt. It appends none if the bot has nowhere to hunt.
func (b *bot) decide(h hero, errands []errand) []errand {
	if 2*int64(h.GetHp()) < int64(h.maxHP()) {
		if errands = b.routes.recover(h, errands); len(errands) > 0 {
			return errands
		}
	}
	if purchase := b.shop(h); purchase != nil {
		return append(errands, errand{door: b.routes.shop, action: purchase})
	}
	dungeon, guardian := b.routes.dungeon, h.nextGuardian()
	switch {
	case dungeon == nil:
	case guardian == nil && h.GetLevel() >= h.settings.GetWyrmMinLevel() && dungeon.offers(verbChallenge) && h.safe(h.boss, bossMargin):
		return append(b.routes.recover(h, errands), errand{door: dungeon, action: challenge})
	case guardian != nil && dungeon.offers(verbDescend) && h.safe(guardian, guardianMargin):
		return append(b.routes.recover(h, errands), errand{door: dungeon, action: descend})
	}
	for i, ground := range b.routes.grounds {
		if i == len(b.routes.grounds)-1 || h.safe(ground.yardstick, zoneMargin) {
			return append(errands, errand{spot: ground.spot, action: fight})
		}
	}
	return errands
}

// safe reports whether the hero, from full HP and with the worst luck, would win with a margin left.
func (h hero) safe(foe *monster, marginPercent int64) bool {
	left := h.leftAfter(foe, leastLuck, mostLuck)
	return left > 0 && 100*left >= marginPercent*int64(h.maxHP())
}

// leftAfter returns what a win would leave of full HP, if each side always had the same luck.
func (h hero) leftAfter(foe *monster, own, its int32) int64 {
	dealt, taken := int64(max(1, h.atk()+own-foe.GetDef())), int64(max(1, foe.GetAtk()+its-h.def()))
	return int64(h.maxHP()) - (int64(foe.GetHp())-1)/dealt*taken
}

func (h hero) affords(price int32) bool {
	return int64(h.GetGold())-int64(price) >= 3*int64(h.settings.GetRestCost())
}

func (r *routes) recover(h hero, errands []errand) []errand {
	switch inn, healer := r.inn, r.healer; {
	case h.missingHP() == 0:
	case inn != nil && inn.offers(verbRest) && h.GetGold() >= h.settings.GetRestCost():
		return append(errands, errand{door: inn, action: rest})
	case healer != nil && healer.offers(verbHeal) && int64(h.GetGold()) >= 4*int64(h.settings.GetHealCostPerHp()):
		return append(errands, errand{door: healer, action: heal})
	}
	return errands
}

// shop returns what to buy or forge, or nil.
func (b *bot) shop(h hero) engine.Action {
	shop := b.routes.shop
	if shop == nil {
		return nil
	}
	upgrade := h.upgrade()
	if shop.offers(verbBuy) {
		if upgrade != nil && h.affords(upgrade.GetPrice()) {
			return &pb.BuyWareRequest{ItemId: upgrade.GetId()}
		}
		if potion := h.potionToBuy(); potion != nil && h.fits(potion) {
			return &pb.BuyWareRequest{ItemId: potion.GetId()}
		}
	}
	switch {
	case !shop.offers(verbForge) || upgrade != nil:
	case h.canForge(h.GetWeapon()):
		return &pb.ForgeGearRequest{Slot: "weapon"}
	case h.canForge(h.GetArmor()):
		return &pb.ForgeGearRequest{Slot: "armor"}
	}
	return nil
}

// upgrade returns the dearest gear that beats what is worn, or nil. The bot never settles for less.
func (h hero) upgrade() *item {
	var bestWeapon, bestArmor *item
	atk, def := h.weapon().GetAtk(), h.armor().GetDef()
	for _, it := range h.stock {
		switch {
		case it.GetSlot() == weapon && it.GetAtk() > atk && it.GetPrice() > bestWeapon.GetPrice():
			bestWeapon = it
		case it.GetSlot() == armor && it.GetDef() > def && it.GetPrice() > bestArmor.GetPrice():
			bestArmor = it
		}
	}
	if bestArmor.GetPrice() > bestWeapon.GetPrice() {
		return bestArmor
	}
	return bestWeapon
}

// potionToBuy returns the strongest that it can afford, or nil if it has enough.
func (h hero) potionToBuy() (best *item) {
	var carried int32
	for it, n := range h.stacks() {
		if it.GetSlot() == consumable {
			carried = sum(carried, n)
		}
	}
	if carried >= h.settings.GetSatchelMax() {
		return nil
	}
	for _, it := range h.stock {
		if it.GetSlot() == consumable && h.affords(it.GetPrice()) && (best == nil || it.GetHeal() > best.GetHeal()) {
			best = it
		}
	}
	return best
}

func (h hero) canForge(piece *statev1.Piece) bool {
	gold, ore, possible := h.forgePrice(piece)
	return possible && h.count(h.ore()) >= ore && h.affords(gold)
}
