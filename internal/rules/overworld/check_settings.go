package overworld

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/words"
)

func (c checker) checkSettings(at engine.Place) {
	if name := c.source.GetWorld().GetName(); strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > maxWorldName || strings.ContainsFunc(name, unicode.IsControl) {
		c.Report(oddName, engine.At(at.Document, "name"), "the world's name will not fit in a title", fmt.Sprintf("write one line of 1 to %d characters", maxWorldName))
	}
	c.checkSlot(oddItem, at.To("starting_weapon"), c.settings.GetStartingWeapon(), weapon)
	c.checkSlot(oddItem, at.To("starting_armor"), c.settings.GetStartingArmor(), armor)
	c.checkSlot(wrongSlot, at.To("rare_drop_item"), c.settings.GetRareDropItem(), consumable)
	c.checkSlot(wrongSlot, at.To("forge_ore_item"), c.settings.GetForgeOreItem(), material)
	if c.settings.GetRestCost() == 0 {
		c.Report(endlessTurns, at.To("rest_cost"), "resting refills turns that have run out, and it is free, so the daily limit means nothing", "charge for it")
	}
	c.checkBoss(at.To("boss_monster"))
	if c.tiersKnown() {
		c.checkRungs(at.To("dungeon_tiers"))
	}
}

func (c checker) checkSlot(check *engine.Check, at engine.Place, id string, slot contentv1.OverworldSlot) {
	if it := c.items[id]; it != nil && it.GetSlot() != slot && c.Sound(engine.At(it, "slot")) {
		c.Report(check, at, fmt.Sprintf("the slot of %.40q is %s, and not %s", id, words.Enum(it.GetSlot()), words.Enum(slot)), "name an item whose slot is "+words.Enum(slot))
	}
}

func (c checker) checkBoss(at engine.Place) {
	if c.boss == nil {
		return
	}
	if !c.boss.GetBoss() {
		c.Report(badBoss, at, fmt.Sprintf("%.40q is not the boss", c.boss.GetId()), `name the monster that has "boss": true, and let no later one share its id`)
		return
	}
	// Only growth could lift a hero above the best gear.
	best := int32(0)
	for _, it := range append(slices.Clip(c.stock), c.items[c.settings.GetStartingWeapon()]) {
		best = max(best, it.GetAtk())
	}
	most := max(1, int64(sum(c.settings.GetStartAtk(), best, c.settings.GetForgeMaxPlus()))+mostLuck-int64(c.boss.GetDef())) * boutRounds
	if c.settings.GetGrowth().GetAtk() == 0 && most < int64(c.boss.GetHp()) && c.Whole("overworld/items") && c.Sound(engine.At(at.Document, "settings", "growth", "atk")) {
		c.Report(unwinnable, engine.At(c.boss, "hp"), fmt.Sprintf("no hero can deal the boss more than %d damage in a bout", most), "lower its hp or def, or let atk grow")
	}
}

// tiersKnown reports whether every monster's tier was read.
func (c checker) tiersKnown() bool {
	return c.Whole("overworld/monsters") && !slices.ContainsFunc(c.source.GetMonsters(), func(m *monster) bool { return !c.Sound(engine.At(m, "tier")) })
}

func (c checker) checkRungs(at engine.Place) {
	for i, guardian := range c.guardians {
		switch tier := c.settings.GetDungeonTiers()[i]; {
		case !c.Sound(at.To(i)):
		case guardian == nil && !c.surplusBossAt(tier):
			c.Report(badRung, at.To(i), fmt.Sprintf("no monster but a boss could guard a rung of tier %d", tier), "add an ordinary monster of that tier, or name another")
		case guardian.GetRare():
			c.Report(badRung, engine.At(guardian, "rare"), fmt.Sprintf("the first monster of tier %d guards a rung, so it cannot be rare", tier), "put an ordinary monster of that tier before it")
		}
	}
}

// surplusBossAt reports whether a tier lacks a guardian only because one was wrongly made a boss.
func (c checker) surplusBossAt(tier int32) bool {
	return slices.ContainsFunc(c.source.GetMonsters(), func(m *monster) bool { return m.GetTier() == tier && !c.Sound(engine.At(m, "boss")) })
}
