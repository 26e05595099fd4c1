package staff

import (
	"net/http"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// allDrafts needs one page, since a pack has few.
func (p pages) allDrafts(r *http.Request, ws *workspace) ([]*pb.Draft, error) {
	page, err := p.Authoring.ListDrafts(r.Context(), &pb.ListDraftsRequest{PackId: ws.packID(), PageSize: largestPage})
	return page.GetDrafts(), err
}

func (p pages) drafts(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	drafts, err := p.allDrafts(r, ws)
	if err != nil {
		return err
	}
	return p.show(w, r, ws, http.StatusOK, draftsPage(ws, drafts))
}

func (p pages) createDraft(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	name := slug(r.PostFormValue("name"))
	if name == "" {
		return done(w, r, ws.draftsPath(), web.Flash{Text: "A draft's name needs a letter from a to z, or a digit.", Problem: true})
	}
	reply, err := p.Authoring.CreateDraft(r.Context(), &pb.CreateDraftRequest{PackId: ws.packID(), Draft: name, CopyOf: r.PostFormValue("copy"), RequestId: web.RequestID(r)})
	if err != nil {
		return refused(w, r, ws.draftsPath(), err)
	}
	return done(w, r, draftPath(reply.GetDraft()), web.Flash{Text: "Created. What you edit here stays out of the other drafts."})
}

func (p pages) discardDraft(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	reply, err := p.Authoring.DeleteDraft(r.Context(), &pb.DeleteDraftRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Etag: r.PostFormValue("etag"), RequestId: web.RequestID(r),
	})
	if err != nil {
		return refused(w, r, ws.draftsPath(), err)
	}
	return done(w, r, packPath(ws.packID())+"/drafts", web.Flash{Text: "Discarded.", Change: reply.GetChangeId()})
}

// undo takes back what the line at the foot of a page reported.
func (p pages) undo(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	back := destination(r.PostFormValue("back"))
	_, err := p.undoChange(r, ws)
	if err != nil {
		return refused(w, r, back, err)
	}
	return done(w, r, back, web.Flash{Text: "Undone."})
}
