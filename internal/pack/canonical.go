package pack

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// Tree returns the document's syntax tree, which must not be changed. For nil it returns nil.
func (d *Document) Tree() *jsontree.Node {
	if d == nil {
		return nil
	}
	if d.node != nil {
		return d.node
	}
	if node, err := jsontree.Parse(d.JSON); err == nil {
		return node
	}
	return new(jsontree.Node)
}

// Canonical returns the document without what makes no difference to it: the order and spelling
// of its keys, and the spelling of its numbers.
func (d *Document) Canonical() *jsontree.Node {
	c := schema.Content().Collection(d.Collection)
	if c == nil {
		return d.Tree()
	}
	return canonicalizer{respell: !c.GetCoerce()}.message(c.Message, d.Tree())
}

// Same reports whether two documents, of which either may be nil, have one canonical form.
func Same(a, b *Document) bool {
	return HashOf(a) == HashOf(b) || (a != nil && b != nil && bytes.Equal(a.Canonical().Compact(), b.Canonical().Compact()))
}

// A canonicalizer respells keys, except in Understone's files, where each has one spelling.
type canonicalizer struct{ respell bool }

// message takes nil for a value that the schema does not describe.
func (c canonicalizer) message(m *schema.Message, n *jsontree.Node) *jsontree.Node {
	if m != nil && m.Shape == contentv1.Shape_SHAPE_INLINE {
		return c.field(m.Fields[0], n)
	}
	return mapChildren(n, true, func(child *jsontree.Node) *jsontree.Node {
		if m == nil || m.Shape != contentv1.Shape_SHAPE_UNSPECIFIED || m.Field(child.Key) == nil {
			return c.message(nil, child)
		}
		f := m.Field(child.Key)
		if child = c.field(f, child); c.respell {
			child.Key = f.Key()
		}
		return child
	})
}

func (c canonicalizer) field(f *schema.Field, n *jsontree.Node) *jsontree.Node {
	if !f.Desc.IsList() && !f.Desc.IsMap() {
		return c.message(f.Message, n)
	}
	// A list that is written as an object has an order all the same.
	return mapChildren(n, f.GetKeyedBy() == "", func(child *jsontree.Node) *jsontree.Node { return c.message(f.Message, child) })
}

func mapChildren(n *jsontree.Node, sortKeys bool, convert func(*jsontree.Node) *jsontree.Node) *jsontree.Node {
	out := &jsontree.Node{Kind: n.Kind, Key: n.Key, Text: n.Text, Children: make([]*jsontree.Node, len(n.Children))}
	for i, child := range n.Children {
		out.Children[i] = convert(child)
	}
	if n.Kind == jsontree.Object && sortKeys {
		slices.SortStableFunc(out.Children, func(a, b *jsontree.Node) int { return strings.Compare(a.Key, b.Key) })
	}
	if n.Kind == jsontree.Number && strings.ContainsAny(n.Text, ".eE") {
		if number, err := strconv.ParseFloat(n.Text, 64); err == nil {
			out.Text = strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return out
}

// A Fingerprint has a short hash for each part of a pack that is not empty: each collection, and
// "assets". It is the same wherever the content is kept, and however it is spelled.
type Fingerprint map[string]string

// Parts returns every key that a [Fingerprint] can have.
func Parts() (parts []string) {
	for _, c := range schema.Content().Collections {
		parts = append(parts, c.GetPath())
	}
	return append(parts, Assets)
}

// Fingerprint returns the pack's.
func (s *Source) Fingerprint() Fingerprint {
	texts := map[string][]byte{}
	for _, doc := range s.Documents {
		texts[doc.Collection] = append(append(texts[doc.Collection], doc.Canonical().Compact()...), '\n')
	}
	for _, asset := range s.Assets {
		texts[Assets] = fmt.Appendf(texts[Assets], "%q %s\n", asset.Path, asset.Hash)
	}
	fingerprint := Fingerprint{}
	for part, text := range texts {
		sum := sha256.Sum256(text)
		fingerprint[part] = hex.EncodeToString(sum[:12])
	}
	return fingerprint
}

// With returns the pack with some of its parts taken from another.
func (s *Source) With(other *Source, parts []string) *Source {
	next := &Source{Assets: s.Assets}
	if slices.Contains(parts, Assets) {
		next.Assets = other.Assets
	}
	for _, part := range Parts() {
		from := s
		if slices.Contains(parts, part) {
			from = other
		}
		next.Documents = append(next.Documents, from.In(part)...)
	}
	return next
}
