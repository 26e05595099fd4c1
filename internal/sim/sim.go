// Package sim has a system's bot play over many seeds, on the rules that serve players, and sums
// the runs up.
package sim

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// maxStepsPerDay is far more than any bot takes, and ends one that has stalled.
const maxStepsPerDay = 1_000_000

// start is when every run begins: a midnight, so that its days are whole.
var start = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// A Plan says what to play. The result depends on nothing else but the game.
type Plan struct {
	Days int
	// Seeds runs are played, on Seed and the seeds that follow it.
	Seed  uint64
	Seeds int
	// Random asks for the bot of an [engine.RandomGame].
	Random bool

	// Workers is how many are played at once.
	Workers int
	// Played, if it is set, is called after each run, from any worker.
	Played func()
}

// Run plays a sound game as the plan says.
func Run(ctx context.Context, game engine.Game, plan Plan) (*Report, error) {
	newBot := game.NewBot
	if random, ok := game.(engine.RandomGame); plan.Random && !ok {
		return nil, errors.New("this system has no random bot")
	} else if plan.Random {
		newBot = random.NewRandomBot
	}
	outcomes := make([]engine.Outcome, plan.Seeds)
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range max(plan.Workers, 1) {
		group.Go(func() (err error) {
			for i := taken.Add(1) - 1; i < int64(len(outcomes)); i = taken.Add(1) - 1 {
				if outcomes[i], err = play(ctx, game, newBot, plan.Seed+uint64(i), plan.Days); err != nil {
					return err
				}
				if plan.Played != nil {
					plan.Played()
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return summarise(outcomes), nil
}

// play uses one turn for the whole run, so that each stream of dice simply goes on.
func play(ctx context.Context, game engine.Game, newBot func(*dice.Stream) engine.Bot, seed uint64, days int) (engine.Outcome, error) {
	t := &engine.Turn{State: new(statev1.Character), Now: start, Seed: seed}
	t.Adopt(&engine.Content{Games: []engine.Game{game}})
	bot, end := newBot(dice.New(seed, "bot")), start.AddDate(0, 0, days)
	for step := range days * maxStepsPerDay {
		if step%4096 == 0 && ctx.Err() != nil {
			return engine.Outcome{}, ctx.Err()
		}
		action, wait := bot.Next(t)
		t.Events, t.Notices = t.Events[:0], t.Notices[:0]
		if action != nil {
			if err := t.Step(action); err != nil {
				return engine.Outcome{}, fmt.Errorf("on seed %d, the rules refused the bot's %T: %w", seed, action, err)
			}
			continue
		}
		if wait <= 0 || wait >= end.Sub(t.Now) {
			return bot.Outcome(t), nil
		}
		t.Now = t.Now.Add(wait)
		t.Settle()
	}
	return engine.Outcome{}, fmt.Errorf("on seed %d, the bot never let the day end", seed)
}
