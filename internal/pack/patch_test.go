package pack

import (
	"testing"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/pack/schema/schematest"
)

// mergePatch returns the result and its faults, and fails the test if either input was changed.
func mergePatch(t *testing.T, c *schema.Collection, m *schema.Message, target, patch string) (merged, faults string) {
	t.Helper()
	parse := func(text string) *jsontree.Node {
		n, err := jsontree.Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return n
	}
	from, by := parse(target), parse(patch)
	o := layOver(newLoader(schema.Content(), new(Source)), nil, nil)
	mod := &decoder{loader: o.loader, collection: o.schema.Collection(ModCollection), file: &file{root: by}}
	result := patcher{o, mod, c}.message(m, from, by)
	if string(from.Compact()) != target || string(by.Compact()) != patch {
		t.Errorf("patching %s with %s changed one of them", target, patch)
	}
	return string(result.Compact()), brief(position(o.faults))
}

func TestTheExamplesOfRFC7396(t *testing.T) {
	for _, tc := range [][3]string{
		{`{"a":"b"}`, `{"a":"c"}`, `{"a":"c"}`},
		{`{"a":"b"}`, `{"b":"c"}`, `{"a":"b","b":"c"}`},
		{`{"a":"b"}`, `{"a":null}`, `{}`},
		{`{"a":"b","b":"c"}`, `{"a":null}`, `{"b":"c"}`},
		{`{"a":["b"]}`, `{"a":"c"}`, `{"a":"c"}`},
		{`{"a":"c"}`, `{"a":["b"]}`, `{"a":["b"]}`},
		{`{"a":{"b":"c"}}`, `{"a":{"b":"d","c":null}}`, `{"a":{"b":"d"}}`},
		{`{"a":[{"b":"c"}]}`, `{"a":[1]}`, `{"a":[1]}`},
		{`["a","b"]`, `["c","d"]`, `["c","d"]`},
		{`{"a":"b"}`, `["c"]`, `["c"]`},
		{`{"a":"foo"}`, `null`, `null`},
		{`{"a":"foo"}`, `"bar"`, `"bar"`},
		{`{"e":null}`, `{"a":1}`, `{"e":null,"a":1}`},
		{`[1,2]`, `{"a":"b","c":null}`, `{"a":"b"}`},
		{`{}`, `{"a":{"bb":{"ccc":null}}}`, `{"a":{"bb":{}}}`},
	} {
		if got, faults := mergePatch(t, new(schema.Collection), nil, tc[0], tc[1]); got != tc[2] || faults != "" {
			t.Errorf("%s with %s gave %s %s, want %s", tc[0], tc[1], got, faults, tc[2])
		}
	}
}

func TestAPatchFollowsTheSchema(t *testing.T) {
	trees := schematest.Compile(t, `syntax = "proto3";
		import "waystone/content/v1/common.proto";
		import "waystone/content/v1/options.proto";
		message Root { repeated Tree trees = 1 [(waystone.content.v1.collection).path = "trees"]; }
		message Tree {
			string id = 1;
			int32 max_height = 2;
			string first_seed = 3 [(waystone.content.v1.field).fixed = true];
			waystone.content.v1.Text name = 4;
			map<string, Graft> grafts = 5;
		}
		message Graft { string id = 1; int32 ring_count = 2; }`, "Root").Collection("trees")
	for _, tc := range [][4]string{
		{`{"max_height":1}`, `{"maxHeight":2}`, `{"maxHeight":2}`},
		{`{"maxHeight":1}`, `{"max_height":null}`, `{}`},
		{`{"name":{"pt-BR":"a","en":"b"}}`, `{"name":{"pt_br":"c"}}`, `{"name":{"pt_br":"c","en":"b"}}`},
		{`{"grafts":{"a_b":{"ring_count":1}}}`, `{"grafts":{"a_b":{"ringCount":2,"id":"x"},"aB":{}}}`, `{"grafts":{"a_b":{"ringCount":2,"id":"x"},"aB":{}}}`},
		{`{}`, `{"maxHeight":1,"max_height":2}`, `{"maxHeight":2}`, "duplicate-key /max_height"},
		{`{"id":"oak"}`, `{"id":"elm"}`, `{"id":"oak"}`, "fixed-field /id"},
		{`{"firstSeed":"a"}`, `{"first_seed":null}`, `{"firstSeed":"a"}`, "fixed-field /first_seed"},
		{`{}`, `{"firstSeed":"a"}`, `{}`, "fixed-field /firstSeed"},
	} {
		if got, faults := mergePatch(t, trees, trees.Message, tc[0], tc[1]); got != tc[2] || faults != tc[3] {
			t.Errorf("%s with %s gave %s %s, want %s %s", tc[0], tc[1], got, faults, tc[2], tc[3])
		}
	}
}
