package realm

import (
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// runSystem is the one whose play a location's "run" offers.
const runSystem = "run"

func (g *game) Hosts(system string) bool { return system == runSystem && g.hostsRun }

func (g *game) Admit(t *engine.Turn, system string) (func(), error) {
	h := g.hero(t)
	if err := h.idle(); err != nil {
		return nil, err
	}
	if hosted := h.place().GetRun(); hosted == nil || !h.holds(hosted.GetCondition()) {
		return nil, fault.New(pb.Reason_REASON_NOT_HOSTED_HERE, "no {system} can be started at {location} now", "system", system, "location", h.GetLocation())
	}
	return func() {
		h.endTalk()
		h.GuestOf = system
	}, nil
}

func (g *game) Dismiss(t *engine.Turn, system string, ending engine.Ending) {
	h := g.hero(t)
	if h.GetGuestOf() != system {
		return
	}
	hosted := h.place().GetRun()
	effects := map[engine.Ending][]*contentv1.Effect{engine.Won: hosted.GetOnWon(), engine.Lost: hosted.GetOnLost(), engine.Abandoned: hosted.GetOnAbandoned()}
	// While the hero is still a guest, so that these cannot start the play again.
	h.owing(h.GetLocation()).run(effects[ending], pb.Cause_CAUSE_HOSTED, "")
	h.GuestOf = ""
	h.conclude()
}

func (h hero) attractionViews() []*pb.Attraction {
	hosted := h.place().GetRun()
	if hosted == nil || h.GetJourney() != nil || h.GetFight() != nil {
		return nil
	}
	view := &pb.Attraction{System: runSystem, Name: h.turn.Say(hosted.GetName()), Description: h.turn.Say(hosted.GetDescription()), UnderWay: h.GetGuestOf() == runSystem}
	if view.Shut = !view.GetUnderWay() && !h.holds(hosted.GetCondition()); view.GetShut() {
		view.ShutLine = h.turn.Say(hosted.GetShutLine())
	}
	return []*pb.Attraction{view}
}
