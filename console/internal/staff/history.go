package staff

import (
	"net/http"
	"slices"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// revisionsPerPage is how many revisions are shown at once.
const revisionsPerPage = 20

func (p pages) revisions(r *http.Request, s *subject, token string, most int32) (*pb.ListRevisionsResponse, error) {
	return p.Authoring.ListRevisions(r.Context(), &pb.ListRevisionsRequest{
		PackId: s.packID(), Collection: s.collection.GetPath(), Key: s.stored.GetKey(), PageSize: most, PageToken: token,
	})
}

func (p pages) history(w http.ResponseWriter, r *http.Request, s *subject) error {
	pager := pagerOf(r)
	page, err := p.revisions(r, s, pager.token(), revisionsPerPage)
	if err != nil {
		return err
	}
	pager.next = page.GetNextPageToken()
	return p.show(w, r, s.workspace, http.StatusOK, historyPage(s, page.GetRevisions(), pager))
}

// undoChange takes back the change that a form names.
func (p pages) undoChange(r *http.Request, ws *workspace) (*pb.UndoChangeResponse, error) {
	return p.Authoring.UndoChange(r.Context(), &pb.UndoChangeRequest{
		PackId: ws.packID(), Draft: ws.draftName(), ChangeId: r.PostFormValue("change"), RequestId: web.RequestID(r),
	})
}

// undoRevision takes back one change, in every document that it touched.
func (p pages) undoRevision(w http.ResponseWriter, r *http.Request, s *subject) error {
	_, err := p.undoChange(r, s.workspace)
	if web.ReasonOf(err) == pb.Reason_REASON_STALE_ETAG {
		return done(w, r, s.path(), web.Flash{Text: "Nothing was undone, because the same values have changed since. Restore a version instead.", Problem: true})
	} else if err != nil {
		return err
	}
	return p.returnTo(w, r, s.workspace, "Undone.")
}

// restore saves an earlier version as the newest. It keeps today's id, which other documents use.
func (p pages) restore(w http.ResponseWriter, r *http.Request, s *subject) error {
	page, err := p.revisions(r, s, r.PostFormValue("page"), largestPage)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(page.GetRevisions(), func(v *pb.Revision) bool { return v.GetChangeId() == r.PostFormValue("change") && v.GetJson() != "" })
	if i < 0 {
		return errNoSuchPage
	}
	version := parsed(page.GetRevisions()[i].GetJson())
	if s.isNamed() && version.Kind == jsontree.Object {
		if version, err = version.With(jsontree.Text(s.stored.GetId()), "id"); err != nil {
			return err
		}
	}
	req := &pb.UpdateDocumentRequest{
		PackId: s.packID(), Draft: s.draftName(), Collection: s.collection.GetPath(), Key: s.stored.GetKey(),
		Json: string(version.Compact()), Etag: s.stored.GetEtag(), RequestId: web.RequestID(r),
	}
	if _, err := p.Authoring.UpdateDocument(r.Context(), req); err != nil {
		return changedMeanwhile(w, r, s.workspace, req, err)
	}
	return done(w, r, s.path(), web.Flash{Text: "Restored. The version before it is in the history."})
}
