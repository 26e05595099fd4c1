// Package realm is the rules of the persistent RPG: travel, hunts, fights, loot, trade and quests.
// Content, time and chance arrive in an [engine.Turn], so the server, bots and a replay always
// agree. No rule names a content id.
package realm

import (
	"cmp"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// hero is a character's realm state during one turn, with all that the rules need at hand.
type hero struct {
	*statev1.Hero
	*game
	turn *engine.Turn
	// now is the turn's time in Unix milliseconds, as state stores it.
	now int64
	// origin is the source that the events of items and coin name, along with their cause.
	origin string
}

func (g *game) hero(t *engine.Turn) hero {
	return hero{t.State.GetRealm(), g, t, t.Now.UnixMilli(), ""}
}

// owing returns the same hero, whose gains and losses are put down to a source.
func (h hero) owing(source string) hero {
	h.origin = source
	return h
}

func (g *game) Adopt(t *engine.Turn) {
	if t.State.GetRealm() == nil {
		t.State.Realm = &statev1.Hero{RegeneratedAt: t.Now.UnixMilli(), Story: new(statev1.Story)}
		g.hero(t).begin()
		return
	}
	h := g.hero(t)
	if h.place() == nil {
		h.wakeAt(g.settings.start)
	}
	h.refit()
	h.conclude()
}

func (h hero) begin() {
	h.addCoin(int64(h.settings.GetStartingCoin()), pb.Cause_CAUSE_START)
	// Bags come first, so that they can hold the rest.
	gifts := slices.Clone(h.settings.GetStartingItems())
	capacity := func(gift *contentv1.ItemAmount) int32 { return h.items[gift.GetItem()].GetBag().GetCapacity() }
	slices.SortStableFunc(gifts, func(a, b *contentv1.ItemAmount) int { return cmp.Compare(capacity(b), capacity(a)) })
	for _, gift := range gifts {
		it, quantity := h.items[gift.GetItem()], gift.GetQuantity()
		if gear := it.GetEquipment(); gear != nil && h.wornIn(gear.GetSlot()) == nil {
			h.Worn = append(h.Worn, it.GetId())
			h.emitItem(it, 1, pb.Cause_CAUSE_START)
			quantity--
		}
		h.receive(it, quantity, pb.Cause_CAUSE_START)
	}
	h.Hp = h.maxHP()
	h.arriveAt(h.settings.start)
}

func (*game) Pinned(c *statev1.Character) bool {
	return c.GetRealm().GetFight() != nil || c.GetRealm().GetJourney() != nil
}

func (g *game) Settle(t *engine.Turn) {
	h := g.hero(t)
	h.heedSwitches()
	// Each thing happens at its own time, so that it makes no difference when the player looks.
	for at, due := h.due(); due && at <= h.now; at, due = h.due() {
		then := h
		then.now = at
		then.regenerate(at)
		then.expireBuffs()
		if journey := h.GetJourney(); journey != nil && journey.GetArrivesAt() <= at {
			then.finishJourney()
		}
	}
	h.regenerate(h.now)
	if h.GetHunt() != nil && h.GetHunt().GetExpiresAt() <= h.now {
		h.Hunt = nil
		t.Touch()
	}
}

func (g *game) Step(t *engine.Turn, action engine.Action) error {
	h := g.hero(t)
	apply, err := h.plan(action)
	if err != nil {
		return err
	}
	apply()
	h.conclude()
	return nil
}

// conclude draws the consequences of a change. Those of a fight wait for its end.
func (h hero) conclude() {
	if h.GetFight() == nil {
		h.advanceQuests()
		h.endTalkIfOver()
	}
}

// plan checks an action and returns the change that it makes. Nothing is touched until that is
// called, so a refusal cannot leave a trace, and Legal can ask without acting.
func (h hero) plan(action engine.Action) (apply func(), refusal error) {
	switch a := action.(type) {
	case *pb.StartTravelRequest:
		return h.planTravel(a.GetRouteId())
	case *pb.StartHuntRequest:
		return h.planHunt()
	case *pb.StartFightRequest:
		return h.planFight(a.GetOfferId())
	case *pb.PlayRoundRequest:
		return h.planRound(a)
	case *pb.EquipItemRequest:
		return h.planEquip(a.GetItemId())
	case *pb.UnequipItemRequest:
		return h.planUnequip(a.GetItemId())
	case *pb.UseItemRequest:
		return h.planUse(a.GetItemId())
	case *pb.DiscardItemRequest:
		return h.planDiscard(a.GetItemId(), max(a.GetQuantity(), 1))
	case *pb.ClaimLootRequest:
		return h.planClaim()
	case *pb.TalkRequest:
		return h.planTalk(a.GetNpcId())
	case *pb.PickChoiceRequest:
		return h.planChoice(a.GetChoiceId())
	case *pb.EndTalkRequest:
		return h.planEndTalk()
	case *pb.BuyItemRequest:
		return h.planBuy(a.GetNpcId(), a.GetOfferId(), max(a.GetPurchases(), 1))
	case *pb.SellItemRequest:
		return h.planSell(a.GetNpcId(), a.GetItemId(), max(a.GetQuantity(), 1))
	case *pb.ExchangeMaterialsRequest:
		return h.planExchange(a.GetNpcId(), a.GetItemId(), max(a.GetLots(), 1))
	case *pb.BuyHealingRequest:
		return h.planHealing(a.GetNpcId())
	case *pb.AcceptQuestRequest:
		return h.planAccept(a.GetQuestId())
	case *pb.CompleteQuestRequest:
		return h.planComplete(a.GetQuestId())
	case *pb.AbandonQuestRequest:
		return h.planAbandon(a.GetQuestId())
	}
	return nil, engine.ErrForeign
}

func (h hero) may(action engine.Action) bool {
	_, refusal := h.plan(action)
	return refusal == nil
}

var (
	errInFight   = fault.New(pb.Reason_REASON_IN_FIGHT, "in a fight; finish it first")
	errTraveling = fault.New(pb.Reason_REASON_TRAVELING, "on a journey; wait for the arrival")
	errGuest     = fault.New(pb.Reason_REASON_IN_HOSTED_PLAY, "in the midst of what this place hosts; finish or abandon that first")
)

// idle refuses whatever needs the hero to be standing in a place, at peace.
func (h hero) idle() error {
	switch {
	case h.GetFight() != nil:
		return errInFight
	case h.GetJourney() != nil:
		return errTraveling
	case h.GetGuestOf() != "":
		return errGuest
	}
	return nil
}
