// Package overworld is the rules of the shared tile world with daily turns. It loads the worlds of
// the door game Understone unchanged, and plays them by the same numbers.
package overworld

import (
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// System is the overworld.
var System = engine.System{Name: "overworld", Compile: compile, Checks: &checks, Rename: rename, Holdings: holdings, Forget: forget}

// hero is a character's overworld state during one turn, with all that the rules need at hand.
type hero struct {
	*statev1.Wanderer
	*game
	turn *engine.Turn
}

func (g *game) hero(t *engine.Turn) hero { return hero{t.State.GetOverworld(), g, t} }

func (h hero) dice() *dice.Stream { return h.turn.Dice("overworld") }

// roll returns a number from low to high, both included.
func (h hero) roll(low, high int32) int32 { return int32(h.dice().Between(int64(low), int64(high))) }

func (h hero) happens(c chance) bool { return chance(h.dice().Next()>>11) < c }

func (h hero) position() point { return point{h.GetX(), h.GetY()} }

func (h hero) cell() *cell { return h.land.at(h.position()) }

func (g *game) Adopt(t *engine.Turn) {
	if t.State.GetOverworld() == nil {
		t.State.Overworld = &statev1.Wanderer{Turns: g.settings.GetDailyTurns()}
		h := g.hero(t)
		h.Day = h.today()
		h.beBorn()
		t.Announce(engine.Notice{Kind: pb.HeraldKind_HERALD_KIND_JOIN})
		return
	}
	h := g.hero(t)
	if !g.land.reachable(h.position()) {
		h.goToSpawn()
	}
	h.Indoors = h.GetIndoors() && h.cell().building != nil
	h.Hp = min(h.GetHp(), h.maxHP())
}

func (g *game) Shelter(t *engine.Turn) { g.hero(t).goToSpawn() }

// beBorn sets all that a win over the boss resets.
func (h hero) beBorn() {
	h.goToSpawn()
	anew := because{cause: pb.Cause_CAUSE_START}
	for _, stack := range slices.Clone(h.GetSatchel()) {
		if it := h.items[stack.GetId()]; it != nil {
			h.stow(it, -stack.GetCount(), anew)
		}
	}
	h.earn(h.settings.GetStartingGold()-h.GetGold(), anew)
	h.Level, h.Xp, h.Depth, h.Satchel = 1, 0, 0, nil
	h.Hp, h.BornAt = h.maxHP(), h.turn.Now.UnixMilli()
	h.Weapon, h.Armor = &statev1.Piece{Item: h.settings.GetStartingWeapon()}, &statev1.Piece{Item: h.settings.GetStartingArmor()}
}

func (h hero) goToSpawn() { h.X, h.Y, h.Indoors = h.land.spawn.x, h.land.spawn.y, false }

// Pinned is never true: every bout is over in one action.
func (*game) Pinned(*statev1.Character) bool { return false }

// Settle does nothing. A new day begins only with certain actions, so that a hero who has merely
// looked around is still asleep.
func (*game) Settle(*engine.Turn) {}

// Due is never, since Settle does nothing.
func (*game) Due(*engine.Turn) (time.Time, bool) { return time.Time{}, false }

const millisPerDay = 24 * 60 * 60 * 1000

func (h hero) today() int32 { return int32(h.turn.Now.UnixMilli() / millisPerDay) }

// asleep does not ask whether the day differs, so a clock that steps back grants nothing twice.
func (h hero) asleep() bool { return h.GetDay() < h.today() }

// rollOver begins the hero's day, if it has not begun. That stays even if the action is refused.
func (h hero) rollOver() {
	if h.asleep() {
		h.Day, h.Turns = h.today(), h.settings.GetDailyTurns()
		h.Bestowed, h.Posts, h.Games, h.Ambushed = 0, 0, 0, nil
		h.turn.Touch()
	}
}

var errNoTurns = fault.New(pb.Reason_REASON_NO_TURNS, "no turns are left today")

// spendTurn is the last check of an action that costs a turn.
func (h hero) spendTurn() error {
	if h.rollOver(); h.GetTurns() == 0 {
		return errNoTurns
	}
	h.Turns--
	return nil
}

func (g *game) Step(t *engine.Turn, action engine.Action) error {
	switch h := g.hero(t); a := action.(type) {
	case *pb.ResumeOverworldRequest:
		h.rollOver()
		return nil
	case *pb.MoveHeroRequest:
		return h.move(a)
	case *pb.FightFoeRequest:
		return h.fight()
	case *pb.FleeFoeRequest:
		return h.flee()
	case *pb.QuaffPotionRequest:
		return h.quaff()
	case *pb.AmbushPlayerRequest:
		return h.ambush(a.GetTarget())
	case *pb.PostNoteRequest:
		return h.post(a.GetRecipient(), a.GetText())
	case *pb.BestowGiftRequest:
		return h.receiveGift(a)
	default:
		return h.stepIndoors(action)
	}
}

// Legal tries each action on a copy. It has one amount for each verb, and leaves out the actions
// that name another character or come from staff.
func (g *game) Legal(t *engine.Turn) []engine.Action {
	candidates := []engine.Action{
		&pb.ResumeOverworldRequest{}, &pb.FightFoeRequest{}, &pb.FleeFoeRequest{}, &pb.QuaffPotionRequest{},
		&pb.LeaveBuildingRequest{}, &pb.TakeRestRequest{}, &pb.HealWoundsRequest{}, &pb.SellWeaponRequest{},
		&pb.DepositGoldRequest{Amount: 1}, &pb.WithdrawGoldRequest{Amount: 1}, &pb.GambleGoldRequest{Amount: 1},
		&pb.ForgeGearRequest{Slot: "weapon"}, &pb.ForgeGearRequest{Slot: "armor"}, &pb.DescendRungRequest{}, &pb.ChallengeBossRequest{},
	}
	for _, heading := range compass {
		candidates = append(candidates, &pb.MoveHeroRequest{Steps: string(heading.letter)})
	}
	for _, it := range g.stock {
		candidates = append(candidates, &pb.BuyWareRequest{ItemId: it.GetId()})
	}
	return slices.DeleteFunc(candidates, func(a engine.Action) bool {
		return g.Step(&engine.Turn{State: proto.CloneOf(t.State), Now: t.Now}, a) != nil
	})
}
