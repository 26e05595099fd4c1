package scene

import (
	"fmt"
	"strings"

	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/words"
)

func (g *game) Summary() []engine.Fact {
	src := g.source
	return []engine.Fact{{Label: "Story", Value: strings.Join([]string{
		words.Count(len(src.GetScenes()), "scene"), words.Count(len(src.GetItems()), "item"),
		words.Count(len(src.GetCompanions()), "companion"), words.Count(len(src.GetDialogs()), "dialogue"),
	}, ", ")}}
}

func (g *game) Figures() []engine.Table {
	table := engine.Table{Title: "The ways out of each scene", Note: "The selector's are derived.", Header: []string{"Scene", "Exits"}}
	for _, s := range g.ordered {
		var exits []string
		for _, sp := range s.spots {
			if to := strings.TrimPrefix(sp.id, exitPrefix); sp.needs != "" {
				exits = append(exits, fmt.Sprintf("%s (needs %s)", to, sp.needs))
			} else if sp.exit {
				exits = append(exits, to)
			}
		}
		table.Add(s.GetId(), strings.Join(exits, ", "))
	}
	return []engine.Table{table}
}
