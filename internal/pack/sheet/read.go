package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/waystone-games/waystone/internal/pack"
)

// The limits of a sheet. MaxRows does not count blank ones.
const (
	MaxBytes = 8 << 20
	MaxRows  = 50_000
	maxCells = 3_000_000
	// maxColumns is of those that have a heading.
	maxColumns = 1000
	// The headings are looked for in this many rows, of the file's first bytes.
	headingRows, headingBytes = 10, 64 << 10
)

// A table is a file that has been split into cells.
type table struct {
	maxRows int
	// bare, if it is set, is the heading of a file that has one column and no heading.
	bare    string
	dialect Dialect
	// narrow means that the file may be in an encoding that lacks most of Unicode.
	narrow bool
	head   row
	rows   []row
	// columns finds each known heading's cells, from 0.
	columns map[string]int
}

type row struct {
	number int
	cells  []string
}

// cell also reports whether the sheet has the column, and the row reaches it.
func (t *table) cell(r row, name string) (string, bool) {
	if i, ok := t.columns[name]; ok && i < len(r.cells) {
		return r.cells[i], true
	}
	return "", false
}

func (t *table) place(r row, name string) Place {
	if i, ok := t.columns[name]; ok {
		return Place{r.number, i + 1, t.head.cells[i]}
	}
	return Place{Row: r.number}
}

// A vocabulary knows the headings that a sheet may have.
type vocabulary struct {
	names []string
	// name returns the one that a heading stands for, or "".
	name func(heading string) string
}

var headingNoise = regexp.MustCompile(`[\s\pZ\pC_.\-›]+`)

// vocabularyOf takes names in any case, and with any spacing: "Weapon damage" is weaponDamage.
func vocabularyOf(names ...string) vocabulary {
	loose := func(heading string) string {
		return headingNoise.ReplaceAllString(strings.ToLower(norm.NFKC.String(heading)), "")
	}
	spellings := map[string]string{}
	// Of two that differ only in that way, such as a field "key" and _key, the first takes the loose spellings.
	for _, name := range slices.Backward(names) {
		spellings[loose(name)] = name
	}
	for _, name := range names {
		spellings[name] = name
	}
	return vocabulary{names, func(heading string) string {
		if name, ok := spellings[heading]; ok {
			return name
		}
		return spellings[loose(heading)]
	}}
}

// read fills in the plan's table, and reports whether the rows are fit to be imported.
func (p *Plan) read(data []byte, known vocabulary) bool {
	text := p.decode(data)
	if p.Blocked() {
		return false
	}
	text, dialects := declaredDialect(text)
	if !p.findHeadings(text, dialects, known) {
		return false
	}
	if strings.Count(text, string(p.table.dialect)) > maxCells {
		p.report(Blocking, Place{}, fmt.Sprintf("the file has more than %d cells", maxCells), "delete the unused rows and columns, or import it in parts")
		return false
	}
	p.readRows(text)
	p.nameColumns(known)
	p.Rows = len(p.table.rows)
	return !p.Blocked()
}

const saveAsCSV = "save the sheet as CSV UTF-8"

func (p *Plan) decode(data []byte) string {
	switch begins := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }; {
	case len(data) > MaxBytes:
		p.report(Blocking, Place{}, fmt.Sprintf("the file is larger than %d MiB", MaxBytes>>20), "import it in parts, each with the headings")
		return ""
	case begins("PK\x03\x04"), begins("\xD0\xCF\x11\xE0"):
		p.report(Blocking, Place{}, "this is a workbook, such as an .xlsx, and not a CSV file", saveAsCSV)
		return ""
	}
	marked := bytes.HasPrefix(data, []byte("\uFEFF")) || bytes.HasPrefix(data, []byte("\xFF\xFE")) || bytes.HasPrefix(data, []byte("\xFE\xFF"))
	var unmarked transform.Transformer = transform.Nop
	if !marked && !utf8.Valid(data) {
		unmarked = charmap.Windows1252.NewDecoder()
		p.report(Warning, Place{}, "the file is not Unicode, so it is read as Windows-1252", "if any letter looks wrong, "+saveAsCSV)
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unmarked), data)
	if err != nil || !utf8.Valid(decoded) || bytes.IndexByte(decoded, 0) >= 0 {
		p.report(Blocking, Place{}, "the file is not text in UTF-8, UTF-16 or Windows-1252", saveAsCSV)
	}
	// Text that is all ASCII comes out the same in any encoding.
	p.table.narrow = !marked && (!utf8.Valid(data) || utf8.RuneCount(data) == len(data))
	return lineEnds.Replace(strings.TrimRight(strings.TrimLeft(string(decoded), "\uFEFF"), "\x1A"))
}

var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([,;\t|])"?[,;\t]*\n`)

// declaredDialect takes off Excel's "sep=" line, which it does not show as a row.
func declaredDialect(text string) (string, []Dialect) {
	if found := separatorLine.FindStringSubmatch(text); found != nil {
		return text[len(found[0]):], []Dialect{Dialect(found[1][0])}
	}
	return text, []Dialect{Commas, Semicolons, tabs, '|'}
}

