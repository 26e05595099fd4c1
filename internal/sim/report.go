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
}

// A Metric is one figure over the runs that have it.
type Metric struct {
	Name string
	// sorted holds each such run's value.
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

func summarise(outcomes []engine.Outcome) *Report {
	report, obstacles := new(Report), map[string]int{}
	for _, outcome := range outcomes {
		for i, figure := range outcome.Metrics {
			if i == len(report.Metrics) {
				report.Metrics = append(report.Metrics, Metric{Name: figure.Name})
			}
			if !figure.Missing {
				report.Metrics[i].sorted = append(report.Metrics[i].sorted, figure.Value)
			}
		}
		if outcome.Obstacle != "" {
			obstacles[outcome.Obstacle]++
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
