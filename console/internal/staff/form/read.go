package form

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// A Result is a form as the author left it.
type Result struct {
	// Document is nil if a JSON box does not hold JSON. That box then has a problem.
	Document *jsontree.Node
	// Focus is the ID of where the author's attention goes next, or "".
	Focus string
}

// Read returns the document with what was posted, and then with what the pressed button does,
// if that is one of the form's. A control that posted nothing keeps its value.
//
// Afterwards the controls hold what was typed, so the form can be drawn again with nothing lost.
func (f *Form) Read(posted url.Values, pressed string) Result {
	r := reader{posted: posted, pressed: pressed, language: f.language}
	document := r.read(f.Root)
	if r.unreadable != nil {
		return Result{Focus: r.unreadable.ID}
	}
	return Result{Document: document, Focus: r.focus}
}

// A reader's methods return a control's value: nil for none, and the very node that was stored
// if nothing changed.
type reader struct {
	posted   url.Values
	pressed  string
	language string

	focus      string
	unreadable *Control
}

func (r *reader) read(c *Control) *jsontree.Node {
	if r.pressed == Remove.On(c.ID) && c.ID != rootID {
		r.focus = Add.On(c.ID)
		return nil
	}
	if absent(c.node) && r.pressed == Add.On(c.ID) && c.field != nil && c.Kind != List && c.Kind != Map {
		r.focus = c.ID
		return starter(c.field)
	}
	n := r.value(c)
	for _, verb := range c.Verbs {
		if r.pressed == verb.On(c.ID) {
			r.focus = c.ID
			return r.apply(verb, cmp.Or(n, str("")))
		}
	}
	return n
}

func (r *reader) value(c *Control) *jsontree.Node {
	switch c.Kind {
	case Unset, Null:
		return c.node
	case Group, Languages:
		return r.object(c)
	case Sparse:
		return r.sparse(c)
	case List:
		return r.list(c)
	case Map:
		return r.entries(c)
	case Tuple:
		return r.tuple(c)
	default:
		return r.input(c)
	}
}

// apply returns what one of a control's own Verbs makes of its value.
func (r *reader) apply(verb Verb, n *jsontree.Node) *jsontree.Node {
	switch verb {
	case Translate:
		return object(keyed(r.language, n))
	case Several:
		return list(n, str(""))
	case Between:
		return object(keyed("min", n))
	default:
		return &jsontree.Node{Kind: jsontree.Null}
	}
}

// take puts what was posted for a control into it, and reports whether the author changed it.
func (r *reader) take(c *Control) bool {
	values := r.posted[c.ID]
	if len(values) == 0 {
		return false
	}
	// A checkbox follows the hidden input that speaks for it when it is off.
	typed := asInBrowser.Replace(values[len(values)-1])
	if typed == asInBrowser.Replace(c.Value) {
		return false
	}
	c.Value = typed
	return true
}

func (r *reader) input(c *Control) *jsontree.Node {
	if !r.take(c) {
		return c.node
	}
	n, err := c.parse(c.Value)
	if syntax, ok := errors.AsType[*jsontree.SyntaxError](err); ok {
		line := 1 + strings.Count(c.Value[:syntax.Offset], "\n")
		c.Problems = append(c.Problems, Problem{Message: fmt.Sprintf("line %d: %s", line, syntax.Message), Help: "only JSON can be saved, so correct this first"})
		r.unreadable = cmp.Or(r.unreadable, c)
	}
	return n
}

func (r *reader) object(c *Control) *jsontree.Node {
	o := patch{members: slices.Clone(c.members())}
	for _, child := range c.Children {
		if child.Kind == OneOf {
			r.oneOf(child, &o)
		} else {
			o.set(child, r.read(child))
		}
	}
	if added := c.NewLanguage; added != nil {
		if r.pressed == Add.On(c.ID) {
			r.focus = r.pressed
		}
		if tagged, worded := r.take(added.Tag), r.take(added.Text); tagged || worded {
			o.members = append(o.members, keyed(strings.TrimSpace(added.Tag.Value), str(added.Text.Value)))
		}
	}
	if c.message != nil {
		o.members = withoutMoot(c.message, c.node, o.members)
	}
	// A document or a list's item stays when emptied, since it has a button of its own to remove it.
	return c.rebuilt(jsontree.Object, o.members, c.field == nil && c.Kind == Group)
}

