package diff_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
)

func TestPacks(t *testing.T) {
	t.Parallel()
	const rat, bat, owl = `{"name":"Rat","hp":1,"atk":1}`, `{"name":"Bat","hp":2,"atk":2}`, `{"name":"Owl","hp":3,"atk":3}`
	list := func(documents ...string) string { return "[" + strings.Join(documents, ",") + "]" }
	rows := func(last string) string {
		return `{"terrain_rows":[` + strings.Repeat(`"........",`, 7) + `"` + last + `"]}`
	}
	for _, tc := range []struct{ file, from, to, want string }{
		{"realm/monsters.json", `[{"id":"a","lootTable":"x","hp":1}]`, `[{"hp":1.0,"loot_table":"x","id":"a"}]`, ""},
		{"realm/monsters.json", `[{"id":"a","name":"A"}]`, `[{"id":"b","name":"A"}]`, "changed b (id: “a” → “b”)"},
		{"overworld/monsters.json", list(rat, bat), list(owl, rat, bat), "added Owl ()"},
		{"overworld/monsters.json", list(rat, bat, owl), list(bat, owl, rat), "reordered Rat ()"},
		{"overworld/monsters.json", list(rat, bat), list(`{"name":"Bat","hp":9,"atk":2}`), "changed Bat (hp: 2 → 9) removed Rat ()"},
		{"overworld/monsters.json", list(rat), list(`{"name":"Vole","hp":1,"atk":1}`), "changed Vole (name: “Rat” → “Vole”)"},
		{"overworld/world.json", rows("........"), rows("..♣.~..."), "changed  (terrain rows at x 2–4, y 7: “...” → “♣.~”)"},
		{"overworld/world.json", rows("........"), strings.ReplaceAll(rows("........"), `."`, `.~"`), "changed  (terrain rows: 8 × 8 cells → 9 × 8 cells)"},
		{"assets/a.png", "1", "2", "changed a.png ()"},
	} {
		read := func(text string) *pack.Source { return pack.Read(fstest.MapFS{tc.file: {Data: []byte(text)}}) }
		var got []string
		for _, d := range diff.Packs(read(tc.from), read(tc.to)) {
			got = append(got, fmt.Sprintf("%s %s (%s)", d.Kind, d.Name, lines(d.Fields)))
		}
		if strings.Join(got, " ") != tc.want {
			t.Errorf("%s to %s: got %q, want %q", tc.from, tc.to, got, tc.want)
		}
	}
}
