package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// The ANSI styles of a diagnostic's parts.
const (
	styleBold    = "1"
	styleFaint   = "2"
	styleError   = "1;31"
	styleWarning = "1;33"
	styleHelp    = "36"
)

// A painter styles text if it is true.
type painter bool

func painterFor(w io.Writer) painter {
	return painter(isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (p painter) in(style, text string) string {
	if !p {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// checkSound returns a pack's content with some mods on or, having printed its errors, exitFlawed.
func checkSound(w io.Writer, source *pack.Source, modIDs ...string) (*contentv1.Pack, error) {
	checked := pack.Check(source, modIDs...)
	if errs := checked.Errors(); len(errs) > 0 {
		printf(w, "The pack is flawed:\n")
		printDiagnostics(w, errs)
		return nil, exitFlawed
	}
	return checked.Content, nil
}

// printDiagnostics prints each with its source line and a caret, and then counts them.
func printDiagnostics(w io.Writer, diagnostics []pack.Diagnostic) {
	if len(diagnostics) == 0 {
		return
	}
	paint, out := painterFor(w), bufio.NewWriter(w)
	for _, d := range diagnostics {
		printDiagnostic(out, paint, d)
	}
	printf(out, "%s\n", paint.in(styleBold, tally(diagnostics)+"."))
	_ = out.Flush() // As with printf, a failure has nowhere to be reported.
}

func printDiagnostic(w io.Writer, paint painter, d pack.Diagnostic) {
	style := styleError
	if d.Severity == pack.Warning {
		style = styleWarning
	}
	printf(w, "%s:%d:%d: %s: %s\n", harmless(d.File), d.Line, d.Column,
		paint.in(style, fmt.Sprintf("%s[%s]", d.Severity, d.Code)), paint.in(styleBold, harmless(d.Message)))
	if before, after := harmless(d.Excerpt.Before), harmless(d.Excerpt.After); strings.TrimSpace(before+after) != "" {
		number := strconv.Itoa(d.Line)
		printf(w, "  %s %s%s\n", paint.in(styleFaint, number+" |"), before, after)
		printf(w, "  %s %*s%s\n", paint.in(styleFaint, strings.Repeat(" ", len(number))+" |"), uniseg.StringWidth(before), "", paint.in(style, "^"))
	}
	printf(w, "  %s %s\n\n", paint.in(styleHelp, "help:"), harmless(d.Help))
}

// harmless makes an author's text safe to show on one line of a terminal: it cannot move the
// cursor, change colours or reorder what follows, and its width does not depend on tab stops.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\t", "    "))
}

// tally gives a count such as "2 errors and 1 warning", or "" for none.
func tally(diagnostics []pack.Diagnostic) string {
	counts := map[pack.Severity]int{}
	for _, d := range diagnostics {
		counts[d.Severity]++
	}
	var parts []string
	for _, severity := range []pack.Severity{pack.Error, pack.Warning} {
		if n := counts[severity]; n > 0 {
			parts = append(parts, words.Count(n, string(severity)))
		}
	}
	return strings.Join(parts, " and ")
}
