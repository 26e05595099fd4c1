package lab

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/words"
	"github.com/waystone-games/waystone/internal/sim"
)

// A batch is the runs of one plan. It is shared, and must not be changed.
type batch struct {
	*sim.Report
	plan sim.Plan
}

func (b *batch) weight() int {
	figures := b.plan.Seeds * (4*len(b.Metrics) + len(b.Tallies))
	for _, track := range b.Tracks {
		figures += 10 * len(track)
	}
	return min(figures, math.MaxUint32)
}

// totals adds some tallies up, run by run.
func (b *batch) totals(keys ...sim.Key) []float64 {
	totals := make([]float64, b.plan.Seeds)
	for _, key := range keys {
		if tally := b.Tallies[key]; tally != nil {
			for i, n := range tally.Totals {
				totals[i] += float64(n)
			}
		}
	}
	return totals
}

func (b *batch) perRun(keys ...sim.Key) series {
	return series{b.totals(keys...), slices.Repeat([]float64{1}, b.plan.Seeds)}
}

func (b *batch) outcome(name string) series {
	s := series{make([]float64, b.plan.Seeds), make([]float64, b.plan.Seeds)}
	for i, figure := range b.Metric(name).ByRun {
		if !figure.Missing {
			s.values[i], s.weights[i] = float64(figure.Value), 1
		}
	}
	return s
}

// keys returns those of some kinds of mark, in an order that is always the same.
func (b *batch) keys(kinds ...engine.MarkKind) []sim.Key {
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(b.Tallies)), func(k sim.Key) bool { return !slices.Contains(kinds, k.Kind) })
	slices.SortFunc(keys, func(p, q sim.Key) int {
		return cmp.Or(cmp.Compare(p.Kind, q.Kind), cmp.Compare(p.Currency, q.Currency), cmp.Compare(p.Cause, q.Cause), cmp.Compare(p.Collection, q.Collection), cmp.Compare(p.ID, q.ID))
	})
	return keys
}

// A rank says how soon a reader should hear of a metric.
type rank int

const (
	rankWin rank = iota
	rankWinRate
	rankOutcome
	rankDeaths
	rankFlow
	rankCount
	rankEffect
	ranks
)

// A metric is a figure that any batch of a system can be asked for.
type metric struct {
	*pb.Metric
	rank rank
	of   func(*batch) series
	// shownBy has the marks that would make good examples of it, best first.
	shownBy []sim.Key
	// boon is set for an effect, which is how much more a batch wins with it.
	boon engine.Ref
}

func nounOf(ref engine.Ref) string {
	if c := schema.Content().Collection(ref.Collection); c != nil {
		return c.GetNoun()
	}
	return "other"
}

// slug makes words fit to be part of a metric's name.
func slug(text string) string { return strings.ReplaceAll(strings.ToLower(text), " ", "_") }

func wins(b *batch) series { return b.outcome("win") }

// metrics returns all that a batch shows, and those of every topic that it does not.
func (s *system) metrics(b *batch) (all []metric) {
	for _, m := range b.Metrics {
		one := metric{Metric: &pb.Metric{Name: m.Name, Label: words.Capital(strings.NewReplacer("_", " ", ".", ": ").Replace(m.Name))}, rank: rankOutcome}
		if one.of = func(b *batch) series { return b.outcome(m.Name) }; m.Name == "win" {
			one.Label, one.Share, one.rank = "Win rate", true, rankWin
		}
		all = append(all, one)
	}
	count := func(name, label string, t engine.Topic, r rank, keys ...sim.Key) {
		all = append(all, metric{Metric: &pb.Metric{Name: name, Label: label, Subject: s.subject(t)}, rank: r, shownBy: keys, of: func(b *batch) series { return b.perRun(keys...) }})
	}
	y := s.syllabus()
	for _, foe := range y.Foes {
		ends := []sim.Key{{Kind: engine.Died, Ref: foe.Ref}, {Kind: engine.Fled, Ref: foe.Ref}, {Kind: engine.Beat, Ref: foe.Ref}}
		all = append(all, metric{
			Metric: &pb.Metric{Name: "win_rate." + foe.ID, Label: foe.Label + ": win rate", Share: true, Subject: s.subject(foe)}, rank: rankWinRate, shownBy: ends,
			of: func(b *batch) series { return series{b.totals(ends[2]), b.totals(ends...)} },
		})
		count("deaths."+foe.ID, foe.Label+": deaths a run", foe, rankDeaths, ends[0])
		count("fights."+foe.ID, foe.Label+": fights a run", foe, rankCount, ends...)
	}
	for _, key := range b.keys(engine.Earned, engine.Spent) {
		way := map[engine.MarkKind]string{engine.Earned: "earned", engine.Spent: "spent"}[key.Kind]
		count(slug(way+"."+key.Currency+"."+key.Cause), fmt.Sprintf("%s %s: %s", words.Capital(key.Currency), way, key.Cause), engine.Topic{}, rankFlow, key)
	}
	for _, option := range y.Options {
		count("chosen."+slug(nounOf(option.Ref))+"."+option.ID, option.Label+": times chosen a run", option, rankCount, sim.Key{Kind: engine.Chose, Ref: option.Ref})
	}
	return all
}

