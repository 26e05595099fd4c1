package realm

import (
	"cmp"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

func (b *battle) view() *pb.Fight {
	h, me, fight := b.h, b.hero(), b.h.GetFight()
	view := &pb.Fight{
		Id:        fight.GetId(),
		Encounter: h.named(b.encounter),
		Round:     fight.GetRound(),
		Ambush:    fight.GetAmbush(),
		CanFlee:   b.encounter.GetCanFlee(),
		Statuses:  me.statusViews(),
		Stunned:   me.stunned(),
	}
	for _, foe := range b.fighters[heroSlot+1:] {
		view.Monsters = append(view.Monsters, foe.view())
	}
	for _, a := range h.knownAbilities() {
		shown := &pb.HeroAbility{Ability: h.named(a), CooldownLeft: tally.Count(me.GetCooldowns(), a.GetId()), WindupLeft: a.GetWindup()}
		if a == me.intent() {
			shown.WindupLeft = me.windupLeft()
		}
		view.Abilities = append(view.Abilities, shown)
	}
	for it, n := range h.known(h.GetCarried()) {
		if h.useful(it) {
			view.Items = append(view.Items, h.stack(it, n))
		}
	}
	return view
}

func (f *fighter) view() *pb.Foe {
	h := f.battle.h
	view := &pb.Foe{Slot: int32(f.slot), Monster: h.named(f.monster), Hp: f.GetHp(), Stats: f.stats().view(), Phase: f.GetPhase()}
	if f.fallen() {
		return view
	}
	view.Statuses = f.statusViews()
	view.PhaseLine = h.turn.Say(f.monster.phases[f.GetPhase()].line)
	view.Intent = &pb.Intent{
		Move:          f.nextMove(),
		Damage:        f.blow(f.battle.hero(), cmp.Or(f.intent(), plainAttack)),
		WindupLeft:    f.windupLeft(),
		Interruptible: f.interruptible(),
	}
	if f.stunned() {
		view.Intent.Move = pb.Move_MOVE_STUNNED
	}
	if a := f.intent(); a != nil {
		view.Intent.Ability, view.Intent.Telegraph = h.named(a), h.turn.Say(a.GetTelegraph())
	}
	return view
}

func (f *fighter) statusViews() (views []*pb.ActiveStatus) {
	h := f.battle.h
	for _, held := range f.GetStatuses() {
		views = append(views, &pb.ActiveStatus{Status: h.named(h.statuses[held.GetId()]), RoundsLeft: held.GetCount()})
	}
	return views
}
