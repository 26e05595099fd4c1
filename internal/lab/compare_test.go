package lab

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/content"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/sim"
	"github.com/waystone-games/waystone/internal/suite"
)

func TestAPackAgainstItselfReportsNothing(t *testing.T) {
	t.Parallel()
	for id := range content.Packs() {
		for _, system := range must(shared.NewJob().Compare(t.Context(), bundled(id), bundled(id), "", plan(200)))(t).GetSystems() {
			if !system.GetIdentical() || len(system.GetChanges()) > 0 {
				t.Errorf("%s: %v", id, system)
			}
		}
	}
	// New words make it play, and move nothing.
	for id, collection := range map[string]string{"emberfall": "realm/monsters", "nightlarder": "run/relics", "hollowmere": "overworld/items"} {
		e := bundled(id)
		doc := e.source.In(collection)[0]
		renamed := e.with(false, pack.Edit{Address: doc.Address, Next: pack.DocumentOf(doc.Address, must(doc.Tree().With(jsontree.Text("Another Name"), "name"))(t))})
		if system := must(shared.NewJob().Compare(t.Context(), e, renamed, "", plan(12)))(t).GetSystems()[0]; system.GetMetricCount() < 50 || len(system.GetChanges()) > 0 {
			t.Errorf("%s: %v", id, system)
		}
	}
}

// On seeds of their own, two batches of one pack differ in nearly every figure, and all of it is noise.
func TestNoiseRaisesAnAlarmAsSeldomAsIsStated(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	const comparisons, seeds = 200, 25
	s, alone, alarms, figures := bundled("hollowmere").find(""), New(shared.crew).NewJob(), 0, 0
	batchOf := func(n int) *batch {
		return must(alone.play(t.Context(), s, sim.Plan{Days: 10, Seed: uint64(n * seeds), Seeds: seeds, Bot: sim.Novice, Observe: true}))(t)
	}
	for i := range comparisons {
		before, after := batchOf(2*i), batchOf(2*i+1)
		metrics := union(s.metrics(before), s.metrics(after))
		if findings, _ := moved(metrics, before, after, falseAlarms); len(findings) > 0 {
			alarms++
		}
		figures = len(metrics)
	}
	// At a true rate of 5%, 99 in 100 such experiments have 3 to 19.
	if t.Logf("%d of %d comparisons of %d figures raised an alarm", alarms, comparisons, figures); alarms < 3 || alarms > 19 {
		t.Fail()
	}
}

func TestAPlantedChangeIsFoundAndPutDownToItsDocument(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		pack, system  string
		seeds         int32
		planted       []any
		metric, cause string
		harmlessEdit  []any
	}{
		{"hollowmere", "overworld", 200, []any{"eel-poacher.atk", 14}, "win_rate.eel-poacher", "Eel Poacher", []any{"pike-scale.def", 5}},
		{"nightlarder", "run", 200, []any{"toad.hp.1", 170, "toad.hp.0", 170}, "win_rate.below-the-sink", "The Toad", []any{"cat.hp.1", 200}},
		{"emberfall", "realm", 20, []any{"realm/monsters/bellwarden.hp", 480}, "minutes_to_boss.bellwarden", "The Bellwarden", []any{"realm/monsters/astronomer.hp", 500}},
	} {
		t.Run(tc.system, func(t *testing.T) {
			if tc.system != "overworld" {
				suite.Long(t)
			}
			t.Parallel()
			live := bundled(tc.pack)
			draft := set(t, live, slices.Concat(tc.planted, tc.harmlessEdit)...)
			changes := must(shared.NewJob().Compare(t.Context(), live, draft, tc.system, plan(tc.seeds)))(t).GetSystems()[0].GetChanges()
			i := slices.IndexFunc(changes, func(c *pb.MetricChange) bool { return c.GetMetric().GetName() == tc.metric })
			if i < 0 || i > 9 || len(changes[i].GetCauses()) != 1 || changes[i].GetCauses()[0].GetTitle() != tc.cause {
				t.Fatalf("the changes are\n%s", told(changes))
			}
			if d := changes[i].GetDifference(); d.GetLow()*d.GetHigh() <= 0 || d.GetValue() != changes[i].GetTo()-changes[i].GetFrom() {
				t.Errorf("the difference is %v", d)
			}
		})
	}
}

func TestALargeChangeIsToldBeforeASureOne(t *testing.T) {
	t.Parallel()
	before, after := &batch{}, &batch{}
	rate := func(name string, r rank, from, to []float64) metric {
		return metric{Metric: &pb.Metric{Name: name, Share: true}, rank: r, of: func(b *batch) series {
			return series{slices.Repeat(map[*batch][]float64{before: from, after: to}[b], 50), slices.Repeat([]float64{1}, 100)}
		}}
	}
	findings, _ := moved([]metric{
		rate("slight", rankWin, []float64{0.97, 0.97}, []float64{0.99, 0.99}),
		rate("sure", rankWinRate, []float64{0.8, 0.8}, []float64{0.7, 0.7}),
		rate("large", rankWinRate, []float64{1, 0}, []float64{0, 0}),
	}, before, after, falseAlarms)
	var order []string
	for _, f := range findings {
		order = append(order, f.GetName())
	}
	if !slices.Equal(order, []string{"large", "sure", "slight"}) {
		t.Errorf("the order is %v", order)
	}
}

func TestWhatAGoalNamesIsToldFirst(t *testing.T) {
	t.Parallel()
	live := bundled("hollowmere")
	changes := must(shared.NewJob().Compare(t.Context(), live, set(t, live, "xp_base", 170), "", plan(40)))(t).GetSystems()[0].GetChanges()
	if changes[0].GetMetric().GetName() != "first_win_day" {
		t.Errorf("the changes are\n%s", told(changes))
	}
}

