package run

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
)

// The loop guard: how deep triggers may set off triggers, and how many one action may fire.
const (
	maxDepth = 8
	maxFired = 256
)

// A job is effects that wait for those that are running to end.
type job struct {
	effects []effect
	// relic is set for a trigger that has not begun.
	relic *relic
	on    contentv1.Occasion
	depth int32
}

func (c *climber) owns(r *relic) bool {
	return slices.ContainsFunc(c.GetRelics(), func(owned *statev1.OwnedRelic) bool { return owned.GetId() == r.GetId() })
}

// grantRelic takes nil for any that could be offered. It does nothing if there is none to be had.
func (c *climber) grantRelic(r *relic) {
	if r == nil {
		r = c.offerRelic((*dice.Stream)(&c.EffectDice), anyRelicOdds, nil)
	}
	if r != nil && !c.owns(r) {
		c.gainRelic(r)
	}
}

func (c *climber) gainRelic(r *relic) *statev1.OwnedRelic {
	owned := &statev1.OwnedRelic{Id: r.GetId(), Counts: make([]int32, len(r.triggers)), Dormant: c.GetFight() != nil}
	c.Relics = append(c.Relics, owned)
	if c.logRelic(r); !owned.GetDormant() {
		c.rouse(owned, contentv1.Occasion_OCCASION_PICKUP, nil)
	}
	return owned
}

// wakeRelics raises the pickups that waited for the fight's end.
func (c *climber) wakeRelics() {
	for _, owned := range c.GetRelics() {
		if owned.GetDormant() {
			owned.Dormant = false
			c.rouse(owned, contentv1.Occasion_OCCASION_PICKUP, nil)
		}
	}
}

// raise queues the triggers that an occasion sets off. The card is the one played, or nil.
func (c *climber) raise(on contentv1.Occasion, played *card) {
	for _, owned := range c.GetRelics() {
		c.rouse(owned, on, played)
	}
}

func (c *climber) rouse(owned *statev1.OwnedRelic, on contentv1.Occasion, played *card) {
	r := c.relics[owned.GetId()]
	for i, t := range r.triggers {
		if t.GetOn() != on || (t.GetTurn() > 0 && t.GetTurn() != c.GetFight().GetTurn()) || (t.GetCardType() != 0 && t.GetCardType() != played.GetType()) {
			continue
		}
		if owned.Counts[i]++; owned.GetCounts()[i] >= t.GetEvery() {
			owned.Counts[i], c.queue = 0, append(c.queue, job{t.effects, r, on, c.depth + 1})
		}
	}
}

// drain runs the queue, first in first out, until it is empty or a pick must be made.
func (c *climber) drain() {
	for len(c.queue) > 0 && !c.dead() && c.GetMode() != pb.RunMode_RUN_MODE_PICK {
		j := c.queue[0]
		c.queue = c.queue[1:]
		if j.relic != nil {
			if j.depth > maxDepth || c.fired == maxFired {
				c.logLimit()
				continue
			}
			c.fired++
			c.logFired(j.relic, j.on)
		}
		c.depth, c.firing = j.depth, j.relic
		if waiting := c.perform(j.effects, origin{actor: c.GetBody(), stacks: 1}); len(waiting) > 0 {
			c.queue = slices.Insert(c.queue, 0, job{effects: waiting, depth: j.depth})
		}
	}
	c.depth, c.firing = 0, nil
}

// saveJobs keeps what waits for a pick in the state, and loadJobs takes it out again.
func (c *climber) saveJobs() {
	for _, j := range c.queue {
		saved := &statev1.Job{On: j.on, Depth: j.depth}
		if j.relic != nil {
			saved.Relic = j.relic.GetId()
		}
		for _, e := range j.effects {
			saved.Effects = append(saved.Effects, e.RunEffect)
		}
		c.Jobs = append(c.Jobs, saved)
	}
	c.queue = nil
}

func (c *climber) loadJobs() {
	for _, saved := range c.GetJobs() {
		c.queue = append(c.queue, job{c.compileEffects(saved.GetEffects()), c.relics[saved.GetRelic()], saved.GetOn(), saved.GetDepth()})
	}
	if len(c.queue) > 0 {
		c.Jobs = nil
	}
}
