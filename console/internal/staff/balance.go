package staff

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/balance"
	"github.com/waystone-games/waystone/internal/pack/diff"
)

const balanceChangesPerPage = 10

func (ws *workspace) balancePath() string { return ws.rootPath() + "/balance" }

// A dial is a setting, with what was typed for it.
type dial struct {
	*pb.Setting
	text string
	// was is the live value when the page was first drawn. Only a text that differs from it is sent,
	// so that a page left open undoes nobody's change.
	was, problem string
}

func (d *dial) system() string {
	system, _, _ := strings.Cut(d.GetName(), ".")
	return form.Label(system)
}

func settingLabel(name string) string {
	_, path, _ := strings.Cut(name, ".")
	return form.Label(diff.FieldAt("/" + strings.ReplaceAll(path, ".", "/")))
}

func settingChanges(changes []*pb.SettingChange) (lines []diff.Change) {
	for _, c := range changes {
		system, _, _ := strings.Cut(c.GetName(), ".")
		lines = append(lines, diff.Change{Field: form.Label(system) + " › " + settingLabel(c.GetName()), From: balance.Format(c.GetFrom()), To: balance.Format(c.GetTo())})
	}
	return lines
}

// A tuner is the balance form, on its way from the settings through the review.
type tuner struct {
	live  *pb.Release
	dials []*dial
	note  string
	// notices are the problems that belong to no one setting.
	notices []string
}

func (p pages) openTuner(r *http.Request, ws *workspace) (*tuner, error) {
	reply, err := p.Admin.GetBalance(r.Context(), &pb.GetBalanceRequest{PackId: ws.packID()})
	if err != nil {
		return nil, err
	}
	t := &tuner{live: reply.GetLive(), note: strings.TrimSpace(strings.ReplaceAll(r.PostFormValue("note"), "\r\n", "\n"))}
	for _, s := range reply.GetSettings() {
		t.dials = append(t.dials, postedDial(r.PostForm, s))
	}
	return t, nil
}

func postedDial(posted url.Values, s *pb.Setting) *dial {
	live, typed := balance.Format(s.GetValue()), "set/"+s.GetName()
	d := &dial{Setting: s, text: strings.TrimSpace(posted.Get(typed)), was: posted.Get("was/" + s.GetName())}
	if posted.Get("default") == s.GetName() {
		d.text = balance.Format(s.GetDefaultValue())
	} else if !posted.Has(typed) || d.text == d.was {
		d.text, d.was = live, live
	}
	return d
}

func (t *tuner) bySystem() (groups [][]*dial) {
	for i, d := range t.dials {
		if i == 0 || d.system() != t.dials[i-1].system() {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], d)
	}
	return groups
}

// values returns what was changed, and marks what is not a number.
func (t *tuner) values() map[string]float64 {
	values := map[string]float64{}
	for _, d := range t.dials {
		switch n, err := strconv.ParseFloat(d.text, 64); {
		case d.text == d.was:
		case err != nil || math.IsNaN(n) || math.IsInf(n, 0):
			d.problem = "must be a number, such as " + balance.Format(d.GetValue())
		default:
			values[d.GetName()] = n
		}
	}
	return values
}

// place puts each error at the changed setting that it is about, or else above them all.
func (t *tuner) place(diagnostics []*pb.Diagnostic) {
	for _, found := range slices.DeleteFunc(slices.Clone(diagnostics), isWarning) {
		i := slices.IndexFunc(t.dials, func(d *dial) bool {
			return d.text != d.was && d.GetCollection() == found.GetCollection() && strings.HasPrefix(d.GetPointer()+"/", found.GetPointer()+"/")
		})
		if i >= 0 {
			t.dials[i].problem = cmp.Or(t.dials[i].problem, found.GetMessage())
		} else {
			t.notices = append(t.notices, fmt.Sprintf("%s %s: %s.", found.GetCollection(), found.GetKey(), found.GetMessage()))
		}
	}
}

