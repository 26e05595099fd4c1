package realm

import (
	"cmp"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

const (
	abilityCollection   = "realm/abilities"
	buffCollection      = "realm/buffs"
	encounterCollection = "realm/encounters"
	itemCollection      = "realm/items"
	locationCollection  = "realm/locations"
	npcCollection       = "realm/npcs"
	questCollection     = "realm/quests"
	routeCollection     = "realm/routes"
	shopCollection      = "realm/shops"
	statusCollection    = "realm/statuses"
)

// minutesPerTick is the pace of the axis.
const minutesPerTick = 5

type syllabus struct {
	engine.Syllabus
	// sights and options index the lists of those names.
	sights, options map[engine.Ref]bool
	// duelists has one for each tier.
	duelists []duelist
}

func (g *game) Syllabus() *engine.Syllabus { return &g.syllabus().Syllabus }

// writeSyllabus leaves out what every hero starts with, since nobody meets or chooses that.
func (g *game) writeSyllabus() *syllabus {
	src, s := g.source, new(syllabus)
	s.Seeds = 50 // A run is well over a hundred fights.
	s.Axis, s.Pace, s.Gauges = "Minutes of play", minutesPerTick, []string{"Renown", "Coin", "Max HP", "Quests done"}
	s.Foes, s.Tiers = g.foes(), g.tiers()
	for _, tier := range s.Tiers {
		s.duelists = append(s.duelists, g.duelist(tier.Hero, s.Foes))
	}
	starter := g.newcomer()
	owned := func(it *contentv1.Item) bool { return starter.owned(it.GetId()) > 0 }
	hunted, shown, learnt := g.casting()
	s.Sights = slices.Concat(s.Foes,
		topics(g, locationCollection, src.GetLocations(), nil),
		topics(g, npcCollection, src.GetNpcs(), nil),
		topics(g, itemCollection, src.GetItems(), func(it *contentv1.Item) bool { return !owned(it) }),
		topics(g, abilityCollection, src.GetAbilities(), func(a *contentv1.Ability) bool { return shown[g.abilities[a.GetId()]] }),
		topics(g, statusCollection, src.GetStatuses(), nil),
		topics(g, buffCollection, src.GetBuffs(), nil))
	s.Options = slices.Concat(
		slices.DeleteFunc(slices.Clone(s.Foes), func(foe engine.Topic) bool { return !hunted[g.encounters[foe.ID]] }),
		topics(g, routeCollection, src.GetRoutes(), nil),
		topics(g, questCollection, src.GetQuests(), nil),
		topics(g, itemCollection, src.GetItems(), func(it *contentv1.Item) bool {
			return it.GetConsumable() != nil || it.GetEquipment() != nil && !owned(it)
		}),
		topics(g, abilityCollection, src.GetAbilities(), func(a *contentv1.Ability) bool { return learnt[g.abilities[a.GetId()]] }),
		g.wares())
	s.sights, s.options = refsOf(s.Sights), refsOf(s.Options)
	return s
}

// topics lists the documents that are wanted, or all for nil.
func topics[D engine.Document](g *game, collection string, documents []D, wanted func(D) bool) (listed []engine.Topic) {
	for i, d := range documents {
		if wanted == nil || wanted(d) {
			listed = append(listed, g.language.Topic(collection, i, d))
		}
	}
	return listed
}

func refsOf(topics []engine.Topic) map[engine.Ref]bool {
	refs := make(map[engine.Ref]bool, len(topics))
	for _, topic := range topics {
		refs[topic.Ref] = true
	}
	return refs
}

// casting finds the encounters that hunts offer, and the abilities that monsters show and heroes learn.
func (g *game) casting() (hunted map[*encounter]bool, shown, learnt map[*ability]bool) {
	hunted, shown, learnt = map[*encounter]bool{}, map[*ability]bool{}, map[*ability]bool{}
	for _, l := range g.locations {
		for _, p := range l.pool {
			hunted[p.encounter] = true
		}
	}
	for _, m := range g.monsters {
		for _, p := range m.phases {
			for _, a := range p.pattern {
				shown[a] = true
			}
		}
	}
	for _, a := range g.settings.abilities {
		learnt[a] = true
	}
	for _, it := range g.items {
		if learnt[it.ability] = true; it.set != nil {
			for _, bonus := range it.set.bonuses {
				learnt[bonus.ability] = true
			}
		}
	}
	return hunted, shown, learnt
}

// wares lists each offer of each shop, as "shop/offer".
func (g *game) wares() (wares []engine.Topic) {
	for i, shop := range g.source.GetShops() {
		for _, offer := range shop.GetOffers() {
			label := g.language.Say(g.items[offer.GetItem()].GetName()) + ", from " + g.language.Say(shop.GetName())
			wares = append(wares, engine.Topic{Ref: engine.Ref{Collection: shopCollection, ID: purchaseKey(shop, offer)}, Place: i, Label: label})
		}
	}
	return wares
}

// foes lists the encounters from the weakest to the strongest, by their monsters' HP and blows.
func (g *game) foes() []engine.Topic {
	foes := topics(g, encounterCollection, g.source.GetEncounters(), nil)
	might := make([]int64, len(foes))
	for i, foe := range foes {
		var all stats
		monsters := g.encounters[foe.ID].monsters
		for _, m := range monsters {
			all = all.plus(m.phases[0].stats)
		}
		all = all.bounded()
		if might[i] = all.maxHP * (all.attack + all.weaponDamage); slices.ContainsFunc(monsters, (*monster).GetBoss) {
			foes[i].Label = "Boss: " + foe.Label
		}
	}
	slices.SortStableFunc(engine.Distinct(foes), func(a, b engine.Topic) int { return cmp.Compare(might[a.Place], might[b.Place]) })
	return foes
}
