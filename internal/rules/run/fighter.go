package run

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/rules/ratio"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

const (
	maxStacks = 999
	// maxAmount bounds health, block and energy, and any one change to them.
	maxAmount = 1_000_000
)

func bounded(n, ceiling int64) int32 { return int32(min(max(n, 0), ceiling)) }

func total(sum *int32, more int32) { *sum = bounded(int64(*sum)+int64(more), ratio.Ceiling) }

// swing returns the damage of one hit of a card or a move.
func (g *game) swing(amount int32, attacker, target *statev1.RunFighter) int32 {
	sum, factors := int64(amount), make([]ratio.Ratio, 0, 8)
	for _, held := range attacker.GetStatuses() {
		s := g.statuses[held.GetId()]
		sum, factors = sum+int64(s.GetDamageAdd())*int64(held.GetCount()), append(factors, s.dealt)
	}
	for _, held := range target.GetStatuses() {
		factors = append(factors, g.statuses[held.GetId()].taken)
	}
	return min(ratio.ScaleDown(max(sum, 0), factors...), maxAmount)
}

// guard returns the block that a card or a move gives.
func (g *game) guard(amount int32, maker *statev1.RunFighter) int32 {
	sum, factors := int64(amount), make([]ratio.Ratio, 0, 8)
	for _, held := range maker.GetStatuses() {
		s := g.statuses[held.GetId()]
		sum, factors = sum+int64(s.GetBlockAdd())*int64(held.GetCount()), append(factors, s.block)
	}
	return min(ratio.ScaleDown(max(sum, 0), factors...), maxAmount)
}

// wound takes health, after so much was blocked.
func (c *climber) wound(f *statev1.RunFighter, amount, blocked int32) {
	lost := min(amount, f.GetHp())
	f.Hp -= lost
	c.logHit(f, blocked, lost)
	if f == c.GetBody() {
		total(&c.Totals.DamageTaken, lost)
	} else {
		total(&c.Totals.DamageDealt, lost)
	}
	if alive(f) {
		return
	}
	if c.logDeath(f); f != c.GetBody() {
		f.Block, f.Statuses = 0, nil
		c.raise(contentv1.Occasion_OCCASION_ENEMY_KILLED, nil)
	}
}

func (c *climber) hit(f *statev1.RunFighter, damage int32) {
	blocked := min(damage, f.GetBlock())
	f.Block -= blocked
	c.wound(f, damage-blocked, blocked)
}

func (c *climber) gainBlock(f *statev1.RunFighter, amount int32) {
	amount = min(amount, maxAmount-f.GetBlock())
	f.Block += amount
	c.logBlock(f, amount)
}

// heal raises max health first, by so much.
func (c *climber) heal(f *statev1.RunFighter, amount, growth int32) {
	f.MaxHp = min(f.GetMaxHp()+growth, maxAmount)
	if amount = min(amount, f.GetMaxHp()-f.GetHp()); amount > 0 {
		f.Hp += amount
		c.logHeal(f, amount)
	}
}

// A holding is a status that someone has.
type holding struct {
	holder *statev1.RunFighter
	id     string
}

func (c *climber) stack(f *statev1.RunFighter, id string, change int32) {
	before := tally.Count(f.GetStatuses(), id)
	after := bounded(int64(before)+int64(change), maxStacks)
	if after == before {
		return
	}
	if before == 0 && c.fresh != nil {
		c.fresh = append(c.fresh, holding{f, id})
	}
	tally.Set(&f.Statuses, id, after)
	c.logStatus(f, id, after-before, after)
}

// holding lists the statuses of a fighter that qualify, in a list that changes to them leave alone.
func (c *climber) holding(f *statev1.RunFighter, qualifies func(*status) bool, into []*status) []*status {
	for _, held := range f.GetStatuses() {
		if s := c.statuses[held.GetId()]; qualifies(s) {
			into = append(into, s)
		}
	}
	return into
}

// tick runs a fighter's statuses for a moment of its turn, and reports whether the fight is over.
func (c *climber) tick(f *statev1.RunFighter, on contentv1.TickTime) bool {
	for _, s := range c.holding(f, func(s *status) bool { return s.GetTick().GetOn() == on }, make([]*status, 0, 8)) {
		stacks := tally.Count(f.GetStatuses(), s.GetId())
		if stacks == 0 {
			continue
		}
		c.perform(s.tick, origin{actor: f, target: f, stacks: stacks})
		if s.GetDecay() == contentv1.Decay_DECAY_TICK {
			c.stack(f, s.GetId(), -1)
		}
		if c.settled() {
			return true
		}
	}
	return false
}

func (c *climber) decay(f *statev1.RunFighter) {
	for _, s := range c.holding(f, func(s *status) bool { return s.GetDecay() == contentv1.Decay_DECAY_ROUND }, make([]*status, 0, 8)) {
		if !slices.Contains(c.fresh, holding{f, s.GetId()}) {
			c.stack(f, s.GetId(), -1)
		}
	}
}
