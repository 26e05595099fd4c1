package pack

import (
	"strconv"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// Encode writes a document that a program has made as its file would have it. It is for
// collections of plain objects, tuples and lists: it knows no maps, texts or keyed lists.
func Encode(collection string, document proto.Message) *jsontree.Node {
	return encodeMessage(schema.Content().Collection(collection).Message, document.ProtoReflect())
}

func encodeMessage(m *schema.Message, message protoreflect.Message) *jsontree.Node {
	if m.Shape == contentv1.Shape_SHAPE_INLINE {
		return encodeField(m.Fields[0], message)
	}
	n, tuple := &jsontree.Node{Kind: jsontree.Object}, m.Shape == contentv1.Shape_SHAPE_TUPLE
	if tuple {
		n.Kind = jsontree.Array
	}
	for _, f := range m.Fields {
		if tuple || f.GetRequired() || message.Has(f.Desc) {
			child := encodeField(f, message)
			child.Key, n.Children = f.Key(), append(n.Children, child)
		}
	}
	return n
}

func encodeField(f *schema.Field, message protoreflect.Message) *jsontree.Node {
	if !f.Desc.IsList() {
		return encodeValue(f, message.Get(f.Desc))
	}
	list := message.Get(f.Desc).List()
	n := &jsontree.Node{Kind: jsontree.Array, Children: make([]*jsontree.Node, list.Len())}
	for i := range n.Children {
		n.Children[i] = encodeValue(f, list.Get(i))
	}
	return n
}

func encodeValue(f *schema.Field, value protoreflect.Value) *jsontree.Node {
	switch f.Value.Kind() {
	case protoreflect.MessageKind:
		return encodeMessage(f.Message, value.Message())
	case protoreflect.StringKind:
		return jsontree.Text(value.String())
	case protoreflect.EnumKind:
		return jsontree.Text(f.Word(value.Enum()))
	case protoreflect.BoolKind:
		return &jsontree.Node{Kind: jsontree.Bool, Text: strconv.FormatBool(value.Bool())}
	case protoreflect.DoubleKind:
		return &jsontree.Node{Kind: jsontree.Number, Text: strconv.FormatFloat(value.Float(), 'f', -1, 64)}
	default:
		return &jsontree.Node{Kind: jsontree.Number, Text: strconv.FormatInt(value.Int(), 10)}
	}
}
