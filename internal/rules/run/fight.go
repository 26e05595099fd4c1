package run

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/ratio"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

const (
	// maxTurns and maxPlays end a fight, and a turn, that could go on for ever.
	maxTurns = 200
	maxPlays = 200
)

func (c *climber) dead() bool { return c.GetBody().GetHp() == 0 }

func (c *climber) fightOver() bool {
	return c.dead() || !slices.ContainsFunc(c.GetFight().GetEnemies(), alive)
}

func alive(f *statev1.RunFighter) bool { return f.GetHp() > 0 }

// settled lets the triggers that wait fire, and reports whether the fight is over.
func (c *climber) settled() bool {
	c.drain()
	return c.fightOver()
}

func (c *climber) startFight(e *encounter, rng *dice.Stream) {
	c.Fight = &statev1.CardFight{
		Encounter:   e.GetId(),
		ShuffleDice: uint64(*c.stream("shuffle")),
		EnemyDice:   uint64(*c.stream("enemy")),
		CombatDice:  uint64(*c.stream("combat")),
	}
	for _, kind := range e.enemies {
		hp := max(1, int32(rng.Between(int64(kind.GetHp().GetMin()), int64(kind.GetHp().GetMax()))))
		f := &statev1.RunFighter{Enemy: kind.GetId(), Hp: hp, MaxHp: hp}
		for _, id := range kind.statuses {
			tally.Set(&f.Statuses, id, kind.GetStatuses()[id])
		}
		c.Fight.Enemies = append(c.Fight.Enemies, f)
	}
	c.dealDeck()
	for _, f := range c.GetFight().GetEnemies() {
		c.chooseMove(f)
	}
	c.open(pb.RunMode_RUN_MODE_COMBAT)
	c.beginTurn()
}

func (c *climber) beginTurn() {
	fight := c.GetFight()
	if fight.GetTurn() == maxTurns {
		c.Body.Hp = 0
		c.logDeath(c.GetBody())
		return
	}
	fight.Turn, fight.Energy, fight.Played, c.Body.Block = fight.GetTurn()+1, c.hero.GetEnergy(), 0, 0
	c.Totals.Turns++
	c.logTurn()
	if fight.GetTurn() == 1 {
		if c.raise(contentv1.Occasion_OCCASION_COMBAT_START, nil); c.settled() {
			return
		}
	}
	if c.tick(c.GetBody(), contentv1.TickTime_TICK_TIME_TURN_START) {
		return
	}
	c.drawCards(c.hero.GetDraw())
	c.raise(contentv1.Occasion_OCCASION_TURN_START, nil)
}

var (
	errNotInHand  = fault.New(pb.Reason_REASON_CARD_NOT_FOUND, "no such card is in hand")
	errUnplayable = fault.New(pb.Reason_REASON_CARD_UNPLAYABLE, "that card cannot be played")
	errPlayedOut  = fault.New(pb.Reason_REASON_CARD_UNPLAYABLE, "this turn has had as many cards as it may")
	errNoEnergy   = fault.New(pb.Reason_REASON_NOT_ENOUGH_ENERGY, "that card costs more energy than is left")
	errNoTarget   = fault.New(pb.Reason_REASON_INVALID_TARGET, "that card needs the slot of a living enemy")
)

func (c *climber) playable(card *card) error {
	switch {
	case card.has(contentv1.Keyword_KEYWORD_UNPLAYABLE):
		return errUnplayable
	case card.cost > c.GetFight().GetEnergy():
		return errNoEnergy
	case c.GetFight().GetPlayed() >= maxPlays:
		return errPlayedOut
	}
	return nil
}

func (c *climber) checkCard(m move) error {
	i := placeOf(c.GetFight().GetHand(), m.what)
	if i < 0 {
		return errNotInHand
	}
	card, enemies := c.form(c.GetFight().GetHand()[i]), c.GetFight().GetEnemies()
	if err := c.playable(card); err != nil || card.GetTarget() != contentv1.CardTarget_CARD_TARGET_ENEMY {
		return err
	}
	if m.target < 1 || int(m.target) > len(enemies) || !alive(enemies[m.target-1]) {
		return errNoTarget
	}
	return nil
}

