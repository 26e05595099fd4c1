package jsontree

import (
	"bytes"
	"regexp"
	"slices"
)

var (
	pythonToken = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|//[^\n]*|/\*.*?\*/|-?\b(?:Infinity|NaN)\b`)
	// A pair of surrogates, a lone one, or any other escape.
	escape = regexp.MustCompile(`(?i)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|\\ud[89a-f][0-9a-f]{2}|\\.`)

	nonFinite = map[string]string{"NaN": "nan", "Infinity": "inf", "-Infinity": "-inf"}
)

// ParsePython is like [Parse], but also takes what Python's json module does and a tree cannot hold.
// NaN and Infinity become the strings that Python would make of them, and a lone surrogate becomes
// U+FFFE, which does not print either.
func ParsePython(text []byte) (*Node, error) {
	if !bytes.Contains(text, []byte("NaN")) && !bytes.Contains(text, []byte("Infinity")) && !bytes.Contains(text, []byte(`\u`)) {
		return Parse(text)
	}
	// Each stand-in has the length of what it replaces, so that offsets still match the file.
	text, words := slices.Clone(text), map[int]string{}
	for _, span := range pythonToken.FindAllIndex(text, -1) {
		token := text[span[0]:span[1]]
		if word, ok := nonFinite[string(token)]; ok {
			words[span[0]] = word
			copy(token, bytes.Repeat([]byte("1"), len(token)))
		} else if token[0] == '"' {
			copy(token, escape.ReplaceAllFunc(token, unprintableIfLone))
		}
	}
	root, err := Parse(text)
	if err == nil {
		root.restore(words)
	}
	return root, err
}

func unprintableIfLone(escaped []byte) []byte {
	if len(escaped) == len(`\ud800`) {
		return []byte(`\ufffe`)
	}
	return escaped
}

func (n *Node) restore(words map[int]string) {
	if word, ok := words[n.Offset]; ok {
		n.Kind, n.Text = String, word
	}
	for _, child := range n.Children {
		child.restore(words)
	}
}
