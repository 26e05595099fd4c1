package staff

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/chart"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/lab"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const goalCollection = "goals"

// A goalBook is a question with the draft's goals to hand.
type goalBook struct {
	*question
	goals []*pb.Document
}

func (p pages) listGoals(r *http.Request, q *question) (goalBook, error) {
	reply, err := p.Authoring.ListDocuments(r.Context(), &pb.ListDocumentsRequest{PackId: q.packID(), Draft: q.draftName(), Collection: goalCollection, PageSize: largestPage})
	return goalBook{q, slices.DeleteFunc(reply.GetDocuments(), func(doc *pb.Document) bool { return doc.GetEdit() == pb.Edit_EDIT_REMOVED })}, err
}

// goal returns nil if the draft has none with the id.
func (b goalBook) goal(id string) *pb.Document {
	if i := slices.IndexFunc(b.goals, func(doc *pb.Document) bool { return doc.GetId() == id }); i >= 0 {
		return b.goals[i]
	}
	return nil
}

func (b goalBook) tunePath(result *pb.GoalResult) string {
	return b.labPath(labTune, url.Values{"goal": {result.GetGoal().GetId()}})
}

type goalCheck struct {
	goalBook
	results []*pb.GoalResult
}

func (p pages) readGoalCheck(r *http.Request, q *question) (inquiry, error) {
	book, err := p.listGoals(r, q)
	return &goalCheck{goalBook: book}, err
}

func (c *goalCheck) page() templ.Component { return goalsPage(c) }

func (c *goalCheck) play(p pages, r *http.Request, tell func(jobNews)) error {
	stream, err := p.Lab.CheckGoals(r.Context(), &pb.CheckGoalsRequest{PackId: c.packID(), Draft: c.draftName()})
	reply, err := follow(stream, err, tell, labNews)
	c.results = reply.GetGoals()
	return err
}

func gravestFirst(results []*pb.GoalResult) []*pb.GoalResult {
	return slices.SortedStableFunc(slices.Values(results), func(p, q *pb.GoalResult) int { return cmp.Compare(q.GetVerdict(), p.GetVerdict()) })
}

// verdictBadge gives the words and the class of a goal's badge.
func verdictBadge(result *pb.GoalResult) (label, tone string) {
	switch result.GetVerdict() {
	case pb.GoalVerdict_GOAL_VERDICT_MET:
		return "✓ Met", "added"
	case pb.GoalVerdict_GOAL_VERDICT_UNSURE:
		return "? Unsure", "warn"
	default:
		return "✕ Missed", "bad"
	}
}

// standingOf words some goals together, and gives the class of their notice.
func standingOf(results []*pb.GoalResult) (headline, tone string) {
	switch missed := len(lab.Missed(results)); {
	case missed > 0:
		return words.Count(missed, "goal") + " missed. Publishing a change that bears on one takes an override.", "bad"
	case gravestFirst(results)[0].GetVerdict() == pb.GoalVerdict_GOAL_VERDICT_UNSURE:
		return "No goal is missed. An unsure one is outside its band by no more than noise, and blocks nothing.", "warn"
	default:
		return "Every goal is met.", "added"
	}
}

func goalGauge(result *pb.GoalResult) chart.Gauge {
	return chart.Gauge{Estimate: result.GetEstimate(), Share: result.GetMetric().GetShare(), Min: result.GetGoal().Min, Max: result.GetGoal().Max}
}
