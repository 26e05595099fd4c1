package realm

import (
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/sorted"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

func (h hero) choices() []*pb.HoldingChoices {
	return []*pb.HoldingChoices{
		engine.Choices(itemCollection, "Gear and items", h.source.GetItems(), engine.NameIn[*contentv1.Item](h.turn)),
		engine.Choices("realm/flags", "Flags", h.source.GetFlags(), (*contentv1.Flag).GetId),
		engine.Choices(questCollection, "Quests done", h.source.GetQuests(), engine.NameIn[*contentv1.Quest](h.turn)),
		engine.Choices(buffCollection, "Buffs", h.source.GetBuffs(), engine.NameIn[*contentv1.Buff](h.turn)),
	}
}

func (h hero) equipWith(kit *pb.PreviewHero) {
	if kit != nil && kit.Money != nil {
		h.Coin = kit.GetMoney()
	}
	for _, it := range engine.Held(kit, itemCollection, h.items) {
		h.hold(it)
	}
	for _, flag := range engine.Held(kit, "realm/flags", engine.Index(h.source.GetFlags(), itself)) {
		sorted.Add(&h.Story.Flags, flag.GetId())
	}
	for _, q := range engine.Held(kit, questCollection, h.quests) {
		sorted.Add(&h.Done, q.GetId())
	}
	for _, b := range engine.Held(kit, buffCollection, h.buffs) {
		h.grantBuff(b)
	}
	h.Hp = h.maxHP()
}

// hold gives the hero an item, room or no room, and puts it on if it can be worn.
func (h hero) hold(it *item) {
	tally.Add(&h.Carried, it.GetId(), 1)
	attempt(h.planEquip(it.GetId()))
	h.Hp = h.maxHP()
}

// fulfil gives the hero what a condition asks for. It takes nothing away, so a "not" may still fail.
func (h hero) fulfil(c *contentv1.Condition) {
	if h.holds(c) {
		return
	}
	switch kind := c.GetKind().(type) {
	case *contentv1.Condition_All:
		for _, part := range kind.All.GetConditions() {
			h.fulfil(part)
		}
	case *contentv1.Condition_Any:
		for _, part := range kind.Any.GetConditions() {
			if h.fulfil(part); h.holds(c) {
				break
			}
		}
	case *contentv1.Condition_Flag:
		sorted.Add(&h.Story.Flags, kind.Flag)
	case *contentv1.Condition_HasItem:
		tally.Set(&h.Carried, kind.HasItem.GetItem(), kind.HasItem.GetQuantity())
	case *contentv1.Condition_Reputation:
		tally.Set(&h.Reputation, kind.Reputation.GetRegion(), h.rankOf(c).GetThreshold())
	case *contentv1.Condition_Renown:
		h.Renown = h.rankOf(c).GetThreshold()
	case *contentv1.Condition_Defeated:
		tally.Set(&h.Kills, kind.Defeated.GetMonster(), kind.Defeated.GetCount())
	case *contentv1.Condition_Coin:
		h.Coin = kind.Coin
	case *contentv1.Condition_Discovered:
		sorted.Add(&h.Rumored, kind.Discovered)
	case *contentv1.Condition_Quest:
		switch q := h.quests[kind.Quest.GetId()]; kind.Quest.GetState() {
		case contentv1.QuestState_QUEST_STATE_DONE:
			sorted.Add(&h.Done, q.GetId())
		case contentv1.QuestState_QUEST_STATE_ACTIVE, contentv1.QuestState_QUEST_STATE_READY:
			if h.mayBegin(q) {
				h.beginQuest(q, nil)
			}
		default:
		}
	}
}
