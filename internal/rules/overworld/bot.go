package overworld

import (
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// maxErrandMoves is how long the bot walks before it gives an errand up.
const maxErrandMoves = 200

// bot is Understone's balance bot, mended: it does not try for ever to buy a potion that would not
// fit. It really walks, so the road's finds and traps affect it.
type bot struct {
	game   *game
	routes *routes
	// strategy appends the errands of the next decision.
	strategy func(hero, []errand) []errand
	// errands are what its last decision has left to do, and moves counts those spent on the first.
	errands []errand
	moves   int
	// entering means that its last move was the step through the errand's door.
	entering  bool
	decisions int32
	record
}

// An errand is to go somewhere and act once: indoors if it has a door, and otherwise at the spot.
type errand struct {
	door   *door
	spot   goal
	action engine.Action
}

func (g *game) NewBot(*dice.Stream) engine.Bot {
	b := &bot{game: g, routes: g.routes()}
	b.strategy = b.decide
	return b
}

var (
	resume = new(pb.ResumeOverworldRequest)
	leave  = new(pb.LeaveBuildingRequest)
)

func (b *bot) Next(t *engine.Turn) (engine.Action, time.Duration) {
	h := b.game.hero(t)
	b.observe(h)
	if h.asleep() {
		b.decisions = 0
		return resume, 0
	}
	for len(b.errands) > 0 || b.decideAgain(h) {
		if action := b.pursue(h); action != nil {
			return action, 0
		}
	}
	return nil, time.UnixMilli(int64(h.today()+1) * millisPerDay).Sub(t.Now)
}

func (b *bot) decideAgain(h hero) bool {
	if h.GetTurns() == 0 || b.decisions >= 8*h.settings.GetDailyTurns()+32 {
		return false
	}
	b.decisions++
	b.errands = b.strategy(h, b.errands[:0])
	return len(b.errands) > 0
}

// pursue returns the next action of the first errand, or nil if it has given that up.
func (b *bot) pursue(h hero) engine.Action {
	e := b.errands[0]
	if e.door != nil {
		e.spot = e.door.porch
	}
	finish := func(action engine.Action) engine.Action {
		b.errands, b.moves = append(b.errands[:0], b.errands[1:]...), 0
		return action
	}
	arrived := h.position() == e.spot.point
	switch {
	case h.GetIndoors() && b.entering:
		if b.entering = false; e.action == heal && h.missingHP() == 0 {
			return finish(nil) // The road has done it.
		}
		return finish(e.action)
	case h.GetIndoors():
		return leave
	case arrived && e.door == nil:
		return finish(e.action)
	case arrived:
		b.entering = true
		return &pb.MoveHeroRequest{Steps: e.door.step}
	case b.moves == maxErrandMoves:
		return finish(nil)
	}
	b.moves++
	return &pb.MoveHeroRequest{Steps: h.land.stepsToward(h.position(), e.spot)}
}
