package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/waystone-games/waystone/internal/npclines"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/levelfile"
	"github.com/waystone-games/waystone/internal/rules/level"
)

type linesCommand struct {
	Game   string      `arg:"" help:"A pack, which is written into, or a GDD or a game-state.json."`
	Out    string      `placeholder:"FILE" help:"For a game that is in no pack, the npc-dialogue.json to write or add to. Without it, the lines are only printed."`
	NPC    []string    `name:"npc" xor:"who" placeholder:"ID" help:"Write for this NPC, in place of the lines that it has. May be repeated. Without it, for every NPC that has none."`
	All    bool        `xor:"who" help:"Write for every NPC, in place of the lines that they have."`
	Writer writerFlags `embed:""`
	JSON   bool        `help:"Print one JSON object instead of text."`
}

type writtenLines struct {
	ID       string   `json:"id"`
	Lines    []string `json:"lines"`
	Model    string   `json:"model,omitempty"`
	Fallback string   `json:"fallback,omitempty"`
}

func (c *linesCommand) Run(ctx context.Context, term terminal) error {
	model, err := c.Writer.model()
	if err != nil {
		return err
	}
	source, npcs, err := c.cast(term.err)
	if err != nil {
		return err
	}
	written, err := npclines.Write(ctx, model, npcs)
	if err != nil {
		return errors.New("stopped, and nothing was written")
	}
	// The lines are printed first, so that a failure to save them does not lose them.
	if err := c.print(term.out, written); err != nil {
		return err
	}
	if levelfile.IsPack(c.Game) {
		return pack.EditDir(c.Game, func(now *pack.Source) ([]pack.Edit, error) { return npclines.Edits(now, written) })
	}
	edits, err := npclines.Edits(source, written)
	if err != nil || c.Out == "" {
		return err
	}
	tree := &jsontree.Node{Kind: jsontree.Object}
	for _, doc := range source.Apply(edits).In(level.Dialogue) {
		tree = doc.Tree()
	}
	return levelfile.WriteFile(c.Out, tree.Indented())
}

// cast returns what was read, and the NPCs to write for. Having printed the errors of the
// documents that describe them, it returns exitFlawed.
func (c *linesCommand) cast(w io.Writer) (*pack.Source, []npclines.NPC, error) {
	files := levelfile.Files{Design: c.Game}
	if levelfile.IsPack(c.Game) && c.Out != "" {
		return nil, nil, errors.New("a pack keeps its own lines: leave --out off, and see waystone levels export")
	} else if info, err := os.Stat(c.Out); err == nil && info.Size() > 0 {
		files.Dialogue = c.Out
	}
	source, err := files.Read()
	if err != nil {
		return nil, nil, err
	}
	report, errs := pack.Checker{Hurried: true}.Check(source), source.ReadErrors()
	for _, d := range report.Errors() {
		if npclines.Describes(d.Document.Collection) || (source.Loose() && len(errs) == 0) {
			errs = append(errs, d)
		}
	}
	if len(errs) > 0 {
		printDiagnostics(w, errs)
		return nil, nil, exitFlawed
	}
	npcs := npclines.Cast(source, report.Content)
	if !c.All {
		npcs, err = npclines.Pick(npcs, c.NPC)
	}
	return source, npcs, err
}

func (c *linesCommand) print(w io.Writer, written []npclines.Written) error {
	if c.JSON {
		all := []writtenLines{}
		for _, one := range written {
			all = append(all, writtenLines{one.ID, one.Lines, one.Model, one.Fallback})
		}
		return printJSON(w, map[string]any{"npcs": all})
	}
	if len(written) == 0 {
		printf(w, "No NPC lacks lines. To write some afresh, give --npc ID or --all.\n")
	}
	for _, one := range written {
		by := one.Model
		if by == "" {
			by = "the templates, since " + one.Fallback
		}
		printf(w, "%s, by %s:\n", harmless(one.ID), harmless(by))
		for _, line := range one.Lines {
			printf(w, "  %s\n", harmless(strings.ReplaceAll(line, "\n", `\n`)))
		}
	}
	return nil
}
