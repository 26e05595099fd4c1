package play

import (
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// tellStory words the events of talk, trade, quests and standing.
func (c *catalog) tellStory(e *pb.Event) line {
	switch kind := e.GetKind().(type) {
	case *pb.Event_CoinChanged:
		return c.tellCoin(kind.CoinChanged)
	case *pb.Event_ReputationChanged:
		r := kind.ReputationChanged
		return tellStanding(c.reputationGain(r.GetRegionId(), r.GetChange()), r.GetChange(), c.regions.get(r.GetRegionId()).doc.GetRanks(), r.GetRankId())
	case *pb.Event_RenownChanged:
		r := kind.RenownChanged
		return tellStanding(stat{"renown", r.GetChange()}.signed(), r.GetChange(), c.renownRanks, r.GetRankId())
	case *pb.Event_QuestChanged:
		return c.tellQuest(kind.QuestChanged)
	case *pb.Event_BuffChanged:
		name := c.buffs.get(kind.BuffChanged.GetBuffId()).name
		if kind.BuffChanged.GetExpireTime() == nil {
			return say(quiet, "%s wears off.", name)
		}
		return say(good, "You gain %s.", name)
	case *pb.Event_Discovered:
		return say(notable, "You hear of %s, and mark it on your map.", c.locations.get(kind.Discovered.GetLocationId()).name)
	case *pb.Event_Said:
		if id := kind.Said.GetSpeakerId(); id != "" {
			return say(flavour, "%s: “%s”", c.npcs.get(id).name, kind.Said.GetText())
		}
		return line{kind.Said.GetText(), flavour}
	case *pb.Event_Answered:
		return say(flavour, "You: “%s”", kind.Answered.GetText())
	case *pb.Event_ItemLacked:
		return say(bad, "You need %s.", c.some(kind.ItemLacked.GetItemId(), kind.ItemLacked.GetQuantity()))
	case *pb.Event_StoryEnded:
		return line{"Your story is told.", notable}
	}
	return line{}
}

func (c *catalog) tellCoin(changed *pb.CoinChanged) line {
	switch change := changed.GetChange(); {
	case changed.GetCause() == pb.Cause_CAUSE_START:
		return line{}
	case changed.GetCause() == pb.Cause_CAUSE_REVERSAL:
		return say(bad, "You lose %d %s.", -change, c.coinName)
	case change < 0:
		return say(plain, "You pay %d %s.", -change, c.coinName)
	default:
		return say(good, "You receive %d %s.", change, c.coinName)
	}
}

func tellStanding(gain string, change int32, ranks []*contentv1.Rank, earnedID string) line {
	for _, rank := range ranks {
		if rank.GetId() == earnedID {
			return say(notable, "%s. New rank: %s.", gain, rank.GetName().GetText())
		}
	}
	if change < 0 {
		return say(bad, "%s.", gain)
	}
	return say(good, "%s.", gain)
}

func (c *catalog) tellQuest(changed *pb.QuestChanged) line {
	name := c.quests.get(changed.GetQuestId()).name
	switch changed.GetChange() {
	case pb.QuestChange_QUEST_CHANGE_STARTED:
		return say(notable, "Quest begun: %s.", name)
	case pb.QuestChange_QUEST_CHANGE_READY:
		return say(notable, "%s: every step is done.", name)
	case pb.QuestChange_QUEST_CHANGE_COMPLETED:
		return say(notable, "Quest complete: %s.", name)
	case pb.QuestChange_QUEST_CHANGE_ABANDONED:
		return say(plain, "Quest abandoned: %s.", name)
	default:
		if changed.GetKills() > 0 {
			return say(plain, "%s: %s defeated.", name, outOf(changed.GetKills(), changed.GetKillsNeeded()))
		}
		return say(plain, "%s: a step is done.", name)
	}
}
