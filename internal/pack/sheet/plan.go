// Package sheet takes a pack's collections and its text to CSV and back. Columns come from the
// schema. An import only plans its edits, so that they can be reviewed before anything is saved.
package sheet

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// A Plan is what importing a sheet would do. It never removes a document.
type Plan struct {
	Edits    []*Edit
	Problems []Problem
	// Rows counts those that are not blank, and Absent the collection's documents that have none.
	Rows, Absent int
	// Conflicts counts the problems that a [Resolution] settles.
	Conflicts int
	// Language is set for translations.
	Language string

	resolution Resolution
	table      *table
	// blocked holds the places that have a blocking problem.
	blocked map[Place]bool
}

func newPlan(resolution Resolution) *Plan {
	return &Plan{resolution: resolution, table: &table{maxRows: MaxRows, columns: map[string]int{}}, blocked: map[Place]bool{}}
}

// An Edit adds or changes one document.
type Edit struct {
	// Address has no key, and Before is nil, for a new document.
	pack.Address
	Before  *pack.Document
	After   *jsontree.Node
	Changes []diff.Change

	row int
	// cells says where the sheet has the value at each JSON pointer.
	cells map[string]Place
}

// A Resolution settles a cell that was edited in the sheet and, since the export, in the draft too.
type Resolution int

// Ask makes each such cell a blocking problem.
const (
	Ask Resolution = iota
	KeepDraft
	UseSheet
)

// A Level says how much a problem matters.
type Level int

// The levels, gravest first.
const (
	// Blocking keeps the whole sheet from being imported.
	Blocking Level = iota
	// Error can be imported, and then keeps the draft from being published.
	Error
	Warning
)

// A Problem is something wrong with a sheet, or worth knowing before it is applied.
type Problem struct {
	Place
	Level         Level
	Message, Help string
}

// A Place is a cell, a row, a column or, if it is the zero value, the whole sheet.
type Place struct {
	// Row and Column count from 1.
	Row, Column int
	Heading     string
}

// Letters names the column as a spreadsheet does: A to Z, then AA.
func (p Place) Letters() (letters string) {
	for n := p.Column; n > 0; n = (n - 1) / 26 {
		letters = string(rune('A'+(n-1)%26)) + letters
	}
	return letters
}

// String gives the place as "row 7, column D (hp)".
func (p Place) String() string {
	var parts []string
	if p.Row > 0 {
		parts = append(parts, fmt.Sprint("row ", p.Row))
	}
	if p.Column > 0 {
		parts = append(parts, "column "+p.Letters())
	}
	if p.Heading == "" {
		return strings.Join(parts, ", ")
	}
	return fmt.Sprintf("%s (%.80s)", strings.Join(parts, ", "), p.Heading)
}

// Blocked reports whether any problem keeps the sheet from being imported.
func (p *Plan) Blocked() bool {
	return len(p.blocked) > 0
}

// Hash is the same for two plans only if they make the same changes to the same versions.
func (p *Plan) Hash() string {
	sum := sha256.New()
	for _, e := range p.Edits {
		_, _ = fmt.Fprintf(sum, "%q %q %s\n", e.Address, pack.HashOf(e.Before), e.After.Compact())
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

// Note adds an error that a check found in the edited pack. The edit is that of the document at
// fault, or nil if the sheet leaves that alone.
func (p *Plan) Note(e *Edit, d pack.Diagnostic) {
	if e == nil {
		p.report(Error, Place{}, strings.TrimSuffix(d.File, ".json")+": "+d.Message, d.Help)
		return
	}
	at := Place{Row: e.row}
	for pointer := d.Pointer; pointer != ""; pointer = pointer[:max(strings.LastIndexByte(pointer, '/'), 0)] {
		if cell, ok := e.cells[pointer]; ok {
			if at = cell; pointer != d.Pointer {
				d.Message = diff.FieldAt(d.Pointer) + ": " + d.Message
			}
			break
		}
	}
	switch {
	case p.blocked[at]: // A cell that could not be read would be reported again, as missing.
	case e.Before == nil && d.Pointer == jsontree.Step(idColumn):
		p.report(Blocking, at, d.Message, "correct the id, or delete the row if it is a total or a note")
	default:
		p.report(Error, at, d.Message, d.Help)
	}
}

// Gravest returns at most that many problems, by level and then by place.
func (p *Plan) Gravest(most int) []Problem {
	sorted := slices.SortedStableFunc(slices.Values(p.Problems), func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(a.Row, b.Row), cmp.Compare(a.Column, b.Column))
	})
	return sorted[:min(most, len(sorted))]
}

func (p *Plan) report(level Level, at Place, message, help string) {
	if p.Problems = append(p.Problems, Problem{at, level, message, help}); level == Blocking {
		p.blocked[at] = true
	}
}

// conflict reports one, and says whether the sheet's value is to be used.
func (p *Plan) conflict(at Place, message string) bool {
	p.Conflicts++
	switch p.resolution {
	case KeepDraft:
		p.report(Warning, at, message, "the cell is not imported")
	case UseSheet:
		p.report(Warning, at, message, "the cell is imported all the same")
	default:
		p.report(Blocking, at, message, "choose between the draft and the sheet, or export again")
	}
	return p.resolution == UseSheet
}

// brief shows a cell's text in a message.
func brief(text string) string {
	if text == "" {
		return "nothing"
	}
	if short := fmt.Sprintf("%.60s", text); short != text {
		text = short + "…"
	}
	return "“" + text + "”"
}
