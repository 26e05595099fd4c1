package narrate

import (
	"cmp"
	"fmt"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// A Run tells what happens in one.
type Run struct {
	*Teller
	// Enemy names the one in a slot.
	Enemy func(slot int32) string
}

// does words what a fighter does, given the tone that it has when that is the hero.
func (v Run) does(slot int32, t Tone, verb, format string, args ...any) Line {
	rest := fmt.Sprintf(format, args...)
	if slot == heroSlot {
		return say(t, "You %s %s.", verb, rest)
	}
	if t == Bad {
		return say(Good, "%s %ss %s.", v.Enemy(slot), verb, rest)
	}
	return say(Plain, "%s %ss %s.", v.Enemy(slot), verb, rest)
}

// Tell words an event of a run.
func (v Run) Tell(e *pb.Event) Line {
	switch kind := e.GetKind().(type) {
	case *pb.Event_RunActBegan:
		return say(Notable, "Act %d: %s.", kind.RunActBegan.GetAct(), kind.RunActBegan.GetName().GetName())
	case *pb.Event_CalledOff:
		return calledOff
	case *pb.Event_ParcelChanged:
		return tellParcel(kind.ParcelChanged)
	case *pb.Event_RelicLost:
		return say(Bad, "You lose %s.", v.relics.name(kind.RelicLost.GetRelicId()))
	case *pb.Event_RelicGained:
		return say(Notable, "You gain %s.", v.relics.name(kind.RelicGained.GetRelicId()))
	case *pb.Event_RelicFired:
		return say(Flavour, "%s stirs.", v.relics.name(kind.RelicFired.GetRelicId()))
	case *pb.Event_RunGoldChanged:
		if kind.RunGoldChanged.GetCause() == pb.Cause_CAUSE_START {
			return Line{}
		}
		if change := kind.RunGoldChanged.GetChange(); change < 0 {
			return say(Plain, "You part with %d gold.", -change)
		}
		return say(Good, "You gain %d gold.", kind.RunGoldChanged.GetChange())
	case *pb.Event_DeckChanged:
		name := v.cards.name(kind.DeckChanged.GetCardId())
		return map[pb.DeckChange]Line{
			pb.DeckChange_DECK_CHANGE_ADDED:    say(Plain, "%s joins your deck.", name),
			pb.DeckChange_DECK_CHANGE_REMOVED:  say(Plain, "%s leaves your deck.", name),
			pb.DeckChange_DECK_CHANGE_UPGRADED: say(Good, "%s is upgraded.", name),
		}[kind.DeckChanged.GetChange()]
	case *pb.Event_RunHit:
		return v.tellHit(kind.RunHit)
	case *pb.Event_RunHealed:
		if healed := kind.RunHealed; healed.GetAmount() > 0 {
			return v.does(healed.GetSlot(), Good, "regain", "%d HP", healed.GetAmount())
		}
	case *pb.Event_TriggerLimitReached:
		return say(Quiet, "Your relics have set each other off enough, and fall still.")
	}
	return v.tellRunFight(e)
}

func (v Run) tellRunFight(e *pb.Event) Line {
	switch kind := e.GetKind().(type) {
	case *pb.Event_TurnBegan:
		return say(Notable, "Turn %d begins.", kind.TurnBegan.GetTurn())
	case *pb.Event_CardPlayed:
		return say(Plain, "You play %s.", v.cards.name(kind.CardPlayed.GetCardId()))
	case *pb.Event_EnemyMoved:
		return v.does(kind.EnemyMoved.GetSlot(), Plain, "use", "%s", words.Spelled(kind.EnemyMoved.GetMoveId()))
	case *pb.Event_RunBlocked:
		return v.does(kind.RunBlocked.GetSlot(), Good, "gain", "%d block", kind.RunBlocked.GetAmount())
	case *pb.Event_RunStatusChanged:
		s := kind.RunStatusChanged
		name := cmp.Or(v.runStatuses[s.GetStatusId()], words.Spelled(s.GetStatusId())) // Some are built in.
		if s.GetChange() > 0 {
			return v.does(s.GetSlot(), Plain, "gain", "%d %s", s.GetChange(), name)
		}
		return v.does(s.GetSlot(), Quiet, "lose", "%d %s", -s.GetChange(), name)
	case *pb.Event_RunDied:
		return say(Notable, "%s falls.", v.Enemy(kind.RunDied.GetSlot()))
	case *pb.Event_PileShuffled:
		return say(Quiet, "You shuffle your discards.")
	case *pb.Event_CardsMoved:
		return v.tellCards(kind.CardsMoved)
	}
	return Line{}
}

func (v Run) tellHit(hit *pb.RunHit) Line {
	switch {
	case hit.GetBlocked() == 0:
		return v.does(hit.GetSlot(), Bad, "lose", "%d HP", hit.GetLost())
	case hit.GetLost() == 0:
		return v.does(hit.GetSlot(), Good, "block", "%d", hit.GetBlocked())
	}
	return v.does(hit.GetSlot(), Bad, "lose", "%d HP (%d blocked)", hit.GetLost(), hit.GetBlocked())
}

// tellCards leaves out plain draws and discards, which the hand shows.
func (v Run) tellCards(moved *pb.CardsMoved) Line {
	var cards []string
	for _, id := range moved.GetCardIds() {
		cards = append(cards, v.cards.name(id))
	}
	switch {
	case moved.GetCreated():
		return say(Plain, "Into your %s: %s.", pileNames[moved.GetTo()], words.Lineup(cards))
	case moved.GetTo() == contentv1.Pile_PILE_EXHAUST:
		return say(Quiet, "Exhausted: %s.", words.Lineup(cards))
	}
	return Line{}
}

var pileNames = map[contentv1.Pile]string{
	contentv1.Pile_PILE_HAND: "hand", contentv1.Pile_PILE_DRAW: "draw pile",
	contentv1.Pile_PILE_DISCARD: "discard pile", contentv1.Pile_PILE_EXHAUST: "exhaust pile",
}

// tellRunEnd is all that a realm's chronicle says of a run.
func tellRunEnd(ended *pb.RunEnded) Line {
	if ended.GetResult() == pb.RunResult_RUN_RESULT_WON {
		return say(Good, "Your run is won, on floor %d.", ended.GetFloor())
	}
	return say(Plain, "Your run ends on floor %d.", ended.GetFloor())
}
