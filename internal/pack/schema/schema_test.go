package schema

import (
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
)

func TestEveryFieldOfTheContentSchemaIsFullyDescribed(t *testing.T) {
	s := Content()
	for _, c := range s.Collections {
		if c.Help() == "" || c.GetNoun() == "" {
			t.Errorf("%s needs a comment and a noun", c.GetPath())
		}
	}
	for _, m := range s.messages {
		for _, f := range m.Fields {
			fail := func(problem string) { t.Errorf("%s %s", f.Desc.FullName(), problem) }
			if f.Help() == "" {
				fail("has no comment, or the descriptors need `make generate`")
			}
			for _, target := range []string{f.GetRef(), f.GetKeyRef()} {
				if target != "" && s.Collection(target) == nil {
					fail("refers to no collection")
				}
			}
			switch f.Value.Kind() {
			case protoreflect.StringKind, protoreflect.BoolKind, protoreflect.EnumKind, protoreflect.MessageKind:
			case protoreflect.Int32Kind, protoreflect.Int64Kind, protoreflect.DoubleKind:
				band, ok := f.Band()
				mayBeAbsent := !f.GetRequired() && f.DefaultValue == nil && !f.Desc.HasPresence() && f.Desc.Cardinality() != protoreflect.Repeated &&
					m.Shape != contentv1.Shape_SHAPE_TUPLE
				if !ok {
					fail("has no band")
				} else if mayBeAbsent && (band.Min > 0 || band.Max < 0) {
					fail("is outside its band when it is absent")
				}
			default:
				fail("has a type that the loader does not read")
			}
		}
	}
}
