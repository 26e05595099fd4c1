package realm

import (
	"fmt"
	"slices"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

const (
	// huntsPerVisit is how often the bot hunts in one place before it looks elsewhere.
	huntsPerVisit = 3
	// The bot plays a sitting each day, and takes a moment over each action.
	sitting = time.Hour
	moment  = 2 * time.Second
	day     = 24 * time.Hour
)

// bot wears the best that it finds, rests until it is whole, takes the hardest fight that it can
// win, and wanders on until it has beaten every boss.
type bot struct {
	game *game
	rng  *dice.Stream
	// hunts counts those since it last set out.
	hunts int
	acted bool

	start  time.Time
	played time.Duration
	// bosses are those still to beat, and met the monsters that hunts have offered.
	bosses, met    []string
	hasBoss        bool
	fights, deaths int64
}

func (g *game) NewBot(rng *dice.Stream) engine.Bot {
	bosses := g.bosses()
	return &bot{game: g, rng: rng, bosses: bosses, hasBoss: len(bosses) > 0}
}

func (b *bot) Next(t *engine.Turn) (engine.Action, time.Duration) {
	if b.start.IsZero() {
		b.start = t.Now
	}
	b.observe(t.Events)
	elapsed := t.Now.Sub(b.start)
	b.played = elapsed/day*sitting + min(elapsed%day, sitting)
	switch {
	case b.won():
		return nil, 0
	case elapsed%day >= sitting:
		return nil, day - elapsed%day
	case b.acted:
		b.acted = false
		return nil, moment
	}
	action, wait := b.choose(b.game.hero(t))
	b.acted = action != nil
	return action, wait
}

func (b *bot) observe(events []*pb.Event) {
	for _, event := range events {
		for _, e := range link(b.game.encounters, event.GetHunted().GetEncounterIds()) {
			for _, m := range e.monsters {
				addToSet(&b.met, m.GetId())
			}
		}
		switch ended := event.GetFightEnded(); ended.GetOutcome() {
		case pb.Outcome_OUTCOME_VICTORY:
			b.fights++
			slain := b.game.encounters[ended.GetEncounterId()].GetMonsters()
			b.bosses = slices.DeleteFunc(b.bosses, func(id string) bool { return slices.Contains(slain, id) })
		case pb.Outcome_OUTCOME_DEFEAT:
			b.fights, b.deaths = b.fights+1, b.deaths+1
		case pb.Outcome_OUTCOME_FLED:
			b.fights++
		default:
		}
	}
}

func (b *bot) won() bool { return len(b.bosses) == 0 && b.hasBoss }

func (b *bot) Outcome(*engine.Turn) engine.Outcome {
	outcome := engine.Outcome{Metrics: []engine.Metric{
		engine.Win(b.won()),
		{Name: "minutes_to_win", Value: int64(b.played / time.Minute), Missing: !b.won()},
		{Name: "fights", Value: b.fights},
		{Name: "deaths", Value: b.deaths},
	}}
	switch {
	case b.won():
	case !b.hasBoss:
		outcome.Obstacle = `no monster has "boss": true, so there is nothing to win`
	case inSet(b.met, b.bosses[0]):
		outcome.Obstacle = fmt.Sprintf("it found %s, but no gear with which it could win that fight", b.bosses[0])
	default:
		outcome.Obstacle = fmt.Sprintf("no hunt ever offered it %s", b.bosses[0])
	}
	return outcome
}

func (b *bot) choose(h hero) (engine.Action, time.Duration) {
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
