package sheet

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// A Dialect is a way to separate cells, and the decimal mark that goes with it.
type Dialect rune

// Spreadsheets use semicolons in the languages that write a decimal comma.
const (
	Commas     Dialect = ','
	Semicolons Dialect = ';'
	tabs       Dialect = '\t'
)

// A writer makes a file that Excel opens as UTF-8, and in which nothing runs as a formula.
type writer struct {
	dialect Dialect
	file    bytes.Buffer
	csv     *csv.Writer
	row     []string
}

func newWriter(dialect Dialect, headings ...string) *writer {
	w := &writer{dialect: dialect}
	w.file.WriteString("\uFEFF")
	w.csv = csv.NewWriter(&w.file)
	w.csv.Comma, w.csv.UseCRLF = rune(dialect), true
	w.text(headings...)
	w.endRow()
	return w
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (w *writer) text(cells ...string) {
	for _, cell := range cells {
		w.row = append(w.row, guard(lineEnds.Replace(cell)))
	}
}

// literal takes a JSON number, true or false, which a spreadsheet should read as such.
func (w *writer) literal(text string) { w.row = append(w.row, w.dialect.spell(text)) }

func (d Dialect) spell(literal string) string {
	if d == Semicolons {
		return strings.Replace(literal, ".", ",", 1)
	}
	return literal
}

func (w *writer) endRow() {
	_ = w.csv.Write(w.row) // A buffer takes everything.
	w.row = w.row[:0]
}

func (w *writer) bytes() []byte {
	w.csv.Flush()
	return w.file.Bytes()
}

// Table writes any rows as a sheet. A cell is a string or a float64, and a short row is padded.
func Table(headings []string, rows [][]any) []byte {
	w := newWriter(Commas, headings...)
	for _, row := range rows {
		for _, cell := range row {
			if number, ok := cell.(float64); ok {
				w.literal(strconv.FormatFloat(math.Round(number*1e6)/1e6, 'f', -1, 64))
			} else {
				w.text(fmt.Sprint(cell))
			}
		}
		w.text(make([]string, len(headings)-len(row))...)
		w.endRow()
	}
	return w.bytes()
}

const formulaSigns = `=+\-@＝＋－＠`

var (
	// notPlain matches what a spreadsheet would run, trim, or turn into a number, a date or a truth value.
	notPlain = regexp.MustCompile(`(?i)^(?:['\s\pZ\pC` + formulaSigns + `]|(?:[$(.]*\d[\d .,:/%)e+-]*(?:[ap]m)?|true|false|` +
		`(?:\d+[ /-]?)?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:t|ch|il|e|y)?[ /-]?\d+)$)`)
	// A spreadsheet that expects another separator starts a cell at these, whatever the quotes say.
	inner        = regexp.MustCompile(`([,;\t\n])('*"*[` + formulaSigns + `])`)
	guardedInner = regexp.MustCompile(`([,;\t\n])'('*"*[` + formulaSigns + `])`)
)

// guard keeps text as text, with the apostrophe that spreadsheets use for that.
func guard(text string) string {
	if strings.ContainsAny(text, ",;\t\n") {
		text = inner.ReplaceAllString(text, "$1'$2")
	}
	if notPlain.MatchString(text) {
		return "'" + text
	}
	return text
}

// unguard undoes guard, and trims a cell that has none. An apostrophe that guard would not have
// added stays, so "'Tis" needs no care from whoever types it.
func unguard(cell string) string {
	if rest, ok := strings.CutPrefix(strings.TrimLeftFunc(cell, unicode.IsSpace), "'"); ok && notPlain.MatchString(rest) {
		cell = rest
	} else {
		cell = strings.TrimSpace(cell)
	}
	if strings.Contains(cell, "'") {
		cell = guardedInner.ReplaceAllString(cell, "$1$2")
	}
	return cell
}
