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
		if fact := c.effectFact(effect); fact != "" {
			facts = append(facts, fact)
		}
	}
	if consumable := item.GetConsumable(); consumable != nil && !consumable.GetUsableInFight() {
		facts = append(facts, "Not in a fight")
	}
	if bag := item.GetBag(); bag != nil {
		facts = append(facts, fmt.Sprintf("Holds %d %s", bag.GetCapacity(), c.categories.get(bag.GetCategory()).name))
	}
	return facts
}

// effectFact is empty for an effect that the catalogue keeps secret.
func (c *catalog) effectFact(effect *contentv1.Effect) string {
	switch kind := effect.GetKind().(type) {
	case *contentv1.Effect_Heal:
		return fmt.Sprintf("Restores %d HP", kind.Heal)
	case *contentv1.Effect_ApplyStatus:
		status := c.statuses.get(kind.ApplyStatus)
		return detailed("Gives "+status.name, statusFacts(status.doc))
	case *contentv1.Effect_Buff:
		buff := c.buffs.get(kind.Buff)
		return detailed(buff.name+" for "+span(buff.doc.GetDurationSeconds()), statFacts(buff.doc.GetStats()))
	case *contentv1.Effect_Give:
		return "Gives " + c.some(kind.Give.GetItem(), kind.Give.GetQuantity())
	case *contentv1.Effect_Coin:
		return stat{c.coinName, kind.Coin}.signed()
	case *contentv1.Effect_Renown:
		return stat{"renown", kind.Renown}.signed()
	case *contentv1.Effect_Reputation:
		return c.teller.ReputationGain(kind.Reputation.GetRegion(), kind.Reputation.GetAmount())
	}
	return ""
}

func (c *catalog) bonusFact(bonus *contentv1.SetBonus) string {
	facts := statFacts(bonus.GetStats())
	if id := bonus.GetAbility(); id != "" {
		facts = append(facts, "grants "+c.abilities.get(id).name)
	}
	return detailed(words.Count(bonus.GetPieces(), "piece"), facts)
}

func detailed(what string, facts []string) string {
	if len(facts) == 0 {
		return what
	}
	return what + ": " + list(facts)
}

// span spells a length of time in the largest unit that measures it exactly.
func span(seconds int32) string {
	switch {
	case seconds%3600 == 0:
		return words.Count(seconds/3600, "hour")
	case seconds%60 == 0:
		return words.Count(seconds/60, "minute")
	}
	return words.Count(seconds, "second")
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
		if slot := item.GetEquipment().GetSlot(); slot != contentv1.Slot_SLOT_WEAPON && slot != contentv1.Slot_SLOT_TRINKET {
			kind += " gear"
		}
	case item.GetConsumable() != nil:
		kind = "consumable"
	case item.GetMaterial() != nil:
		kind = "material"
	case item.GetBag() != nil:
		kind = "bag"
	case item.GetQuestItem() != nil:
		kind = "quest item"
	}
	if item.GetRarity() > contentv1.Rarity_RARITY_COMMON {
		kind = words.Enum(item.GetRarity()) + " " + kind
	}
	return words.Capital(kind)
}

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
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