// replaced returns an edition with some text replaced in each of a system's documents.
func replaced(t *testing.T, e *Edition, system, old, next string) *Edition {
	t.Helper()
	var edits []pack.Edit
	for _, doc := range e.source.Documents {
		if text := string(doc.JSON); strings.HasPrefix(doc.Collection, system+"/") && strings.Contains(text, old) {
			edits = append(edits, pack.Edit{Address: doc.Address, Next: pack.NewDocument(doc.Address, []byte(strings.ReplaceAll(text, old, next)))})
		}
	}
	changed := e.with(false, edits...)
	if changed == nil || len(edits) == 0 {
		t.Fatalf("%d edits leave %v", len(edits), e.checked.Errors())
	}
	return changed
}

func TestARenameMovesNothingAndHidesNothing(t *testing.T) {
	t.Parallel()
	changes := func(live, draft *Edition, system string, seeds int32) []*pb.MetricChange {
		return must(shared.NewJob().Compare(t.Context(), live, draft, system, plan(seeds)))(t).GetSystems()[0].GetChanges()
	}
	for _, tc := range [][4]string{
		{"emberfall", "realm", `"bellwarden"`, `"bellwright"`}, {"emberfall", "realm", `"nails-forge"`, `"nails-shop"`},
		{"nightlarder", "run", `"below-the-sink"`, `"below-the-tap"`}, {"hollowmere", "overworld", `"Eel Poacher"`, `"Eel Thief"`},
	} {
		live := bundled(tc[0])
		if found := changes(live, replaced(t, live, tc[1], tc[2], tc[3]), tc[1], suite.Size[int32](10, 20)); len(found) > 0 {
			t.Errorf("renaming %s moves\n%s", tc[2], told(found))
		}
	}
	live := bundled("hollowmere")
	found := changes(live, replaced(t, set(t, live, "eel-poacher.atk", 14, "pike-scale.def", 5), "overworld", `"Eel Poacher"`, `"Eel Thief"`), "", 200)
	if !slices.ContainsFunc(found, func(c *pb.MetricChange) bool {
		return c.GetMetric().GetName() == "win_rate.eel-thief" && len(c.GetCauses()) == 1
	}) {
		t.Errorf("the changes are\n%s", told(found))
	}
}

func TestAShortJobDoesNotWaitForALongOneToEnd(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	begun, ended := make(chan struct{}), make(chan error)
	l := New(sim.Crew{Rest: sync.OnceFunc(func() { close(begun) })})
	go func() {
		_, _, err := l.NewJob().Simulate(ctx, bundled("emberfall"), "realm", plan(2000))
		ended <- err
	}()
	<-begun
	must(l.NewJob().Metrics(t.Context(), bundled("hollowmere")))(t)
	if cancel(); !errors.Is(<-ended, context.Canceled) {
		t.Error("the long job ended first")
	}
}

func TestAnAnswerIsTheSameOnAnyCrewAndIsPlayedOnce(t *testing.T) {
	t.Parallel()
	live := bundled("hollowmere")
	draft := set(t, live, "xp_base", 150)
	var rests atomic.Int64
	counted := New(sim.Crew{Workers: 3, Rest: func() { rests.Add(1) }})
	first := must(counted.NewJob().Compare(t.Context(), live, draft, "", plan(40)))(t)
	played, job := rests.Load(), counted.NewJob()
	again := must(job.Compare(t.Context(), bundled("hollowmere"), set(t, bundled("hollowmere"), "xp_base", 150), "", plan(40)))(t)
	if p := job.Progress(); rests.Load() != played || !proto.Equal(first, again) || p.GetDone() != p.GetTotal() {
		t.Errorf("the second time, it took %d more steps, and ended at %v", rests.Load()-played, p)
	}
	if alone := must(New(sim.Crew{}).NewJob().Compare(t.Context(), live, draft, "", plan(40)))(t); !proto.Equal(first, alone) {
		t.Errorf("one worker found\n%s", told(alone.GetSystems()[0].GetChanges()))
	}
}

func TestACanceledJobStopsAndKeepsNothingHalfPlayed(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	l := New(sim.Crew{Rest: cancel})
	if _, _, err := l.NewJob().Simulate(ctx, bundled("hollowmere"), "", plan(5)); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if report, _, err := l.NewJob().Simulate(t.Context(), bundled("hollowmere"), "", plan(5)); err != nil || report.Metric("win").Runs() != 5 {
		t.Errorf("the next job got %v, %v", report, err)
	}
}

// BenchmarkDiff is the usual comparison, with nothing kept from before, after one edit to each system that is named.
func BenchmarkDiff(b *testing.B) {
	live := bundled("emberfall")
	for name, edit := range map[string][]any{"realm": {"realm/monsters/bellwarden.hp", 150}, "run": {"tallow-king.hp.1", 200}} {
		b.Run(name, func(b *testing.B) {
			for draft := set(b, live, edit...); b.Loop(); {
				must(New(shared.crew).NewJob().Compare(b.Context(), live, draft, "", PlanOf(nil)))(b)
			}
		})
	}
}

func BenchmarkCores(b *testing.B) {
	for _, game := range [][2]string{{"emberfall", "realm"}, {"emberfall", "run"}, {"hollowmere", "overworld"}} {
		e := bundled(game[0])
		b.Run(game[1], func(b *testing.B) {
			defer debug.SetGCPercent(debug.SetGCPercent(300)) // As the commands do.
			for b.Loop() {
				must(New(sim.Crew{Workers: runtime.GOMAXPROCS(0)}).NewJob().play(b.Context(), e.find(game[1]), plan(100)))(b)
			}
			b.ReportMetric(float64(100*b.N)/b.Elapsed().Seconds(), "runs/s")
		})
	}
}
