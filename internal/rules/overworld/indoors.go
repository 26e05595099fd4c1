package overworld

import (
	"cmp"
	"strconv"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/ratio"
)

const (
	verbRest      = "rest"
	verbDeposit   = "deposit"
	verbWithdraw  = "withdraw"
	verbGamble    = "gamble"
	verbHeal      = "heal"
	verbBuy       = "buy"
	verbSell      = "sell"
	verbForge     = "forge"
	verbDescend   = "descend"
	verbChallenge = "challenge"
	verbLeave     = "leave"
)

var verbs = []string{verbRest, verbDeposit, verbWithdraw, verbGamble, verbHeal, verbBuy, verbSell, verbForge, verbDescend, verbChallenge, verbLeave}

// newsworthyBet is the least win at dice that the Herald reports.
const newsworthyBet = 25

func (h hero) stepIndoors(action engine.Action) error {
	switch a := action.(type) {
	case *pb.LeaveBuildingRequest:
		return h.byMenu(verbLeave, h.leave)
	case *pb.TakeRestRequest:
		return h.byMenu(verbRest, h.rest)
	case *pb.DepositGoldRequest:
		return h.byMenu(verbDeposit, func() error { return h.bank(verbDeposit, a.GetAmount(), h.GetGold(), h.GetVault()) })
	case *pb.WithdrawGoldRequest:
		return h.byMenu(verbWithdraw, func() error { return h.bank(verbWithdraw, a.GetAmount(), h.GetVault(), h.GetGold()) })
	case *pb.GambleGoldRequest:
		return h.byMenu(verbGamble, func() error { return h.gamble(a.GetAmount()) })
	case *pb.HealWoundsRequest:
		return h.byMenu(verbHeal, h.heal)
	case *pb.BuyWareRequest:
		return h.byMenu(verbBuy, func() error { return h.buy(a.GetItemId()) })
	case *pb.SellWeaponRequest:
		return h.byMenu(verbSell, h.sell)
	case *pb.ForgeGearRequest:
		return h.byMenu(verbForge, func() error { return h.forge(a.GetSlot()) })
	case *pb.DescendRungRequest:
		return h.byMenu(verbDescend, h.descend)
	case *pb.ChallengeBossRequest:
		return h.byMenu(verbChallenge, h.challenge)
	}
	return engine.ErrForeign
}

func (h hero) byMenu(verb string, do func() error) error {
	if !h.GetIndoors() || !h.cell().building.offers(verb) {
		return fault.New(pb.Reason_REASON_NOT_ON_MENU, "the hero is in no building where one can {verb}", "verb", verb)
	}
	return do()
}

func (h hero) dealt(d *pb.Dealt) { h.turn.Emit(&pb.Event{Kind: &pb.Event_Dealt{Dealt: d}}) }

func shortOfGold(needed, held int32) error {
	return fault.New(pb.Reason_REASON_NOT_ENOUGH_GOLD, "that takes {needed} gold, and there is only {held}", "needed", itoa(needed), "held", itoa(held))
}

// pay is the last check of an action that has a price.
func (h hero) pay(price int32, why because) error {
	if h.GetGold() < price {
		return shortOfGold(price, h.GetGold())
	}
	h.earn(-price, why)
	return nil
}

func (h hero) leave() error {
	h.Indoors = false
	h.dealt(&pb.Dealt{Verb: verbLeave})
	return nil
}

func (h hero) rest() error {
	h.rollOver()
	if err := h.pay(h.settings.GetRestCost(), because{cause: pb.Cause_CAUSE_HEALING}); err != nil {
		return err
	}
	rested := &pb.Dealt{Verb: verbRest, Gold: -h.settings.GetRestCost(), Hp: h.mend(h.missingHP())}
	if h.GetTurns() == 0 {
		h.Turns, rested.Turns = h.settings.GetDailyTurns(), h.settings.GetDailyTurns()
	}
	h.dealt(rested)
	return nil
}

var errAmount = fault.Invalid("amount", "must be at least 1")

func (h hero) bank(verb string, amount, from, to int32) error {
	switch {
	case amount < 1:
		return errAmount
	case amount > from:
		return shortOfGold(amount, from)
	case amount > ratio.Ceiling-to:
		return fault.New(pb.Reason_REASON_NO_ROOM, "neither a purse nor a vault holds more than {limit} gold", "limit", itoa(ratio.Ceiling))
	}
	if verb == verbDeposit {
		amount = -amount
	}
	h.Vault -= h.earn(amount, because{cause: pb.Cause_CAUSE_VAULT})
	h.dealt(&pb.Dealt{Verb: verb, Gold: amount})
	return nil
}

func dailyLimit(what string, limit int32) error {
	return fault.New(pb.Reason_REASON_DAILY_LIMIT, "the limit is {limit} "+what+" a day", "limit", itoa(limit))
}

