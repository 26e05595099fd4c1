package realm

import (
	"slices"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/ratio"
	"github.com/waystone-games/waystone/internal/rules/sorted"
)

// place is where the hero stands, or set out from.
func (h hero) place() *location { return h.locations[h.GetLocation()] }

func (l *location) leg(routeID string) *leg {
	if i := slices.IndexFunc(l.legs, func(leg *leg) bool { return leg.GetId() == routeID }); i >= 0 {
		return l.legs[i]
	}
	return nil
}

// planTravel starts a journey. The ambush is rolled now; views hide it until arrival.
func (h hero) planTravel(routeID string) (func(), error) {
	if err := h.idle(); err != nil {
		return nil, err
	}
	leg := h.place().leg(routeID)
	if leg == nil {
		return nil, fault.New(pb.Reason_REASON_ROUTE_NOT_FOUND, `no route "{route}" leads from {location}`, "route", routeID, "location", h.GetLocation())
	}
	if err := h.turn.Allow(routeSwitch, routeID); err != nil {
		return nil, err
	}
	if !h.holds(leg.GetCondition()) {
		return nil, fault.New(pb.Reason_REASON_ROUTE_SHUT, `the route "{route}" is shut`, "route", routeID)
	}
	return func() {
		h.turn.Emit(&pb.Event{Kind: &pb.Event_TravelStarted{TravelStarted: &pb.TravelStarted{RouteId: routeID, ToLocationId: leg.to.GetId()}}})
		h.leave()
		h.Journey = &statev1.Journey{Route: routeID, To: leg.to.GetId(), StartedAt: h.now, ArrivesAt: h.now + leg.millis}
		if rng := h.turn.Dice("ambush"); rng.Pick(int64(ratio.One)) < int64(leg.ambushChance) {
			for _, e := range h.draw(rng, leg.ambushes, 1) {
				h.Journey.Ambush = e.GetId()
			}
		}
		if leg.millis == 0 {
			h.finishJourney()
		}
	}, nil
}

func (h hero) finishJourney() {
	journey := h.GetJourney()
	h.Journey = nil
	h.arriveAt(h.locations[journey.GetTo()])
	// The arrival may have started hosted play, and a defeat would carry the hero away from its payout.
	if ambush := h.encounters[journey.GetAmbush()]; h.idle() == nil && h.canMeet(ambush) {
		h.startFight(h.newID(), ambush, true)
	}
}

func (h hero) arriveAt(l *location) {
	first := h.standAt(l)
	h.turn.Emit(&pb.Event{Kind: &pb.Event_Arrived{Arrived: &pb.Arrived{LocationId: l.GetId(), FirstVisit: first}}})
	h.lookAround(first)
}

// wakeAt moves the hero without a journey.
func (h hero) wakeAt(l *location) {
	h.leave()
	first := h.standAt(l)
	h.turn.Emit(&pb.Event{Kind: &pb.Event_Relocated{Relocated: &pb.Relocated{LocationId: l.GetId()}}})
	h.lookAround(first)
}

func (h hero) lookAround(firstVisit bool) {
	if firstVisit {
		h.owing(h.GetLocation()).run(h.place().GetOnFirstVisit(), pb.Cause_CAUSE_STORY, "")
	}
	h.conclude()
}

func (h hero) discovered(id string) bool {
	return sorted.Has(h.GetVisited(), id) || sorted.Has(h.GetRumored(), id)
}

func (h hero) standAt(l *location) (firstVisit bool) {
	h.Location = l.GetId()
	if l.GetSafe() {
		h.LastSafeLocation = l.GetId()
	}
	sorted.Remove(&h.Rumored, l.GetId())
	return sorted.Add(&h.Visited, l.GetId())
}

// leave gives up what belongs to the place: its offers, its talk, and the loot that waits there.
func (h hero) leave() {
	for _, left := range h.GetWaiting() {
		h.emitLootLeft(left.GetId(), left.GetCount(), true)
	}
	h.Hunt, h.Waiting = nil, nil
	h.endTalk()
}