// scan yields the rows that are not blank until it is told to stop, or meets one that is malformed.
func scan(text string, dialect Dialect, yield func(row) bool) (malformed Place) {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = rune(dialect), -1, dialect != tabs
	// A row's number is that of its line, less the line breaks within the cells above it.
	for breaks := 0; ; {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return Place{}
		}
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			return Place{Row: syntax.StartLine - breaks, Column: len(cells) + 1}
		}
		line, _ := r.FieldPos(0)
		next, blank := row{line - breaks, cells}, true
		for i, cell := range cells {
			breaks += strings.Count(cell, "\n")
			cells[i] = unguard(cell)
			blank = blank && cells[i] == ""
		}
		if !blank && !yield(next) {
			return Place{}
		}
	}
}

// findHeadings takes the separator and the row that give the most known headings. So a title above them does no harm.
func (p *Plan) findHeadings(text string, dialects []Dialect, known vocabulary) bool {
	most := 0
	for _, dialect := range dialects {
		seen := 0
		scan(text[:min(len(text), headingBytes)], dialect, func(r row) bool {
			names := map[string]bool{}
			for _, cell := range r.cells {
				names[known.name(cell)] = true
			}
			// In a bare list, a player may be called as a column is.
			amidList := p.table.bare != "" && seen > 0 && len(r.cells) == 1
			if delete(names, ""); len(names) > most && !amidList {
				most, p.table.dialect, p.table.head = len(names), dialect, r
			}
			seen++
			return seen < headingRows
		})
	}
	switch {
	case strings.TrimSpace(text) == "":
		p.report(Blocking, Place{}, "the file is empty", "start from an export")
	case most == 0 && p.table.bare != "":
		most, p.table.dialect, p.table.head = 1, dialects[0], row{cells: []string{p.table.bare}}
	case most == 0:
		p.report(Blocking, Place{}, "no row has the headings, such as "+strings.Join(known.names[:min(3, len(known.names))], ", "), "start from an export, and keep its first row")
	}
	return most > 0
}

func (p *Plan) readRows(text string) {
	t := p.table
	malformed := scan(text, t.dialect, func(r row) bool {
		switch {
		case r.number <= t.head.number, slices.Equal(r.cells, t.head.cells):
		case slices.ContainsFunc(r.cells[min(len(t.head.cells), len(r.cells)):], func(cell string) bool { return cell != "" }):
			p.report(Blocking, Place{Row: r.number}, "the row has more cells than there are headings", fmt.Sprintf("put quotes around any cell that holds %q", t.dialect))
		default:
			t.rows = append(t.rows, r)
		}
		return len(t.rows)+len(p.Problems) <= t.maxRows
	})
	if len(t.rows) > t.maxRows {
		p.report(Blocking, Place{}, fmt.Sprintf("the sheet has more than %d rows", t.maxRows), "import it in parts, each with the headings")
	}
	if malformed.Row > 0 {
		p.report(Blocking, malformed, "a quote is out of place, or is never closed", `put quotes around the whole cell, and write each quote within it twice`)
	}
}

func (p *Plan) nameColumns(known vocabulary) {
	t := p.table
	used := make([]bool, len(t.head.cells))
	for _, r := range t.rows {
		for i, cell := range r.cells[:min(len(used), len(r.cells))] {
			used[i] = used[i] || cell != ""
		}
	}
	for i, heading := range t.head.cells {
		name, at := known.name(heading), Place{Column: i + 1, Heading: heading}
		switch first, repeated := t.columns[name]; {
		case i >= maxColumns && (heading != "" || used[i]):
			p.report(Blocking, Place{}, fmt.Sprintf("the sheet has more than %d columns", maxColumns), "delete those that are not the export's")
			return
		case repeated:
			p.report(Blocking, at, "column "+Place{Column: first + 1}.Letters()+" is for "+name+" too", "delete one of them, or change its heading")
		case name != "":
			t.columns[name] = i
		case heading != "":
			p.report(Warning, at, "no field has this heading, so the column is not imported", pack.Suggest(heading, known.names, ""))
		case used[i]:
			p.report(Warning, at, "the column has no heading, so it is not imported", "")
		}
	}
}

// lostLetters reports a cell that holds what is left of a text after a trip through a narrow encoding.
func (p *Plan) lostLetters(at Place, cell, text string) bool {
	if !strings.ContainsAny(cell, "?\uFFFD") {
		return false
	}
	narrowed := strings.Map(func(r rune) rune {
		if _, ok := charmap.Windows1252.EncodeRune(r); !ok {
			return '?'
		}
		return r
	}, text)
	lost := strings.Contains(cell, "\uFFFD") || p.table.narrow && narrowed != text && fold(narrowed) == fold(cell)
	if lost {
		p.report(Blocking, at, brief(cell)+" has lost letters that the file's encoding lacks", saveAsCSV)
	} else if p.table.narrow && strings.Contains(cell, "???") {
		p.report(Warning, at, brief(cell)+" may have lost letters that the file's encoding lacks", "if so, "+saveAsCSV)
	}
	return lost
}