func (h hero) gamble(bet int32) error {
	switch limit := h.settings.GetGambleMaxBet(); {
	case bet < 1:
		return errAmount
	case bet > limit:
		return fault.New(pb.Reason_REASON_BET_TOO_HIGH, "the house takes bets of up to {limit} gold", "limit", itoa(limit))
	case bet > h.GetGold():
		return shortOfGold(bet, h.GetGold())
	}
	if h.rollOver(); h.GetGames() >= h.settings.GetGambleDailyCap() {
		return dailyLimit("games", h.settings.GetGambleDailyCap())
	}
	h.Games++
	d := []int32{h.roll(1, 6), h.roll(1, 6), h.roll(1, 6), h.roll(1, 6)}
	won := h.earn(bet*int32(cmp.Compare(d[0]+d[1], d[2]+d[3])), because{cause: pb.Cause_CAUSE_GAMBLE})
	h.dealt(&pb.Dealt{Verb: verbGamble, Gold: won, Dice: d})
	if won >= newsworthyBet {
		h.turn.Announce(engine.Notice{Kind: pb.HeraldKind_HERALD_KIND_GAMBLE, Amount: won})
	}
	return nil
}

func (h hero) heal() error {
	hp, price := h.missingHP(), h.settings.GetHealCostPerHp()
	if hp == 0 {
		return errFullHealth
	}
	if price > 0 {
		hp = max(1, min(hp, h.GetGold()/price))
	}
	if err := h.pay(hp*price, because{cause: pb.Cause_CAUSE_HEALING}); err != nil {
		return err
	}
	h.dealt(&pb.Dealt{Verb: verbHeal, Gold: -hp * price, Hp: h.mend(hp)})
	return nil
}

// buy puts a material in the satchel, where Understone takes the gold and gives nothing.
func (h hero) buy(id string) error {
	it := h.items[id]
	gear := it.GetSlot() == weapon || it.GetSlot() == armor
	switch {
	case it.GetPrice() == 0:
		return fault.New(pb.Reason_REASON_NOT_FOR_SALE, `"{item}" is not for sale`, "item", id)
	case h.GetGold() >= it.GetPrice() && !gear && !h.fits(it):
		return noSlot(it)
	}
	bought := because{pb.Cause_CAUSE_BOUGHT, id}
	if err := h.pay(it.GetPrice(), bought); err != nil {
		return err
	}
	h.dealt(&pb.Dealt{Verb: verbBuy, Gold: -it.GetPrice(), Detail: it.GetName()})
	switch it.GetSlot() {
	case weapon:
		h.Weapon = &statev1.Piece{Item: id}
	case armor:
		h.Armor = &statev1.Piece{Item: id}
	default:
		h.stow(it, 1, bought)
	}
	return nil
}

func (h hero) sellPrice() (gold int32, sellable bool) {
	it := h.weapon()
	return it.GetPrice() / 2, it.GetPrice() > 0 && it.GetId() != h.settings.GetStartingWeapon()
}

func (h hero) sell() error {
	gold, sellable := h.sellPrice()
	if !sellable {
		return fault.New(pb.Reason_REASON_NOT_FOR_SALE, `nobody will buy "{item}"`, "item", h.weapon().GetId())
	}
	h.dealt(&pb.Dealt{Verb: verbSell, Gold: h.earn(gold, because{pb.Cause_CAUSE_SOLD, h.weapon().GetId()}), Detail: h.weapon().GetName()})
	h.Weapon = &statev1.Piece{Item: h.settings.GetStartingWeapon()}
	return nil
}

// forgePrice returns what the next plus costs, if the piece can take one.
func (g *game) forgePrice(piece *statev1.Piece) (gold, ore int32, possible bool) {
	next := piece.GetPlus() + 1
	return next * g.settings.GetForgeBaseCost(), next * g.settings.GetForgeOrePerPlus(), next <= g.settings.GetForgeMaxPlus()
}

func (h hero) forge(slot string) error {
	piece, it := h.GetWeapon(), h.weapon()
	switch normalVerb(slot) {
	case "weapon":
	case "armor", "armour":
		piece, it = h.GetArmor(), h.armor()
	default:
		return fault.Invalid("slot", `must be "weapon" or "armor"`)
	}
	gold, ore, possible := h.forgePrice(piece)
	switch held := h.count(h.ore()); {
	case !possible:
		return fault.New(pb.Reason_REASON_FULLY_FORGED, "the forge goes no further than +{limit}", "limit", itoa(h.settings.GetForgeMaxPlus()))
	case h.GetGold() >= gold && held < ore:
		return fault.New(pb.Reason_REASON_NOT_ENOUGH_ORE, "that takes {needed} ore, and there is only {held}", "needed", itoa(ore), "held", itoa(held))
	}
	forged := because{pb.Cause_CAUSE_FORGE, it.GetId()}
	if err := h.pay(gold, forged); err != nil {
		return err
	}
	piece.Plus++
	h.dealt(&pb.Dealt{Verb: verbForge, Gold: -gold, Detail: it.GetName() + " +" + itoa(piece.GetPlus())})
	h.stow(h.ore(), -ore, forged)
	return nil
}

func itoa(n int32) string { return strconv.Itoa(int(n)) }
