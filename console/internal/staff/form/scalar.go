package form

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// ScalarKind returns how JSON spells the values of a field that holds no message.
func ScalarKind(f *schema.Field) jsontree.Kind {
	switch f.Value.Kind() {
	case protoreflect.StringKind, protoreflect.EnumKind:
		return jsontree.String
	case protoreflect.BoolKind:
		return jsontree.Bool
	default:
		return jsontree.Number
	}
}

// colorPattern is the rule by which a field is known to hold a colour.
const colorPattern = "^#[0-9A-Fa-f]{6}$"

func stringKind(f *schema.Field) Kind {
	switch {
	case f.Words != nil, f.Rules.GetString().GetIn() != nil, f.GetWidget() == contentv1.Widget_WIDGET_COLLECTION:
		return Choice
	case f.GetRef() != "":
		return Reference
	case f.GetAsset():
		return Asset
	case f.GetWidget() == contentv1.Widget_WIDGET_PROSE:
		return Prose
	case strings.EqualFold(f.Rules.GetString().GetPattern(), colorPattern):
		return Color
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
		return map[jsontree.Kind]string{jsontree.Number: "0", jsontree.Bool: "false"}[ScalarKind(f)]
	}
}

func (c *Control) asScalar(f *schema.Field) {
	if c.Removable && c.fallback == nil {
		c.Default = Default(f)
	}
	if band, ok := f.Band(); ok {
		c.Band = &band
	}
	if kind := ScalarKind(f); kind != jsontree.String {
		if c.asInput(kind); c.Kind == Number && f.GetWidget() == contentv1.Widget_WIDGET_SLIDER {
			c.Kind = Slider
		}
		return
	}
	c.Options, c.Collection, c.Steers = optionsOf(f), f.GetRef(), len(f.Phrases) > 0
	if c.asString(stringKind(f)); c.Kind == Line && f.GetWidget() == contentv1.Widget_WIDGET_TIME {
		c.asTime()
	}
}

func optionsOf(f *schema.Field) (options []Option) {
	for _, word := range slices.Concat(f.Words, f.Rules.GetString().GetIn()) {
		lead, _ := splitPhrase(f.Phrases[word])
		options = append(options, Option{Value: word, Label: cmp.Or(lead, strings.ReplaceAll(word, "_", " "))})
	}
	if f.GetWidget() == contentv1.Widget_WIDGET_COLLECTION {
		for _, c := range schema.Content().Collections {
			if slices.ContainsFunc(c.Message.Fields, (*schema.Field).Custom) {
				options = append(options, Option{Value: c.GetPath(), Label: c.GetPath()})
			}
		}
	}
	return options
}

// inputTime is how a browser spells a date and a time. It adds the seconds only if there are any.
const inputTime = "2006-01-02T15:04"

// asTime leaves alone a line that holds no instant, since a browser would empty it.
func (c *Control) asTime() {
	if at, err := time.Parse(time.RFC3339, c.Value); err == nil && at.Nanosecond() == 0 && at.UTC().Year() > 0 {
		c.Kind, c.Value = Time, strings.TrimSuffix(at.UTC().Format(inputTime+":05"), ":00")
	} else if c.Value == "" {
		c.Kind = Time
	}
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
		c.Options = []Option{{Value: "true", Label: "yes"}, {Value: "false", Label: "no"}}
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

// asLines shows strings as lines. Rows of values read best as JSON, which has one to a line.
func (c *Control) asLines(kind Kind, f *schema.Field) {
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
	c.Kind, c.Value, c.scalar = kind, strings.Join(rows, "\n"), jsontree.String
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

// parse returns the value for an input's text, or nil if there should be none.
func (c *Control) parse(text string) (*jsontree.Node, error) {
	var n *jsontree.Node
	switch {
	case c.Kind == JSON && (c.ID == rootID || strings.TrimSpace(text) != ""):
		return jsontree.Parse([]byte(text))
	case c.Kind == Toggle && text == c.Default:
	case text == "", c.scalar != jsontree.String && strings.TrimSpace(text) == "":
	case c.Kind == Grid:
		n = list()
		for row := range strings.SplitSeq(strings.Trim(text, "\n"), "\n") {
			n.Children = append(n.Children, str(row))
		}
	case c.Kind == Lines:
		n = list()
		for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
			n.Children = append(n.Children, str(word))
		}
	case c.Kind == Time && len(text) == len(inputTime):
		n = str(text + ":00Z")
	case c.Kind == Time:
		n = str(text + "Z")
	case c.scalar == jsontree.Number:
		n = number(text)
	case c.scalar == jsontree.Bool && (text == "true" || text == "false"):
		n = &jsontree.Node{Kind: jsontree.Bool, Text: text}
	default:
		n = str(text)
	}
	return n, nil
}
