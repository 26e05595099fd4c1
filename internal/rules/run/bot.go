package run

import (
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A bot plays one run, on the seed of its turn.
type bot struct {
	game *game
	// choose picks one of the moves that carry the run on.
	choose  func(*climber, []move) move
	started bool
	actions int64
	moves   []move
}

// NewBot returns an expert, who weighs intents, block and the deck.
func (g *game) NewBot(*dice.Stream) engine.Bot { return &bot{game: g, choose: new(expert).choose} }

// NewRandomBot returns one who makes any legal move, except to give up.
func (g *game) NewRandomBot(rng *dice.Stream) engine.Bot {
	return &bot{game: g, choose: func(_ *climber, moves []move) move { return moves[rng.Pick(int64(len(moves)))] }}
}

// maxBotActions ends a run in which a bot has found a way to go round for ever.
const maxBotActions = 100_000

func (b *bot) Next(t *engine.Turn) (engine.Action, time.Duration) {
	c := b.game.climber(t)
	// The run of its seed is there already if it was endowed.
	b.started = b.started || c.GetSeeded() && c.GetSeed() == int64(t.Seed&maxSeed) && c.GetFloor() == 0
	switch {
	case !b.started && c.live():
		return &pb.AbandonRequest{}, 0
	case !b.started:
		b.started = true
		// A host allows no seed, and perhaps no run.
		for _, m := range []move{{verb: newRun, seed: new(int64(t.Seed & maxSeed))}, {verb: newRun}} {
			if c.check(m) == nil {
				return c.request(m), 0
			}
		}
		return nil, 0
	case !c.live():
		return nil, 0
	}
	if b.moves = c.moves(b.moves[:0]); len(b.moves) == 0 || b.actions == maxBotActions {
		return &pb.AbandonRequest{}, 0
	}
	b.actions++
	return c.request(b.choose(c, b.moves)), 0
}

func (b *bot) Outcome(t *engine.Turn) engine.Outcome {
	c := b.game.climber(t)
	won := c.GetResult() == pb.RunResult_RUN_RESULT_WON
	outcome := engine.Outcome{Metrics: []engine.Metric{
		engine.Win(won),
		{Name: "floor", Value: int64(c.GetFloor())},
		{Name: "act", Value: int64(c.GetAct())},
		{Name: "actions", Value: b.actions},
		{Name: "damage_taken", Value: int64(c.GetTotals().GetDamageTaken())},
		{Name: "gold_earned", Value: int64(c.GetTotals().GetGoldEarned())},
		{Name: "deck_size", Value: int64(c.GetTotals().GetDeckSize())},
		{Name: "relics", Value: int64(len(c.GetRelics()))},
	}}
	switch {
	case won:
	case c.GetSlainBy() != "":
		outcome.Obstacle = "it was killed by " + c.GetSlainBy()
	case c.dead():
		outcome.Obstacle = "a relic killed it"
	default:
		outcome.Obstacle = "it could not go on, or a tap took its win away"
	}
	return outcome
}
