package form

import (
	"cmp"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// An offer is a key that a Sparse control may have.
type offer struct {
	Option
	// alias is another spelling of the key.
	alias string
	build func(*Control)
}

func (c *Control) asSparse(prompt string, offers []offer) {
	if !c.holds(jsontree.Object) || ambiguous(c.members(), nil) {
		c.asJSON()
		return
	}
	c.Kind, c.Adder = Sparse, &Control{Kind: Choice, ID: c.ID + "~add", Label: prompt, Steers: true}
	known := map[string]bool{}
	for _, o := range offers {
		switch node := cmp.Or(c.node.Get(o.Value), c.node.Get(o.alias)); {
		case node == nil:
			c.Adder.Options = append(c.Adder.Options, o.Option)
		case !known[node.Key]:
			member := c.child(node.Key, node)
			member.Label, known[node.Key] = o.Label, true
			o.build(member)
			c.Children = append(c.Children, member)
		}
	}
	c.addStrays(func(key string) bool { return known[key] })
}

func (r *reader) sparse(c *Control) *jsontree.Node {
	o := patch{members: slices.Clone(c.members())}
	for _, child := range c.Children {
		n := r.read(child)
		if r.pressed == Remove.On(child.ID) {
			r.focus = c.Adder.ID
		} else {
			n = cmp.Or(n, child.blank)
		}
		o.set(child, n)
	}
	r.take(c.Adder)
	if i := slices.IndexFunc(c.Adder.Options, func(o Option) bool { return o.Value == c.Adder.Value }); i >= 0 {
		r.focus = c.ID + step(c.Adder.Value)
		o.members = append(o.members, keyed(c.Adder.Value, c.Adder.Options[i].seed()))
	}
	return c.rebuilt(jsontree.Object, o.members, false)
}

// byCollection makes the control for what a mod removes, adds or patches.
func (b builder) byCollection(c *Control, widget contentv1.Widget) {
	var offers []offer
	for _, target := range b.Collections {
		var seed *jsontree.Node
		o := offer{alias: target.Name(), Option: Option{
			Value: target.GetPath(), Label: Label(target.Name()), Group: Label(target.System), seed: func() *jsontree.Node { return seed },
		}}
		switch patches := widget == contentv1.Widget_WIDGET_PATCHES; {
		case patches && target.Single:
			seed, o.build = object(), func(c *Control) { b.patch(c, target.Message, b.Document(target, "")) }
		case patches:
			seed, o.build = object(keyed("", object())), func(c *Control) { b.patches(c, target) }
		case target.Single:
			continue
		case widget == contentv1.Widget_WIDGET_IDS:
			seed, o.build = list(str("")), func(c *Control) {
				c.asList(str(""), func(id *Control) {
					id.Collection = target.GetPath()
					id.asString(Reference)
				})
			}
		default:
			seed, o.build = list(object()), func(c *Control) {
				c.asList(object(), func(document *Control) { b.message(document, target.Message) })
			}
		}
		offers = append(offers, o)
	}
	c.asSparse("Choose a collection", offers)
}

func (b builder) patches(c *Control, target *schema.Collection) {
	c.asMap(object(), func(entry *Control) {
		entry.Name.Label, entry.Name.Collection = Label(target.GetNoun()), target.GetPath()
		b.patch(entry, target.Message, b.Document(target, entry.key))
	})
}

// patch makes the control for a merge patch of an object, whose original may be nil.
func (b builder) patch(c *Control, m *schema.Message, original *jsontree.Node) {
	c.asSparse("Change a field", b.changes(m, original, ""))
}

func (b builder) settings(c *Control) {
	var offers []offer
	for _, s := range schema.Content().Settings() {
		if slices.Contains(b.Collections, s.Collection) {
			original := b.Document(s.Collection, "")
			if s.Field != nil {
				original = s.Field.In(original)
			}
			offers = append(offers, b.changes(s.Message, original, Label(s.Collection.System))...)
		}
	}
	c.asSparse("Change a setting", offers)
}

// changes offers the fields that a patch may set. Each starts from the value that it has now.
func (b builder) changes(m *schema.Message, original *jsontree.Node, group string) (offers []offer) {
	for _, f := range m.Fields {
		if f.GetFixed() || f.Key() == "id" {
			continue
		}
		now := cmp.Or(f.In(original), f.DefaultValue)
		seed := func() *jsontree.Node {
			if isObject(f) {
				return object()
			}
			return cmp.Or(now, starter(f))
		}
		offers = append(offers, offer{
			Option: Option{Value: f.Key(), Label: Label(string(f.Desc.Name())), Help: f.Help(), Group: group, seed: seed},
			alias:  string(f.Desc.Name()),
			build:  func(c *Control) { b.change(c, f, now) },
		})
	}
	return offers
}

func (b builder) change(c *Control, f *schema.Field, now *jsontree.Node) {
	c.Help, c.blank = f.Help(), blankField(f)
	switch {
	case c.node.Kind == jsontree.Null:
		c.Kind = Null
		return
	case isObject(f):
		b.patch(c, f.Message, now)
	default:
		b.field(c, f)
	}
	if now != nil && len(now.Children) == 0 && c.Kind != Prose {
		c.Help += " Without the mod: " + diff.Show(now) + "."
	}
	if !f.GetRequired() {
		c.Verbs = append(c.Verbs, Clear)
	}
}

// asLoose makes an input for a value that is a number if it reads as one, and otherwise a word.
func (c *Control) asLoose() {
	if c.show(Number, jsontree.Number); c.Kind == Number {
		c.Kind = Line
	}
}

// asMatch makes the control for a test of one value: a value, a list of them, or a range.
func (c *Control) asMatch() {
	switch {
	case c.node.Kind == jsontree.Array:
		c.asList(str(""), (*Control).asLoose)
	case c.node.Kind == jsontree.Object && !ambiguous(c.members(), nil):
		c.Kind = Group
		for _, key := range []string{"min", "max"} {
			end := c.child(key, c.node.Get(key))
			end.Label = Label(key)
			end.asInput(jsontree.Number)
			c.Children = append(c.Children, end)
		}
		c.addStrays(func(key string) bool { return key == "min" || key == "max" })
	default:
		c.asLoose()
		c.Verbs = []Verb{Several, Between}
	}
}
