package form

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// A builder walks a document and its schema together, as the loader does. Each method is given
// a control that has its place and its stored value, and decides what it becomes.
type builder struct{ Pack }

// child returns a control for a value within c, which may be absent.
func (c *Control) child(key string, node *jsontree.Node) *Control {
	if node != nil && c.node.Kind == jsontree.Object && !c.lone {
		key = node.Key
	}
	return &Control{ID: c.ID + step(key), Label: key, key: key, node: node}
}

func step(key string) string { return strings.TrimPrefix(ID(jsontree.Step(key)), rootID) }

// absent reports whether there is no value. To the loader, null is none.
func absent(n *jsontree.Node) bool { return n == nil || n.Kind == jsontree.Null }

// holds reports whether the value is absent or of a kind.
func (c *Control) holds(kind jsontree.Kind) bool { return absent(c.node) || c.node.Kind == kind }

func (c *Control) members() []*jsontree.Node {
	switch {
	case c.node == nil:
		return nil
	case c.lone:
		return []*jsontree.Node{c.node}
	default:
		return c.node.Children
	}
}

func (c *Control) describe(f *schema.Field) *Control {
	c.Label, c.Help, c.Required, c.fallback = Label(string(f.Desc.Name())), f.Help(), f.GetRequired(), f.DefaultValue
	return c
}

func (b builder) field(c *Control, f *schema.Field) {
	c.field, c.blank = cmp.Or(c.field, f), blankField(f) // An inline message comes here again, with its own field.
	if c.fallback != nil {
		c.Default = cmp.Or(c.fallback.Text, string(c.fallback.Compact()))
	}
	switch {
	case f.Custom():
		b.customFields(c, f)
	case f.Desc.IsMap() && f.GetWidget() != contentv1.Widget_WIDGET_UNSPECIFIED:
		b.byCollection(c, f.GetWidget())
	case f.Desc.IsMap(), f.GetKeyedBy() != "":
		b.keyed(c, f)
	case f.GetGrid():
		c.asLines(Grid, f)
	case f.GetWidget() == contentv1.Widget_WIDGET_LINES:
		c.asLines(Lines, f)
	case f.Desc.IsList():
		c.lone = f.GetOneOrMany() && !c.holds(jsontree.Array)
		c.asList(blankValue(f), func(item *Control) { b.value(item, f) })
	default:
		b.value(c, f)
	}
}

// asList leaves it to build to decide what each item becomes.
func (c *Control) asList(blank *jsontree.Node, build func(item *Control)) {
	if !c.holds(jsontree.Array) && !c.lone {
		c.asJSON()
		return
	}
	c.Kind, c.item = List, blank
	for i, node := range c.members() {
		item := c.child(strconv.Itoa(i), node)
		item.Label = c.Label + " " + strconv.Itoa(i+1)
		build(item)
		c.Children = append(c.Children, item)
	}
}

func (c *Control) asMap(blank *jsontree.Node, build func(entry *Control)) {
	spansLines := func(n *jsontree.Node) bool { return multiline(n.Key) }
	if !c.holds(jsontree.Object) || ambiguous(c.members(), nil) || slices.ContainsFunc(c.members(), spansLines) {
		c.asJSON()
		return
	}
	c.Kind, c.item = Map, blank
	for _, node := range c.members() {
		entry := c.child(node.Key, node)
		entry.Name = &Control{Kind: Line, ID: entry.ID + nameSuffix, Label: "Key", Value: node.Key}
		if build(entry); entry.Name.Collection != "" {
			entry.Name.Kind = Reference
		}
		c.Children = append(c.Children, entry)
	}
}

func (b builder) keyed(c *Control, f *schema.Field) {
	c.asMap(blankValue(f), func(entry *Control) {
		if f.GetKeyedBy() == "" {
			entry.Name.Collection = f.GetKeyRef()
			b.value(entry, f)
		} else {
			implied := f.Message.Field(f.GetKeyedBy())
			entry.Name.describe(implied).Collection = implied.GetRef()
			b.object(entry, f.Message, implied)
		}
	})
}

// value makes the control for one value of a field.
func (b builder) value(c *Control, f *schema.Field) {
	switch {
	case f.GetWidget() == contentv1.Widget_WIDGET_SETTINGS:
		b.settings(c)
	case f.GetWidget() == contentv1.Widget_WIDGET_VALUES:
		c.asMap(str(""), (*Control).asLoose)
	case f.GetWidget() == contentv1.Widget_WIDGET_MATCHES:
		c.asMap(str(""), (*Control).asMatch)
	case f.Freeform():
		c.asJSON()
	case f.Message == nil:
		c.asScalar(f)
	case f.Message.Shape == contentv1.Shape_SHAPE_TEXT:
		c.asText(stringKind(f))
	default:
		b.message(c, f.Message)
	}
}

func (b builder) message(c *Control, m *schema.Message) {
	switch m.Shape {
	case contentv1.Shape_SHAPE_INLINE:
		b.field(c, m.Fields[0])
	case contentv1.Shape_SHAPE_TUPLE:
		b.tuple(c, m)
	default:
		b.object(c, m, nil)
	}
}

