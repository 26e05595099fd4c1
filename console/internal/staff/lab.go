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

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/web"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// The lab's pages. Getting one draws its question, and posting to it runs the job that answers that.
const (
	labGoals   = "/lab"
	labDiff    = "/lab/diff"
	labReport  = "/lab/report"
	labSweep   = "/lab/sweep"
	labTune    = "/lab/tune"
	labExample = "/lab/run"
)

func (ws *workspace) labPath(page string, params url.Values) string {
	return withParams(ws.rootPath()+page, params)
}

func (ws *workspace) labTabs() []stop {
	return []stop{
		{label: "Goals", path: ws.labPath(labGoals, nil)},
		{label: "Diff", path: ws.labPath(labDiff, nil)},
		{label: "Reports", path: ws.labPath(labReport, nil)},
		{label: "Sweep", path: ws.labPath(labSweep, nil)},
		{label: "Tune", path: ws.labPath(labTune, nil)},
	}
}

// A question is what one of the lab's pages is asked, and what it needs to offer other questions.
type question struct {
	*workspace
	params url.Values
	// problem, if set, says why it cannot be answered.
	problem string
	systems []*pb.SystemMetrics
}

func questionOf(r *http.Request, ws *workspace) *question {
	q := &question{workspace: ws, params: url.Values{}}
	for name, values := range r.Form {
		for _, value := range values {
			if value = strings.TrimSpace(strings.ToValidUTF8(value, "")); value != "" && name != "live" {
				q.params.Add(strings.ToValidUTF8(name, ""), value)
			}
		}
	}
	return q
}

// note keeps a refusal that the page can explain in place, such as of a draft with errors.
func (q *question) note(err error) error {
	if !isAuthorsDoing(err) {
		return err
	}
	q.problem = cmp.Or(q.problem, explain(web.RefusalOf(err)))
	return nil
}

func (p pages) listMetrics(r *http.Request, q *question) error {
	reply, err := p.Lab.ListMetrics(r.Context(), &pb.ListMetricsRequest{PackId: q.packID(), Draft: q.draftName()})
	q.systems = reply.GetSystems()
	return q.note(err)
}

// system returns the one with a name, or else the first. It is nil if there are none.
func (q *question) system(name string) *pb.SystemMetrics {
	if len(q.systems) == 0 {
		return nil
	}
	return q.systems[max(0, slices.IndexFunc(q.systems, func(s *pb.SystemMetrics) bool { return s.GetSystem() == name }))]
}

// decimal returns nil for a parameter that is not given.
func (q *question) decimal(name string) *float64 {
	if !q.params.Has(name) {
		return nil
	}
	n, err := strconv.ParseFloat(q.params.Get(name), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		q.problem = fmt.Sprintf("“%s” is not a number.", q.params.Get(name))
	}
	return &n
}

// count leaves the upper limit to the API.
func (q *question) count(name string) int32 {
	n, err := strconv.ParseInt(cmp.Or(q.params.Get(name), "0"), 10, 32)
	if err != nil || n < 0 {
		q.problem = fmt.Sprintf("“%s” is not a number of %s.", q.params.Get(name), name)
	}
	return int32(n)
}

func (q *question) plan() *pb.LabPlan {
	bot := contentv1.BotSkill(contentv1.BotSkill_value["BOT_SKILL_"+strings.ToUpper(q.params.Get("bot"))])
	return &pb.LabPlan{Bot: bot, Days: q.count("days"), Seeds: q.count("seeds")}
}

func (q *question) statistic() contentv1.Statistic {
	return contentv1.Statistic(contentv1.Statistic_value["STATISTIC_"+strings.ToUpper(q.params.Get("statistic"))])
}

// An inquiry is one of the lab's pages, with its question read.
type inquiry interface {
	// page has the answer once play has returned.
	page() templ.Component
	play(p pages, r *http.Request, tell func(jobNews)) error
}

// inquire serves one of the lab's pages, and its job.
func (p pages) inquire(read func(*http.Request, *question) (inquiry, error)) handler {
	return func(w http.ResponseWriter, r *http.Request, ws *workspace) error {
		q := questionOf(r, ws)
		in, err := read(r, q)
		switch {
		case err != nil:
			return err
		case r.Method == http.MethodPost && q.problem == "":
			return p.runJob(w, r, ws, func(tell func(jobNews)) (templ.Component, error) {
				err := in.play(p, r, tell)
				return in.page(), err
			})
		case r.Method == http.MethodPost:
			return p.show(w, r, ws, http.StatusUnprocessableEntity, in.page())
		}
		return p.show(w, r, ws, http.StatusOK, in.page())
	}
}

func labNews[M interface{ GetProgress() *pb.LabProgress }](message M) (jobNews, bool) {
	progress := message.GetProgress()
	return jobNews{Doing: cmp.Or(progress.GetStage(), "Waiting for its turn") + "…", Done: progress.GetDone(), Total: progress.GetTotal()}, progress != nil
}

func planWords(plan *pb.LabPlan) string {
	return fmt.Sprintf("%s by the %s bot, of up to %s", words.Count(plan.GetSeeds(), "run"), words.Enum(plan.GetBot()), words.Count(plan.GetDays(), "day"))
}
