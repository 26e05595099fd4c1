package staff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// needsID reports whether the editor is a form for a new document that must have an id and has none.
func (e *editor) needsID() bool {
	id := e.collection.Message.Field("id")
	return e.isNew() && e.view == formView && !e.collection.Single && id != nil && id.GetRequired() && e.current().Get("id") == nil
}

// supplyID makes a new document's id from its name, unless the author gave one.
func (p pages) supplyID(ctx context.Context, e *editor) error {
	if !e.needsID() {
		return nil
	}
	id, err := p.unusedID(ctx, e.workspace, e.collection.GetPath(), stringOf(e.document.Get("name")))
	if err != nil {
		return err
	}
	member, named := jsontree.Text(id), *e.document
	member.Key, named.Children = "id", slices.Concat([]*jsontree.Node{member}, named.Children)
	e.document = &named
	return nil
}

// unusedID makes an id of some words, and numbers it if a document of the collection has it.
func (p pages) unusedID(ctx context.Context, ws *workspace, collection, words string) (string, error) {
	const batch = 20
	stem := slug(fmt.Sprintf("%.56s", slug(words))) // The number needs room too.
	stem = cmp.Or(stem, slug(schema.Content().Collection(collection).GetNoun()))
	for ids, n := []string{stem}, 2; ; ids = nil {
		for ; len(ids) < batch; n++ {
			ids = append(ids, stem+"-"+strconv.Itoa(n))
		}
		taken, err := p.Authoring.ListDocuments(ctx, &pb.ListDocumentsRequest{
			PackId: ws.packID(), Draft: ws.draftName(), Collection: collection, Ids: ids, ShowRemoved: true, PageSize: largestPage,
		})
		if err != nil {
			return "", err
		}
		for _, id := range ids {
			if !slices.ContainsFunc(taken.GetDocuments(), func(d *pb.Document) bool { return d.GetId() == id }) {
				return id, nil
			}
		}
	}
}
