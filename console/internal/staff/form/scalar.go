package form

import (
	"regexp"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

func scalarKind(f *schema.Field) jsontree.Kind {
	switch f.Value.Kind() {
	case protoreflect.StringKind, protoreflect.EnumKind:
		return jsontree.String
	case protoreflect.BoolKind:
		return jsontree.Bool
	default:
		return jsontree.Number
	}
}

func stringKind(f *schema.Field) Kind {
	switch {
	case f.Words != nil:
		return Choice
	case f.GetRef() != "":
		return Reference
	case f.GetAsset():
		return Asset
	case f.GetWidget() == contentv1.Widget_WIDGET_PROSE:
		return Prose
	default:
		return Line
	}
}

// Default returns what it means to leave out a field that holds one scalar, or "" if that
// means nothing or is not allowed.
func Default(f *schema.Field) string {
	switch {
	case f.DefaultValue != nil:
		return f.DefaultValue.Text
	case f.GetRequired(), f.Desc.HasPresence():
		return ""
	default:
		return map[jsontree.Kind]string{jsontree.Number: "0", jsontree.Bool: "false"}[scalarKind(f)]
	}
}

func (c *Control) asScalar(f *schema.Field) {
	if c.Removable && c.fallback == nil {
		c.Default = Default(f)
	}
	if band, ok := f.Band(); ok {
		c.Band = &band
	}
	if kind := scalarKind(f); kind != jsontree.String {
		c.asInput(kind)
		return
	}
	c.Options, c.Collection = f.Words, f.GetRef()
	c.asString(stringKind(f))
}

// asInput makes the plainest input for a type of value.
func (c *Control) asInput(kind jsontree.Kind) {
	switch {
	case kind == jsontree.Number:
		c.show(Number, kind)
	case kind == jsontree.Bool && c.Removable && c.Default != "":
		if c.show(Toggle, kind); absent(c.node) {
			c.Value = c.Default
		}
	case kind == jsontree.Bool:
		c.Options = []string{"true", "false"}
		c.show(Choice, kind)
	default:
		c.asString(Line)
	}
}

func (c *Control) asString(kind Kind) {
	if c.show(kind, jsontree.String); c.Kind != JSON && multiline(c.Value) {
		c.Kind = Prose
	}
}

// multiline reports whether text has a line break, which a browser would strip from an input.
func multiline(text string) bool { return strings.ContainsAny(text, "\r\n") }

// asGrid shows rows of characters as lines. Rows of values read best as JSON, which has one to a line.
func (c *Control) asGrid(f *schema.Field) {
	rows := make([]string, len(c.members()))
	fits := f.Message == nil && c.holds(jsontree.Array)
	for i, row := range c.members() {
		rows[i] = row.Text
		fits = fits && row.Kind == jsontree.String && row.Text != "" && !multiline(row.Text)
	}
	if !fits {
		c.asJSON()
		return
	}
	c.Kind, c.Value, c.scalar = Grid, strings.Join(rows, "\n"), jsontree.String
}

// show makes an input that holds the stored value, or else a JSON box.
func (c *Control) show(kind Kind, scalar jsontree.Kind) {
	c.Kind, c.scalar = kind, scalar
	switch {
	case absent(c.node):
	case c.node.Kind == scalar, kind == Number && mistyped(c.node):
		c.Value = c.node.Text
	default:
		c.asJSON()
	}
}

// mistyped reports whether a value is what a number input stores for text that is no number.
// The string "12" is not: in that input it would look right, and never change.
func mistyped(n *jsontree.Node) bool {
	return n.Kind == jsontree.String && number(n.Text).Kind == jsontree.String && !multiline(n.Text)
}

func (c *Control) asJSON() {
	c.Kind = JSON
	if c.node != nil {
		c.Value = strings.TrimSuffix(string(c.node.Indented()), "\n")
	}
}

var (
	jsonNumber  = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$`)
	leadingDot  = regexp.MustCompile(`^(-?)\.`)
	asInBrowser = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD")
)

// number keeps a number's spelling, and keeps anything else as a string for the loader to report.
func number(text string) *jsontree.Node {
	if spelled := leadingDot.ReplaceAllString(strings.TrimSpace(text), "${1}0."); jsonNumber.MatchString(spelled) {
		return &jsontree.Node{Kind: jsontree.Number, Text: spelled}
	}
	return str(text)
}

func str(text string) *jsontree.Node { return &jsontree.Node{Kind: jsontree.String, Text: text} }

// parse returns the value for an input's text, or nil if there should be none.
func (c *Control) parse(text string) (*jsontree.Node, error) {
	var n *jsontree.Node
	switch {
	case c.Kind == JSON && (c.ID == rootID || strings.TrimSpace(text) != ""):
		return jsontree.Parse([]byte(text))
	case c.Kind == Toggle && text == c.Default:
	case text == "", c.scalar != jsontree.String && strings.TrimSpace(text) == "":
	case c.Kind == Grid:
		n = &jsontree.Node{Kind: jsontree.Array}
		for row := range strings.SplitSeq(strings.Trim(text, "\n"), "\n") {
			n.Children = append(n.Children, str(row))
		}
	case c.scalar == jsontree.Number:
		n = number(text)
	case c.scalar == jsontree.Bool && (text == "true" || text == "false"):
		n = &jsontree.Node{Kind: jsontree.Bool, Text: text}
	default:
		n = str(text)
	}
	return n, nil
}

// blankField returns what a field holds when it must be there before the author has filled it in.
func blankField(f *schema.Field) *jsontree.Node {
	switch {
	case f.Desc.IsMap(), f.GetKeyedBy() != "":
		return &jsontree.Node{Kind: jsontree.Object}
	case f.Desc.IsList():
		return &jsontree.Node{Kind: jsontree.Array}
	default:
		return blankValue(f)
	}
}

func blankValue(f *schema.Field) *jsontree.Node {
	switch m := f.Message; {
	case f.Freeform():
		return &jsontree.Node{Kind: jsontree.Object}
	case m == nil && scalarKind(f) == jsontree.Bool:
		return &jsontree.Node{Kind: jsontree.Bool, Text: "false"}
	case m == nil, m.Shape == contentv1.Shape_SHAPE_TEXT:
		return str("")
	case m.Shape == contentv1.Shape_SHAPE_INLINE:
		return blankField(m.Fields[0])
	case m.Shape == contentv1.Shape_SHAPE_TUPLE:
		tuple := &jsontree.Node{Kind: jsontree.Array}
		for _, part := range m.Fields {
			tuple.Children = append(tuple.Children, blankField(part))
		}
		return tuple
	default:
		return &jsontree.Node{Kind: jsontree.Object}
	}
}
