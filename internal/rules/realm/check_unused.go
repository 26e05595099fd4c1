package realm

import (
	"cmp"
	"fmt"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/script"
)

// checkUnused warns of content that no hero will ever come across, or have a use for.
func (g *game) checkUnused(in engine.Inspector, r *reach, scripts script.List) {
	asked := g.askedFor(scripts)
	for _, source := range g.source.GetItems() {
		switch it, id := g.items[source.GetId()], source.GetId(); {
		case !r.has(factItem, id):
			in.Report(neverGiven, engine.At(source, "id"), fmt.Sprintf("no hero can ever get %q", id), "put it in a loot table, a shop or a reward that heroes can reach")
		case it.category != nil && len(it.takers) == 0 && !asked[id] && (g.bidFor(it) == 0 || !r.has(factMerchant, "")):
			in.Report(neverTaken, engine.At(source, "id"), fmt.Sprintf("nobody takes the material %q", id), "add it to an exchange, a quest or the cost of an offer, or give it a price that a merchant will pay")
		}
	}
	for _, m := range g.source.GetMonsters() {
		if !r.has(factKill, m.GetId()) {
			in.Report(neverMet, engine.At(m, "id"), fmt.Sprintf("no hero can ever meet %q", m.GetId()), "put it in an encounter, and that in the pool of a location or a route")
		}
	}
	told := map[string]bool{}
	for _, s := range scripts {
		for at, c := range s.Conditions() {
			if flag := c.GetFlag(); flag != "" && !r.has(factFlag, flag) && !told[flag] {
				told[flag] = true
				in.Report(neverSet, at.To("flag"), fmt.Sprintf("the flag %q is never set", flag), `add a "setFlag" for it that heroes can reach`)
			}
		}
	}
	for _, l := range g.source.GetLocations() {
		if len(g.locations) > 1 && len(g.locations[l.GetId()].legs) == 0 {
			in.Report(deadEnd, engine.At(l, "id"), fmt.Sprintf("no route leads away from %q", l.GetId()), `add one, or take "oneWay" off the route that leads here`)
		}
	}
}

// askedFor returns the items that a quest, an offer or a script wants of a hero.
func (g *game) askedFor(scripts script.List) map[string]bool {
	asked := map[string]bool{}
	for _, q := range g.source.GetQuests() {
		for _, step := range q.GetSteps() {
			asked[step.GetCollect().GetItem()] = true
		}
	}
	for _, shop := range g.source.GetShops() {
		for _, offer := range shop.GetOffers() {
			for _, cost := range offer.GetMaterials() {
				asked[cost.GetItem()] = true
			}
		}
	}
	for _, s := range scripts {
		for _, e := range s.Effects() {
			asked[cmp.Or(e.GetTakeAway(), e.GetRequireItem()).GetItem()] = true
		}
		for _, c := range s.Conditions() {
			asked[c.GetHasItem().GetItem()] = true
		}
	}
	return asked
}

// checkFights warns of fights that would disappoint.
func (g *game) checkFights(in engine.Inspector, r *reach) {
	sure := func(d drop) bool {
		return d.GetCondition() == nil && d.GetQuantity().GetMin() > 0 && (g.odds(d) >= certain || d.GetPity() == 1)
	}
	for _, m := range g.source.GetMonsters() {
		if m.GetBoss() && !slices.ContainsFunc(g.monsters[m.GetId()].loot, sure) {
			in.Report(emptyLoot, engine.At(m, "boss"), fmt.Sprintf("the boss %q can fall and drop nothing", m.GetId()),
				"give its loot table an entry that is certain, with no condition and a quantity of at least 1")
		}
	}
	if in.Hurried() {
		return
	}
	champion := g.newcomer()
	for _, source := range g.source.GetItems() {
		if it := g.items[source.GetId()]; it.GetEquipment() != nil && r.has(factItem, it.GetId()) && champion.improvement(it) > 0 {
			champion.Worn = champion.wearing(it)
		}
	}
	for _, e := range g.source.GetEncounters() {
		if outcome, _ := champion.rehearse(g.encounters[e.GetId()], champion.maxHP(), nil); outcome == pb.Outcome_OUTCOME_FLED {
			in.Report(endlessFight, engine.At(e, "monsters"), fmt.Sprintf("a hero in the best gear is still fighting %q when round %d ends it as a flight", e.GetId(), roundLimit),
				"lower the monsters' HP, armor or healing")
		}
	}
}
