package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/levelfile"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/tilemap"
)

type levelsExportCommand struct {
	File     string   `arg:"" help:"A levels.json, a game-state.json or a pack."`
	GDD      string   `arg:"" optional:"" name:"gdd" help:"The game design, unless it is in FILE or in a gdd.json beside it."`
	Format   string   `required:"" enum:"phaser,tmj,tmx" placeholder:"phaser|tmj|tmx" help:"A Phaser game's files, or a Tiled map for each level in JSON or XML."`
	Out      string   `required:"" placeholder:"DIR" help:"The folder to write into. For Phaser, the game's own."`
	Level    []string `sep:"none" placeholder:"ID" help:"Export only this level. May be repeated."`
	Dialogue string   `placeholder:"FILE" help:"The npc-dialogue.json, for levels that are in no pack."`
	JSON     bool     `help:"Print one JSON object instead of text."`
}

func (c *levelsExportCommand) Run(term terminal) error {
	source, err := levelfile.Files{Levels: c.File, Design: c.GDD, Dialogue: c.Dialogue}.Read()
	if err != nil {
		return err
	}
	content, diagnostics := levelfile.Check(source)
	errs := (&pack.Report{Diagnostics: diagnostics}).Errors()
	printDiagnostics(term.err, errs)
	if slices.ContainsFunc(errs, func(d pack.Diagnostic) bool { return d.Collection() == "" || d.Collection() == level.Designs }) {
		return exitFlawed
	}
	format := pb.LevelFormat(pb.LevelFormat_value["LEVEL_FORMAT_"+strings.ToUpper(c.Format)])
	files, err := tilemap.Game{Source: source, Content: content, Diagnostics: errs}.Export(format, c.Level)
	if fault.ReasonOf(err) != pb.Reason_REASON_UNSPECIFIED {
		printf(term.err, "Nothing was exported: %s\n", harmless(err.Error()))
		return exitFlawed
	} else if err != nil {
		return err
	}
	if format == pb.LevelFormat_LEVEL_FORMAT_PHASER {
		if err := c.spareOriginals(source, files); err != nil {
			return err
		}
	}
	if err := pack.WriteDir(c.Out, files); err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(files))
	if c.JSON {
		return printJSON(term.out, map[string]any{"files": names, "sound": len(errs) == 0})
	}
	for _, name := range names {
		printf(term.out, "Wrote %s\n", harmless(filepath.Join(c.Out, name)))
	}
	return nil
}

// spareOriginals is for a game whose own files are where the export goes. They may be the only copy.
func (c *levelsExportCommand) spareOriginals(source *pack.Source, files pack.Files) error {
	stat := func(name ...string) os.FileInfo {
		info, _ := os.Stat(filepath.Join(name...))
		return info
	}
	if os.SameFile(stat(c.File), stat(c.Out, tilemap.PhaserLevels)) {
		if len(c.Level) > 0 {
			return fmt.Errorf("that would write over %s with only some of its levels: name another folder", c.File)
		}
		delete(files, tilemap.PhaserLevels)
	}
	lines := stat(c.Out, tilemap.PhaserDialogue)
	if source.Loose() && lines != nil && (c.Dialogue == "" || os.SameFile(stat(c.Dialogue), lines)) {
		delete(files, tilemap.PhaserDialogue)
	}
	return nil
}
