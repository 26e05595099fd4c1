// Package controls draws a form as HTML that works without script.
package controls

import (
	"cmp"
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
	// Targets holds what the form's pickers hold now. One that names nothing is not there.
	Targets map[Name]Target
	// Search returns the address that searches a collection, [Pictures] or [Sounds].
	Search func(collection string) string
	// Rename is the address at which a Locked input is changed.
	Rename string

	// nested is set within a sentence or a mod's change, where one Add button may follow another.
	nested bool
}

func (s Setting) inside() Setting {
	s.nested = true
	return s
}

// Pictures and Sounds stand for the pack's assets where a collection is named.
const (
	Pictures = "assets"
	Sounds   = "assets/sounds"
)

// A Name is a document's id, or an asset's path.
type Name struct{ Collection, ID string }

// A Target is something to pick.
type Target struct {
	ID, Title string
	// Link is the page that edits it, Picture the URL of its art and Sound its own. Each may be empty.
	Link, Picture, Sound string
}

// Names returns what a form's pickers hold, by collection.
func Names(f *form.Form) map[string][]string {
	names := map[string][]string{}
	for c := range f.All() {
		for _, c := range []*form.Control{c, c.Name} {
			if c != nil && (c.Kind == form.Reference || c.Kind == form.Asset) && c.Value != "" {
				name := nameOf(c)
				names[name.Collection] = append(names[name.Collection], name.ID)
			}
		}
	}
	return names
}

func nameOf(c *form.Control) Name {
	if c.IsSound() {
		return Name{Sounds, c.Value}
	}
	return Name{cmp.Or(c.Collection, Pictures), c.Value}
}

// prompt is what a menu or a picker says for no value.
func prompt(c *form.Control) string {
	switch {
	case c.Default != "":
		return c.Default + " (default)"
	case c.Removable:
		return "None"
	default:
		return "Choose…"
	}
}

// placeholder is what an empty input says. One that has no label of its own says its name.
func placeholder(c *form.Control, bare bool) string {
	if bare && c.Required {
		return cmp.Or(c.Default, strings.ToLower(c.Label))
	}
	return c.Default
}

// groups returns a menu's options in runs of one Group. The value that it holds is always among
// them, however wrong, because a browser would otherwise post the first.
func groups(c *form.Control) (runs [][]form.Option) {
	options := c.Options
	if c.Value != "" && !slices.ContainsFunc(options, func(o form.Option) bool { return o.Value == c.Value }) {
		options = append(slices.Clip(options), form.Option{Value: c.Value, Label: c.Value})
	}
	for i, o := range options {
		if i == 0 || o.Group != options[i-1].Group {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], o)
	}
	return runs
}

// attributes are what every input has. One that has no label of its own is bare.
func (s Setting) attributes(c *form.Control, bare bool) templ.OrderedAttributes {
	attributes := templ.OrderedAttributes{
		{Key: "id", Value: c.ID},
		{Key: "autofocus", Value: s.Focus == c.ID},
		{Key: "disabled", Value: s.ReadOnly},
		{Key: "data-steers", Value: c.Steers},
		{Key: "aria-describedby", Value: notesID(c)},
	}
	add := func(when bool, key, value string) {
		if when {
			attributes = append(attributes, templ.KeyValue[string, any]{Key: key, Value: value})
		}
	}
	// A picker's button posts nothing, and has to be named for its value too.
	isButton := c.Kind == form.Reference || c.Kind == form.Asset
	add(!isButton, "name", c.ID)
	add(!isButton && bare, "aria-label", cmp.Or(c.Label, "Value"))
	add(!isButton && c.Required, "aria-required", "true")
	add(bare && hasHelp(c), "title", tooltip(c))
	add(c.Invalid(), "aria-invalid", "true")
	return attributes
}

func hasHelp(c *form.Control) bool { return c.Help != "" || c.Band != nil }

// repeatsHelp reports whether a problem's advice only quotes the control's help.
func repeatsHelp(p form.Problem, c *form.Control) bool {
	_, quoted, ok := strings.Cut(p.Help, ": ")
	return ok && strings.HasPrefix(strings.ToLower(c.Help), strings.ToLower(quoted))
}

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

// isInline reports whether a control can stand in a line of words.
func isInline(c *form.Control) bool {
	return (isInput(c) && c.Kind != form.JSON) || c.Kind == form.Tuple || c.Kind == form.OneOf || len(c.Sentence) > 0
}

// isCard reports whether a list's item is large enough to be framed and folded.
func isCard(c *form.Control) bool {
	return c.Kind == form.Sparse || (c.Kind == form.Group && len(c.Sentence) == 0)
}

// gist returns the first two things that a card says, to know it by when it is folded.
func (s Setting) gist(c *form.Control) string {
	var said []string
	for _, child := range c.Children {
		if kind := child.Kind; child.Value != "" && (kind == form.Line || kind == form.Prose || kind == form.Reference) {
			said = append(said, cmp.Or(s.Targets[nameOf(child)].Title, child.Value))
		}
	}
	return cmp.Or(strings.Join(said[:min(len(said), 2)], " · "), c.Label)
}

// verbLabels name the buttons for a control's own verbs.
var verbLabels = map[form.Verb]string{form.Translate: "Translate", form.Clear: "Take out", form.Several: "One of", form.Between: "Range"}

// halfRow is about how many characters fit in half of a row.
const halfRow = 44

// width is the class for how much of a row a control takes.
func width(c *form.Control) string {
	switch c.Kind {
	case form.Number, form.Toggle, form.Choice, form.Color:
		return "narrow"
	case form.Line:
		if utf8.RuneCountInString(c.Value) > halfRow {
			return "wide"
		}
		return "half"
	case form.Tuple:
		if len(c.Children) > 3 {
			return "wide"
		}
		return "half"
	case form.Reference, form.Asset, form.Time, form.Slider:
		return "half"
	default:
		return "wide"
	}
}

// sliderStep gives the slider of a fraction a hundred stops.
func sliderStep(c *form.Control) float64 {
	if c.IsFractional() {
		return (c.Band.Max - c.Band.Min) / 100
	}
	return 1
}

// rows sizes a text box for browsers that do not fit it to its content.
func rows(c *form.Control) int { return min(max(strings.Count(c.Value, "\n")+1, 2), 40) }

// boxText guards a text's first line break, since HTML drops one that follows <textarea>.
func boxText(c *form.Control) string { return "\n" + c.Value }
