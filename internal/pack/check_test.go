package pack

import (
	"strings"
	"testing"
	"testing/fstest"

	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/content"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/packtest"
)

// bundled returns a copy of a bundled pack's files.
// A slip replaces the first of some text in a file. With no text to find, it replaces the file.
type slip struct{ file, from, to string }

func (s slip) make(t *testing.T, files fstest.MapFS) {
	t.Helper()
	text := s.to
	if s.from != "" {
		if text = strings.Replace(string(files[s.file].Data), s.from, s.to, 1); text == string(files[s.file].Data) {
			t.Fatalf("%s has no %s", s.file, s.from)
		}
	}
	files[s.file] = &fstest.MapFile{Data: []byte(text)}
}

const monstersFile = "realm/monsters.json"

func TestBundledPacksAreSound(t *testing.T) {
	for id, files := range content.Packs() {
		source := Read(files)
		report := Check(source)
		if len(report.Diagnostics) > 0 || report.Content.GetManifest().GetId() != id {
			t.Errorf("%s: %v", id, report.Diagnostics)
		}
		stored := new(Source)
		for _, doc := range source.Documents {
			stored.Documents = append(stored.Documents, NewDocument(doc.Address, doc.JSON))
		}
		if !proto.Equal(Decode(stored), report.Content) {
			t.Errorf("%s decodes differently once stored", id)
		}
	}
}

func TestOneMistakeGivesOneMessage(t *testing.T) {
	for _, tc := range []struct {
		slip
		fault, help string
	}{
		{slip{monstersFile, `"hp": 12`, `"hp": -4`}, "out-of-band /0/hp", "at least 1"},
		{slip{monstersFile, `"hp": 12`, `"hp": 2000000`}, "out-of-band /0/hp", "at most 1000000"},
		{slip{monstersFile, `"hp": 12`, `"hp": "12"`}, "wrong-type /0/hp", "no quotes"},
		{slip{monstersFile, `"hp": 12,`, ``}, "missing-key /0/hp", "add it"},
		{slip{monstersFile, `"hp": 12`, `"HP": 12`}, "missing-key /0/hp", `did you mean "hp"?`},
		{slip{monstersFile, `"attack": 2`, `"atack": 2`}, "unknown-key? /0/atack", `did you mean "attack"?`},
		{slip{monstersFile, `"hp": 12,`, `"hp": 12`}, "syntax", "comma"},
		{slip{monstersFile, `"id": "ash-rat",`, ``}, "missing-key /0/id", "add it"},
		{slip{monstersFile, `"ash-rat"`, `"Ash Rat"`}, "bad-format /0/id", "lower-case"},
		{slip{monstersFile, `"rat-hoard"`, `"rat-horde"`}, "unknown-reference /0/lootTable", `did you mean "rat-hoard"?`},
		{slip{monstersFile, `"rat-hoard"`, `"ember-charm"`}, "unknown-reference /0/lootTable", "is in realm/items"},
		{slip{monstersFile, `ash-rat.svg`, `ash-rat.png`}, "unknown-asset /0/art", "ash-rat.svg"},
		{slip{monstersFile, `"hp": 12`, `"hp": 12, "custom": {"prefab": 1}`}, "unknown-key? /0/custom/prefab", "customFields"},
		{slip{monstersFile, "", `{}`}, "wrong-type", "between one pair"},
		{slip{monstersFile, "", "[" + strings.Repeat("0,", maxValues) + "]"}, "too-large", "split"},
		{slip{monstersFile, "", ``}, "syntax", "JSON"},
		{slip{monstersFile, "", "\x00\x01"}, "syntax", "UTF-8"},
		{slip{monstersFile, "", strings.Repeat("[", 1<<20)}, "syntax", "JSON"},
		{slip{"realm/monsters/rat.json", "", `{"id": "ash-rat", "name": "Again", "hp": 1}`}, "duplicate-id /id", monstersFile},
		{slip{"realm/monster.json", "", `[]`}, "unknown-file?", monstersFile},
		{slip{"realm/encounters.json", `["ash-rat"]`, `[]`}, "wrong-length /0/monsters", "length"},
		{slip{"realm/settings.json", `["pommel-strike"]`, `["gnaw", "gnaw"]`}, "duplicate-entry /heroAbilities", "repeat"},
	} {
		files := packtest.Bundled(t, "emberfall")
		tc.make(t, files)
		got := Check(Read(files)).Diagnostics
		if brief(got) != tc.fault || got[0].File != tc.file || !strings.Contains(got[0].Help, tc.help) {
			t.Errorf("%.60q: got %#v\nwant %s, with help about %s", tc.to, got, tc.fault, tc.help)
		}
	}
}

func TestOneRunReportsEveryFaultInPlace(t *testing.T) {
	files := packtest.Bundled(t, "emberfall")
	delete(files, "pack.json")
	for _, s := range []slip{
		{"realm/regions.json", "[", "[\r\n\t{\"id\": \"waste-marches\", \"name\": \"Ödland ♣\", \"tags\": 7},"},
		{"realm/items.json", "", "[1 2]"},
		{monstersFile, `"hp": 12`, `"hp": 0`},
		{monstersFile, `"gnaw"`, `"gnow"`},
	} {
		s.make(t, files)
	}
	var got []string
	for _, d := range Check(Read(files)).Diagnostics {
		place, _, _ := strings.Cut(d.String(), "]")
		got = append(got, place)
	}
	want := "pack.json:1:1: error[missing-file realm/items.json:1:4: error[syntax realm/monsters.json:7:11: error[out-of-band " +
		"realm/monsters.json:12:17: error[unknown-reference realm/regions.json:2:54: error[wrong-type"
	if strings.Join(got, " ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
	}
}

func TestCustomFieldsAreTypedAndOnlyPublicOnesAreInTheCatalogue(t *testing.T) {
	files := packtest.Bundled(t, "emberfall")
	slip{"pack.json", `{`, `{"customFields": [
		{"collection": "realm/monsters", "name": "prefab", "type": "string", "public": true},
		{"collection": "realm/monsters", "name": "cost", "type": "integer"}],`}.make(t, files)
	slip{monstersFile, `"hp": 12`, `"hp": 12, "custom": {"prefab": "Rat", "cost": 1.5}`}.make(t, files)
	report := Check(Read(files))
	if got := brief(report.Diagnostics); got != "wrong-type /0/custom/cost" {
		t.Errorf("the faults are %s", got)
	}
	catalog, _ := Catalog(report.Content, nil, (*contentv1.Text).GetText)
	if custom := catalog.GetRealm().GetMonsters()[0].GetCustom(); len(custom) != 1 || custom["prefab"].GetStringValue() != "Rat" {
		t.Errorf("the catalogue has %v", custom)
	}
}
