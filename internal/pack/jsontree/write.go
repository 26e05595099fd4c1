package jsontree

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Compact returns the value with no white space. Two texts that differ only in layout, comments
// and escapes compact to the same bytes.
func (n *Node) Compact() []byte { return n.appendLine(make([]byte, 0, 256), ",", ":") }

// Line returns the value on one line, with a space after each comma and colon.
func (n *Node) Line() []byte { return n.appendLine(nil, ", ", ": ") }

// Indented returns the value as a person would lay it out, ending in a newline.
func (n *Node) Indented() []byte { return append(n.appendIndented(nil, 0), '\n') }

func (n *Node) brackets() (opening, closing byte) {
	if n.Kind == Object {
		return '{', '}'
	}
	return '[', ']'
}

func (n *Node) appendLine(out []byte, comma, colon string) []byte {
	switch n.Kind {
	case Null:
		return append(out, "null"...)
	case Bool, Number:
		return append(out, n.Text...)
	case String:
		return appendString(out, n.Text)
	default:
	}
	opening, closing := n.brackets()
	out = append(out, opening)
	for i, child := range n.Children {
		if i > 0 {
			out = append(out, comma...)
		}
		if n.Kind == Object {
			out = append(appendString(out, child.Key), colon...)
		}
		out = child.appendLine(out, comma, colon)
	}
	return append(out, closing)
}

// shortLine is the longest list or object of scalars that stays on one line. A list of numbers
// always does, since it may be a row of a grid.
const shortLine = 72

func (n *Node) appendIndented(out []byte, depth int) []byte {
	if !slices.ContainsFunc(n.Children, func(c *Node) bool { return len(c.Children) > 0 }) {
		line := n.appendLine(nil, ", ", ": ")
		numbers := n.Kind == Array && !slices.ContainsFunc(n.Children, func(c *Node) bool { return c.Kind != Number })
		if len(n.Children) == 0 || (depth > 0 && (numbers || utf8.RuneCount(line) <= shortLine)) {
			return append(out, line...)
		}
	}
	opening, closing := n.brackets()
	indent := "\n" + strings.Repeat("  ", depth)
	out = append(out, opening)
	for i, child := range n.Children {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, indent+"  "...)
		if n.Kind == Object {
			out = append(appendString(out, child.Key), ": "...)
		}
		out = child.appendIndented(out, depth+1)
	}
	return append(append(out, indent...), closing)
}

// appendString escapes only what JSON demands, where encoding/json would also rewrite <, > and &.
func appendString(out []byte, s string) []byte {
	out = append(out, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r < ' ':
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"')
}
