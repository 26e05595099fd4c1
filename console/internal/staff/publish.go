package staff

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// recentReleases is how many the publish page lists.
const recentReleases = 5

// A review is a draft as it would be published.
type review struct {
	diagnostics []*pb.Diagnostic
	sound       bool
	releases    []*pb.Release
	// note and refused are set when the form comes back.
	note, refused string
}

// obstacle says why the draft cannot be published, or returns "".
func (v review) obstacle(ws *workspace) string {
	switch {
	case slices.ContainsFunc(ws.draft.GetEdits(), (*pb.Document).GetConflict):
		return "Settle each conflict before publishing."
	case !v.sound:
		return "Correct the errors before publishing."
	case !ws.canPublish():
		return "A publisher or an admin can publish these changes."
	default:
		return ""
	}
}

func (p pages) review(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	return p.showReview(w, r, ws, review{}, http.StatusOK)
}

func (p pages) showReview(w http.ResponseWriter, r *http.Request, ws *workspace, v review, status int) error {
	checked, err := p.Authoring.ValidateDraft(r.Context(), &pb.ValidateDraftRequest{PackId: ws.packID(), Draft: ws.draftName()})
	if err != nil {
		return err
	}
	releases, err := p.Authoring.ListReleases(r.Context(), &pb.ListReleasesRequest{PackId: ws.packID(), PageSize: recentReleases})
	if err != nil {
		return err
	}
	v.diagnostics, v.sound, v.releases = checked.GetDiagnostics(), checked.GetSound(), releases.GetReleases()
	return p.show(w, r, ws, status, publishPage(ws, v))
}

func (p pages) publish(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	v := review{note: strings.TrimSpace(strings.ReplaceAll(r.PostFormValue("note"), "\r\n", "\n"))}
	reply, err := p.Authoring.PublishDraft(r.Context(), &pb.PublishDraftRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Note: v.note, Etag: r.PostFormValue("etag"), RequestId: web.RequestID(r),
	})
	if err == nil {
		return done(w, r, ws.publishPath(), web.Flash{Text: fmt.Sprintf("Release %d is live.", reply.GetRelease().GetNumber())})
	}
	refusal := web.RefusalOf(err)
	if v.refused = explain(refusal); refusal.Reason == pb.Reason_REASON_STALE_ETAG {
		v.refused = "The draft has changed since you reviewed it. This is how it stands now."
	}
	return p.showReview(w, r, ws, v, refusal.Status)
}

func (p pages) releases(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	pager := pagerOf(r)
	page, err := p.Authoring.ListReleases(r.Context(), &pb.ListReleasesRequest{PackId: ws.packID(), PageSize: pageSize, PageToken: pager.token()})
	if err != nil {
		return err
	}
	pager.next = page.GetNextPageToken()
	return p.show(w, r, ws, http.StatusOK, releasesPage(ws, page.GetReleases(), pager))
}

// place names where in a pack a diagnostic is, and links to it if it can.
func (ws *workspace) place(d *pb.Diagnostic) (name, link string) {
	if d.GetKey() == "" {
		return cmp.Or(d.GetCollection(), "The pack"), ""
	}
	return d.GetCollection() + "/" + d.GetKey(), ws.fieldPath(d, d.GetPointer())
}
