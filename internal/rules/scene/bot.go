package scene

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// patience is how many moves a bot makes before it gives up.
const patience = 20_000

// A bot explores as a stuck player does: it makes the move that it has made least since it last got
// anywhere. It knows which moves have handlers, and nothing of the solution.
type bot struct {
	*game
	rng   *dice.Stream
	moves int64
	// progress stands for what it holds and has found, and tried counts its moves since that was new.
	progress map[string]bool
	tried    map[attempt]int
}

type attempt struct {
	scene, node string
	move
}

func (g *game) NewBot(rng *dice.Stream) engine.Bot {
	return &bot{game: g, rng: rng, progress: map[string]bool{}, tried: map[attempt]int{}}
}

func (b *bot) Next(t *engine.Turn) (engine.Action, time.Duration) {
	p := b.player(t)
	if p.GetMode() == inCutscene {
		return move{kind: advance}.action(), 0
	}
	moves := p.moves(nil, true)
	if len(moves) == 0 || b.moves == patience {
		return nil, 0
	}
	if now := fmt.Sprint(p.GetStory().GetFlags(), p.GetInventory(), p.GetSlots()); !b.progress[now] {
		b.progress[now] = true
		clear(b.tried)
	}
	var least []attempt
	for _, m := range moves {
		switch a := (attempt{p.GetScene(), p.GetStory().GetNode(), m}); {
		case len(least) == 0 || b.tried[a] < b.tried[least[0]]:
			least = []attempt{a}
		case b.tried[a] == b.tried[least[0]]:
			least = append(least, a)
		}
	}
	chosen := least[b.rng.Pick(int64(len(least)))]
	b.tried[chosen]++
	b.moves++
	return chosen.action(), 0
}

func (b *bot) Outcome(t *engine.Turn) engine.Outcome {
	p := b.player(t)
	won := p.GetMode() == ended
	outcome := engine.Outcome{Metrics: []engine.Metric{engine.Win(won), {Name: "moves_to_ending", Value: b.moves, Missing: !won}}}
	if !won {
		outcome.Obstacle = "found no ending, holding: " + strings.Join(slices.Sorted(slices.Values(p.GetInventory())), ", ")
	}
	return outcome
}
