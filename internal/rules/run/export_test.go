package run

import (
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// QuietPlayout makes the random bot's moves with no requests and no events, and counts them.
func QuietPlayout(compiled engine.Game, seed uint64) (actions int) {
	g, _ := compiled.(*game)
	c := g.climber(&engine.Turn{State: &statev1.Character{Run: new(statev1.Climber)}, Content: new(engine.Content)})
	c.quiet = true
	c.play(move{verb: newRun, seed: new(int64(seed))})
	rng, moves := dice.New(seed, "bot"), make([]move, 0, 32)
	for ; c.live(); actions++ {
		moves = c.moves(moves[:0])
		c.play(moves[rng.Pick(int64(len(moves)))])
	}
	return actions
}
