package lab

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/words"
	"github.com/waystone-games/waystone/internal/sim"
)

// fewestRuns must have a figure for it to have an interval worth the name.
const fewestRuns = 3

var percentiles = map[contentv1.Statistic]int{contentv1.Statistic_STATISTIC_P10: 10, contentv1.Statistic_STATISTIC_P50: 50, contentv1.Statistic_STATISTIC_P90: 90}

// A reading is a metric's value in one edition.
type reading struct {
	metric
	// estimate is nil if too few runs have the figure, and coverage is the share that do.
	estimate *pb.Estimate
	coverage float64
}

// read measures every metric that a pattern matches. The intervals hold together.
func (j *Job) read(ctx context.Context, s *system, plan sim.Plan, pattern string, statistic contentv1.Statistic) (readings []reading, err error) {
	b, err := j.play(ctx, s, plan)
	if err != nil {
		return nil, err
	}
	all, match := append(s.metrics(b), s.effects()...), glob(pattern)
	matched := slices.DeleteFunc(slices.Clone(all), func(m metric) bool { return !match.MatchString(m.GetName()) })
	if len(matched) == 0 {
		var names []string
		for _, m := range all {
			names = append(names, m.GetName())
		}
		return nil, fault.Invalid("metric", fmt.Sprintf("the %s has no metric called %q; %s", s.name, pattern, pack.Suggest(pattern, names, "see waystone lab metrics")))
	}
	z := sigmas(len(matched))
	for _, m := range matched {
		figure := m.of(b)
		r := reading{metric: m, coverage: float64(figure.runs()) / float64(plan.Seeds)}
		switch p := percentiles[statistic]; {
		case m.boon != (engine.Ref{}):
			with, err := j.play(ctx, s, withBoon(plan, m.boon))
			if err != nil {
				return nil, err
			}
			r.estimate = contrast{figure, m.of(with)}.difference(z)
		case figure.runs() < min(fewestRuns, plan.Seeds):
		case p > 0:
			r.estimate = figure.percentile(p, z)
		default:
			r.estimate = figure.estimate(m.GetShare(), z)
		}
		readings = append(readings, r)
	}
	if len(readings) > 1 { // A pattern is about the figures that there are.
		if present := slices.DeleteFunc(slices.Clone(readings), func(r reading) bool { return r.estimate == nil }); len(present) > 0 {
			return present, nil
		}
	}
	return readings, nil
}

// cost is about how many runs reading a pattern takes.
func (s *system) cost(pattern string, seeds int) int {
	match := glob(pattern)
	return seeds * (1 + len(slices.DeleteFunc(s.effects(), func(m metric) bool { return !match.MatchString(m.GetName()) })))
}

func planFor(goal *contentv1.Goal) sim.Plan {
	return PlanOf(&pb.LabPlan{Bot: goal.GetBot(), Days: goal.GetDays(), Seeds: cmp.Or(goal.GetSeeds(), DefaultSeeds)})
}

// A band is where a goal wants a figure.
type band struct{ low, high float64 }

func bandOf(goal *contentv1.Goal) band {
	b := band{math.Inf(-1), math.Inf(1)}
	if goal.Min != nil {
		b.low = goal.GetMin()
	}
	if goal.Max != nil {
		b.high = goal.GetMax()
	}
	return b
}

// excess is above zero for a value over the band, below for one under it, and zero within.
func (b band) excess(value float64) float64 { return max(value-b.high, 0) + min(value-b.low, 0) }

func (b band) verdict(e *pb.Estimate) pb.GoalVerdict {
	switch {
	case e == nil, e.GetLow() > b.high, e.GetHigh() < b.low:
		return pb.GoalVerdict_GOAL_VERDICT_MISSED
	case b.excess(e.GetValue()) != 0:
		return pb.GoalVerdict_GOAL_VERDICT_UNSURE
	}
	return pb.GoalVerdict_GOAL_VERDICT_MET
}

// worst returns the reading with the gravest verdict, and of those the one farthest out or nearest an edge.
func (b band) worst(readings []reading) reading {
	outness := func(r reading) float64 { return max(r.estimate.GetValue()-b.high, b.low-r.estimate.GetValue()) }
	return slices.MaxFunc(readings, func(p, q reading) int {
		if graver := int(b.verdict(p.estimate) - b.verdict(q.estimate)); graver != 0 {
			return graver
		}
		return int(math.Copysign(1, outness(p)-outness(q)))
	})
}