func (c *climber) playCard(m move) {
	fight := c.GetFight()
	i := placeOf(fight.GetHand(), m.what)
	copied := fight.GetHand()[i]
	card, from := c.form(copied), origin{actor: c.GetBody(), stacks: 1, swung: true}
	switch card.GetTarget() {
	case contentv1.CardTarget_CARD_TARGET_ENEMY:
		from.target = fight.GetEnemies()[m.target-1]
	case contentv1.CardTarget_CARD_TARGET_SELF:
		from.target, m.target = c.GetBody(), 0
	default:
		m.target = 0
	}
	fight.Hand, fight.Energy, fight.Played = slices.Delete(fight.GetHand(), i, i+1), fight.GetEnergy()-card.cost, fight.GetPlayed()+1
	c.Totals.CardsPlayed = min(c.GetTotals().GetCardsPlayed()+1, ratio.Ceiling)
	c.logPlay(copied, m.target)
	c.perform(card.effects, from)
	c.drain()
	switch {
	case card.GetType() == contentv1.CardType_CARD_TYPE_POWER:
		fight.Powers = append(fight.Powers, copied)
	case card.has(contentv1.Keyword_KEYWORD_EXHAUST):
		c.put(copied, contentv1.Pile_PILE_EXHAUST, false)
	default:
		fight.Discard = append(fight.Discard, copied)
	}
	c.raise(contentv1.Occasion_OCCASION_CARD_PLAYED, card)
}

func (c *climber) endTurn(move) {
	if c.closeTurn() || c.moveEnemies() {
		return
	}
	c.beginTurn()
}

// closeTurn and moveEnemies report whether the fight is over.
func (c *climber) closeTurn() bool {
	if c.raise(contentv1.Occasion_OCCASION_TURN_END, nil); c.settled() || c.tick(c.GetBody(), contentv1.TickTime_TICK_TIME_TURN_END) {
		return true
	}
	c.discardHand()
	return false
}

func (c *climber) moveEnemies() bool {
	c.fresh = []holding{}
	defer func() { c.fresh = nil }()
	for _, f := range c.GetFight().GetEnemies() {
		if alive(f) && c.moveEnemy(f) {
			return true
		}
	}
	c.decay(c.GetBody())
	for _, f := range c.GetFight().GetEnemies() {
		c.decay(f)
	}
	return false
}

func (c *climber) moveEnemy(f *statev1.RunFighter) bool {
	f.Block = 0
	if over := c.tick(f, contentv1.TickTime_TICK_TIME_TURN_START); over || !alive(f) {
		return over
	}
	kind := c.enemies[f.GetEnemy()]
	c.logMove(f, kind)
	c.perform(kind.moves[f.GetMove()], origin{actor: f, target: c.GetBody(), stacks: 1, swung: true})
	if c.settled() || c.tick(f, contentv1.TickTime_TICK_TIME_TURN_END) {
		return true
	}
	if alive(f) {
		c.chooseMove(f)
	}
	return false
}

func (c *climber) chooseMove(f *statev1.RunFighter) {
	kind := c.enemies[f.GetEnemy()]
	moves, next := kind.GetMoves(), kind.opener
	switch {
	case f.GetRepeats() == 0 && next >= 0:
	case kind.GetPattern() != contentv1.MovePattern_MOVE_PATTERN_RANDOM:
		next, f.Cursor = f.GetCursor(), (f.GetCursor()+1)%int32(len(moves))
	default:
		rng, last := (*dice.Stream)(&c.Fight.EnemyDice), moves[f.GetMove()]
		worn := last.GetMaxRepeat() > 0 && f.GetRepeats() >= last.GetMaxRepeat()
		weight := func(m *contentv1.EnemyMove) int64 {
			if m == last && worn {
				return 0
			}
			return int64(m.GetWeight())
		}
		if next = int32(dice.Weighted(rng, moves, weight)); next < 0 {
			worn = false
			next = int32(max(0, dice.Weighted(rng, moves, weight)))
		}
	}
	if next != f.GetMove() {
		f.Repeats = 0
	}
	f.Move, f.Repeats = next, f.GetRepeats()+1
}

func (c *climber) winFight() {
	c.raise(contentv1.Occasion_OCCASION_COMBAT_WON, nil)
	if c.drain(); c.dead() {
		return
	}
	e := c.encounters[c.GetFight().GetEncounter()]
	c.Fight, c.Body.Block, c.Body.Statuses = nil, 0, nil
	switch e.GetKind() {
	case contentv1.FightKind_FIGHT_KIND_ELITE:
		c.Totals.Elites++
	case contentv1.FightKind_FIGHT_KIND_BOSS:
		if c.Totals.Bosses++; int(c.GetAct()) == len(c.acts) {
			c.finish(pb.RunResult_RUN_RESULT_WON, engine.Won)
			return
		}
	default:
		c.Totals.Fights++
	}
	c.openReward(e)
	c.wakeRelics()
}
