package realm

import (
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

const (
	heroSlot = 0
	// roundLimit is the round that no fight plays: reaching it ends the fight as a flight.
	roundLimit = 200
)

// A battle is a fight during one round. It draws no random number.
type battle struct {
	h         hero
	encounter *encounter
	// fighters holds the hero and then the monsters, by slot.
	fighters []*fighter
	// outfit is the hero's stats before statuses.
	outfit stats
	// known is nil until the hero's abilities are asked for.
	known []*ability
	// quiet means that nobody will read the events, so few are made.
	quiet bool
}

func (h hero) battle() *battle {
	states := h.GetFight().GetFighters()
	b := &battle{h: h, encounter: h.encounters[h.GetFight().GetEncounter()], fighters: make([]*fighter, len(states)), outfit: h.outfit(h.GetWorn())}
	all := make([]fighter, len(states))
	for slot, state := range states {
		all[slot] = fighter{Fighter: state, battle: b, slot: slot, monster: h.monsters[state.GetMonster()]}
		b.fighters[slot] = &all[slot]
	}
	return b
}

// nextRound readies a battle that was played for the round after.
func (b *battle) nextRound() {
	for _, f := range b.fighters {
		f.defending, f.spent = false, false
	}
}

func (b *battle) abilities() []*ability {
	if b.known == nil {
		b.known = b.h.knownAbilities()
	}
	return b.known
}

// refresh takes in a change to what the hero wears, or to their buffs.
func (b *battle) refresh() {
	b.outfit, b.known = b.h.outfit(b.h.GetWorn()), nil
	b.hero().capHP()
}

func (b *battle) hero() *fighter { return b.fighters[heroSlot] }

// foes returns the living monsters, in the order in which they act. The list must not be changed.
func (b *battle) foes() []*fighter {
	all := b.fighters[heroSlot+1:]
	for len(all) > 0 && all[0].fallen() {
		all = all[1:]
	}
	if !slices.ContainsFunc(all, (*fighter).fallen) {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), (*fighter).fallen)
}

// decided returns the outcome once one side has no HP.
func (b *battle) decided() pb.Outcome {
	switch {
	case b.hero().fallen():
		return pb.Outcome_OUTCOME_DEFEAT
	case !slices.ContainsFunc(b.fighters[heroSlot+1:], func(f *fighter) bool { return !f.fallen() }):
		return pb.Outcome_OUTCOME_VICTORY
	}
	return pb.Outcome_OUTCOME_UNSPECIFIED
}

func (b *battle) over() bool { return b.decided() != pb.Outcome_OUTCOME_UNSPECIFIED }

// play resolves one round, and returns the outcome if that ends the fight.
func (b *battle) play(m move) pb.Outcome {
	defer func() { b.h.Hp = b.hero().GetHp() }()

	if b.hero().stunned() {
		m = move{kind: pb.Move_MOVE_STUNNED}
	}
	b.heroActs(m)
	if b.over() {
		return b.decided()
	}
	for _, foe := range b.foes() {
		foe.enterPhase()
	}
	for _, foe := range b.foes() {
		if foe.actAsShown(); b.over() {
			return b.decided()
		}
	}
	if m.kind == pb.Move_MOVE_FLEE {
		return pb.Outcome_OUTCOME_FLED
	}
	for _, f := range b.fighters {
		if f.endRound(); b.over() {
			return b.decided()
		}
	}
	if b.h.GetFight().GetRound()+1 == roundLimit {
		return pb.Outcome_OUTCOME_FLED
	}
	for _, foe := range b.foes() {
		if foe.spent {
			foe.chooseIntent()
		}
	}
	b.h.Fight.Round++
	return pb.Outcome_OUTCOME_UNSPECIFIED
}

func (b *battle) heroActs(m move) {
	me := b.hero()
	if m.kind != pb.Move_MOVE_STUNNED && m.ability != me.intent() {
		me.intend(m.ability)
	}
	switch m.kind {
	case pb.Move_MOVE_ATTACK, pb.Move_MOVE_ABILITY:
		me.pursueIntent(b.fighters[m.target])
	case pb.Move_MOVE_ITEM:
		me.emitAct(m.kind, "", m.item.GetId())
		b.h.consume(m.item, me)
	default:
		me.defending = m.kind == pb.Move_MOVE_DEFEND
		me.emitAct(m.kind, "", "")
	}
}

// enterPhase moves a monster to the deepest phase that its HP has reached. What it has already
// shown stands; the new pattern begins with its next choice.
func (f *fighter) enterPhase() {
	phases := f.monster.phases
	for n := len(phases) - 1; n > int(f.GetPhase()); n-- {
		if f.GetHp() > phases[n].atHP {
			continue
		}
		if !slices.Equal(phases[n].pattern, phases[f.GetPhase()].pattern) {
			f.Cursor = 0
		}
		f.Phase = int32(n)
		f.capHP()
		f.emit(&pb.Event{Kind: &pb.Event_PhaseEntered{PhaseEntered: &pb.PhaseEntered{Monster: f.ref(), Phase: f.GetPhase(), Line: f.battle.h.turn.Say(phases[n].line)}}})
		return
	}
}

// actAsShown takes a monster's turn. A stun puts its intent off; an interrupt has already spent it.
func (f *fighter) actAsShown() {
	switch {
	case f.spent:
	case f.stunned():
		f.emitAct(pb.Move_MOVE_STUNNED, "", "")
	default:
		f.pursueIntent(f.battle.hero())
	}
}

// chooseIntent takes the next ability of the pattern that is ready, or else a plain attack.
func (f *fighter) chooseIntent() {
	pattern := f.pattern()
	for range pattern {
		next := pattern[f.GetCursor()]
		f.Cursor = (f.GetCursor() + 1) % int32(len(pattern))
		if !f.cooling(next) {
			f.intend(next)
			return
		}
	}
	f.intend(nil)
}

// endRound lets statuses deal or heal, and then counts them and the cooldowns down.
func (f *fighter) endRound() {
	for _, held := range f.GetStatuses() {
		s := f.battle.h.statuses[held.GetId()]
		f.hurt(s.GetDamagePerRound(), s.GetId())
		f.heal(s.GetHealingPerRound(), s.GetId())
	}
	if f.fallen() {
		return
	}
	for _, id := range tally.CountDown(&f.Statuses) {
		f.emitStatus(id, 0)
		f.capHP()
	}
	tally.CountDown(&f.Cooldowns)
}
