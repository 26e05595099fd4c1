package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

func parse(t *testing.T, json string) *jsontree.Node {
	t.Helper()
	tree, err := jsontree.Parse([]byte(json))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func lines(changes []diff.Change) string {
	all := make([]string, len(changes))
	for i, c := range changes {
		all[i] = fmt.Sprintf("%s: %s → %s", c.Field, c.From, c.To)
	}
	return strings.Join(all, "; ")
}

func TestOf(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct{ from, to, want string }{
		{`{"a":1,"b":2}`, `{"b":2,"a":1}`, ""},
		{`{"hp":12,"x":true}`, `{"hp":"12"}`, "hp: 12 → “12”; x: true → "},
		{`{"phases":[{"hpShare":0.5}]}`, `{"phases":[{"hpShare":0.25}]}`, "phases 1 › hp share: 0.5 → 0.25"},
		{`{"l":[{"a":1},{"a":2},{"a":3}]}`, `{"l":[{"a":2},{"a":3}]}`, "l 1: {a: 1} → "},
		{`{"gold":[1,2]}`, `{"gold":[1,3]}`, "gold: [1, 2] → [1, 3]"},
	} {
		changes := diff.Of(parse(t, tc.from), parse(t, tc.to))
		if got := lines(changes); got != tc.want {
			t.Errorf("%s to %s: got %q, want %q", tc.from, tc.to, got, tc.want)
		}
		for _, c := range changes {
			if got := diff.FieldAt(c.Pointer); got != c.Field {
				t.Errorf("FieldAt(%q) = %q, want %q", c.Pointer, got, c.Field)
			}
		}
	}
}

func TestTilesAreOneChange(t *testing.T) {
	t.Parallel()
	const blank = `[[0,0,0,0,0,0,0,0],[0,0,0,0,0,0,0,2]]`
	for to, want := range map[string]string{
		`[[0,0,0,0,0,0,0,0],[0,0,0,1,0,0,0,2]]`: "tiles at x 3, y 1: 0 → 1",
		`[[0,0,1,0,0,0,0,0],[0,0,0,1,0,0,0,1]]`: "tiles in 3 cells of x 2–7, y 0–1: 0, 2 → 1",
		`[[1,2,3,4,5,6,7,8],[0,0,0,0,0,0,0,2]]`: "tiles in 8 cells of x 0–7, y 0: 0 → 1, 2, 3, 4, 5, 6, …",
		`[[0,0,0,0,0,0,0,0],[0,0,0,0,0,0,0]]`:   "tiles at x 7, y 1: 2 → none",
		`[[0,0,0,0,0,0,0,0,0]]`:                 "tiles: 8 × 2 cells → 9 × 1 cells",
		`null`:                                  "tiles: 8 × 2 cells → null",
	} {
		if got := lines(diff.Of(parse(t, `{"tiles":`+blank+`}`), parse(t, `{"tiles":`+to+`}`))); got != want {
			t.Errorf("to %s: got %q, want %q", to, got, want)
		}
	}
}

func TestMerge(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct{ base, ours, theirs, want, clashes string }{
		{`{"a":1,"b":1,"c":1}`, `{"a":2,"b":1,"c":1}`, `{"a":1,"b":3,"d":4}`, `{"a":2,"b":3,"d":4}`, ""},
		{`{}`, `{"s":{"a":1}}`, `{"s":{"b":2}}`, `{"s":{"a":1,"b":2}}`, ""},
		{`{"a":1}`, `{"a":2}`, `{"a":3}`, `{"a":2}`, "a: 3 → 2"},
		{`{"a":1}`, `{}`, `{"a":3}`, `{}`, "a: 3 → "},
		{`{"l":[1]}`, `{"l":[1,2]}`, `{"l":[1,3]}`, `{"l":[1,2]}`, "l: [1, 3] → [1, 2]"},
	} {
		merged, clashes := diff.Merge(parse(t, tc.base), parse(t, tc.ours), parse(t, tc.theirs))
		if got := string(merged.Compact()); got != tc.want || lines(clashes) != tc.clashes {
			t.Errorf("%s and %s from %s: got %s with %q, want %s with %q", tc.ours, tc.theirs, tc.base, got, lines(clashes), tc.want, tc.clashes)
		}
	}
}
