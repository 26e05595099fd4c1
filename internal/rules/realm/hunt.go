package realm

import (
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/sorted"
)

func (h hero) planHunt() (func(), error) {
	if err := h.idle(); err != nil {
		return nil, err
	}
	if !h.huntable() {
		return nil, fault.New(pb.Reason_REASON_NOTHING_TO_HUNT, "there is nothing to hunt at {location}", "location", h.GetLocation())
	}
	if h.now < h.GetNextHuntAt() {
		ready := time.UnixMilli(h.GetNextHuntAt()).UTC().Format(time.RFC3339Nano)
		return nil, fault.New(pb.Reason_REASON_HUNT_COOLDOWN, "too soon after the last hunt; wait until {ready_time}", "ready_time", ready)
	}
	return func() {
		h.NextHuntAt = h.now + 1000*int64(h.settings.GetHuntCooldownSeconds())
		h.Hunt = &statev1.Hunt{ExpiresAt: h.now + 1000*int64(h.settings.GetOfferLifetimeSeconds())}
		hunted := &pb.Hunted{LocationId: h.GetLocation()}
		for _, e := range h.draw(h.turn.Dice("hunt"), h.place().pool, int(h.place().GetOffersPerHunt())) {
			h.Hunt.Offers = append(h.Hunt.Offers, &statev1.Offer{Id: h.newID(), Encounter: e.GetId()})
			hunted.EncounterIds = append(hunted.EncounterIds, e.GetId())
		}
		h.turn.Emit(&pb.Event{Kind: &pb.Event_Hunted{Hunted: hunted}})
	}, nil
}

func (h hero) huntable() bool {
	return slices.ContainsFunc(h.place().pool, h.canDraw)
}

func (h hero) canDraw(p poolEntry) bool { return h.canMeet(p.encounter) && h.holds(p.GetCondition()) }

// canMeet takes nil for an encounter that the release no longer has.
func (h hero) canMeet(e *encounter) bool {
	return e != nil && (!e.GetOnce() || !sorted.Has(h.GetCleared(), e.GetId())) && h.holds(e.GetCondition()) && !h.turn.Off(encounterSwitch, e.GetId())
}

// draw picks up to n different encounters that the hero can meet.
func (h hero) draw(rng *dice.Stream, pool []poolEntry, n int) []*encounter {
	var drawn []*encounter
	weight := func(p poolEntry) int64 {
		if !h.canDraw(p) || slices.Contains(drawn, p.encounter) {
			return 0
		}
		return int64(p.GetWeight())
	}
	for len(drawn) < n {
		i := dice.Weighted(rng, pool, weight)
		if i < 0 {
			break
		}
		drawn = append(drawn, pool[i].encounter)
	}
	return drawn
}

// newID draws from a stream of its own, because players see the result.
func (h hero) newID() string { return fmt.Sprintf("%016x", h.turn.Dice("ids").Next()) }

func (h hero) planFight(offerID string) (func(), error) {
	if err := h.idle(); err != nil {
		return nil, err
	}
	offers := h.GetHunt().GetOffers()
	i := slices.IndexFunc(offers, func(o *statev1.Offer) bool { return o.GetId() == offerID })
	if i >= 0 {
		if err := h.turn.Allow(encounterSwitch, offers[i].GetEncounter()); err != nil {
			return nil, err
		}
	}
	if i < 0 || !h.canMeet(h.encounters[offers[i].GetEncounter()]) {
		return nil, fault.New(pb.Reason_REASON_OFFER_NOT_FOUND, `no offer "{offer}" is open; hunt again`, "offer", offerID)
	}
	return func() {
		e := h.encounters[offers[i].GetEncounter()]
		h.Hunt.Offers = slices.Delete(offers, i, i+1)
		h.startFight(offerID, e, false)
	}, nil
}

// rehearse plays a fight out on the side, with the hero's gear and buffs, so much HP and some
// consumables. It returns the outcome, and the HP left.
func (h hero) rehearse(e *encounter, hp int32, supplies []*statev1.Tally) (outcome pb.Outcome, left int32) {
	return h.rehearseBy((*battle).tactic, e, hp, supplies)
}

func (h hero) rehearseBy(tactic func(*battle) move, e *encounter, hp int32, supplies []*statev1.Tally) (outcome pb.Outcome, left int32) {
	scratch := &statev1.Hero{Hp: hp, Worn: h.GetWorn(), Buffs: h.GetBuffs(), Carried: supplies, Story: new(statev1.Story)}
	if len(supplies) > 0 {
		scratch = proto.CloneOf(scratch) // Only a consumable can change those lists.
	}
	double := h.hero(&engine.Turn{State: &statev1.Character{Realm: scratch}, Content: new(engine.Content), Now: h.turn.Now})
	double.startFight("", e, false)
	b := double.battle()
	for b.quiet = true; outcome == pb.Outcome_OUTCOME_UNSPECIFIED; b.nextRound() {
		outcome = b.play(tactic(b))
		double.turn.Events = double.turn.Events[:0]
	}
	return outcome, double.GetHp()
}

// danger rates a fight for the hero as they stand, with no consumables.
func (h hero) danger(e *encounter) pb.Danger {
	outcome, hp := h.rehearse(e, h.GetHp(), nil)
	full, left := int64(h.maxHP()), int64(hp)
	switch {
	case outcome != pb.Outcome_OUTCOME_VICTORY:
		return pb.Danger_DANGER_DEADLY
	case 3*left < full:
		return pb.Danger_DANGER_RISKY
	case 5*(int64(h.GetHp())-left) < full:
		return pb.Danger_DANGER_TRIVIAL
	}
	return pb.Danger_DANGER_FAIR
}
