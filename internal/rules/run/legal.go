package run

import (
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

func (g *game) Legal(t *engine.Turn) (actions []engine.Action) {
	c := g.climber(t)
	for _, m := range c.legal() {
		actions = append(actions, c.request(m))
	}
	return actions
}

// legal lists every move that would succeed.
func (c *climber) legal() []move {
	moves := c.moves(nil)
	for _, v := range []pb.RunVerb{newRun, abandon} {
		if m := (move{verb: v}); c.check(m) == nil {
			moves = append(moves, m)
		}
	}
	return moves
}

// moves appends those that carry the run on.
func (c *climber) moves(moves []move) []move {
	try := func(verb pb.RunVerb, what, target int32) {
		if m := (move{verb: verb, what: what, target: target}); c.check(m) == nil {
			moves = append(moves, m)
		}
	}
	each := func(verb pb.RunVerb, n int) {
		for i := range int32(n) {
			try(verb, i, 0)
		}
	}
	switch c.GetMode() {
	case pb.RunMode_RUN_MODE_MAP:
		for _, cell := range c.choices() {
			try(travel, cell, 0)
		}
	case pb.RunMode_RUN_MODE_COMBAT:
		moves = c.plays(moves)
		each(endTurn, 1)
	case pb.RunMode_RUN_MODE_REWARD:
		each(claimGold, 1)
		each(takeCard, len(c.GetReward().GetCards()))
		each(skipCards, 1)
		each(claimRelic, 1)
	case pb.RunMode_RUN_MODE_REST:
		each(rest, 1)
		each(smith, 1)
	case pb.RunMode_RUN_MODE_SHOP:
		each(buyCard, len(c.GetShop().GetCards()))
		each(buyRelic, len(c.GetShop().GetRelics()))
		each(removeService, 1)
	case pb.RunMode_RUN_MODE_EVENT:
		each(chooseOption, len(c.events[c.GetEvent()].options))
	case pb.RunMode_RUN_MODE_PICK:
		for _, copied := range c.GetDeck() {
			try(pickCard, copied.GetUid(), 0)
		}
		each(cancelPick, 1)
	default:
	}
	each(proceed, 1)
	return moves
}

// plays appends each way to play a card.
func (c *climber) plays(moves []move) []move {
	for _, copied := range c.GetFight().GetHand() {
		switch card := c.form(copied); {
		case c.playable(card) != nil:
		case card.GetTarget() != contentv1.CardTarget_CARD_TARGET_ENEMY:
			moves = append(moves, move{verb: playCard, what: copied.GetUid()})
		default:
			for i, e := range c.GetFight().GetEnemies() {
				if e.GetHp() > 0 {
					moves = append(moves, move{verb: playCard, what: copied.GetUid(), target: int32(i) + 1})
				}
			}
		}
	}
	return moves
}
