package sheet

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// A Text is one thing that players read.
type Text struct {
	Document *pack.Document
	Pointer  string
	// Field names the place for a reader, such as "nodes hearth › lines 2 › text".
	Field string
	// Source is in the pack's language or, if the text lacks that, in its first. It is never blank.
	Source string

	value *jsontree.Node
	// language is the pack's.
	language string
	// field holds the text, and is part of an object that has the others.
	field  *schema.Field
	others []*schema.Field
	object *jsontree.Node
}

// Tag spells a language as this package returns them, such as "pt-br".
func Tag(language string) string { return strings.ToLower(strings.ReplaceAll(language, "_", "-")) }

// Language returns the one that a pack is written in.
func Language(source *pack.Source) string { return languageOf(manifestOf(source)) }

func languageOf(manifest *jsontree.Node) string {
	return Tag(textOf(manifestValue(manifest, "language")))
}

// wording returns a text's value in a language, or nil. A plain one is in the pack's own.
func wording(text *jsontree.Node, own, language string) *jsontree.Node {
	if text == nil || text.Kind != jsontree.Object {
		if language == own {
			return text
		}
		return nil
	}
	for _, child := range slices.Backward(text.Children) {
		if Tag(child.Key) == language {
			return child
		}
	}
	return nil
}

// withWording returns a text with new words in one language, and its other languages as they were.
func withWording(text *jsontree.Node, own, language, words string) *jsontree.Node {
	if text == nil || text.Kind != jsontree.Object {
		if language == own {
			return jsontree.Text(words)
		}
		text, _ = new(jsontree.Node).With(text, own) // An object has a place for any key.
	} else if old := wording(text, own, language); old != nil {
		language = old.Key
	}
	text, _ = text.With(jsontree.Text(words), language)
	return text
}

// In returns the text in a language, or "".
func (t Text) In(language string) string {
	if words := textOf(wording(t.value, t.language, language)); strings.TrimSpace(words) != "" {
		return words
	}
	return ""
}

// Languages returns those that the text has, other than the pack's.
func (t Text) Languages() (tags []string) {
	for _, child := range t.value.Children {
		if tag := Tag(child.Key); tag != t.language && t.In(tag) != "" && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}

// Context returns the field's help. For a text within a document, it first names the documents that
// the same object does, such as a line's speaker.
func (t Text) Context() string {
	var parts []string
	for _, f := range t.others {
		if id := textOf(f.In(t.object)); f.GetRef() != "" && id != "" {
			parts = append(parts, diff.FieldAt(jsontree.Step(f.Key()))+": "+id+".")
		}
	}
	return strings.Join(append(parts, t.field.Help()), " ")
}

// Texts returns those of a collection, or of the whole pack for "", in reading order: by the schema's
// order of collections and fields, and the pack's order of documents.
func Texts(source *pack.Source, collection string) []Text {
	w, documents := textWalker{language: Language(source)}, source.Collections()
	for _, c := range schema.Content().Collections {
		if collection == "" || collection == c.GetPath() {
			for _, doc := range documents[c.GetPath()] {
				w.message(Text{Document: doc}, c.Message, doc.Tree())
			}
		}
	}
	return w.texts
}

// A textWalker passes a [Text] down a document, to say where it has got to.
type textWalker struct {
	language string
	texts    []Text
}

func (w *textWalker) message(at Text, m *schema.Message, n *jsontree.Node) {
	switch m.Shape {
	case contentv1.Shape_SHAPE_TEXT:
		at.value, at.language = n, w.language
		if at.Source = cmp.Or(at.In(w.language), pack.Wording(n)); strings.TrimSpace(at.Source) != "" && n.Kind != jsontree.Array {
			w.texts = append(w.texts, at)
		}
	case contentv1.Shape_SHAPE_INLINE:
		at.field = cmp.Or(at.field, m.Fields[0]) // A whole document may be inline.
		w.field(at, m.Fields[0], n)
	default:
		if at.object = n; at.Pointer != "" {
			at.others = m.Fields
		}
		for i, f := range m.Fields {
			value, step := f.In(n), ""
			if m.Shape == contentv1.Shape_SHAPE_TUPLE {
				value, step = n.At(i), strconv.Itoa(i)
			}
			if at.field = f; value != nil && (f.Message != nil || f.Freeform()) {
				w.field(at.into(cmp.Or(step, value.Key), " › ", diff.FieldAt(jsontree.Step(f.Key()))), f, value)
			}
		}
	}
}

func (w *textWalker) field(at Text, f *schema.Field, n *jsontree.Node) {
	switch widget := f.GetWidget(); {
	case widget == contentv1.Widget_WIDGET_DOCUMENTS, widget == contentv1.Widget_WIDGET_PATCHES:
		w.byCollection(at, n)
	case f.Message == nil:
	case f.Many():
		w.each(at, f.Message, n)
	default:
		w.message(at, f.Message, n)
	}
}

// byCollection walks the documents that a mod adds, or its patches, which have the same shape.
func (w *textWalker) byCollection(at Text, n *jsontree.Node) {
	for _, child := range n.Children {
		switch c, inner := schema.Content().Collection(child.Key), at.into(child.Key, " › ", child.Key); {
		case c == nil:
		case c.Single && child.Kind == jsontree.Object:
			w.message(inner, c.Message, child)
		default:
			w.each(inner, c.Message, child)
		}
	}
}

// each names an item by its key or its id, or else by its number.
func (w *textWalker) each(at Text, m *schema.Message, n *jsontree.Node) {
	for i, child := range n.Children {
		step := child.Key
		if n.Kind == jsontree.Array {
			step = strconv.Itoa(i)
		}
		w.message(at.into(step, " ", cmp.Or(child.Key, textOf(child.Get(idColumn)), strconv.Itoa(i+1))), m, child)
	}
}

func (t Text) into(step, separator, name string) Text {
	if t.Field == "" {
		separator = ""
	}
	t.Pointer, t.Field = t.Pointer+jsontree.Step(step), t.Field+separator+name
	return t
}
