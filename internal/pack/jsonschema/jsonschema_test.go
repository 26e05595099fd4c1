package jsonschema_test

import (
	"bytes"
	"io/fs"
	"strings"
	"testing"

	validator "github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/pack/jsonschema"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/pack/schema/schematest"
)

// validate fails the test if the schema itself is not valid.
func validate(t *testing.T, schemaText []byte, file string) error {
	t.Helper()
	parse := func(text []byte) any {
		value, err := validator.UnmarshalJSON(bytes.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	compiler := validator.NewCompiler()
	if err := compiler.AddResource("schema.json", parse(schemaText)); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return compiled.Validate(parse([]byte(file)))
}

// bundled returns every bundled file of a collection.
func bundled(path string) (files []string) {
	for _, folder := range content.Packs() {
		if text, err := fs.ReadFile(folder, path+".json"); err == nil {
			files = append(files, string(text))
		}
	}
	return files
}

func TestEveryBundledFilePasses(t *testing.T) {
	for _, c := range schema.Content().Collections {
		for _, file := range bundled(c.GetPath()) {
			if err := validate(t, jsonschema.File(c), file); err != nil {
				t.Errorf("%s: %v", c.GetPath(), err)
			}
			if err := validate(t, jsonschema.FolderFile(c), file); !c.Single && err != nil {
				t.Errorf("%s, in a folder: %v", c.GetPath(), err)
			}
		}
	}
}

func TestEditedFiles(t *testing.T) {
	for _, tc := range []struct {
		name, collection, from, to string
		passes                     bool
	}{
		{"snake case", "realm/monsters", `"weaponDamage"`, `"weapon_damage"`, true},
		{"a required key in snake case", "realm/settings", `"startLocation"`, `"start_location"`, true},
		{"null for an optional key", "realm/monsters", `"hp": 12`, `"hp": 12, "phases": null, "armor": null`, true},
		{"null for an optional object", "realm/items", `"material": {`, `"equipment": null, "material": {`, true},
		{"translations", "realm/monsters", `"Ash Rat"`, `{"en": "Ash Rat", "pt-BR": "Rato"}`, true},
		{"an editor's key and custom values", "realm/monsters", `"hp": 12`, `"hp": 12, "$comment": 1, "custom": {"a": 1}`, true},

		{"below the band", "realm/monsters", `"hp": 12`, `"hp": 0`, false},
		{"a fraction", "realm/monsters", `"hp": 12`, `"hp": 1.5`, false},
		{"null for a required key", "realm/monsters", `"hp": 12`, `"hp": null`, false},
		{"a missing key", "realm/settings", `"startLocation"`, `"$startLocation"`, false},
		{"an unknown key", "realm/monsters", `"attack"`, `"atack"`, false},
		{"a bad id", "realm/monsters", `"ash-rat"`, `"Ash Rat"`, false},
		{"a bad language", "realm/monsters", `"Ash Rat"`, `{"English": "Ash Rat"}`, false},
		{"too few entries", "realm/encounters", `["ash-rat"]`, `[]`, false},
		{"a repeat", "realm/settings", `["pommel-strike"]`, `["a", "a"]`, false},
		{"two of a choice", "realm/items", `"material": {`, `"equipment": {"slot": "head"}, "material": {`, false},
		{"none of a choice", "realm/items", `"material": {`, `"$material": {`, false},
		{"an unknown word", "overworld/items", `"weapon"`, `"wand"`, false},
		{"a short tuple", "overworld/world", `[13, 24]`, `[13]`, false},
		{"camel case", "overworld/world", `"daily_turns"`, `"dailyTurns"`, false},
		{"a value of a map", "overworld/world", `"turf"`, `7`, false},
		{"a value in a keyed object", "overworld/terrain", `"walkable": false`, `"walkable": "false"`, false},
		{"null for a default", "overworld/locations", `"color": "inn"`, `"color": null`, false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			file := bundled(tc.collection)[0]
			if !strings.Contains(file, tc.from) {
				t.Fatalf("%s has no %s", tc.collection, tc.from)
			}
			err := validate(t, jsonschema.File(schema.Content().Collection(tc.collection)), strings.Replace(file, tc.from, tc.to, 1))
			if (err == nil) != tc.passes {
				t.Errorf("got %v, want it to pass: %v", err, tc.passes)
			}
		})
	}
}

func TestANewMessageNeedsNoOtherEdit(t *testing.T) {
	trees := schematest.Compile(t, `syntax = "proto3";
		import "buf/validate/validate.proto";
		import "waystone/content/v1/options.proto";
		message Root { repeated Tree trees = 1 [(waystone.content.v1.collection).path = "trees"]; }
		message Tree {
			// How tall it is.
			int32 height = 1 [(waystone.content.v1.field).default = "3", (buf.validate.field).int32 = {gte: 1, lte: 9}];
			repeated Tree branches = 2;
			oneof crop { string fruit = 3; string nut = 4; }
		}`, "Root").Collection("trees")
	text := jsonschema.FolderFile(trees)
	for _, want := range []string{`"description": "How tall it is. Band: 1 to 9."`, `"default": 3`} {
		if !bytes.Contains(text, []byte(want)) {
			t.Errorf("the schema lacks %s", want)
		}
	}
	for file, passes := range map[string]bool{
		`{}`: true, `[{"nut": "a"}]`: true, `{"branches": [{"height": 9}]}`: true,
		`{"branches": [{"height": 10}]}`: false, `{"fruit": "a", "nut": "b"}`: false, `7`: false,
	} {
		if err := validate(t, text, file); (err == nil) != passes {
			t.Errorf("%s: got %v, want it to pass: %v", file, err, passes)
		}
	}
}
