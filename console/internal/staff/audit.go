package staff

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const (
	auditPath = "/console/audit"
	// openLines is how much of an entry's detail shows before it is unfolded.
	openLines = 3
	// overrideAction is that of an entry with a line for each goal that a publisher let be missed.
	overrideAction = "override goals"
)

// A ledger is a page of the audit log.
type ledger struct {
	*pb.ListAuditEntriesResponse
	params  url.Values
	packs   []string
	pager   pager
	problem string
}

func (p pages) audit(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	l, status := ledger{params: r.URL.Query(), pager: pagerOf(r)}, http.StatusOK
	start, startErr := timeParam(l.params, "from")
	end, endErr := timeParam(l.params, "to")
	found, err := p.Admin.ListAuditEntries(r.Context(), &pb.ListAuditEntriesRequest{
		Query: l.params.Get("q"), Actor: strings.TrimSpace(l.params.Get("actor")), Action: l.params.Get("action"), PackId: l.params.Get("pack"),
		StartTime: start, EndTime: end, PageSize: pageSize, PageToken: l.pager.token(),
	})
	switch refusal := web.RefusalOf(err); {
	case refusal.Reason == pb.Reason_REASON_INVALID_REQUEST:
		l.problem, status = explain(refusal), refusal.Status
	case err != nil:
		return err
	case startErr != nil || endErr != nil:
		l.problem, status = "One of the times is not a day and a time.", http.StatusUnprocessableEntity
	}
	l.ListAuditEntriesResponse, l.pager.next = found, found.GetNextPageToken()

	packs, err := p.Authoring.ListDrafts(r.Context(), &pb.ListDraftsRequest{PageSize: largestPage})
	if err != nil {
		return err
	}
	for _, d := range packs.GetDrafts() {
		l.packs = append(l.packs, d.GetPackId())
	}
	return p.show(w, r, ws, status, auditPage(ws, l))
}

// timeParam returns nil for a time that is not given.
func timeParam(params url.Values, name string) (*timestamppb.Timestamp, error) {
	if params.Get(name) == "" {
		return nil, nil
	}
	at, err := postedTime(params.Get(name), params.Get(name+"_instant"))
	return timestamppb.New(at), err
}

// withChosen keeps a choice that the address makes in its menu.
func withChosen(options []string, chosen string) []string {
	if chosen == "" || slices.Contains(options, chosen) {
		return options
	}
	return append(slices.Clip(options), chosen)
}

// subjectPath returns the page of what an entry changed, or "".
func subjectPath(e *pb.AuditEntry) string {
	if e.GetPackId() == "" {
		return ""
	}
	at := workspace{draft: &pb.Draft{PackId: e.GetPackId(), Name: cmp.Or(e.GetDraft(), mainDraft)}}
	switch {
	case e.GetAction() == overrideAction:
		return packPath(e.GetPackId()) + labGoals
	case e.GetKey() != "":
		return at.documentPath(e)
	case e.GetReleaseNumber() > 0:
		return at.releasesPath()
	case e.GetDraft() != "":
		return packPath(e.GetPackId()) + "/drafts" // The draft itself may be gone.
	}
	return ""
}

func foldedDetail(e *pb.AuditEntry) (open, folded []string) {
	lines := strings.Split(e.GetDetail(), "\n")
	if len(lines) <= openLines+1 {
		return lines, nil
	}
	return lines[:openLines], lines[openLines:]
}
