package realm

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// wants is what the bot is working towards.
type wants struct {
	// items says how many of each it means to have, and so will not part with.
	items map[string]int32
	// monsters are those whose defeat would open something.
	monsters map[string]bool
	// standing holds the regions where a rank would open something, and "" for renown.
	standing map[string]bool
}

// survey looks at the quests in hand, at what is shut, and at what the shops ask for better gear.
func survey(h hero, m *memory) *wants {
	w := &wants{map[string]int32{}, map[string]bool{}, map[string]bool{}}
	for e := range h.errands() {
		for it, n := range h.known(e.quest.tribute) {
			w.items[it.GetId()] += n
		}
		if items := e.step().GetCollect(); items != nil {
			w.keep(items)
		}
	}
	for _, q := range h.source.GetQuests() {
		if q.GetCondition() != nil && h.questIs(h.quests[q.GetId()], contentv1.QuestState_QUEST_STATE_UNSTARTED) {
			w.open(h, q.GetCondition())
		}
	}
	for _, id := range h.GetVisited() {
		l := h.locations[id]
		if l == nil {
			continue
		}
		for _, leg := range l.legs {
			w.open(h, leg.GetCondition())
		}
		for _, p := range l.pool {
			w.open(h, p.GetCondition())
			w.open(h, p.encounter.GetCondition())
		}
		for _, n := range l.npcs {
			w.open(h, n.GetCondition())
			w.browse(h, m, n.shop)
		}
	}
	return w
}

func (w *wants) keep(items *contentv1.ItemAmount) {
	w.items[items.GetItem()] = max(w.items[items.GetItem()], items.GetQuantity())
}

// open wants whatever a condition lacks, and to keep the items that it has already.
func (w *wants) open(h hero, c *contentv1.Condition) {
	if c == nil {
		return
	}
	if c.GetHasItem() != nil {
		w.keep(c.GetHasItem())
	}
	for _, part := range c.GetAll().GetConditions() {
		w.open(h, part)
	}
	for _, lacking := range h.unmet(c) {
		switch {
		case lacking.GetHasItem() != nil:
			w.keep(lacking.GetHasItem())
		case lacking.GetDefeated() != nil:
			w.monsters[lacking.GetDefeated().GetMonster()] = true
		case h.rankOf(lacking) != nil:
			w.standing[lacking.GetReputation().GetRegion()] = true
		}
	}
}

func (w *wants) browse(h hero, m *memory, shop *contentv1.Shop) {
	for _, offer := range shop.GetOffers() {
		if len(offer.GetMaterials()) > 0 && m.improvement(h, h.items[offer.GetItem()]) > 0 && h.purchasesLeft(shop, offer) > 0 {
			for _, cost := range offer.GetMaterials() {
				w.keep(cost)
			}
		}
	}
}

func (w *wants) lacks(h hero, it *item) bool { return h.owned(it.GetId()) < w.items[it.GetId()] }

// spare returns how many of a carried item the bot can do without.
func (w *wants) spare(h hero, id string) int32 {
	return max(0, min(tally.Count(h.GetCarried(), id), h.owned(id)-w.items[id]))
}

// rating weighs gear in HP, roughly.
func (h hero) rating(worn []string) int64 {
	s := h.outfit(worn)
	rating := 5*(s.attack+s.weaponDamage) + 2*s.armor + s.maxHP
	for _, a := range h.abilitiesWith(worn) {
		if rating += 6; a.GetInterrupts() {
			rating += 10
		}
	}
	return rating
}

// improvement is above 0 for equipment or a bag that is better than the hero has.
func (h hero) improvement(it *item) int64 {
	if it.GetEquipment() != nil {
		return h.rating(h.wearing(it)) - h.rating(h.GetWorn())
	}
	for _, category := range h.source.GetMaterialCategories() {
		if category.GetId() == it.GetBag().GetCategory() {
			capacity, _ := h.capacity(category)
			return int64(min(1, it.GetBag().GetCapacity()-capacity))
		}
	}
	return 0
}

func (it *item) healsInFight() bool {
	return it.GetConsumable().GetUsableInFight() && slices.ContainsFunc(it.GetConsumable().GetEffects(), func(e *contentv1.Effect) bool { return e.GetHeal() > 0 })
}

// supplies returns the carried consumables that heal in a fight.
func (h hero) supplies() (held []*statev1.Tally) {
	for it, n := range h.known(h.GetCarried()) {
		if it.healsInFight() {
			held = append(held, &statev1.Tally{Id: it.GetId(), Count: n})
		}
	}
	return held
}

// tonic returns the use of a consumable whose buff the hero is without, or nil.
func (h hero) tonic() engine.Action {
	for it := range h.known(h.GetCarried()) {
		for _, e := range it.GetConsumable().GetEffects() {
			if b := h.buffs[e.GetBuff()]; b != nil && timeOf(h.GetBuffs(), b.GetId()) == 0 && min(b.stats.maxHP, b.stats.attack, b.stats.weaponDamage, b.stats.armor) >= 0 && h.useful(it) {
				return &pb.UseItemRequest{ItemId: it.GetId()}
			}
		}
	}
	return nil
}
