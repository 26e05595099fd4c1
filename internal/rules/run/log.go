package run

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// maxDetails bounds the blows, draws and the like that one action tells of. The view still shows
// where they led.
const maxDetails = 2000

// detailed reports whether there is room for one more of those.
func (c *climber) detailed() bool {
	c.logged++
	return !c.quiet && c.logged <= maxDetails
}

// slotOf gives 0 for the hero.
func (c *climber) slotOf(f *statev1.RunFighter) int32 {
	return int32(slices.Index(c.GetFight().GetEnemies(), f)) + 1
}

// shownSeed is nil unless the player chose the seed.
func (c *climber) shownSeed() *int64 {
	if !c.GetSeeded() {
		return nil
	}
	return new(c.GetSeed())
}

func (c *climber) logStart() {
	if !c.quiet {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_RunStarted{RunStarted: &pb.RunStarted{Act: 1, Seed: c.shownSeed()}}})
	}
}

func (c *climber) logEnd() {
	if !c.quiet {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_RunEnded{RunEnded: &pb.RunEnded{Result: c.GetResult(), Floor: c.GetFloor(), Act: c.GetAct(), Gold: c.GetGold()}}})
	}
}

func (c *climber) logAct(a *act) {
	if !c.quiet {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_RunActBegan{RunActBegan: &pb.RunActBegan{Act: c.GetAct(), Name: c.turn.Named(a)}}})
	}
}

func (c *climber) logTravel(room pb.RoomType) {
	if !c.quiet {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_RunTravelled{RunTravelled: &pb.RunTravelled{Node: c.node(), Type: room, Floor: c.GetFloor()}}})
	}
}

func (c *climber) logRoom() {
	if !c.quiet {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_RunRoomOpened{RunRoomOpened: &pb.RunRoomOpened{Mode: c.GetMode(), Node: c.node(), Floor: c.GetFloor()}}})
	}
}

func (c *climber) logOption() {
	if !c.quiet {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_RunOptionChosen{RunOptionChosen: &pb.RunOptionChosen{EventId: c.GetEvent(), Option: c.GetOption()}}})
	}
}

func (c *climber) logRelic(r *relic) {
	if !c.quiet {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_RelicGained{RelicGained: &pb.RelicGained{RelicId: r.GetId()}}})
	}
}

func (c *climber) logFired(r *relic, on contentv1.Occasion) {
	if !c.quiet {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_RelicFired{RelicFired: &pb.RelicFired{RelicId: r.GetId(), On: on}}})
	}
}

func (c *climber) logGold(change int32, cause pb.Cause, source string) {
	if !c.quiet && change != 0 {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_RunGoldChanged{RunGoldChanged: &pb.RunGoldChanged{Change: change, Balance: c.GetGold(), Cause: cause, SourceId: source}}})
	}
}

func (c *climber) logDeck(change pb.DeckChange, copied *statev1.RunCard) {
	if c.detailed() {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_DeckChanged{DeckChanged: &pb.DeckChanged{Change: change, Uid: copied.GetUid(), CardId: copied.GetId()}}})
	}
}

func (c *climber) logTurn() {
	if !c.quiet {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_TurnBegan{TurnBegan: &pb.TurnBegan{Turn: c.GetFight().GetTurn()}}})
	}
}

func (c *climber) logShuffle() {
	if c.detailed() {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_PileShuffled{PileShuffled: &pb.PileShuffled{}}})
	}
}

func (c *climber) logPlay(copied *statev1.RunCard, target int32) {
	if !c.quiet {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_CardPlayed{CardPlayed: &pb.CardPlayed{Uid: copied.GetUid(), CardId: copied.GetId(), Target: target}}})
	}
}

func (c *climber) logMove(f *statev1.RunFighter, kind *enemy) {
	if !c.quiet {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_EnemyMoved{EnemyMoved: &pb.EnemyMoved{Slot: c.slotOf(f), EnemyId: f.GetEnemy(), MoveId: kind.GetMoves()[f.GetMove()].GetId()}}})
	}
}

func (c *climber) logHit(f *statev1.RunFighter, blocked, lost int32) {
	if c.detailed() {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_RunHit{RunHit: &pb.RunHit{Slot: c.slotOf(f), Blocked: blocked, Lost: lost, Hp: f.GetHp()}}})
	}
}

func (c *climber) logBlock(f *statev1.RunFighter, amount int32) {
	if c.detailed() {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_RunBlocked{RunBlocked: &pb.RunBlocked{Slot: c.slotOf(f), Amount: amount}}})
	}
}

func (c *climber) logHeal(f *statev1.RunFighter, amount int32) {
	if c.detailed() {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_RunHealed{RunHealed: &pb.RunHealed{Slot: c.slotOf(f), Amount: amount, Hp: f.GetHp(), MaxHp: f.GetMaxHp()}}})
	}
}

func (c *climber) logStatus(f *statev1.RunFighter, id string, change, stacks int32) {
	if c.detailed() {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_RunStatusChanged{RunStatusChanged: &pb.RunStatusChanged{Slot: c.slotOf(f), StatusId: id, Change: change, Stacks: stacks}}})
	}
}

func (c *climber) logDeath(f *statev1.RunFighter) {
	if !c.quiet {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_RunDied{RunDied: &pb.RunDied{Slot: c.slotOf(f), EnemyId: f.GetEnemy()}}})
	}
}

func (c *climber) logCards(cards []*statev1.RunCard, to contentv1.Pile, created bool) {
	if len(cards) == 0 || !c.detailed() {
		return
	}
	moved := &pb.CardsMoved{To: to, Created: created}
	for _, copied := range cards {
		moved.Uids, moved.CardIds = append(moved.Uids, copied.GetUid()), append(moved.CardIds, copied.GetId())
	}
	c.turn.Emit(&pb.Event{Kind: &pb.Event_CardsMoved{CardsMoved: moved}})
}

func (c *climber) logLimit() {
	if !c.quiet && !c.limited {
		c.turn.Emit(&pb.Event{Kind: &pb.Event_TriggerLimitReached{TriggerLimitReached: &pb.TriggerLimitReached{}}})
	}
	c.limited = true
}
