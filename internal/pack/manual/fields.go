package manual

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A reference lists the fields of each file, followed by those of every object that it holds.
type reference struct {
	tables []engine.Table
	listed map[*schema.Message]bool
}

func fieldTables(files []file, system string) []engine.Table {
	r := reference{listed: map[*schema.Message]bool{}}
	for _, f := range files {
		if f.System == system {
			r.addFile(f)
		}
	}
	return r.tables
}

func (r *reference) addFile(f file) {
	m, form := f.Message, "one object"
	var implied string
	switch {
	case m.Shape == contentv1.Shape_SHAPE_INLINE && m.Fields[0].GetKeyedBy() != "":
		m, implied = m.Fields[0].Message, m.Fields[0].GetKeyedBy()
		form = "one object, whose values are objects with these keys"
	case f.GetMaxDocuments() > 0:
		form = fmt.Sprintf("a list of up to %d objects", f.GetMaxDocuments())
	case !f.Single:
		form = "a list of objects"
	}
	r.add(m, code(f.name), fmt.Sprintf("%s The file is %s.", f.Help(), form), implied)
}

// add lists a message. The implied key, if there is one, is that which the object is filed under.
func (r *reference) add(m *schema.Message, title, note, implied string) {
	r.listed[m] = true
	table := engine.Table{Title: title, Note: note, Header: []string{"Key", "Type", "Band", "Default", "Meaning"}}
	if m.Shape == contentv1.Shape_SHAPE_TUPLE {
		table.Note, table.Header[0] = "Written as a list: "+code(tupleOf(m))+".", "Place"
	}
	for _, f := range m.Fields {
		key, absent := code(f.Key()), defaultOf(m, f)
		if string(f.Desc.Name()) == implied {
			key = "(the key that it is under)"
		}
		limits := limitsOf(f)
		if f.GetFixed() {
			limits = append(limits, "no mod may change it")
		}
		table.Add(key, typeOf(f), strings.Join(limits, "; "), absent, f.Help())
	}
	r.tables = append(r.tables, table)
	for _, f := range m.Fields {
		r.addWithin(f)
	}
}

func (r *reference) addWithin(f *schema.Field) {
	m := f.Message
	if m == nil || r.listed[m] || m.Shape == contentv1.Shape_SHAPE_TEXT {
		return
	}
	if m.Shape == contentv1.Shape_SHAPE_INLINE {
		r.listed[m] = true
		r.addWithin(m.Fields[0])
		return
	}
	r.add(m, string(m.Desc.Name()), "", f.GetKeyedBy())
}

func tupleOf(m *schema.Message) string {
	var keys []string
	for _, f := range m.Fields {
		keys = append(keys, f.Key())
	}
	return "[" + strings.Join(keys, ", ") + "]"
}

func typeOf(f *schema.Field) string {
	switch {
	case f.GetKeyRef() != "":
		return fmt.Sprintf("object of id in %s to %s", code(f.GetKeyRef()), valueType(f))
	case f.Desc.IsMap() || f.GetKeyedBy() != "":
		return "object of key to " + valueType(f)
	case f.Desc.IsList():
		return "list of " + valueType(f)
	default:
		return valueType(f)
	}
}

func valueType(f *schema.Field) string {
	switch kind := f.Value.Kind(); {
	case f.Custom():
		return "value"
	case f.Freeform():
		return "object"
	case f.Message != nil:
		return messageType(f.Message)
	case f.GetRef() != "":
		return "id in " + code(f.GetRef())
	case f.GetAudio():
		return "sound"
	case f.GetAsset():
		return "picture"
	case kind == protoreflect.EnumKind:
		return "word"
	case kind == protoreflect.StringKind:
		return "string"
	case kind == protoreflect.BoolKind:
		return "true or false"
	case kind == protoreflect.DoubleKind:
		return "number"
	default:
		return "whole number"
	}
}

func messageType(m *schema.Message) string {
	switch m.Shape {
	case contentv1.Shape_SHAPE_TEXT:
		return "text"
	case contentv1.Shape_SHAPE_INLINE:
		return typeOf(m.Fields[0])
	default:
		return fmt.Sprintf("[%s](#%s)", m.Desc.Name(), strings.ToLower(string(m.Desc.Name())))
	}
}

func limitsOf(f *schema.Field) []string {
	list, pairs, text := f.Rules.GetRepeated(), f.Rules.GetMap(), f.Rules.GetString()
	limits := []string{span(max(list.GetMinItems(), pairs.GetMinPairs()), max(list.GetMaxItems(), pairs.GetMaxPairs()), "entries")}
	if list.GetUnique() {
		limits = append(limits, "no repeats")
	}
	if f.GetGrid() {
		limits = append(limits, "all of one length")
	}
	if f.Desc.IsList() {
		text = list.GetItems().GetString()
	} else if f.Desc.IsMap() {
		text = pairs.GetValues().GetString()
	}
	limits = append(limits, span(text.GetMinLen(), text.GetMaxLen(), "characters"))
	if text.HasPattern() {
		limits = append(limits, code(text.GetPattern()))
	}
	if band, ok := f.Band(); ok {
		limits = append(limits, band.String())
	}
	if f.GetDecimals() > 0 {
		limits = append(limits, fmt.Sprintf("%d decimal places", f.GetDecimals()))
	}
	if words := slices.Concat(f.Words, f.Rules.GetString().GetIn()); len(words) > 0 {
		limits = append(limits, code(strings.Join(words, "`, `")))
	}
	return slices.DeleteFunc(limits, func(limit string) bool { return limit == "" })
}

// span words a limit on a length, where 0 at either end means none.
func span(least, most uint64, unit string) string {
	switch {
	case least > 0 && most > 0:
		return fmt.Sprintf("%d to %d %s", least, most, unit)
	case most > 0:
		return fmt.Sprintf("up to %d %s", most, unit)
	case least > 0:
		return fmt.Sprintf("%d or more %s", least, unit)
	}
	return ""
}

// defaultOf says what it means to leave a key out.
func defaultOf(m *schema.Message, f *schema.Field) string {
	switch kind := f.Value.Kind(); {
	case f.DefaultValue != nil:
		return code(string(f.DefaultValue.Compact()))
	case f.GetRequired() || m.Shape == contentv1.Shape_SHAPE_TUPLE:
		return "**required**"
	case f.Oneof() != nil:
		return choiceOf(m, f.Oneof())
	case f.Desc.HasPresence(), f.Desc.IsList(), f.Desc.IsMap(), kind == protoreflect.StringKind, kind == protoreflect.EnumKind:
		return "none"
	default:
		return code(fmt.Sprint(f.Desc.Default()))
	}
}

func choiceOf(m *schema.Message, oneof protoreflect.OneofDescriptor) string {
	var keys []string
	for _, f := range m.Fields {
		if f.Oneof() == oneof {
			keys = append(keys, code(f.Key()))
		}
	}
	if schema.OneofRequired(oneof) {
		return "**exactly one** of " + strings.Join(keys, ", ")
	}
	return "at most one of " + strings.Join(keys, ", ")
}
