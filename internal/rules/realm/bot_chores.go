package realm

import (
	"cmp"
	"slices"
	"time"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/script"
	"github.com/waystone-games/waystone/internal/rules/sorted"
)

// hearings bounds how often the bot picks one choice, in case that does less than it seems to.
const hearings = 3

// tidy returns the next thing to do about what the hero carries and what waits, or nil.
func (b *bot) tidy(h hero) engine.Action {
	for it := range h.known(h.GetCarried()) {
		if it.GetEquipment() != nil && b.improvement(h, it) > 0 {
			if equip := (&pb.EquipItemRequest{ItemId: it.GetId()}); h.may(equip) {
				return equip
			}
		}
		if effects := it.GetConsumable().GetEffects(); len(effects) > 0 && b.wants.spare(h, it.GetId()) > 0 {
			if gains, _ := b.weigh(h, effects); gains && h.useful(it) {
				return &pb.UseItemRequest{ItemId: it.GetId()}
			}
		}
	}
	for it := range h.known(h.GetWaiting()) {
		if h.room(it) > 0 {
			return &pb.ClaimLootRequest{}
		}
		if b.wants.lacks(h, it) || b.improvement(h, it) > 0 {
			if action := b.makeRoom(h, it); action != nil {
				return action
			}
		}
	}
	return nil
}

// makeRoom throws away the cheapest of what is in an item's way.
func (b *bot) makeRoom(h hero, wanted *item) engine.Action {
	var cheapest *item
	for it := range h.known(h.GetCarried()) {
		if it != wanted && it.category == wanted.category && it.bulky() == wanted.bulky() && b.wants.spare(h, it.GetId()) > 0 && (cheapest == nil || it.GetPrice() < cheapest.GetPrice()) {
			cheapest = it
		}
	}
	if cheapest == nil {
		return nil
	}
	return &pb.DiscardItemRequest{ItemId: cheapest.GetId()}
}

// calling returns business with an NPC that is worth a journey, or nil. It does not ask where the
// hero stands.
func (b *bot) calling(h hero, n *npc) engine.Action {
	return b.callings.of(n, func() engine.Action {
		if action := b.business(h, n); action != nil {
			return action
		}
		return b.purchase(h, n)
	})
}

func (b *bot) business(h hero, n *npc) engine.Action {
	for e := range h.errands() {
		if e.quest.receiver == n && h.ready(e) {
			return &pb.CompleteQuestRequest{QuestId: e.GetQuest()}
		}
		if e.step().GetTalk() == n.GetId() {
			return &pb.TalkRequest{NpcId: n.GetId()}
		}
	}
	for _, q := range n.quests {
		if q.giver == n && !sorted.Has(h.GetDone(), q.GetId()) && h.offered(q) {
			return &pb.AcceptQuestRequest{QuestId: q.GetId()}
		}
	}
	if n.dialog != nil {
		if choice, _ := b.lead(h, n.dialog, n.dialog.Opening.GetId()); choice != nil {
			return &pb.TalkRequest{NpcId: n.GetId()}
		}
	}
	return nil
}

func (b *bot) purchase(h hero, n *npc) engine.Action {
	var best *contentv1.ShopOffer
	var most int64
	for _, offer := range n.shop.GetOffers() {
		it := h.items[offer.GetItem()]
		worth := b.improvement(h, it)
		if b.wants.lacks(h, it) && len(offer.GetMaterials()) == 0 {
			worth = max(worth, 1)
		} else if h.owned(it.GetId()) > 0 {
			continue
		}
		if worth <= 0 || h.mayBuy(n.shop, offer, 1) != nil {
			continue
		}
		if worth = b.skill.fancies(worth); worth > most {
			best, most = offer, worth
		}
	}
	if best == nil {
		return nil
	}
	return &pb.BuyItemRequest{NpcId: n.GetId(), OfferId: best.GetId()}
}

