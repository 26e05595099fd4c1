package realm

import (
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

func (g *game) Legal(t *engine.Turn) []engine.Action {
	h := g.hero(t)
	candidates := []engine.Action{&pb.StartHuntRequest{}, &pb.ClaimLootRequest{}, &pb.EndTalkRequest{}}
	for _, leg := range h.place().legs {
		candidates = append(candidates, &pb.StartTravelRequest{RouteId: leg.GetId()})
	}
	for _, offer := range h.GetHunt().GetOffers() {
		candidates = append(candidates, &pb.StartFightRequest{OfferId: offer.GetId()})
	}
	for _, id := range h.GetWorn() {
		candidates = append(candidates, &pb.UnequipItemRequest{ItemId: id})
	}
	for _, held := range h.GetCarried() {
		id := held.GetId()
		candidates = append(candidates, &pb.EquipItemRequest{ItemId: id}, &pb.UseItemRequest{ItemId: id}, &pb.DiscardItemRequest{ItemId: id})
	}
	if h.GetFight() != nil {
		for _, m := range h.battle().moves() {
			candidates = append(candidates, h.request(m))
		}
	}
	for e := range h.errands() {
		candidates = append(candidates, &pb.CompleteQuestRequest{QuestId: e.GetQuest()}, &pb.AbandonQuestRequest{QuestId: e.GetQuest()})
	}
	for _, choice := range h.dialogs[h.GetStory().GetDialog()].Node(h.GetStory().GetNode()).GetChoices() {
		candidates = append(candidates, &pb.PickChoiceRequest{ChoiceId: choice.GetId()})
	}
	for _, n := range h.company() {
		candidates = append(candidates, h.dealings(n)...)
	}
	return slices.DeleteFunc(candidates, func(a engine.Action) bool { return !h.may(a) })
}

// dealings lists what the hero might ask of an NPC.
func (h hero) dealings(n *npc) []engine.Action {
	id := n.GetId()
	candidates := []engine.Action{&pb.TalkRequest{NpcId: id}, &pb.BuyHealingRequest{NpcId: id}}
	for _, offer := range n.shop.GetOffers() {
		candidates = append(candidates, &pb.BuyItemRequest{NpcId: id, OfferId: offer.GetId()})
	}
	for _, held := range h.GetCarried() {
		candidates = append(candidates, &pb.SellItemRequest{NpcId: id, ItemId: held.GetId()}, &pb.ExchangeMaterialsRequest{NpcId: id, ItemId: held.GetId()})
	}
	for _, q := range n.quests {
		if q.giver == n {
			candidates = append(candidates, &pb.AcceptQuestRequest{QuestId: q.GetId()})
		}
	}
	return candidates
}
