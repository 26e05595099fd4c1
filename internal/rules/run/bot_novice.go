package run

import (
	"math"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A novice sees what the expert does, but one step ahead and through a haze.
type novice struct {
	rng  *dice.Stream
	book sketchbook
}

func (g *game) NewNovice(rng *dice.Stream) engine.Bot {
	return &bot{game: g, choose: (&novice{rng: rng}).choose}
}

func (n *novice) choose(c *climber, moves []move) move {
	if c.GetMode() != pb.RunMode_RUN_MODE_COMBAT {
		a := c.appraiser()
		return worthiest(moves, func(m move) int64 { return n.worthOf(c, m, a) })
	}
	a, start := n.book.appraiser(c), plan{climber: c, book: &n.book}
	before := start.score(a)
	return worthiest(moves, func(m move) int64 {
		if m.verb == endTurn {
			return 0
		}
		n.book.wipe()
		// It forgets what a card costs, and would rather play one than not.
		return start.after(m, a).score(a) - before + 2*point + n.haze(3*point)
	})
}

func (n *novice) haze(most int64) int64 { return n.rng.Between(-most, most) }

func (n *novice) worthOf(c *climber, m move, a *appraiser) int64 {
	switch m.verb {
	case travel:
		return c.prospect(m.what, 0) + n.haze(40)
	case takeCard:
		// It seldom skips, and likes what is rare.
		card := c.cards[c.GetReward().GetCards()[m.what]]
		worth := c.worthOf(m, a) + 4*point + n.haze(8*point)
		if card.GetRarity() == contentv1.CardRarity_CARD_RARITY_RARE {
			worth += 4 * point
		}
		return worth
	case chooseOption:
		if n.rng.Pick(4) == 0 {
			return 50*point + n.haze(10*point) // It is curious.
		}
		return c.worthOf(m, a)
	case buyCard, buyRelic:
		return c.worthOf(m, a) + n.haze(25*point)
	case removeService:
		return -1
	case rest:
		if body := c.GetBody(); 2*body.GetHp() > body.GetMaxHp() && c.canPick(true) {
			return -1
		}
		return math.MaxInt32
	case pickCard:
		return max(1, c.worthOf(m, a)+n.haze(5*point))
	default:
		return c.worthOf(m, a)
	}
}
