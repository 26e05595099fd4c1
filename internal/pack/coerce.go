package pack

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// coercedCeiling is where whole numbers saturate in a collection that coerces. Understone takes
// integers of any size.
const coercedCeiling = 1_000_000_000

var (
	wholeString   = regexp.MustCompile(`^[+-]?\d+(_\d+)*$`)
	decimalString = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)
)

// coerce returns the text of a value as the kind wanted. Only a collection that coerces takes a
// value of another kind: it converts it as Understone does, with a warning.
func (d *decoder) coerce(f *schema.Field, n *jsontree.Node, want jsontree.Kind) (text string, ok bool) {
	if !d.collection.GetCoerce() {
		return n.Text, n.Kind == want
	}
	switch want {
	case jsontree.Bool:
		text, ok = strconv.FormatBool(truthy(n)), true
	case jsontree.String:
		text, ok = stringOf(n), true
	default:
		text, ok = numberOf(n, f.Value.Kind() != protoreflect.DoubleKind)
	}
	if ok && (n.Kind != want || (text != n.Text && !sameNumber(text, n.Text))) {
		taken := describe(&jsontree.Node{Kind: want, Text: text})
		d.report(n, Warning, "coerced", fmt.Sprintf("%s is taken as %s", describe(n), taken), "write what is meant")
	}
	return text, ok
}

// sameNumber tells 12.0, which a script may well write for 12, from 12.5.
func sameNumber(a, b string) bool {
	x, _ := strconv.ParseFloat(a, 64)
	y, _ := strconv.ParseFloat(b, 64)
	return x == y
}

func truthy(n *jsontree.Node) bool {
	switch n.Kind {
	case jsontree.Null:
		return false
	case jsontree.Bool:
		return n.Text == "true"
	case jsontree.Number:
		number, _ := strconv.ParseFloat(n.Text, 64)
		return number != 0
	default:
		return n.Text != "" || len(n.Children) > 0
	}
}

func stringOf(n *jsontree.Node) string {
	switch n.Kind {
	case jsontree.Null:
		return "None"
	case jsontree.Bool:
		return strings.ToUpper(n.Text[:1]) + n.Text[1:]
	case jsontree.Array, jsontree.Object:
		return string(n.Compact())
	default:
		return n.Text
	}
}

func numberOf(n *jsontree.Node, whole bool) (text string, ok bool) {
	text = strings.TrimSpace(n.Text)
	switch {
	case n.Kind == jsontree.Bool && truthy(n):
		return "1", true
	case n.Kind == jsontree.Bool:
		return "0", true
	case n.Kind == jsontree.String && whole && wholeString.MatchString(text):
		text = strings.ReplaceAll(text, "_", "")
	case n.Kind == jsontree.String && !whole && decimalString.MatchString(text):
	case n.Kind != jsontree.Number:
		return "", false
	}
	if whole {
		number, _ := strconv.ParseFloat(text, 64)
		if math.IsInf(number, 0) && strings.ContainsAny(text, ".eE") {
			return "", false // Only an integer may be of any size. This is a float, and infinite.
		}
		text = strconv.Itoa(int(clamp(math.Trunc(number), coercedCeiling)))
	}
	return text, true
}

// coerceList takes a string for the list of its characters, where a collection coerces.
func (d *decoder) coerceList(f *schema.Field, n *jsontree.Node, into protoreflect.List) bool {
	if !d.collection.GetCoerce() || n.Kind != jsontree.String || f.Value.Kind() != protoreflect.StringKind || f.GetGrid() {
		return false
	}
	d.report(n, Warning, "coerced", describe(n)+" is taken as a list of its characters", "put it between [ and ]")
	for _, r := range n.Text {
		into.Append(protoreflect.ValueOfString(string(r)))
	}
	return true
}
