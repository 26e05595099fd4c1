package jsonschema

import (
	"encoding/json"
	"fmt"

	"buf.build/gen/go/bufbuild/protovalidate/protocolbuffers/go/buf/validate"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/waystone-games/waystone/internal/pack/schema"
)

// field describes a field's value, with its help and its default.
func (g generator) field(f *schema.Field) node {
	n := g.bare(f)
	if n["$ref"] != nil {
		n = node{"allOf": []node{n}} // Draft 7 ignores whatever stands beside a $ref.
	}
	n["description"] = describe(f)
	if f.DefaultValue != nil {
		n["default"] = json.RawMessage(f.DefaultValue.Compact())
	}
	return n
}

// describe repeats the band, because an editor shows only the description until a value is wrong.
func describe(f *schema.Field) string {
	text := f.Help()
	if band, ok := f.Band(); ok {
		text += fmt.Sprintf(" Band: %s.", band)
	}
	if f.GetDecimals() > 0 {
		text += fmt.Sprintf(" At most %d decimal places.", f.GetDecimals())
	}
	if f.GetRef() != "" {
		text += fmt.Sprintf(" An id from %s.", f.GetRef())
	}
	if f.GetAsset() {
		text += " A path under assets/."
	}
	return text
}

func (g generator) bare(f *schema.Field) node {
	switch list, pairs := f.Rules.GetRepeated(), f.Rules.GetMap(); {
	case f.Desc.IsMap():
		n := node{"type": "object", "additionalProperties": g.value(f, pairs.GetValues())}
		if keys := pairs.GetKeys().GetString(); keys != nil {
			n["propertyNames"] = text(keys)
		}
		return bounded(n, "Properties", pairs.GetMinPairs(), pairs.GetMaxPairs())
	case f.GetKeyedBy() != "":
		key := f.Message.Field(f.GetKeyedBy())
		n := node{"type": "object", "propertyNames": g.field(key), "additionalProperties": g.message(f.Message, key)}
		return bounded(n, "Properties", list.GetMinItems(), list.GetMaxItems())
	case f.Desc.IsList():
		n := node{"type": "array", "items": g.value(f, list.GetItems())}
		if list.GetUnique() {
			n["uniqueItems"] = true
		}
		if n = bounded(n, "Items", list.GetMinItems(), list.GetMaxItems()); f.GetOneOrMany() {
			return node{"anyOf": []node{n, g.value(f, list.GetItems())}}
		}
		return n
	default:
		return g.value(f, f.Rules)
	}
}

// value describes one value of a field, under the rules for each.
func (g generator) value(f *schema.Field, rules *validate.FieldRules) node {
	switch kind := f.Value.Kind(); {
	case f.Custom():
		return node{"type": []string{"string", "number", "boolean", "null"}}
	case f.Freeform():
		return node{"type": "object"}
	case f.Message != nil:
		return g.reference(f.Message)
	case kind == protoreflect.EnumKind:
		return oneOf(f.Words)
	case kind == protoreflect.StringKind:
		return text(rules.GetString())
	case kind == protoreflect.BoolKind:
		return node{"type": "boolean"}
	case kind == protoreflect.DoubleKind:
		return number("number", f)
	default:
		return number("integer", f)
	}
}

func oneOf(words []string) node {
	var choices []any
	for _, word := range words {
		choices = append(choices, word)
	}
	return node{"type": "string", "enum": choices}
}

func text(rules *validate.StringRules) node {
	if len(rules.GetIn()) > 0 {
		return oneOf(rules.GetIn())
	}
	n := node{"type": "string"}
	if rules.HasPattern() {
		n["pattern"] = rules.GetPattern()
	}
	if rules.HasLen() {
		return bounded(n, "Length", rules.GetLen(), rules.GetLen())
	}
	return bounded(n, "Length", rules.GetMinLen(), rules.GetMaxLen())
}

// number leaves decimal places out: editors test multipleOf in floating point, and so refuse
// good values.
func number(kind string, f *schema.Field) node {
	n := node{"type": kind}
	if band, ok := f.Band(); ok {
		n["minimum"], n["maximum"] = band.Min, band.Max
	}
	return n
}

// bounded adds a pair of keywords such as minItems and maxItems, each unless it is 0.
func bounded(n node, what string, least, most uint64) node {
	if least > 0 {
		n["min"+what] = least
	}
	if most > 0 {
		n["max"+what] = most
	}
	return n
}
