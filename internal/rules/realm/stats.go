package realm

import (
	"iter"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/ratio"
)

type stats struct{ maxHP, attack, weaponDamage, armor int64 }

func statsOf(s interface {
	GetMaxHp() int32
	GetAttack() int32
	GetWeaponDamage() int32
	GetArmor() int32
},
) stats {
	return stats{int64(s.GetMaxHp()), int64(s.GetAttack()), int64(s.GetWeaponDamage()), int64(s.GetArmor())}
}

func (s stats) plus(o stats) stats {
	return stats{s.maxHP + o.maxHP, s.attack + o.attack, s.weaponDamage + o.weaponDamage, s.armor + o.armor}
}

func (s stats) minus(o stats) stats {
	return s.plus(stats{-o.maxHP, -o.attack, -o.weaponDamage, -o.armor})
}

// bounded makes a sum of changes into stats that a fighter can have.
func (s stats) bounded() stats {
	bound := func(n, floor int64) int64 { return min(max(n, floor), ratio.Ceiling) }
	return stats{bound(s.maxHP, 1), bound(s.attack, 0), bound(s.weaponDamage, 0), bound(s.armor, 0)}
}

func (s stats) scale(by ratio.Ratio) stats {
	s = s.bounded()
	scale := func(n int64) int64 { return int64(ratio.Scale(n, 1, by)) }
	return stats{scale(s.maxHP), scale(s.attack), scale(s.weaponDamage), scale(s.armor)}.bounded()
}

func (s stats) view() *contentv1.Stats {
	return &contentv1.Stats{MaxHp: int32(s.maxHP), Attack: int32(s.attack), WeaponDamage: int32(s.weaponDamage), Armor: int32(s.armor)}
}

// outfit is the one formula for a hero's stats outside a fight: base, plus equipment, plus set
// bonuses, plus buffs.
func (h hero) outfit(worn []string) stats {
	total, gear := h.settings.base, h.gear(worn, make([]*item, 0, 8))
	for _, it := range gear {
		total = total.plus(it.stats)
	}
	for bonus := range bonusesOf(gear) {
		total = total.plus(bonus.stats)
	}
	for _, held := range h.GetBuffs() {
		if b := h.buffs[held.GetId()]; b != nil {
			total = total.plus(b.stats)
		}
	}
	return total
}

// gear appends what is worn, passing over what lies dormant.
func (g *game) gear(worn []string, into []*item) []*item {
	for _, id := range worn {
		if it := g.items[id]; it != nil {
			into = append(into, it)
		}
	}
	return into
}

// piecesOf counts the items of a set.
func piecesOf(set *itemSet, gear []*item) (n int32) {
	for _, it := range gear {
		if it.set == set {
			n++
		}
	}
	return n
}

// bonusesOf yields those that gear earns. Each comes with the piece that reaches it.
func bonusesOf(gear []*item) iter.Seq[*setBonus] {
	return func(yield func(*setBonus) bool) {
		for i, it := range gear {
			if it.set == nil {
				continue
			}
			pieces := piecesOf(it.set, gear[:i+1])
			for n := range it.set.bonuses {
				if bonus := &it.set.bonuses[n]; bonus.pieces == pieces && !yield(bonus) {
					return
				}
			}
		}
	}
}

// total adds statuses to anyone's stats.
func (g *game) total(base stats, statuses []*statev1.Tally) stats {
	for _, held := range statuses {
		base = base.plus(g.statuses[held.GetId()].stats)
	}
	return base.bounded()
}

func (h hero) stats() stats {
	var statuses []*statev1.Tally
	if fight := h.GetFight(); fight != nil {
		statuses = fight.GetFighters()[heroSlot].GetStatuses()
	}
	return h.total(h.outfit(h.GetWorn()), statuses)
}

func (h hero) capHP() { h.Hp = min(h.GetHp(), h.maxHP()) }

// heal restores HP outside a fight.
func (h hero) heal(amount int32) {
	h.restore(&h.Hp, h.maxHP(), &pb.Healed{Target: &pb.Fighter{}, Amount: amount})
}

func (h hero) maxHP() int32 { return int32(h.stats().maxHP) }

// damage is what one blow deals: raw x constant / (constant + armor) x the multipliers, rounded
// once, half up, and at least 1.
func (g *game) damage(attacker, defender stats, multipliers ...ratio.Ratio) int32 {
	constant := int64(g.settings.GetArmorConstant())
	return max(1, ratio.Scale((attacker.weaponDamage+attacker.attack)*constant, constant+defender.armor, multipliers...))
}
