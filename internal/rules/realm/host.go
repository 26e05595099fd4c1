package realm

import (
	"cmp"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/sorted"
)

// The systems whose play a location's "run" and "story" offer.
const runSystem, storySystem = "run", "scenes"

// An attraction is what a location says of the play that it hosts.
type attraction interface {
	GetName() *contentv1.Text
	GetDescription() *contentv1.Text
	GetCondition() *contentv1.Condition
	GetShutLine() *contentv1.Text
}

// attractionOf returns nil if the location does not host the system.
func attractionOf(l *contentv1.Location, system string) attraction {
	switch {
	case system == runSystem && l.GetRun() != nil:
		return l.GetRun()
	case system == storySystem && l.GetStory() != nil:
		return l.GetStory()
	}
	return nil
}

func (g *game) Hosts(system string) bool {
	return system == runSystem && g.hostsRun || system == storySystem && g.hostsStory
}

func (g *game) Admit(t *engine.Turn, system string) (func(), error) {
	h := g.hero(t)
	if err := h.idle(); err != nil {
		return nil, err
	}
	if hosted := attractionOf(h.place().Location, system); hosted == nil || !h.holds(hosted.GetCondition()) {
		return nil, fault.New(pb.Reason_REASON_NOT_HOSTED_HERE, `nothing of the system "{system}" can be started at {location} now`, "system", system, "location", h.GetLocation())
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
	// While the hero is still a guest, so that these cannot start the play again.
	h.owing(h.GetLocation()).run(h.wages(system, ending), pb.Cause_CAUSE_HOSTED, "")
	h.GuestOf = ""
	h.conclude()
}

// wages returns what an ending pays. A story's rewards are marked as paid.
func (h hero) wages(system string, ending engine.Ending) (effects []*contentv1.Effect) {
	if ending == engine.CalledOff {
		return nil
	}
	if run := h.place().GetRun(); system == runSystem {
		return map[engine.Ending][]*contentv1.Effect{engine.Won: run.GetOnWon(), engine.Lost: run.GetOnLost(), engine.Abandoned: run.GetOnAbandoned()}[ending]
	}
	paid := slices.Clone(h.GetRewarded())
	for _, reward := range h.place().GetStory().GetRewards() {
		key := h.GetLocation() + "/" + reward.GetEnding()
		if ending != "" && cmp.Or(engine.Ending(reward.GetEnding()), ending) == ending && !sorted.Has(paid, key) {
			sorted.Add(&h.Rewarded, key)
			effects = append(effects, reward.GetEffects()...)
		}
	}
	return effects
}

func (h hero) attractionViews() (views []*pb.Attraction) {
	if h.GetJourney() != nil || h.GetFight() != nil {
		return nil
	}
	for _, system := range []string{runSystem, storySystem} {
		hosted := attractionOf(h.place().Location, system)
		if hosted == nil {
			continue
		}
		view := &pb.Attraction{System: system, Name: h.turn.Say(hosted.GetName()), Description: h.turn.Say(hosted.GetDescription()), UnderWay: h.GetGuestOf() == system}
		if view.Shut = !view.GetUnderWay() && !h.holds(hosted.GetCondition()); view.GetShut() {
			view.ShutLine = h.turn.Say(hosted.GetShutLine())
		}
		views = append(views, view)
	}
	return views
}
