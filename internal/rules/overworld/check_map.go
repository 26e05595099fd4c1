package overworld

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A mapChecker knows how far the map can be trusted.
type mapChecker struct {
	checker
	world *contentv1.World
	at    engine.Place
	// sized means that the width and the height are sound, and agree with the rows.
	sized bool
	// doubtful holds the terrain whose "walkable" could not be read.
	doubtful map[*contentv1.Terrain]bool
}

func (c checker) checkMap(world *contentv1.World) {
	m := mapChecker{checker: c, world: world, at: engine.At(world), doubtful: map[*contentv1.Terrain]bool{}}
	for i, t := range c.source.GetTerrain().GetTerrain() {
		if !c.Sound(engine.At(c.source.GetTerrain(), "terrain", i, "walkable")) {
			m.doubtful[t] = true
		}
	}
	m.checkLegend()
	m.checkSymbols()
	m.sized = m.checkSize()
	spawn := m.at.To("spawn")
	standing := m.Sound(spawn.To("x"), spawn.To("y")) && m.checkFooting("the spawn", m.land.spawn, spawn, spawn, spawn)
	if standing && m.land.at(m.land.spawn).building != nil {
		m.Report(spawnOnDoor, spawn, "heroes start on a building's door, and must step off and on again to go in", "move the spawn beside it")
	}
	placed, zones := m.checkPlacements(), m.checkZones()

	// One unknown cell could be the bridge that joins everything.
	if standing && len(m.doubtful) == 0 && m.Sound(m.at.To("terrain_rows")) && !slices.ContainsFunc(m.land.cells, func(c cell) bool { return c.terrain == nil }) {
		m.checkReach(placed, zones)
	}
}

func (m mapChecker) checkLegend() {
	set, keys := m.source.GetTerrain(), map[string]bool{}
	keysKnown := m.Whole("overworld/terrain") && len(set.GetTerrain()) > 0
	for i, t := range set.GetTerrain() {
		keys[t.GetKey()], keysKnown = true, keysKnown && m.Sound(engine.At(set, "terrain", i, "key"))
	}
	choices := oneOf(keys)
	for _, symbol := range slices.Sorted(maps.Keys(m.world.GetLegend())) {
		switch at, key := m.at.To("legend", symbol), m.world.GetLegend()[symbol]; {
		case utf8.RuneCountInString(symbol) != 1:
			m.Report(badLegend, at, fmt.Sprintf("%.8q is not one character", symbol), "use the character that the rows have")
		case keysKnown && !keys[key]:
			m.Report(badLegend, at, fmt.Sprintf("no terrain has the key %.40q", key), choices)
		case glyphProblem(symbol) != "":
			m.Report(oddLegend, at, fmt.Sprintf("%q is an unwise legend key: %s", symbol, glyphProblem(symbol)), "use a plain character, so that the rows line up")
		}
	}
}

func oneOf[V any](byKey map[string]V) string {
	return fmt.Sprintf("use one of %.200s", strings.Join(slices.Sorted(maps.Keys(byKey)), ", "))
}

// checkSymbols reports each character that the legend lacks once, where it is first used.
func (m mapChecker) checkSymbols() {
	if !m.Sound(m.at.To("legend")) {
		return
	}
	known := m.legend()
	for y, row := range m.world.GetTerrainRows() {
		for x, symbol := range []rune(row) {
			if _, ok := known[symbol]; !ok {
				known[symbol] = nil
				m.Report(badLegend, m.at.To("terrain_rows", y), fmt.Sprintf("the legend has no %q, which is first used at (%d, %d)", symbol, x, y), "add it to the legend, or replace it")
			}
		}
	}
}

func (m mapChecker) checkSize() bool {
	at, rows := m.at.To("terrain_rows"), m.world.GetTerrainRows()
	sized := m.Sound(m.at.To("width"), m.at.To("height"))
	if len(rows) != int(m.world.GetHeight()) && m.Sound(m.at.To("height")) && (len(rows) > 0 || m.Sound(at)) {
		m.Report(mapSize, at, fmt.Sprintf("there are %d rows, and the height is %d", len(rows), m.world.GetHeight()), "make the two agree")
		sized = false
	}
	// The loader has reported any row that differs from the others.
	for y, row := range rows {
		if n := utf8.RuneCountInString(row); n != int(m.world.GetWidth()) && m.Sound(at.To(y), m.at.To("width")) {
			m.Report(mapSize, at.To(y), fmt.Sprintf("the rows have %d characters, and the width is %d", n, m.world.GetWidth()), "make the two agree")
			return false
		}
	}
	return sized
}

// checkFooting reports whether a hero can certainly stand on a cell.
func (m mapChecker) checkFooting(what string, p point, whole, x, y engine.Place) bool {
	switch c := m.land.at(p); {
	case !m.sized:
	case c == nil:
		at := y
		if p.x >= m.land.width {
			at = x
		}
		m.Report(offMap, at, fmt.Sprintf("%s is at (%d, %d), off the map", what, p.x, p.y), m.extent())
	case c.terrain == nil || m.doubtful[c.terrain.Terrain] || !m.Sound(m.at.To("terrain_rows", p.y)):
	case !c.walkable():
		m.Report(unwalkable, whole, fmt.Sprintf("%s is at (%d, %d), on %.40q, which is not walkable", what, p.x, p.y, c.terrain.GetKey()), "move it, or change that cell")
	default:
		return true
	}
	return false
}

func (m mapChecker) extent() string {
	return fmt.Sprintf("cells run from (0, 0) to (%d, %d)", m.land.width-1, m.land.height-1)
}

