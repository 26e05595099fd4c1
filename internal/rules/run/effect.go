package run

import (
	"cmp"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
)

// An effect is an authored one with its defaults filled in and its references followed.
type effect struct {
	*contentv1.RunEffect
	amount, times int32
	status        *status
	card          *card
	relic         *relic
}

func (g *game) compileEffects(sources []*contentv1.RunEffect) []effect {
	effects := make([]effect, len(sources))
	for i, e := range sources {
		effects[i] = effect{e, *cmp.Or(e.Amount, new(int32(1))), max(e.GetTimes(), 1), g.statuses[e.GetStatus()], g.cards[e.GetCard()], g.relics[e.GetRelic()]}
	}
	return effects
}

// An origin is where effects come from.
type origin struct {
	actor *statev1.RunFighter
	// target is whom they are aimed at. With nobody, that is all the enemies.
	target *statev1.RunFighter
	// stacks multiplies their amounts.
	stacks int32
	// swung means a card or a move, whose damage and block statuses change.
	swung bool
}

// recipient says whom an effect goes to.
func (e *effect) recipient() contentv1.Recipient {
	switch op := e.GetOp(); {
	case e.GetTo() != contentv1.Recipient_RECIPIENT_UNSPECIFIED:
		return e.GetTo()
	case op == contentv1.Op_OP_DAMAGE || op == contentv1.Op_OP_APPLY_STATUS:
		return contentv1.Recipient_RECIPIENT_TARGET
	}
	return contentv1.Recipient_RECIPIENT_SELF
}

// perform runs effects until the hero or the actor falls. If one opens a pick, it returns those
// that must wait for it.
func (c *climber) perform(effects []effect, from origin) (waiting []effect) {
	before := c.GetMode()
	for i := range effects {
		if c.dead() || !alive(from.actor) {
			break
		}
		e := &effects[i]
		amount := bounded(int64(e.amount)*int64(from.stacks), maxAmount)
		if ops[e.GetOp()].aimed {
			c.aim(e, amount, from)
		} else if c.befall(e, amount); c.GetMode() != before {
			return effects[i+1:]
		}
	}
	return nil
}

// aim applies an effect to each of its recipients, as many times as it says or until the actor falls.
func (c *climber) aim(e *effect, amount int32, from origin) {
	for range e.times {
		if !alive(from.actor) {
			return
		}
		one := from.target
		switch e.recipient() {
		case contentv1.Recipient_RECIPIENT_SELF:
			one = from.actor
		case contentv1.Recipient_RECIPIENT_HERO:
			one = c.GetBody()
		case contentv1.Recipient_RECIPIENT_ALL_ENEMIES:
			one = nil
		case contentv1.Recipient_RECIPIENT_RANDOM_ENEMY:
			one = pickAmong((*dice.Stream)(&c.Fight.CombatDice), c.GetFight().GetEnemies(), alive)
		default:
		}
		if one != nil {
			c.affect(one, e, amount, from)
			continue
		}
		for _, f := range c.GetFight().GetEnemies() {
			c.affect(f, e, amount, from)
		}
	}
}

func (c *climber) affect(f *statev1.RunFighter, e *effect, amount int32, from origin) {
	if !alive(f) || c.dead() {
		return
	}
	switch e.GetOp() {
	case contentv1.Op_OP_DAMAGE:
		if from.swung {
			amount = c.swing(amount, from.actor, f)
		}
		c.hit(f, amount)
	case contentv1.Op_OP_BLOCK:
		if from.swung {
			amount = c.guard(amount, from.actor)
		}
		c.gainBlock(f, amount)
	case contentv1.Op_OP_APPLY_STATUS:
		c.stack(f, e.status.GetId(), amount)
	case contentv1.Op_OP_REMOVE_STATUS:
		c.stack(f, e.status.GetId(), -maxStacks)
	case contentv1.Op_OP_HEAL:
		c.heal(f, amount, 0)
	case contentv1.Op_OP_GAIN_MAX_HP:
		c.heal(f, amount, amount)
	default:
		c.wound(f, amount, 0)
	}
}

// befall applies an effect that is always the hero's.
func (c *climber) befall(e *effect, amount int32) {
	rng := (*dice.Stream)(&c.EffectDice)
	switch op := e.GetOp(); op {
	case contentv1.Op_OP_DRAW:
		c.drawCards(amount)
	case contentv1.Op_OP_GAIN_ENERGY:
		c.Fight.Energy = min(c.GetFight().GetEnergy()+amount, maxAmount)
	case contentv1.Op_OP_DISCARD_RANDOM:
		c.discardAtRandom(amount)
	case contentv1.Op_OP_CREATE_CARD:
		c.createCards(e.card, e.GetPile(), amount)
	case contentv1.Op_OP_GAIN_GOLD:
		c.effectGold(amount)
	case contentv1.Op_OP_LOSE_GOLD:
		c.effectGold(-amount)
	case contentv1.Op_OP_ADD_CARD:
		for range min(int(amount), maxDeck-len(c.GetDeck())) {
			if card := e.card; card != nil {
				c.addCard(card.GetId())
			} else if offer := c.offerCards(rng, fightOdds, 1); len(offer) > 0 {
				c.addCard(offer[0])
			}
		}
	case contentv1.Op_OP_UPGRADE_RANDOM:
		for ; amount > 0 && c.canPick(true); amount-- {
			c.upgradeCard(pickAmong(rng, c.GetDeck(), c.upgradable).GetUid())
		}
	case contentv1.Op_OP_REMOVE_CARD, contentv1.Op_OP_UPGRADE_CARD:
		if upgrade := op == contentv1.Op_OP_UPGRADE_CARD; c.canPick(upgrade) {
			c.openPick(&statev1.CardPick{Upgrade: upgrade})
		}
	case contentv1.Op_OP_GAIN_RELIC:
		c.grantRelic(e.relic)
	default:
		c.Ambush = e.GetEncounter()
	}
}

// effectGold puts a change down to the relic that fired, or else to the event or the fight.
func (c *climber) effectGold(change int32) {
	switch {
	case c.firing != nil:
		c.addGold(change, pb.Cause_CAUSE_EFFECT, c.firing.GetId())
	case c.GetEvent() != "":
		c.addGold(change, pb.Cause_CAUSE_STORY, c.GetEvent())
	default:
		c.addGold(change, pb.Cause_CAUSE_EFFECT, c.GetFight().GetEncounter())
	}
}

func (c *climber) addGold(change int32, cause pb.Cause, source string) {
	before := c.GetGold()
	if total(&c.Gold, change); c.GetGold() != before {
		total(&c.Totals.GoldEarned, max(0, c.GetGold()-before))
		c.logGold(c.GetGold()-before, cause, source)
	}
}
