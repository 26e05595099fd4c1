package jsontree

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")

// Steps returns the keys and indexes of an RFC 6901 pointer.
func Steps(pointer string) []string {
	steps := strings.Split(pointer, "/")[1:]
	for i, step := range steps {
		steps[i] = pointerUnescaper.Replace(step)
	}
	return steps
}

// Text returns a string value.
func Text(s string) *Node { return &Node{Kind: String, Text: s} }

// With returns a copy of n that has a value at the end of some steps, or lacks it if that is nil.
// Objects on the way are made if they are absent, and the step "-" adds to a list. It shares the rest with n.
func (n *Node) With(value *Node, steps ...string) (*Node, error) {
	if len(steps) == 0 {
		return value, nil
	}
	step := steps[0]
	if n == nil || n.Kind == Null {
		if value == nil {
			return n, nil
		}
		if n = (&Node{Kind: Object}); step == "-" {
			n.Kind = Array
		}
	}
	i, err := n.find(step)
	if err != nil {
		return nil, err
	}
	next := &Node{Kind: n.Kind, Children: slices.Clone(n.Children)}
	if i == len(n.Children) {
		next.Children = append(next.Children, nil)
	}
	child, err := next.Children[i].With(value, steps[1:]...)
	if child == nil {
		next.Children = slices.Delete(next.Children, i, i+1)
		return next, err
	}
	next.Children[i] = new(*child)
	if next.Children[i].Key = ""; n.Kind == Object {
		next.Children[i].Key = step
	}
	return next, nil
}

// find returns where a step leads among the children, which is past the last for a new one.
func (n *Node) find(step string) (int, error) {
	switch i, err := strconv.Atoi(step); {
	case n.Kind == Object && n.Get(step) != nil:
		return slices.Index(n.Children, n.Get(step)), nil
	case n.Kind == Object, n.Kind == Array && step == "-":
		return len(n.Children), nil
	case n.Kind == Array && err == nil && n.At(i) != nil:
		return i, nil
	}
	return 0, fmt.Errorf("%s has no place %q", n.Kind, step)
}
