package realm

import (
	"cmp"
	"math/bits"
	"slices"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/ratio"
	"github.com/waystone-games/waystone/internal/rules/sorted"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// What the bot thinks things are worth, against each other.
const (
	worthCall    = 2000
	worthSight   = 1500
	worthQuest   = 1000
	worthWanted  = 400
	worthUpgrade = 300
	worthFight   = 50

	// patience is the number of fruitless hunts that halve a place's appeal.
	patience = 6
)

// wins reports whether the hero would win a fight from the HP that they have.
func (h hero) wins(e *encounter, supplies []*statev1.Tally) bool {
	outcome, _ := h.rehearse(e, h.GetHp(), supplies)
	return outcome == pb.Outcome_OUTCOME_VICTORY
}

// An appraisal is what the bot makes of a fight.
type appraisal struct {
	worth int64
	// daunting means that it matters, and cannot be won.
	daunting bool
}

// worthOf is 0 for a fight that the bot will not take.
func (b *bot) worthOf(h hero, e *encounter) int64 {
	a := b.worths.of(e, func() appraisal { return b.appraise(h, e) })
	if a.daunting {
		b.daunted = e
	}
	return a.worth
}

// appraise spends supplies only on a fight that matters.
func (b *bot) appraise(h hero, e *encounter) appraisal {
	switch matters, heeded := b.matters(h, e), b.skill.heeds(e); {
	case matters && (!heeded || b.winsAided(h, e)):
		return appraisal{worth: worthQuest}
	case matters || heeded && !b.winsUnaided(h, e):
		return appraisal{daunting: matters}
	}
	var need, coin int64
	for _, m := range e.monsters {
		for _, d := range m.loot {
			if odds := min(h.odds(d), certain); (odds > 0 || d.GetPity() > 0) && h.holds(d.GetCondition()) {
				found := b.finds.of(d.item, func() find { return find{b.needFor(h, d.item), b.proceeds(h, d.item)} })
				need = max(need, found.need)
				coin += found.proceeds * int64(d.GetQuantity().GetMin()+d.GetQuantity().GetMax()) / 2 * (odds / int64(ratio.One)) / int64(ratio.One)
			}
		}
	}
	// Coin counts by its order of magnitude, since every pack has its own scale.
	return appraisal{worth: worthFight + need + min(30*int64(bits.Len64(uint64(coin))), worthWanted)}
}

// A find is what one more of an item would mean.
type find struct{ need, proceeds int64 }

func (b *bot) matters(h hero, e *encounter) bool {
	gains, _ := b.weigh(h, e.GetOnVictory())
	return gains || e.GetOnce() || h.furthersAQuest(e) || slices.ContainsFunc(e.monsters, func(m *monster) bool {
		return b.wants.monsters[m.GetId()] || (m.GetBoss() && tally.Count(h.GetKills(), m.GetId()) == 0)
	})
}

func (b *bot) needFor(h hero, it *item) int64 {
	earnsRank := func(t taker) bool {
		return (t.GetReputation() > 0 && t.npc.region != nil && b.wants.standing[t.npc.region.GetId()]) || (t.GetRenown() > 0 && b.wants.standing[""])
	}
	switch {
	case b.wants.lacks(h, it):
		return worthWanted
	case b.improvement(h, it) > 0, b.hasRoom(h, it) && slices.ContainsFunc(it.takers, earnsRank):
		return worthUpgrade
	}
	return 0
}

// proceeds returns the most coin that one of an item would fetch, if there is room to carry it.
func (b *bot) proceeds(h hero, it *item) int64 {
	if !b.hasRoom(h, it) {
		return 0
	}
	best := h.bidFor(it)
	for _, t := range it.takers {
		best = max(best, t.GetCoin()/t.GetQuantity())
	}
	return int64(best)
}

// prospect is the worth of the best fight that a hunt could turn up.
func (b *bot) prospect(h hero, l *location) (best int64) {
	for _, p := range l.pool {
		if h.canDraw(p) {
			best = max(best, b.worthOf(h, p.encounter))
		}
	}
	return best
}

// appeal is the worth of the best thing to do at a place.
func (b *bot) appeal(h hero, l *location) int64 {
	if !sorted.Has(h.GetVisited(), l.GetId()) {
		return worthSight
	}
	hunting := b.prospect(h, l) * patience / int64(patience+b.boredom[l])
	if l == h.place() {
		return hunting
	}
	for e := range h.errands() {
		if e.step().GetVisit() == l.GetId() {
			return worthCall
		}
	}
	for _, n := range l.npcs {
		switch {
		case !h.holds(n.GetCondition()):
		case b.calling(h, n) != nil:
			return worthCall
		case b.unload(h, n) != nil:
			hunting = max(hunting, b.burden(h, n))
		}
	}
	return hunting
}

// burden is the worth of taking things to an NPC, which grows as the room for them runs out.
func (b *bot) burden(h hero, n *npc) (worth int64) {
	if n.shop != nil && b.slotsUsed >= h.settings.GetInventorySlots()-1 {
		return worthQuest
	}
	for _, category := range h.source.GetMaterialCategories() {
		var spare int64
		for _, rate := range n.GetExchange() {
			if h.items[rate.GetItem()].category == category {
				spare += int64(b.wants.spare(h, rate.GetItem()))
			}
		}
		capacity, _ := h.capacity(category)
		worth = max(worth, worthQuest*spare/int64(max(capacity, 1)))
	}
	return max(worth, worthFight)
}

// destination returns the place with the most appeal for the time that it takes to get there, and
// the first leg of the way, which is nil if the hero is there already.
func (b *bot) destination(h hero) (best *location, first *leg) {
	var most int64
	if b.ways == nil {
		b.ways = h.ways()
	}
	for _, w := range b.ways {
		const halfLife = 90_000
		if appeal := 1000 * b.appeal(h, w.to) * halfLife / (halfLife + w.millis); appeal > most {
			best, first, most = w.to, w.first, appeal
		}
	}
	return best, first
}

// A way is the quickest road to a place.
type way struct {
	to     *location
	first  *leg
	millis int64
}

// ways returns one to each place that open routes lead to, the nearest first.
func (h hero) ways() (found []way) {
	reached := map[*location]bool{}
	for open := []way{{to: h.place()}}; len(open) > 0; {
		w := open[0]
		if open = open[1:]; reached[w.to] {
			continue
		}
		reached[w.to], found = true, append(found, w)
		for _, leg := range w.to.legs {
			if !reached[leg.to] && h.holds(leg.GetCondition()) {
				next := way{leg.to, cmp.Or(w.first, leg), w.millis + leg.millis + moment.Milliseconds()}
				i, _ := slices.BinarySearchFunc(open, next, func(a, b way) int { return cmp.Compare(a.millis, b.millis) })
				open = slices.Insert(open, i, next)
			}
		}
	}
	return found
}
