package staff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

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
