package table_test

import (
	"slices"
	"testing"

	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/console/internal/staff/table"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

func TestEdits(t *testing.T) {
	m := schema.Content().Collection("realm/monsters").Message
	columns := table.Columns(m, []form.CustomField{{Of: m, Name: "scale", Kind: jsontree.Number}})
	for _, tc := range []struct {
		document, column string
		verb             table.Verb
		typed, want      string
	}{
		{`{"hp": 12}`, "hp", table.Set, " +015 ", "15"},
		{`{"hp": 12}`, "hp", table.Set, "", ""},
		{`{"hp": 12}`, "hp", table.Set, "1,5", `"1,5" is not a number; write one like 1200 or 0.5`},
		{`{"hp": 12}`, "hp", table.Multiply, "1e999999", `"1e999999" is not a number; write one like 1200 or 0.5`},
		{`{"hp": 15}`, "hp", table.Multiply, "1.1", "17"},
		{`{"hp": 12}`, "hp", table.Remove, "2", "10"},
		{`{"hp": "many"}`, "hp", table.Add, "2", `"many"`},
		{`{}`, "armor", table.Add, "2", "2"},
		{`{}`, "armor", table.Multiply, "2", ""},
		{`{"custom": {"scale": 0.1}}`, "custom.scale", table.Add, ".2", "0.3"},
		{`{}`, "boss", table.Set, "Yes", "true"},
		{`{}`, "category", table.Multiply, "2", "Category is not a number, so it can only be set"},
		{`{"tags": ["a"]}`, "tags", table.Add, "a, b", `["a","b"]`},
		{`{"tags": ["a", "b"]}`, "tags", table.Remove, "a", `["b"]`},
		{`{}`, "tags", table.Remove, "a", ""},
	} {
		document, _ := jsontree.Parse([]byte(tc.document))
		before, got := string(document.Compact()), ""
		edit, err := columns[slices.IndexFunc(columns, func(c table.Column) bool { return c.Name == tc.column })].Edit(tc.verb, tc.typed)
		if err != nil {
			got = err.Error()
		} else if value := edit(document); value != nil {
			got = string(value.Compact())
		}
		if got != tc.want || string(document.Compact()) != before {
			t.Errorf("%s %s %q in %s: got %s, want %s", tc.verb, tc.column, tc.typed, tc.document, got, tc.want)
		}
	}
}

func TestACellKeepsItsInnerBraces(t *testing.T) {
	columns := table.Columns(schema.Content().Collection("mods").Message, nil)
	mod, _ := jsontree.Parse([]byte(`{"patch": {"monsters": {"rat": {"hp": 9}}}}`))
	cell := columns[slices.IndexFunc(columns, func(c table.Column) bool { return c.Name == "patch" })].Cell(mod)
	if want := "monsters: {rat: {hp: 9}}"; cell.Text != want {
		t.Errorf("got %q, want %q", cell.Text, want)
	}
}
