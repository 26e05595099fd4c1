package realm

import (
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// huntsPerVisit is how often the bot hunts in one place before it looks elsewhere.
const huntsPerVisit = 3

// bot wears the best that it finds, rests until it is whole, takes the hardest fight that it can
// win, and wanders on.
type bot struct {
	game *game
	rng  *dice.Stream
	// hunts counts those since it last set out.
	hunts int
}

func (g *game) NewBot(rng *dice.Stream) engine.Bot { return &bot{game: g, rng: rng} }

func (b *bot) Next(t *engine.Turn) (engine.Action, time.Duration) {
	h := b.game.hero(t)
	until := func(millis int64) time.Duration { return time.Duration(millis-h.now) * time.Millisecond }
	if h.GetFight() != nil {
		return h.request(h.battle().tactic()), 0
	}
	if journey := h.GetJourney(); journey != nil {
		return nil, until(journey.GetArrivesAt())
	}
	if action := h.tidy(); action != nil {
		return action, 0
	}
	if at, ok := h.recoveredAt(); ok {
		return nil, until(at)
	}
	if offer := h.bestOffer(); offer != nil {
		return &pb.StartFightRequest{OfferId: offer.GetId()}, 0
	}
	legs := h.place().legs
	if h.huntable() && (b.hunts < huntsPerVisit || len(legs) == 0) {
		if h.now < h.GetNextHuntAt() {
			return nil, until(h.GetNextHuntAt())
		}
		b.hunts++
		return &pb.StartHuntRequest{}, 0
	}
	if len(legs) == 0 {
		return nil, 0
	}
	b.hunts = 0
	return &pb.StartTravelRequest{RouteId: legs[b.rng.Pick(int64(len(legs)))].GetId()}, 0
}

// tidy returns the next thing to do about gear and waiting loot, or nil.
func (h hero) tidy() engine.Action {
	var spare engine.Action
	for it := range h.known(h.GetCarried()) {
		if it.GetEquipment() == nil {
			continue
		}
		gain, equip := h.gain(it), &pb.EquipItemRequest{ItemId: it.GetId()}
		if 4*(gain.attack+gain.weaponDamage)+gain.armor+gain.maxHP > 0 && h.may(equip) {
			return equip
		}
		spare = &pb.DiscardItemRequest{ItemId: it.GetId()}
	}
	if claim := (&pb.ClaimLootRequest{}); h.may(claim) {
		return claim
	}
	if h.slotsUsed() < h.settings.GetInventorySlots() {
		return nil
	}
	return spare
}

func (h hero) bestOffer() (best *pb.Offer) {
	for _, offer := range h.huntView().GetOffers() {
		if offer.GetDanger() != pb.Danger_DANGER_DEADLY && offer.GetDanger() > best.GetDanger() {
			best = offer
		}
	}
	return best
}
