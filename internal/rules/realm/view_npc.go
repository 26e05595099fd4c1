package realm

import (
	"cmp"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// NPCs returns those that the hero can deal with now, by id, from the first after the one given.
func NPCs(t *engine.Turn, after string, limit int) (views []*pb.Npc, err error) {
	g, err := engine.GameOf[*game](t)
	if err != nil {
		return nil, err
	}
	h := g.hero(t)
	for _, n := range h.company() {
		if n.GetId() > after && len(views) < limit {
			views = append(views, h.npcView(n))
		}
	}
	return views, nil
}

// NPC returns one of them.
func NPC(t *engine.Turn, id string) (*pb.Npc, error) {
	g, err := engine.GameOf[*game](t)
	if err != nil {
		return nil, err
	}
	h := g.hero(t)
	n, err := h.meet(id)
	if err != nil {
		return nil, err
	}
	return h.npcView(n), nil
}

func (h hero) npcView(n *npc) *pb.Npc {
	view := &pb.Npc{Npc: h.named(n), HasDialogue: n.dialog != nil}
	if lines := n.GetLines(); len(lines) > 0 {
		view.Greeting = h.turn.Say(lines[(int(tally.Count(h.GetChats(), n.GetId()))+len(h.GetDone()))%len(lines)])
	}
	for e := range h.errands() {
		view.QuestGoal = view.GetQuestGoal() || e.step().GetTalk() == n.GetId()
	}
	for _, q := range n.quests {
		if _, active := h.errand(q.GetId()); (active && q.receiver == n) || (q.giver == n && h.offered(q)) {
			view.Quests = append(view.Quests, h.questView(q, !active))
		}
	}
	if n.shop != nil {
		view.Shop = h.shopView(n.shop)
	}
	if len(n.GetExchange()) > 0 {
		view.Exchange = h.exchangeView(n)
	}
	if n.GetHealer() != nil {
		hp, price := h.healing(n)
		view.Healer = &pb.Healer{Hp: hp, Coin: price}
	}
	return view
}

func (h hero) shopView(shop *contentv1.Shop) *pb.Shop {
	view := &pb.Shop{Shop: h.named(shop)}
	for _, offer := range shop.GetOffers() {
		goods := h.items[offer.GetItem()]
		shown := &pb.ShopOffer{Id: offer.GetId(), Goods: h.stack(goods, offer.GetQuantity()), Coin: h.askFor(offer), Refusal: fault.ReasonOf(h.mayBuy(shop, offer, 1))}
		for _, cost := range offer.GetMaterials() {
			shown.Materials = append(shown.Materials, h.stack(h.items[cost.GetItem()], cost.GetQuantity()))
		}
		if offer.GetLimit() > 0 {
			shown.PurchasesLeft = new(h.purchasesLeft(shop, offer))
		}
		if shown.GetRefusal() == pb.Reason_REASON_OFFER_LOCKED {
			shown.LockedLine, shown.NeededRank = h.turn.Say(offer.GetLockedLine()), h.neededRank(offer.GetCondition())
		}
		if goods.GetEquipment() != nil {
			shown.Change = h.gain(goods).view()
		}
		view.Offers = append(view.Offers, shown)
	}
	for it, n := range h.known(h.GetCarried()) {
		if bid := h.bidFor(it); bid > 0 && !h.turn.Off(saleSwitch, it.GetId()) {
			view.Bids = append(view.Bids, &pb.Bid{Held: h.stack(it, n), Coin: bid})
		}
	}
	return view
}

// unmet returns the plain conditions that keep one from holding, as far as gaining something
// could change that.
func (h hero) unmet(c *contentv1.Condition) (lacking []*contentv1.Condition) {
	if h.holds(c) || c.GetNot() != nil {
		return nil
	}
	parts := cmp.Or(c.GetAll(), c.GetAny())
	if parts == nil {
		return []*contentv1.Condition{c}
	}
	for _, part := range parts.GetConditions() {
		lacking = append(lacking, h.unmet(part)...)
	}
	return lacking
}

func (h hero) neededRank(c *contentv1.Condition) *pb.Named {
	for _, lacking := range h.unmet(c) {
		if rank := h.rankOf(lacking); rank != nil {
			return h.named(rank)
		}
	}
	return nil
}

func (h hero) exchangeView(n *npc) *pb.Exchange {
	view := new(pb.Exchange)
	if n.region != nil {
		view.Reputation = h.reputationView(n.region)
	}
	for _, rate := range n.GetExchange() {
		view.Lots = append(view.Lots, &pb.ExchangeLot{
			Materials:  h.stack(h.items[rate.GetItem()], rate.GetQuantity()),
			Coin:       rate.GetCoin(),
			Reputation: h.reputationFor(rate.GetReputation()),
			Renown:     rate.GetRenown(),
			Held:       tally.Count(h.GetCarried(), rate.GetItem()),
		})
	}
	return view
}

func (h hero) conversationView() *pb.Conversation {
	runner, dialog := h.dialogue()
	node := h.GetStory().GetNode()
	view := &pb.Conversation{Npc: h.named(h.npcs[h.GetTalkingTo()])}
	for _, line := range dialog.Node(node).GetLines() {
		view.Lines = append(view.Lines, &pb.Speech{Speaker: h.named(h.npcs[cmp.Or(line.GetSpeaker(), h.GetTalkingTo())]), Text: h.turn.Say(line.GetText())})
	}
	for _, option := range runner.Options(dialog, node) {
		view.Choices = append(view.Choices, &pb.DialogChoice{Id: option.GetId(), Text: h.turn.Say(option.GetText()), Spent: option.Spent})
	}
	return view
}
