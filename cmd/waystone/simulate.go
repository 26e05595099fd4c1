package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/schollz/progressbar/v3"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/sim"
)

const (
	maxDays  = 3650
	maxSeeds = 1_000_000
)

type simulateCommand struct {
	Dir    string   `arg:"" help:"The pack's folder or zip."`
	System string   `placeholder:"NAME" help:"The game system to play, if the pack has several."`
	Mod    []string `placeholder:"ID" help:"Play with a mod on, whatever its switch says. May be repeated. Without it, none is on."`
	Bot    string   `default:"competent" enum:"competent,random" help:"Who plays: competent, or random where the system has such a bot."`
	Days   int      `default:"30" help:"The days that each run lasts."`
	Seed   uint64   `default:"1" help:"The seed of the first run."`
	Seeds  int      `default:"200" help:"The number of runs."`
	JSON   bool     `help:"Print one JSON object instead of text."`
}

func (c *simulateCommand) Validate() error {
	switch {
	case c.Days < 1 || c.Days > maxDays:
		return fmt.Errorf("--days must be from 1 to %d", maxDays)
	case c.Seeds < 1 || c.Seeds > maxSeeds:
		return fmt.Errorf("--seeds must be from 1 to %d", maxSeeds)
	}
	return nil
}

func (c *simulateCommand) Run(ctx context.Context, term terminal) error {
	sound, err := loadSound(term.err, c.Dir, c.Mod...)
	if err != nil {
		return err
	}
	for _, id := range c.Mod {
		if !slices.ContainsFunc(sound.GetMods(), func(mod *contentv1.Mod) bool { return mod.GetId() == id }) {
			return fmt.Errorf("the pack has no mod with the id %q", id)
		}
	}
	content := rules.Compile(sound)
	if c.System == "" && len(content.Systems) > 0 {
		c.System = content.Systems[0]
	}
	i := slices.Index(content.Systems, c.System)
	if i < 0 {
		return fmt.Errorf("the pack has no system called %q; give --system one of: %s", c.System, strings.Join(content.Systems, ", "))
	}

	tuneGC()
	bar := progress(term.err, "Playing", c.Seeds)
	report, err := sim.Run(ctx, content.Games[i], sim.Plan{
		Days: c.Days, Seed: c.Seed, Seeds: c.Seeds, Random: c.Bot == "random", Workers: runtime.GOMAXPROCS(0),
		Played: func() { _ = bar.Add(1) },
	})
	_ = bar.Finish()
	switch {
	case errors.Is(err, context.Canceled):
		return errors.New("interrupted")
	case err != nil:
		return err
	case c.JSON:
		return printJSON(term.out, c.object(report))
	}
	return c.print(term.out, sound.GetManifest().GetId(), report)
}

// progress returns a bar that shows only on a terminal, and leaves nothing behind.
func progress(w io.Writer, doing string, total int) *progressbar.ProgressBar {
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(w), progressbar.OptionSetVisibility(isTerminal(w)),
		progressbar.OptionSetDescription(doing), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
}

// figures are null if no run has the metric.
type figures struct {
	Mean *float64 `json:"mean"`
	P10  *int64   `json:"p10"`
	P50  *int64   `json:"p50"`
	P90  *int64   `json:"p90"`
	Runs int      `json:"runs"`
}

func (c *simulateCommand) object(report *sim.Report) any {
	metrics := map[string]figures{}
	for _, m := range report.Metrics {
		if metrics[m.Name] = (figures{}); m.Runs() > 0 {
			metrics[m.Name] = figures{new(m.Mean()), new(m.Percentile(10)), new(m.Percentile(50)), new(m.Percentile(90)), m.Runs()}
		}
	}
	return map[string]any{
		"system": c.System, "days": c.Days, "seed": c.Seed, "seeds": c.Seeds, "mods": append([]string{}, c.Mod...),
		"metrics": metrics, "obstacles": append([]sim.Obstacle{}, report.Obstacles...),
	}
}

func (c *simulateCommand) print(w io.Writer, packID string, report *sim.Report) error {
	printf(w, "The bot won %.1f%% of its runs in %s's %s (days: %d, seeds: %d to %d).\n\n",
		100*report.Metric("win").Mean(), packID, c.System, c.Days, c.Seed, c.Seed+uint64(c.Seeds)-1)
	width := 0
	for _, m := range report.Metrics {
		width = max(width, len(m.Name))
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	printf(table, "\tmean\tp10\tp50\tp90\truns\t\n")
	for _, m := range report.Metrics {
		if printf(table, "%-*s\t", width, m.Name); m.Runs() == 0 {
			printf(table, "-\t-\t-\t-\t0\t\n")
			continue
		}
		printf(table, "%.2f\t%d\t%d\t%d\t%d\t\n", m.Mean(), m.Percentile(10), m.Percentile(50), m.Percentile(90), m.Runs())
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if len(report.Obstacles) > 0 {
		printf(w, "\nWhy it did not win:\n")
	}
	for _, obstacle := range report.Obstacles {
		printf(w, "  in %d of %d: %s\n", obstacle.Runs, c.Seeds, obstacle.Reason)
	}
	return nil
}
