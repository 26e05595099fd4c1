package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// A kind is what a column's cells hold.
type kind int

const (
	asJSON kind = iota
	asString
	// asText is what players read, in the pack's language.
	asText
	// asWords is a list of strings, with commas between them.
	asWords
	asWhole
	asDecimal
	asTruth
)

// A column is one value of a collection's documents.
type column struct {
	name string
	kind kind
	// path is empty if the document is nothing but the value.
	path schema.Path
	// member is the name of a custom field, and language that of the pack.
	member, language string
}

func columnsOf(manifest *jsontree.Node, c *schema.Collection) (columns []column) {
	if c.Message.Shape == contentv1.Shape_SHAPE_INLINE {
		return []column{{name: c.Message.Fields[0].Key()}}
	}
	for _, path := range c.Message.OpenPaths() {
		if !path.Field().Custom() {
			columns = append(columns, column{name: path.String(), kind: kindOf(path.Field()), path: path, language: languageOf(manifest)})
			continue
		}
		for _, declared := range cmp.Or(manifestValue(manifest, "customFields"), new(jsontree.Node)).Children {
			member := textOf(declared.Get("name"))
			custom := column{name: path.String() + "." + member, kind: customKinds[strings.ToLower(textOf(declared.Get("type")))], path: path, member: member}
			repeated := slices.ContainsFunc(columns, func(other column) bool { return other.name == custom.name })
			if textOf(declared.Get("collection")) == c.GetPath() && member != "" && !repeated {
				columns = append(columns, custom)
			}
		}
	}
	return columns
}

var customKinds = map[string]kind{"string": asString, "integer": asWhole, "number": asDecimal, "boolean": asTruth}

func kindOf(f *schema.Field) kind {
	stringy := f.Value.Kind() == protoreflect.StringKind || f.Value.Kind() == protoreflect.EnumKind
	switch {
	case stringy && f.Desc.IsList() && !f.GetGrid():
		return asWords
	case f.IsText() && !f.Many():
		return asText
	case f.Many(), f.Value.Message() != nil:
		return asJSON
	case stringy:
		return asString
	case f.Value.Kind() == protoreflect.BoolKind:
		return asTruth
	case f.Value.Kind() == protoreflect.DoubleKind:
		return asDecimal
	}
	return asWhole
}

func manifestOf(source *pack.Source) *jsontree.Node { return source.Find(pack.Manifest).Tree() }

func manifestValue(manifest *jsontree.Node, name string) *jsontree.Node {
	return schema.Content().Collection(pack.Manifest.Collection).Message.Path(name).Value(manifest)
}

func textOf(n *jsontree.Node) string {
	if n == nil || n.Kind == jsontree.Null {
		return ""
	}
	return n.Text
}

func (c column) steps(document *jsontree.Node) []string {
	if c.member != "" {
		return append(c.path.Steps(document), c.member)
	}
	return c.path.Steps(document)
}

// in returns the value that a document's cell shows, or nil.
func (c column) in(document *jsontree.Node) *jsontree.Node {
	switch n := c.path.In(document); {
	case c.member != "":
		return n.Get(c.member)
	case c.kind == asText:
		return wording(n, c.language, c.language)
	default:
		return n
	}
}

var plainWord = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.:/-]*( [\pL\pN_.:/-]+)*$`)

// show returns a value as its cell has it. A draft's value may be of any type.
func (c column) show(n *jsontree.Node) string {
	switch {
	case n == nil, n.Kind == jsontree.Null:
		return ""
	case c.kind == asWords && n.Kind == jsontree.Array:
		words := make([]string, len(n.Children))
		for i, child := range n.Children {
			if words[i] = child.Text; child.Kind != jsontree.String || !plainWord.MatchString(child.Text) {
				return string(n.Line())
			}
		}
		return cmp.Or(strings.Join(words, ", "), "[]")
	case c.kind == asJSON, n.Kind == jsontree.Array, n.Kind == jsontree.Object:
		return string(n.Line())
	case n.Kind == jsontree.Number:
		return shortest(n.Text)
	}
	return n.Text
}

var blanks = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00A0", " ")

// fold takes out of a cell's text what a trip through a spreadsheet may change.
func fold(text string) string {
	if trimmed := strings.TrimSpace(text); trimmed != "" {
		text = trimmed
	}
	return norm.NFC.String(blanks.Replace(text))
}

// A misread says why a cell holds no value of its column's kind.
type misread struct{ message, help string }

// truths has the words that Excel saves in its commonest languages.
var truths = map[string]bool{
	"true": true, "yes": true, "y": true, "1": true, "wahr": true, "vrai": true, "verdadero": true, "verdadeiro": true, "vero": true, "waar": true,
	"false": false, "no": false, "n": false, "0": false, "falsch": false, "faux": false, "falso": false, "onwaar": false,
}

var (
	sheetError    = regexp.MustCompile(`^#(N/A|[A-ZÜ/0]{3,12}[!?]|#{3,})$`)
	failedFormula = misread{"the cell holds the error of a formula", "correct the formula, or type an apostrophe before text that begins with =, + or -"}
)

