package overworld

import (
	"slices"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

func rename(c *statev1.Character, now engine.Renamer) {
	const items = "overworld/items"
	if w := c.GetOverworld(); w != nil {
		w.Weapon.Item, w.Armor.Item = now(items, w.GetWeapon().GetItem()), now(items, w.GetArmor().GetItem())
		stacks := w.GetSatchel()
		w.Satchel = nil
		for _, stack := range stacks {
			stack.Id = now(items, stack.GetId())
			if i := slices.IndexFunc(w.GetSatchel(), func(s *statev1.Tally) bool { return s.GetId() == stack.GetId() }); i >= 0 {
				w.Satchel[i].Count = sum(w.GetSatchel()[i].GetCount(), stack.GetCount())
			} else {
				w.Satchel = append(w.Satchel, stack)
			}
		}
	}
}
