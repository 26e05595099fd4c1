package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

type diffCommand struct {
	From string `arg:"" help:"The pack as it was: a folder or a zip."`
	To   string `arg:"" help:"The pack as it is."`
	JSON bool   `help:"Print one JSON object instead of text."`
}

const exitDifferent exitCode = 1

func (c *diffCommand) Help() string {
	return "Exits 0 if the packs are the same, 1 if they differ, and 2 if one cannot be read."
}

func (c *diffCommand) Run(term terminal) error {
	from, to := pack.ReadDir(c.From), pack.ReadDir(c.To)
	if err := cmp.Or(requireReadable(term, c.From, from), requireReadable(term, c.To, to)); err != nil {
		return err
	}
	// A bare world is named after its folder, and two copies of it cannot share one.
	if from.Unnamed() && to.Unnamed() {
		to = to.With(from, []string{pack.Manifest.Collection})
	}
	differences := diff.Packs(from, to)
	if !c.JSON {
		printDifferences(term.out, differences, len(differences))
	} else if err := printJSON(term.out, differencesAsJSON(differences)); err != nil {
		printf(term.err, "waystone: %s\n", err)
		return exitFlawed
	}
	if len(differences) > 0 {
		return exitDifferent
	}
	return nil
}

// requireReadable accepts a flawed pack, so long as nothing is missing from what was read of it.
func requireReadable(term terminal, dir string, files *pack.Source) error {
	if errs := files.ReadErrors(); len(errs) > 0 {
		printf(term.err, "The pack cannot be read: %s\n", dir)
		printDiagnostics(term.err, errs)
		return exitFlawed
	}
	if len(files.Documents) == 0 {
		printf(term.err, "There is no pack in %s: name the folder that holds pack.json, or a zip of it.\n", dir)
		return exitFlawed
	}
	return nil
}

// printDifferences prints no more than limit documents.
func printDifferences(w io.Writer, differences []diff.Difference, limit int) {
	for _, d := range differences[:min(limit, len(differences))] {
		line := fmt.Sprintf("%-9s %s %s", d.Kind, d.Collection, d.Name)
		if d.From > 0 {
			line += fmt.Sprintf(": place %d → %d", d.From, d.To)
		}
		printf(w, "%s\n", oneLine(strings.TrimSpace(line)))
		for _, f := range d.Fields {
			printf(w, "            %s\n", oneLine(fmt.Sprintf("%s: %s → %s", cmp.Or(f.Field, "all of it"), cmp.Or(f.From, "(none)"), cmp.Or(f.To, "(none)"))))
		}
	}
	if more := len(differences) - limit; more > 0 {
		printf(w, "and %d more\n", more)
	}
}

// oneLine keeps a pack's text from breaking a line or steering the terminal.
func oneLine(text string) string { return harmless(strings.ReplaceAll(text, "\n", "↵")) }

func differencesAsJSON(differences []diff.Difference) any {
	type field struct {
		Pointer string          `json:"pointer"`
		From    json.RawMessage `json:"from,omitempty"`
		To      json.RawMessage `json:"to,omitempty"`
	}
	type change struct {
		Kind       diff.Kind `json:"kind"`
		Collection string    `json:"collection"`
		Name       string    `json:"name,omitempty"`
		From       int       `json:"from,omitempty"`
		To         int       `json:"to,omitempty"`
		Fields     []field   `json:"fields,omitempty"`
	}
	raw := func(n *jsontree.Node) json.RawMessage {
		if n == nil {
			return nil
		}
		return n.Compact()
	}
	changes := make([]change, len(differences))
	for i, d := range differences {
		changes[i] = change{Kind: d.Kind, Collection: d.Collection, Name: d.Name, From: d.From, To: d.To}
		for _, f := range d.Fields {
			changes[i].Fields = append(changes[i].Fields, field{f.Pointer, raw(f.Before), raw(f.After)})
		}
	}
	return struct {
		Same    bool     `json:"same"`
		Changes []change `json:"changes"`
	}{len(changes) == 0, changes}
}
