package main

import (
	"encoding/json"
	"io"

	"github.com/waystone-games/waystone/internal/pack"
)

type validateCommand struct {
	Dir  string `arg:"" help:"The pack's folder."`
	JSON bool   `help:"Print one JSON object instead of text."`
}

func (c *validateCommand) Run(term terminal) error {
	report := pack.Check(pack.ReadDir(c.Dir))
	sound := len(report.Errors()) == 0
	switch {
	case c.JSON:
		err := printJSON(term.out, struct {
			Sound       bool              `json:"sound"`
			Diagnostics []pack.Diagnostic `json:"diagnostics"`
		}{sound, report.Diagnostics})
		if err != nil {
			return err
		}
	case sound:
		printDiagnostics(term.err, report.Diagnostics)
		printf(term.out, "This pack is sound. The door stands open.\n")
	default:
		printf(term.err, "The pack is flawed:\n")
		printDiagnostics(term.err, report.Diagnostics)
	}
	if !sound {
		return exitFlawed
	}
	return nil
}

func printDiagnostics(w io.Writer, diagnostics []pack.Diagnostic) {
	for _, d := range diagnostics {
		printf(w, "%s\n  help: %s\n", d, d.Help)
	}
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
