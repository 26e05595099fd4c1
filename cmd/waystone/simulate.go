package main

import (
	"context"
	"io"
	"slices"
	"text/tabwriter"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/lab"
	"github.com/waystone-games/waystone/internal/sim"
)

type simulateCommand struct {
	Dir     string     `arg:"" help:"The pack's folder or zip."`
	Against string     `placeholder:"DIR" help:"An earlier version of the pack, to play on the same seeds and say what has moved since."`
	Game    systemFlag `embed:""`
	Plan    planFlags  `embed:""`
	Mod     []string   `placeholder:"ID" help:"Play with a mod on, whatever its switch says. May be repeated. Without it, none is on."`
	Goals   bool       `default:"true" negatable:"" help:"Check the pack's goals for each system that is played, and exit 3 if one is missed. A mod turns this off."`
	JSON    bool       `help:"Print one JSON object instead of text."`
}

// A simulation is all that the command found.
type simulation struct {
	*sim.Report
	system     string
	comparison *pb.Comparison
	goals      []*pb.GoalResult
}

func (c *simulateCommand) Validate() error {
	if c.Against != "" {
		return c.Plan.observable()
	}
	return nil
}

func (c *simulateCommand) Run(ctx context.Context, term terminal) error {
	edition, err := openEdition(term.err, c.Dir, c.Mod...)
	if err != nil {
		return err
	}
	var earlier *lab.Edition
	if c.Against != "" {
		if earlier, err = openEdition(term.err, c.Against); err != nil {
			return err
		}
	}
	var s simulation
	err = runJob(ctx, term.err, func(job *lab.Job) (err error) {
		s, err = c.simulate(ctx, job, edition, earlier)
		return err
	})
	switch {
	case err != nil:
		return err
	case c.JSON:
		err = printJSON(term.out, c.object(s))
	default:
		err = c.print(term.out, edition.ID(), s)
	}
	if err == nil && len(lab.Missed(s.goals)) > 0 {
		return exitMissed
	}
	return err
}

func (c *simulateCommand) simulate(ctx context.Context, job *lab.Job, edition, earlier *lab.Edition) (s simulation, err error) {
	plan := c.Plan.plan()
	plan.Observe = earlier != nil || plan.Seeds <= lab.DefaultSeeds // A goal may then share these runs.
	if s.Report, s.system, err = job.Simulate(ctx, edition, c.Game.System, plan); err != nil {
		return s, err
	}
	goals := edition.Goals(s.system)
	if earlier != nil {
		if s.comparison, err = job.Compare(ctx, earlier, edition, c.Game.System, plan); err != nil {
			return s, err
		}
		for _, goal := range edition.GoalsSince(earlier) {
			if c.Game.System == "" && !slices.Contains(goals, goal) {
				goals = append(goals, goal)
			}
		}
	}
	if c.Goals && len(c.Mod) == 0 {
		s.goals, err = job.Judge(ctx, edition, goals)
	}
	return s, err
}

// figures are null if no run has the metric.
type figures struct {
	Mean *float64 `json:"mean"`
	P10  *int64   `json:"p10"`
	P50  *int64   `json:"p50"`
	P90  *int64   `json:"p90"`
	Runs int      `json:"runs"`
}

func (c *simulateCommand) object(s simulation) any {
	metrics := map[string]figures{}
	for _, m := range s.Metrics {
		if metrics[m.Name] = (figures{}); m.Runs() > 0 {
			metrics[m.Name] = figures{new(m.Mean()), new(m.Percentile(10)), new(m.Percentile(50)), new(m.Percentile(90)), m.Runs()}
		}
	}
	object := map[string]any{
		"system": s.system, "days": c.Plan.Days, "seed": c.Plan.Seed, "seeds": c.Plan.Seeds, "mods": append([]string{}, c.Mod...),
		"metrics": metrics, "obstacles": append([]sim.Obstacle{}, s.Obstacles...), "goals": goalObjects(s.goals),
	}
	if s.comparison != nil {
		object["changes"] = changeObjects(s.comparison)
	}
	return object
}

func (c *simulateCommand) print(w io.Writer, packID string, s simulation) error {
	printf(w, "The bot won %.1f%% of its runs in %s's %s (days: %d, seeds: %d to %d).\n\n",
		100*s.Metric("win").Mean(), packID, s.system, c.Plan.Days, c.Plan.Seed, c.Plan.Seed+uint64(c.Plan.Seeds)-1)
	width := 0
	for _, m := range s.Metrics {
		width = max(width, len(m.Name))
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	printf(table, "\tmean\tp10\tp50\tp90\truns\t\n")
	for _, m := range s.Metrics {
		if printf(table, "%-*s\t", width, m.Name); m.Runs() == 0 {
			printf(table, "-\t-\t-\t-\t0\t\n")
			continue
		}
		printf(table, "%.2f\t%d\t%d\t%d\t%d\t\n", m.Mean(), m.Percentile(10), m.Percentile(50), m.Percentile(90), m.Runs())
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if len(s.Obstacles) > 0 {
		printf(w, "\nWhy it did not win:\n")
	}
	for _, obstacle := range s.Obstacles {
		printf(w, "  in %d of %d: %s\n", obstacle.Runs, c.Plan.Seeds, harmless(obstacle.Reason))
	}
	printComparison(w, s.comparison)
	printGoals(w, "Goals", s.goals)
	return nil
}