func (s *system) effects() (all []metric) {
	for _, boon := range s.syllabus().Boons {
		all = append(all, metric{
			Metric: &pb.Metric{Name: slug(nounOf(boon.Ref)) + "_effect." + boon.ID, Label: boon.Label + ": effect on the win rate", Share: true, Subject: s.subject(boon)},
			rank:   rankEffect, boon: boon.Ref, of: wins,
		})
	}
	return all
}

// withBoon is the plan of an effect's other batch, of which only the outcomes count.
func withBoon(plan sim.Plan, boon engine.Ref) sim.Plan {
	plan.Boon, plan.Observe = boon, false
	return plan
}

// glob matches a whole name, where * stands for anything.
func glob(pattern string) *regexp.Regexp {
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?")), `\*`, ".*") + "$")
}

// Metrics lists what can be measured in each system, from a few runs.
func (j *Job) Metrics(ctx context.Context, e *Edition) (all []*pb.SystemMetrics, err error) {
	for _, s := range e.systems() {
		b, err := j.play(ctx, s, PlanOf(&pb.LabPlan{Seeds: 4}))
		if err != nil {
			return nil, err
		}
		listed := &pb.SystemMetrics{System: s.name, Measured: s.measured != nil}
		for _, m := range append(s.metrics(b), s.effects()...) {
			listed.Metrics = append(listed.Metrics, m.Metric)
		}
		all = append(all, listed)
	}
	return all, nil
}

// exampleOf opens a run at the first of a metric's marks that any has, or else at its start.
func (s *system) exampleOf(b *batch, keys ...sim.Key) *pb.PreviewSetup {
	for _, key := range keys {
		if tally := b.Tallies[key]; tally != nil {
			return s.example(b.plan, tally.Run, tally.Step)
		}
	}
	return s.example(b.plan, 0, 1)
}

// Format writes a metric's value to about three figures.
func Format(value float64, share bool) string {
	if share {
		return format(100*value, 10) + "%"
	}
	return format(value, 100)
}

// format gives a whole number from some size up, and a decimal place for each power of ten below.
func format(value, whole float64) string {
	places := 0
	for size := math.Abs(value); size < whole && places < 2; size *= 10 {
		places++
	}
	text := strconv.FormatFloat(value, 'f', places, 64)
	if places > 0 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	if text == "-0" {
		return "0"
	}
	return text
}

// formatPair adds figures to two values until they read differently.
func formatPair(from, to float64, share bool) string {
	a, b := Format(from, share), Format(to, share)
	if a == b && share {
		a, b = fmt.Sprintf("%.2f%%", 100*from), fmt.Sprintf("%.2f%%", 100*to)
	} else if a == b {
		a, b = fmt.Sprintf("%.3f", from), fmt.Sprintf("%.3f", to)
	}
	return a + " → " + b
}

// Shift says how far a figure moved, such as "down by between 15 and 31 points".
func Shift(c *pb.MetricChange) string {
	way, least, most := "up", c.GetDifference().GetLow(), c.GetDifference().GetHigh()
	if c.GetTo() < c.GetFrom() {
		way, least, most = "down", -most, -least
	}
	share := c.GetMetric().GetShare()
	size := func(value float64) string { return strings.TrimSuffix(Format(value, share), "%") }
	text := way + " by " + size(least)
	if size(most) != size(least) {
		text = way + " by between " + size(least) + " and " + size(most)
	}
	if share {
		text += " points"
	}
	return text
}
