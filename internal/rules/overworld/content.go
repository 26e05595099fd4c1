package overworld

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

type (
	monster = contentv1.OverworldMonster
	item    = contentv1.OverworldItem
)

const (
	weapon     = contentv1.OverworldSlot_OVERWORLD_SLOT_WEAPON
	armor      = contentv1.OverworldSlot_OVERWORLD_SLOT_ARMOR
	consumable = contentv1.OverworldSlot_OVERWORLD_SLOT_CONSUMABLE
	material   = contentv1.OverworldSlot_OVERWORLD_SLOT_MATERIAL
)

// game is a pack's overworld, indexed. Where an id or a key repeats, the last one wins.
type game struct {
	source   *contentv1.Overworld
	settings *contentv1.OverworldSettings
	land     land
	items    map[string]*item
	// stock is what shops sell, in file order.
	stock     []*item
	buildings map[string]*building
	zones     []*zone
	boss      *monster
	// guardians has one for each rung.
	guardians []*monster
	oreChance chance
	routes    func() *routes
	syllabus  func() *syllabus
}

type building struct {
	*contentv1.Building
	// verbs are those listed that do something, in their order.
	verbs []string
}

type zone struct {
	*contentv1.Zone
	foes []*monster
}

// A chance counts in 2^53ths. Scaling a double by a power of two is exact, so every platform agrees.
type chance uint64

func chanceOf(authored float64) chance { return chance(min(max(authored, 0), 1) * (1 << 53)) }

func compile(pack *contentv1.Pack) engine.Part {
	src := pack.GetOverworld()
	if src == nil {
		return nil
	}
	g := &game{source: src, settings: src.GetWorld().GetSettings(), items: map[string]*item{}, buildings: map[string]*building{}}
	g.oreChance = chanceOf(g.settings.GetOreForestChance())
	for _, it := range src.GetItems() {
		g.items[it.GetId()] = it
	}
	for _, it := range src.GetItems() {
		if it.GetPrice() > 0 && g.items[it.GetId()] == it {
			g.stock = append(g.stock, it)
		}
	}
	for _, b := range src.GetLocations().GetBuildings() {
		g.buildings[b.GetKey()] = compileBuilding(b)
	}
	g.compileMonsters()
	g.land = g.compileLand()
	g.routes, g.syllabus = sync.OnceValue(g.planRoutes), sync.OnceValue(g.writeSyllabus)
	return g
}

func normalVerb(verb string) string { return strings.ToLower(strings.TrimSpace(verb)) }

func compileBuilding(source *contentv1.Building) *building {
	b := &building{Building: source}
	// Understone lets a menu without "leave" hold a hero for good. Here nobody is ever trapped.
	for _, listed := range slices.Concat(source.GetActions(), []string{verbLeave}) {
		if verb := normalVerb(listed); slices.Contains(verbs, verb) && !slices.Contains(b.verbs, verb) {
			b.verbs = append(b.verbs, verb)
		}
	}
	return b
}

func (b *building) offers(verb string) bool { return b != nil && slices.Contains(b.verbs, verb) }

func (g *game) compileMonsters() {
	firstOfTier := map[int32]*monster{}
	var ordinary []*monster
	for _, m := range g.source.GetMonsters() {
		if m.GetId() != "" && m.GetId() == g.settings.GetBossMonster() {
			g.boss = m
		}
		if !m.GetBoss() {
			ordinary = append(ordinary, m)
			firstOfTier[m.GetTier()] = cmp.Or(firstOfTier[m.GetTier()], m)
		}
	}
	for _, tier := range g.settings.GetDungeonTiers() {
		g.guardians = append(g.guardians, firstOfTier[tier])
	}
	for _, source := range g.source.GetWorld().GetZones() {
		z := &zone{Zone: source}
		for _, m := range ordinary {
			if z.admits(m) {
				z.foes = append(z.foes, m)
			}
		}
		g.zones = append(g.zones, z)
	}
}

func (z *zone) admits(m *monster) bool {
	return z.GetTierLo() <= m.GetTier() && m.GetTier() <= z.GetTierHi()
}
