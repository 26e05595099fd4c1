package realm

import (
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A skill is all that sets one bot apart from another.
type skill interface {
	tactic(*battle) move
	// heeds reports whether it asks how a fight would go before it takes it, and so rests, drinks,
	// flees or stays away.
	heeds(*encounter) bool
	// strays reports whether it will now take a fight that it has no need of.
	strays() bool
	// fancies returns how much it wants a ware that is any use at all.
	fancies(worth int64) int64
	// potions is how many healing consumables it likes to carry.
	potions() int32
	// suffer tells it of a fight that it did not win.
	suffer(*encounter)
}

type expert struct{}

func (expert) tactic(b *battle) move     { return b.tactic() }
func (expert) heeds(*encounter) bool     { return true }
func (expert) strays() bool              { return false }
func (expert) fancies(worth int64) int64 { return worth }
func (expert) potions() int32            { return 3 }
func (expert) suffer(*encounter)         {}

// A novice walks into any fight that has not yet beaten it, and fights better each time that one does.
type novice struct {
	rng     *dice.Stream
	lessons map[*encounter]int64
}

func newNovice(rng *dice.Stream) novice { return novice{rng, map[*encounter]int64{}} }

func (g *game) NewNovice(rng *dice.Stream) engine.Bot { return g.newBot(newNovice(rng)) }

// tactic at first spends every other round on any blow at all, whatever the monsters show.
func (n novice) tactic(b *battle) (pick move) {
	if n.rng.Pick(2+n.lessons[b.encounter]) != 0 {
		return b.tactic()
	}
	var seen int64
	for _, m := range b.appendMoves(make([]move, 0, 16)) {
		if m.kind == pb.Move_MOVE_ATTACK || m.kind == pb.Move_MOVE_ABILITY {
			if seen++; n.rng.Pick(seen) == 0 {
				pick = m
			}
		}
	}
	return pick
}

func (n novice) heeds(e *encounter) bool { return n.lessons[e] > 0 }
func (n novice) strays() bool            { return n.rng.Pick(3) != 0 }
func (n novice) fancies(int64) int64     { return n.rng.Between(1, 100) }
func (novice) potions() int32            { return 1 }
func (n novice) suffer(e *encounter)     { n.lessons[e]++ }
