package realm

import (
	"fmt"
	"time"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/words"
)

func (g *game) Summary() []engine.Fact {
	src := g.source
	return []engine.Fact{
		{Label: "Places", Value: fmt.Sprintf("%d, joined by %d routes", len(src.GetLocations()), len(src.GetRoutes()))},
		{Label: "Start", Value: g.settings.start.GetId()},
		{Label: "Monsters", Value: fmt.Sprintf("%d, in %d encounters", len(src.GetMonsters()), len(src.GetEncounters()))},
		{Label: "Bosses", Value: fmt.Sprint(len(g.bosses()))},
		{Label: "Items", Value: fmt.Sprint(len(src.GetItems()))},
		{Label: "NPCs", Value: fmt.Sprintf("%d, with %s and %s", len(src.GetNpcs()), words.Count(len(src.GetShops()), "shop"), words.Count(len(src.GetQuests()), "quest"))},
		{Label: "Abilities", Value: fmt.Sprintf("%d, with %d statuses", len(src.GetAbilities()), len(src.GetStatuses()))},
	}
}

func (g *game) bosses() (ids []string) {
	for _, m := range g.source.GetMonsters() {
		if m.GetBoss() {
			ids = append(ids, m.GetId())
		}
	}
	return ids
}

func (g *game) Figures() []engine.Table {
	damage := engine.Table{
		Title:  "Damage",
		Note:   "A blow is (weapon damage + attack) × the ability's multiplier × armorConstant / (armorConstant + armor), rounded half up and at least 1.",
		Header: []string{"Armor", "Raw 10", "Raw 30", "Raw 100", "Raw 100, defending"},
	}
	for _, armor := range []int64{0, 10, 30, 60, 120} {
		blow := func(raw int64) int32 { return g.damage(stats{attack: raw}, stats{armor: armor}) }
		damage.Add(armor, blow(10), blow(30), blow(100), g.damage(stats{attack: 100}, stats{armor: armor}, g.settings.defendShare))
	}
	danger := engine.Table{
		Title:  "Encounters against a new hero",
		Note:   "Each fight is played out with the starting gear and no consumables.",
		Header: []string{"Encounter", "Danger"},
	}
	h := g.newcomer()
	for _, e := range g.source.GetEncounters() {
		danger.Add(e.GetId(), words.Enum(h.danger(g.encounters[e.GetId()])))
	}
	return []engine.Table{damage, danger}
}

// newcomer returns a new hero who belongs to nobody.
func (g *game) newcomer() hero {
	turn := &engine.Turn{State: new(statev1.Character), Content: new(engine.Content), Now: time.UnixMilli(0)}
	g.Adopt(turn)
	return g.hero(turn)
}