// passing returns business that is worth doing while the hero is there, or nil.
func (b *bot) passing(h hero, n *npc) engine.Action {
	for _, q := range n.quests {
		if fights, taken := b.retaken[q.GetId()]; q.giver == n && h.offered(q) && (!taken || fights < b.fights) {
			return &pb.AcceptQuestRequest{QuestId: q.GetId()}
		}
	}
	if action := b.unload(h, n); action != nil && h.may(action) {
		return action
	}
	var held int32
	for _, supply := range h.supplies() {
		held += supply.GetCount()
	}
	for _, offer := range slices.Backward(n.shop.GetOffers()) {
		if held < b.skill.potions() && h.items[offer.GetItem()].healsInFight() && len(offer.GetMaterials()) == 0 && h.askFor(offer) <= h.GetCoin()/3 && h.mayBuy(n.shop, offer, 1) == nil {
			return &pb.BuyItemRequest{NpcId: n.GetId(), OfferId: offer.GetId()}
		}
	}
	whole, resting := h.recoveredAt()
	if hp, price := h.healing(n); n.GetHealer() != nil && hp > 0 && price <= h.GetCoin()/10 && (!resting || whole-h.now > time.Minute.Milliseconds()) {
		return &pb.BuyHealingRequest{NpcId: n.GetId()}
	}
	return nil
}

// unload returns a trade of what the bot has no use for, or nil.
func (b *bot) unload(h hero, n *npc) engine.Action {
	return b.unloads.of(n, func() engine.Action { return b.surplus(h, n) })
}

func (b *bot) surplus(h hero, n *npc) engine.Action {
	for _, rate := range n.GetExchange() {
		if lots := b.wants.spare(h, rate.GetItem()) / rate.GetQuantity(); lots > 0 {
			return &pb.ExchangeMaterialsRequest{NpcId: n.GetId(), ItemId: rate.GetItem(), Lots: lots}
		}
	}
	if n.shop == nil {
		return nil
	}
	for it := range h.known(h.GetCarried()) {
		junk := (it.GetEquipment() != nil && b.improvement(h, it) <= 0) || (it.category != nil && len(it.takers) == 0)
		if !junk {
			continue
		}
		if spare := b.wants.spare(h, it.GetId()); spare > 0 && h.bidFor(it) > 0 {
			return &pb.SellItemRequest{NpcId: n.GetId(), ItemId: it.GetId(), Quantity: spare}
		}
	}
	return nil
}

// answer picks the choice that leads to something new, or walks away.
func (b *bot) answer(h hero) engine.Action {
	_, dialog := h.dialogue()
	first, goal := b.lead(h, dialog, h.GetStory().GetNode())
	if first == nil {
		return &pb.EndTalkRequest{}
	}
	if first == goal {
		b.heard[goal]++
	}
	return &pb.PickChoiceRequest{ChoiceId: first.GetId()}
}

// lead finds the nearest choice that would do something new, and the first step towards it.
func (b *bot) lead(h hero, d *script.Dialog, from string) (first, goal *contentv1.Choice) {
	runner := stage{hero: h}.runner()
	firstSteps := map[string]*contentv1.Choice{from: nil}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		for _, option := range runner.Options(d, queue[0]) {
			if option.Spent {
				continue
			}
			gains, next := b.weigh(h, option.GetSteps())
			first := cmp.Or(firstSteps[queue[0]], option.Choice)
			if (gains || option.GetOnce()) && b.heard[option.Choice] < hearings {
				return first, option.Choice
			}
			if _, seen := firstSteps[next]; !seen && next != "" && !gains && onlyTalk(runner, option.GetSteps()) {
				firstSteps[next], queue = first, append(queue, next)
			}
		}
	}
	return nil, nil
}

// onlyTalk reports whether effects would only talk, so that passing through them changes nothing.
func onlyTalk(runner script.Runner, effects []*contentv1.Effect) bool {
	talk := true
	runner.Trace(effects, func(e *contentv1.Effect) {
		talk = talk && (e.GetSay() != nil || script.Leaves(e) || sorted.Has(runner.Story.GetFlags(), e.GetSetFlag()))
	})
	return talk
}

// weigh reports whether effects would bring the story on, and the node that they would go to.
func (b *bot) weigh(h hero, effects []*contentv1.Effect) (gains bool, next string) {
	h.trace(effects, func(e *contentv1.Effect) {
		switch kind := e.GetKind().(type) {
		case *contentv1.Effect_SetFlag:
			gains = gains || !sorted.Has(b.flags, kind.SetFlag)
		case *contentv1.Effect_StartQuest:
			gains = gains || h.questIs(h.quests[kind.StartQuest], contentv1.QuestState_QUEST_STATE_UNSTARTED)
		case *contentv1.Effect_Discover:
			gains = gains || !h.discovered(kind.Discover)
		case *contentv1.Effect_Give:
			gains = gains || b.wants.lacks(h, h.items[kind.Give.GetItem()])
		case *contentv1.Effect_GotoNode, *contentv1.Effect_EndDialog:
			next = e.GetGotoNode()
		}
	})
	return gains, next
}
