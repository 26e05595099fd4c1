package play

import (
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// chronicle tells events in order, and leaves out the rounds of fights.
func (c *catalog) chronicle(events []*pb.Event) []line {
	var lines []line
	var inFight bool
	for _, e := range events {
		switch {
		case startsFight(e), e.GetActed() != nil:
			inFight = true
		case endsFight(e):
			inFight = false
		}
		if l := c.tell(e); l.text != "" && !inFight {
			lines = append(lines, l)
		}
	}
	return lines
}

func (c *catalog) tell(e *pb.Event) line {
	switch kind := e.GetKind().(type) {
	case *pb.Event_TravelStarted:
		return say(plain, "You set out for %s.", c.locations.get(kind.TravelStarted.GetToLocationId()).name)
	case *pb.Event_Arrived:
		if kind.Arrived.GetFirstVisit() {
			return say(notable, "You discover %s.", c.locations.get(kind.Arrived.GetLocationId()).name)
		}
		return say(plain, "You reach %s.", c.locations.get(kind.Arrived.GetLocationId()).name)
	case *pb.Event_Relocated:
		return say(notable, "You wake at %s.", c.locations.get(kind.Relocated.GetLocationId()).name)
	case *pb.Event_FightEnded:
		end := endingOf(kind.FightEnded.GetOutcome())
		return say(end.tone, "%s: %s.", end.heading, c.encounters.get(kind.FightEnded.GetEncounterId()).name)
	case *pb.Event_CalledOff:
		return calledOff
	case *pb.Event_ParcelChanged:
		return tellParcel(kind.ParcelChanged)
	case *pb.Event_RunEnded:
		return tellRunEnd(kind.RunEnded)
	case *pb.Event_StoryFinished:
		return tellStoryFinish(kind.StoryFinished)
	case *pb.Event_Healed:
		if kind.Healed.GetTarget().GetSlot() == heroSlot {
			return say(good, "You regain %d HP.", kind.Healed.GetAmount())
		}
	case *pb.Event_ItemChanged:
		return c.tellItem(kind.ItemChanged)
	case *pb.Event_LootLeft:
		left := kind.LootLeft
		if left.GetLost() {
			return say(bad, "You leave %s behind.", c.some(left.GetItemId(), left.GetQuantity()))
		}
		return say(notable, "You have no room for %s.", c.some(left.GetItemId(), left.GetQuantity()))
	case *pb.Event_EquipmentChanged:
		if id := kind.EquipmentChanged.GetItemId(); id != "" {
			return say(plain, "You equip %s.", c.items.get(id).name)
		}
		return say(plain, "You take off %s.", c.items.get(kind.EquipmentChanged.GetPreviousItemId()).name)
	}
	return c.tellStory(e)
}

func (c *catalog) tellItem(changed *pb.ItemChanged) line {
	items := c.some(changed.GetItemId(), max(changed.GetChange(), -changed.GetChange()))
	switch cause := changed.GetCause(); {
	case cause == pb.Cause_CAUSE_START:
		return line{}
	case cause == pb.Cause_CAUSE_USED:
		return say(plain, "You use %s.", items)
	case cause == pb.Cause_CAUSE_DISCARDED:
		return say(plain, "You discard %s.", items)
	case cause == pb.Cause_CAUSE_SOLD:
		return say(plain, "You sell %s.", items)
	case cause == pb.Cause_CAUSE_BOUGHT && changed.GetChange() > 0:
		return say(good, "You buy %s.", items)
	case cause != pb.Cause_CAUSE_DEFEAT && cause != pb.Cause_CAUSE_REVERSAL && changed.GetChange() < 0:
		return say(plain, "You hand over %s.", items)
	case cause == pb.Cause_CAUSE_QUEST, cause == pb.Cause_CAUSE_STORY, cause == pb.Cause_CAUSE_GRANT, cause == pb.Cause_CAUSE_HOSTED:
		return say(good, "You receive %s.", items)
	case changed.GetChange() < 0:
		return say(bad, "You lose %s.", items)
	}
	return say(good, "You take %s.", items)
}

func (c *catalog) some(itemID string, n int32) string { return times(c.items.get(itemID).name, n) }

var calledOff = say(notable, "The game's keepers have called off what you were doing.")
