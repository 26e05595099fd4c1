package run

import statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"

// A sketch is a copy of a fight to try moves on. It has no piles and none of the run's dice, so the
// bot learns no more from it than a player could know.
type sketch struct {
	climber  climber
	run      statev1.Run
	fight    statev1.CardFight
	totals   statev1.RunTotals
	fighters []statev1.RunFighter
	statuses []statev1.Tally
}

// A sketchbook lends sketches, and uses their memory again once it is wiped.
type sketchbook struct {
	sketches  []*sketch
	lent      int
	diagnoses [maxDiagnoses]diagnosis
}

// appraiser returns one for the fight at hand, and ends the life of the last.
func (b *sketchbook) appraiser(c *climber) *appraiser {
	a := c.appraiser()
	a.turns, a.diagnoses = c.turnsLeft(), b.diagnoses[:0]
	return a
}

// wipe ends the life of every sketch lent so far.
func (b *sketchbook) wipe() { b.lent = 0 }

func (b *sketchbook) imagine(c *climber) *climber {
	if b.lent == len(b.sketches) {
		b.sketches = append(b.sketches, new(sketch))
	}
	b.lent++
	return b.sketches[b.lent-1].copy(c)
}

func (s *sketch) copy(c *climber) *climber {
	from, fight := c.GetFight(), &s.fight
	statuses := len(c.GetBody().GetStatuses())
	for _, f := range from.GetEnemies() {
		statuses += len(f.GetStatuses())
	}
	if len(s.statuses) < statuses {
		s.statuses = make([]statev1.Tally, 2*statuses)
	}
	if len(s.fighters) <= len(from.GetEnemies()) {
		s.fighters = make([]statev1.RunFighter, 1+len(from.GetEnemies()))
	}
	*fight = statev1.CardFight{
		Turn: from.GetTurn(), Energy: from.GetEnergy(), Played: from.GetPlayed(), Hand: append(fight.GetHand()[:0], from.GetHand()...),
		Enemies: fight.GetEnemies()[:0], Draw: fight.GetDraw()[:0], Discard: fight.GetDiscard()[:0], Exhaust: fight.GetExhaust()[:0], Powers: fight.GetPowers()[:0],
	}
	spare := copyFighter(&s.fighters[0], c.GetBody(), s.statuses)
	for i, f := range from.GetEnemies() {
		spare, fight.Enemies = copyFighter(&s.fighters[i+1], f, spare), append(fight.Enemies, &s.fighters[i+1])
	}
	s.totals = statev1.RunTotals{}
	s.run = statev1.Run{Mode: c.GetMode(), Body: &s.fighters[0], Fight: fight, LastUid: c.GetLastUid(), Totals: &s.totals}
	s.climber = climber{Run: &s.run, game: c.game, quiet: true}
	return &s.climber
}

// copyFighter keeps the twin's statuses in the first of those spare, and returns the rest.
func copyFighter(twin, f *statev1.RunFighter, spare []statev1.Tally) []statev1.Tally {
	twin.Enemy, twin.Hp, twin.MaxHp, twin.Block, twin.Move, twin.Statuses = f.GetEnemy(), f.GetHp(), f.GetMaxHp(), f.GetBlock(), f.GetMove(), twin.GetStatuses()[:0]
	for i, held := range f.GetStatuses() {
		spare[i].Id, spare[i].Count = held.GetId(), held.GetCount()
		twin.Statuses = append(twin.Statuses, &spare[i])
	}
	return spare[len(f.GetStatuses()):]
}
