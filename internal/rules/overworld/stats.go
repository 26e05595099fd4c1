package overworld

import (
	"math/big"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/ratio"
)

// sum adds numbers, and saturates at the ceiling that all of the overworld's have.
func sum(terms ...int32) int32 {
	var total int64
	for _, term := range terms {
		total += int64(term)
	}
	return int32(min(total, ratio.Ceiling))
}

func product(a, b int32) int32 { return int32(min(int64(a)*int64(b), ratio.Ceiling)) }

// worn returns a piece's item. While a release lacks it, the starting item stands in.
func (h hero) worn(piece *statev1.Piece, starting string) *item {
	if it := h.items[piece.GetItem()]; it != nil {
		return it
	}
	return h.items[starting]
}

func (h hero) weapon() *item { return h.worn(h.GetWeapon(), h.settings.GetStartingWeapon()) }

func (h hero) armor() *item { return h.worn(h.GetArmor(), h.settings.GetStartingArmor()) }

func (h hero) grown(perLevel int32) int32 { return product(h.GetLevel()-1, perLevel) }

func (h hero) maxHP() int32 {
	return sum(h.settings.GetStartHp(), h.grown(h.settings.GetGrowth().GetMaxHp()))
}

func (h hero) atk() int32 {
	return sum(h.settings.GetStartAtk(), h.grown(h.settings.GetGrowth().GetAtk()), h.weapon().GetAtk(), h.GetWeapon().GetPlus())
}

func (h hero) def() int32 {
	return sum(h.settings.GetStartDef(), h.grown(h.settings.GetGrowth().GetDef()), h.armor().GetDef(), h.GetArmor().GetPlus())
}

func (h hero) missingHP() int32 { return h.maxHP() - h.GetHp() }

// mend returns the HP that it really restores.
func (h hero) mend(hp int32) int32 {
	hp = min(hp, h.missingHP())
	h.Hp += hp
	return hp
}

// wound never kills, and returns the HP that it really takes.
func (h hero) wound(hp int32) int32 {
	hp = min(hp, h.GetHp()-1)
	h.Hp -= hp
	return hp
}

// A because accounts for gold or items that come or go.
type because struct {
	cause  pb.Cause
	source string
}

// earn makes every change to the gold in hand, and returns what it really adds.
func (h hero) earn(gold int32, why because) int32 {
	if gold = min(gold, ratio.Ceiling-h.GetGold()); gold != 0 {
		h.Gold += gold
		h.turn.Emit(&pb.Event{Kind: &pb.Event_GoldChanged{GoldChanged: &pb.GoldChanged{Change: gold, Balance: h.GetGold(), Cause: why.cause, SourceId: why.source}}})
	}
	return gold
}

// xpFor returns the XP in all that a level needs. No level is above 44,722, so it cannot overflow.
func (g *game) xpFor(level int32) int64 {
	return int64(g.settings.GetXpBase()) * (int64(level) * int64(level-1) / 2)
}

// levelFor solves xpFor for the level.
func (g *game) levelFor(xp int32) int32 {
	root := big.NewInt(1 + 8*int64(xp/g.settings.GetXpBase()))
	return int32(1+root.Sqrt(root).Int64()) / 2
}

func (h hero) learn(xp int32) {
	if h.Xp = sum(h.GetXp(), xp); int64(h.GetXp()) < h.xpFor(h.GetLevel()+1) {
		return
	}
	h.Level = h.levelFor(h.GetXp())
	h.Hp = h.maxHP()
	h.turn.Emit(&pb.Event{Kind: &pb.Event_LevelReached{LevelReached: &pb.LevelReached{Level: h.GetLevel()}}})
	h.turn.Announce(engine.Notice{Kind: pb.HeraldKind_HERALD_KIND_LEVEL_UP, Amount: h.GetLevel()})
}
