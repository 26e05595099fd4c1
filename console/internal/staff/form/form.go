// Package form turns a document into controls by its schema, and a posted form back into a
// document. It does no I/O and draws nothing.
//
// Reading a form patches the tree that it was made from: whatever the author did not touch
// keeps its place and its spelling, whether or not the schema knows it.
package form

import (
	"iter"
	"net/url"
	"strings"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// Kind says how a control is drawn and read.
type Kind uint8

// The kinds of control. Those before Group are one input each.
const (
	// JSON is a box for a value that no other control can hold without loss.
	JSON Kind = iota
	Line
	Prose
	Number
	// Toggle is a boolean whose absence means its Default. It posts "true" or "false".
	Toggle
	// Choice is one of its Options, or none.
	Choice
	Reference
	Asset
	// Grid is a list of strings, one to a line.
	Grid

	// Group is an object, with a child for each key.
	Group
	// Unset is an absent object. Its fields appear once it is added, so a schema may recur.
	Unset
	// OneOf posts the ID of the child that is picked. The other children are not read.
	OneOf
	List
	Tuple
	// Map is an object whose keys the author chooses. Each child has a Name.
	Map
	// Languages is a text with a child for each language, and a NewLanguage to add another.
	Languages
)

// A Control edits one value of a document.
type Control struct {
	Kind Kind
	// ID is unique in the form, and is also the name that the control posts.
	ID          string
	Label, Help string
	Required    bool
	// Value is what an input holds.
	Value string
	// Default is what an absent value means, if that is known.
	Default string
	Band    *schema.Band
	Options []string
	// Collection is where a Reference points.
	Collection string
	// Removable means that the document reads well without the value.
	Removable bool
	// Translatable means that it is a text in one language, which [Translate] makes into Languages.
	Translatable bool
	// Name edits the key of a Map's child.
	Name        *Control
	Children    []*Control
	NewLanguage *NewLanguage
	Problems    []Problem

	key string
	// node is the value as stored and fallback its default. Either may be nil.
	node, fallback *jsontree.Node
	// field is nil for what the schema does not describe.
	field *schema.Field
	// scalar is the type that an input's text is meant to have.
	scalar jsontree.Kind
}

// NewLanguage is the pair of inputs that adds a translation.
type NewLanguage struct{ Tag, Text *Control }

// A Problem is something wrong with a value.
type Problem struct {
	Message, Help string
	// Warning means that it does not block publishing.
	Warning bool
}

// A Verb is something that a button does to a control, short of saving.
type Verb string

// The verbs.
const (
	Add       Verb = "add"
	Remove    Verb = "remove"
	Up        Verb = "up"
	Down      Verb = "down"
	Translate Verb = "translate"
)

const (
	// rootID begins every control's ID. The rest is its JSON pointer, escaped.
	rootID = "at"
	// nameSuffix ends the ID of a Name. A pointer has no bare tilde, so no value has that ID.
	nameSuffix = "~key"
)

// On returns the ID of the button that applies the verb to a control. The button posts it too.
func (v Verb) On(id string) string { return string(v) + strings.TrimPrefix(id, rootID) }

// ID returns the ID that a control for the value at a JSON pointer has.
func ID(pointer string) string { return rootID + (&url.URL{Path: pointer}).EscapedPath() }

// Pack is what a pack's manifest adds to the schema.
type Pack struct {
	// Language is the language of a plain string.
	Language string
	// Custom holds the fields declared for the document's collection.
	Custom []CustomField
}

// A CustomField is a field that a studio has declared.
type CustomField struct {
	Name, Help string
	Kind       jsontree.Kind
}

// A Form is the controls for one version of a document.
type Form struct {
	Root *Control

	language string
}

// New returns the form for a document, which it never changes.
func New(m *schema.Message, document *jsontree.Node, pack Pack) *Form {
	f := NewJSON(document)
	f.language = pack.Language
	builder{pack.Custom}.message(f.Root, m)
	return f
}

// NewJSON returns a form that is one box for the whole document.
func NewJSON(document *jsontree.Node) *Form {
	root := &Control{ID: rootID, Label: "Document", node: document}
	root.asJSON()
	return &Form{Root: root}
}

// Document returns the version that the form was made from.
func (f *Form) Document() *jsontree.Node { return f.Root.node }

// All yields every control, each before its children.
func (f *Form) All() iter.Seq[*Control] {
	return func(yield func(*Control) bool) { f.Root.walk(yield) }
}

func (c *Control) walk(yield func(*Control) bool) bool {
	if !yield(c) {
		return false
	}
	for _, child := range c.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Nearest returns the control with an ID, or else the nearest one that would enclose it.
func (f *Form) Nearest(id string) *Control {
	nearest := f.Root
	for c := range f.All() {
		if len(c.ID) > len(nearest.ID) && strings.HasPrefix(id+"/", c.ID+"/") {
			nearest = c
		}
	}
	return nearest
}

// Focus returns the ID of what takes the focus for an ID: a button itself, or the first input
// of the nearest control.
func (f *Form) Focus(id string) string {
	if !strings.HasPrefix(id, rootID) || strings.HasSuffix(id, nameSuffix) {
		return id
	}
	c := f.Nearest(id)
	for c.Kind != OneOf && len(c.Children) > 0 {
		c = c.Children[0]
	}
	return c.ID
}

// Report puts a problem at the control for a JSON pointer, or else at the nearest one.
func (f *Form) Report(pointer string, p Problem) {
	c := f.Nearest(ID(pointer))
	c.Problems = append(c.Problems, p)
}

// Invalid reports whether the control has a problem that blocks publishing.
func (c *Control) Invalid() bool {
	for _, p := range c.Problems {
		if !p.Warning {
			return true
		}
	}
	return false
}

// Label spells a name from the schema for a reader: "max_hp" is "Max HP".
func Label(name string) string {
	words := strings.Fields(strings.ReplaceAll(name, "_", " "))
	for i, word := range words {
		if word == "id" || !strings.ContainsAny(word, "aeiouy") {
			words[i] = strings.ToUpper(word) // With no vowel, it is an abbreviation.
		} else if i == 0 {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, " ")
}
