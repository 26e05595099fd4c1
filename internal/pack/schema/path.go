package schema

import (
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// Many reports whether the field is a list or a map.
func (f *Field) Many() bool { return f.Desc.IsList() || f.Desc.IsMap() }

// IsText reports whether the field's values are what a player reads, in one language or several.
func (f *Field) IsText() bool {
	return f.Message != nil && f.Message.Shape == contentv1.Shape_SHAPE_TEXT
}

// A Path leads to a field through objects of which there is only one, as "stats.hp" does. It is a
// column of a list or a sheet, and what a filter or an order names.
type Path []*Field

// Paths returns a path to every field, with the fields of a nested object in its place. Lists, maps,
// texts, tuples and objects that offer a choice or hold their own kind stay whole.
func (m *Message) Paths() []Path { return m.paths(nil) }

// OpenPaths is like Paths, but a choice between objects, such as the kinds of item, gives way to their fields.
// One that has no fields stays whole.
func (m *Message) OpenPaths() (all []Path) {
	for _, path := range m.Paths() {
		if f := path.Field(); f.Oneof() != nil && f.Message != nil && f.Message.Shape == contentv1.Shape_SHAPE_UNSPECIFIED && len(f.Message.Fields) > 0 {
			for _, inner := range f.Message.Paths() {
				all = append(all, slices.Concat(path, inner))
			}
		} else {
			all = append(all, path)
		}
	}
	return all
}

func (m *Message) paths(via Path) (paths []Path) {
	for _, f := range m.Fields {
		path := append(slices.Clip(via), f)
		if f.Many() || f.Oneof() != nil || !f.Message.isRecord() || slices.Contains(via, f) {
			paths = append(paths, path)
		} else {
			paths = append(paths, f.Message.paths(path)...)
		}
	}
	return paths
}

func (m *Message) isRecord() bool {
	return m != nil && m.Shape == contentv1.Shape_SHAPE_UNSPECIFIED && !slices.ContainsFunc(m.Fields, func(f *Field) bool { return f.Oneof() != nil })
}

// Path returns the one that a name such as "stats.hp" gives, in either spelling, or nil.
func (m *Message) Path(name string) (path Path) {
	for key := range strings.SplitSeq(name, ".") {
		if m == nil || m.Field(key) == nil || (path != nil && path.Field().Many()) {
			return nil
		}
		path, m = append(path, m.Field(key)), m.Field(key).Message
	}
	return path
}

// Field returns the one that the path ends at.
func (p Path) Field() *Field { return p[len(p)-1] }

func (p Path) String() string { return strings.Join(p.Steps(nil), ".") }

// Steps returns the path's keys, as a document spells those that it has.
func (p Path) Steps(document *jsontree.Node) []string {
	steps := make([]string, len(p))
	for i, f := range p {
		if steps[i], document = f.Key(), f.In(document); document != nil {
			steps[i] = document.Key
		}
	}
	return steps
}

// Pointer is like Steps, as a JSON pointer.
func (p Path) Pointer(document *jsontree.Node) (pointer string) {
	for _, step := range p.Steps(document) {
		pointer += jsontree.Step(step)
	}
	return pointer
}

// In returns the value that a document gives, or nil. A null counts as none.
func (p Path) In(document *jsontree.Node) *jsontree.Node {
	for _, f := range p {
		if document = f.In(document); document == nil || document.Kind == jsontree.Null {
			return nil
		}
	}
	return document
}

// Value is like In, but falls back to the default, which may be that of an object on the way.
func (p Path) Value(document *jsontree.Node) *jsontree.Node {
	for _, f := range p {
		if document = f.In(document); document == nil || document.Kind == jsontree.Null {
			document = f.DefaultValue
		}
	}
	return document
}
