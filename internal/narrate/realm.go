package narrate

import (
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// Realm tells an event outside the rounds of a fight.
func (c *Teller) Realm(e *pb.Event) Line {
	switch kind := e.GetKind().(type) {
	case *pb.Event_TravelStarted:
		return say(Plain, "You set out for %s.", c.locations.name(kind.TravelStarted.GetToLocationId()))
	case *pb.Event_Arrived:
		if kind.Arrived.GetFirstVisit() {
			return say(Notable, "You discover %s.", c.locations.name(kind.Arrived.GetLocationId()))
		}
		return say(Plain, "You reach %s.", c.locations.name(kind.Arrived.GetLocationId()))
	case *pb.Event_Relocated:
		return say(Notable, "You wake at %s.", c.locations.name(kind.Relocated.GetLocationId()))
	case *pb.Event_FightEnded:
		end := Ending(kind.FightEnded.GetOutcome())
		return say(end.Tone, "%s: %s.", end.Text, c.encounters.name(kind.FightEnded.GetEncounterId()))
	case *pb.Event_CalledOff:
		return calledOff
	case *pb.Event_NameChanged:
		return say(Notable, "The game's keepers have given you another name.")
	case *pb.Event_ParcelChanged:
		return tellParcel(kind.ParcelChanged)
	case *pb.Event_RunEnded:
		return tellRunEnd(kind.RunEnded)
	case *pb.Event_StoryFinished:
		return tellStoryFinish(kind.StoryFinished)
	case *pb.Event_Healed:
		if kind.Healed.GetTarget().GetSlot() == heroSlot {
			return say(Good, "You regain %d HP.", kind.Healed.GetAmount())
		}
	case *pb.Event_ItemChanged:
		return c.tellItem(kind.ItemChanged)
	case *pb.Event_LootLeft:
		left := kind.LootLeft
		if left.GetLost() {
			return say(Bad, "You leave %s behind.", c.Some(left.GetItemId(), left.GetQuantity()))
		}
		return say(Notable, "You have no room for %s.", c.Some(left.GetItemId(), left.GetQuantity()))
	case *pb.Event_EquipmentChanged:
		if id := kind.EquipmentChanged.GetItemId(); id != "" {
			return say(Plain, "You equip %s.", c.items.name(id))
		}
		return say(Plain, "You take off %s.", c.items.name(kind.EquipmentChanged.GetPreviousItemId()))
	}
	return c.tellStory(e)
}

func (c *Teller) tellItem(changed *pb.ItemChanged) Line {
	items := c.Some(changed.GetItemId(), max(changed.GetChange(), -changed.GetChange()))
	switch cause := changed.GetCause(); {
	case cause == pb.Cause_CAUSE_START:
		return Line{}
	case cause == pb.Cause_CAUSE_USED:
		return say(Plain, "You use %s.", items)
	case cause == pb.Cause_CAUSE_DISCARDED:
		return say(Plain, "You discard %s.", items)
	case cause == pb.Cause_CAUSE_SOLD:
		return say(Plain, "You sell %s.", items)
	case cause == pb.Cause_CAUSE_BOUGHT && changed.GetChange() > 0:
		return say(Good, "You buy %s.", items)
	case cause != pb.Cause_CAUSE_DEFEAT && cause != pb.Cause_CAUSE_REVERSAL && changed.GetChange() < 0:
		return say(Plain, "You hand over %s.", items)
	case cause == pb.Cause_CAUSE_QUEST, cause == pb.Cause_CAUSE_STORY, cause == pb.Cause_CAUSE_GRANT, cause == pb.Cause_CAUSE_HOSTED:
		return say(Good, "You receive %s.", items)
	case changed.GetChange() < 0:
		return say(Bad, "You lose %s.", items)
	}
	return say(Good, "You take %s.", items)
}

func tellParcel(changed *pb.ParcelChanged) Line {
	text := map[pb.ParcelChange]string{
		pb.ParcelChange_PARCEL_CHANGE_HELD:       "A parcel waits in your inbox",
		pb.ParcelChange_PARCEL_CHANGE_DELIVERED:  "You open a parcel",
		pb.ParcelChange_PARCEL_CHANGE_WITHDRAWN:  "A parcel is withdrawn from your inbox",
		pb.ParcelChange_PARCEL_CHANGE_TAKEN_BACK: "Some goods are taken back",
	}[changed.GetChange()]
	if changed.GetMessage() != "" {
		return say(Notable, "%s: “%s”", text, changed.GetMessage())
	}
	return say(Notable, "%s.", text)
}

func tellStoryFinish(finished *pb.StoryFinished) Line {
	if finished.GetEndingId() == "" {
		return say(Plain, "You leave the tale unfinished.")
	}
	return say(Good, "You see the tale to its end.")
}

var calledOff = say(Notable, "The game's keepers have called off what you were doing.")

// Ending is a word or two for how a fight ended.
func Ending(outcome pb.Outcome) Line {
	switch outcome {
	case pb.Outcome_OUTCOME_VICTORY:
		return Line{"Victory", Good}
	case pb.Outcome_OUTCOME_DEFEAT:
		return Line{"Defeat", Bad}
	case pb.Outcome_OUTCOME_CALLED_OFF:
		return Line{"Called off", Plain}
	default:
		return Line{"Escaped", Plain}
	}
}

// Some names a number of one of the realm's items.
func (c *Teller) Some(itemID string, n int32) string { return words.Times(c.items.name(itemID), n) }
