package overworld

import (
	"slices"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

const itemCollection = "overworld/items"

func rename(c *statev1.Character, now engine.Renamer) {
	engine.RenameGoods(c, engine.Item, itemCollection, now)
	if w := c.GetOverworld(); w != nil {
		w.Weapon.Item, w.Armor.Item = now(itemCollection, w.GetWeapon().GetItem()), now(itemCollection, w.GetArmor().GetItem())
		stacks := w.GetSatchel()
		w.Satchel = nil
		for _, stack := range stacks {
			stack.Id = now(itemCollection, stack.GetId())
			if i := slices.IndexFunc(w.GetSatchel(), func(s *statev1.Tally) bool { return s.GetId() == stack.GetId() }); i >= 0 {
				w.Satchel[i].Count = sum(w.GetSatchel()[i].GetCount(), stack.GetCount())
			} else {
				w.Satchel = append(w.Satchel, stack)
			}
		}
	}
}

func holdings(c *statev1.Character, hold func(collection, id string)) {
	engine.HoldGoods(c, engine.Item, itemCollection, hold)
	w := c.GetOverworld()
	hold(itemCollection, w.GetWeapon().GetItem())
	hold(itemCollection, w.GetArmor().GetItem())
	for _, stack := range w.GetSatchel() {
		hold(itemCollection, stack.GetId())
	}
}
