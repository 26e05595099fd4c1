package main

import (
	"encoding/json"
	"io"

	"github.com/waystone-games/waystone/internal/pack"
)

type validateCommand struct {
	Dir    string `arg:"" help:"The pack's folder or zip."`
	JSON   bool   `help:"Print one JSON object instead of text."`
	Format string `enum:"text,json,github" default:"text" help:"One of text, json and github, which adds annotations for GitHub Actions."`
}

// A verdict is what validate prints. Only a sound pack has a report.
type verdict struct {
	Sound       bool              `json:"sound"`
	Diagnostics []pack.Diagnostic `json:"diagnostics"`
	Report      *packSummary      `json:"report,omitempty"`
}

func judge(source *pack.Source) verdict {
	checked := pack.Check(source)
	v := verdict{Sound: len(checked.Errors()) == 0, Diagnostics: checked.Diagnostics}
	if v.Sound {
		v.Report = summarisePack(checked.Content)
	}
	return v
}

func (c *validateCommand) Run(term terminal) (err error) {
	v := judge(pack.ReadDir(c.Dir))
	if c.JSON || c.Format == "json" {
		err = printJSON(term.out, v)
	} else {
		if c.Format == "github" {
			printAnnotations(term.out, c.Dir, v.Diagnostics)
		}
		err = v.print(term)
	}
	if err == nil && !v.Sound {
		return exitFlawed
	}
	return err
}

// print words both verdicts as Understone does, because scripts written for it match them.
func (v verdict) print(term terminal) error {
	if !v.Sound {
		printf(term.err, "The pack is flawed:\n")
		printDiagnostics(term.err, v.Diagnostics)
		return nil
	}
	printDiagnostics(term.err, v.Diagnostics)
	if err := v.Report.print(term.out); err != nil {
		return err
	}
	printf(term.out, "\nThis pack is sound. The door stands open.\n")
	return nil
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
