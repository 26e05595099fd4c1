// Package controls draws a form as HTML that works without script.
package controls

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/staff/form"
)

// Button is the name under which a form posts the button that was pressed.
const Button = "do"

// A Setting is what controls need to know of the page and the pack around them.
type Setting struct {
	ReadOnly bool
	// Focus is the ID of the input or button that takes the focus.
	Focus string
	// Targets holds what a reference may point at, by collection.
	Targets map[string]Targets
	// Assets holds each asset's URL, by its path.
	Assets map[string]string
}

// Targets are the documents of one collection.
type Targets struct {
	Options []Option
	// Partial means that there are too many to list, so the author types an id.
	Partial bool
}

// An Option is one thing to pick.
type Option struct {
	Value, Label string
	// Link is the page that edits it, and Picture the URL of its art. Either may be empty.
	Link, Picture string
}

// options returns what a picker offers. The value that it holds is always among them, however
// wrong, because a browser would otherwise post the first.
func (s Setting) options(c *form.Control) []Option {
	options := []Option{{Label: "None"}}
	if c.Default != "" {
		options[0].Label = c.Default + " (default)"
	} else if !c.Removable {
		options[0].Label = "Choose…"
	}
	for _, word := range c.Options {
		options = append(options, Option{Value: word, Label: word})
	}
	options = append(options, s.Targets[c.Collection].Options...)
	if c.Kind == form.Asset {
		for _, path := range slices.Sorted(maps.Keys(s.Assets)) {
			options = append(options, Option{Value: path, Label: path, Picture: s.Assets[path]})
		}
	}
	if picked(options, c).Value != c.Value {
		options = append(options, Option{Value: c.Value, Label: c.Value})
	}
	return options
}

func picked(options []Option, c *form.Control) Option {
	return options[max(slices.IndexFunc(options, func(o Option) bool { return o.Value == c.Value }), 0)]
}

// attributes are what every input has. One that has no label of its own is bare.
func (s Setting) attributes(c *form.Control, bare bool) templ.OrderedAttributes {
	attributes := templ.OrderedAttributes{
		{Key: "id", Value: c.ID},
		{Key: "name", Value: c.ID},
		{Key: "autofocus", Value: s.Focus == c.ID},
		{Key: "disabled", Value: s.ReadOnly},
	}
	add := func(when bool, key, value string) {
		if when {
			attributes = append(attributes, templ.KeyValue[string, any]{Key: key, Value: value})
		}
	}
	add(bare, "aria-label", cmp.Or(c.Label, "Value"))
	add(len(c.Problems) > 0 || (hasHelp(c) && !bare), "aria-describedby", notesID(c))
	add(c.Invalid(), "aria-invalid", "true")
	add(c.Required, "aria-required", "true")
	return attributes
}

func hasHelp(c *form.Control) bool { return c.Help != "" || c.Band != nil }

// tooltip is the help of a control that has no room for it.
func tooltip(c *form.Control) string {
	if c.Band == nil {
		return c.Help
	}
	return c.Help + " " + c.Band.String()
}

func notesID(c *form.Control) string { return "notes-" + c.ID }

// isInput reports whether a control is one input, and not a set of other controls.
func isInput(c *form.Control) bool { return c.Kind < form.Group }

// halfRow is about how many characters fit in half of a row.
const halfRow = 44

// width is the class for how much of a row a control takes.
func width(c *form.Control) string {
	switch c.Kind {
	case form.Number, form.Toggle, form.Choice:
		return "narrow"
	case form.Line:
		if utf8.RuneCountInString(c.Value) > halfRow {
			return "wide"
		}
		return "half"
	case form.Reference, form.Asset, form.Tuple:
		return "half"
	default:
		return "wide"
	}
}

// rows sizes a text box for browsers that do not fit it to its content.
func rows(c *form.Control) int { return min(max(strings.Count(c.Value, "\n")+1, 2), 40) }

// boxText guards a text's first line break, since HTML drops one that follows <textarea>.
func boxText(c *form.Control) string { return "\n" + c.Value }
