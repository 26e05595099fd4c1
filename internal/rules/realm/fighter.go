package realm

import (
	"cmp"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/ratio"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// A fighter is the hero or a monster. Abilities and statuses work the same for both.
type fighter struct {
	*statev1.Fighter
	battle *battle
	slot   int
	// monster is nil for the hero.
	monster *monster

	// These last for the round only.
	defending bool
	// spent means that the intent has landed or was cancelled.
	spent bool
}

// plainAttack is what a fighter with no intent does.
var plainAttack = &ability{Ability: &contentv1.Ability{Target: contentv1.Target_TARGET_ONE}, damage: ratio.One}

func (f *fighter) stats() stats {
	h := f.battle.h
	if f.monster == nil {
		return h.total(f.battle.outfit, f.GetStatuses())
	}
	return h.total(f.monster.phases[f.GetPhase()].stats, f.GetStatuses())
}

func (f *fighter) fallen() bool { return f.GetHp() == 0 }

func (f *fighter) stunned() bool {
	return slices.ContainsFunc(f.GetStatuses(), func(held *statev1.Tally) bool { return f.battle.h.statuses[held.GetId()].GetStuns() })
}

func (f *fighter) cooling(a *ability) bool { return tally.Count(f.GetCooldowns(), a.GetId()) > 0 }

// pattern returns the one that a monster is following.
func (f *fighter) pattern() []*ability { return f.monster.phases[f.GetPhase()].pattern }

// intent returns the ability that is next, or nil for a plain attack.
func (f *fighter) intent() *ability {
	if f.GetIntent() == "" {
		return nil
	}
	return f.battle.h.abilities[f.GetIntent()]
}

func (f *fighter) intend(a *ability) {
	f.Intent, f.Wound = cmp.Or(a, plainAttack).GetId(), 0
}

func (f *fighter) windupLeft() int32 {
	return cmp.Or(f.intent(), plainAttack).GetWindup() - f.GetWound()
}

// interruptible holds from the round in which a wind-up is shown to the one in which it lands.
func (f *fighter) interruptible() bool {
	a := f.intent()
	return a != nil && a.GetWindup() > 0 && a.GetInterruptible()
}

// pursueIntent spends the round on the intent: winding it up, or landing it.
func (f *fighter) pursueIntent(aim *fighter) {
	a := cmp.Or(f.intent(), plainAttack)
	f.emitAct(f.nextMove(), a.GetId(), "")
	if f.windupLeft() > 0 {
		f.Wound++
		return
	}
	f.spendIntent()
	for _, target := range f.targets(a, aim) {
		f.affect(target, a)
	}
	if a.GetTarget() != contentv1.Target_TARGET_ALLY {
		f.heal(a.GetHeal(), "")
	}
}

func (f *fighter) nextMove() pb.Move {
	switch {
	case f.intent() == nil:
		return pb.Move_MOVE_ATTACK
	case f.windupLeft() > 0:
		return pb.Move_MOVE_WIND_UP
	}
	return pb.Move_MOVE_ABILITY
}

func (f *fighter) spendIntent() {
	if a := f.intent(); a != nil {
		tally.Set(&f.Cooldowns, a.GetId(), a.GetCooldown())
	}
	f.intend(nil)
	f.spent = true
}

func (a *ability) hostile() bool {
	return a.GetTarget() == contentv1.Target_TARGET_ONE || a.GetTarget() == contentv1.Target_TARGET_ALL
}

func (f *fighter) targets(a *ability, aim *fighter) []*fighter {
	switch {
	case a.GetTarget() == contentv1.Target_TARGET_ALL && f.monster == nil:
		return f.battle.foes()
	case a.hostile():
		return []*fighter{aim}
	case a.GetTarget() == contentv1.Target_TARGET_ALLY && f.monster != nil:
		return []*fighter{slices.MinFunc(f.battle.foes(), func(x, y *fighter) int {
			return cmp.Compare(int64(x.GetHp())*y.stats().maxHP, int64(y.GetHp())*x.stats().maxHP)
		})}
	}
	return []*fighter{f}
}

func (f *fighter) affect(target *fighter, a *ability) {
	if a.GetTarget() == contentv1.Target_TARGET_ALLY {
		target.heal(a.GetHeal(), "")
	}
	if target.hurt(f.blow(target, a), ""); target.fallen() {
		return
	}
	if a.hostile() && a.GetInterrupts() && target.interruptible() {
		f.emit(&pb.Event{Kind: &pb.Event_Interrupted{Interrupted: &pb.Interrupted{Target: target.ref(), AbilityId: target.GetIntent()}}})
		target.spendIntent()
	}
	for _, s := range a.statuses {
		target.afflict(s)
	}
}

// blow returns the damage that an ability would deal to a target now.
func (f *fighter) blow(target *fighter, a *ability) int32 {
	if !a.hostile() || a.damage == 0 {
		return 0
	}
	h := f.battle.h
	multipliers := append(make([]ratio.Ratio, 0, 8), a.damage)
	for _, held := range target.GetStatuses() {
		multipliers = append(multipliers, h.statuses[held.GetId()].damageTaken)
	}
	if target.defending {
		multipliers = append(multipliers, h.settings.defendShare)
	}
	return h.damage(f.stats(), target.stats(), multipliers...)
}

// threat returns the damage that a monster is about to deal to the hero this round.
func (f *fighter) threat() int32 {
	if f.stunned() || f.windupLeft() > 0 {
		return 0
	}
	return f.blow(f.battle.hero(), cmp.Or(f.intent(), plainAttack))
}

func (f *fighter) hurt(amount int32, statusID string) {
	if amount == 0 || f.fallen() {
		return
	}
	if f.Hp = max(0, f.GetHp()-amount); f.battle.quiet {
		return
	}
	f.emit(&pb.Event{Kind: &pb.Event_Damaged{Damaged: &pb.Damaged{Target: f.ref(), Amount: amount, Hp: f.GetHp(), StatusId: statusID}}})
}

func (f *fighter) heal(amount int32, statusID string) {
	if amount > 0 && !f.fallen() {
		f.battle.h.restore(&f.Hp, int32(f.stats().maxHP), &pb.Healed{Target: f.ref(), Amount: amount, StatusId: statusID})
	}
}

// restore adds as much of the event's amount as fits, and emits the event if any did.
func (h hero) restore(hp *int32, maxHP int32, healed *pb.Healed) {
	if healed.Amount = min(healed.GetAmount(), maxHP-*hp); healed.GetAmount() > 0 {
		*hp += healed.GetAmount()
		healed.Hp = *hp
		h.turn.Emit(&pb.Event{Kind: &pb.Event_Healed{Healed: healed}})
	}
}

// afflict puts a status on, or refreshes it.
func (f *fighter) afflict(s *status) {
	tally.Set(&f.Statuses, s.GetId(), s.GetRounds())
	f.emitStatus(s.GetId(), s.GetRounds())
	f.capHP()
}

func (f *fighter) capHP() { f.Hp = min(f.GetHp(), int32(f.stats().maxHP)) }

func (f *fighter) ref() *pb.Fighter {
	return &pb.Fighter{Slot: int32(f.slot), MonsterId: f.GetMonster()}
}

func (f *fighter) emit(event *pb.Event) { f.battle.h.turn.Emit(event) }

func (f *fighter) emitAct(move pb.Move, abilityID, itemID string) {
	if !f.battle.quiet {
		act := &pb.Acted{Round: f.battle.h.GetFight().GetRound(), Actor: f.ref(), Move: move, AbilityId: abilityID, ItemId: itemID}
		f.emit(&pb.Event{Kind: &pb.Event_Acted{Acted: act}})
	}
}

func (f *fighter) emitStatus(id string, roundsLeft int32) {
	if f.battle.quiet {
		return
	}
	f.emit(&pb.Event{Kind: &pb.Event_StatusChanged{StatusChanged: &pb.StatusChanged{Target: f.ref(), StatusId: id, RoundsLeft: roundsLeft}}})
}
