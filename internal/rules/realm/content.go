package realm

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/ratio"
)

// game is a realm's content, linked and indexed. Each compiled document embeds the authored
// one, and adds its references as pointers and its decimals as ratios.
type game struct {
	source   *contentv1.Realm
	settings settings

	locations  map[string]*location
	encounters map[string]*encounter
	monsters   map[string]*monster
	abilities  map[string]*ability
	statuses   map[string]*status
	items      map[string]*item
}

type settings struct {
	*contentv1.RealmSettings
	start                       *location
	base                        stats
	abilities                   []*ability
	defendShare, regeneration   ratio.Ratio
	defeatHP, defeatLoss, drops ratio.Ratio
}

type location struct {
	*contentv1.Location
	regeneration ratio.Ratio
	pool         []poolEntry
	legs         []*leg
}

type poolEntry struct {
	encounter *encounter
	weight    int64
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
}

type monster struct {
	*contentv1.Monster
	// phases starts with the monster as it first appears, so that phase n is at index n.
	phases []phase
	loot   []drop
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
	// For a material.
	category *contentv1.MaterialCategory
}

func compile(pack *contentv1.Pack) engine.Game {
	src := pack.GetRealm()
	if src.GetSettings() == nil {
		return nil
	}
	g := &game{source: src}
	g.statuses = index(src.GetStatuses(), func(s *contentv1.Status) *status {
		return &status{s, statsOf(s.GetStats()), ratio.Of(s.GetDamageTakenMultiplier())}
	})
	g.abilities = index(src.GetAbilities(), func(a *contentv1.Ability) *ability {
		return &ability{a, ratio.Of(a.GetDamageMultiplier()), link(g.statuses, a.GetStatuses())}
	})
	categories := index(src.GetMaterialCategories(), func(c *contentv1.MaterialCategory) *contentv1.MaterialCategory { return c })
	g.items = index(src.GetItems(), func(i *contentv1.Item) *item {
		gear := i.GetEquipment()
		return &item{i, statsOf(gear.GetStats()), g.abilities[gear.GetAbility()], categories[i.GetMaterial().GetCategory()]}
	})
	lootTables := index(src.GetLootTables(), g.compileLoot)
	g.monsters = index(src.GetMonsters(), func(m *contentv1.Monster) *monster {
		return &monster{m, g.compilePhases(m), lootTables[m.GetLootTable()]}
	})
	g.encounters = index(src.GetEncounters(), func(e *contentv1.Encounter) *encounter {
		return &encounter{e, link(g.monsters, e.GetMonsters())}
	})
	g.locations = index(src.GetLocations(), func(l *contentv1.Location) *location {
		return &location{Location: l, regeneration: ratio.Of(l.GetRegenerationMultiplier()), pool: g.compilePool(l.GetEncounters())}
	})
	for _, route := range src.GetRoutes() {
		g.addLeg(route, route.GetFrom(), route.GetTo())
		if !route.GetOneWay() {
			g.addLeg(route, route.GetTo(), route.GetFrom())
		}
	}
	g.settings = g.compileSettings(src.GetSettings())
	return g
}

func (g *game) compileSettings(s *contentv1.RealmSettings) settings {
	return settings{
		RealmSettings: s,
		start:         g.locations[s.GetStartLocation()],
		base:          statsOf(s.GetBaseStats()),
		abilities:     link(g.abilities, s.GetHeroAbilities()),
		defendShare:   ratio.Of(s.GetDefendShare()),
		regeneration:  ratio.Of(s.GetRegenerationPerMinute()),
		defeatHP:      ratio.Of(s.GetDefeatHpShare()),
		defeatLoss:    ratio.Of(s.GetDefeatMaterialLoss()),
		drops:         ratio.Of(s.GetDropMultiplier()),
	}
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
	phases := []phase{{stats: base.scale(multiplier), pattern: link(g.abilities, m.GetPattern())}}
	for i, p := range m.GetPhases() {
		next := phase{
			atHP:    ratio.Of(p.GetHpShare()).Floor(int32(phases[0].stats.maxHP)),
			line:    p.GetLine(),
			stats:   base.plus(statsOf(p.GetStats())).scale(multiplier),
			pattern: phases[i].pattern,
		}
		if len(p.GetPattern()) > 0 {
			next.pattern = link(g.abilities, p.GetPattern())
		}
		phases = append(phases, next)
	}
	return phases
}

// compilePool adds up the weights of an encounter that is listed twice, so that one hunt cannot
// offer it twice.
func (g *game) compilePool(entries []*contentv1.PoolEntry) []poolEntry {
	var pool []poolEntry
	for _, entry := range entries {
		e := g.encounters[entry.GetEncounter()]
		if i := slices.IndexFunc(pool, func(p poolEntry) bool { return p.encounter == e }); i >= 0 {
			pool[i].weight += int64(entry.GetWeight())
		} else if e != nil {
			pool = append(pool, poolEntry{e, int64(entry.GetWeight())})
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

func index[D interface{ GetId() string }, C any](documents []D, compile func(D) C) map[string]C {
	byID := make(map[string]C, len(documents))
	for _, document := range documents {
		byID[document.GetId()] = compile(document)
	}
	return byID
}

// link looks ids up, leaving out those that dangle.
func link[C any](byID map[string]*C, ids []string) []*C {
	linked := make([]*C, 0, len(ids))
	for _, id := range ids {
		if found := byID[id]; found != nil {
			linked = append(linked, found)
		}
	}
	return linked
}
