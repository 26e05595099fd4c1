package run

import (
	"math"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// An expert is the usual bot's mind.
type expert struct{ book sketchbook }

func (e *expert) choose(c *climber, moves []move) move {
	if c.GetMode() == pb.RunMode_RUN_MODE_COMBAT {
		return c.bestPlay(&e.book)
	}
	a := c.appraiser()
	return worthiest(moves, func(m move) int64 { return c.worthOf(m, a) })
}

// worthiest weighs each move once, and takes the first of the best.
func worthiest(moves []move, weigh func(move) int64) move {
	best, most := moves[0], int64(math.MinInt64)
	for _, m := range moves {
		if worth := weigh(m); worth > most {
			best, most = m, worth
		}
	}
	return best
}

// worthOf weighs a move outside a fight against moving on, which is worth nothing.
func (c *climber) worthOf(m move, a *appraiser) int64 {
	body := c.GetBody()
	switch m.verb {
	case travel:
		return c.prospect(m.what, 4)
	case claimGold:
		return math.MaxInt32
	case claimRelic:
		return a.relic(c.relics[c.GetReward().GetRelic()]) + point
	case takeCard:
		return c.draftWorth(c.cards[c.GetReward().GetCards()[m.what]], a)
	case buyCard:
		return 5*c.draftWorth(c.cards[c.ware(m).GetId()], a) - int64(c.ware(m).GetPrice())
	case buyRelic:
		return a.relic(c.relics[c.ware(m).GetId()]) - int64(c.ware(m).GetPrice())
	case removeService:
		return 15*point - int64(c.removalPrice())
	case rest:
		return int64(min(c.restAmount(), body.GetMaxHp()-body.GetHp())) * health
	case smith:
		if 5*body.GetHp() < 3*body.GetMaxHp() {
			return 1
		}
		return int64(c.restAmount())*health*9/10 + 1
	case chooseOption:
		e := c.events[c.GetEvent()]
		cost := e.GetOptions()[m.what].GetCost()
		return a.effects(e.options[m.what]) - c.wasted(e.options[m.what], a) - 3*int64(cost.GetGold()) - int64(cost.GetHp())*health*int64(body.GetMaxHp())/int64(2*body.GetHp()) - c.peril(e.options[m.what])
	case pickCard:
		card := c.form(c.GetDeck()[placeOf(c.GetDeck(), m.what)])
		if c.GetPick().GetUpgrade() {
			return max(1, a.card(card.upgrade)-a.card(card))
		}
		return math.MaxInt32 - a.card(card)
	case skipCards, cancelPick:
		return -1
	default:
		return 0
	}
}

// wasted is the worth of the healing that the hero is too well to use.
func (c *climber) wasted(effects []effect, a *appraiser) (worth int64) {
	hurt := c.GetBody().GetMaxHp() - c.GetBody().GetHp()
	for _, e := range effects {
		if e.GetOp() == contentv1.Op_OP_HEAL && e.amount > hurt {
			e.amount -= hurt
			worth += a.upon(&e, true)
		}
	}
	return worth
}

// peril is huge for effects that would leave the hero nearly dead.
func (c *climber) peril(effects []effect) int64 {
	hp := int64(c.GetBody().GetHp())
	for _, e := range effects {
		if e.GetOp() == contentv1.Op_OP_LOSE_HP {
			hp -= int64(e.amount)
		} else if e.GetOp() == contentv1.Op_OP_FIGHT {
			hp -= int64(c.GetBody().GetMaxHp()) / 3
		}
	}
	if hp < int64(c.GetBody().GetHp()) && 4*hp < int64(c.GetBody().GetMaxHp()) {
		return math.MaxInt32
	}
	return 0
}

// draftWorth is how far a card beats the deck's average. A larger deck is harder to please.
func (c *climber) draftWorth(card *card, a *appraiser) int64 {
	var sum, copies int64
	for _, copied := range c.GetDeck() {
		if sum += min(a.card(c.form(copied)), 10*point); copied.GetId() == card.GetId() {
			copies++
		}
	}
	size := int64(len(c.GetDeck()))
	return a.card(card)*3/(3+copies) - sum/size - max(0, size-18)*point/2
}

// prospect is the worth of a room, and of the best way on from it for a few more.
func (c *climber) prospect(cell int32, depth int) (worth int64) {
	hurt := int64(100 - 100*c.GetBody().GetHp()/c.GetBody().GetMaxHp())
	switch c.chart().room(cell) {
	case pb.RoomType_ROOM_TYPE_FIGHT:
		worth = 25 - hurt/2
	case pb.RoomType_ROOM_TYPE_ELITE:
		worth = 60 - 2*hurt
	case pb.RoomType_ROOM_TYPE_EVENT:
		worth = 20
	case pb.RoomType_ROOM_TYPE_SHOP:
		worth = min(int64(c.GetGold())/5, 60)
	default:
		worth = 30 + hurt/2
	}
	onward := int64(math.MinInt32)
	for _, next := range c.chart().next(cell) {
		if depth > 0 {
			onward = max(onward, c.prospect(next, depth-1))
		}
	}
	if onward == math.MinInt32 {
		return worth
	}
	return worth + onward*4/5
}
