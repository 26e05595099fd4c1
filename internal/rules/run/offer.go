package run

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
)

// An odds is the weight of one rarity in an offer.
type odds[R any] struct {
	rarity R
	weight int64
}

type oddsTable[R comparable] []odds[R]

func (t oddsTable[R]) has(rarity R) bool {
	return slices.ContainsFunc(t, func(o odds[R]) bool { return o.rarity == rarity && o.weight > 0 })
}

type (
	cardOdds  = oddsTable[contentv1.CardRarity]
	relicOdds = oddsTable[contentv1.RelicRarity]
)

func cardsAt(common, uncommon, rare int64) cardOdds {
	return cardOdds{{contentv1.CardRarity_CARD_RARITY_COMMON, common}, {contentv1.CardRarity_CARD_RARITY_UNCOMMON, uncommon}, {contentv1.CardRarity_CARD_RARITY_RARE, rare}}
}

func relicsAt(common, uncommon, rare, shop int64) relicOdds {
	return relicOdds{
		{contentv1.RelicRarity_RELIC_RARITY_COMMON, common}, {contentv1.RelicRarity_RELIC_RARITY_UNCOMMON, uncommon},
		{contentv1.RelicRarity_RELIC_RARITY_RARE, rare}, {contentv1.RelicRarity_RELIC_RARITY_SHOP, shop},
	}
}

var (
	fightOdds, eliteOdds, bossOdds = cardsAt(60, 37, 3), cardsAt(50, 40, 10), cardsAt(0, 0, 1)

	anyRelicOdds, shopRelicOdds = relicsAt(50, 33, 17, 0), relicsAt(40, 27, 13, 20)
	bossRelicOdds               = relicOdds{{contentv1.RelicRarity_RELIC_RARITY_BOSS, 1}}
)

// offersRelic reports whether a shop or a reward can have a relic of a rarity.
func (g *game) offersRelic(rarity contentv1.RelicRarity) bool {
	return shopRelicOdds.has(rarity) || bossRelicOdds.has(rarity) && len(g.acts) > 1
}

// offer picks a rarity among those that have anything left, and then one of that. It gives nil if none has.
func offer[R comparable, D any](rng *dice.Stream, table oddsTable[R], pools map[R][]*D, left func(*D) bool) *D {
	i := dice.Weighted(rng, table, func(o odds[R]) int64 {
		if slices.ContainsFunc(pools[o.rarity], left) {
			return o.weight
		}
		return 0
	})
	if i < 0 {
		return nil
	}
	return pickAmong(rng, pools[table[i].rarity], left)
}

// offerCards returns the ids of up to n different cards.
func (g *game) offerCards(rng *dice.Stream, table cardOdds, n int32) (ids []string) {
	taken := make([]*card, 0, 10)
	for range n {
		next := offer(rng, table, g.cardsByRarity, func(c *card) bool { return !slices.Contains(taken, c) })
		if next == nil {
			break
		}
		taken, ids = append(taken, next), append(ids, next.GetId())
	}
	return ids
}

// offerRelic returns one that is neither owned nor already on offer, or nil.
func (c *climber) offerRelic(rng *dice.Stream, table relicOdds, offered []*relic) *relic {
	return offer(rng, table, c.relicsByRarity, func(r *relic) bool { return !c.owns(r) && !slices.Contains(offered, r) })
}
