package play

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// A stat is one of a fighter's numbers, or a change to it.
type stat struct {
	name  string
	value int32
}

func (s stat) signed() string { return fmt.Sprintf("%+d %s", s.value, s.name) }

func statsOf(s *contentv1.Stats) []stat {
	return []stat{{"max HP", s.GetMaxHp()}, {"attack", s.GetAttack()}, {"weapon damage", s.GetWeaponDamage()}, {"armor", s.GetArmor()}}
}

func changesOf(s *contentv1.Stats) []stat {
	return slices.DeleteFunc(statsOf(s), func(s stat) bool { return s.value == 0 })
}

func statFacts(s *contentv1.Stats) (facts []string) {
	for _, change := range changesOf(s) {
		facts = append(facts, change.signed())
	}
	return facts
}

func (c *catalog) itemFacts(item *contentv1.Item) []string {
	facts := statFacts(item.GetEquipment().GetStats())
	if id := item.GetEquipment().GetAbility(); id != "" {
		facts = append(facts, "Grants "+c.abilities.get(id).name)
	}
	for _, effect := range item.GetConsumable().GetEffects() {
		if effect.GetHeal() > 0 {
			facts = append(facts, fmt.Sprintf("Restores %d HP", effect.GetHeal()))
		}
		if id := effect.GetApplyStatus(); id != "" {
			facts = append(facts, "Gives "+c.statuses.get(id).name)
		}
	}
	return facts
}

func (c *catalog) abilityFacts(a *contentv1.Ability) (facts []string) {
	switch damage := percent(a.GetDamageMultiplier()); {
	case a.GetDamageMultiplier() == 0:
	case a.GetTarget() == contentv1.Target_TARGET_ONE:
		facts = append(facts, damage+" damage to the chosen foe")
	case a.GetTarget() == contentv1.Target_TARGET_ALL:
		facts = append(facts, damage+" damage to every foe")
	}
	if a.GetHeal() > 0 {
		facts = append(facts, fmt.Sprintf("Restores %d HP", a.GetHeal()))
	}
	for _, id := range a.GetStatuses() {
		facts = append(facts, "Applies "+c.statuses.get(id).name)
	}
	if a.GetInterrupts() {
		facts = append(facts, "Interrupts a wind-up")
	}
	if a.GetWindup() > 0 {
		facts = append(facts, "Choose it "+words.Count(a.GetWindup()+1, "round")+" running to land it")
	}
	if a.GetCooldown() > 0 {
		facts = append(facts, "Cooldown: "+words.Count(a.GetCooldown(), "round"))
	}
	return facts
}

func statusFacts(s *contentv1.Status) []string {
	facts := statFacts(s.GetStats())
	if s.GetDamagePerRound() > 0 {
		facts = append(facts, fmt.Sprintf("%d damage a round", s.GetDamagePerRound()))
	}
	if s.GetHealingPerRound() > 0 {
		facts = append(facts, fmt.Sprintf("Restores %d HP a round", s.GetHealingPerRound()))
	}
	if s != nil && s.GetDamageTakenMultiplier() != 1 {
		facts = append(facts, "Takes "+percent(s.GetDamageTakenMultiplier())+" damage")
	}
	if s.GetStuns() {
		facts = append(facts, "Cannot act")
	}
	return facts
}

// itemKind returns such as "Rare weapon" or "Material".
func itemKind(item *contentv1.Item) string {
	kind := "item"
	switch {
	case item.GetEquipment() != nil:
		kind = words.Enum(item.GetEquipment().GetSlot())
	case item.GetConsumable() != nil:
		kind = "consumable"
	case item.GetMaterial() != nil:
		kind = "material"
	}
	if item.GetRarity() > contentv1.Rarity_RARITY_COMMON {
		kind = words.Enum(item.GetRarity()) + " " + kind
	}
	return words.Capital(kind)
}

func times(name string, n int32) string {
	if n == 1 {
		return name
	}
	return fmt.Sprintf("%s ×%d", name, n)
}

func list(parts []string) string { return strings.Join(parts, ", ") }

func percent(share float64) string {
	if share > 0 && share < 0.01 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", math.Round(share*100))
}

// clock spells a duration, rounded up, as "0:04" or "1:02:03". play-clock.js does the same.
func clock(d time.Duration) string {
	seconds := int64((d + time.Second - 1) / time.Second)
	if seconds < 3600 {
		return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
	}
	return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}