// parse returns nil for an empty cell.
func (c column) parse(cell string, dialect Dialect) (*jsontree.Node, *misread) {
	switch {
	case cell == "":
		return nil, nil
	case sheetError.MatchString(cell):
		return nil, &failedFormula
	case c.kind == asJSON, c.kind == asWords && strings.HasPrefix(cell, "["):
		return c.parseJSON(cell)
	case c.kind == asWords:
		list := &jsontree.Node{Kind: jsontree.Array}
		for word := range strings.FieldsFuncSeq(fold(cell), func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
			if word = strings.TrimSpace(word); word != "" {
				list.Children = append(list.Children, c.word(word))
			}
		}
		return list, nil
	case c.kind == asWhole, c.kind == asDecimal:
		number, failed := dialect.number(cell, c.kind == asWhole)
		return &jsontree.Node{Kind: jsontree.Number, Text: number}, failed
	case c.kind == asTruth:
		truth, ok := truths[strings.ToLower(cell)]
		if !ok {
			return nil, &misread{brief(cell) + " is neither true nor false", "write TRUE or FALSE"}
		}
		return &jsontree.Node{Kind: jsontree.Bool, Text: strconv.FormatBool(truth)}, nil
	}
	return c.word(cell), nil
}

// word spells an enum's value as files do, since spreadsheets like to add a capital.
func (c column) word(text string) *jsontree.Node {
	if _, known := c.path.Field().Number(text); known {
		text = strings.ToLower(text)
	}
	return jsontree.Text(text)
}

func (c column) parseJSON(cell string) (*jsontree.Node, *misread) {
	n, err := jsontree.Parse([]byte(cell))
	if err == nil {
		return n, nil
	}
	help := "the column holds JSON, as the document's JSON view shows it"
	if keys := c.tupleKeys(); keys != nil {
		help = "write it as [" + strings.Join(keys, ", ") + "]"
	}
	return nil, &misread{brief(cell) + " is not JSON: " + strings.ToValidUTF8(err.Error(), ""), help}
}

// tupleKeys returns nil unless the column holds one tuple, such as [min, max].
func (c column) tupleKeys() (keys []string) {
	if len(c.path) == 0 || c.path.Field().Many() {
		return nil
	}
	if m := c.path.Field().Message; m != nil && m.Shape == contentv1.Shape_SHAPE_TUPLE {
		for _, f := range m.Fields {
			keys = append(keys, f.Key())
		}
	}
	return keys
}

// set returns the document with a value in the column, or with none if that is nil.
func (c column) set(document, value *jsontree.Node) (_ *jsontree.Node, err error) {
	steps := c.steps(document)
	if value == nil && len(steps) == 0 {
		return &jsontree.Node{Kind: document.Kind}, nil
	} else if value == nil {
		return without(document, steps)
	}
	if c.kind == asText {
		value = withWording(c.path.In(document), c.language, c.language, value.Text)
	}
	// An object that is left to its default takes that in, or it would lose the rest of it.
	for i := 1; i < len(c.path) && err == nil; i++ {
		if fallback := c.path[:i].Value(document); c.path[:i].In(document) == nil && fallback != nil {
			document, err = document.With(fallback, steps[:i]...)
		}
	}
	if err != nil {
		return nil, err
	}
	return document.With(value, c.steps(document)...)
}

// without also removes the objects that it leaves empty.
func without(document *jsontree.Node, steps []string) (*jsontree.Node, error) {
	for len(steps) > 1 {
		if parent := valueAt(document, steps[:len(steps)-1]); parent == nil || len(parent.Children) > 1 {
			break
		}
		steps = steps[:len(steps)-1]
	}
	return document.With(nil, steps...)
}

func valueAt(n *jsontree.Node, steps []string) *jsontree.Node {
	for _, step := range steps {
		if i, err := strconv.Atoi(step); err == nil && n.At(i) != nil {
			n = n.At(i)
		} else {
			n = n.Get(step)
		}
	}
	return n
}

func pointerOf(steps []string) (pointer string) {
	for _, step := range steps {
		pointer += jsontree.Step(step)
	}
	return pointer
}
