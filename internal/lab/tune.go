package lab

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/sim"
)

const (
	mostNumbers = 12
	// freshSeeds is far from any seed that a search plays.
	freshSeeds = 1_000_000
)

// cautions says how much of its confidence interval each search wants inside the band. The least
// change sits on the band's edge, where fresh seeds would miss half the time.
var cautions = []float64{0.5, 1.2, 0}

// Tune looks for the smallest change to some numbers that meets a goal, and confirms it on seeds
// that the search never played. A change's size is the sum of each number's, as a share of its value.
func (j *Job) Tune(ctx context.Context, e *Edition, goal *contentv1.Goal, names []string) (*pb.Tuning, error) {
	s, err := e.system(goal.GetSystem())
	if err != nil {
		return nil, err
	}
	numbers, err := pick(slices.DeleteFunc(e.Numbers(), func(n *pb.ContentNumber) bool { return systemOf(n) != s.name }), names...)
	if err != nil {
		return nil, err
	}
	if len(numbers) > mostNumbers {
		return nil, fault.Invalid("numbers", fmt.Sprintf("they name %d, and at most %d may move", len(numbers), mostNumbers))
	}
	t := &tuner{job: j, system: s, goal: goal, plan: planFor(goal), numbers: numbers, tried: map[string]*trial{}}
	j.begin("Playing the pack as it is", s.cost(goal.GetMetric(), t.plan.Seeds))
	readings, err := j.read(ctx, s, t.plan, goal.GetMetric(), goal.GetStatistic())
	if err != nil {
		return nil, err
	}
	tuning := &pb.Tuning{Before: resultOf(goal, readings)}
	if tuning.GetBefore().GetVerdict() == pb.GoalVerdict_GOAL_VERDICT_MET {
		tuning.After, tuning.Confirmed = tuning.GetBefore(), true
		return tuning, nil
	}
	var tuned *Edition
	for round, caution := range cautions {
		t.caution = caution
		changes := t.changes(t.search(ctx))
		if t.err != nil {
			return nil, t.err
		}
		variant := e.with(true, Edits(e.source, changes)...)
		if variant == nil {
			continue
		}
		fresh := t.plan
		fresh.Seed = uint64(1+round) * freshSeeds
		j.begin("Confirming on fresh seeds", s.cost(goal.GetMetric(), fresh.Seeds))
		if readings, err = j.read(ctx, variant.find(s.name), fresh, goal.GetMetric(), goal.GetStatistic()); err != nil {
			return nil, err
		}
		tuned, tuning.After, tuning.Changes = variant, resultOf(goal, readings), changes
		if tuning.Confirmed = t.meets(ctx, changes) && tuning.GetAfter().GetVerdict() == pb.GoalVerdict_GOAL_VERDICT_MET; tuning.GetConfirmed() {
			break
		}
	}
	if tuning.TrialCount = int32(len(t.tried)); tuned == nil {
		tuning.After = tuning.GetBefore()
		return tuning, nil
	}
	tuning.OtherGoals, err = j.Judge(ctx, tuned, slices.DeleteFunc(tuned.Goals(s.name), func(other *contentv1.Goal) bool { return other.GetId() == goal.GetId() }))
	return tuning, cmp.Or(t.err, err)
}

// A tuner plays one system with its numbers at other values.
type tuner struct {
	job     *Job
	system  *system
	goal    *contentv1.Goal
	plan    sim.Plan
	numbers []*pb.ContentNumber
	caution float64
	tried   map[string]*trial
	// err ends the search: every later trial is hopeless, and takes no time.
	err error
}

// A setting has a value for each of the tuner's numbers.
type setting []float64

// A trial has no readings if the pack had errors, or could not be played.
type trial struct{ readings []reading }

func (t *tuner) origin() (s setting) {
	for _, n := range t.numbers {
		s = append(s, n.GetValue())
	}
	return s
}

func (t *tuner) changes(s setting) (changes []*pb.NumberChange) {
	for i, n := range t.numbers {
		if s[i] != n.GetValue() {
			changes = append(changes, &pb.NumberChange{Number: n, To: s[i]})
		}
	}
	return changes
}

// scale is what a change to a number is a share of. From zero, a whole step is as much as doubling.
func scale(n *pb.ContentNumber) float64 {
	if n.GetStep() < 1 {
		return max(math.Abs(n.GetValue()), 10*n.GetStep())
	}
	return max(math.Abs(n.GetValue()), 1)
}

func (t *tuner) size(s setting) (size float64) {
	for i, n := range t.numbers {
		size += math.Abs(s[i]-n.GetValue()) / scale(n)
	}
	return size
}

func (t *tuner) try(ctx context.Context, changes []*pb.NumberChange) *trial {
	var moves strings.Builder
	for _, c := range changes {
		fmt.Fprintln(&moves, c.GetNumber().GetName(), c.GetTo())
	}
	key := moves.String()
	if known := t.tried[key]; known != nil || t.err != nil {
		return cmp.Or(known, new(trial))
	}
	result := new(trial)
	t.tried[key] = result
	t.job.begin(fmt.Sprintf("Searching: trial %d", len(t.tried)), t.system.cost(t.goal.GetMetric(), t.plan.Seeds))
	variant := t.system.with(false, Edits(t.system.source, changes)...)
	if variant == nil {
		return result
	}
	var err error
	result.readings, err = t.job.read(ctx, variant.find(t.system.name), t.plan, t.goal.GetMetric(), t.goal.GetStatistic())
	if ctx.Err() != nil || fault.ReasonOf(err) == pb.Reason_REASON_UNSPECIFIED {
		t.err = cmp.Or(ctx.Err(), err)
	}
	return result
}

// meets is on the goal's own seeds, which publishing plays.
func (t *tuner) meets(ctx context.Context, changes []*pb.NumberChange) bool {
	readings := t.try(ctx, changes).readings
	return len(readings) > 0 && resultOf(t.goal, readings).GetVerdict() == pb.GoalVerdict_GOAL_VERDICT_MET
}

// absent is the miss of a figure that too few runs have. It is farther than any band could be.
const absent = 1e12

// miss is 0 for a setting that is safely in the band. Otherwise its sign says on which side it is.
func (t *tuner) miss(ctx context.Context, s setting) (worst float64) {
	result, b := t.try(ctx, t.changes(s)), bandOf(t.goal)
	if len(result.readings) == 0 {
		return math.Inf(1)
	}
	for _, r := range result.readings {
		miss := absent * (2 - r.coverage)
		if e := r.estimate; e != nil {
			// A share can be asked to be 0 or 1 exactly, and then has no room for a margin.
			margin := func(reach float64) float64 {
				if r.GetShare() && r.rank != rankEffect {
					return min(t.caution*reach, (min(b.high, 1)-max(b.low, 0))/3)
				}
				return min(t.caution*reach, (b.high-b.low)/3)
			}
			miss = band{b.low + margin(e.GetValue()-e.GetLow()), b.high - margin(e.GetHigh()-e.GetValue())}.excess(e.GetValue())
		}
		if math.Abs(miss) > math.Abs(worst) {
			worst = miss
		}
	}
	return worst
}