func (b band) words(share bool) string {
	switch {
	case math.IsInf(b.low, -1):
		return "at most " + Format(b.high, share)
	case math.IsInf(b.high, 1):
		return "at least " + Format(b.low, share)
	}
	return "from " + Format(b.low, share) + " to " + Format(b.high, share)
}

func resultOf(goal *contentv1.Goal, readings []reading) *pb.GoalResult {
	b := bandOf(goal)
	r := b.worst(readings)
	result := &pb.GoalResult{Goal: goal, Verdict: b.verdict(r.estimate), Metric: r.Metric, Estimate: r.estimate}
	label, share := r.GetLabel(), r.GetShare()
	if percentiles[goal.GetStatistic()] > 0 {
		label += " (" + words.Enum(goal.GetStatistic()) + ")"
	}
	if r.estimate == nil {
		result.Summary = fmt.Sprintf("%s should be %s, but only %s of the runs have that figure", label, b.words(share), Format(r.coverage, true))
	} else {
		result.Summary = fmt.Sprintf("%s is %s (%s to %s), and should be %s", label,
			Format(r.estimate.GetValue(), share), Format(r.estimate.GetLow(), share), Format(r.estimate.GetHigh(), share), b.words(share))
	}
	return result
}

// Judge says how an edition stands to some goals. One that names no system or metric of it is missed.
func (j *Job) Judge(ctx context.Context, e *Edition, goals []*contentv1.Goal) (results []*pb.GoalResult, err error) {
	for _, goal := range goals {
		var readings []reading
		s, err := e.system(goal.GetSystem())
		if err == nil {
			j.begin("Checking the goal "+goal.GetId(), s.cost(goal.GetMetric(), planFor(goal).Seeds))
			readings, err = j.read(ctx, s, planFor(goal), goal.GetMetric(), goal.GetStatistic())
		}
		switch {
		case err == nil:
			results = append(results, resultOf(goal, readings))
		case fault.ReasonOf(err) != pb.Reason_REASON_UNSPECIFIED && ctx.Err() == nil:
			results = append(results, &pb.GoalResult{Goal: goal, Verdict: pb.GoalVerdict_GOAL_VERDICT_MISSED, Summary: "It cannot be measured: " + err.Error()})
		default:
			return nil, err
		}
	}
	return results, nil
}

// Goals returns an edition's goals for a system, or for all with "".
func (e *Edition) Goals(name string) []*contentv1.Goal {
	return slices.DeleteFunc(slices.Clone(e.content.GetGoals()), func(goal *contentv1.Goal) bool {
		return name != "" && e.find(goal.GetSystem()) != e.find(name)
	})
}

// Goal returns the one with an id, or a refusal.
func (e *Edition) Goal(id string) (*contentv1.Goal, error) {
	if goal := engine.First(e.content.GetGoals(), func(goal *contentv1.Goal) bool { return goal.GetId() == id }); goal != nil {
		return goal, nil
	}
	return nil, fault.New(pb.Reason_REASON_DOCUMENT_NOT_FOUND, `no goal has the id "{id}"`, "id", id)
}

// GoalsSince returns those that are new or different since an earlier edition, or whose system is.
func (e *Edition) GoalsSince(earlier *Edition) []*contentv1.Goal {
	return slices.DeleteFunc(e.Goals(""), func(goal *contentv1.Goal) bool {
		before, after := earlier.find(goal.GetSystem()), e.find(goal.GetSystem())
		return before != nil && after != nil && before.hash == after.hash &&
			slices.ContainsFunc(earlier.content.GetGoals(), func(old *contentv1.Goal) bool { return proto.Equal(old, goal) })
	})
}

// Missed returns the results that hold publishing up.
func Missed(results []*pb.GoalResult) []*pb.GoalResult {
	return slices.DeleteFunc(slices.Clone(results), func(r *pb.GoalResult) bool { return r.GetVerdict() != pb.GoalVerdict_GOAL_VERDICT_MISSED })
}
