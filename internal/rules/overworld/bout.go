package overworld

import (
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const (
	boutRounds = 50
	// A blow is atk less def, plus a roll from leastLuck to mostLuck.
	leastLuck, mostLuck = -1, 2
	// fleeTenths is the chance of a clean escape.
	fleeTenths = 6
)

const (
	win       = pb.BoutResult_BOUT_RESULT_WIN
	stalemate = pb.BoutResult_BOUT_RESULT_STALEMATE
	deathSave = pb.BoutResult_BOUT_RESULT_DEATH_SAVE
	death     = pb.BoutResult_BOUT_RESULT_DEATH
)

func blow(rng *dice.Stream, atk, def int32) int32 {
	return max(1, atk-def+int32(rng.Between(leastLuck, mostLuck)))
}

// bout fights to the end and deals with a loss. The caller pays for a win, and notes that in the event.
func (h hero) bout(kind pb.BoutKind, foe *monster) *pb.BoutFought {
	fought := &pb.BoutFought{Kind: kind, Foe: foe.GetName(), FoeHp: foe.GetHp(), Blows: make([]int32, 0, 8), Result: stalemate}
	h.turn.Emit(&pb.Event{Kind: &pb.Event_BoutFought{BoutFought: fought}})
	rng, atk, def, foeHP := h.dice(), h.atk(), h.def(), foe.GetHp()
	strike := func(hp *int32, atk, def int32) (felled bool) {
		damage := blow(rng, atk, def)
		fought.Blows, *hp = append(fought.Blows, damage), *hp-damage
		return *hp <= 0
	}
	for range boutRounds {
		if strike(&foeHP, atk, foe.GetDef()) {
			fought.Result = win
			break
		}
		if strike(&h.Hp, foe.GetAtk(), def) {
			fought.Result = h.fall()
			break
		}
	}
	return fought
}

// fall leaves the hero at least 1 HP, even with a potion that heals nothing.
func (h hero) fall() pb.BoutResult {
	if potion := h.strongestPotion(); potion != nil {
		h.Hp = max(1, min(h.maxHP(), potion.GetHeal()))
		h.stow(potion, -1, because{pb.Cause_CAUSE_USED, potion.GetId()})
		return deathSave
	}
	h.Hp = 1
	h.goToSpawn()
	return death
}

// slay fights a monster that pays its gold and XP, and reports whether the hero won.
func (h hero) slay(kind pb.BoutKind, foe *monster) bool {
	fought := h.bout(kind, foe)
	switch fought.GetResult() {
	case win:
		fought.Gold, fought.Xp = h.earn(foe.GetGold(), spoilsOf(foe)), foe.GetXp()
		h.learn(foe.GetXp())
	case death:
		h.turn.Announce(engine.Notice{Kind: pb.HeraldKind_HERALD_KIND_DEFEAT, Detail: foe.GetName()})
	default:
	}
	return fought.GetResult() == win
}

func spoilsOf(foe *monster) because { return because{pb.Cause_CAUSE_LOOT, foe.GetName()} }

func (h hero) wild() bool {
	z := h.cell().zone
	return !h.GetIndoors() && z != nil && len(z.foes) > 0
}

// seekFoe spends a turn on drawing a foe of the zone.
func (h hero) seekFoe() (*monster, error) {
	if h.GetIndoors() {
		return nil, errIndoors
	}
	if h.rollOver(); h.GetTurns() > 0 && !h.wild() {
		return nil, fault.New(pb.Reason_REASON_NO_FOE, "nothing lives here to fight")
	}
	if err := h.spendTurn(); err != nil {
		return nil, err
	}
	foes := h.cell().zone.foes
	return foes[dice.Weighted(h.dice(), foes, func(m *monster) int64 { return int64(m.GetWeight()) })], nil
}

func (h hero) fight() error {
	foe, err := h.seekFoe()
	if err != nil || !h.slay(pb.BoutKind_BOUT_KIND_ZONE, foe) {
		return err
	}
	if h.happens(h.oreChance) {
		h.stow(h.ore(), 1, spoilsOf(foe))
	}
	if foe.GetRare() {
		h.stow(h.items[h.settings.GetRareDropItem()], 1, spoilsOf(foe))
		h.turn.Announce(engine.Notice{Kind: pb.HeraldKind_HERALD_KIND_RARE_KILL, Detail: foe.GetName()})
	}
	return nil
}

func (h hero) flee() error {
	foe, err := h.seekFoe()
	if err != nil {
		return err
	}
	fled := &pb.Fled{Foe: foe.GetName(), Clean: h.roll(1, 10) <= fleeTenths}
	if !fled.GetClean() {
		fled.Damage = h.wound(blow(h.dice(), foe.GetAtk(), h.def()))
	}
	h.turn.Emit(&pb.Event{Kind: &pb.Event_Fled{Fled: fled}})
	return nil
}

// nextGuardian returns nil once every rung is cleared.
func (h hero) nextGuardian() *monster {
	if int(h.GetDepth()) >= len(h.guardians) {
		return nil
	}
	return h.guardians[h.GetDepth()]
}

func (h hero) descend() error {
	guardian := h.nextGuardian()
	if guardian == nil {
		return fault.New(pb.Reason_REASON_NO_RUNG_LEFT, "every rung is cleared; only the boss is left")
	}
	if err := h.spendTurn(); err != nil || !h.slay(pb.BoutKind_BOUT_KIND_RUNG, guardian) {
		return err
	}
	h.stow(h.ore(), h.settings.GetOreDungeonDrop(), spoilsOf(guardian))
	h.Depth++
	return nil
}

func (h hero) challenge() error {
	switch gate := h.settings.GetWyrmMinLevel(); {
	case h.GetLevel() < gate:
		return fault.New(pb.Reason_REASON_LEVEL_TOO_LOW, "only a hero of level {level} may challenge the boss", "level", itoa(gate))
	case h.nextGuardian() != nil:
		return fault.New(pb.Reason_REASON_RUNGS_REMAIN, "clear every rung of the dungeon first")
	}
	if err := h.spendTurn(); err != nil {
		return err
	}
	notice := engine.Notice{Kind: pb.HeraldKind_HERALD_KIND_WYRM_FLEE, Detail: h.boss.GetName()}
	switch h.bout(pb.BoutKind_BOUT_KIND_BOSS, h.boss).GetResult() {
	case win:
		notice.Kind, notice.Amount = pb.HeraldKind_HERALD_KIND_WYRM_WIN, h.GetLevel()
		notice.Days = new(int32(max(0, h.turn.Now.UnixMilli()-h.GetBornAt()) / millisPerDay))
		h.Wins = sum(h.GetWins(), 1)
		h.turn.Emit(&pb.Event{Kind: &pb.Event_Reborn{Reborn: &pb.Reborn{Wins: h.GetWins(), Level: h.GetLevel()}}})
		h.beBorn()
	case death:
		notice.Kind = pb.HeraldKind_HERALD_KIND_WYRM_LOSE
	default:
	}
	h.turn.Announce(notice)
	return nil
}
