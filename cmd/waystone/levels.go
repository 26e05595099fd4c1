package main

import (
	"cmp"
	"io"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/levelfile"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/rules/words"
)

type levelsCommand struct {
	Validate levelsValidateCommand `cmd:"" help:"Check levels against their game design. Exits 0 if they are sound, and 2 if they are flawed."`
	Generate levelsGenerateCommand `cmd:"" help:"Make the levels of a game design from a seed."`
	Import   levelsImportCommand   `cmd:"" help:"Make levels of a Tiled map or an LDtk project. Exits 2 if the map is refused."`
	Export   levelsExportCommand   `cmd:"" help:"Write levels for Phaser or Tiled."`
}

type levelsValidateCommand struct {
	File string `arg:"" help:"A levels.json, a game-state.json or a pack."`
	GDD  string `arg:"" optional:"" name:"gdd" help:"The game design, unless it is in FILE or in a gdd.json beside it."`
	JSON bool   `help:"Print one JSON object instead of text."`
}

type levelsVerdict struct {
	Sound       bool           `json:"sound"`
	Diagnostics []levelFinding `json:"diagnostics"`
	Levels      []levelFigures `json:"levels"`
}

type levelFinding struct {
	pack.Diagnostic
	Level string `json:"level,omitempty"`
}

type levelFigures struct {
	ID     string   `json:"id"`
	Size   [2]int32 `json:"size"`
	Spawns int      `json:"spawns"`
	// Reachable is null if faults leave it unknown.
	Reachable *int `json:"reachable"`
}

func (c *levelsValidateCommand) Run(term terminal) error {
	source, err := levelfile.Files{Levels: c.File, Design: c.GDD}.Read()
	if err != nil {
		return err
	}
	content, diagnostics := levelfile.Check(source)
	v := levelsVerdict{Sound: true, Diagnostics: []levelFinding{}, Levels: figuresOf(content.GetLevels())}
	figures := map[pack.Address]*levelFigures{}
	for i, doc := range source.In(level.Levels) {
		figures[doc.Address] = &v.Levels[i]
	}
	for _, d := range diagnostics {
		of := cmp.Or(figures[d.Document], new(levelFigures))
		if level.Unreadable(d.Code) {
			of.Reachable = nil
		}
		v.Sound, v.Diagnostics = v.Sound && d.Severity != pack.Error, append(v.Diagnostics, levelFinding{d, of.ID})
	}
	if c.JSON {
		err = printJSON(term.out, v)
	} else {
		printDiagnostics(term.err, diagnostics)
		v.print(term.out)
	}
	if err == nil && !v.Sound {
		return exitFlawed
	}
	return err
}

func figuresOf(set *contentv1.LevelSet) []levelFigures {
	all, design := []levelFigures{}, level.NewDesign(set.GetGdd())
	for _, l := range set.GetLevels() {
		f := levelFigures{ID: l.GetId(), Size: [2]int32{l.GetSize().GetWidth(), l.GetSize().GetHeight()}, Spawns: len(l.GetSpawns())}
		if rows, count := design.Reach(l); rows != nil {
			f.Reachable = &count
		}
		all = append(all, f)
	}
	return all
}

func (v levelsVerdict) print(w io.Writer) {
	for _, l := range v.Levels {
		printf(w, "%s: %d × %d, %s", harmless(l.ID), l.Size[0], l.Size[1], words.Count(l.Spawns, "spawn"))
		if l.Reachable != nil {
			printf(w, ", %s", words.Count(*l.Reachable, "reachable cell"))
		}
		printf(w, "\n")
	}
	if v.Sound {
		printf(w, "The levels are sound.\n")
	} else {
		printf(w, "The levels are flawed.\n")
	}
}

// loadDesign returns the design in a file or a pack, and all that was read with it. Having printed
// the design's errors, it returns exitFlawed.
func loadDesign(w io.Writer, name string) (*level.Design, *pack.Source, error) {
	source, err := levelfile.Files{Design: name}.Read()
	if err != nil {
		return nil, nil, err
	}
	design, errs := levelfile.Design(source)
	if len(errs) > 0 {
		printf(w, "The game design is flawed:\n")
		printDiagnostics(w, errs)
		return nil, nil, exitFlawed
	}
	return design, source, nil
}
