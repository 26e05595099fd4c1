package run

import (
	"cmp"
	"fmt"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/words"
)

func (g *game) Summary() []engine.Fact {
	src := g.source
	return []engine.Fact{
		{Label: "Hero", Value: fmt.Sprintf("%s, with %s", g.hero.GetId(), words.Count(len(g.hero.GetDeck()), "card"))},
		{Label: "Acts", Value: fmt.Sprint(len(g.acts))},
		{Label: "Enemies", Value: fmt.Sprintf("%d, in %s", len(src.GetTurnEnemies()), words.Count(len(src.GetRunEncounters()), "encounter"))},
		{Label: "Cards", Value: fmt.Sprint(len(src.GetCards()))},
		{Label: "Relics", Value: fmt.Sprint(len(src.GetRelics()))},
		{Label: "Events", Value: fmt.Sprint(len(src.GetRunEvents()))},
	}
}

func (g *game) Figures() []engine.Table {
	allowed := engine.Table{Title: "Effects", Note: `An op that affects a fighter also takes "to".`, Header: []string{"Op", "Needs", "May have", "Allowed in"}}
	list := func(fields names) string {
		return strings.Trim(strings.ReplaceAll(fmt.Sprint(fields), " ", ", "), "[]")
	}
	for i, o := range ops[1:] {
		allowed.Add(words.Enum(contentv1.Op(i+1)), list(o.needs), list(o.takes), cmp.Or(whereAllowed[o.allowed], "anywhere"))
	}
	c := &climber{game: g, turn: &engine.Turn{Content: new(engine.Content)}}
	statuses := engine.Table{Title: "Statuses", Note: "The built-in ones and the pack's, as players read them.", Header: []string{"Status", "Rules"}}
	for _, s := range byID(g.statuses) {
		statuses.Add(s.GetId(), c.statusText(s))
	}
	return []engine.Table{allowed, statuses}
}
