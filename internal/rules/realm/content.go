package realm

import (
	"sync"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/ratio"
	"github.com/waystone-games/waystone/internal/rules/script"
)

// game is a realm's content, linked and indexed. Each compiled document embeds the authored
// one, and adds its references as pointers and its decimals as ratios.
type game struct {
	source   *contentv1.Realm
	settings settings
	// runs is nil if the pack has none, and hostsRun says that a location offers them.
	runs     *contentv1.RunSettings
	hostsRun bool
	// hasStory and hostsStory say the same of a story.
	hasStory, hostsStory bool

	locations  map[string]*location
	encounters map[string]*encounter
	monsters   map[string]*monster
	abilities  map[string]*ability
	statuses   map[string]*status
	items      map[string]*item
	buffs      map[string]*buff
	regions    map[string]*contentv1.Region
	npcs       map[string]*npc
	dialogs    map[string]*script.Dialog
	quests     map[string]*quest

	language engine.Language
	syllabus func() *syllabus
	almanac  almanac
}

type settings struct {
	*contentv1.RealmSettings
	start                        *location
	base                         stats
	abilities                    []*ability
	defendShare, regeneration    ratio.Ratio
	defeatHP, defeatLoss, drops  ratio.Ratio
	prices, sellBack, reputation ratio.Ratio
}

type location struct {
	*contentv1.Location
	regeneration ratio.Ratio
	pool         []poolEntry
	legs         []*leg
	npcs         []*npc
}

type poolEntry struct {
	*contentv1.PoolEntry
	encounter *encounter
}

// A leg is a route in one direction.
type leg struct {
	*contentv1.Route
	to           *location
	millis       int64
	ambushChance ratio.Ratio
	ambushes     []poolEntry
}

type encounter struct {
	*contentv1.Encounter
	monsters []*monster
	// place is its index in the pack.
	place int
}

type monster struct {
	*contentv1.Monster
	// phases starts with the monster as it first appears, so that phase n is at index n.
	phases []phase
	loot   []drop
	// recurs means that it is in some encounter that can be won again.
	recurs bool
}

type phase struct {
	atHP    int32
	line    *contentv1.Text
	stats   stats
	pattern []*ability
}

type drop struct {
	*contentv1.LootEntry
	item   *item
	chance ratio.Ratio
	// pityKey is what the hero's dry kills are counted under.
	pityKey string
}

type ability struct {
	*contentv1.Ability
	damage   ratio.Ratio
	statuses []*status
}

type status struct {
	*contentv1.Status
	stats       stats
	damageTaken ratio.Ratio
}

type item struct {
	*contentv1.Item
	// For equipment.
	stats   stats
	ability *ability
	set     *itemSet
	// For a material.
	category *contentv1.MaterialCategory
	takers   []taker
}

type itemSet struct {
	*contentv1.ItemSet
	bonuses []setBonus
}

type setBonus struct {
	pieces  int32
	stats   stats
	ability *ability
}

type buff struct {
	*contentv1.Buff
	stats stats
}

func compile(pack *contentv1.Pack) engine.Part {
	src := pack.GetRealm()
	if src.GetSettings() == nil {
		return nil
	}
	g := &game{source: src, runs: pack.GetRun().GetSettings(), hasStory: pack.GetScenes() != nil}
	g.statuses = engine.Index(src.GetStatuses(), func(s *contentv1.Status) *status {
		return &status{s, statsOf(s.GetStats()), ratio.Of(s.GetDamageTakenMultiplier())}
	})
	g.abilities = engine.Index(src.GetAbilities(), func(a *contentv1.Ability) *ability {
		return &ability{a, ratio.Of(a.GetDamageMultiplier()), engine.Link(g.statuses, a.GetStatuses())}
	})
	g.buffs = engine.Index(src.GetBuffs(), func(b *contentv1.Buff) *buff { return &buff{b, statsOf(b.GetStats())} })
	g.regions = engine.Index(src.GetRegions(), itself)
	categories, sets := engine.Index(src.GetMaterialCategories(), itself), engine.Index(src.GetItemSets(), g.compileSet)
	g.items = engine.Index(src.GetItems(), func(i *contentv1.Item) *item {
		gear := i.GetEquipment()
		return &item{i, statsOf(gear.GetStats()), g.abilities[gear.GetAbility()], sets[gear.GetSet()], categories[i.GetMaterial().GetCategory()], nil}
	})
	lootTables := engine.Index(src.GetLootTables(), g.compileLoot)
	g.monsters = engine.Index(src.GetMonsters(), func(m *contentv1.Monster) *monster {
		return &monster{m, g.compilePhases(m), lootTables[m.GetLootTable()], false}
	})
	g.encounters = engine.Index(src.GetEncounters(), func(e *contentv1.Encounter) *encounter {
		monsters := engine.Link(g.monsters, e.GetMonsters())
		for _, m := range monsters {
			m.recurs = m.recurs || !e.GetOnce()
		}
		return &encounter{Encounter: e, monsters: monsters}
	})
	for i, e := range src.GetEncounters() {
		g.encounters[e.GetId()].place = i
	}
	g.locations = engine.Index(src.GetLocations(), func(l *contentv1.Location) *location {
		g.hostsRun = g.hostsRun || l.GetRun() != nil
		g.hostsStory = g.hostsStory || l.GetStory() != nil
		return &location{Location: l, regeneration: ratio.Of(l.GetRegenerationMultiplier()), pool: g.compilePool(l.GetEncounters())}
	})
	for _, route := range src.GetRoutes() {
		g.addLeg(route, route.GetFrom(), route.GetTo())
		if !route.GetOneWay() {
			g.addLeg(route, route.GetTo(), route.GetFrom())
		}
	}
	g.compileNPCs()
	g.settings = g.compileSettings(src.GetSettings())
	g.language, g.syllabus = engine.LanguageOf(pack), sync.OnceValue(g.writeSyllabus)
	return g
}

