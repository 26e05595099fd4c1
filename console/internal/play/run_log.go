package play

import (
	"fmt"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// loggedActions is how many actions a run's log reaches back.
const loggedActions = 8

// A runLog tells the present fight or, between fights, what has happened since the last.
type runLog struct {
	// actions has the lines of each, the latest action first.
	actions [][]line
	// These total the latest action by slot.
	lost, healed, blocked map[int32]int32
}

func (v climb) narrateRun(events []*pb.Event) runLog {
	opens := func(e *pb.Event) bool {
		return e.GetRunStarted() != nil || e.GetRunDied() != nil || e.GetCardPlayed() != nil || e.GetEnemyMoved() != nil
	}
	if v.fight() != nil {
		opens = func(e *pb.Event) bool { return e.GetRunTravelled() != nil }
	}
	events = events[lastIndex(events, opens)+1:]

	log := runLog{lost: map[int32]int32{}, healed: map[int32]int32{}, blocked: map[int32]int32{}}
	for len(events) > 0 {
		change := changeFrom(events)
		events = events[len(change):]
		var told []line
		for _, e := range change {
			if l := v.tellRun(e); l.text != "" {
				told = append(told, l)
			}
			if e.GetVersion() == v.character.GetVersion() {
				log.lost[e.GetRunHit().GetSlot()] += e.GetRunHit().GetLost()
				log.blocked[e.GetRunHit().GetSlot()] += e.GetRunHit().GetBlocked()
				log.healed[e.GetRunHealed().GetSlot()] += e.GetRunHealed().GetAmount()
			}
		}
		if len(told) > 0 {
			log.actions = append(log.actions, told)
		}
	}
	slices.Reverse(log.actions)
	log.actions = log.actions[:min(len(log.actions), loggedActions)]
	return log
}

// enemyName numbers an enemy that has a namesake in the fight.
func (v climb) enemyName(slot int32) string {
	enemies := v.fight().GetEnemies()
	if slot < 1 || int(slot) > len(enemies) {
		return "An enemy"
	}
	name := enemies[slot-1].GetEnemy().GetName()
	if slices.ContainsFunc(enemies, func(e *pb.RunEnemy) bool { return e.GetSlot() != slot && e.GetEnemy().GetName() == name }) {
		return fmt.Sprintf("%s\u00a0%d", name, slot)
	}
	return name
}

// does words what a fighter does, given the tone that it has when that is the hero.
func (v climb) does(slot int32, t tone, verb, format string, args ...any) line {
	rest := fmt.Sprintf(format, args...)
	if slot == heroSlot {
		return say(t, "You %s %s.", verb, rest)
	}
	if t == bad {
		return say(good, "%s %ss %s.", v.enemyName(slot), verb, rest)
	}
	return say(plain, "%s %ss %s.", v.enemyName(slot), verb, rest)
}

func (v climb) tellRun(e *pb.Event) line {
	switch kind := e.GetKind().(type) {
	case *pb.Event_RunActBegan:
		return say(notable, "Act %d: %s.", kind.RunActBegan.GetAct(), kind.RunActBegan.GetName().GetName())
	case *pb.Event_CalledOff:
		return calledOff
	case *pb.Event_ParcelChanged:
		return tellParcel(kind.ParcelChanged)
	case *pb.Event_RelicLost:
		return say(bad, "You lose %s.", v.runArt.relics.name(kind.RelicLost.GetRelicId()))
	case *pb.Event_RelicGained:
		return say(notable, "You gain %s.", v.runArt.relics.name(kind.RelicGained.GetRelicId()))
	case *pb.Event_RelicFired:
		return say(flavour, "%s stirs.", v.runArt.relics.name(kind.RelicFired.GetRelicId()))
	case *pb.Event_RunGoldChanged:
		if kind.RunGoldChanged.GetCause() == pb.Cause_CAUSE_START {
			return line{}
		}
		if change := kind.RunGoldChanged.GetChange(); change < 0 {
			return say(plain, "You part with %d gold.", -change)
		}
		return say(good, "You gain %d gold.", kind.RunGoldChanged.GetChange())
	case *pb.Event_DeckChanged:
		name := v.runArt.cards.name(kind.DeckChanged.GetCardId())
		return map[pb.DeckChange]line{
			pb.DeckChange_DECK_CHANGE_ADDED:    say(plain, "%s joins your deck.", name),
			pb.DeckChange_DECK_CHANGE_REMOVED:  say(plain, "%s leaves your deck.", name),
			pb.DeckChange_DECK_CHANGE_UPGRADED: say(good, "%s is upgraded.", name),
		}[kind.DeckChanged.GetChange()]
	case *pb.Event_RunHit:
		return v.tellHit(kind.RunHit)
	case *pb.Event_RunHealed:
		if healed := kind.RunHealed; healed.GetAmount() > 0 {
			return v.does(healed.GetSlot(), good, "regain", "%d HP", healed.GetAmount())
		}
	case *pb.Event_TriggerLimitReached:
		return say(quiet, "Your relics have set each other off enough, and fall still.")
	}
	return v.tellRunFight(e)
}

func (v climb) tellRunFight(e *pb.Event) line {
	switch kind := e.GetKind().(type) {
	case *pb.Event_TurnBegan:
		return say(notable, "Turn %d begins.", kind.TurnBegan.GetTurn())
	case *pb.Event_CardPlayed:
		return say(plain, "You play %s.", v.runArt.cards.name(kind.CardPlayed.GetCardId()))
	case *pb.Event_EnemyMoved:
		return v.does(kind.EnemyMoved.GetSlot(), plain, "use", "%s", spelled(kind.EnemyMoved.GetMoveId()))
	case *pb.Event_RunBlocked:
		return v.does(kind.RunBlocked.GetSlot(), good, "gain", "%d block", kind.RunBlocked.GetAmount())
	case *pb.Event_RunStatusChanged:
		s := kind.RunStatusChanged
		name := v.runArt.statuses.name(s.GetStatusId())
		if s.GetChange() > 0 {
			return v.does(s.GetSlot(), plain, "gain", "%d %s", s.GetChange(), name)
		}
		return v.does(s.GetSlot(), quiet, "lose", "%d %s", -s.GetChange(), name)
	case *pb.Event_RunDied:
		return say(notable, "%s falls.", v.enemyName(kind.RunDied.GetSlot()))
	case *pb.Event_PileShuffled:
		return say(quiet, "You shuffle your discards.")
	case *pb.Event_CardsMoved:
		return v.tellCards(kind.CardsMoved)
	}
	return line{}
}

func (v climb) tellHit(hit *pb.RunHit) line {
	switch {
	case hit.GetBlocked() == 0:
		return v.does(hit.GetSlot(), bad, "lose", "%d HP", hit.GetLost())
	case hit.GetLost() == 0:
		return v.does(hit.GetSlot(), good, "block", "%d", hit.GetBlocked())
	}
	return v.does(hit.GetSlot(), bad, "lose", "%d HP (%d blocked)", hit.GetLost(), hit.GetBlocked())
}

// tellCards leaves out plain draws and discards, which the hand shows.
func (v climb) tellCards(moved *pb.CardsMoved) line {
	var cards []*pb.Named
	for _, id := range moved.GetCardIds() {
		cards = append(cards, &pb.Named{Name: v.runArt.cards.name(id)})
	}
	switch {
	case moved.GetCreated():
		return say(plain, "Into your %s: %s.", pileNames[moved.GetTo()], lineup(cards))
	case moved.GetTo() == contentv1.Pile_PILE_EXHAUST:
		return say(quiet, "Exhausted: %s.", lineup(cards))
	}
	return line{}
}

var pileNames = map[contentv1.Pile]string{
	contentv1.Pile_PILE_HAND: "hand", contentv1.Pile_PILE_DRAW: "draw pile",
	contentv1.Pile_PILE_DISCARD: "discard pile", contentv1.Pile_PILE_EXHAUST: "exhaust pile",
}

// tellRunEnd is all that a realm's chronicle says of a run.
func tellRunEnd(ended *pb.RunEnded) line {
	if ended.GetResult() == pb.RunResult_RUN_RESULT_WON {
		return say(good, "Your run is won, on floor %d.", ended.GetFloor())
	}
	return say(plain, "Your run ends on floor %d.", ended.GetFloor())
}
