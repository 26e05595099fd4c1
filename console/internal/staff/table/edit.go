package table

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// A Verb is a way to change a column.
type Verb string

// Add and Remove also put a word in a list, or take it out.
const (
	Set      Verb = "set"
	Add      Verb = "add"
	Remove   Verb = "remove"
	Multiply Verb = "multiply"
)

// decimalPlaces is what the result of arithmetic keeps where the schema does not say.
const decimalPlaces = 4

// An Edit returns a document's new value in a column, which is nil for none.
type Edit func(document *jsontree.Node) *jsontree.Node

// Editable reports whether any verb applies to the column.
func (c Column) Editable() bool { return c.kind != 0 || c.isRange() }

// isRange reports whether the column holds a few numbers, such as [10, 20].
func (c Column) isRange() bool {
	f := c.path.Field()
	if c.member != "" || f.Many() || f.Message == nil || f.Message.Shape != contentv1.Shape_SHAPE_TUPLE {
		return false
	}
	return kindOf(f.Message.Fields[0]) == jsontree.Number
}

// Edit returns the change that a verb and what an author typed make. Setting nothing clears the column.
func (c Column) Edit(verb Verb, typed string) (Edit, error) {
	switch typed = strings.TrimSpace(typed); {
	case !c.Editable():
		return nil, fmt.Errorf("%s is edited in each document's form", c.Label)
	case verb == Set && typed == "":
		return func(*jsontree.Node) *jsontree.Node { return nil }, nil
	case verb == Set:
		value, err := c.parse(typed)
		return func(*jsontree.Node) *jsontree.Node { return value }, err
	case typed == "":
		return nil, errors.New("type a value")
	case c.isList() && (verb == Add || verb == Remove):
		items, err := c.parse(typed)
		return func(document *jsontree.Node) *jsontree.Node { return listed(c.In(document), items, verb) }, err
	case c.Numeric(), c.isRange():
		return c.arithmetic(verb, typed)
	}
	return nil, fmt.Errorf("%s is not a number, so it can only be set", c.Label)
}

func (c Column) parse(typed string) (*jsontree.Node, error) {
	if !c.isList() && !c.isRange() {
		return scalar(c.kind, typed)
	}
	list := &jsontree.Node{Kind: jsontree.Array}
	for item := range strings.FieldsSeq(strings.ReplaceAll(typed, ",", " ")) {
		value, err := scalar(cmp.Or(c.kind, jsontree.Number), item)
		if err != nil {
			return nil, err
		}
		list.Children = append(list.Children, value)
	}
	return list, nil
}

var (
	plainNumber = regexp.MustCompile(`^[-+]?(\d{1,18}(\.\d{0,18})?|\.\d{1,18})$`)
	truths      = map[string]string{"yes": "true", "true": "true", "no": "false", "false": "false"}
)

func scalar(kind jsontree.Kind, typed string) (*jsontree.Node, error) {
	switch kind {
	case jsontree.Number:
		value, ok := rational(typed)
		if !ok {
			return nil, fmt.Errorf("%q is not a number; write one like 1200 or 0.5", typed)
		}
		return number(value, 18), nil
	case jsontree.Bool:
		if truth, ok := truths[strings.ToLower(typed)]; ok {
			return &jsontree.Node{Kind: kind, Text: truth}, nil
		}
		return nil, fmt.Errorf("%q is neither yes nor no", typed)
	default:
		return jsontree.Text(typed), nil
	}
}

func rational(text string) (*big.Rat, bool) {
	if !plainNumber.MatchString(text) {
		return nil, false
	}
	return new(big.Rat).SetString(text)
}

func number(value *big.Rat, places int) *jsontree.Node {
	text := value.FloatString(places)
	if places > 0 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	if text == "-0" {
		text = "0"
	}
	return &jsontree.Node{Kind: jsontree.Number, Text: text}
}

// listed leaves alone a value that is no list.
func listed(list, items *jsontree.Node, verb Verb) *jsontree.Node {
	if list == nil && verb == Remove || list != nil && list.Kind != jsontree.Array {
		return list
	}
	next := &jsontree.Node{Kind: jsontree.Array, Children: slices.Clone(cmp.Or(list, new(jsontree.Node)).Children)}
	for _, item := range items.Children {
		same := func(n *jsontree.Node) bool { return n.Text == item.Text }
		if verb == Remove {
			next.Children = slices.DeleteFunc(next.Children, same)
		} else if !slices.ContainsFunc(next.Children, same) {
			next.Children = append(next.Children, item)
		}
	}
	return next
}

// arithmetic is exact, and rounds half away from zero. It leaves alone a value that is no number.
func (c Column) arithmetic(verb Verb, typed string) (Edit, error) {
	operate := map[Verb]func(z, x, y *big.Rat) *big.Rat{Add: (*big.Rat).Add, Remove: (*big.Rat).Sub, Multiply: (*big.Rat).Mul}[verb]
	if operate == nil {
		return nil, fmt.Errorf("there is no way to %q", verb)
	}
	operand, err := scalar(jsontree.Number, typed)
	if err != nil {
		return nil, err
	}
	by, _ := new(big.Rat).SetString(operand.Text)
	apply := func(n *jsontree.Node) *jsontree.Node {
		if value, ok := rational(n.Text); ok {
			if result := operate(new(big.Rat), value, by); result.Cmp(value) != 0 {
				return number(result, c.places(n))
			}
		}
		return n
	}
	return func(document *jsontree.Node) *jsontree.Node {
		switch n := c.In(document); {
		case n == nil:
			unset := jsontree.Text(c.Cell(document).Default)
			if result := apply(unset); result != unset {
				return result
			}
			return nil
		case n.Kind == jsontree.Array:
			each := &jsontree.Node{Kind: jsontree.Array}
			for _, item := range n.Children {
				each.Children = append(each.Children, apply(item))
			}
			return each
		default:
			return apply(n)
		}
	}, nil
}

// places goes by the schema or, for a custom field, by the value that it has.
func (c Column) places(was *jsontree.Node) int {
	f := c.path.Field()
	if c.isRange() {
		f = f.Message.Fields[0]
	}
	if f.Value.Kind() == protoreflect.DoubleKind || c.member != "" && strings.Contains(was.Text, ".") {
		return cmp.Or(int(f.GetDecimals()), decimalPlaces)
	}
	return 0
}
