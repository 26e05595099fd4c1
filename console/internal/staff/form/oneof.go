package form

import (
	"cmp"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// addBranch puts a field's control under its oneof's, which the first of its fields makes.
func (c *Control) addBranch(f *schema.Field, branch *Control) {
	name := string(f.Oneof().Name())
	oneof := c.member(name)
	if oneof == nil {
		oneof = &Control{
			Kind: OneOf, ID: c.ID + oneofInfix + name, Label: Label(name), Steers: true, Required: schema.OneofRequired(f.Oneof()), message: c.message,
		}
		oneof.Removable = !oneof.Required
		c.Children = append(c.Children, oneof)
	}
	lead, rest := splitPhrase(f.GetPhrase())
	oneof.Children = append(oneof.Children, branch)
	oneof.Options = append(oneof.Options, Option{Value: branch.ID, Label: cmp.Or(lead, branch.Label), Help: branch.Help})
	if absent(branch.node) {
		return
	}
	oneof.Value, oneof.Help = branch.ID, branch.Help
	if lead != "" {
		branch.Label = lead
	}
	// A phrase with no place for the value allows only one, so any other has to be seen.
	if rest == "" && (lead == "" || !slices.Equal(branch.node.Compact(), branch.blank.Compact())) {
		rest = "{}"
	}
	oneof.Sentence = compose(rest, func(string) *Control { return branch })
}

func (r *reader) oneOf(c *Control, o *patch) {
	var was *Control
	var value *jsontree.Node
	if i := slices.IndexFunc(c.Children, func(b *Control) bool { return b.ID == c.Value }); i >= 0 {
		was = c.Children[i]
		value = cmp.Or(r.read(was), was.blank)
	}
	r.take(c)
	for _, branch := range c.Children {
		switch {
		case branch.ID == c.Value:
			o.set(branch, carried(c.message, was, value, branch.field))
		case branch == was:
			o.set(branch, nil)
		default:
			o.set(branch, branch.node)
		}
	}
}

// carried returns the value that a branch of m's oneof has when it is picked in place of another,
// which may be nil. It keeps what it can: giving three apples becomes taking three, and a condition
// moves inside the "not" or the "all" that replaces it.
func carried(m *schema.Message, was *Control, value *jsontree.Node, f *schema.Field) *jsontree.Node {
	switch {
	case was == nil:
	case was.field == f, was.field.Message == f.Message && was.field.GetRef() == f.GetRef() && (f.Message != nil || f.GetRef() != ""):
		return value
	case f.Message == m:
		return object(keyed(was.key, value))
	case f.Message != nil && f.Message.Shape == contentv1.Shape_SHAPE_INLINE && f.Message.Fields[0].Message == m:
		return list(object(keyed(was.key, value)))
	}
	return starter(f)
}
