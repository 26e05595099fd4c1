package staff

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
)

func (p pages) releases(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	pager := pagerOf(r)
	page, err := p.Authoring.ListReleases(r.Context(), &pb.ListReleasesRequest{PackId: ws.packID(), PageSize: pageSize, PageToken: pager.token()})
	if err != nil {
		return err
	}
	drafts, err := p.allDrafts(r, ws)
	if err != nil {
		return err
	}
	drafts = slices.DeleteFunc(drafts, func(d *pb.Draft) bool { return d.GetSchedule() == nil && d.GetScheduleFailure() == "" })
	slices.SortStableFunc(drafts, func(a, b *pb.Draft) int {
		return a.GetSchedule().GetPublishTime().AsTime().Compare(b.GetSchedule().GetPublishTime().AsTime())
	})
	pager.next = page.GetNextPageToken()
	return p.show(w, r, ws, http.StatusOK, releasesPage(ws, page.GetReleases(), drafts, pager))
}

func (p pages) unschedule(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	_, err := p.Authoring.CancelSchedule(r.Context(), &pb.CancelScheduleRequest{PackId: ws.packID(), Draft: ws.draftName(), RequestId: web.RequestID(r)})
	if err != nil {
		return refused(w, r, ws.releasesPath(), err)
	}
	return done(w, r, ws.publishPath(), web.Flash{Text: "Cancelled. The draft keeps its edits."})
}

// A comparison is a page of the differences between two releases. From zero is the live one, and
// to zero is the draft.
type comparison struct {
	*pb.ListDifferencesResponse
	from, to int32
	pager    pager
	// sketches picture a draft's levels, by key.
	sketches map[string]templ.Component
}

func (p pages) differences(r *http.Request, ws *workspace, from, to int32) (c comparison, err error) {
	c = comparison{from: from, to: to, pager: pagerOf(r)}
	c.ListDifferencesResponse, err = p.Authoring.ListDifferences(r.Context(), &pb.ListDifferencesRequest{
		PackId: ws.packID(), Draft: ws.draftName(), FromNumber: from, ToNumber: to, CountCharacters: from == 0, PageSize: pageSize, PageToken: c.pager.token(),
	})
	if c.pager.next = c.GetNextPageToken(); err == nil && from == 0 && to == 0 {
		c.sketches, err = p.sketchLevels(r.Context(), ws, c.GetDifferences())
	}
	return c, err
}

// link returns where a difference is edited, or "" if the comparison is not with the draft.
func (c comparison) link(ws *workspace, d *pb.Difference) string {
	switch {
	case c.from != 0 || c.to != 0:
		return ""
	case d.GetCollection() == pack.Assets:
		return ws.picturePath(d.GetName())
	case d.GetKey() == "":
		return ""
	default:
		return ws.documentPath(d)
	}
}

func (c comparison) fieldLink(ws *workspace, d *pb.Difference) func(string) string {
	if c.link(ws, d) == "" {
		return nil
	}
	return func(pointer string) string { return ws.fieldPath(d, pointer) }
}

func changesOf(fields []*pb.FieldChange) (changes []diff.Change) {
	for _, f := range fields {
		changes = append(changes, diff.Change{Pointer: f.GetPointer(), Field: f.GetField(), From: f.GetFrom(), To: f.GetTo()})
	}
	return changes
}

// releaseParam returns zero for anything but a release's number.
func releaseParam(r *http.Request, name string) int32 {
	number, err := strconv.ParseInt(r.FormValue(name), 10, 32)
	if err != nil {
		return 0
	}
	return int32(max(number, 0))
}

func (ws *workspace) comparePath(from, to int32) string {
	return fmt.Sprintf("%s/compare?from=%d&to=%d", ws.rootPath(), from, to)
}

func (ws *workspace) rollbackPath(to int32) string {
	return fmt.Sprintf("%s/rollback?to=%d", ws.rootPath(), to)
}

func (p pages) compare(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	from, to := releaseParam(r, "from"), releaseParam(r, "to")
	if from == 0 || to == 0 {
		return errNoSuchPage
	}
	c, err := p.differences(r, ws, from, to)
	if err != nil {
		return refused(w, r, ws.releasesPath(), err)
	}
	return p.show(w, r, ws, http.StatusOK, comparePage(ws, c))
}

func (p pages) showRollback(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	to := releaseParam(r, "to")
	if to == 0 {
		return errNoSuchPage
	}
	if to == ws.draft.GetLive().GetNumber() {
		return done(w, r, ws.releasesPath(), web.Flash{Text: fmt.Sprintf("Release %d is the live one.", to)})
	}
	c, err := p.differences(r, ws, 0, to)
	if err != nil {
		return err
	}
	return p.show(w, r, ws, http.StatusOK, rollbackPage(ws, c))
}

func (p pages) rollBack(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	to := releaseParam(r, "to")
	_, err := p.Authoring.RollBackRelease(r.Context(), &pb.RollBackReleaseRequest{
		PackId: ws.packID(), Number: to, LiveHash: r.PostFormValue("live"), RequestId: web.RequestID(r),
	})
	if err != nil {
		return refused(w, r, ws.rollbackPath(to), err)
	}
	return done(w, r, ws.releasesPath(), web.Flash{Text: fmt.Sprintf("Release %d is live again.", to)})
}
