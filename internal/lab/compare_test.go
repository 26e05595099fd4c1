package lab

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/content"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/sim"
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