func (g *game) compileSettings(s *contentv1.RealmSettings) settings {
	return settings{
		RealmSettings: s,
		start:         g.locations[s.GetStartLocation()],
		base:          statsOf(s.GetBaseStats()),
		abilities:     engine.Link(g.abilities, s.GetHeroAbilities()),
		defendShare:   ratio.Of(s.GetDefendShare()),
		regeneration:  ratio.Of(s.GetRegenerationPerMinute()),
		defeatHP:      ratio.Of(s.GetDefeatHpShare()),
		defeatLoss:    ratio.Of(s.GetDefeatMaterialLoss()),
		drops:         ratio.Of(s.GetDropMultiplier()),
		prices:        ratio.Of(s.GetPriceMultiplier()),
		sellBack:      ratio.Of(s.GetSellBackShare()),
		reputation:    ratio.Of(s.GetReputationMultiplier()),
	}
}

func (g *game) compileSet(source *contentv1.ItemSet) *itemSet {
	set := &itemSet{ItemSet: source}
	for _, bonus := range source.GetBonuses() {
		set.bonuses = append(set.bonuses, setBonus{bonus.GetPieces(), statsOf(bonus.GetStats()), g.abilities[bonus.GetAbility()]})
	}
	return set
}

func (g *game) compileLoot(table *contentv1.LootTable) []drop {
	var drops []drop
	for _, entry := range table.GetEntries() {
		if it := g.items[entry.GetItem()]; it != nil {
			drops = append(drops, drop{entry, it, ratio.Of(entry.GetChance()), table.GetId() + "/" + it.GetId()})
		}
	}
	return drops
}

func (g *game) compilePhases(m *contentv1.Monster) []phase {
	multiplier := ratio.Of(g.source.GetSettings().GetMonsterStatMultiplier())
	base := stats{int64(m.GetHp()), int64(m.GetAttack()), int64(m.GetWeaponDamage()), int64(m.GetArmor())}
	phases := []phase{{stats: base.scale(multiplier), pattern: engine.Link(g.abilities, m.GetPattern())}}
	for i, p := range m.GetPhases() {
		next := phase{
			atHP:    ratio.Of(p.GetHpShare()).Floor(int32(phases[0].stats.maxHP)),
			line:    p.GetLine(),
			stats:   base.plus(statsOf(p.GetStats())).scale(multiplier),
			pattern: phases[i].pattern,
		}
		if len(p.GetPattern()) > 0 {
			next.pattern = engine.Link(g.abilities, p.GetPattern())
		}
		phases = append(phases, next)
	}
	return phases
}

func (g *game) compilePool(entries []*contentv1.PoolEntry) (pool []poolEntry) {
	for _, entry := range entries {
		if e := g.encounters[entry.GetEncounter()]; e != nil {
			pool = append(pool, poolEntry{entry, e})
		}
	}
	return pool
}

func (g *game) addLeg(route *contentv1.Route, fromID, toID string) {
	from, to := g.locations[fromID], g.locations[toID]
	if from == nil || to == nil {
		return
	}
	multiplier := ratio.Of(g.source.GetSettings().GetTravelTimeMultiplier())
	from.legs = append(from.legs, &leg{
		Route:        route,
		to:           to,
		millis:       int64(route.GetDurationSeconds()) * 1000 * int64(multiplier) / int64(ratio.One),
		ambushChance: ratio.Of(route.GetAmbushChance()),
		ambushes:     g.compilePool(route.GetAmbushes()),
	})
}

func itself[D any](document D) D { return document }
