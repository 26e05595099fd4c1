package realm

import (
	"cmp"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// tactic picks the move of a player who reads what the monsters show. Danger ratings and the
// bot both fight by it. It never flees.
func (b *battle) tactic() move {
	return slices.MaxFunc(b.moves(), func(x, y move) int { return cmp.Compare(b.worth(x), b.worth(y)) })
}

// worth estimates a move in HP: damage dealt, plus harm spared or mended.
func (b *battle) worth(m move) (worth int64) {
	me := b.hero()
	switch m.kind {
	case pb.Move_MOVE_ATTACK, pb.Move_MOVE_ABILITY:
		return b.abilityWorth(cmp.Or(m.ability, plainAttack), b.fighters[m.target])
	case pb.Move_MOVE_DEFEND:
		// Only against a blow that was wound up: defending against every blow wins nothing.
		for _, foe := range b.foes() {
			if foe.GetWound() > 0 {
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

func (b *battle) abilityWorth(a *ability, aim *fighter) int64 {
	me := b.hero()
	worth := me.healingWorth(a.GetHeal())
	for _, target := range me.targets(a, aim) {
		dealt := min(me.blow(target, a), target.GetHp())
		worth += int64(dealt)
		switch {
		case target == me:
		case dealt == target.GetHp():
			worth += int64(target.threat()) + 1
		case a.GetInterrupts() && target.interruptible():
			worth += int64(target.blow(me, target.intent())) + int64(target.intent().GetHeal())
		case a.GetInterrupts() && slices.ContainsFunc(target.monster.phases[target.GetPhase()].pattern, (*ability).GetInterruptible):
			worth -= int64(dealt) // Save it for the wind-up.
		}
		for _, s := range a.statuses {
			if target != me && countOf(target.GetStatuses(), s.GetId()) == 0 {
				worth += min(int64(s.GetDamagePerRound())*int64(s.GetRounds()), int64(target.GetHp()-dealt))
			}
		}
	}
	rounds := a.GetWindup() + 1
	if a == me.intent() {
		rounds = me.windupLeft() + 1
	}
	return worth / int64(rounds)
}

// healingWorth is nothing until the fighter is below a third of max HP.
func (f *fighter) healingWorth(amount int32) int64 {
	full, hp := f.stats().maxHP, int64(f.GetHp())
	if 3*hp >= full {
		return 0
	}
	return min(int64(amount), full-hp)
}
