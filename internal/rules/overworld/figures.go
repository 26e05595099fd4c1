package overworld

import (
	"fmt"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

func (g *game) Summary() []engine.Fact {
	var fights, all int64
	for _, e := range g.source.GetEvents().GetEvents() {
		if all += int64(e.GetWeight()); e.GetKind() == contentv1.RoadEventKind_ROAD_EVENT_KIND_FIGHT {
			fights += int64(e.GetWeight())
		}
	}
	return []engine.Fact{
		{Label: "World", Value: strings.Join(strings.Fields(g.source.GetWorld().GetName()), " ")},
		{Label: "Size", Value: fmt.Sprintf("%d x %d", g.land.width, g.land.height)},
		{Label: "Monsters", Value: fmt.Sprintf("%d, of which 1 boss (%s)", len(g.source.GetMonsters()), g.boss.GetName())},
		{Label: "Items", Value: fmt.Sprint(len(g.source.GetItems()))},
		{Label: "Zones", Value: fmt.Sprint(len(g.zones))},
		{Label: "Events", Value: fmt.Sprintf("%d, with fights %d%% of their weight", len(g.source.GetEvents().GetEvents()), (200*fights+all)/(2*all))},
		{Label: "Daily turns", Value: itoa(g.settings.GetDailyTurns())},
		{Label: "Bestow budget", Value: itoa(g.settings.GetBestowDailyBudget()) + " gold a day"},
		{Label: "Boss gate", Value: fmt.Sprintf("level %d, below %d rungs", g.settings.GetWyrmMinLevel(), len(g.guardians))},
	}
}

func (g *game) Figures() []engine.Table {
	levels := engine.Table{
		Title:  "Levels",
		Note:   "With the starting gear. Level L needs xp_base × L × (L-1) / 2 XP in all.",
		Header: []string{"Level", "XP", "Max HP", "atk", "def"},
	}
	h := hero{Wanderer: new(statev1.Wanderer), game: g}
	for h.Level = 1; h.GetLevel() <= 10; h.Level++ {
		levels.Add(h.GetLevel(), g.xpFor(h.GetLevel()), h.maxHP(), h.atk(), h.def())
	}
	blows := engine.Table{
		Title: "Monsters",
		Note: fmt.Sprintf("A blow is atk less def, with a roll from %+d to %+d, and at least 1. The hero strikes first, and %d rounds are a stalemate. "+
			"The last column is the level at which a hero in the starting gear wins even with the worst luck.",
			leastLuck, mostLuck, boutRounds),
		Header: []string{"Monster", "Tier", "HP", "A new hero's blow", "Its blow", "Safe from level"},
	}
	for _, m := range g.source.GetMonsters() {
		h.Level = 1
		blows.Add(m.GetName(), m.GetTier(), m.GetHp(), blowRange(h.atk(), m.GetDef()), blowRange(m.GetAtk(), h.def()), g.safeLevel(m))
	}
	return []engine.Table{levels, blows, glyphTable(), roleTable()}
}

func blowRange(atk, def int32) string {
	least, most := max(1, atk-def+leastLuck), max(1, atk-def+mostLuck)
	if least == most {
		return itoa(least)
	}
	return itoa(least) + " to " + itoa(most)
}

func (g *game) safeLevel(m *monster) string {
	const highest = 99
	h := hero{Wanderer: new(statev1.Wanderer), game: g}
	for h.Level = 1; h.GetLevel() <= highest; h.Level++ {
		if h.safe(m, 0) {
			return itoa(h.GetLevel())
		}
	}
	return "above " + itoa(highest)
}

func spaced(glyphs string) string { return strings.Join(strings.Split(glyphs, ""), " ") }

func glyphTable() engine.Table {
	table := engine.Table{
		Title:  "Glyphs",
		Note:   "A glyph is any one printable character that is one column wide and not reserved. These are safe in most fonts.",
		Header: []string{"For", "Glyphs"},
	}
	for _, set := range safeGlyphs {
		table.Add(set.use, spaced(set.glyphs))
	}
	table.Add("reserved: not allowed", spaced(reservedGlyphs))
	return table
}

func roleTable() engine.Table {
	table := engine.Table{Title: "Colour roles", Note: "The values of color. Any other is painted pale green.", Header: []string{"Role", "Colour"}}
	for _, r := range authorRoles {
		table.Add(r.name, r.color)
	}
	return table
}
