package lab

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/sim"
)

const (
	// mostSuspects is how many edited documents of a system are each played alone, to see which did what.
	mostSuspects = 8
	// fewestPairs of runs can show a change. With fewer, shuffling them gives the strongest result too often.
	fewestPairs = 10
	// slightShift is the part of a figure under which a change to it is no headline, however sure.
	slightShift = 0.05
)

// Compare plays two editions on the same seeds, and says what moved. With no system named, it takes
// each that both have.
func (j *Job) Compare(ctx context.Context, from, to *Edition, name string, plan sim.Plan) (*pb.Comparison, error) {
	if plan.Seeds > 0 && plan.Seeds < fewestPairs {
		return nil, fault.Invalid("seeds", fmt.Sprintf("it takes at least %d to tell a change from noise", fewestPairs))
	}
	var pairs [][2]*system
	differing := 0
	for _, after := range to.systems() {
		if before := from.find(after.name); before != nil && (name == after.name || (name == "" && (plan.Bot == sim.Expert || after.measured != nil))) {
			if pairs = append(pairs, [2]*system{before, after}); before.hash != after.hash {
				differing++
			}
		}
	}
	if len(pairs) == 0 && name != "" {
		_, inFrom := from.system(name)
		_, inTo := to.system(name)
		return nil, cmp.Or(inTo, inFrom)
	}
	comparison := &pb.Comparison{FalseAlarmRate: falseAlarms}
	for _, pair := range pairs {
		plan := pair[1].sized(plan)
		result := &pb.SystemComparison{Plan: pair[1].planView(plan), Identical: pair[0].hash == pair[1].hash}
		if comparison.Systems = append(comparison.Systems, result); !result.GetIdentical() {
			if err := j.compare(ctx, pair[0], pair[1], plan, falseAlarms/float64(differing), result); err != nil {
				return nil, err
			}
		}
	}
	return comparison, nil
}

// A finding is a metric that moved.
type finding struct {
	metric
	contrast
	strength float64
}

// moved returns the findings in the order to tell them, and the strength that each had to pass.
func moved(metrics []metric, before, after *batch, rate float64) (findings []finding, bar float64) {
	contrasts := make([]contrast, len(metrics))
	for i, m := range metrics {
		contrasts[i] = contrast{m.of(before), m.of(after)}
	}
	bar = threshold(contrasts, rate)
	for i, c := range contrasts {
		if strength := c.strength(); math.Abs(strength) > bar {
			findings = append(findings, finding{metrics[i], c, strength})
		}
	}
	slices.SortStableFunc(findings, func(p, q finding) int {
		return cmp.Or(cmp.Compare(p.place(), q.place()), cmp.Compare(q.size(), p.size()))
	})
	return findings, bar
}

// place is its metric's rank or, for a slight change, comes after every rank.
func (f finding) place() rank {
	if math.Abs(f.to.mean()-f.from.mean()) < slightShift*math.Abs(f.from.mean()) {
		return ranks + f.rank
	}
	return f.rank
}

// size is in points for a share, and otherwise is the part of the greater value.
func (f finding) size() float64 {
	from, to := f.from.mean(), f.to.mean()
	if f.GetShare() {
		return math.Abs(to - from)
	}
	return math.Abs(to-from) / max(math.Abs(from), math.Abs(to))
}

// union has each name once, as the first list has it.
func union(first, second []metric) []metric {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(first, second), func(m metric) bool {
		repeat := seen[m.GetName()]
		seen[m.GetName()] = true
		return repeat
	})
}

