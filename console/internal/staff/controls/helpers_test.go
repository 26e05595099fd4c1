package controls_test

import (
	"bytes"
	_ "embed"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/waystone-games/waystone/console/internal/staff/controls"
	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/pack/schema/schematest"
)

//go:embed testdata/fixture.proto
var fixtureSource string

// declared is a pack with three custom fields for a message, and one monster for mods to patch.
func declared(m *schema.Message) form.Pack {
	return form.Pack{
		Language:    "en",
		Collections: schema.Content().Collections,
		Document: func(_ *schema.Collection, id string) *jsontree.Node {
			rat, _ := jsontree.Parse([]byte(`{"id": "rat", "hp": 12, "pattern": ["gnaw"]}`))
			return map[string]*jsontree.Node{"rat": rat}[id]
		},
		Custom: []form.CustomField{
			{Of: m, Name: "prefab", Kind: jsontree.String},
			{Of: m, Name: "scale", Kind: jsontree.Number},
			{Of: m, Name: "shiny", Kind: jsontree.Bool},
		},
	}
}

func newForm(m *schema.Message, document *jsontree.Node) *form.Form {
	return form.New(m, document, declared(m))
}

var setting = controls.Setting{
	Targets: map[controls.Name]controls.Target{{Collection: "things", ID: "rat"}: {ID: "rat", Title: "Rat"}},
	Search:  func(collection string) string { return "/pick/" + collection },
}

func fixture(t *testing.T) *schema.Message {
	t.Helper()
	return schematest.Compile(t, fixtureSource, "Root").Collection("things").Message
}

func parse(t *testing.T, json string) *jsontree.Node {
	t.Helper()
	tree, err := jsontree.Parse([]byte(json))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func draw(t *testing.T, f *form.Form, s controls.Setting) string {
	t.Helper()
	var page bytes.Buffer
	if err := controls.Draw(f, s).Render(t.Context(), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

var (
	stripBreaks = strings.NewReplacer("\r", "", "\n", "")
	toCRLF      = strings.NewReplacer("\r\n", "\r\n", "\r", "\r\n", "\n", "\r\n", "\x00", "\uFFFD")
)

// untouched draws a form, and returns what a browser would post for it and the buttons it has.
func untouched(t *testing.T, f *form.Form) (posted url.Values, buttons []string) {
	t.Helper()
	page, err := html.Parse(strings.NewReader(draw(t, f, setting)))
	if err != nil {
		t.Fatal(err)
	}
	posted = url.Values{}
	for n := range page.Descendants() {
		a := attributes(n)
		value := a["value"]
		_, checked := a["checked"]
		switch {
		case a["data-move"] != "":
			buttons = append(buttons, a["data-move"])
			continue
		case a["name"] == "", (a["type"] == "checkbox" || a["type"] == "radio") && !checked:
			continue
		case n.Data == "button":
			buttons = append(buttons, value)
			continue
		case n.Data == "textarea" && n.FirstChild != nil:
			value = n.FirstChild.Data
		case n.Data == "select":
			value = selected(n)
		case a["type"] == "text":
			value = stripBreaks.Replace(value)
		}
		posted.Add(a["name"], toCRLF.Replace(value))
	}
	return posted, buttons
}

func attributes(n *html.Node) map[string]string {
	byKey := map[string]string{}
	for _, a := range n.Attr {
		byKey[a.Key] = a.Val
	}
	return byKey
}

func selected(menu *html.Node) string {
	var first *html.Node
	for option := range menu.Descendants() {
		if _, ok := attributes(option)["selected"]; ok {
			return attributes(option)["value"]
		} else if first == nil && option.Data == "option" {
			first = option
		}
	}
	return attributes(first)["value"]
}

// An edit is what an author does to a document, and what that must make of it.
type edit struct {
	name, from  string
	typed       typed
	press, want string
}

type typed = map[string]string

func (e edit) run(t *testing.T, m *schema.Message) {
	t.Helper()
	t.Run(e.name, func(t *testing.T) {
		f := newForm(m, parse(t, e.from))
		posted, buttons := untouched(t, f)
		for name, text := range e.typed {
			if !posted.Has(name) && name != form.MoveTo {
				t.Fatalf("the form has no input %s", name)
			}
			posted.Set(name, text)
		}
		if e.press != "" && !slices.Contains(buttons, e.press) {
			t.Fatalf("the form has no button %s", e.press)
		}
		if got := string(f.Read(posted, e.press).Document.Compact()); got != e.want {
			t.Errorf("got %s, want %s", got, e.want)
		}
	})
}