// list keeps an item that was emptied, so that the others stay where their problems say they are.
func (r *reader) list(c *Control) *jsontree.Node {
	items := make([]*jsontree.Node, len(c.Children))
	for i, item := range c.Children {
		items[i] = cmp.Or(r.read(item), c.item)
	}
	for i, item := range c.Children {
		switch r.pressed {
		case Remove.On(item.ID):
			items, r.focus = slices.Delete(items, i, i+1), Add.On(c.ID)
		case Up.On(item.ID):
			r.move(c, items, i, i-1)
		case Down.On(item.ID):
			r.move(c, items, i, i+1)
		case Move.On(item.ID):
			if to, err := strconv.Atoi(r.posted.Get(MoveTo)); err == nil {
				r.move(c, items, i, to)
			}
		}
	}
	if r.pressed == Add.On(c.ID) {
		r.focus = c.ID + step(strconv.Itoa(len(items)))
		items = append(items, c.item)
	}
	if c.lone && len(items) == 1 {
		return items[0]
	}
	// Where the default is not empty, an empty list says something that no list does not.
	return c.rebuilt(jsontree.Array, items, c.fallback != nil || c.EmptyDiffers)
}

// move shifts an item in place. The focus follows it, to a button that it still has.
func (r *reader) move(c *Control, items []*jsontree.Node, from, to int) {
	to = min(max(to, 0), len(items)-1)
	moved := items[from]
	copy(items, slices.Insert(slices.Delete(slices.Clone(items), from, from+1), to, moved))
	verb := Down
	if to > 0 && (to < from || to == len(items)-1) {
		verb = Up
	}
	r.focus = verb.On(c.ID + step(strconv.Itoa(to)))
}

func (r *reader) entries(c *Control) *jsontree.Node {
	var members []*jsontree.Node
	for _, entry := range c.Children {
		if r.pressed == Remove.On(entry.ID) {
			r.focus = Add.On(c.ID)
			continue
		}
		if r.take(entry.Name) && entry.Name.Kind == Reference {
			r.focus = c.ID + step(entry.Name.Value) + nameSuffix
		}
		members = append(members, keyed(entry.Name.Value, cmp.Or(r.read(entry), c.item)))
	}
	if r.pressed == Add.On(c.ID) {
		key := ""
		for n := 2; slices.ContainsFunc(members, func(m *jsontree.Node) bool { return m.Key == key }); n++ {
			key = "new-" + strconv.Itoa(n)
		}
		r.focus = c.ID + step(key) + nameSuffix
		members = append(members, keyed(key, c.item))
	}
	return c.rebuilt(jsontree.Object, members, c.fallback != nil || c.ID == rootID)
}

func (r *reader) tuple(c *Control) *jsontree.Node {
	parts := make([]*jsontree.Node, len(c.Children))
	filled := false
	for i, part := range c.Children {
		n := r.read(part)
		parts[i], filled = cmp.Or(n, part.fallback, part.blank), filled || n != nil
	}
	if !filled {
		parts = nil
	}
	return c.rebuilt(jsontree.Array, parts, false)
}

// rebuilt returns a container's value, given its children. One that was emptied has none.
func (c *Control) rebuilt(kind jsontree.Kind, children []*jsontree.Node, keepEmpty bool) *jsontree.Node {
	switch {
	case slices.Equal(children, c.members()):
		return c.node
	case len(children) == 0 && !keepEmpty:
		return nil
	default:
		return &jsontree.Node{Kind: kind, Children: children}
	}
}

// A patch changes an object's members in place. It is given controls in the schema's order, and
// puts a new key after the one before it.
type patch struct {
	members []*jsontree.Node
	next    int
}

func (p *patch) set(c *Control, n *jsontree.Node) {
	i := slices.Index(p.members, c.node)
	switch {
	case i < 0 && n == nil:
	case i < 0:
		p.members = slices.Insert(p.members, p.next, keyed(c.key, n))
		p.next++
	case n == nil:
		p.members, p.next = slices.Delete(p.members, i, i+1), i
	default:
		p.members[i], p.next = keyed(c.key, n), i+1
	}
}
