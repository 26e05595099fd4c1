package realm

import (
	"slices"
	"strconv"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/sorted"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// A move is the hero's choice for one round.
type move struct {
	kind    pb.Move
	ability *ability
	item    *item
	// target is a monster's slot, where the move is aimed at one.
	target int
}

func (h hero) startFight(id string, e *encounter, ambush bool) {
	h.endTalk()
	h.Fight = &statev1.Fight{Id: id, Encounter: e.GetId(), Ambush: ambush, Round: 1, Fighters: []*statev1.Fighter{{Hp: h.GetHp()}}}
	for _, m := range e.monsters {
		h.Fight.Fighters = append(h.Fight.Fighters, &statev1.Fighter{Monster: m.GetId(), Hp: int32(m.phases[0].stats.maxHP)})
	}
	for _, foe := range h.battle().foes() {
		foe.chooseIntent()
	}
	h.turn.Emit(&pb.Event{Kind: &pb.Event_FightStarted{FightStarted: &pb.FightStarted{FightId: id, EncounterId: e.GetId(), Ambush: ambush}}})
}

var errNotInFight = fault.New(pb.Reason_REASON_NOT_IN_FIGHT, "not in that fight")

func (h hero) planRound(req *pb.PlayRoundRequest) (func(), error) {
	fight := h.GetFight()
	if fight == nil || (req.GetFightId() != "" && req.GetFightId() != fight.GetId()) {
		return nil, errNotInFight
	}
	if req.GetRound() != fight.GetRound() {
		return nil, fault.New(pb.Reason_REASON_WRONG_ROUND, "the move is for round {round}, but round {current_round} is next",
			"round", itoa(req.GetRound()), "current_round", itoa(fight.GetRound()))
	}
	b := h.battle()
	m, err := b.parseMove(req)
	if err != nil {
		return nil, err
	}
	return func() {
		if outcome := b.play(m); outcome != pb.Outcome_OUTCOME_UNSPECIFIED {
			h.endFight(outcome)
		}
	}, nil
}

func (b *battle) parseMove(req *pb.PlayRoundRequest) (m move, err error) {
	switch action := req.GetAction().(type) {
	case *pb.PlayRoundRequest_Attack:
		m.kind = pb.Move_MOVE_ATTACK
		m.target, err = b.aim(action.Attack.GetTarget())
	case *pb.PlayRoundRequest_Ability:
		m.kind = pb.Move_MOVE_ABILITY
		m.ability, err = b.readyAbility(action.Ability.GetAbilityId())
		if err == nil && m.ability.GetTarget() == contentv1.Target_TARGET_ONE {
			m.target, err = b.aim(action.Ability.GetTarget())
		}
	case *pb.PlayRoundRequest_Item:
		m.kind = pb.Move_MOVE_ITEM
		m.item, err = b.h.usable(action.Item.GetItemId())
	case *pb.PlayRoundRequest_Defend:
		m.kind = pb.Move_MOVE_DEFEND
	case *pb.PlayRoundRequest_Flee:
		m.kind = pb.Move_MOVE_FLEE
		if !b.encounter.GetCanFlee() {
			err = fault.New(pb.Reason_REASON_CANNOT_FLEE, "there is no running from this fight")
		}
	default:
		err = fault.Invalid("action", "choose one")
	}
	return m, err
}

// request is the inverse of parseMove.
func (h hero) request(m move) *pb.PlayRoundRequest {
	req := &pb.PlayRoundRequest{Round: h.GetFight().GetRound()}
	switch m.kind {
	case pb.Move_MOVE_ABILITY:
		req.Action = &pb.PlayRoundRequest_Ability{Ability: &pb.AbilityAction{AbilityId: m.ability.GetId(), Target: int32(m.target)}}
	case pb.Move_MOVE_ITEM:
		req.Action = &pb.PlayRoundRequest_Item{Item: &pb.ItemAction{ItemId: m.item.GetId()}}
	case pb.Move_MOVE_DEFEND:
		req.Action = &pb.PlayRoundRequest_Defend{Defend: &pb.DefendAction{}}
	case pb.Move_MOVE_FLEE:
		req.Action = &pb.PlayRoundRequest_Flee{Flee: &pb.FleeAction{}}
	default:
		req.Action = &pb.PlayRoundRequest_Attack{Attack: &pb.AttackAction{Target: int32(m.target)}}
	}
	return req
}

// moves lists what the hero can do this round.
func (b *battle) moves() []move { return b.appendMoves(nil) }

func (b *battle) appendMoves(moves []move) []move {
	moves = append(moves, move{kind: pb.Move_MOVE_DEFEND})
	foes := b.foes()
	for _, foe := range foes {
		moves = append(moves, move{kind: pb.Move_MOVE_ATTACK, target: foe.slot})
	}
	for _, a := range b.abilities() {
		switch {
		case b.hero().cooling(a):
		case a.GetTarget() == contentv1.Target_TARGET_ONE:
			for _, foe := range foes {
				moves = append(moves, move{kind: pb.Move_MOVE_ABILITY, ability: a, target: foe.slot})
			}
		default:
			moves = append(moves, move{kind: pb.Move_MOVE_ABILITY, ability: a})
		}
	}
	for it := range b.h.known(b.h.GetCarried()) {
		if b.h.useful(it) {
			moves = append(moves, move{kind: pb.Move_MOVE_ITEM, item: it})
		}
	}
	if b.encounter.GetCanFlee() {
		moves = append(moves, move{kind: pb.Move_MOVE_FLEE})
	}
	return moves
}

// aim takes 0 for the first living monster.
func (b *battle) aim(slot int32) (int, error) {
	for _, foe := range b.foes() {
		if slot == 0 || foe.slot == int(slot) {
			return foe.slot, nil
		}
	}
	return 0, fault.New(pb.Reason_REASON_INVALID_TARGET, "no living monster stands in slot {slot}", "slot", itoa(slot))
}

func (b *battle) readyAbility(id string) (*ability, error) {
	a := b.h.abilities[id]
	if a == nil || !slices.Contains(b.abilities(), a) {
		return nil, fault.New(pb.Reason_REASON_ABILITY_NOT_FOUND, `the hero has no ability "{ability}"`, "ability", id)
	}
	if b.hero().cooling(a) {
		return nil, fault.New(pb.Reason_REASON_ABILITY_COOLDOWN, `"{ability}" is ready in {rounds} more rounds`,
			"ability", id, "rounds", itoa(tally.Count(b.hero().GetCooldowns(), id)))
	}
	return a, nil
}

// knownAbilities returns those of every hero, then those that equipment and sets grant.
func (h hero) knownAbilities() []*ability { return h.abilitiesWith(h.GetWorn()) }

func (g *game) abilitiesWith(worn []string) []*ability {
	known, gear := append(make([]*ability, 0, len(g.settings.abilities)+2), g.settings.abilities...), g.gear(worn, make([]*item, 0, 8))
	learn := func(a *ability) {
		if a != nil && !slices.Contains(known, a) {
			known = append(known, a)
		}
	}
	for _, it := range gear {
		learn(it.ability)
	}
	for bonus := range bonusesOf(gear) {
		learn(bonus.ability)
	}
	return known
}

func (h hero) endFight(outcome pb.Outcome) {
	fight := h.GetFight()
	h = h.owing(fight.GetEncounter())
	h.Fight = nil
	h.capHP()
	h.turn.Emit(&pb.Event{Kind: &pb.Event_FightEnded{FightEnded: &pb.FightEnded{
		FightId: fight.GetId(), EncounterId: fight.GetEncounter(), Outcome: outcome, Rounds: fight.GetRound(),
	}}})
	h.expireBuffs()
	switch e := h.encounters[fight.GetEncounter()]; outcome {
	case pb.Outcome_OUTCOME_VICTORY:
		if e.GetOnce() {
			sorted.Add(&h.Cleared, e.GetId())
		}
		h.loot(e)
		h.creditKills(e)
		h.run(e.GetOnVictory(), pb.Cause_CAUSE_LOOT, "")
	case pb.Outcome_OUTCOME_DEFEAT:
		h.sufferDefeat()
	default:
	}
}

func (h hero) sufferDefeat() {
	for it, held := range h.known(slices.Clone(h.GetCarried())) {
		if lost := h.settings.defeatLoss.Floor(held); it.category != nil && lost > 0 {
			h.carry(it, -lost, pb.Cause_CAUSE_DEFEAT)
		}
	}
	h.wakeAt(h.refuge())
	h.Hp, h.RegenerationCarry = max(1, h.settings.defeatHP.Floor(h.maxHP())), 0
}

func (h hero) refuge() *location {
	if l := h.locations[h.GetLastSafeLocation()]; l != nil && l.GetSafe() {
		return l
	}
	return h.settings.start
}

func itoa(n int32) string { return strconv.Itoa(int(n)) }
