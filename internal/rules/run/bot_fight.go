package run

import (
	"math"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
)

// The expert bot counts in tenths of a point of damage dealt.
const (
	point = 10
	// health is what a point of the hero's own is worth.
	health = 25
)

// A plan is a turn in the bot's mind.
type plan struct {
	*climber
	book *sketchbook
	// credit is the worth of what the cards played did that the copy does not show.
	credit int64
}

func (p plan) after(m move, a *appraiser) plan {
	next := plan{p.book.imagine(p.climber), p.book, p.credit}
	card := p.form(p.GetFight().GetHand()[placeOf(p.GetFight().GetHand(), m.what)])
	next.playCard(m)
	for i := range card.effects {
		switch e := &card.effects[i]; {
		case e.GetOp() == contentv1.Op_OP_DRAW:
			// Cards drawn are worth more while there is energy to play them.
			next.credit += int64(e.amount) * point * int64(1+2*min(next.GetFight().GetEnergy(), 2))
		case e.GetOp() == contentv1.Op_OP_CREATE_CARD && e.GetPile() == contentv1.Pile_PILE_HAND:
		case !ops[e.GetOp()].aimed && e.GetOp() != contentv1.Op_OP_GAIN_ENERGY:
			next.credit += a.effect(e, false)
		}
	}
	return next
}

// bestPlay tries each card, finishes the turn greedily after it, and takes the start of the best turn.
func (c *climber) bestPlay(book *sketchbook) move {
	start := plan{climber: c, book: book}
	options := start.options(make([]move, 0, 16))
	if len(options) == 0 {
		return move{verb: endTurn}
	}
	a := book.appraiser(c)
	best, most := move{verb: endTurn}, start.score(a)
	for _, m := range options {
		book.wipe()
		next := start.after(m, a)
		if score := next.finish(a); score > most {
			best, most = m, score
		}
	}
	return best
}

// options leaves out second copies of a card.
func (p plan) options(into []move) []move {
	if p.fightOver() {
		return nil
	}
	hand := p.GetFight().GetHand()
	return slices.DeleteFunc(p.plays(into), func(m move) bool {
		i := placeOf(hand, m.what)
		return slices.ContainsFunc(hand[:i], func(other *statev1.RunCard) bool {
			return other.GetId() == hand[i].GetId() && other.GetUpgraded() == hand[i].GetUpgraded()
		})
	})
}

// finish plays whatever gains most for its energy, a few times, and scores the result.
func (p plan) finish(a *appraiser) int64 {
	score := p.score(a)
	for range 6 {
		var best plan
		var most, reached int64
		for _, m := range p.options(make([]move, 0, 16)) {
			next := p.after(m, a)
			after := next.score(a)
			spent := int64(p.GetFight().GetEnergy() - next.GetFight().GetEnergy())
			if rate := (after - score + max(0, -spent)*6*point) * 100 / max(1+2*spent, 1); rate > most {
				best, most, reached = next, rate, after
			}
		}
		if most == 0 {
			break
		}
		p, score = best, reached
	}
	return score
}

// turnsLeft guesses how long the fight will last.
func (c *climber) turnsLeft() int64 {
	var hp int64
	for _, f := range c.GetFight().GetEnemies() {
		hp += int64(f.GetHp())
	}
	return min(1+hp/(12+6*int64(c.GetAct())), 7)
}

// score says how good it would be to end the turn now.
func (p plan) score(a *appraiser) int64 {
	body := p.GetBody()
	if p.dead() {
		return math.MinInt32
	}
	score, incoming := p.credit+health*int64(body.GetHp()+body.GetMaxHp()), int64(0)
	if p.fightOver() {
		return score + 20*point
	}
	for _, f := range p.GetFight().GetEnemies() {
		if !alive(f) {
			continue
		}
		its := a.condition(f, false)
		if its.bleeding >= int64(f.GetHp()) {
			score -= point // It will fall before it moves.
			continue
		}
		for damage, hits := range p.attacks(f) {
			incoming += int64(damage) * int64(hits)
		}
		// An enemy costs what is left of it, and something more for being there at all.
		score += max(min(its.worth, point*int64(f.GetHp())*9/10), -1000*point) - point*int64(f.GetHp()) - point*int64(f.GetBlock())/2 - 6*point*a.act
	}
	own := a.condition(body, true)
	harm := max(0, incoming-int64(body.GetBlock())-own.shielding)
	if harm+own.bleeding >= int64(body.GetHp()) {
		score -= 1000 * point
	}
	return score + own.worth - health*harm
}
