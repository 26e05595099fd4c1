package realm

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/profit"
	"github.com/waystone-games/waystone/internal/rules/script"
)

// A trade is something that a hero can do any number of times, at once.
type trade struct {
	name string
	at   engine.Place
	coin int64
	// standing says that it pays reputation or renown.
	standing bool
	// items holds what it gives, and what it takes as negative numbers.
	items map[string]int64
}

// checkProfit looks for a round of trades that needs no item from outside itself, and gains.
func (g *game) checkProfit(in engine.Inspector, r *reach, scripts script.List) {
	for _, market := range markets(g.trades(newGates(r, scripts))) {
		columns := make([]profit.Trade, len(market))
		for i, t := range market {
			columns[i] = profit.Trade{Goods: t.items, Money: t.coin, Bonus: t.standing}
		}
		var steps []string
		var at engine.Place
		gain := new(big.Int)
		for i, times := range profit.Find(columns) {
			if t := market[i]; times.Sign() > 0 {
				if steps = append(steps, t.describe(times)); at.Document == nil {
					at = t.at
				}
				gain.Add(gain, new(big.Int).Mul(times, big.NewInt(t.coin)))
			}
		}
		if len(steps) == 0 {
			continue
		}
		prize := gain.String() + " coin"
		if gain.Sign() == 0 {
			prize = "reputation or renown for nothing"
		}
		in.Report(moneyLoop, at, fmt.Sprintf("a hero can %s; that gains %s, and can be repeated without end", strings.Join(steps, ", then "), prize),
			`raise a price, lower a payment, put a "limit" or "once" on one of these, or have a "show" demand what a choice takes`)
	}
}

func (t trade) describe(times *big.Int) string {
	if times.Cmp(big.NewInt(1)) == 0 {
		return fmt.Sprintf("%s (%+d coin)", t.name, t.coin)
	}
	return fmt.Sprintf("%s (%+d coin) %s times", t.name, t.coin, times)
}

// trades lists them in the order in which a round would take them: buying first, selling last.
func (g *game) trades(gates gates) (all []trade) {
	kept, speakers := map[string]bool{}, map[string][]*contentv1.Npc{}
	for _, n := range g.source.GetNpcs() {
		kept[n.GetMerchant()], speakers[n.GetDialogue()] = true, append(speakers[n.GetDialogue()], n)
	}
	var merchant bool
	for _, shop := range g.source.GetShops() {
		if merchant = merchant || kept[shop.GetId()]; kept[shop.GetId()] {
			all = append(all, g.purchases(shop)...)
		}
	}
	for _, d := range g.source.GetDialogs() {
		if npcs := speakers[d.GetId()]; len(npcs) > 0 {
			all = append(all, g.favours(g.dialogs[d.GetId()], npcs, gates)...)
		}
	}
	for _, it := range g.source.GetItems() {
		if use, ok := g.tradeOf(it.GetConsumable().GetEffects(), suretyOf(nil)); ok {
			use.name, use.at = fmt.Sprintf("use %q", it.GetId()), engine.At(it, "consumable")
			use.items[it.GetId()]--
			all = append(all, use)
		}
	}
	for _, n := range g.source.GetNpcs() {
		for i, rate := range n.GetExchange() {
			all = append(all, trade{
				name: fmt.Sprintf("exchange %d %q with %q", rate.GetQuantity(), rate.GetItem(), n.GetId()), at: engine.At(n, "exchange", i),
				coin: int64(rate.GetCoin()), standing: g.reputationFor(rate.GetReputation())+rate.GetRenown() > 0,
				items: map[string]int64{rate.GetItem(): -int64(rate.GetQuantity())},
			})
		}
	}
	for _, it := range g.source.GetItems() {
		if bid := g.bidFor(g.items[it.GetId()]); bid > 0 && merchant {
			all = append(all, trade{name: fmt.Sprintf("sell %q", it.GetId()), at: engine.At(it, "price"), coin: int64(bid), items: map[string]int64{it.GetId(): -1}})
		}
	}
	return all
}

func (g *game) purchases(shop *contentv1.Shop) (all []trade) {
	for i, offer := range shop.GetOffers() {
		if offer.GetLimit() > 0 {
			continue
		}
		buy := trade{
			name: fmt.Sprintf("buy %d %q at %q", offer.GetQuantity(), offer.GetItem(), shop.GetId()), at: engine.At(shop, "offers", i),
			coin: -int64(g.askFor(offer)), items: map[string]int64{offer.GetItem(): int64(offer.GetQuantity())},
		}
		for _, cost := range offer.GetMaterials() {
			buy.items[cost.GetItem()] -= int64(cost.GetQuantity())
		}
		all = append(all, buy)
	}
	return all
}

// tradeOf sums up the effects that are in no branch, and reports whether they give anything. An
// effect takes only what the hero has, so with a surety it costs no more than that and a
// "requireItem" make certain. With none, it is paid in full.
func (g *game) tradeOf(effects []*contentv1.Effect, sure *surety) (t trade, gives bool) {
	t.items = map[string]int64{}
	for _, e := range effects {
		t.standing = t.standing || e.GetRenown() > 0 || g.reputationFor(e.GetReputation().GetAmount()) > 0
	}
	for _, e := range effects {
		sure.add(script.Required(e))
		if gift := e.GetGive(); gift != nil {
			t.items[gift.GetItem()] += sure.change(gift.GetItem(), int64(gift.GetQuantity()))
		}
		if cost := e.GetTakeAway(); cost != nil {
			t.items[cost.GetItem()] += sure.change(cost.GetItem(), -int64(cost.GetQuantity()))
		}
		// An empty purse can earn standing for ever, but not coin.
		if coin := int64(e.GetCoin()); t.standing {
			t.coin += sure.change(purse, coin)
		} else {
			t.coin += coin
		}
		gives = gives || e.GetGive() != nil
	}
	return t, gives || t.standing || t.coin > 0
}

// A surety is the least that a hero is certain to have of each item, and in the purse.
type surety struct{ least map[string]int64 }

// purse is the id of no item.
const purse = ""

func suretyOf(c *contentv1.Condition) *surety {
	s := &surety{map[string]int64{}}
	s.add(c)
	return s
}

// add takes in a condition that holds.
func (s *surety) add(c *contentv1.Condition) {
	if s == nil {
		return
	}
	for _, part := range c.GetAll().GetConditions() {
		s.add(part)
	}
	if items := c.GetHasItem(); items != nil {
		s.least[items.GetItem()] = max(s.least[items.GetItem()], int64(items.GetQuantity()))
	}
	if coin := c.GetCoin(); coin > 0 {
		s.least[purse] = max(s.least[purse], int64(coin))
	}
}

// change returns as much of a change as is certain to happen.
func (s *surety) change(id string, by int64) int64 {
	if s != nil {
		by = max(by, -s.least[id])
		s.least[id] += by
	}
	return by
}

// markets splits trades into groups that share no item, each of which can be judged by itself.
func markets(trades []trade) (groups [][]trade) {
	byItem := map[string][]int{}
	for i, t := range trades {
		for id := range t.items {
			byItem[id] = append(byItem[id], i)
		}
	}
	taken := make([]bool, len(trades))
	for first := range trades {
		var members []int
		for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
			if i := queue[0]; !taken[i] {
				taken[i], members = true, append(members, i)
				for id := range trades[i].items {
					queue, byItem[id] = append(queue, byItem[id]...), nil
				}
			}
		}
		var group []trade
		for _, i := range slices.Sorted(slices.Values(members)) {
			group = append(group, trades[i])
		}
		if len(group) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}
