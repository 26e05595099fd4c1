package sheet

import (
	"fmt"
	"slices"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

const idColumn = "id"

// A target is a document that a row can be for. The zero value is a new one.
type target struct {
	doc  *pack.Document
	tree *jsontree.Node
}

func (t target) id() string { return textOf(t.tree.Get(idColumn)) }

// A match is a row and its document.
type match struct {
	row
	target
	// version is nil unless the row was exported from that document.
	version version
}

// A matcher finds each row's document, so that no row changes an id and no two are for the same.
type matcher struct {
	*Plan
	collection  *schema.Collection
	byKey, byID map[string]target
	// claimed and added give the row of each document, and of each new id.
	claimed map[*pack.Document]int
	added   map[string]int
}

func (p *Plan) match(c *schema.Collection, documents []*pack.Document) (matches []match) {
	m := matcher{p, c, map[string]target{}, map[string]target{}, map[*pack.Document]int{}, map[string]int{}}
	for _, doc := range slices.Backward(documents) {
		t := target{doc, doc.Tree()}
		m.byKey[doc.Key], m.byID[t.id()] = t, t
	}
	delete(m.byID, "")
	if !m.identifiesRows(len(documents)) {
		return nil
	}
	// A row that was copied to make a new document has the key of the original, which goes first.
	var others []match
	for _, r := range p.table.rows {
		if found := m.find(r); found.doc == nil {
			others = append(others, found)
		} else if m.claim(found) {
			matches = append(matches, found)
		}
	}
	for _, other := range others {
		if found, ok := m.place(other); ok {
			matches = append(matches, found)
		}
	}
	slices.SortFunc(matches, func(a, b match) int { return a.number - b.number })
	p.Absent = len(documents) - len(m.claimed)
	return matches
}

func (m matcher) needsID() bool {
	f := m.collection.Message.Field(idColumn)
	return f != nil && f.GetRequired()
}

func (m matcher) identifiesRows(documents int) bool {
	_, keyed := m.table.columns[keyColumn]
	_, named := m.table.columns[idColumn]
	switch {
	case m.collection.Single && len(m.table.rows) > 1:
		m.report(Blocking, Place{Row: m.table.rows[1].number}, "a pack has one "+m.collection.GetNoun()+", so its sheet has one row", "delete the others")
		return false
	case m.collection.Single, keyed:
	case m.needsID() && !named:
		m.report(Blocking, Place{}, "the sheet has no id column, so nothing says which "+m.collection.GetNoun()+" a row is for", "start from an export of this collection")
		return false
	case !m.needsID() && documents > 0:
		m.report(Warning, Place{}, "the sheet has no _key column, so each row with no id is added", "to change what is there, start from an export")
	}
	return true
}

// find returns a row's document, if the row still names it as the export did.
func (m matcher) find(r row) match {
	v := m.versionOf(r)
	id, named := m.table.cell(r, idColumn)
	key, _ := m.table.cell(r, keyColumn)
	if m.collection.Single {
		key = m.collection.Name()
	}
	if t := m.byKey[key]; t.doc != nil && (!named || fold(id) == fold(t.id()) || v.had(idColumn, id)) {
		return match{r, t, v}
	}
	if !v.had(idColumn, id) {
		v = nil
	}
	return match{r, m.byID[id], v}
}

func (m matcher) claim(found match) bool {
	first, taken := m.claimed[found.doc]
	if !taken {
		m.claimed[found.doc] = found.number
		return true
	}
	help := "delete one of them, or give this one a new id"
	if found.id() == "" {
		help = "to add a copy, empty its _key"
	}
	m.report(Blocking, Place{Row: found.number}, fmt.Sprintf("row %d is for %s too", first, brief(found.doc.Label().Title)), help)
	return false
}

// place takes a row that is for no document as it stands.
func (m matcher) place(r match) (match, bool) {
	id, _ := m.table.cell(r.row, idColumn)
	key, _ := m.table.cell(r.row, keyColumn)
	if m.collection.Single {
		key = m.collection.Name()
	}
	at, origin := m.table.place(r.row, idColumn), m.byKey[key]
	unclaimed := origin.doc != nil && m.claimed[origin.doc] == 0
	switch first := m.added[id]; {
	case unclaimed && origin.id() != "":
		m.claimed[origin.doc] = r.number
		m.report(Blocking, at, fmt.Sprintf("a sheet cannot change the id %s, which other documents may use", brief(origin.id())),
			"use Rename in the console, or empty the row's _key to add it as a new "+m.collection.GetNoun())
	case id == "" && m.needsID():
		m.report(Blocking, at, "the row has no id", "give it one, or delete the row")
	case id != "" && first > 0:
		m.report(Blocking, at, fmt.Sprintf("row %d has the id %s too", first, brief(id)), "delete one of them, or give this one another id")
	case unclaimed:
		m.added[id], m.claimed[origin.doc] = r.number, r.number
		return match{r.row, origin, m.versionOf(r.row)}, true
	default:
		if m.added[id] = r.number; key != "" && origin.doc == nil && !m.collection.Single {
			m.report(Warning, Place{Row: r.number}, "the row was exported from "+brief(key)+", which the draft does not have, so it is added", "if that was deleted on purpose, delete the row")
		}
		return match{row: r.row}, true
	}
	return r, false
}
