// Package diff says how two packs or two versions of a document differ, a short line for each
// value, and merges two versions that began as one.
package diff

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// A Change is one value that differs.
type Change struct {
	// Pointer is the value's JSON pointer.
	Pointer string
	// Field names it for a reader, such as "phases 2 › hp share".
	Field string
	// From and To are empty where there is no value.
	From, To string
	// Before and After are the whole values at Pointer, or nil.
	Before, After *jsontree.Node
}

// Of returns the changes from one version to another. The order of keys is not one.
func Of(from, to *jsontree.Node) []Change { return Change{}.compare(nil, from, to) }

// String gives the change as "hp 12 → 15".
func (c Change) String() string {
	return strings.TrimSpace(c.Field + " " + cmp.Or(c.From, "not set") + " → " + cmp.Or(c.To, "not set"))
}

// Touches reports whether the change is at a JSON pointer, within its value or around it.
func (c Change) Touches(pointer string) bool {
	return strings.HasPrefix(pointer+"/", c.Pointer+"/") || strings.HasPrefix(c.Pointer, pointer+"/")
}

// longList is the length in bytes past which a list of plain values is compared item by item.
const longList = 120

// compare appends the changes at and below the place that c names.
func (c Change) compare(changes []Change, from, to *jsontree.Node) []Change {
	switch {
	case same(from, to):
		return changes
	case from == nil || to == nil || from.Kind != to.Kind:
	case from.Kind == jsontree.Object:
		before, after := members(from), members(to)
		for _, key := range keys(from, to) {
			changes = c.into(key, " › ", words(key)).compare(changes, before[key], after[key])
		}
		return changes
	case isTiles(from) && isTiles(to):
		return append(changes, c.compareTiles(from, to))
	case comparableGrids(from.Children, to.Children):
		return c.compareGrids(changes, from, to)
	case from.Kind == jsontree.Array && len(from.Compact()) > longList, slices.ContainsFunc(slices.Concat(from.Children, to.Children), isContainer):
		return c.compareItems(changes, from.Children, to.Children)
	}
	c.From, c.To, c.Before, c.After = Show(from), Show(to), from, to
	return append(changes, c)
}

// compareItems sets aside the ends that match, so that one item added or removed is one change.
func (c Change) compareItems(changes []Change, from, to []*jsontree.Node) []Change {
	for len(from) > 0 && len(to) > 0 && same(from[len(from)-1], to[len(to)-1]) {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	before, after := jsontree.Node{Kind: jsontree.Array, Children: from}, jsontree.Node{Kind: jsontree.Array, Children: to}
	for i := range max(len(from), len(to)) {
		changes = c.into(strconv.Itoa(i), " ", strconv.Itoa(i+1)).compare(changes, before.At(i), after.At(i))
	}
	return changes
}

func (c Change) into(key, separator, name string) Change {
	if c.Field == "" {
		separator = ""
	}
	return Change{Pointer: c.Pointer + jsontree.Step(key), Field: c.Field + separator + name}
}

func same(a, b *jsontree.Node) bool {
	return a == b || (a != nil && b != nil && bytes.Equal(a.Compact(), b.Compact()))
}

func isContainer(n *jsontree.Node) bool { return n.Kind == jsontree.Object || n.Kind == jsontree.Array }

// members indexes an object, which may have too many keys to search for each. Anything else has none.
func members(object *jsontree.Node) map[string]*jsontree.Node {
	if object == nil || object.Kind != jsontree.Object {
		return nil
	}
	byKey := make(map[string]*jsontree.Node, len(object.Children))
	for _, member := range object.Children {
		byKey[member.Key] = member
	}
	return byKey
}

func keys(from, to *jsontree.Node) (distinct []string) {
	seen := map[string]bool{}
	for _, member := range slices.Concat(to.Children, from.Children) {
		if !seen[member.Key] {
			distinct, seen[member.Key] = append(distinct, member.Key), true
		}
	}
	return distinct
}

// words spells a key in either spelling as lower-case words.
func words(key string) string {
	var out strings.Builder
	var previous rune
	for _, r := range strings.ReplaceAll(key, "_", " ") {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			out.WriteByte(' ')
		}
		out.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return out.String()
}

// Show writes a value with less of JSON's punctuation. For nil it returns "".
func Show(n *jsontree.Node) string {
	switch {
	case n == nil:
		return ""
	case n.Kind == jsontree.String:
		return "“" + n.Text + "”"
	case !isContainer(n):
		return n.Text
	case isTiles(n):
		return tilesSize(n)
	}
	parts := make([]string, len(n.Children))
	for i, child := range n.Children {
		if parts[i] = Show(child); n.Kind == jsontree.Object {
			parts[i] = words(child.Key) + ": " + parts[i]
		}
	}
	if n.Kind == jsontree.Object {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// FieldAt names the value at a JSON pointer, as a change to it would.
func FieldAt(pointer string) string {
	var c Change
	for _, key := range jsontree.Steps(pointer) {
		if i, err := strconv.Atoi(key); err == nil {
			c = c.into(key, " ", strconv.Itoa(i+1))
		} else {
			c = c.into(key, " › ", words(key))
		}
	}
	return c.Field
}
