package run

import (
	"cmp"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/ratio"
)

func (c *climber) openShop() {
	rng, prices := c.stream("shop"), c.settings.GetPrices()
	c.Shop = new(statev1.RunShop)
	for _, id := range c.offerCards(rng, fightOdds, c.settings.GetShopCards()) {
		price := [...]int32{
			contentv1.CardRarity_CARD_RARITY_COMMON:   prices.GetCommon(),
			contentv1.CardRarity_CARD_RARITY_UNCOMMON: prices.GetUncommon(),
			contentv1.CardRarity_CARD_RARITY_RARE:     prices.GetRare(),
		}[c.cards[id].GetRarity()]
		c.Shop.Cards = append(c.Shop.Cards, &statev1.Ware{Id: id, Price: price})
	}
	var stock []*relic
	for range c.settings.GetShopRelics() {
		r := c.offerRelic(rng, shopRelicOdds, stock)
		if r == nil {
			break
		}
		price := [...]int32{
			contentv1.RelicRarity_RELIC_RARITY_COMMON:   prices.GetRelicCommon(),
			contentv1.RelicRarity_RELIC_RARITY_UNCOMMON: prices.GetRelicUncommon(),
			contentv1.RelicRarity_RELIC_RARITY_RARE:     prices.GetRelicRare(),
			contentv1.RelicRarity_RELIC_RARITY_SHOP:     prices.GetRelicShop(),
		}[r.GetRarity()]
		stock, c.Shop.Relics = append(stock, r), append(c.Shop.Relics, &statev1.Ware{Id: r.GetId(), Price: *cmp.Or(r.Price, &price)})
	}
	c.open(pb.RunMode_RUN_MODE_SHOP)
}

// ware returns nil for an index that the shop does not have.
func (c *climber) ware(m move) *statev1.Ware {
	wares := c.GetShop().GetCards()
	if m.verb == buyRelic {
		wares = c.GetShop().GetRelics()
	}
	if m.what < 0 || int(m.what) >= len(wares) {
		return nil
	}
	return wares[m.what]
}

var errNoGold = fault.New(pb.Reason_REASON_NOT_ENOUGH_GOLD, "that costs more gold than the hero has")

func (c *climber) checkBuy(m move) error {
	switch ware := c.ware(m); {
	case ware == nil || ware.GetSold():
		return errNotOffer
	case ware.GetPrice() > c.GetGold():
		return errNoGold
	case m.verb == buyRelic && c.owns(c.relics[ware.GetId()]):
		return errOwned
	case m.verb == buyCard && len(c.GetDeck()) >= maxDeck:
		return errDeckFull
	}
	return nil
}

func (c *climber) buy(m move) {
	ware := c.ware(m)
	ware.Sold = true
	if c.addGold(-ware.GetPrice(), pb.Cause_CAUSE_BOUGHT, ware.GetId()); m.verb == buyRelic {
		c.gainRelic(c.relics[ware.GetId()])
	} else {
		c.addCard(ware.GetId())
	}
}

func (c *climber) removalPrice() int32 {
	return bounded(int64(c.settings.GetRemovePrice())+int64(c.settings.GetRemoveStep())*int64(c.GetRemovals()), ratio.Ceiling)
}

func (c *climber) checkRemoval(move) error {
	switch {
	case c.GetShop().GetRemoved():
		return errNotOffer
	case c.removalPrice() > c.GetGold():
		return errNoGold
	case !c.canPick(false):
		return errNoCard
	}
	return nil
}
