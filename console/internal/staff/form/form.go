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

	"google.golang.org/protobuf/reflect/protoreflect"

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
	// Time is an instant, which its input spells in UTC and with no zone.
	Time
	// Slider is a Number with a Band.
	Slider
	// Color is a Line that holds #rrggbb.
	Color
	// Grid is rows of characters, and Lines a list of words. Each has one string to a line.
	Grid
	Lines
	// Null is the value by which a merge patch takes a key out. It has no input.
	Null

	// Group is an object, with a child for each key.
	Group
	// Unset is an absent object. Its fields appear once it is added, so a schema may recur.
	Unset
	// OneOf posts the ID of the child that is picked. The other children are neither drawn nor read.
	OneOf
	List
	Tuple
	// Map is an object whose keys the author chooses. Each child has a Name.
	Map
	// Languages is a text with a child for each language, and a NewLanguage to add another.
	Languages
	// Sparse is an object with a child for each key that it has, and an Adder that offers the others.
	Sparse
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
	Options []Option
	// Steers means that other controls depend on its value, so the form is to be made again when that changes.
	Steers bool
	// Locked means that it is the id by which other documents name this one.
	Locked bool
	// Verbs are what it offers besides those of its kind and its place.
	Verbs []Verb
	// Sentence, if there is one, words a Group, or a OneOf from its menu on.
	Sentence []Word
	// Collection is where a Reference points.
	Collection string
	// Removable means that the document reads well without the value.
	Removable bool
	// EmptyDiffers means that a List with no items says something that its absence does not.
	EmptyDiffers bool
	// Name edits the key of a Map's child.
	Name        *Control
	Children    []*Control
	NewLanguage *NewLanguage
	Adder       *Control
	Problems    []Problem

	key string
	// lone means that a List is written as its one item, with no brackets.
	lone bool
	// node is the value as stored and fallback its default. Either may be nil.
	node, fallback *jsontree.Node
	// blank is its value when it must have one and the author has given none, and item that of a new child.
	blank, item *jsontree.Node
	// field and message are nil for what the schema does not describe.
	field   *schema.Field
	message *schema.Message
	// scalar is the type that an input's text is meant to have.
	scalar jsontree.Kind
}

// An Option is one entry of a menu.
type Option struct {
	Value, Label string
	// Help and Group may be empty.
	Help, Group string

	// seed makes the value that an Adder adds.
	seed func() *jsontree.Node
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
	Add    Verb = "add"
	Remove Verb = "remove"
	Up     Verb = "up"
	Down   Verb = "down"
	// Move puts an item at the position, from 0, that is posted as [MoveTo].
	Move Verb = "move"
	// Translate makes a text in one language into Languages.
	Translate Verb = "translate"
	// Clear makes a patch take its key out of the document.
	Clear Verb = "clear"
	// Several and Between make a test for one value into a test for a list or a range.
	Several Verb = "several"
	Between Verb = "between"
)

// MoveTo is the name that goes with [Move].
const MoveTo = "to"

const (
	// rootID begins every control's ID. The rest is its JSON pointer, escaped.
	rootID = "at"
	// nameSuffix ends the ID of a Name. A pointer has no bare tilde, so no value has that ID.
	nameSuffix = "~key"
	oneofInfix = "~oneof-"
)

// On returns the ID of the button that applies the verb to a control. The button posts it too.
func (v Verb) On(id string) string { return string(v) + strings.TrimPrefix(id, rootID) }

// ID returns the ID that a control for the value at a JSON pointer has.
func ID(pointer string) string { return rootID + (&url.URL{Path: pointer}).EscapedPath() }

// Pointer returns the JSON pointer that an [ID] was made from.
func Pointer(id string) string {
	pointer, _ := url.PathUnescape(strings.TrimPrefix(id, rootID)) // What is no ID stands for the whole document.
	return pointer
}

// Pack is what a pack adds to the schema.
type Pack struct {
	// Collections are those that a mod may change.
	Collections []*schema.Collection
	// Document returns the document that a mod would patch, or nil. A collection of one needs no id.
	Document func(c *schema.Collection, id string) *jsontree.Node
	// Language is the language of a plain string.
	Language string
	// Custom holds the fields that the manifest declares.
	Custom []CustomField
}

// A CustomField is a field that a studio has declared.
type CustomField struct {
	// Of is the message of the documents that take it.
	Of         *schema.Message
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
	f := &Form{Root: newRoot(document), language: pack.Language}
	builder{pack}.message(f.Root, m)
	return f
}

// NewJSON returns a form that is one box for the whole document.
func NewJSON(document *jsontree.Node) *Form {
	root := newRoot(document)
	root.asJSON()
	return &Form{Root: root}
}

func newRoot(document *jsontree.Node) *Control {
	return &Control{ID: rootID, Label: "Document", node: document}
}

// Document returns the version that the form was made from.
func (f *Form) Document() *jsontree.Node { return f.Root.node }

// All yields every control that is drawn, each before its children.
func (f *Form) All() iter.Seq[*Control] {
	return func(yield func(*Control) bool) { f.Root.walk(yield) }
}

func (c *Control) walk(yield func(*Control) bool) bool {
	if !yield(c) {
		return false
	}
	for _, child := range c.Children {
		if (c.Kind != OneOf || child.ID == c.Value) && !child.walk(yield) {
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
	for first := c.first(); first != nil; first = c.first() {
		c = first
	}
	if c.Kind == Sparse {
		return c.Adder.ID
	}
	return c.ID
}

// first returns the control that is drawn first within c, or nil.
func (c *Control) first() *Control {
	if c.Kind == OneOf || len(c.Children) == 0 {
		return nil
	}
	for _, word := range c.Sentence {
		if word.Control != nil {
			return word.Control
		}
	}
	if name := c.Children[0].Name; name != nil {
		return name
	}
	return c.Children[0]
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

// IsFractional reports whether a number need not be whole.
func (c *Control) IsFractional() bool {
	return c.field != nil && c.field.Value.Kind() == protoreflect.DoubleKind
}

// IsSound reports whether an Asset is a sound, and not a picture.
func (c *Control) IsSound() bool { return c.Kind == Asset && c.field != nil && c.field.GetAudio() }

// Label spells a name from the schema for a reader: "max_hp" is "Max HP".
func Label(name string) string {
	words := strings.Fields(strings.ReplaceAll(name, "_", " "))
	for i, word := range words {
		if word == "id" || word == "y" || !strings.ContainsAny(word, "aeiouy") {
			words[i] = strings.ToUpper(word) // With no vowel, it is an abbreviation.
		} else if i == 0 {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, " ")
}
