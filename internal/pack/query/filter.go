// Package query filters and sorts documents by what an author types in a search box.
package query

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// A Row is a document as a query sees it.
type Row struct {
	*pack.Document
	Name           Name
	Edited, Flawed bool
	// Parse is called only for a term or an order that looks inside the document.
	Parse func(*pack.Document) *jsontree.Node

	tree *jsontree.Node
}

// A Name is a document's id and title, as words are matched against them.
type Name struct{ id, title string }

// NameOf returns the name of the document that has a label.
func NameOf(l pack.Label) Name { return Name{Fold(l.ID), Fold(l.Title)} }

func (r *Row) parsed() *jsontree.Node {
	if r.tree == nil {
		r.tree = r.Parse(r.Document)
	}
	return r.tree
}

// Fold drops case and accents.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
}

// A Filter is terms that must all match.
type Filter struct {
	words []string
	tests []func(*Row) bool
}

// term is a field with an operator, if there is one, and a value that may be quoted.
var term = regexp.MustCompile(`(?:([A-Za-z_][\w.]*)(?:\s*(<=|>=|!=|=|<|>)\s*|(:)))?(?:["“]([^"”]*)["”]?|(\S*))`)

// ParseFilter reads a filter for documents of one kind or, if that is nil, of any.
func ParseFilter(m *schema.Message, text string) (f Filter, err error) {
	for _, parts := range term.FindAllStringSubmatch(text, -1) {
		name, operator, value := parts[1], parts[2]+parts[3], Fold(parts[4]+parts[5])
		var test func(*Row) bool
		switch {
		case parts[0] == "":
			continue
		case name == "", operator == ":" && value == "": // As in a title such as "Act: One".
			f.words = append(f.words, Fold(name)+value)
			continue
		case name == "is" && value == "edited":
			test = func(r *Row) bool { return r.Edited }
		case name == "is" && value == "flawed":
			test = func(r *Row) bool { return r.Flawed }
		case name == "is":
			return f, fmt.Errorf("there is no is:%s; there are is:edited and is:flawed", value)
		case name == "has":
			test = func(r *Row) bool { return contains(r.parsed(), value) }
		default:
			field, err := reader(m, name)
			if err != nil {
				return f, err
			}
			test = func(r *Row) bool { return holds(field(r), operator, value) }
		}
		f.tests = append(f.tests, test)
	}
	return f, nil
}

// reader returns a function that finds a field's value, which may be one of the pack's custom fields.
func reader(m *schema.Message, name string) (func(*Row) *jsontree.Node, error) {
	if m == nil {
		return nil, fmt.Errorf("name a collection to search by %q", name)
	}
	if path := m.Path(name); path != nil {
		absent := zero(path.Field())
		return func(r *Row) *jsontree.Node { return cmp.Or(path.Value(r.parsed()), absent) }, nil
	}
	holder, key, _ := strings.Cut(name, ".")
	if f := m.Field(holder); f != nil && f.Desc.IsMap() {
		return func(r *Row) *jsontree.Node { return cmp.Or(f.In(r.parsed()).Get(key), jsontree.Text("")) }, nil
	}
	var names []string
	for _, path := range m.Paths() {
		names = append(names, path.String())
	}
	return nil, fmt.Errorf("there is no field %q; there are %s", name, strings.Join(names, ", "))
}

// zero is what an absent value with no default counts as.
func zero(f *schema.Field) *jsontree.Node {
	if _, banded := f.Band(); f.Many() || !banded && f.Value.Kind() != protoreflect.BoolKind {
		return jsontree.Text("")
	}
	return jsontree.Text(f.Value.Default().String())
}

// Match reports whether a row passes every term.
func (f Filter) Match(r *Row) bool {
	return !slices.ContainsFunc(f.words, func(word string) bool {
		return !strings.Contains(r.Name.title, word) && !strings.Contains(r.Name.id, word)
	}) && !slices.ContainsFunc(f.tests, func(test func(*Row) bool) bool { return !test(r) })
}

// Rank is lowest for the row that the filter's words most likely mean.
func (f Filter) Rank(r *Row) int {
	switch phrase := strings.Join(f.words, " "); {
	case phrase == "", r.Name.title == phrase, r.Name.id == phrase:
		return 0
	case strings.HasPrefix(r.Name.title, phrase), strings.HasPrefix(r.Name.id, phrase):
		return 1
	case strings.Contains(r.Name.title, " "+phrase):
		return 2
	}
	return 3
}

func contains(n *jsontree.Node, text string) bool {
	return strings.Contains(Fold(n.Text), text) || slices.ContainsFunc(n.Children, func(child *jsontree.Node) bool {
		return contains(child, text) || Fold(child.Key) == text
	})
}

// holds takes a list or an object to pass a comparison if any value in it does.
func holds(n *jsontree.Node, operator, value string) bool {
	switch {
	case operator == ":":
		return contains(n, value)
	case operator == "!=":
		return !holds(n, "=", value)
	case len(n.Children) > 0:
		return slices.ContainsFunc(n.Children, func(child *jsontree.Node) bool { return holds(child, operator, value) })
	}
	have, want := keyOf(Fold(n.Text)), keyOf(value)
	return have.numeric == want.numeric && strings.Contains(operator, [...]string{"<", "=", ">"}[have.compare(want)+1])
}

// A key is a value as it compares: as a number if it is one, and else as text.
type key struct {
	numeric bool
	number  float64
	text    string
}

func keyOf(text string) key {
	// The digit keeps words such as "inf" from being numbers.
	if number, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsFunc(text, unicode.IsDigit) {
		return key{numeric: true, number: number}
	}
	return key{text: text}
}

func (k key) compare(other key) int {
	return cmp.Or(strings.Compare(k.text, other.text), cmp.Compare(k.number, other.number))
}
