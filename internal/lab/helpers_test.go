package lab

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/content"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/sim"
)

// shared lets tests reuse each other's runs, as a server's jobs do.
var shared = New(sim.Crew{Workers: runtime.GOMAXPROCS(0)})

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

func bundled(id string) *Edition {
	source := pack.Read(content.Packs()[id])
	return Open(source, pack.Decode(source))
}

// vale is Understone's own world. It is third-party content, and not part of this repository.
func vale(tb testing.TB) *Edition {
	const dir = "../../../shared/packs/vale"
	if _, err := os.Stat(dir); err != nil {
		tb.Skipf("Understone's files are absent: %v", err)
	}
	source := pack.ReadDir(dir)
	return Open(source, pack.Decode(source))
}

// set takes the names of numbers, each followed by its new value.
func set(tb testing.TB, e *Edition, pairs ...any) *Edition {
	tb.Helper()
	var changes []*pb.NumberChange
	for i := 0; i < len(pairs); i += 2 {
		change := &pb.NumberChange{Number: must(pick(e.Numbers(), fmt.Sprint(pairs[i])))(tb)[0]}
		must(fmt.Sscan(fmt.Sprint(pairs[i+1]), &change.To))(tb)
		changes = append(changes, change)
	}
	changed := e.with(false, Edits(e.source, changes)...)
	if changed == nil {
		tb.Fatalf("%v leaves errors: %v", pairs, e.checked.Errors())
	}
	return changed
}

func plan(seeds int32) sim.Plan { return PlanOf(&pb.LabPlan{Seeds: seeds}) }

func median(metric string, low, high float64) *contentv1.Goal {
	return &contentv1.Goal{Id: "median", Metric: metric, Statistic: contentv1.Statistic_STATISTIC_P50, Min: &low, Max: &high}
}

func told(changes []*pb.MetricChange) string {
	var lines []string
	for _, c := range changes {
		lines = append(lines, fmt.Sprint(c.GetMetric().GetName(), ": ", c.GetSummary(), c.GetCauses()))
	}
	return strings.Join(lines, "\n")
}
