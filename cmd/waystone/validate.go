package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/words"
)

type validateCommand struct {
	Dir    string `arg:"" help:"The pack's folder or zip."`
	JSON   bool   `help:"Print one JSON object instead of text."`
	Format string `enum:"text,json,github" default:"text" placeholder:"FORMAT" help:"text, json, or github to add annotations for GitHub Actions (default: ${default})."`
}

// A verdict is what validate prints. Only a sound pack has a report.
type verdict struct {
	Sound       bool              `json:"sound"`
	Diagnostics []pack.Diagnostic `json:"diagnostics"`
	Report      *packSummary      `json:"report,omitempty"`
	// Proof is the solver's StoryProof, if it ran.
	Proof json.RawMessage `json:"proof,omitempty"`

	proof *pb.StoryProof
}

// judge shows the solver's progress on a terminal, and stops with the context.
func judge(ctx context.Context, source *pack.Source, w io.Writer) (verdict, error) {
	bar := progress(w, "Solving the story (Ctrl-C stops it)", -1)
	checked, err := pack.Prove(ctx, source, func(states int) { _ = bar.Set(states) }) // It is only for show.
	if _ = bar.Finish(); err != nil {
		return verdict{}, errors.New("stopped before the pack was checked")
	}
	v := verdict{Sound: len(checked.Errors()) == 0, Diagnostics: checked.Diagnostics}
	if v.Sound {
		v.Report = summarisePack(checked.Content)
	}
	if v.proof = checked.Proof; v.proof != nil {
		v.Proof, err = protojson.Marshal(v.proof)
	}
	return v, err
}

func (c *validateCommand) Run(ctx context.Context, term terminal) error {
	v, err := judge(ctx, pack.ReadDir(c.Dir), term.err)
	if err != nil {
		return err
	}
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
	if v.proof != nil {
		printf(term.out, "\nThe solver saw %s.\n", words.Count(v.proof.GetStates(), "state"))
	}
	for _, way := range v.proof.GetEndings() {
		printf(term.out, "  The ending %q is %s away.\n", way.GetEndingId(), words.Count(len(way.GetMoves()), "move"))
	}
	printf(term.out, "\nThis pack is sound. The door stands open.\n")
	return nil
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
