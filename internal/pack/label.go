package pack

import (
	"cmp"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// A Label is what stands for a document in a list, a picker or a heading.
type Label struct {
	// ID and Art, which is an asset's path, may be empty.
	ID, Title, Art string
}

// Label takes a document's first text as its title, and its first asset as its art.
func (d *Document) Label() Label {
	tree, c := d.Tree(), schema.Content().Collection(d.Collection)
	l := Label{ID: textOf(tree.Get("id")), Title: textOf(tree.Get("name"))}
	if c != nil {
		first := func(match func(*schema.Field) bool) *jsontree.Node {
			if i := slices.IndexFunc(c.Message.Fields, func(f *schema.Field) bool { return match(f) && !f.Many() }); i >= 0 {
				return c.Message.Fields[i].In(tree)
			}
			return nil
		}
		l.Art = norm.NFC.String(textOf(first(func(f *schema.Field) bool { return f.GetAsset() && !f.GetAudio() })))
		if l.Title = cmp.Or(Wording(first((*schema.Field).IsText)), l.Title); c.Single {
			l.Title = words.Capital(c.GetNoun())
		}
	}
	l.Title = cmp.Or(l.Title, l.ID, d.Key)
	return l
}

// Wording returns a text in the first language that it has. It takes nil.
func Wording(text *jsontree.Node) string {
	if text != nil && len(text.Children) > 0 {
		text = text.Children[0]
	}
	return textOf(text)
}