// checkPlacements returns the indexes of those that are sound.
func (m mapChecker) checkPlacements() (sound []int) {
	set := m.source.GetLocations()
	keysKnown := m.Whole("overworld/locations") && (len(set.GetBuildings()) > 0 || m.Sound(engine.At(set, "buildings")))
	taken, used, choices := map[point]string{}, map[string]bool{}, oneOf(m.buildings)
	for i, placed := range m.world.GetLocations() {
		at, p, key := m.at.To("locations", i), doorOf(placed), placed.GetKey()
		if used[key] = true; keysKnown && m.buildings[key] == nil {
			m.Report(noBuilding, at.To("key"), fmt.Sprintf("no building has the key %.40q", key), choices)
		}
		if !m.Sound(at.To("x"), at.To("y")) {
			continue
		}
		if first, stacked := taken[p]; stacked {
			m.Report(overlap, at, fmt.Sprintf("%.40q already stands at (%d, %d)", first, p.x, p.y), "move one of them")
		} else if taken[p] = key; m.checkFooting("the building", p, at, at.To("x"), at.To("y")) && m.buildings[key] != nil {
			sound = append(sound, i)
		}
	}
	if len(sound) == len(m.world.GetLocations()) && m.Sound(m.at.To("locations")) {
		for i, b := range set.GetBuildings() {
			if !used[b.GetKey()] {
				m.Report(unplaced, engine.At(set, "buildings", i, "key"), fmt.Sprintf("%.40q is not on the map", b.GetKey()), `place it under the world's "locations", or remove it`)
			}
		}
	}
	return sound
}

// checkZones returns the indexes of those whose rectangles are sound.
func (m mapChecker) checkZones() (sound []int) {
	tiersKnown := m.tiersKnown()
	for i, z := range m.zones {
		at := m.at.To("zones", i)
		if m.Sound(at.To("tier_lo"), at.To("tier_hi")) {
			m.checkBand(at, z, tiersKnown)
		}
		rect, r := at.To("rect"), z.GetRect()
		earlier := slices.IndexFunc(sound, func(j int) bool {
			o := m.zones[j].GetRect()
			return r.GetX0() <= o.GetX1() && o.GetX0() <= r.GetX1() && r.GetY0() <= o.GetY1() && o.GetY0() <= r.GetY1()
		})
		switch {
		case !m.Sound(rect, rect.To("x0"), rect.To("y0"), rect.To("x1"), rect.To("y1")):
		case r.GetX0() > r.GetX1() || r.GetY0() > r.GetY1():
			m.Report(badZone, rect, "the corners are the wrong way round", "write it as [left, top, right, bottom]")
		case m.sized && m.land.at(point{r.GetX1(), r.GetY1()}) == nil:
			m.Report(offMap, rect, fmt.Sprintf("the zone reaches (%d, %d), off the map", r.GetX1(), r.GetY1()), m.extent())
		case earlier >= 0:
			m.Report(overlap, rect, fmt.Sprintf("this zone shares cells with %.40q", m.zones[sound[earlier]].GetKey()), "shrink one of them; both corners are included")
		default:
			sound = append(sound, i)
		}
	}
	return sound
}

func (m mapChecker) checkBand(at engine.Place, z *zone, tiersKnown bool) {
	band := fmt.Sprintf("tiers %d to %d", z.GetTierLo(), z.GetTierHi())
	switch {
	case z.GetTierLo() > z.GetTierHi():
		m.Report(badZone, at.To("tier_lo"), band+" are the wrong way round", "swap them")
	case !tiersKnown || len(z.foes) > 0:
	case slices.ContainsFunc(m.source.GetMonsters(), z.admits):
		m.Report(emptyZone, at.To("tier_lo"), "only the boss is in "+band+", so there is nothing to fight here", "widen the band, or add a monster")
	default:
		m.Report(badZone, at.To("tier_lo"), "no monster is in "+band, "widen the band, or add a monster")
	}
}

func (m mapChecker) checkReach(placed, zones []int) {
	const help = "open a path of walkable terrain; heroes do not move diagonally"
	offered := map[string]bool{}
	complete := len(placed) == len(m.world.GetLocations())
	for _, i := range placed {
		p := m.world.GetLocations()[i]
		if !m.land.reachable(doorOf(p)) {
			m.Report(outOfReach, m.at.To("locations", i), fmt.Sprintf("no walk leads from the spawn to %.40q at (%d, %d)", p.GetKey(), p.GetX(), p.GetY()), help)
		}
		for _, verb := range m.buildings[p.GetKey()].verbs {
			offered[verb] = true
		}
	}
	for i := range m.source.GetLocations().GetBuildings() {
		complete = complete && m.Sound(engine.At(m.source.GetLocations(), "buildings", i, "actions"))
	}
	if complete && (!offered[verbDescend] || !offered[verbChallenge]) {
		m.Report(unwinnable, m.at.To("locations"), `the map needs buildings that offer "descend" and "challenge", or the boss cannot be fought`, "place a dungeon whose actions have both")
	}
	for _, i := range zones {
		if _, ok := m.land.spotIn(m.zones[i]); !ok {
			m.Report(outOfReach, m.at.To("zones", i), fmt.Sprintf("no walk leads from the spawn into %.40q", m.zones[i].GetKey()), help)
		}
	}
	if len(m.zones) == 0 {
		m.Report(unwinnable, m.at.To("zones"), "there are no zones, so heroes have nothing to fight outside the dungeon", "add a zone whose band holds the weakest monsters")
	}
}
