package schema

import (
	"fmt"
	"strconv"
	"strings"

	"buf.build/gen/go/bufbuild/protovalidate/protocolbuffers/go/buf/validate"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// Field describes one key of a document.
type Field struct {
	// FieldTraits and Rules may be nil, which their getters accept.
	*contentv1.FieldTraits
	Rules *validate.FieldRules

	Desc protoreflect.FieldDescriptor
	// Value describes one value: it is Desc, except for a map.
	Value protoreflect.FieldDescriptor
	// Message describes a value that is a message. It is nil for a Custom or Freeform one.
	Message *Message
	// DefaultValue stands in for an absent key, if it is not nil.
	DefaultValue *jsontree.Node
	// Words are an enum's values as files spell them, such as "rare".
	Words []string
	// Phrases holds the phrase of each of the Words that has one.
	Phrases map[string]string

	numbers map[string]protoreflect.EnumNumber
}

func (s *Schema) field(system string, fd protoreflect.FieldDescriptor) *Field {
	f := &Field{
		FieldTraits: option[*contentv1.FieldTraits](fd, contentv1.E_Field),
		Rules:       option[*validate.FieldRules](fd, validate.E_Field),
		Desc:        fd,
		Value:       fd,
	}
	if strings.HasPrefix(f.GetOtherRef(), system+"/") {
		f.FieldTraits, f.Rules = proto.CloneOf(f.FieldTraits), nil
		f.Ref = f.GetOtherRef()
	}
	if fd.IsMap() {
		f.Value = fd.MapValue()
	}
	if md := f.Value.Message(); md != nil && !f.Custom() && !f.Freeform() {
		f.Message = s.message(system, md)
	}
	if enum := f.Value.Enum(); enum != nil {
		f.numbers, f.Phrases = map[string]protoreflect.EnumNumber{}, map[string]string{}
		prefix := strings.TrimSuffix(string(enum.Values().Get(0).Name()), "UNSPECIFIED")
		for i := 1; i < enum.Values().Len(); i++ {
			value := enum.Values().Get(i)
			word := strings.ToLower(strings.TrimPrefix(string(value.Name()), prefix))
			f.Words, f.numbers[word] = append(f.Words, word), value.Number()
			if phrase := option[string](value, contentv1.E_Phrase); phrase != "" {
				f.Phrases[word] = phrase
			}
		}
	}
	if f.GetDefault() != "" {
		var err error
		if f.DefaultValue, err = jsontree.Parse([]byte(f.GetDefault())); err != nil {
			panic(fmt.Sprintf("schema: the default of %s: %v", fd.FullName(), err))
		}
	}
	return f
}

// Key returns the field's name as files spell it. They may also use its Protobuf name.
func (f *Field) Key() string { return f.Desc.JSONName() }

// In returns the field's value in an object, in whichever spelling it has there, or nil.
func (f *Field) In(object *jsontree.Node) *jsontree.Node {
	if n := object.Get(f.Key()); n != nil {
		return n
	}
	return object.Get(string(f.Desc.Name()))
}

// Help returns the field's comment, on one line.
func (f *Field) Help() string { return comment(f.Desc) }

// Custom reports whether the field holds the values of the custom fields that a pack declares.
func (f *Field) Custom() bool {
	return f.Value.Message() != nil && f.Value.Message().FullName() == "google.protobuf.Value"
}

// Freeform reports whether the field's values are objects that the schema does not describe, such
// as a mod's patches.
func (f *Field) Freeform() bool {
	return f.Value.Message() != nil && f.Value.Message().FullName() == "google.protobuf.Struct"
}

// Number returns the enum value for one of the field's Words, in any case.
func (f *Field) Number(word string) (protoreflect.EnumNumber, bool) {
	n, ok := f.numbers[strings.ToLower(word)]
	return n, ok
}

// Word is the reverse of Number. It returns "" for a value that has no word.
func (f *Field) Word(number protoreflect.EnumNumber) string {
	for word, n := range f.numbers {
		if n == number {
			return word
		}
	}
	return ""
}

// Oneof returns the group of which a document may set only one field, or nil.
func (f *Field) Oneof() protoreflect.OneofDescriptor {
	if oneof := f.Desc.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
		return oneof
	}
	return nil
}

// OneofRequired reports whether a document must set one field of the group.
func OneofRequired(oneof protoreflect.OneofDescriptor) bool {
	return option[*validate.OneofRules](oneof, validate.E_Oneof).GetRequired()
}

// Band is the range of a number, both ends included.
type Band struct{ Min, Max float64 }

// String gives the band as an author would read it, such as "0 to 1".
func (b Band) String() string {
	format := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
	if b.Min == b.Max {
		return format(b.Min)
	}
	return format(b.Min) + " to " + format(b.Max)
}

// Band returns the range of a number, or of each number in a list or map.
func (f *Field) Band() (Band, bool) {
	rules := f.Rules
	if f.Desc.IsMap() {
		rules = rules.GetMap().GetValues()
	} else if f.Desc.IsList() {
		rules = rules.GetRepeated().GetItems()
	}
	switch i32, i64, f64 := rules.GetInt32(), rules.GetInt64(), rules.GetDouble(); {
	case i32.HasConst():
		return Band{float64(i32.GetConst()), float64(i32.GetConst())}, true
	case i32.HasGte() && i32.HasLte():
		return Band{float64(i32.GetGte()), float64(i32.GetLte())}, true
	case i64.HasGte() && i64.HasLte():
		return Band{float64(i64.GetGte()), float64(i64.GetLte())}, true
	case f64.HasGte() && f64.HasLte():
		return Band{f64.GetGte(), f64.GetLte()}, true
	}
	return Band{}, false
}
