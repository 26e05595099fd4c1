// Package table shows documents as rows, and works out edits to a column of them.
package table

import (
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/waystone-games/waystone/console/internal/staff/form"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// A Column is a field, or one of a pack's custom fields.
type Column struct {
	// Name is what a filter or an order calls it, such as "stats.hp".
	Name, Label string

	path schema.Path
	// member is the name of a custom field.
	member string
	// kind is that of the column's values or, in a list, of theirs. It is zero if they are objects.
	kind jsontree.Kind
}

// Columns returns a column for each field that fits on a line, custom ones included.
func Columns(m *schema.Message, custom []form.CustomField) (columns []Column) {
	for _, path := range m.OpenPaths() {
		switch f := path.Field(); {
		case f.Custom():
			for _, c := range custom {
				if c.Of == m {
					columns = append(columns, Column{Name: path.String() + "." + c.Name, Label: form.Label(c.Name), path: path, member: c.Name, kind: c.Kind})
				}
			}
		case f.Message != nil && len(f.Message.Fields) == 0:
		case path.String() != "id" && path.String() != "name" && !f.IsText() && !f.GetAsset() && !f.GetGrid() && f.GetWidget() != contentv1.Widget_WIDGET_PROSE:
			var names []string
			for _, step := range path {
				if step.Oneof() == nil || step == f {
					names = append(names, string(step.Desc.Name()))
				}
			}
			columns = append(columns, Column{Name: path.String(), Label: form.Label(strings.Join(names, "_")), path: path, kind: kindOf(f)})
		}
	}
	return columns
}

// Applies is false if the column belongs to a choice that the document has not made.
func (c Column) Applies(document *jsontree.Node) bool {
	for i, f := range c.path {
		if f.Oneof() != nil && c.path[:i+1].In(document) == nil {
			return false
		}
	}
	return true
}

func kindOf(f *schema.Field) jsontree.Kind {
	if f.Desc.IsMap() || f.Value.Kind() == protoreflect.MessageKind {
		return 0
	}
	return form.ScalarKind(f)
}

// Numeric reports whether each document has one number in the column.
func (c Column) Numeric() bool { return c.kind == jsontree.Number && !c.isList() }

func (c Column) isList() bool { return c.member == "" && c.path.Field().Desc.IsList() }

// In returns the value that a document gives, or nil.
func (c Column) In(document *jsontree.Node) *jsontree.Node {
	if c.member != "" {
		return c.path.In(document).Get(c.member)
	}
	return c.path.In(document)
}

// Pointer returns where a document has the column's value, or would have.
func (c Column) Pointer(document *jsontree.Node) string {
	if c.member != "" {
		return c.path.Pointer(document) + jsontree.Step(c.member)
	}
	return c.path.Pointer(document)
}

// A Cell is a value in a few words.
type Cell struct {
	// Text is empty if the document gives no value, and Default is then what it counts as.
	Text, Default string
	// Band is set for a number outside it.
	Band string
}

// Cell returns what the column shows for a document.
func (c Column) Cell(document *jsontree.Node) (cell Cell) {
	f := c.path.Field()
	if n := c.In(document); n != nil {
		cell.Text = brief(n)
	}
	if c.member != "" || f.Many() || !c.Applies(document) {
		return cell
	}
	if fallback := c.path.Value(nil); fallback != nil {
		cell.Default = brief(fallback)
	} else if c.kind != 0 && (len(c.path) == 1 || c.path[:len(c.path)-1].In(document) != nil) {
		cell.Default = brief(&jsontree.Node{Kind: c.kind, Text: form.Default(f)})
	}
	number, err := strconv.ParseFloat(cell.Text, 64)
	if band, ok := f.Band(); ok && cell.Text != "" && (err != nil || number < band.Min || number > band.Max) {
		cell.Band = band.String()
	}
	return cell
}

// brief gives a value in a few words. An object in a list stands as its first value, if that is a name.
func brief(n *jsontree.Node) string {
	switch n.Kind {
	case jsontree.Bool:
		return map[string]string{"true": "yes", "false": "no"}[n.Text]
	case jsontree.Object:
		return strings.TrimSuffix(strings.TrimPrefix(diff.Show(n), "{"), "}")
	case jsontree.Array:
		parts := make([]string, len(n.Children))
		for i, item := range n.Children {
			if parts[i] = item.Text; len(item.Children) > 0 {
				if item.Children[0].Kind != jsontree.String {
					return strconv.Itoa(len(n.Children))
				}
				parts[i] = pack.Wording(item)
			}
		}
		return strings.Join(parts, ", ")
	default:
		return n.Text
	}
}
