package play

import (
	"fmt"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/narrate"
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

	run := narrate.Run{Teller: v.teller, Enemy: v.enemyName}
	log := runLog{lost: map[int32]int32{}, healed: map[int32]int32{}, blocked: map[int32]int32{}}
	for len(events) > 0 {
		change := changeFrom(events)
		events = events[len(change):]
		var lines []line
		for _, e := range change {
			if l := told(run.Tell(e)); l.text != "" {
				lines = append(lines, l)
			}
			if e.GetVersion() == v.character.GetVersion() {
				log.lost[e.GetRunHit().GetSlot()] += e.GetRunHit().GetLost()
				log.blocked[e.GetRunHit().GetSlot()] += e.GetRunHit().GetBlocked()
				log.healed[e.GetRunHealed().GetSlot()] += e.GetRunHealed().GetAmount()
			}
		}
		if len(lines) > 0 {
			log.actions = append(log.actions, lines)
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
