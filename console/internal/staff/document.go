package staff

import (
	"net/http"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

func (p pages) listUses(r *http.Request, s *subject, token string) (*pb.ListUsesResponse, error) {
	if !s.isNamed() {
		return &pb.ListUsesResponse{}, nil
	}
	return p.Authoring.ListUses(r.Context(), &pb.ListUsesRequest{
		PackId: s.packID(), Draft: s.draftName(), Collection: s.collection.GetPath(), Id: s.stored.GetId(), PageToken: token,
	})
}

func (p pages) uses(w http.ResponseWriter, r *http.Request, s *subject) error {
	pager := pagerOf(r)
	uses, err := p.listUses(r, s, pager.token())
	if err != nil {
		return err
	}
	pager.next = uses.GetNextPageToken()
	return p.show(w, r, s.workspace, http.StatusOK, usesPage(s, uses, pager))
}

func (p pages) showRename(w http.ResponseWriter, r *http.Request, s *subject) error {
	return p.askRename(w, r, s, s.stored.GetId(), web.Refusal{Status: http.StatusOK})
}

func (p pages) askRename(w http.ResponseWriter, r *http.Request, s *subject, id string, refusal web.Refusal) error {
	uses, err := p.listUses(r, s, "")
	if err != nil {
		return err
	}
	return p.show(w, r, s.workspace, refusal.Status, renamePage(s, id, uses, refusal))
}

// rename needs no etag of the author's, since it drops nobody's work.
func (p pages) rename(w http.ResponseWriter, r *http.Request, s *subject) error {
	id := strings.TrimSpace(r.PostFormValue("id"))
	if id == s.stored.GetId() {
		web.Redirect(w, r, s.path())
		return nil
	}
	reply, err := p.Authoring.RenameDocument(r.Context(), &pb.RenameDocumentRequest{
		PackId: s.packID(), Draft: s.draftName(), Collection: s.collection.GetPath(), Key: s.stored.GetKey(), Etag: s.stored.GetEtag(),
		Id: id, RequestId: web.RequestID(r),
	})
	if err != nil {
		return p.askRename(w, r, s, id, web.RefusalOf(err))
	}
	return done(w, r, s.documentPath(reply.GetDocument()), web.Flash{Text: "Renamed, with " + words.Count(reply.GetUseCount(), "use") + "."})
}

func (p pages) duplicateDocument(w http.ResponseWriter, r *http.Request, s *subject) error {
	reply, err := p.Authoring.DuplicateDocuments(r.Context(), &pb.DuplicateDocumentsRequest{
		PackId: s.packID(), Draft: s.draftName(), Collection: s.collection.GetPath(), Keys: []string{s.stored.GetKey()}, RequestId: web.RequestID(r),
	})
	if err != nil {
		return err
	}
	return done(w, r, s.documentPath(reply.GetDocuments()[0]), web.Flash{Text: "This is the copy."})
}

func (p pages) showDelete(w http.ResponseWriter, r *http.Request, s *subject) error {
	reply, err := p.Authoring.DeleteDocument(r.Context(), &pb.DeleteDocumentRequest{
		PackId: s.packID(), Draft: s.draftName(), Collection: s.collection.GetPath(), Key: s.stored.GetKey(), Etag: s.stored.GetEtag(), ValidateOnly: true,
	})
	if err != nil {
		return err
	}
	return p.show(w, r, s.workspace, http.StatusOK, deletePage(s, reply.GetDiagnostics()))
}

func (p pages) delete(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	req := &pb.DeleteDocumentRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Collection: ws.collection.GetPath(), Key: r.PathValue("key"),
		Etag: r.PostFormValue("etag"), RequestId: web.RequestID(r),
	}
	reply, err := p.Authoring.DeleteDocument(r.Context(), req)
	if err != nil {
		return changedMeanwhile(w, r, ws, req, err)
	}
	return done(w, r, ws.listPath(req.GetCollection()), web.Flash{Text: "Removed from the draft.", Change: reply.GetChangeId()})
}

func (p pages) revert(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	req := &pb.RevertDocumentRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Collection: ws.collection.GetPath(), Key: r.PathValue("key"),
		Etag: r.PostFormValue("etag"), RequestId: web.RequestID(r),
	}
	if _, err := p.Authoring.RevertDocument(r.Context(), req); err != nil {
		return changedMeanwhile(w, r, ws, req, err)
	}
	return p.returnTo(w, r, ws, "Reverted to the live version.")
}

// returnTo goes back to a document after a change that may have taken it out of the draft.
func (p pages) returnTo(w http.ResponseWriter, r *http.Request, ws *workspace, said string) error {
	s := &subject{workspace: ws}
	if err := p.load(r.Context(), s, r.PathValue("key")); err != nil {
		return err
	}
	if s.isNew() {
		return done(w, r, ws.listPath(ws.collection.GetPath()), web.Flash{Text: "Removed from the draft."})
	}
	return done(w, r, s.path(), web.Flash{Text: said})
}

// changedMeanwhile answers a request that would have dropped work that its author has not seen.
func changedMeanwhile(w http.ResponseWriter, r *http.Request, ws *workspace, at addressed, err error) error {
	switch web.ReasonOf(err) {
	case pb.Reason_REASON_STALE_ETAG:
		return done(w, r, ws.documentPath(at), web.Flash{Text: "Nothing was done, because someone has changed this since you opened it.", Problem: true})
	case pb.Reason_REASON_DOCUMENT_NOT_FOUND:
		return done(w, r, ws.listPath(at.GetCollection()), web.Flash{Text: "Someone has already removed it.", Problem: true})
	default:
		return err
	}
}

// breakPath leads to where a diagnostic can be corrected.
func (s *subject) breakPath(d *pb.Diagnostic) string {
	if d.GetKey() == "" {
		return s.rootPath()
	}
	return s.fieldPath(d, d.GetPointer())
}
