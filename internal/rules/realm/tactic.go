package realm

import (
	"cmp"
	"math"
	"slices"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/ratio"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// tactic picks the move of a player who reads what the monsters show. Danger ratings and the
// bot both fight by it. It never flees.
func (b *battle) tactic() (best move) {
	focus, most := b.focus(), int64(math.MinInt64)
	for _, m := range b.appendMoves(make([]move, 0, 16)) {
		if worth := b.worth(m, focus); worth > most && m.kind != pb.Move_MOVE_FLEE {
			best, most = m, worth
		}
	}
	return best
}

// focus returns the monster that does the most harm for the blows that it takes to fell.
func (b *battle) focus() *fighter {
	foes, me := b.foes(), b.hero()
	if len(foes) == 1 {
		return foes[0]
	}
	urgency := func(f *fighter) int64 {
		blow := int64(me.blow(f, plainAttack))
		return f.menace() * 1000 / ((int64(f.GetHp()) + blow - 1) / blow)
	}
	return slices.MaxFunc(foes, func(x, y *fighter) int { return cmp.Compare(urgency(x), urgency(y)) })
}

// menace is what a monster deals or mends in an average round.
func (f *fighter) menace() int64 {
	pattern := f.pattern()
	if len(pattern) == 0 {
		return int64(f.blow(f.battle.hero(), plainAttack))
	}
	var total, rounds int64
	for _, a := range pattern {
		total, rounds = total+f.harm(a), rounds+int64(a.GetWindup())+1
	}
	return total / rounds
}

// harm is what a monster's ability costs the hero, in HP lost or to be taken again.
func (f *fighter) harm(a *ability) int64 {
	me := f.battle.hero()
	harm := int64(f.blow(me, a)) + 2*int64(a.GetHeal())
	for _, s := range a.statuses {
		if harm += int64(s.GetDamagePerRound()+s.GetHealingPerRound()) * int64(s.GetRounds()); s.GetStuns() || !a.hostile() {
			harm += int64(me.blow(f, plainAttack))
		}
	}
	return harm
}

// worth estimates a move in HP: damage dealt, plus harm spared or mended.
func (b *battle) worth(m move, focus *fighter) (worth int64) {
	me := b.hero()
	switch m.kind {
	case pb.Move_MOVE_ATTACK, pb.Move_MOVE_ABILITY:
		return b.abilityWorth(cmp.Or(m.ability, plainAttack), b.fighters[m.target], focus)
	case pb.Move_MOVE_DEFEND:
		// Only against a blow that was wound up, or a foe who is warded for now: defending against
		// every blow wins nothing.
		for _, foe := range b.foes() {
			if foe.GetWound() > 0 || foe.warded() {
				worth += int64(foe.threat() - b.h.settings.defendShare.Floor(foe.threat()))
			}
		}
	case pb.Move_MOVE_ITEM:
		for _, effect := range m.item.GetConsumable().GetEffects() {
			worth += me.healingWorth(effect.GetHeal())
		}
	default:
	}
	return worth
}

// warded holds while a status turns at least half of every blow.
func (f *fighter) warded() bool {
	return slices.ContainsFunc(f.GetStatuses(), func(held *statev1.Tally) bool {
		return 2*f.battle.h.statuses[held.GetId()].damageTaken <= ratio.One
	})
}

func (b *battle) abilityWorth(a *ability, aim, focus *fighter) int64 {
	me := b.hero()
	worth := me.healingWorth(a.GetHeal())
	for _, target := range me.targets(a, aim) {
		dealt := int64(min(me.blow(target, a), target.GetHp()))
		switch worth += dealt; {
		case target == me:
		case dealt == int64(target.GetHp()):
			worth += int64(target.threat()) + target.menace() + 1
			continue
		case a.GetInterrupts() && target.interruptible():
			worth += target.harm(target.intent())
		case a.GetInterrupts() && slices.ContainsFunc(target.pattern(), (*ability).GetInterruptible):
			worth -= dealt // Save it for the wind-up.
		case target != focus:
			worth -= dealt / 2
		}
		for _, s := range a.statuses {
			if tally.Count(target.GetStatuses(), s.GetId()) == 0 {
				worth += b.statusWorth(s, target, dealt)
			}
		}
	}
	rounds := a.GetWindup() + 1
	if a == me.intent() {
		rounds = me.windupLeft() + 1
	}
	return worth / int64(rounds)
}

// statusWorth weighs a status that the hero puts on someone, just after dealing so much.
func (b *battle) statusWorth(s *status, target *fighter, dealt int64) (worth int64) {
	me, rounds := b.hero(), int64(min(s.GetRounds(), 5))
	if target == me {
		for _, foe := range b.foes() {
			worth += int64(foe.threat() - s.damageTaken.Floor(foe.threat()))
		}
		return worth + (s.stats.attack+s.stats.weaponDamage)*(rounds-1) + me.healingWorth(s.GetHealingPerRound())*rounds
	}
	if s.GetStuns() {
		worth += target.menace() * rounds
	}
	blow := me.blow(target, plainAttack)
	extra := int64(s.GetDamagePerRound())*rounds + int64(s.damageTaken.Floor(blow)-blow)*(rounds-1)
	return worth + min(extra, int64(target.GetHp())-dealt)
}

// healingWorth is nothing until the fighter is below a third of max HP, or about to fall.
func (f *fighter) healingWorth(amount int32) int64 {
	if amount == 0 {
		return 0
	}
	var threat int64
	for _, foe := range f.battle.foes() {
		threat += int64(foe.threat())
	}
	full, hp := f.stats().maxHP, int64(f.GetHp())
	if 3*hp >= full && hp > threat {
		return 0
	}
	return min(int64(amount), full-hp)
}
