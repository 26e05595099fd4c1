package realm

import (
	"slices"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/ratio"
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
	if ambush := h.encounters[journey.GetAmbush()]; ambush != nil {
		h.startFight(h.newID(), ambush, true)
	}
}

func (h hero) arriveAt(l *location) {
	first := h.standAt(l)
	h.turn.Emit(&pb.Event{Kind: &pb.Event_Arrived{Arrived: &pb.Arrived{LocationId: l.GetId(), FirstVisit: first}}})
}

// wakeAt moves the hero without a journey.
func (h hero) wakeAt(l *location) {
	h.leave()
	h.standAt(l)
	h.turn.Emit(&pb.Event{Kind: &pb.Event_Relocated{Relocated: &pb.Relocated{LocationId: l.GetId()}}})
}

func (h hero) standAt(l *location) (firstVisit bool) {
	h.Location = l.GetId()
	if l.GetSafe() {
		h.LastSafeLocation = l.GetId()
	}
	return addToSet(&h.Discovered, l.GetId())
}

// leave gives up what belongs to the place: its offers, and the loot that waits there.
func (h hero) leave() {
	for _, left := range h.GetWaiting() {
		h.emitLootLeft(left.GetId(), left.GetCount(), true)
	}
	h.Hunt, h.Waiting = nil, nil
}
