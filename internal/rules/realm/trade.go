package realm

import (
	"slices"
	"strconv"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/ratio"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// askFor returns the coin that one purchase costs.
func (g *game) askFor(offer *contentv1.ShopOffer) int32 {
	listed := int64(offer.GetCoin())
	if offer.Coin == nil {
		listed = int64(g.items[offer.GetItem()].GetPrice()) * int64(offer.GetQuantity())
	}
	return ratio.Scale(listed, 1, g.settings.prices)
}

// bidFor returns the coin that a merchant pays for one, which is 0 if they will not buy it. It
// follows the price multiplier, so that a sale does not make buying and selling pay.
func (g *game) bidFor(it *item) int32 {
	if it.GetQuestItem() != nil {
		return 0
	}
	return int32(int64(it.GetPrice()) * int64(g.settings.prices*g.settings.sellBack) / int64(ratio.One*ratio.One))
}

func purchaseKey(shop *contentv1.Shop, offer *contentv1.ShopOffer) string {
	return shop.GetId() + "/" + offer.GetId()
}

func (h hero) purchasesLeft(shop *contentv1.Shop, offer *contentv1.ShopOffer) int32 {
	if offer.GetLimit() == 0 {
		return ratio.Ceiling
	}
	return max(0, offer.GetLimit()-tally.Count(h.GetPurchases(), purchaseKey(shop, offer)))
}

func notOffered(n *npc, what string) error {
	return fault.New(pb.Reason_REASON_NOT_OFFERED, "{npc} does not {what}", "npc", n.GetId(), "what", what)
}

func (h hero) afford(price int64) error {
	if price > int64(h.GetCoin()) {
		return fault.New(pb.Reason_REASON_NOT_ENOUGH_COIN, "that costs {price}, and the purse holds {coin}", "price", strconv.FormatInt(price, 10), "coin", itoa(h.GetCoin()))
	}
	return nil
}

func (h hero) pocket(pay int64) error {
	if int64(h.GetCoin())+pay > ratio.Ceiling {
		return fault.New(pb.Reason_REASON_PURSE_FULL, "the purse cannot hold that much")
	}
	return nil
}

func (h hero) planBuy(npcID, offerID string, times int32) (func(), error) {
	n, err := h.meet(npcID)
	if err != nil {
		return nil, err
	}
	offers := n.shop.GetOffers()
	i := slices.IndexFunc(offers, func(o *contentv1.ShopOffer) bool { return o.GetId() == offerID })
	if i < 0 {
		return nil, notOffered(n, `sell "`+offerID+`"`)
	}
	offer := offers[i]
	if err := h.mayBuy(n.shop, offer, times); err != nil {
		return nil, err
	}
	h = h.owing(purchaseKey(n.shop, offer))
	return func() {
		h.addCoin(-int64(h.askFor(offer))*int64(times), pb.Cause_CAUSE_BOUGHT)
		for _, cost := range offer.GetMaterials() {
			h.carry(h.items[cost.GetItem()], -cost.GetQuantity()*times, pb.Cause_CAUSE_BOUGHT)
		}
		h.carry(h.items[offer.GetItem()], offer.GetQuantity()*times, pb.Cause_CAUSE_BOUGHT)
		if offer.GetLimit() > 0 {
			tally.Add(&h.Purchases, purchaseKey(n.shop, offer), times)
		}
	}, nil
}

// mayBuy does not ask where the hero stands.
func (h hero) mayBuy(shop *contentv1.Shop, offer *contentv1.ShopOffer, times int32) error {
	if err := h.turn.Allow(offerSwitch, purchaseKey(shop, offer)); err != nil {
		return err
	}
	if !h.holds(offer.GetCondition()) {
		return fault.New(pb.Reason_REASON_OFFER_LOCKED, `"{offer}" is not sold to this hero yet`, "offer", offer.GetId())
	}
	if left := h.purchasesLeft(shop, offer); times > left {
		return fault.New(pb.Reason_REASON_SOLD_OUT, `"{offer}" can be bought {purchases_left} more times`, "offer", offer.GetId(), "purchases_left", itoa(left))
	}
	if err := h.afford(int64(h.askFor(offer)) * int64(times)); err != nil {
		return err
	}
	goods := h.items[offer.GetItem()]
	room := int64(h.room(goods))
	for _, cost := range offer.GetMaterials() {
		paid := int64(cost.GetQuantity()) * int64(times)
		material, err := h.carrying(cost.GetItem(), paid)
		if err != nil {
			return err
		}
		if material.category == goods.category {
			room += paid
		}
	}
	if int64(offer.GetQuantity())*int64(times) > room {
		return noRoom(goods)
	}
	return nil
}

func (h hero) planSell(npcID, itemID string, quantity int32) (func(), error) {
	n, err := h.meet(npcID)
	if err != nil {
		return nil, err
	}
	it, err := h.carrying(itemID, int64(quantity))
	if err != nil {
		return nil, err
	}
	pay := int64(h.bidFor(it)) * int64(quantity)
	if n.shop == nil || pay == 0 {
		return nil, notOffered(n, `buy "`+itemID+`"`)
	}
	if err := h.turn.Allow(saleSwitch, itemID); err != nil {
		return nil, err
	}
	h = h.owing(itemID)
	return func() {
		h.carry(it, -quantity, pb.Cause_CAUSE_SOLD)
		h.addCoin(pay, pb.Cause_CAUSE_SOLD)
	}, h.pocket(pay)
}

func (h hero) planExchange(npcID, itemID string, lots int32) (func(), error) {
	n, err := h.meet(npcID)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(n.GetExchange(), func(rate *contentv1.ExchangeRate) bool { return rate.GetItem() == itemID })
	if i < 0 {
		return nil, notOffered(n, `take "`+itemID+`"`)
	}
	rate, times := n.GetExchange()[i], int64(lots)
	it, err := h.carrying(itemID, int64(rate.GetQuantity())*times)
	if err != nil {
		return nil, err
	}
	h = h.owing(npcID)
	return func() {
		h.carry(it, -rate.GetQuantity()*lots, pb.Cause_CAUSE_EXCHANGED)
		h.addCoin(int64(rate.GetCoin())*times, pb.Cause_CAUSE_EXCHANGED)
		h.addReputation(n.region, int64(h.reputationFor(rate.GetReputation()))*times)
		h.addRenown(int64(rate.GetRenown()) * times)
	}, h.pocket(int64(rate.GetCoin()) * times)
}

// healing returns what a healer would restore, and ask for it.
func (h hero) healing(n *npc) (hp, price int32) {
	hp = h.maxHP() - h.GetHp()
	return hp, ratio.Scale(int64(hp), 1, n.coinPerHP, h.settings.prices)
}

func (h hero) planHealing(npcID string) (func(), error) {
	n, err := h.meet(npcID)
	if err != nil {
		return nil, err
	}
	hp, price := h.healing(n)
	switch {
	case n.GetHealer() == nil:
		return nil, notOffered(n, "heal")
	case hp == 0:
		return nil, fault.New(pb.Reason_REASON_NOT_HURT, "there is nothing to heal")
	}
	return func() {
		h.owing(npcID).addCoin(-int64(price), pb.Cause_CAUSE_HEALING)
		h.heal(hp)
	}, h.afford(int64(price))
}
