package pack

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// decodeObject decodes a message of the plain shape. The implied field, if there is one, has
// already been set from the object's own key.
func (d *decoder) decodeObject(m *schema.Message, n *jsontree.Node, into protoreflect.Message, implied *schema.Field) {
	if !d.expect(n, jsontree.Object, `write it as {"key": value}`) {
		return
	}
	// Understone has one spelling for each key, and ignores any other.
	fieldFor := func(key string) *schema.Field {
		if f := m.Field(key); f != nil && f != implied && (f.Key() == key || !d.collection.GetCoerce()) {
			return f
		}
		return nil
	}
	canonical := func(key string) string {
		if f := fieldFor(key); f != nil {
			return f.Key()
		}
		return key
	}

	given := make([]bool, len(m.Fields))
	var unknown []*jsontree.Node
	for _, child := range d.distinct(n, canonical) {
		switch f := fieldFor(child.Key); {
		case f == nil:
			// "$schema" and "$comment" are for editors.
			if !strings.HasPrefix(child.Key, "$") {
				unknown = append(unknown, child)
			}
		case child.Kind == jsontree.Null && !d.collection.GetCoerce():
			// As if absent.
		case rival(m, f, given) != nil:
			d.reportKey(child, Error, "conflicting-keys", fmt.Sprintf("%s cannot be given along with %s", quote(f.Key()), quote(rival(m, f, given).Key())), "keep one of the two")
		default:
			given[slices.Index(m.Fields, f)] = true
			d.decodeField(f, child, into)
		}
	}

	for i, f := range m.Fields {
		switch oneof := f.Oneof(); {
		case given[i] || f == implied:
		case f.DefaultValue != nil:
			d.decodeField(f, f.DefaultValue, into)
		case f.GetRequired():
			unknown = d.reportMissing(m, n, unknown, f)
		case oneof != nil && oneof.Fields().Get(0) == f.Desc && schema.OneofRequired(oneof) && rival(m, f, given) == nil:
			choices := slices.DeleteFunc(slices.Clone(m.Fields), func(o *schema.Field) bool { return o.Oneof() != oneof })
			unknown = d.reportMissing(m, n, unknown, choices...)
		}
	}
	for _, child := range unknown {
		keys := keysOf(m.Fields)
		if m.Open && !d.isSlip(m, n, child.Key) {
			continue
		}
		d.reportKey(child, Warning, "unknown-key", "the key "+quote(child.Key)+" is unknown, so it has no effect",
			d.names.help(child.Key, keys, "the keys here are "+strings.Join(keys, ", ")))
	}
}

// isSlip reports whether an unknown key is more likely a misspelling than the game's own. Names of
// a few letters are all too much alike to tell.
func (d *decoder) isSlip(m *schema.Message, object *jsontree.Node, key string) bool {
	meant := m.Field(d.names.nearest(key, keysOf(m.Fields)))
	return meant != nil && meant.In(object) == nil && (len(key) > 4 || strings.EqualFold(key, meant.Key()))
}

// rival returns the field that has been given and shares a oneof with f, or nil.
func rival(m *schema.Message, f *schema.Field, given []bool) *schema.Field {
	if oneof := f.Oneof(); oneof != nil {
		for i, other := range m.Fields {
			if given[i] && other.Oneof() == oneof {
				return other
			}
		}
	}
	return nil
}

// reportMissing reports that an object has none of the choices. An unknown key that looks like
// one of them is the same mistake, so it is named here and left out of the list returned.
func (d *decoder) reportMissing(m *schema.Message, object *jsontree.Node, unknown []*jsontree.Node, choices ...*schema.Field) []*jsontree.Node {
	keys := keysOf(choices)
	var f *fault
	if len(choices) == 1 {
		f = d.report(object, Error, "missing-key", quote(keys[0])+" is missing", "add it: "+sentence(choices[0].Help()))
		f.Pointer += jsontree.Step(keys[0])
	} else {
		f = d.report(object, Error, "missing-key", "one of these is missing: "+strings.Join(keys, ", "), "add exactly one of them")
	}
	for i, child := range unknown {
		if meant := d.names.nearest(child.Key, keysOf(m.Fields)); slices.Contains(keys, meant) {
			f.Help, f.offset = fmt.Sprintf("found %s; did you mean %s?", quote(child.Key), quote(meant)), child.KeyOffset
			return slices.Delete(unknown, i, i+1)
		}
	}
	return unknown
}

func keysOf(fields []*schema.Field) []string {
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.Key()
	}
	return keys
}

// sentence fits a field's comment into a diagnostic's help, which is lower case with no full stop.
func sentence(comment string) string {
	first, _, _ := strings.Cut(comment+" ", ". ")
	initial, size := utf8.DecodeRuneInString(first)
	if size == 0 {
		return ""
	}
	return strings.TrimSpace(string(unicode.ToLower(initial)) + first[size:])
}
