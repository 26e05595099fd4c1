package sim

import (
	"cmp"
	"slices"

	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A Report sums up many runs.
type Report struct {
	// Metrics are in the system's order, starting with "win".
	Metrics []Metric
	// Obstacles say why runs were not won, the commonest first.
	Obstacles []Obstacle
	// Tallies and Tracks are empty unless the plan observes. There is a track for each run.
	Tallies map[Key]*Tally
	Tracks  [][]Sample
}

// A Key is a mark without its amount.
type Key struct {
	Kind engine.MarkKind
	engine.Ref
	Currency, Cause string
}

// A Tally counts one kind of mark.
type Tally struct {
	// Totals has how many there were in each run, or their amount.
	Totals []int64
	// Run is the first that has any, and Step the moment in it that leads up to the first.
	Run, Step int
}

// A Sample is a run's gauges as a tick begins.
type Sample struct {
	Tick, Step int
	Gauges     []int64
}

// A Metric is one figure over the runs that have it.
type Metric struct {
	Name string
	// ByRun has it for every run, and sorted holds the values of those that have it.
	ByRun  []engine.Metric
	sorted []int64
}

// An Obstacle is a reason why the bot did not win.
type Obstacle struct {
	Reason string `json:"reason"`
	Runs   int    `json:"runs"`
}

// Metric returns the metric of that name. It has no runs if the system has none such.
func (r *Report) Metric(name string) Metric {
	if i := slices.IndexFunc(r.Metrics, func(m Metric) bool { return m.Name == name }); i >= 0 {
		return r.Metrics[i]
	}
	return Metric{Name: name}
}

// Runs returns how many runs have the figure. With none, it has no mean and no percentiles.
func (m Metric) Runs() int { return len(m.sorted) }

// Mean returns the average.
func (m Metric) Mean() float64 {
	var total float64
	for _, value := range m.sorted {
		total += float64(value)
	}
	return total / float64(len(m.sorted))
}

// Percentile returns the value at the nearest rank, for p from 1 to 100.
func (m Metric) Percentile(p int) int64 { return m.sorted[(p*len(m.sorted)+99)/100-1] }

func summarise(runs []record) *Report {
	report, obstacles := &Report{Tallies: map[Key]*Tally{}}, map[string]int{}
	for run, r := range runs {
		for i, figure := range r.Metrics {
			if i == len(report.Metrics) {
				report.Metrics = append(report.Metrics, Metric{Name: figure.Name})
			}
			m := &report.Metrics[i]
			if m.ByRun = append(m.ByRun, figure); !figure.Missing {
				m.sorted = append(m.sorted, figure.Value)
			}
		}
		if r.Obstacle != "" {
			obstacles[r.Obstacle]++
		}
		for key, count := range r.counts {
			if report.Tallies[key] == nil {
				report.Tallies[key] = &Tally{Totals: make([]int64, len(runs)), Run: run, Step: count.step}
			}
			report.Tallies[key].Totals[run] = count.total
		}
		if r.track != nil {
			report.Tracks = append(report.Tracks, r.track)
		}
	}
	for _, m := range report.Metrics {
		slices.Sort(m.sorted)
	}
	for reason, runs := range obstacles {
		report.Obstacles = append(report.Obstacles, Obstacle{reason, runs})
	}
	slices.SortFunc(report.Obstacles, func(a, b Obstacle) int { return cmp.Or(cmp.Compare(b.Runs, a.Runs), cmp.Compare(a.Reason, b.Reason)) })
	return report
}