func (j *Job) compare(ctx context.Context, from, to *system, plan sim.Plan, rate float64, result *pb.SystemComparison) error {
	j.begin("Playing the "+to.name+" before and after", 2*plan.Seeds)
	before, err := j.play(ctx, from, plan)
	if err != nil {
		return err
	}
	after, err := j.play(ctx, to, plan)
	if err != nil {
		return err
	}
	before = before.renamed(renames(from, to), after)
	metrics := union(to.metrics(after), from.metrics(before))
	for _, goal := range to.Goals(to.name) {
		if i := slices.IndexFunc(metrics, func(m metric) bool { return m.GetName() == goal.GetMetric() }); i >= 0 {
			metrics[i].rank = rankWin // The pack says that it matters.
		}
	}
	findings, bar := moved(metrics, before, after, rate)
	result.MetricCount = int32(len(metrics))
	for _, f := range findings {
		change := &pb.MetricChange{Metric: f.Metric, From: f.from.mean(), To: f.to.mean(), Difference: f.difference(bar), Example: to.exampleOf(after, f.shownBy...)}
		if change.Summary = f.GetLabel() + " " + formatPair(change.GetFrom(), change.GetTo(), f.GetShare()); len(f.shownBy) == 0 {
			change.Example = to.example(plan, f.plainest(), 1)
		}
		result.Changes = append(result.Changes, change)
	}
	if len(findings) == 0 {
		return nil
	}
	return j.blame(ctx, from, to, after, findings, result.GetChanges())
}

// plainest returns the run that moved most, the way that the whole did.
func (f finding) plainest() int {
	scores := f.scores()
	if f.strength < 0 {
		return slices.Index(scores, slices.Min(scores))
	}
	return slices.Index(scores, slices.Max(scores))
}

// blame plays each edited document by itself. One is a cause if it makes a third of a change or more, beyond its own noise.
func (j *Job) blame(ctx context.Context, from, to *system, after *batch, findings []finding, changes []*pb.MetricChange) error {
	edits := suspects(from, to)
	if len(edits) > mostSuspects || len(to.content.GetMods()) > 0 { // A mod that is on could be the cause too.
		return nil
	}
	j.begin("Finding which edit to the "+to.name+" did what", len(edits)*after.plan.Seeds)
	ids := renames(from, to)
	for _, edit := range edits {
		alone := to
		if len(edits) > 1 {
			e := from.with(false, edit)
			if e == nil || e.find(to.name) == nil {
				continue // It makes no sense without the others.
			}
			alone = e.find(to.name)
		}
		b, err := j.play(ctx, alone, after.plan)
		if err != nil {
			return err
		}
		b = b.renamed(ids, after)
		for i, f := range findings {
			c := contrast{f.from, f.of(b)}
			if len(edits) == 1 || (math.Abs(c.strength()) > sigmas(len(edits)) && (c.to.mean()-c.from.mean())/changes[i].GetDifference().GetValue() >= 1.0/3) {
				changes[i].Causes = append(changes[i].Causes, to.subjectOfEdit(edit))
			}
		}
	}
	return nil
}

// suspects returns the edits of a system's documents that lead from one edition to the other.
func suspects(from, to *system) (edits []pack.Edit) {
	paired := to.source.Rekey(from.source)
	for _, c := range schema.Content().Collections {
		if c.System != to.name {
			continue
		}
		old := map[pack.Address]*pack.Document{}
		for _, doc := range from.source.In(c.GetPath()) {
			old[doc.Address] = doc
		}
		for _, doc := range paired.In(c.GetPath()) {
			if !pack.Same(old[doc.Address], doc) {
				edits = append(edits, pack.Edit{Address: doc.Address, Base: old[doc.Address], Next: doc})
			}
			delete(old, doc.Address)
		}
		for _, doc := range from.source.In(c.GetPath()) {
			if old[doc.Address] != nil {
				edits = append(edits, pack.Edit{Address: doc.Address, Base: doc})
			}
		}
	}
	return edits
}

// subjectOfEdit gives a document the key that it has in this edition, which pairing may have changed.
func (s *system) subjectOfEdit(edit pack.Edit) *pb.LabSubject {
	for _, doc := range s.source.In(edit.Collection) {
		if doc.Hash == pack.HashOf(edit.Next) {
			return subjectOf(doc)
		}
	}
	return subjectOf(cmp.Or(edit.Next, edit.Base))
}
