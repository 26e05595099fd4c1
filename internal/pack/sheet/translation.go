package sheet

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const sourceColumn, translationColumn = "source", "translation"

// ExportTranslations returns a row for each text, with a column to fill in for one language.
func ExportTranslations(texts []Text, own, language string, dialect Dialect) []byte {
	w := newWriter(dialect, "document", "field", "context", sourceColumn+" ("+own+")", translationColumn+" ("+language+")", keyColumn, versionColumn)
	var document string
	for i, t := range texts {
		if i == 0 || t.Document != texts[i-1].Document {
			c := schema.Content().Collection(t.Document.Collection)
			if document = words.Capital(c.GetNoun()); !c.Single {
				document += ": " + t.Document.Label().Title
			}
		}
		w.text(document, t.Field, t.Context(), t.Source, t.In(language), t.key(), stamp(sourceColumn, t.Source, translationColumn, t.In(language)))
		w.endRow()
	}
	return w.bytes()
}

func (t Text) key() string { return t.Document.String() + "#" + t.Pointer }

// taggedHeading matches one such as "translation (pt-br)".
var taggedHeading = regexp.MustCompile(`(?i)^(source|translation)[\s\pZ_]*[(（]?([a-z]{2,3}(?:[-_][a-z0-9]{2,8}){0,3})[)）]?$`)

// ImportTranslations plans to take back a sheet of translations, in the language that its heading
// names. It keeps every other language, and an empty cell removes nothing.
func ImportTranslations(source *pack.Source, data []byte, resolution Resolution) *Plan {
	p, plain := newPlan(resolution), vocabularyOf(sourceColumn, translationColumn, keyColumn, versionColumn, "document", "field", "context")
	known := vocabulary{plain.names, func(heading string) string { return plain.name(taggedHeading.ReplaceAllString(heading, "$1")) }}
	if !p.read(data, known) || !p.findLanguage(Language(source)) {
		return p
	}
	in := translator{p, map[string]Text{}, map[string][]Text{}, map[string]int{}, map[*pack.Document]*Edit{}}
	for _, t := range Texts(source, "") {
		twins := t.Document.String() + "#" + shortHash(fold(t.Source))
		in.byKey[t.key()], in.bySource[twins] = t, append(in.bySource[twins], t)
	}
	for _, r := range p.table.rows {
		in.take(r)
	}
	edits := p.Edits
	p.Edits = nil
	for _, e := range edits {
		p.add(e)
	}
	return p
}

func (p *Plan) findLanguage(own string) bool {
	at := p.table.place(row{}, translationColumn)
	_, keyed := p.table.columns[keyColumn]
	switch found := taggedHeading.FindStringSubmatch(at.Heading); {
	case found == nil:
		p.report(Blocking, at, `no heading names the language, as "translation (de)" would`, "start from an export of translations")
	case !keyed:
		p.report(Blocking, Place{}, "the sheet has no _key column, so nothing says where each text goes", "keep that column as it was exported")
	case Tag(found[2]) == own:
		p.report(Blocking, at, "that is the language which the pack is written in", "edit its text in the console, or in a collection's sheet")
	default:
		p.Language = Tag(found[2])
	}
	return p.Language != ""
}

// A translator lays rows over a pack's texts.
type translator struct {
	*Plan
	byKey map[string]Text
	// bySource finds texts by their document and the hash of their source.
	bySource map[string][]Text
	// taken gives the row that has translated each text.
	taken map[string]int
	edits map[*pack.Document]*Edit
}

func (in translator) take(r row) {
	cell, _ := in.table.cell(r, translationColumn)
	if strings.TrimSpace(cell) == "" {
		return
	}
	at, v := in.table.place(r, translationColumn), in.versionOf(r)
	t, sameSource := in.find(r, v)
	if t.Document == nil {
		in.report(Warning, in.table.place(r, keyColumn), "the draft has no such text, so "+brief(cell)+" is not imported", "it may have been deleted since the export")
		return
	}
	// A translator may mean a no-break space, which fold would take for a plain one.
	current := t.In(in.Language)
	untouched := v.had(translationColumn, cell) && fold(cell) != fold(current)
	switch same := strings.TrimSpace(cell) == strings.TrimSpace(lineEnds.Replace(current)); {
	case same && !sameSource:
		in.report(Warning, at, "the source has changed to "+brief(t.Source)+" since the export", "check that the translation still fits")
	case same:
	case untouched:
		in.report(Warning, at, "the draft's translation has changed to "+brief(current)+" since the export", "the sheet has no edit there, so the draft's change stays")
	case in.taken[t.key()] > 0:
		in.report(Blocking, at, fmt.Sprintf("row %d translates the same text", in.taken[t.key()]), "delete one of them")
	case sheetError.MatchString(cell):
		in.report(Blocking, at, failedFormula.message, failedFormula.help)
	case in.lostLetters(at, cell, current):
	case !sameSource && !in.conflict(at, "the source has changed to "+brief(t.Source)+" since the export, so "+brief(cell)+" may no longer fit"):
	case sameSource && v != nil && !v.had(translationColumn, current) &&
		!in.conflict(at, fmt.Sprintf("the draft has changed to %s since the export, and the sheet to %s", brief(current), brief(cell))):
	default:
		in.set(t, at, cell)
	}
}

// find returns a row's text, and whether its source is still as it was exported. It follows a text
// that has moved within its document, as a line does when another is put before it.
func (in translator) find(r row, v version) (t Text, sameSource bool) {
	key, _ := in.table.cell(r, keyColumn)
	exported := v[shortHash(sourceColumn)]
	if source, _ := in.table.cell(r, sourceColumn); exported == "" && source != "" {
		exported = shortHash(fold(source))
	}
	if t = in.byKey[key]; exported == "" || t.Document != nil && shortHash(fold(t.Source)) == exported {
		return t, true
	}
	document, _, _ := strings.Cut(key, "#")
	if moved := in.bySource[document+"#"+exported]; len(moved) == 1 {
		return moved[0], true
	}
	return t, false
}

func (in translator) set(t Text, at Place, translation string) {
	e := in.edits[t.Document]
	if e == nil {
		e = &Edit{Address: t.Document.Address, Before: t.Document, After: t.Document.Tree(), row: at.Row, cells: map[string]Place{}}
		in.edits[t.Document], in.Edits = e, append(in.Edits, e)
	}
	// The text was found at that pointer, so there is a place for it.
	e.After, _ = e.After.With(withWording(t.value, t.language, in.Language, translation), jsontree.Steps(t.Pointer)...)
	e.cells[t.Pointer], in.taken[t.key()] = at, at.Row
	change := diff.Change{Pointer: t.Pointer, Field: t.Field, To: diff.Show(jsontree.Text(translation))}
	if old := t.In(in.Language); old != "" {
		change.From = diff.Show(jsontree.Text(old))
	}
	e.Changes = append(e.Changes, change)
}
