package staff

import (
	"cmp"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// idKey is the key that references point at, in every collection.
const idKey = "id"

// nameKey gives the title of a document whose words are plain strings, as the overworld's are.
const nameKey = "name"

// A digest is what stands for a document in a list, a picker or a heading.
type digest struct {
	*pb.Document
	// tree is the draft's version, or the live one if the draft removes it.
	tree *jsontree.Node
	// id and picture may be empty.
	id, title, picture string
}

// digest takes a document's first text as its title, and its first asset as its picture.
func (ws *workspace) digest(doc *pb.Document) digest {
	d := digest{Document: doc, tree: parsed(cmp.Or(doc.GetJson(), doc.GetLiveJson()))}
	d.id = stringOf(d.tree.Get(idKey))
	if c := schema.Content().Collection(doc.GetCollection()); c != nil {
		if f := firstField(c.Message, isAsset); f != nil {
			d.picture = ws.draft.GetAssetUrls()[stringOf(f.In(d.tree))]
		}
		if f := firstField(c.Message, isText); c.Single {
			d.title = collectionLabel(c)
		} else if f != nil {
			d.title = wording(f.In(d.tree))
		} else {
			d.title = stringOf(d.tree.Get(nameKey))
		}
	}
	d.title = cmp.Or(d.title, d.id, doc.GetKey())
	return d
}

// changes returns how the draft's version differs from the live one, if there are both.
func (d digest) changes() []diff.Change {
	if d.GetJson() == "" || d.GetLiveJson() == "" {
		return nil
	}
	return diff.Of(parsed(d.GetLiveJson()), d.tree)
}

// parsed reads JSON that the API sent, which is well formed. For none it returns nil.
func parsed(json string) *jsontree.Node {
	tree, _ := jsontree.Parse([]byte(json))
	return tree
}

func firstField(m *schema.Message, match func(*schema.Field) bool) *schema.Field {
	if i := slices.IndexFunc(m.Fields, match); i >= 0 {
		return m.Fields[i]
	}
	return nil
}

func isAsset(f *schema.Field) bool { return f.GetAsset() && !f.Desc.IsList() && !f.Desc.IsMap() }

func isText(f *schema.Field) bool {
	return f.Message != nil && f.Message.Shape == contentv1.Shape_SHAPE_TEXT
}

func stringOf(n *jsontree.Node) string {
	if n == nil || n.Kind != jsontree.String {
		return ""
	}
	return n.Text
}

// wording returns a text in the first language that it has.
func wording(text *jsontree.Node) string {
	if text != nil && len(text.Children) > 0 {
		text = text.Children[0]
	}
	return stringOf(text)
}
