// Package realm is the rules of the persistent RPG: travel, hunt, fight, loot and equipment.
// Content, time and chance arrive in an [engine.Turn], so the server, bots and a replay always
// agree. No rule names a content id.
package realm

import (
	"slices"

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
}

func (g *game) hero(t *engine.Turn) hero {
	return hero{t.State.GetRealm(), g, t, t.Now.UnixMilli()}
}

func (g *game) Adopt(t *engine.Turn) {
	if t.State.GetRealm() == nil {
		t.State.Realm = &statev1.Hero{RegeneratedAt: t.Now.UnixMilli()}
		g.hero(t).begin()
		return
	}
	h := g.hero(t)
	if h.place() == nil {
		h.wakeAt(g.settings.start)
	}
	h.refit()
}

func (h hero) begin() {
	h.arriveAt(h.settings.start)
	for _, gift := range h.settings.GetStartingItems() {
		it, quantity := h.items[gift.GetItem()], gift.GetQuantity()
		if gear := it.GetEquipment(); gear != nil && h.wornIn(gear.GetSlot()) == nil {
			h.Worn = append(h.Worn, it.GetId())
			h.emitItem(it, 1, pb.ItemCause_ITEM_CAUSE_START)
			quantity--
		}
		h.receive(it, quantity, pb.ItemCause_ITEM_CAUSE_START)
	}
	h.Hp = h.maxHP()
}

func (*game) Pinned(c *statev1.Character) bool {
	return c.GetRealm().GetFight() != nil || c.GetRealm().GetJourney() != nil
}

func (g *game) Settle(t *engine.Turn) {
	h := g.hero(t)
	if journey := h.GetJourney(); journey != nil && journey.GetArrivesAt() <= h.now {
		h.regenerate(journey.GetArrivesAt())
		h.finishJourney()
	}
	h.regenerate(h.now)
	if h.GetHunt() != nil && h.GetHunt().GetExpiresAt() <= h.now {
		h.Hunt = nil
		t.Touch()
	}
}

func (g *game) Step(t *engine.Turn, action engine.Action) error {
	apply, err := g.hero(t).plan(action)
	if err != nil {
		return err
	}
	apply()
	return nil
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
	}
	return nil, engine.ErrForeign
}

func (h hero) may(action engine.Action) bool {
	_, refusal := h.plan(action)
	return refusal == nil
}

func (g *game) Legal(t *engine.Turn) []engine.Action {
	h := g.hero(t)
	candidates := []engine.Action{&pb.StartHuntRequest{}, &pb.ClaimLootRequest{}}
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
	return slices.DeleteFunc(candidates, func(a engine.Action) bool { return !h.may(a) })
}

var (
	errInFight   = fault.New(pb.Reason_REASON_IN_FIGHT, "in a fight; finish it first")
	errTraveling = fault.New(pb.Reason_REASON_TRAVELING, "on a journey; wait for the arrival")
)

// idle refuses whatever needs the hero to be standing in a place, at peace.
func (h hero) idle() error {
	switch {
	case h.GetFight() != nil:
		return errInFight
	case h.GetJourney() != nil:
		return errTraveling
	}
	return nil
}
