package staff

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/a-h/templ"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// problemsInReview is how many the publish page lists.
const problemsInReview = 5

// A review is a draft as it would be published.
type review struct {
	comparison
	diagnostics []*pb.Diagnostic
	// proof is nil unless the solver has run.
	proof *pb.StoryProof
	// The rest are set when the form comes back.
	note, at, refused string
	missesGoals       bool
}

// obstacle says why the draft cannot be published, or returns "".
func (v review) obstacle(ws *workspace) string {
	for _, d := range v.diagnostics {
		if d.GetCode() == "edit-conflict" {
			return "Settle each conflict before publishing."
		}
	}
	switch {
	case tallyOf(v.diagnostics).errors > 0:
		return "Correct the errors before publishing."
	case ws.draft.GetSchedule() != nil:
		return "These changes are scheduled."
	case !ws.canPublish():
		return "A publisher or an admin can publish these changes."
	default:
		return ""
	}
}

func (p pages) review(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	return p.showReview(w, r, ws, review{}, http.StatusOK)
}

func (p pages) showReview(w http.ResponseWriter, r *http.Request, ws *workspace, v review, status int) (err error) {
	if v.diagnostics, err = p.diagnose(r, ws); err != nil {
		return err
	}
	if v.comparison, err = p.differences(r, ws, 0, 0); err != nil {
		return err
	}
	return p.show(w, r, ws, status, publishPage(ws, v))
}

// solveForReview ends in the page as it is with the solver's findings.
func (p pages) solveForReview(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	compared, err := p.differences(r, ws, 0, 0)
	if err != nil {
		return err
	}
	return p.runSolver(w, r, ws, func(found *pb.ValidateDraftResponse) templ.Component {
		return publishPage(ws, review{comparison: compared, diagnostics: errorsFirst(found.GetDiagnostics()), proof: found.GetProof()})
	})
}

func (p pages) publish(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	v := review{note: strings.TrimSpace(strings.ReplaceAll(r.PostFormValue("note"), "\r\n", "\n")), at: r.PostFormValue("at")}
	req := &pb.PublishDraftRequest{PackId: ws.packID(), Draft: ws.draftName(), Note: v.note, Etag: r.PostFormValue("etag"), RequestId: web.RequestID(r)}
	req.OverrideGoals = r.PostForm.Has("override_goals")
	if r.PostFormValue("when") == "later" {
		at, err := postedTime(v.at, r.PostFormValue("instant"))
		if err != nil {
			v.refused = "Choose the day and the time to publish at."
			return p.showReview(w, r, ws, v, http.StatusUnprocessableEntity)
		}
		req.PublishTime = timestamppb.New(at)
	}
	reply, err := p.Authoring.PublishDraft(r.Context(), req)
	switch releases := packPath(ws.packID()) + "/releases"; {
	case reply.GetScheduled() != nil:
		return done(w, r, releases, web.Flash{Text: "Scheduled. It will take in whatever is published before then."})
	case err == nil:
		return done(w, r, releases, web.Flash{Text: fmt.Sprintf("Release %d is live.", reply.GetRelease().GetNumber())})
	}
	refusal := web.RefusalOf(err)
	v.missesGoals = refusal.Reason == pb.Reason_REASON_GOAL_MISSED
	if v.refused = explain(refusal); refusal.Reason == pb.Reason_REASON_STALE_ETAG {
		v.refused = "The draft has changed since you reviewed it. This is how it stands now."
	}
	return p.showReview(w, r, ws, v, refusal.Status)
}
