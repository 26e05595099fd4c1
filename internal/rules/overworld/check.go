package overworld

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// The errors are exactly those that Understone refuses a world for. The warnings are for what it
// loads, but what is probably not meant or would spoil play.
var (
	checks engine.Checks

	badGlyph     = checks.Error("bad-glyph", "A glyph or a terrain symbol is not one narrow, printable, unreserved character.")
	badName      = checks.Error("bad-name", "A name has more than 48 characters, or one that does not print.")
	badEvent     = checks.Error("bad-event", "An event lacks its text or its range, or the range is outside what its kind allows.")
	noFightEvent = checks.Error("no-fight-event", "No event is of the kind fight.")
	badLegend    = checks.Error("bad-legend", "A legend key is not one character or names no terrain, or a row uses a character that the legend lacks.")
	mapSize      = checks.Error("map-size", "The rows do not match the width and the height.")
	offMap       = checks.Error("off-map", "The spawn, a building or a zone lies outside the map.")
	unwalkable   = checks.Error("unwalkable", "The spawn or a building is on terrain that cannot be walked on.")
	noBuilding   = checks.Error("unknown-building", "A placement names no building.")
	overlap      = checks.Error("overlap", "Two buildings or two zones share a cell.")
	badZone      = checks.Error("bad-zone", "A zone's corners or tiers are the wrong way round, or no monster has a tier in its band.")
	badBoss      = checks.Error("bad-boss", "There are two bosses, or boss_monster names a monster that is not the boss.")
	badRung      = checks.Error("bad-rung", "A rung's tier has no monster but the boss, or its guardian is rare.")
	wrongSlot    = checks.Error("wrong-slot", "The rare drop is not a consumable, or the ore is not a material.")

	oddName      = checks.Warning("odd-name", "A name is blank, or the world's is very long or has line breaks.")
	unknownColor = checks.Warning("unknown-color", "A colour is not one of the roles for authors.")
	unknownKind  = checks.Warning("unknown-kind", "A building's kind is not inn, shop, healer or dungeon.")
	unknownVerb  = checks.Warning("unknown-verb", "A menu lists a verb that does nothing, or one that is not in lower case.")
	menuTrap     = checks.Warning("menu-trap", "A menu has no leave.")
	repeatedKey  = checks.Warning("duplicate-terrain", "Two kinds of terrain have the same key.")
	oddLegend    = checks.Warning("odd-legend", "A legend key is reserved or not narrow.")
	oddItem      = checks.Warning("odd-item", "Starting gear is in the wrong slot, a material has a price, a potion heals nothing or its id has a colon.")
	spawnOnDoor  = checks.Warning("spawn-on-door", "The spawn is a building's cell.")
	outOfReach   = checks.Warning("unreachable", "No walk leads from the spawn to a building or a zone.")
	unplaced     = checks.Warning("unplaced-building", "A building is not on the map.")
	emptyZone    = checks.Warning("empty-zone", "The only monster in a zone's band is the boss.")
	unwinnable   = checks.Warning("unwinnable", "There are no zones, or no building within reach offers descend or challenge, or the boss outlasts every bout.")
	endlessTurns = checks.Warning("free-turns", "Resting is free, and it refills turns, so there is no daily limit.")
)

const (
	maxDisplayName = 48
	maxWorldName   = 100
)

// A checker keeps quiet about whatever rests on a value that is at fault already.
type checker struct {
	*game
	engine.Inspector
}

func (g *game) Check(in engine.Inspector) {
	c := checker{g, in}
	c.checkTerrain()
	c.checkBuildings()
	c.checkEvents()
	c.checkMonsters()
	c.checkItems()
	if world := g.source.GetWorld(); world != nil {
		c.checkSettings(engine.At(world, "settings"))
		c.checkMap(world)
	}
}

func (c checker) checkGlyph(at engine.Place, glyph string) {
	if problem := glyphProblem(glyph); problem != "" {
		c.Report(badGlyph, at, fmt.Sprintf("%.8q cannot be a glyph: %s", glyph, problem), "choose a plain character, or one of "+spaced(safeGlyphs[0].glyphs))
	}
}

func (c checker) checkName(at engine.Place, name string) {
	switch n, i := utf8.RuneCountInString(name), strings.IndexFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }); {
	case n > maxDisplayName:
		c.Report(badName, at, fmt.Sprintf("the name has %d characters, and may have %d", n, maxDisplayName), "shorten it")
	case i >= 0:
		c.Report(badName, at, fmt.Sprintf("the name holds %+.1q, which does not print", name[i:]), "remove it, or use a plain space")
	case strings.TrimSpace(name) == "":
		c.Report(oddName, at, "the name is blank", "give players something to read")
	}
}

func (c checker) checkColor(at engine.Place, color string) {
	names := make([]string, len(authorRoles))
	for i, r := range authorRoles {
		names[i] = r.name
	}
	if !slices.Contains(names, color) {
		c.Report(unknownColor, at, fmt.Sprintf("%.40q is not a colour role for authors", color), "use one of "+strings.Join(names, ", "))
	}
}

func (c checker) checkTerrain() {
	seen := map[string]bool{}
	for i, t := range c.source.GetTerrain().GetTerrain() {
		at := engine.At(c.source.GetTerrain(), "terrain", i)
		c.checkGlyph(at.To("symbol"), t.GetSymbol())
		c.checkGlyph(at.To("glyph"), t.GetGlyph())
		c.checkColor(at.To("color"), t.GetColor())
		if seen[t.GetKey()] {
			c.Report(repeatedKey, at.To("key"), fmt.Sprintf("an earlier terrain also has the key %.40q, and this one replaces it", t.GetKey()), "give each a key of its own")
		}
		seen[t.GetKey()] = true
	}
}

