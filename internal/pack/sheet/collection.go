package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

const (
	// Excel breaks a cell of more than 32,767 characters, and the guards need some room.
	longestCell = 30_000
	// tooLong stands in for such a value, which an import then leaves alone.
	tooLong = "(too long for a cell)"
)

// Export returns a collection with a row for each document.
func Export(source *pack.Source, c *schema.Collection, dialect Dialect) []byte {
	columns := columnsOf(manifestOf(source), c)
	w := newWriter(dialect, headingsOf(columns)...)
	for _, doc := range source.In(c.GetPath()) {
		tree := doc.Tree()
		var pairs []string
		for _, col := range columns {
			value := col.in(tree)
			text := col.show(value)
			switch pairs = append(pairs, col.name, text); {
			case len(text) > longestCell && len(utf16.Encode([]rune(text))) > longestCell:
				w.text(tooLong)
			case col.isLiteral(value):
				w.literal(text)
			default:
				w.text(text)
			}
		}
		w.text(doc.Key, stamp(pairs...))
		w.endRow()
	}
	return w.bytes()
}

// isLiteral reports whether a value is a number or a truth value, in a column of those.
func (c column) isLiteral(n *jsontree.Node) bool {
	return n != nil && (n.Kind == jsontree.Number && (c.kind == asWhole || c.kind == asDecimal) || n.Kind == jsontree.Bool && c.kind == asTruth)
}

func headingsOf(columns []column) (names []string) {
	for _, c := range columns {
		names = append(names, c.name)
	}
	return append(names, keyColumn, versionColumn)
}

// Import plans to take in a sheet of a collection. It changes only the cells that were edited since
// the export, and adds a document for each row that is for none.
func Import(source *pack.Source, c *schema.Collection, data []byte, resolution Resolution) *Plan {
	p, columns := newPlan(resolution), columnsOf(manifestOf(source), c)
	if !p.read(data, vocabularyOf(headingsOf(columns)...)) {
		return p
	}
	columns = slices.DeleteFunc(columns, func(c column) bool { _, ok := p.table.columns[c.name]; return !ok })
	for _, m := range p.match(c, source.In(c.GetPath())) {
		e := &Edit{Address: pack.Address{Collection: c.GetPath()}, Before: m.doc, row: m.number, cells: map[string]Place{}}
		if m.doc != nil {
			e.Address = m.doc.Address
		}
		before := cmp.Or(m.tree, &jsontree.Node{Kind: jsontree.Object})
		if e.After = p.edited(m, columns, before); e.After == before {
			continue
		}
		for _, col := range columns {
			e.cells[pointerOf(col.steps(e.After))] = p.table.place(m.row, col.name)
		}
		e.Changes = diff.Of(before, e.After)
		p.add(e)
	}
	return p
}

// add refuses a document that could not be stored and read again.
func (p *Plan) add(e *Edit) {
	text := e.After.Compact()
	if len(text) > pack.MaxDocumentBytes {
		p.report(Blocking, Place{Row: e.row}, "the document would be larger than 1 MiB", "shorten it")
	} else if _, err := jsontree.Parse(text); err != nil {
		p.report(Blocking, Place{Row: e.row}, err.Error(), "simplify it")
	} else {
		p.Edits = append(p.Edits, e)
	}
}

// edited returns the document with a row's edits, or the same node if it has none.
func (p *Plan) edited(m match, columns []column, before *jsontree.Node) *jsontree.Node {
	after := before
	var outdated []string
	for _, col := range columns {
		cell, reached := p.table.cell(m.row, col.name)
		stored := col.in(before)
		current := col.show(stored)
		asExported := fold(cell) == fold(current) || col.isLiteral(stored) && cell == p.table.dialect.spell(current)
		if !reached || asExported || cell == tooLong && m.doc != nil {
			continue
		}
		at := p.table.place(m.row, col.name)
		value, failed := col.parse(cell, p.table.dialect)
		if failed == nil && fold(col.show(value)) == fold(current) {
			continue
		}
		switch {
		case m.version.had(col.name, cell), failed == nil && m.version.had(col.name, col.show(value)):
			outdated = append(outdated, col.name)
		case cell == tooLong:
			p.report(Blocking, at, "the value was too long to export, so it cannot be copied", "empty the cell, or duplicate the document in the console")
		case failed != nil:
			p.report(Blocking, at, failed.message, failed.help)
		case p.lostLetters(at, cell, current):
		case m.version != nil && !m.version.had(col.name, current) &&
			!p.conflict(at, fmt.Sprintf("the draft has changed to %s since the export, and the sheet to %s", brief(current), brief(cell))):
		default:
			if next, err := col.set(after, value); err != nil {
				p.report(Blocking, at, "the document has no room for it: "+err.Error(), "correct the document in the console first")
			} else {
				after = next
			}
		}
	}
	if len(outdated) > 0 {
		p.report(Warning, Place{Row: m.number}, "the draft has changed "+strings.Join(outdated, ", ")+" since the export", "the sheet has no edit there, so the draft's change stays")
	}
	return after
}
