package run

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/script"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// planOperator checks an action of staff or of a studio's service, and returns its change.
func (c *climber) planOperator(action engine.Action) (change func(), err error) {
	switch a := action.(type) {
	case *pb.AddGoldRequest:
		change = func() { c.addGold(a.GetAmount(), pb.Cause_CAUSE_GIFT, "") }
	case *pb.GrantRelicRequest:
		change, err = c.planGrant(a.GetRelicId())
	case *pb.RunEffectsRequest:
		change, err = c.planEffects(a.GetEffects())
	default:
		return nil, engine.ErrForeign
	}
	if !c.live() {
		return nil, errNoRun
	}
	return change, err
}

func (c *climber) planGrant(id string) (func(), error) {
	r := c.relics[id]
	switch {
	case r == nil && (id != "" || c.offerRelic(new(dice.Stream), anyRelicOdds, nil) == nil):
		return nil, fault.New(pb.Reason_REASON_RELIC_NOT_FOUND, "there is no such relic to be had")
	case r != nil && c.owns(r):
		return nil, errOwned
	}
	return func() { c.grantRelic(r) }, nil
}

func (c *climber) planEffects(sources []*contentv1.RunEffect) (func(), error) {
	where := cmp.Or(map[pb.RunMode]setting{pb.RunMode_RUN_MODE_COMBAT: inFight, pb.RunMode_RUN_MODE_MAP: inEvent}[c.GetMode()], elsewhere)
	if flaws := c.flaws(sources, where); len(flaws) > 0 {
		f := flaws[0]
		if f.check == misplaced {
			return nil, fault.New(pb.Reason_REASON_WRONG_MODE, "effect {index}: {problem}", "index", strconv.Itoa(f.index), "problem", f.message)
		}
		return nil, fault.Invalid(fmt.Sprintf("effects[%d].%s", f.index, f.field), f.message)
	}
	effects := c.compileEffects(sources)
	for i, e := range effects {
		if (e.GetStatus() != "" && e.status == nil) || (e.GetCard() != "" && e.card == nil) || (e.GetRelic() != "" && e.relic == nil) ||
			(e.GetEncounter() != "" && c.encounters[e.GetEncounter()] == nil) {
			return nil, fault.Invalid(fmt.Sprintf("effects[%d]", i), "names something that the run's release does not have")
		}
	}
	return func() {
		if waiting := c.perform(effects, origin{actor: c.GetBody(), stacks: 1}); len(waiting) > 0 {
			c.queue = slices.Insert(c.queue, 0, job{effects: waiting})
		}
	}, nil
}

// Test answers the conditions that other systems' scripts can ask of a run, live or ended.
func (g *game) Test(t *engine.Turn, condition *contentv1.Condition) bool {
	c := g.climber(t)
	if r := g.relics[condition.GetHasRelic()]; r != nil {
		return c.owns(r)
	}
	variable := condition.GetVar()
	if variable.GetName() == "run.mode" {
		return c.Run != nil && variable.GetIs() == words.Enum(c.GetMode())
	}
	value, known := map[string]int32{"run.gold": c.GetGold(), "run.floor": c.GetFloor(), "run.act": c.GetAct(), "run.relics": int32(len(c.GetRelics()))}[variable.GetName()]
	return known && script.Compare(variable, value)
}

// Apply takes their effects, and passes over any that would be refused.
func (g *game) Apply(t *engine.Turn, e *contentv1.Effect) {
	switch kind := e.GetKind().(type) {
	case *contentv1.Effect_StartRun:
		// An author may choose the seed of a hosted run, though a player may not. It stays secret.
		if c := g.climber(t); c.check(move{verb: newRun}) == nil {
			c.play(move{verb: newRun, seed: kind.StartRun.Seed, scripted: true})
		}
	case *contentv1.Effect_GainGold:
		if c := g.climber(t); c.live() {
			c.addGold(kind.GainGold, pb.Cause_CAUSE_STORY, "")
		}
	case *contentv1.Effect_GrantRelic:
		_ = g.Step(t, &pb.GrantRelicRequest{RelicId: kind.GrantRelic.GetRelic()})
	}
}
