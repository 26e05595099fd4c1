package jsontree

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"testing"
	"unicode/utf8"
)

// Whatever parses must be written back as standard JSON that means the same, in either layout.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`{"a": [1, 2.50, -0e1], "b/~": {"c": null}, "a": true}`, "// x\n[\"\\u00e9\\n<\\ud83c\\udf32\", /* [ */ {},]", `"\ud800"`, `[[[`, "\xff", `{"a" 1}`, "",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		node, err := Parse(text)
		if syntax, ok := errors.AsType[*SyntaxError](err); ok {
			if syntax.Offset < 0 || syntax.Offset > len(text) {
				t.Fatalf("the offset of %v is %d", err, syntax.Offset)
			}
			return
		}
		compact := node.Compact()
		again, err := Parse(node.Indented())
		if err != nil || !json.Valid(compact) || !utf8.Valid(compact) || !bytes.Equal(again.Compact(), compact) {
			t.Fatalf("%q became %q: %v", text, compact, err)
		}
		var theirs, ours any
		if json.Unmarshal(text, &theirs) == nil && (json.Unmarshal(compact, &ours) != nil || !reflect.DeepEqual(ours, theirs)) {
			t.Fatalf("%q means %v, but %q means %v", text, theirs, compact, ours)
		}
	})
}
