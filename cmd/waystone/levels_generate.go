package main

import (
	"fmt"

	"github.com/waystone-games/waystone/internal/pack/levelfile"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/rules/words"
)

type levelsGenerateCommand struct {
	GDD  string `arg:"" name:"gdd" help:"The game design: a GDD, a game-state.json or a pack."`
	Seed uint64 `default:"1" placeholder:"N" help:"The same design and seed always give the same levels (default: ${default})."`
	Out  string `placeholder:"FILE" help:"The levels.json to write, or a game-state.json or a pack whose levels to replace. Without it, they are printed."`
}

func (c *levelsGenerateCommand) Run(term terminal) error {
	design, source, err := loadDesign(term.err, c.GDD)
	if err != nil {
		return err
	}
	levels, err := design.GenerateAll(c.Seed)
	if err != nil {
		printf(term.err, "waystone: %s\n", err)
		return exitFlawed
	}
	list := levelfile.List(levels)
	if c.Out == "" {
		_, err := term.out.Write(list.Indented())
		return err
	}
	if err := levelfile.Save(c.Out, source.In(level.Designs)[0].Tree(), list); err != nil {
		return fmt.Errorf("cannot write the levels: %w", err)
	}
	printf(term.err, "Wrote %s to %s.\n", words.Count(len(levels), "level"), harmless(c.Out))
	return nil
}