// refuse is like place for an invalid request.
func (t *tuner) refuse(refusal web.Refusal) {
	for _, d := range t.dials {
		d.problem = cmp.Or(d.problem, refusal.Violations[`values["`+d.GetName()+`"]`])
	}
	if t.firstFault() == nil {
		t.notices = append(t.notices, explain(refusal))
	}
}

func (t *tuner) firstFault() *dial {
	if i := slices.IndexFunc(t.dials, func(d *dial) bool { return d.problem != "" }); i >= 0 {
		return t.dials[i]
	}
	return nil
}

func (t *tuner) flawed() bool { return t.firstFault() != nil || len(t.notices) > 0 }

func (p pages) balance(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	t, err := p.openTuner(r, ws)
	if err != nil {
		return err
	}
	return p.showTuner(w, r, ws, t)
}

func (p pages) showTuner(w http.ResponseWriter, r *http.Request, ws *workspace, t *tuner) error {
	pager := pagerOf(r)
	history, err := p.Admin.ListBalanceChanges(r.Context(), &pb.ListBalanceChangesRequest{PackId: ws.packID(), PageSize: balanceChangesPerPage, PageToken: pager.token()})
	if err != nil {
		return err
	}
	pager.path, pager.next = ws.balancePath(), history.GetNextPageToken()
	status := http.StatusOK
	if t.flawed() {
		status = http.StatusUnprocessableEntity
	}
	return p.show(w, r, ws, status, balancePage(ws, t, history.GetChanges(), pager))
}

func (p pages) reviewBalance(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	t, err := p.openTuner(r, ws)
	if err != nil {
		return err
	}
	return p.showBalanceReview(w, r, ws, t, web.Refusal{Status: http.StatusOK})
}

// showBalanceReview goes back to the settings if what was typed cannot be applied.
func (p pages) showBalanceReview(w http.ResponseWriter, r *http.Request, ws *workspace, t *tuner, earlier web.Refusal) error {
	reverted := releaseParam(r, "revert")
	review, err := p.Admin.UpdateBalance(r.Context(), &pb.UpdateBalanceRequest{PackId: ws.packID(), Values: t.values(), RevertNumber: reverted, ValidateOnly: true})
	if web.ReasonOf(err) == pb.Reason_REASON_INVALID_REQUEST {
		t.refuse(web.RefusalOf(err))
	} else if err != nil {
		return err
	}
	switch t.place(review.GetDiagnostics()); {
	case t.flawed():
		return p.showTuner(w, r, ws, t)
	case len(review.GetChange().GetSettings()) > 0:
		if reverted > 0 {
			t.note = fmt.Sprint("Revert release ", reverted)
		}
		return p.show(w, r, ws, earlier.Status, balanceReviewPage(ws, t.note, review, earlier))
	case reverted > 0:
		return done(w, r, ws.balancePath(), web.Flash{Text: "Nothing to revert: each of those settings has changed again since."})
	}
	return done(w, r, ws.balancePath(), web.Flash{Text: "Nothing to review: those are the live values."})
}

func (p pages) applyBalance(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	t, err := p.openTuner(r, ws)
	if err != nil {
		return err
	}
	values := t.values()
	if t.flawed() {
		return p.showTuner(w, r, ws, t)
	}
	reply, err := p.Admin.UpdateBalance(r.Context(), &pb.UpdateBalanceRequest{
		PackId: ws.packID(), Values: values, Note: t.note, LiveHash: r.PostFormValue("live"), RequestId: web.RequestID(r),
		OverrideGoals: r.PostForm.Has("override_goals"),
	})
	if err != nil {
		return p.showBalanceReview(w, r, ws, t, web.RefusalOf(err))
	}
	return done(w, r, ws.balancePath(), web.Flash{Text: fmt.Sprintf("Release %d is live.", reply.GetChange().GetRelease().GetNumber())})
}
