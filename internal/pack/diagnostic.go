package pack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// Severity says whether a diagnostic blocks publishing.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Diagnostic is one fault: where it is, what it is and how to fix it.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	// Code is stable; the wording is not.
	Code string `json:"code"`
	// File is relative to the pack. A stored document counts as a file of its own.
	File string `json:"file"`
	// Line and Column count from 1, and the column counts characters.
	Line   int `json:"line"`
	Column int `json:"column"`
	// Pointer is from the top of the file. For a missing key it ends in that key.
	Pointer string `json:"pointer"`
	Message string `json:"message"`
	Help    string `json:"help"`
	// Cells are where to draw it, in a document that has a grid.
	Cells []engine.Cell `json:"cells,omitempty"`

	// Document is the zero value if no one document is at fault.
	Document Address `json:"-"`
	// Excerpt is the zero value if the file could not be read.
	Excerpt Excerpt `json:"-"`
}

// An Excerpt is the line that a diagnostic points into, split at its column. It is as the author
// wrote it, control characters included, but a long side is cut short with an ellipsis.
type Excerpt struct{ Before, After string }

// excerptReach is the most characters that an excerpt has on each side.
const excerptReach = 72

// excerptAt reads no further than it keeps, so a file that is all one line costs no more.
func excerptAt(text []byte, offset int) Excerpt {
	inLine := func(i int) bool { return i >= 0 && i < len(text) && text[i] != '\n' && text[i] != '\r' }
	start, end := offset, offset
	for range excerptReach {
		if inLine(start - 1) {
			_, size := utf8.DecodeLastRune(text[:start])
			start -= size
		}
		if inLine(end) {
			_, size := utf8.DecodeRune(text[end:])
			end += size
		}
	}
	e := Excerpt{string(text[start:offset]), string(text[offset:end])}
	if inLine(start - 1) {
		e.Before = "…" + e.Before
	}
	if inLine(end) {
		e.After += "…"
	}
	return e
}

// Collection returns that of the document at fault, or the one that a stored pack lacks, or "".
func (d Diagnostic) Collection() string {
	if path := strings.TrimSuffix(d.File, ".json"); d.Code == "missing-file" && schema.Content().Collection(path) != nil {
		return path
	}
	return d.Document.Collection
}

// String gives the diagnostic as a compiler would, without its help.
func (d Diagnostic) String() string {
	return fmt.Sprintf("%s:%d:%d: %s[%s]: %s", d.File, d.Line, d.Column, d.Severity, d.Code, d.Message)
}

// file is a parsed JSON file. Only its name is set if it could not be read.
type file struct {
	name string
	text []byte
	root *jsontree.Node
}

// A fault is a diagnostic whose offset has not yet been turned into a line and column.
type fault struct {
	Diagnostic
	file   *file
	offset int
	// node is the value at fault, if there is one.
	node *jsontree.Node
}

func fileFault(f *file, offset int, severity Severity, code, message, help string) fault {
	return fault{Diagnostic{Severity: severity, Code: code, File: f.name, Message: message, Help: help}, f, offset, nil}
}

// position puts faults in reading order and gives each its line and column, in one pass over
// each file however many there are.
func position(faults []fault) []Diagnostic {
	slices.SortStableFunc(faults, func(a, b fault) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.offset, b.offset))
	})
	diagnostics := make([]Diagnostic, len(faults))
	var offset, line, column int
	for i, f := range faults {
		if i == 0 || f.file != faults[i-1].file {
			offset, line, column = 0, 1, 1
		}
		for text := f.file.text; offset < min(f.offset, len(text)); offset++ {
			switch c := text[offset]; {
			case c == '\n', c == '\r' && offset+1 < len(text) && text[offset+1] != '\n':
				line, column = line+1, 1
			case utf8.RuneStart(c):
				column++
			}
		}
		diagnostics[i] = f.Diagnostic
		diagnostics[i].Line, diagnostics[i].Column = line, column
		diagnostics[i].Excerpt = excerptAt(f.file.text, min(offset, len(f.file.text)))
	}
	return diagnostics
}

// quote shows an author's value in a message, cut short if it is long.
func quote(s string) string {
	if utf8.RuneCountInString(s) > 60 {
		return fmt.Sprintf("%.57q...", s)
	}
	return fmt.Sprintf("%q", s)
}
