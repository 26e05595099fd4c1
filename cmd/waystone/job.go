package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/lab"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/sim"
)

// jobGCPercent trades memory for time. Bots keep little and discard much.
const jobGCPercent = 300

const (
	maxDays  = 3650
	maxSeeds = 1_000_000
	// maxObserved is for the lab, which keeps all that happened in each run.
	maxObserved = 20_000
	maxSeed     = 1_000_000_000_000

	exitMissed exitCode = 3
)

// A systemFlag is apart from the plan, since a sweep plays the system that its number is in.
type systemFlag struct {
	System string `placeholder:"NAME" help:"The game system to play: realm, run, scenes or overworld (default: the pack's first)."`
}

type planFlags struct {
	Bot   string `default:"expert" enum:"expert,novice,random" placeholder:"BOT" help:"Who plays: expert or novice, or random to simulate a run (default: ${default})."`
	Days  int    `default:"30" placeholder:"N" help:"The days that each run lasts (default: ${default})."`
	Seed  uint64 `default:"1" placeholder:"N" help:"The seed of the first run (default: ${default})."`
	Seeds int    `default:"200" placeholder:"N" help:"The number of runs (default: ${default})."`
}

func (f planFlags) Validate() error {
	switch {
	case f.Days < 1 || f.Days > maxDays:
		return fmt.Errorf("--days must be from 1 to %d", maxDays)
	case f.Seeds < 1 || f.Seeds > maxSeeds:
		return fmt.Errorf("--seeds must be from 1 to %d", maxSeeds)
	case f.Seed > maxSeed:
		return fmt.Errorf("--seed must be at most %d", uint64(maxSeed))
	}
	return nil
}

// observable refuses a plan that only gives the figures of a whole run.
func (f planFlags) observable() error {
	if f.Seeds > maxObserved {
		return fmt.Errorf("--seeds must be from 1 to %d in the lab", maxObserved)
	}
	if f.Bot == "random" {
		return errors.New("the lab's --bot is expert or novice")
	}
	return nil
}

func (f planFlags) plan() sim.Plan {
	skill := map[string]sim.Skill{"novice": sim.Novice, "random": sim.Random}[f.Bot]
	return sim.Plan{Days: f.Days, Seed: f.Seed, Seeds: f.Seeds, Bot: skill, Observe: true}
}

// openEdition returns a pack with some mods on or, having printed its errors, exitFlawed.
func openEdition(w io.Writer, dir string, modIDs ...string) (*lab.Edition, error) {
	source := pack.ReadDir(dir)
	sound, err := checkSound(w, source, modIDs...)
	if err != nil {
		return nil, err
	}
	for _, id := range modIDs {
		if !slices.ContainsFunc(sound.GetMods(), func(mod *contentv1.Mod) bool { return mod.GetId() == id }) {
			return nil, fmt.Errorf("the pack has no mod with the id %q", id)
		}
	}
	return lab.Open(source, sound), nil
}

// runJob gives a job every core, and shows its progress.
func runJob(ctx context.Context, w io.Writer, work func(*lab.Job) error) error {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(jobGCPercent)
	}
	job, done, bar := lab.New(sim.Crew{Workers: runtime.GOMAXPROCS(0)}).NewJob(), make(chan error, 1), progress(w, "Starting", 1)
	go func() { done <- work(job) }()
	for tick := time.Tick(100 * time.Millisecond); ; {
		select {
		case err := <-done:
			if _ = bar.Finish(); err != nil && ctx.Err() != nil {
				return errors.New("interrupted")
			}
			return err
		case <-tick:
			p := job.Progress()
			bar.Describe(harmless(p.GetStage()))
			bar.ChangeMax(int(p.GetTotal()) + 1) // A bar that fills up is over for good.
			_ = bar.Set(int(p.GetDone()))
		}
	}
}

// progress returns a bar that shows only on a terminal, and leaves nothing behind.
func progress(w io.Writer, doing string, total int) *progressbar.ProgressBar {
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(w), progressbar.OptionSetVisibility(isTerminal(w)),
		progressbar.OptionSetDescription(doing), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
}
