package engine

import (
	"fmt"
	"slices"
	"strings"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// A GoodKind is a part of a bundle.
type GoodKind string

// What a bundle can hold.
const (
	Coin  GoodKind = "coin"
	Item  GoodKind = "item"
	Relic GoodKind = "relic"
)

// A Good is one line of a bundle. Coin has no ID.
type Good struct {
	Kind     GoodKind
	ID       string
	Quantity int32
	// Anyhow is for taking a good back whether or not its order gave it.
	Anyhow bool
}

// A Stockist is a game whose characters can be granted things.
type Stockist interface {
	Game
	// Stocks reports whether the game has such a good. Its other methods are asked only about those.
	Stocks(Good) bool
	// GoodName is what players call an item or a relic.
	GoodName(*Turn, Good) string
	// Give hands over all of a good for an order, or refuses.
	Give(t *Turn, good Good, order string) error
	// TakeBack takes as much of a good as the character has, and returns how much that was.
	TakeBack(t *Turn, good Good, order string) int32
}

func goodsOf(b *pb.Bundle) (goods []Good) {
	if b.GetCoin() > 0 {
		goods = append(goods, Good{Kind: Coin, Quantity: b.GetCoin()})
	}
	for _, item := range b.GetItems() {
		goods = append(goods, Good{Kind: Item, ID: item.GetItemId(), Quantity: item.GetQuantity()})
	}
	for _, id := range b.GetRelicIds() {
		goods = append(goods, Good{Kind: Relic, ID: id, Quantity: 1})
	}
	return goods
}

func (g Good) addTo(b *pb.Bundle) {
	switch g.Kind {
	case Coin:
		b.Coin = g.Quantity
	case Item:
		b.Items = append(b.Items, &pb.BundleItem{ItemId: g.ID, Quantity: g.Quantity})
	case Relic:
		b.RelicIds = append(b.RelicIds, g.ID)
	}
}

// stockist returns the first game that has a good, or a refusal.
func (c *Content) stockist(good Good) (Stockist, error) {
	for _, game := range c.Games {
		if s, ok := game.(Stockist); ok && s.Stocks(good) {
			return s, nil
		}
	}
	what := string(good.Kind)
	if good.ID != "" {
		what = fmt.Sprintf("%s %q", what, good.ID)
	}
	return nil, fault.New(pb.Reason_REASON_GOOD_NOT_FOUND, "the pack has no {good} that can be granted", "good", what, "id", good.ID)
}

// CheckBundle refuses a bundle that is empty, or holds what this content cannot give.
func (c *Content) CheckBundle(b *pb.Bundle) error {
	goods := goodsOf(b)
	if len(goods) == 0 {
		return fault.Invalid("bundle", "must hold coin, an item or a relic")
	}
	for _, good := range goods {
		if _, err := c.stockist(good); err != nil {
			return err
		}
	}
	return nil
}

// Spell lists a bundle's goods by name, such as "5 coin, 2 × Salve". It is empty for no goods.
func (t *Turn) Spell(b *pb.Bundle) string {
	var parts []string
	for _, good := range goodsOf(b) {
		if good.Kind == Coin {
			parts = append(parts, fmt.Sprint(good.Quantity, " coin"))
		} else {
			parts = append(parts, fmt.Sprint(good.Quantity, " × ", t.namedGood(good).GetName()))
		}
	}
	return strings.Join(parts, ", ")
}

// give may fail halfway. What does not fit is tried again last, since another good may be a bag for it.
func (t *Turn) give(p *statev1.Parcel) (refusal error) {
	gives := func(good Good) bool {
		s, err := t.Content.stockist(good)
		if err == nil {
			err = s.Give(t, good, p.GetId())
		}
		if refusal == nil {
			refusal = err
		}
		return err == nil
	}
	left := slices.DeleteFunc(goodsOf(p.GetBundle()), gives)
	refusal = nil
	for _, good := range left {
		gives(good)
	}
	return refusal
}

// RenameGoods is for a [System.Rename]: it carries the goods of one kind that wait in the inbox
// over to their new ids in a collection.
func RenameGoods(c *statev1.Character, kind GoodKind, collection string, now Renamer) {
	for _, p := range c.GetInbox() {
		goods := goodsOf(p.GetBundle())
		p.Bundle = new(pb.Bundle)
		for _, good := range goods {
			if good.Kind == kind {
				good.ID = now(collection, good.ID)
			}
			good.addTo(p.Bundle)
		}
	}
}

// HoldGoods is the same for a [System.Holdings].
func HoldGoods(c *statev1.Character, kind GoodKind, collection string, hold func(collection, id string)) {
	for _, p := range c.GetInbox() {
		for _, good := range goodsOf(p.GetBundle()) {
			if good.Kind == kind {
				hold(collection, good.ID)
			}
		}
	}
}
