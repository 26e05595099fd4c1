package staff

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/waystone-games/waystone/console/internal/chart"
	"github.com/waystone-games/waystone/console/internal/web"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/lab"
	"github.com/waystone-games/waystone/internal/pack/balance"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// ownGoal is no goal's id. It chooses the one that the question's other parameters make.
const ownGoal = "*"

// A tune is put together on one form, and runs once its address says "go".
type tune struct {
	goalBook
	goalID  string
	found   *pb.ListNumbersResponse
	request *pb.TuneNumbersRequest
	reply   *pb.TuneNumbersResponse
}

func (p pages) readTune(r *http.Request, q *question) (inquiry, error) {
	book, err := p.listGoals(r, q)
	if err = cmp.Or(err, p.listMetrics(r, q)); err != nil {
		return nil, err
	}
	t := &tune{goalBook: book, goalID: cmp.Or(q.params.Get("goal"), ownGoal)}
	if !q.params.Has("goal") && len(t.goals) > 0 {
		t.goalID = t.goals[0].GetId()
	}
	t.request = &pb.TuneNumbersRequest{
		PackId: q.packID(), Draft: q.draftName(), Aim: &pb.TuneNumbersRequest_GoalId{GoalId: t.goalID}, Numbers: slices.Compact(slices.Sorted(slices.Values(q.params["number"]))),
	}
	system := stringOf(parsed(t.goal(t.goalID).GetJson()).Get("system"))
	if t.goalID == ownGoal {
		goal := t.ownGoal()
		t.request.Aim, system = &pb.TuneNumbersRequest_Goal{Goal: goal}, goal.GetSystem()
	}
	if q.params.Has("go") && len(t.request.GetNumbers()) == 0 {
		q.problem = cmp.Or(q.problem, "Tick at least one number that may move.")
	}
	if !t.runs() {
		t.found, err = p.searchNumbers(r, q, q.system(system).GetSystem()+"/ "+t.filter())
	}
	return t, err
}

func (t *tune) ownGoal() *contentv1.Goal {
	system, metric, _ := strings.Cut(t.params.Get("metric"), " ")
	plan := lab.PlanOf(t.plan())
	goal := &contentv1.Goal{
		Id: "tuned", System: system, Metric: cmp.Or(metric, "win"), Statistic: cmp.Or(t.statistic(), contentv1.Statistic_STATISTIC_MEAN),
		Min: t.decimal("min"), Max: t.decimal("max"), Bot: cmp.Or(t.plan().GetBot(), contentv1.BotSkill_BOT_SKILL_EXPERT), Days: int32(plan.Days), Seeds: int32(cmp.Or(plan.Seeds, lab.DefaultSeeds)),
	}
	if t.params.Has("go") && goal.Min == nil && goal.Max == nil {
		t.problem = cmp.Or(t.problem, "Give the least that the figure should be, or the most.")
	}
	return goal
}

func (t *tune) runs() bool { return t.params.Has("go") && t.problem == "" }

func (t *tune) filter() string { return cmp.Or(t.params.Get("q"), "settings") }

func (t *tune) page() templ.Component { return tunePage(t) }

func (t *tune) play(p pages, r *http.Request, tell func(jobNews)) error {
	stream, err := p.Lab.TuneNumbers(r.Context(), t.request)
	t.reply, err = follow(stream, err, tell, labNews)
	return err
}

// formPath leads back to the question, as it was put.
func (t *tune) formPath() string {
	params := maps.Clone(t.params)
	params.Del("go")
	return t.labPath(labTune, params)
}

func (t *tune) isChosen(n *pb.ContentNumber) bool {
	return slices.Contains(t.request.GetNumbers(), n.GetName())
}

// chosenElsewhere returns the chosen numbers that the search does not show.
func (t *tune) chosenElsewhere() []string {
	return slices.DeleteFunc(slices.Clone(t.request.GetNumbers()), func(name string) bool {
		return slices.ContainsFunc(t.found.GetNumbers(), func(n *pb.ContentNumber) bool { return n.GetName() == name })
	})
}

func goalTitle(doc *pb.Document) string {
	return cmp.Or(stringOf(parsed(doc.GetJson()).Get("about")), doc.GetId())
}

// tuningVerdict words a tuning, and gives the class of its notice.
func tuningVerdict(t *pb.Tuning) (headline, detail, tone string) {
	tried := words.Count(t.GetTrialCount(), "version")
	switch {
	case t.GetConfirmed() && len(t.GetChanges()) == 0:
		return "The goal is met already.", "Nothing needs to move.", "added"
	case t.GetConfirmed():
		return "Found, and confirmed on fresh seeds.", "This is the smallest change that met the goal, of " + tried + " played.", "added"
	case len(t.GetChanges()) == 0:
		return "Not found.", "None of " + tried + " came nearer to the goal. Let other numbers move.", "bad"
	default:
		return "Not confirmed.", "This is the nearest that " + tried + " came. Let other numbers move, or widen the goal.", "warn"
	}
}

func (t *tune) changes() (lines []diff.Change) {
	for _, c := range t.reply.GetTuning().GetChanges() {
		lines = append(lines, diff.Change{Field: c.GetNumber().GetName(), From: balance.Format(c.GetNumber().GetValue()), To: balance.Format(c.GetTo())})
	}
	return lines
}

func tuningGauge(t *pb.Tuning) chart.Gauge {
	gauge := goalGauge(t.GetAfter())
	if before := t.GetBefore().GetEstimate(); before != nil {
		gauge.Was = new(before.GetValue())
	}
	return gauge
}

func (p pages) acceptTuning(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	var posted pb.TuneNumbersResponse
	if protojson.Unmarshal([]byte(r.PostFormValue("patches")), &posted) != nil {
		return errNoSuchPage
	}
	flash, err := p.applyPatches(r, ws, posted.GetPatches(), "Tuned")
	if why, ok := errors.AsType[declined](err); ok {
		flash = web.Flash{Text: words.Capital(string(why)) + ".", Problem: true}
	} else if err != nil {
		return refused(w, r, destination(r.PostFormValue("back")), err)
	}
	return done(w, r, ws.labPath(labGoals, nil), flash)
}
