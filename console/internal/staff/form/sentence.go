package form

import (
	"regexp"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// A Word is one part of a sentence: text, a control, or the offer of a clause.
type Word struct {
	Text    string
	Control *Control
	// Offered means that Control has no value yet. [Add] gives it one, and Text names its clause.
	Offered bool
}

// wordPattern matches a clause, a slot or plain text.
var wordPattern = regexp.MustCompile(`\[([^\]{]*)\{(\w*)\}([^\]]*)\]|\{(\w*)\}|[^\[{]+`)

// splitPhrase parts the words that name a phrase in a menu from those that follow the menu.
func splitPhrase(phrase string) (lead, rest string) {
	if i := strings.IndexAny(phrase, "[{"); i >= 0 {
		return strings.TrimSpace(phrase[:i]), phrase[i:]
	}
	return phrase, ""
}

// compose fills a template. A choice brings the phrase of its value along.
func compose(template string, slot func(name string) *Control) (words []Word) {
	say := func(text string) {
		if text = strings.TrimSpace(text); text != "" {
			words = append(words, Word{Text: text})
		}
	}
	for _, match := range wordPattern.FindAllStringSubmatch(template, -1) {
		opening, before, after := match[0][0], match[1], match[3]
		if opening != '[' && opening != '{' {
			say(match[0])
			continue
		}
		switch c := slot(match[2] + match[4]); {
		case c == nil:
		case opening == '[' && absent(c.node):
			words = append(words, Word{Text: strings.TrimSpace(before + "…" + after), Control: c, Offered: true})
		default:
			say(before)
			words = append(words, Word{Control: c})
			say(after)
			if c.Kind == Choice && c.field != nil {
				_, rest := splitPhrase(c.field.Phrases[c.Value])
				words = append(words, compose(rest, slot)...)
			}
		}
	}
	return words
}

// Rest returns the children of a Group that are not in its Sentence.
func (c *Control) Rest() []*Control {
	return slices.DeleteFunc(slices.Clone(c.Children), func(child *Control) bool {
		return slices.ContainsFunc(c.Sentence, func(w Word) bool { return w.Control == child })
	})
}

// member returns the control for a field or a oneof of a group, by its Protobuf name, or nil.
func (c *Control) member(name string) *Control {
	for _, child := range c.Children {
		if child.ID == c.ID+oneofInfix+name || (child.field != nil && string(child.field.Desc.Name()) == name) {
			return child
		}
	}
	return nil
}

// applies reports whether a field has a use in an object. It has none if only the phrases of values
// that the object has not chosen name it.
func applies(m *schema.Message, f *schema.Field, object *jsontree.Node) bool {
	if m.Sentence == "" {
		return true
	}
	slot := "{" + string(f.Desc.Name()) + "}"
	for _, choice := range m.Fields {
		var chosen string
		if n := choice.In(object); n != nil {
			chosen = n.Text
		}
		if phrase, worded := choice.Phrases[chosen]; strings.Contains(phrase, slot) || (!worded && chosen != "") {
			continue
		}
		for _, phrase := range choice.Phrases {
			if strings.Contains(phrase, slot) {
				return false
			}
		}
	}
	return true
}

// withoutMoot drops the members that applied to an object until the author chose another phrase.
func withoutMoot(m *schema.Message, was *jsontree.Node, members []*jsontree.Node) []*jsontree.Node {
	now := object(members...)
	return slices.DeleteFunc(slices.Clone(members), func(n *jsontree.Node) bool {
		f := m.Field(n.Key)
		return f != nil && applies(m, f, was) && !applies(m, f, now)
	})
}
