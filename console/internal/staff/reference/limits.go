package reference

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"buf.build/gen/go/bufbuild/protovalidate/protocolbuffers/go/buf/validate"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// phrases word protovalidate's rules. One that is not here is shown by its name.
var phrases = map[protoreflect.Name]string{
	"const": "exactly %s", "gt": "above %s", "gte": "at least %s", "lt": "below %s", "lte": "at most %s",
	"in": "one of %s", "not_in": "none of %s", "pattern": "matches %s",
	"min_len": "length at least %s", "max_len": "length at most %s", "max_bytes": "at most %s bytes",
	"min_items": "at least %s in the list", "max_items": "at most %s in the list",
	"min_pairs": "at least %s in the map", "max_pairs": "at most %s in the map",
	"uuid": "a UUID", "email": "an email address", "uri": "a URI", "unique": "no repeats", "defined_only": "a listed value",
	"ignore": "may be empty", "cel": "%s",
	"items": "each: ", "keys": "each key: ", "values": "each value: ",
}

// limits words a message of rules, lower bounds first.
func limits(rules protoreflect.Message) (said []string) {
	for _, field := range all(rules.Descriptor().Fields()) {
		if !rules.Has(field) {
			continue
		}
		phrase, known := phrases[field.Name()]
		if !known {
			phrase = strings.ReplaceAll(string(field.Name()), "_", " ")
		}
		switch value := rules.Get(field); {
		case field.Message() != nil && strings.HasSuffix(string(field.Message().Name()), "Rules"):
			for _, inner := range limits(value.Message()) {
				said = append(said, phrases[field.Name()]+inner)
			}
		case field.Name() == "gt" || field.Name() == "gte":
			said = append([]string{fmt.Sprintf(phrase, show(value))}, said...)
		case strings.Contains(phrase, "%s"):
			said = append(said, fmt.Sprintf(phrase, show(value)))
		case known || field.Kind() == protoreflect.BoolKind:
			said = append(said, phrase)
		default:
			said = append(said, phrase+" "+show(value))
		}
	}
	return said
}

// Rules are the limits that span a message's fields.
func (e *Entry) Rules() []string {
	if e.Kind != Message {
		return nil
	}
	return limits(proto.GetExtension(e.Options(), validate.E_Message).(*validate.MessageRules).ProtoReflect())
}

func show(value protoreflect.Value) string {
	switch v := value.Interface().(type) {
	case protoreflect.List:
		var items []string
		for _, item := range all(v) {
			items = append(items, show(item))
		}
		return strings.Join(items, ", ")
	case protoreflect.Message:
		switch m := v.Interface().(type) {
		case *durationpb.Duration:
			return m.AsDuration().String()
		case *timestamppb.Timestamp:
			return m.AsTime().Format(time.RFC3339)
		case *validate.Rule:
			return cmp.Or(m.GetMessage(), m.GetExpression())
		}
		return fmt.Sprint(v.Interface())
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return value.String()
}
