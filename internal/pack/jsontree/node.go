// Package jsontree holds a JSON document as its author wrote it: keys in order, numbers as
// spelled, and every value with its position. It reads comments and trailing commas, and
// writes standard JSON.
package jsontree

import (
	"slices"
	"sort"
	"strconv"
	"strings"
)

// Kind is the type of a JSON value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// String names the kind for an author, as in "expected a list".
func (k Kind) String() string {
	return [...]string{"null", "true or false", "a number", "a string", "a list", "an object"}[k]
}

// Node is a JSON value.
type Node struct {
	Kind Kind
	// Text is a string's contents, or any other scalar as it was spelled.
	Text string
	// Key is set on the children of an object. An object may repeat a key.
	Key      string
	Children []*Node
	// Offset and KeyOffset count bytes from the start of the parsed text.
	Offset, KeyOffset int
}

// Get returns an object's value for a key (the last, if it repeats), or nil. A nil node has no keys.
func (n *Node) Get(key string) *Node {
	if n == nil || n.Kind != Object {
		return nil
	}
	for _, child := range slices.Backward(n.Children) {
		if child.Key == key {
			return child
		}
	}
	return nil
}

// At returns a list's element, or nil. A nil node has no elements.
func (n *Node) At(i int) *Node {
	if n == nil || n.Kind != Array || i < 0 || i >= len(n.Children) {
		return nil
	}
	return n.Children[i]
}

// PointerTo returns the RFC 6901 pointer of a node that was parsed as part of n, or of a copy of one.
func (n *Node) PointerTo(target *Node) string {
	var pointer strings.Builder
	for n != target {
		i := sort.Search(len(n.Children), func(i int) bool { return n.Children[i].Offset > target.Offset }) - 1
		if i < 0 {
			break
		}
		step := n.Children[i].Key
		if n.Kind == Array {
			step = strconv.Itoa(i)
		}
		pointer.WriteString(Step(step))
		n = n.Children[i]
	}
	return pointer.String()
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// Step returns what a key or index adds to a pointer, slash included.
func Step(key string) string { return "/" + pointerEscaper.Replace(key) }
