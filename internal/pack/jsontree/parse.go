package jsontree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

// MaxDepth is how deeply lists and objects may nest.
const MaxDepth = 100

// SyntaxError says where and why a text is not JSON.
type SyntaxError struct {
	Offset  int
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// Parse reads UTF-8 text. Its only error is a [*SyntaxError].
func Parse(text []byte) (*Node, error) {
	if !utf8.Valid(text) {
		return nil, &SyntaxError{firstInvalid(text), "the text is not UTF-8"}
	}
	if offset := tooDeepAt(text); offset >= 0 {
		return nil, &SyntaxError{offset, fmt.Sprintf("lists and objects nest more than %d deep", MaxDepth)}
	}
	// The newline ends a comment on the last line.
	ended := append(slices.Clip(text), '\n')
	value, err := hujson.Parse(ended)
	if err != nil {
		return nil, syntaxError(text, err)
	}
	root := new(Node)
	root.fill(&value)
	return root, nil
}

func (n *Node) fill(v *hujson.Value) {
	n.Offset = v.StartOffset
	switch v := v.Value.(type) {
	case *hujson.Object:
		n.Kind, n.Children = Object, newNodes(len(v.Members))
		for i, child := range n.Children {
			name := &v.Members[i].Name
			key, _ := name.Value.(hujson.Literal)
			child.Key, child.KeyOffset = unquote(key), name.StartOffset
			child.fill(&v.Members[i].Value)
		}
	case *hujson.Array:
		n.Kind, n.Children = Array, newNodes(len(v.Elements))
		for i, child := range n.Children {
			child.fill(&v.Elements[i])
		}
	case hujson.Literal:
		switch v.Kind() {
		case '"':
			n.Kind, n.Text = String, unquote(v)
		case '0':
			n.Kind, n.Text = Number, string(v)
		case 'n':
			n.Kind, n.Text = Null, "null"
		default:
			n.Kind, n.Text = Bool, string(v)
		}
	}
}

func newNodes(n int) []*Node {
	nodes, pointers := make([]Node, n), make([]*Node, n)
	for i := range nodes {
		pointers[i] = &nodes[i]
	}
	return pointers
}

func unquote(literal hujson.Literal) string {
	if bytes.IndexByte(literal, '\\') < 0 {
		return string(literal[1 : len(literal)-1])
	}
	return literal.String()
}

// syntaxError recovers the position, which hujson gives only in its message.
func syntaxError(text []byte, err error) error {
	var line, column, offset int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column)
	for range line - 1 {
		offset += bytes.IndexByte(text[offset:], '\n') + 1
	}
	offset = min(offset+max(column, 1)-1, len(text))

	message := errors.Unwrap(err).Error()
	literal, badLiteral := strings.CutPrefix(message, "invalid literal: ")
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		offset, message = 0, "the text is empty"
	case bytes.HasPrefix(text[offset:], []byte("```")):
		message = "this is a Markdown fence, which is not part of the JSON: delete its line"
	case errors.Is(err, io.ErrUnexpectedEOF):
		offset, message = len(bytes.TrimRight(text, " \t\r\n")), "the text ends too soon: a bracket, quote or comment is not closed"
	case badLiteral && strings.HasPrefix(literal, `"`):
		message = "this string is not closed on its line, or holds a tab or a stray backslash"
	case badLiteral:
		message = fmt.Sprintf("%.40s is not a JSON value", literal)
	}
	return &SyntaxError{offset, message}
}

func firstInvalid(text []byte) (offset int) {
	for {
		r, size := utf8.DecodeRune(text[offset:])
		if r == utf8.RuneError && size <= 1 {
			return offset
		}
		offset += size
	}
}

// tooDeepAt returns the offset of the first bracket past MaxDepth, or -1. The parser recurses
// without a limit, so this must be known before it starts.
func tooDeepAt(text []byte) int {
	skipPast := func(i int, end string) int {
		if n := bytes.Index(text[i+2:], []byte(end)); n >= 0 {
			return i + 1 + n + len(end)
		}
		return len(text)
	}
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '[', '{':
			if depth++; depth > MaxDepth {
				return i
			}
		case ']', '}':
			depth--
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '/':
			if bytes.HasPrefix(text[i:], []byte("//")) {
				i = skipPast(i, "\n")
			} else if bytes.HasPrefix(text[i:], []byte("/*")) {
				i = skipPast(i, "*/")
			}
		}
	}
	return -1
}
