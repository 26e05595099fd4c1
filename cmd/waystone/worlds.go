package main

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/pack"
)

type worldsCommand struct {
	JSON bool `help:"Print one JSON object instead of text."`
}

// A bundledWorld has a name and systems only if it is sound.
type bundledWorld struct {
	ID          string            `json:"id"`
	Name        string            `json:"name"`
	Systems     []string          `json:"systems"`
	Sound       bool              `json:"sound"`
	Diagnostics []pack.Diagnostic `json:"diagnostics"`
}

func bundledIDs() []string { return slices.Sorted(maps.Keys(content.Packs())) }

func bundledWorlds(ctx context.Context) (worlds []bundledWorld, _ error) {
	for _, id := range bundledIDs() {
		v, err := judge(ctx, pack.Read(content.Packs()[id]), io.Discard)
		if err != nil {
			return nil, err
		}
		world := bundledWorld{ID: id, Systems: []string{}, Sound: v.Sound, Diagnostics: v.Diagnostics}
		if v.Sound {
			world.Name = v.Report.Name
			for _, system := range v.Report.Systems {
				world.Systems = append(world.Systems, system.Name)
			}
		}
		worlds = append(worlds, world)
	}
	return worlds, nil
}

func (c *worldsCommand) Run(ctx context.Context, term terminal) error {
	worlds, err := bundledWorlds(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(term.out, map[string]any{"worlds": worlds})
	}
	table := tabwriter.NewWriter(term.out, 0, 0, 2, ' ', 0)
	printf(table, "ID\tNAME\tSYSTEMS\tVERDICT\n")
	for _, world := range worlds {
		state := "flawed"
		if world.Sound {
			state = "sound"
		}
		if len(world.Diagnostics) > 0 {
			state += ", with " + tally(world.Diagnostics)
		}
		printf(table, "%s\t%s\t%s\t%s\n", world.ID, world.Name, strings.Join(world.Systems, ", "), state)
	}
	printf(table, "\nStart from one with: waystone newpack DIR --template ID\n")
	return table.Flush()
}
