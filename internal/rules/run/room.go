package run

import (
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/sorted"
)

func (c *climber) checkRest(m move) error {
	switch {
	case c.GetRested():
		return errNotOffer
	case m.verb == smith && !c.canPick(true):
		return errNoCard
	}
	return nil
}

func (c *climber) restAmount() int32 { return c.restHeal.Floor(c.GetBody().GetMaxHp()) }

func (c *climber) rest(move) {
	c.Rested = true
	c.heal(c.GetBody(), c.restAmount(), 0)
	c.raise(contentv1.Occasion_OCCASION_REST, nil)
}

func (c *climber) openEvent() {
	rng, events := c.stream("event"), c.chart().events
	e := pickAmong(rng, events, func(e *event) bool { return !sorted.Has(c.GetSeenEvents(), e.GetId()) })
	if e == nil {
		e = events[rng.Pick(int64(len(events)))]
	}
	sorted.Add(&c.SeenEvents, e.GetId())
	c.Event = e.GetId()
	c.open(pb.RunMode_RUN_MODE_EVENT)
}

var errBarred = fault.New(pb.Reason_REASON_OPTION_BARRED, "that option needs more gold or health than the hero has")

func (c *climber) checkOption(m move) error {
	options := c.events[c.GetEvent()].GetOptions()
	if c.Option != nil || m.what < 0 || int(m.what) >= len(options) {
		return errNotOffer
	}
	needs, cost, hp := options[m.what].GetRequires(), options[m.what].GetCost(), c.GetBody().GetHp()
	if c.GetGold() < max(needs.GetGold(), cost.GetGold()) || hp < needs.GetHp() || hp <= cost.GetHp() {
		return errBarred
	}
	return c.tapChoice(m.what, options[m.what])
}

func (c *climber) chooseOption(m move) {
	e := c.events[c.GetEvent()]
	cost := e.GetOptions()[m.what].GetCost()
	c.Option = new(m.what)
	c.logOption()
	if c.addGold(-cost.GetGold(), pb.Cause_CAUSE_STORY, c.GetEvent()); cost.GetHp() > 0 {
		c.wound(c.GetBody(), cost.GetHp(), 0)
	}
	c.queue = append(c.queue, job{effects: e.options[m.what]})
}
