package controls_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/suite"
)

// wantRoundTrip saves a document untouched, from its form and from its JSON.
func wantRoundTrip(t *testing.T, m *schema.Message, document *jsontree.Node) {
	t.Helper()
	want := string(document.Compact())
	for _, f := range []*form.Form{newForm(m, document), form.NewJSON(document)} {
		posted, _ := untouched(t, f)
		got := f.Read(posted, "save").Document
		if got == nil {
			t.Fatalf("could not read back %s", want)
		}
		if string(got.Compact()) != want {
			t.Fatalf("an untouched form changed the document\nfrom %s\n  to %s", want, got.Compact())
		}
	}
}

const everyShape = `{
	"id": "rat", "name": {"en": "Rat", "pt-BR": "Rato"}, "story": "One.\nTwo.", "maxHp": 12, "share": 0.50,
	"shy": true, "awake": false, "tame": false, "mood": "calm", "friend": "rat", "art": "rat.svg", "gold": [1, 5],
	"tags": ["a", "b"], "parts": [{"label": "tail"}, {}], "twin": {"id": "mouse"}, "debts": {"rat": 3},
	"slots": {"head": {"weight": 2}}, "terrain": ["#.", " #"], "heights": [[1, 2], [3, 4]], "waves": [[1], []],
	"lines": ["Eek", {"en": "Hiss"}], "path": [[0, 1]], "trophy": {"weight": 1},
	"custom": {"prefab": "Rat01", "scale": 1.0, "shiny": false}
}`

func TestUntouchedFormChangesNothing(t *testing.T) {
	t.Parallel()
	m := fixture(t)
	for name, json := range map[string]string{
		"every shape":        everyShape,
		"nothing":            `{}`,
		"not an object":      `[1, 2]`,
		"order and spelling": `{"share": 1E2, "max_hp": 12.0, "$comment": "hi", "id": "rat", "a/b~c %": {"x": [null]}}`,
		"empty, not absent":  `{"id": "", "name": {}, "tags": [], "twin": {}, "debts": {}, "terrain": [], "custom": {}}`,
		"defaults spelled":   `{"maxHp": 10, "shy": false, "awake": true, "gold": [1, 2]}`,
		"nulls":              `{"id": null, "shy": null, "tags": [null], "gold": null, "coins": null, "debts": {"rat": null}}`,
		"wrong types":        `{"id": 7, "maxHp": "12", "share": "lots", "shy": "yes", "tags": "a", "gold": [1], "twin": 3, "debts": []}`,
		"unknown choices":    `{"mood": "CALM", "friend": "ghost", "art": " gone.png "}`,
		"repeats":            `{"maxHp": 1, "max_hp": 2}`,
		"two of a oneof":     `{"coins": 1, "trophy": {}}`,
		"line breaks":        `{"id": "a\nb", "story": "\n\r\nx\ry\n", "mood": "a\r", "terrain": ["a\nb"], "debts": {"a\nb": 1}}`,
		"markup and NUL":     `{"story": "</textarea><script>&amp;", "id": "\"><b>\u0000"}`,
	} {
		t.Run(name, func(t *testing.T) { wantRoundTrip(t, m, parse(t, json)) })
	}
}

func TestBundledDocumentsSurviveTheirForms(t *testing.T) {
	t.Parallel()
	for id, files := range content.Packs() {
		documents := pack.Read(files).Documents
		if len(documents) == 0 {
			t.Errorf("%s has no documents", id)
		}
		for _, doc := range documents {
			wantRoundTrip(t, schema.Content().Collection(doc.Collection).Message, parse(t, string(doc.JSON)))
		}
	}
}

// values makes JSON that is near enough to the fixture to reach every control, and wrong in every way.
func values(keys []string, depth int) *rapid.Generator[*jsontree.Node] {
	texts := rapid.OneOf(
		rapid.SampledFrom([]string{"", " ", "rat", "calm", "12", "true", "rat.svg", "\n", "a\r\nb", "<b>&lt;", "\x00"}),
		rapid.String(),
	)
	return rapid.Custom(func(t *rapid.T) *jsontree.Node {
		kinds := []jsontree.Kind{jsontree.Object, jsontree.Array, jsontree.String, jsontree.Number, jsontree.Bool, jsontree.Null}
		if depth == 0 {
			kinds = kinds[2:]
		}
		n := &jsontree.Node{Kind: rapid.SampledFrom(kinds).Draw(t, "kind")}
		switch n.Kind {
		case jsontree.Null:
			n.Text = "null"
		case jsontree.Bool:
			n.Text = rapid.SampledFrom([]string{"true", "false"}).Draw(t, "bool")
		case jsontree.Number:
			n.Text = rapid.StringMatching(`-?(0|[1-9]\d{0,20})(\.\d{1,3})?([eE][+-]?\d)?`).Draw(t, "number")
		case jsontree.String:
			n.Text = texts.Draw(t, "text")
		case jsontree.Array, jsontree.Object:
			n.Children = rapid.SliceOfN(values(keys, depth-1), 0, 4).Draw(t, "children")
			for _, child := range n.Children {
				if n.Kind == jsontree.Object {
					child.Key = rapid.OneOf(rapid.SampledFrom(keys), texts).Draw(t, "key")
				}
			}
		}
		return n
	})
}

func TestAnyDocumentSurvivesItsForm(t *testing.T) {
	t.Parallel()
	m := fixture(t)
	keys := []string{"label", "weight", "en", "prefab", "scale", "shiny", "max_hp"}
	for _, f := range m.Fields {
		keys = append(keys, f.Key())
	}
	documents := rapid.Custom(func(t *rapid.T) *jsontree.Node {
		document := &jsontree.Node{Kind: jsontree.Object}
		for _, f := range rapid.Permutation(m.Fields).Draw(t, "order")[:8] {
			member := values(keys, 3).Draw(t, f.Key())
			member.Key = f.Key()
			document.Children = append(document.Children, member)
		}
		return document
	})
	for seed := range suite.Size(100, 500) {
		document := documents.Example(seed)
		wantRoundTrip(t, m, document)

		// Whatever a button makes must survive too.
		f := newForm(m, document)
		if posted, buttons := untouched(t, f); len(buttons) > 0 {
			before := document.Compact()
			wantRoundTrip(t, m, parse(t, string(f.Read(posted, buttons[seed%len(buttons)]).Document.Compact())))
			if !slices.Equal(document.Compact(), before) {
				t.Fatalf("seed %d: a button changed the tree that the form was made from", seed)
			}
		}
	}
}
