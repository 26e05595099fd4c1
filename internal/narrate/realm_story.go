package narrate

import (
	"fmt"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// tellStory words the events of talk, trade, quests and standing.
func (c *Teller) tellStory(e *pb.Event) Line {
	switch kind := e.GetKind().(type) {
	case *pb.Event_CoinChanged:
		return c.tellCoin(kind.CoinChanged)
	case *pb.Event_ReputationChanged:
		r := kind.ReputationChanged
		return tellStanding(c.ReputationGain(r.GetRegionId(), r.GetChange()), r.GetChange(), c.regionRanks[r.GetRegionId()], r.GetRankId())
	case *pb.Event_RenownChanged:
		r := kind.RenownChanged
		return tellStanding(fmt.Sprintf("%+d renown", r.GetChange()), r.GetChange(), c.renownRanks, r.GetRankId())
	case *pb.Event_QuestChanged:
		return c.tellQuest(kind.QuestChanged)
	case *pb.Event_BuffChanged:
		name := c.buffs.name(kind.BuffChanged.GetBuffId())
		if kind.BuffChanged.GetExpireTime() == nil {
			return say(Quiet, "%s wears off.", name)
		}
		return say(Good, "You gain %s.", name)
	case *pb.Event_Discovered:
		return say(Notable, "You hear of %s, and mark it on your map.", c.locations.name(kind.Discovered.GetLocationId()))
	case *pb.Event_Said:
		if id := kind.Said.GetSpeakerId(); id != "" {
			return say(Flavour, "%s: “%s”", c.npcs.name(id), kind.Said.GetText())
		}
		return Line{kind.Said.GetText(), Flavour}
	case *pb.Event_Answered:
		return say(Flavour, "You: “%s”", kind.Answered.GetText())
	case *pb.Event_ItemLacked:
		return say(Bad, "You need %s.", c.Some(kind.ItemLacked.GetItemId(), kind.ItemLacked.GetQuantity()))
	case *pb.Event_StoryEnded:
		return Line{"Your story is told.", Notable}
	}
	return Line{}
}

func (c *Teller) tellCoin(changed *pb.CoinChanged) Line {
	switch change := changed.GetChange(); {
	case changed.GetCause() == pb.Cause_CAUSE_START:
		return Line{}
	case changed.GetCause() == pb.Cause_CAUSE_REVERSAL:
		return say(Bad, "You lose %d %s.", -change, c.coinName)
	case change < 0:
		return say(Plain, "You pay %d %s.", -change, c.coinName)
	default:
		return say(Good, "You receive %d %s.", change, c.coinName)
	}
}

func tellStanding(gain string, change int32, ranks shelf, earnedID string) Line {
	if rank, earned := ranks[earnedID]; earned {
		return say(Notable, "%s. New rank: %s.", gain, rank)
	}
	if change < 0 {
		return say(Bad, "%s.", gain)
	}
	return say(Good, "%s.", gain)
}

func (c *Teller) tellQuest(changed *pb.QuestChanged) Line {
	name := c.quests.name(changed.GetQuestId())
	switch changed.GetChange() {
	case pb.QuestChange_QUEST_CHANGE_STARTED:
		return say(Notable, "Quest begun: %s.", name)
	case pb.QuestChange_QUEST_CHANGE_READY:
		return say(Notable, "%s: every step is done.", name)
	case pb.QuestChange_QUEST_CHANGE_COMPLETED:
		return say(Notable, "Quest complete: %s.", name)
	case pb.QuestChange_QUEST_CHANGE_ABANDONED:
		return say(Plain, "Quest abandoned: %s.", name)
	default:
		if changed.GetKills() > 0 {
			return say(Plain, "%s: %s defeated.", name, words.OutOf(changed.GetKills(), changed.GetKillsNeeded()))
		}
		return say(Plain, "%s: a step is done.", name)
	}
}

// ReputationGain is such as "+5 reputation in Ashmoor".
func (c *Teller) ReputationGain(regionID string, points int32) string {
	return fmt.Sprintf("%+d reputation in %s", points, c.regions.name(regionID))
}
