package controls_test

import (
	"bytes"
	_ "embed"
	"net/url"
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

var declared = form.Pack{Language: "en", Custom: []form.CustomField{
	{Name: "prefab", Kind: jsontree.String},
	{Name: "scale", Kind: jsontree.Number},
	{Name: "shiny", Kind: jsontree.Bool},
}}

var setting = controls.Setting{
	Targets: map[string]controls.Targets{"things": {Options: []controls.Option{{Value: "rat", Label: "Rat"}}}},
	Assets:  map[string]string{"rat.svg": "/assets/rat"},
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

func selected(picker *html.Node) string {
	for option := range picker.ChildNodes() {
		if _, ok := attributes(option)["selected"]; ok {
			return attributes(option)["value"]
		}
	}
	return attributes(picker.FirstChild)["value"]
}
