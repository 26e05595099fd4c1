// Package sim has a system's bot play over many seeds, on the rules that serve players, and sums
// the runs up.
package sim

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A Plan says what to play. The result depends on nothing else but the game.
type Plan struct {
	Days int
	// Seeds runs are played, on Seed and the seeds that follow it.
	Seed  uint64
	Seeds int
	Bot   Skill
	// Boon, if it is set, is held from the start of each run.
	Boon engine.Ref
	// Observe has the report count marks and follow gauges, in an [engine.MeasuredGame].
	Observe bool
}

// A Skill says which bot plays.
type Skill uint8

// Every game has an expert. Only an [engine.MeasuredGame] has a novice, and an [engine.RandomGame] a random bot.
const (
	Expert Skill = iota
	Novice
	Random
)

// SkillOf takes an unset one for the expert.
func SkillOf(skill contentv1.BotSkill) Skill {
	if skill == contentv1.BotSkill_BOT_SKILL_NOVICE {
		return Novice
	}
	return Expert
}

// A Crew says how work is shared out. The zero one does it all in turn.
type Crew struct {
	// Workers is how many runs are played at once.
	Workers int
	// Rest, if it is set, is called every few steps of a run, and Played after each. Both are called from any worker.
	Rest, Played func()
	// seats, if it is set, has a place for each job that is being done.
	seats chan struct{}
}

// Shared returns a crew whose copies have its workers between them. They take turns, a job at a time.
func (c Crew) Shared() Crew {
	c.seats = make(chan struct{}, max(c.Workers, 1))
	return c
}

func (c Crew) seated(ctx context.Context, job int, do func(context.Context, int) error) error {
	if c.seats != nil {
		select {
		case c.seats <- struct{}{}:
			defer func() { <-c.seats }()
		case <-ctx.Done():
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return do(ctx, job)
}

// Each does some numbered jobs, and stops at the first error or when the context ends.
func (c Crew) Each(ctx context.Context, jobs int, do func(ctx context.Context, job int) error) error {
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range max(c.Workers, 1) {
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("a bot panicked: %v\n%s", cause, debug.Stack())
				}
			}()
			for i := int(taken.Add(1)) - 1; i < jobs; i = int(taken.Add(1)) - 1 {
				if err := c.seated(ctx, i, do); err != nil {
					return err
				}
				if c.Played != nil {
					c.Played()
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// Run plays a sound game as the plan says.
func Run(ctx context.Context, game engine.Game, plan Plan, crew Crew) (*Report, error) {
	runs := make([]record, plan.Seeds)
	err := crew.Each(ctx, plan.Seeds, func(ctx context.Context, i int) error {
		p, err := begin(game, plan, plan.Seed+uint64(i), epoch)
		if err == nil {
			err = p.play(ctx, plan.Days*maxStepsPerDay, crew.Rest)
		}
		if err == nil {
			runs[i], err = p.finish()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return summarise(runs), nil
}
