package form

import (
	"strconv"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

func str(text string) *jsontree.Node { return &jsontree.Node{Kind: jsontree.String, Text: text} }

func list(items ...*jsontree.Node) *jsontree.Node {
	return &jsontree.Node{Kind: jsontree.Array, Children: items}
}

func object(members ...*jsontree.Node) *jsontree.Node {
	return &jsontree.Node{Kind: jsontree.Object, Children: members}
}

// keyed returns a node as a member of an object. It never changes n, which may be shared.
func keyed(key string, n *jsontree.Node) *jsontree.Node {
	if n.Key == key {
		return n
	}
	member := *n
	member.Key = key
	return &member
}

// blankField returns what a field holds when it must be there before the author has filled it in.
func blankField(f *schema.Field) *jsontree.Node {
	switch {
	case f.Desc.IsMap(), f.GetKeyedBy() != "":
		return object()
	case f.Desc.IsList():
		return list()
	default:
		return blankValue(f)
	}
}

func blankValue(f *schema.Field) *jsontree.Node {
	switch m := f.Message; {
	case f.Freeform():
		return object()
	case m == nil && ScalarKind(f) == jsontree.Bool:
		return &jsontree.Node{Kind: jsontree.Bool, Text: strconv.FormatBool(f.Rules.GetBool().GetConst())}
	case m == nil, m.Shape == contentv1.Shape_SHAPE_TEXT:
		return str("")
	case m.Shape == contentv1.Shape_SHAPE_INLINE:
		return blankField(m.Fields[0])
	case m.Shape == contentv1.Shape_SHAPE_TUPLE:
		tuple := list()
		for _, part := range m.Fields {
			tuple.Children = append(tuple.Children, blankField(part))
		}
		return tuple
	default:
		return object()
	}
}

// starter returns a value for the author to begin from, which is a sound one where the schema has any.
func starter(f *schema.Field) *jsontree.Node {
	switch band, banded := f.Band(); {
	case f.DefaultValue != nil:
		return f.DefaultValue
	case f.Desc.IsList(), f.Desc.IsMap():
	case banded:
		return number(strconv.FormatFloat(min(max(band.Min, 1), band.Max), 'f', -1, 64))
	case f.Words != nil:
		return str(f.Words[0])
	}
	return blankField(f)
}