func (b builder) tuple(c *Control, m *schema.Message) {
	if !absent(c.node) && (c.node.Kind != jsontree.Array || len(c.node.Children) != len(m.Fields)) {
		c.asJSON()
		return
	}
	c.Kind = Tuple
	for i, f := range m.Fields {
		part := c.child(strconv.Itoa(i), c.node.At(i)).describe(f)
		part.fallback = c.fallback.At(i)
		b.field(part, f)
		c.Children = append(c.Children, part)
	}
}

// object leaves out the implied field, if there is one: the object's own key sets it.
func (b builder) object(c *Control, m *schema.Message, implied *schema.Field) {
	if !c.holds(jsontree.Object) || ambiguous(c.members(), m) {
		c.asJSON()
		return
	}
	c.Kind, c.message = Group, m
	for _, f := range m.Fields {
		if f == implied || (absent(f.In(c.node)) && !applies(m, f, c.node)) {
			continue
		}
		member := c.child(f.Key(), f.In(c.node)).describe(f)
		member.Removable = !member.Required && f.Oneof() == nil
		member.EmptyDiffers = member.Removable && isOptionalList(f)
		if absent(member.node) && (f.Oneof() != nil || member.EmptyDiffers || (isObject(f) && (member.Removable || absent(c.node)))) {
			member.Kind, member.field, member.blank = Unset, f, blankField(f)
		} else {
			b.field(member, f)
		}
		switch {
		case f.Oneof() != nil:
			c.addBranch(f, member)
		case !f.Custom() || member.Kind != Group || len(member.Children) > 0:
			c.Children = append(c.Children, member)
		}
	}
	c.addStrays(func(key string) bool { return m.Field(key) != nil && m.Field(key) != implied })
	c.Sentence = compose(m.Sentence, c.member)
}

func isObject(f *schema.Field) bool {
	return f.Message != nil && f.Message.Shape == contentv1.Shape_SHAPE_UNSPECIFIED && !f.Desc.IsList() && !f.Desc.IsMap()
}

// isOptionalList reports whether a list is wrapped in a message, so that it can be there and empty.
func isOptionalList(f *schema.Field) bool {
	return !f.Many() && f.Message != nil && f.Message.Shape == contentv1.Shape_SHAPE_INLINE && f.Message.Fields[0].Desc.IsList()
}

// addStrays gives a box to each key that no other control shows.
func (c *Control) addStrays(known func(key string) bool) {
	for _, node := range c.members() {
		if !known(node.Key) {
			stray := c.child(node.Key, node)
			stray.Help = "The schema does not have this key. Clear it to remove it."
			stray.asJSON()
			c.Children = append(c.Children, stray)
		}
	}
}

// ambiguous reports whether two members would need the same control: a key that is given twice,
// in either spelling, or two fields of a oneof. The message is nil if keys are not fields.
func ambiguous(members []*jsontree.Node, m *schema.Message) bool {
	seen := map[any]bool{}
	for _, member := range members {
		claims := []any{member.Key}
		if m != nil && m.Field(member.Key) != nil {
			f := m.Field(member.Key)
			claims = []any{f}
			if f.Oneof() != nil && !absent(member) {
				claims = append(claims, f.Oneof().FullName())
			}
		}
		for _, claim := range claims {
			if seen[claim] {
				return true
			}
			seen[claim] = true
		}
	}
	return false
}

func (b builder) customFields(c *Control, of *schema.Field) {
	if !c.holds(jsontree.Object) || ambiguous(c.members(), nil) {
		c.asJSON()
		return
	}
	c.Kind, c.Removable, c.Label, c.Help = Group, false, "Custom fields", ""
	declared := map[string]bool{}
	for _, f := range b.Custom {
		if declared[f.Name] || f.Of.Desc != of.Desc.ContainingMessage() {
			continue
		}
		member := c.child(f.Name, c.node.Get(f.Name))
		member.Help, member.Removable, declared[f.Name] = f.Help, true, true
		member.asInput(f.Kind)
		c.Children = append(c.Children, member)
	}
	c.addStrays(func(key string) bool { return declared[key] })
}

// asText makes the control for words that a player reads, with inputs of a kind.
func (c *Control) asText(kind Kind) {
	if absent(c.node) || c.node.Kind != jsontree.Object || ambiguous(c.members(), nil) {
		if c.asString(kind); c.Kind != JSON {
			c.Verbs = append(c.Verbs, Translate)
		}
		return
	}
	c.Kind = Languages
	for _, node := range c.members() {
		translation := c.child(node.Key, node)
		translation.asString(kind)
		c.Children = append(c.Children, translation)
	}
	c.NewLanguage = &NewLanguage{
		Tag:  &Control{Kind: Line, ID: c.ID + "~tag", Label: "New language"},
		Text: &Control{Kind: kind, ID: c.ID + "~text", Label: "New translation", Default: "A translation"},
	}
}
