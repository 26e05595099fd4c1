package staff

import (
	"cmp"
	"context"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/console/internal/staff/controls"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// pickerPage is how many matches a picker shows.
const pickerPage = 48

func (ws *workspace) searchPath(collection string) string {
	switch collection {
	case controls.Pictures:
		return ws.rootPath() + "/pick"
	case controls.Sounds:
		return ws.rootPath() + "/pick?sounds"
	default:
		return ws.rootPath() + "/pick/" + segment(collection)
	}
}

// A query asks a collection, the pictures or the sounds for some ids or for what matches some words.
type query struct {
	collection, words string
	ids               []string
	most              int32
}

// find returns the first matches, and how many more there are.
func find(ctx context.Context, site *web.Site, ws *workspace, q query) (found []controls.Target, more int, err error) {
	if q.collection == controls.Pictures || q.collection == controls.Sounds {
		return findAssets(ctx, site, ws, q)
	}
	page, err := site.Authoring.ListDocuments(ctx, &pb.ListDocumentsRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Collection: q.collection, Filter: q.words, Ids: q.ids, PageSize: q.most,
	})
	for _, doc := range page.GetDocuments() {
		// A mod knows a document that has no id by its name.
		found = append(found, controls.Target{ID: cmp.Or(doc.GetId(), doc.GetTitle()), Title: doc.GetTitle(), Link: ws.documentPath(doc), Picture: doc.GetArtUrl()})
	}
	for _, id := range schema.Content().Collection(q.collection).GetBuiltIn() {
		if strings.Contains(id, strings.ToLower(q.words)) && !slices.ContainsFunc(found, func(t controls.Target) bool { return t.ID == id }) {
			found = append(found, controls.Target{ID: id, Title: id})
		}
	}
	return found, int(page.GetTotalSize()) - len(page.GetDocuments()), err
}

// findAssets reads every page, since the API lists pictures and sounds together.
func findAssets(ctx context.Context, site *web.Site, ws *workspace, q query) (found []controls.Target, more int, err error) {
	req := &pb.ListAssetsRequest{PackId: ws.packID(), Draft: ws.draftName(), Filter: q.words, Paths: q.ids, PageSize: largestPage}
	for {
		page, err := site.Authoring.ListAssets(ctx, req)
		for _, asset := range page.GetAssets() {
			switch {
			case asset.GetEdit() == pb.Edit_EDIT_REMOVED, pack.IsSound(asset.GetPath()) != (q.collection == controls.Sounds):
			case len(found) < int(q.most):
				found = append(found, assetTarget(asset))
			default:
				more++
			}
		}
		if req.PageToken = page.GetNextPageToken(); req.GetPageToken() == "" {
			return found, more, err
		}
	}
}

func assetTarget(asset *pb.Asset) controls.Target {
	t := controls.Target{ID: asset.GetPath(), Title: path.Base(asset.GetPath()), Picture: asset.GetUrl()}
	if pack.IsSound(t.ID) {
		t.Picture, t.Sound = "", t.Picture
	}
	return t
}

// pick answers a picker's search of a collection or, with none, of the pictures or the sounds.
func (p pages) pick(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	q := query{collection: controls.Pictures, words: strings.TrimSpace(r.FormValue("q")), most: pickerPage}
	if ws.collection != nil {
		q.collection = ws.collection.GetPath()
	} else if r.Form.Has("sounds") {
		q.collection = controls.Sounds
	}
	found, more, err := find(r.Context(), p.Site, ws, q)
	// Words that are no filter, such as half a quotation, match nothing.
	if err != nil && web.RefusalOf(err).Status != http.StatusUnprocessableEntity {
		return err
	}
	p.Render(w, r, http.StatusOK, matches(ws, q.words, found, more))
	return nil
}

// pickUpload adds an asset beside those of the collection that is being edited, as the only match.
func (p pages) pickUpload(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	uploads, err := web.Uploads(r, "picture")
	if err != nil || len(uploads) == 0 {
		return cmp.Or(err, errNoSuchPage)
	}
	reply, err := p.Authoring.UploadAsset(r.Context(), &pb.UploadAssetRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Path: path.Join(r.FormValue("folder"), uploads[0].Name), Data: uploads[0].Data,
	})
	if err != nil {
		return err
	}
	p.Render(w, r, http.StatusOK, matches(ws, "", []controls.Target{assetTarget(reply.GetAsset())}, 0))
	return nil
}