func (c checker) checkBuildings() {
	for i, b := range c.source.GetLocations().GetBuildings() {
		at := engine.At(c.source.GetLocations(), "buildings", i)
		c.checkName(at.To("name"), b.GetName())
		c.checkGlyph(at.To("glyph"), b.GetGlyph())
		c.checkColor(at.To("color"), b.GetColor())
		if kinds := []string{"inn", "shop", "healer", "dungeon"}; !slices.Contains(kinds, b.GetKind()) {
			c.Report(unknownKind, at.To("kind"), fmt.Sprintf("%.40q is not a kind of building", b.GetKind()), "use one of "+strings.Join(kinds, ", ")+"; only the actions decide what it does")
		}
		c.checkMenu(at.To("actions"), b.GetActions())
	}
}

func (c checker) checkMenu(at engine.Place, actions []string) {
	for i, verb := range actions {
		switch normal := normalVerb(verb); {
		case normal == "quaff" || normal == "post":
		case !slices.Contains(verbs, normal):
			c.Report(unknownVerb, at.To(i), fmt.Sprintf("%.40q is not a verb, so it does nothing", verb), "the verbs are "+strings.Join(verbs, ", "))
		case normal != verb:
			c.Report(unknownVerb, at.To(i), fmt.Sprintf("%.40q is taken as %q", verb, normal), "write it in lower case, with no spaces")
		}
	}
	if !slices.ContainsFunc(actions, func(verb string) bool { return normalVerb(verb) == verbLeave }) {
		c.Report(menuTrap, at, `the menu has no "leave": Understone traps whoever enters, though Waystone lets them out`, `add "leave"`)
	}
}

var eventCeilings = map[contentv1.RoadEventKind]int32{
	contentv1.RoadEventKind_ROAD_EVENT_KIND_GOLD: 500, contentv1.RoadEventKind_ROAD_EVENT_KIND_TRAP: 500, contentv1.RoadEventKind_ROAD_EVENT_KIND_HEAL: 100,
}

func (c checker) checkEvents() {
	table, mayFight := c.source.GetEvents(), false
	for i, e := range table.GetEvents() {
		at := engine.At(table, "events", i)
		if e.GetKind() == contentv1.RoadEventKind_ROAD_EVENT_KIND_FIGHT || !c.Sound(at.To("kind")) {
			mayFight = true
			continue
		}
		if strings.TrimFunc(e.GetText(), blank) == "" {
			c.Report(badEvent, at.To("text"), "the event has no text", "say what the player finds")
		}
		if ceiling := eventCeilings[e.GetKind()]; ceiling > 0 {
			c.checkRange(at, e, ceiling)
		}
	}
	if len(table.GetEvents()) > 0 && !mayFight {
		c.Report(noFightEvent, engine.At(table, "events"), "no event is a fight", `add {"kind": "fight", "weight": 50}`)
	}
}

func (c checker) checkRange(at engine.Place, e *contentv1.RoadEvent, ceiling int32) {
	end := func(key string, value *int32) bool {
		help := fmt.Sprintf("give it a whole number from 1 to %d", ceiling)
		switch {
		case value == nil:
			c.Report(badEvent, at.To(key), fmt.Sprintf("this kind of event needs a number for %q", key), help)
		case *value < 1 || *value > ceiling:
			c.Report(badEvent, at.To(key), fmt.Sprintf("%q is %d, outside its band of 1 to %d", key, *value, ceiling), help)
		default:
			return true
		}
		return false
	}
	if low, high := end("min", e.Min), end("max", e.Max); low && high && e.GetMin() > e.GetMax() {
		c.Report(badEvent, at.To("min"), fmt.Sprintf(`"min" is %d, above the "max" of %d`, e.GetMin(), e.GetMax()), "swap them")
	}
}

func (c checker) checkMonsters() {
	var bosses []*monster
	for _, m := range c.source.GetMonsters() {
		c.checkName(engine.At(m, "name"), m.GetName())
		if m.GetBoss() {
			if bosses = append(bosses, m); len(bosses) > 1 {
				c.Report(badBoss, engine.At(m, "boss"), fmt.Sprintf("%.48q is a boss already, and a world has one", bosses[0].GetName()), `keep "boss" on one of them`)
			}
		}
	}
}

func (c checker) checkItems() {
	for _, it := range c.source.GetItems() {
		c.checkName(engine.At(it, "name"), it.GetName())
		if it.GetSlot() == material && it.GetPrice() > 0 {
			c.Report(oddItem, engine.At(it, "price"), "this material is for sale: Understone takes the gold and gives nothing, though Waystone delivers", "set its price to 0")
		}
		if it.GetSlot() == consumable && it.GetHeal() == 0 {
			c.Report(oddItem, engine.At(it, "heal"), "this potion heals nothing, so a death-save with it leaves 1 HP (in Understone, 0)", "let it heal at least 1")
		}
		if it.GetSlot() == consumable && strings.Contains(it.GetId(), ":") {
			c.Report(oddItem, engine.At(it, "id"), "in Understone a potion with a colon in its id vanishes when it is bought", "remove the colon")
		}
	}
}
