package pack

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

func (d *decoder) decodeScalar(f *schema.Field, n *jsontree.Node) (value protoreflect.Value, ok bool) {
	if f.Custom() {
		return d.decodeCustom(n)
	}
	if f.Freeform() {
		return protoreflect.ValueOfMessage(structOf(n).ProtoReflect()), d.expect(n, jsontree.Object, `write it as {"key": value}`)
	}
	want, help := jsontree.Number, "write a number with no quotes, such as 12 or 0.5"
	switch f.Value.Kind() {
	case protoreflect.StringKind, protoreflect.EnumKind:
		want, help = jsontree.String, "put the text in double quotes"
	case protoreflect.BoolKind:
		want, help = jsontree.Bool, "write true or false, with no quotes"
	default:
	}
	text, ok := d.coerce(f, n, want)
	if !ok {
		if !f.GetLenient() && d.expect(n, want, help) {
			d.report(n, Error, "wrong-type", describe(n)+" is infinite", "write a whole number")
		}
		return value, false
	}

	switch f.Value.Kind() {
	case protoreflect.StringKind:
		if f.GetAsset() {
			if text = norm.NFC.String(text); isAsset(text) && IsSound(text) != f.GetAudio() {
				d.report(n, Error, "wrong-type", fmt.Sprintf("%s is not a %s", quote(text), kindOf(f.GetAudio()).noun), "name "+kindOf(f.GetAudio()).formats)
			}
			d.uses = append(d.uses, use{target: Assets, sound: f.GetAudio(), id: text, node: n, optional: !f.GetRequired()})
		} else if f.GetRef() != "" {
			d.uses = append(d.uses, use{target: f.GetRef(), id: text, node: n, optional: !f.GetRequired() && f.Desc.Cardinality() != protoreflect.Repeated && f.Oneof() == nil})
		}
		return protoreflect.ValueOfString(text), true
	case protoreflect.BoolKind:
		return protoreflect.ValueOfBool(text == "true"), true
	case protoreflect.EnumKind:
		number, known := f.Number(text)
		if !known || (d.collection.GetCoerce() && text != strings.ToLower(text)) {
			d.report(n, Error, "unknown-word", fmt.Sprintf("%s cannot be %s", quote(f.Key()), quote(text)),
				d.names.help(text, f.Words, "use one of "+strings.Join(f.Words, ", ")))
			return value, false
		}
		return protoreflect.ValueOfEnum(number), true
	default:
		return d.decodeNumber(f, n, text)
	}
}

// decodeNumber leaves the band to the rules. A number too large for its type becomes the largest
// that fits, which is outside every band.
func (d *decoder) decodeNumber(f *schema.Field, n *jsontree.Node, text string) (value protoreflect.Value, ok bool) {
	number, _ := strconv.ParseFloat(text, 64)
	if f.Value.Kind() == protoreflect.DoubleKind {
		places := int(f.GetDecimals())
		if _, fraction, _ := strings.Cut(strconv.FormatFloat(number, 'f', -1, 64), "."); places > 0 && len(fraction) > places {
			d.report(n, Error, "too-precise", fmt.Sprintf("%s has more than %d decimal places", describe(n), places),
				"round it to "+strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(number, 'f', places, 64), "0"), "."))
			return value, false
		}
		return protoreflect.ValueOfFloat64(number), true
	}
	if number != math.Trunc(number) {
		d.report(n, Error, "wrong-type", "expected a whole number, but found "+describe(n), "round it")
		return value, false
	}
	if f.Value.Kind() == protoreflect.Int32Kind {
		return protoreflect.ValueOfInt32(int32(clamp(number, math.MaxInt32))), true
	}
	// Above 2^53 a double skips whole numbers, so no band reaches that far.
	return protoreflect.ValueOfInt64(int64(clamp(number, 1<<53))), true
}

func clamp(n, limit float64) float64 { return min(max(n, -limit), limit) }

// decodeCustom takes any scalar. Its type is checked once the manifest is known.
func (d *decoder) decodeCustom(n *jsontree.Node) (protoreflect.Value, bool) {
	if n.Kind == jsontree.Null || n.Kind == jsontree.Array || n.Kind == jsontree.Object {
		return protoreflect.Value{}, false
	}
	return protoreflect.ValueOfMessage(valueOf(n).ProtoReflect()), true
}

func valueOf(n *jsontree.Node) *structpb.Value {
	switch n.Kind {
	case jsontree.String:
		return structpb.NewStringValue(n.Text)
	case jsontree.Bool:
		return structpb.NewBoolValue(n.Text == "true")
	case jsontree.Number:
		number, _ := strconv.ParseFloat(n.Text, 64)
		return structpb.NewNumberValue(number)
	case jsontree.Array:
		list := new(structpb.ListValue)
		for _, child := range n.Children {
			list.Values = append(list.Values, valueOf(child))
		}
		return structpb.NewListValue(list)
	case jsontree.Object:
		return structpb.NewStructValue(structOf(n))
	default:
		return structpb.NewNullValue()
	}
}

func structOf(object *jsontree.Node) *structpb.Struct {
	fields := make(map[string]*structpb.Value, len(object.Children))
	for _, child := range object.Children {
		fields[child.Key] = valueOf(child)
	}
	return &structpb.Struct{Fields: fields}
}
