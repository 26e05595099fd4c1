package play

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

func (c *client) talk(ctx context.Context, f form) (reply, error) {
	return c.site.Npc.Talk(ctx, &pb.TalkRequest{CharacterId: f.characterID, RequestId: f.requestID, NpcId: f.text("npc")})
}

func (c *client) answer(ctx context.Context, f form) (reply, error) {
	return c.site.Npc.PickChoice(ctx, &pb.PickChoiceRequest{CharacterId: f.characterID, RequestId: f.requestID, ChoiceId: f.text("choice")})
}

func (c *client) leave(ctx context.Context, f form) (reply, error) {
	return c.site.Npc.EndTalk(ctx, &pb.EndTalkRequest{CharacterId: f.characterID, RequestId: f.requestID})
}

func (c *client) buy(ctx context.Context, f form) (reply, error) {
	return c.site.Npc.BuyItem(ctx, &pb.BuyItemRequest{
		CharacterId: f.characterID, RequestId: f.requestID, NpcId: f.text("npc"), OfferId: f.text("offer"),
	})
}

func (c *client) sell(ctx context.Context, f form) (reply, error) {
	return c.site.Npc.SellItem(ctx, &pb.SellItemRequest{
		CharacterId: f.characterID, RequestId: f.requestID, NpcId: f.text("npc"), ItemId: f.text("item"), Quantity: f.number("quantity"),
	})
}

func (c *client) exchange(ctx context.Context, f form) (reply, error) {
	return c.site.Npc.ExchangeMaterials(ctx, &pb.ExchangeMaterialsRequest{
		CharacterId: f.characterID, RequestId: f.requestID, NpcId: f.text("npc"), ItemId: f.text("item"), Lots: f.number("lots"),
	})
}

func (c *client) heal(ctx context.Context, f form) (reply, error) {
	return c.site.Npc.BuyHealing(ctx, &pb.BuyHealingRequest{CharacterId: f.characterID, RequestId: f.requestID, NpcId: f.text("npc")})
}

func (c *client) accept(ctx context.Context, f form) (reply, error) {
	return c.site.Npc.AcceptQuest(ctx, &pb.AcceptQuestRequest{CharacterId: f.characterID, RequestId: f.requestID, QuestId: f.text("quest")})
}

func (c *client) complete(ctx context.Context, f form) (reply, error) {
	return c.site.Npc.CompleteQuest(ctx, &pb.CompleteQuestRequest{CharacterId: f.characterID, RequestId: f.requestID, QuestId: f.text("quest")})
}

func (c *client) abandon(ctx context.Context, f form) (reply, error) {
	return c.site.Npc.AbandonQuest(ctx, &pb.AbandonQuestRequest{CharacterId: f.characterID, RequestId: f.requestID, QuestId: f.text("quest")})
}
