package pack

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"buf.build/gen/go/bufbuild/protovalidate/protocolbuffers/go/buf/validate"
	"buf.build/go/protovalidate"
	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// checkRules applies the schema's protovalidate rules, and reports each violation in the
// author's terms at the value in the file.
func (d *decoder) checkRules() {
	if d.ruled {
		return
	}
	err := protovalidate.Validate(d.message.Interface())
	d.ruled = true
	violations, ok := errors.AsType[*protovalidate.ValidationError](err)
	if !ok {
		if err != nil {
			panic(fmt.Sprintf("pack: a rule of %s cannot run: %v", d.collection.GetPath(), err))
		}
		return
	}
	for _, v := range violations.Violations {
		if !applies(v.Proto, d.collection.Message) {
			continue
		}
		d.faultless = false
		// The decoder has dealt with absent keys, and with values that it could not read.
		if at := d.locate(pathOf(v.Proto)); at.exact && !d.flawed[at.node] {
			code, message, help := explain(v.Proto, at)
			if f := d.report(at.node, Error, code, message, help); at.inKey || v.Proto.GetForKey() {
				f.offset = at.node.KeyOffset
			}
		}
	}
}

// applies is false for the rule of a field that this document's system lacks, or makes a reference.
func applies(v *validate.Violation, m *schema.Message) bool {
	for _, step := range v.GetField().GetElements() {
		f := m.Field(step.GetFieldName())
		switch {
		case f == nil:
			return m.Desc.Fields().ByName(protoreflect.Name(step.GetFieldName())) == nil // It is a oneof.
		case f.Message == nil:
			return f.Rules != nil || f.GetOtherRef() == ""
		}
		m = f.Message
	}
	return true
}

func pathOf(v *validate.Violation) (path []string) {
	for _, step := range v.GetField().GetElements() {
		path = append(path, step.GetFieldName())
		if step.HasIndex() {
			path = append(path, strconv.FormatUint(step.GetIndex(), 10))
		} else if step.HasStringKey() {
			path = append(path, step.GetStringKey())
		}
	}
	return path
}

func explain(v *validate.Violation, at place) (code, message, help string) {
	if at.field == nil {
		return "broken-rule", v.GetMessage(), "change the values to agree"
	}
	key, rule := quote(at.field.Key()), v.GetRuleId()
	if band, ok := at.field.Band(); ok && at.node.Kind != jsontree.Array && at.node.Kind != jsontree.Object {
		return "out-of-band", fmt.Sprintf("%s is %s, outside its band of %s", key, describe(at.node), band), intoBand(at.node, band)
	}
	value := at.node.Text
	if at.inKey || v.GetForKey() {
		value = at.node.Key
	}
	switch {
	case rule == "string.pattern":
		return "bad-format", fmt.Sprintf("%s is not a valid %s", quote(value), key), sentence(at.field.Help())
	case rule == "string.in":
		choices := at.field.Rules.GetString().GetIn()
		return "unknown-word", fmt.Sprintf("%s cannot be %s", key, quote(value)), Suggest(value, choices, "use one of "+strings.Join(choices, ", "))
	case rule == "repeated.unique":
		return "duplicate-entry", key + " lists something twice", "remove the repeat"
	case strings.Contains(rule, ".min_") || strings.Contains(rule, ".max_") || strings.HasSuffix(rule, ".len"):
		return "wrong-length", key + " " + strings.TrimPrefix(v.GetMessage(), "value "), "change its length"
	}
	return "broken-rule", key + ": " + v.GetMessage(), sentence(at.field.Help())
}

func intoBand(n *jsontree.Node, band schema.Band) string {
	if number, _ := strconv.ParseFloat(strings.TrimSpace(n.Text), 64); number > band.Max {
		return "make it at most " + strconv.FormatFloat(band.Max, 'f', -1, 64)
	}
	return "make it at least " + strconv.FormatFloat(band.Min, 'f', -1, 64)
}

// A place is where a decoded value came from.
type place struct {
	node *jsontree.Node
	// field is the innermost one that the author wrote a key for, or nil for the document itself.
	field *schema.Field
	// exact is false if the value is not in the file. The node is then the nearest around it.
	exact bool
	// inKey means that the value is the node's key.
	inKey bool
}

// locate follows Protobuf field names, list indexes and map keys through the file's shapes.
func (d *decoder) locate(path []string) place {
	at, m := place{node: d.node}, d.collection.Message
	var implied *schema.Field
	for len(path) > 0 {
		if m == nil || m.Field(path[0]) == nil {
			return at
		}
		f, next := m.Field(path[0]), at.node
		path = path[1:]
		switch {
		case f == implied:
			return place{node: at.node, field: f, exact: true, inKey: true}
		case m.Shape == contentv1.Shape_SHAPE_UNSPECIFIED:
			next, at.field = f.In(at.node), f
		case m.Shape == contentv1.Shape_SHAPE_TUPLE:
			next, at.field = at.node.At(f.Desc.Index()), f
		case m.Shape == contentv1.Shape_SHAPE_INLINE:
			at.field = f
		}
		if next != nil && len(path) > 0 && (f.Desc.IsMap() || f.Desc.IsList()) {
			at.node = next
			next, path = d.element(f, next, path[0]), path[1:]
		}
		if next == nil || (next.Kind == jsontree.Null && !d.collection.GetCoerce()) {
			return at
		}
		at.node, m, implied = next, f.Message, nil
		if f.GetKeyedBy() != "" {
			implied = m.Field(f.GetKeyedBy())
		}
	}
	at.exact = true
	return at
}

// element returns the node of a map's or a list's entry, or nil.
func (d *decoder) element(f *schema.Field, n *jsontree.Node, step string) *jsontree.Node {
	if f.Desc.IsMap() || f.GetKeyedBy() != "" {
		return d.entries[entry{n, step}]
	}
	if f.GetOneOrMany() && n.Kind != jsontree.Array {
		return n
	}
	i, _ := strconv.Atoi(step)
	return n.At(i)
}
