package realm

import (
	"iter"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// known yields the items of a list and their counts, passing over those that lie dormant.
func (g *game) known(held []*statev1.Tally) iter.Seq2[*item, int32] {
	return func(yield func(*item, int32) bool) {
		for _, t := range held {
			if it := g.items[t.GetId()]; it != nil && !yield(it, t.GetCount()) {
				return
			}
		}
	}
}

// slots returns the inventory slots that n of the item take.
func (it *item) slots(n int32) int32 {
	if it.category != nil {
		return 0
	}
	return (n + it.GetStackSize() - 1) / it.GetStackSize()
}

func (h hero) slotsUsed() (used int32) {
	for it, n := range h.known(h.GetCarried()) {
		used += it.slots(n)
	}
	return used
}

// room returns how many more of an item fit. A release may shrink the room below what is
// carried; nothing is taken away then.
func (h hero) room(it *item) int32 {
	if it.category == nil {
		held := countOf(h.GetCarried(), it.GetId())
		free := max(0, h.settings.GetInventorySlots()-h.slotsUsed())
		return (it.slots(held)+free)*it.GetStackSize() - held
	}
	room := it.category.GetCapacity()
	for other, n := range h.known(h.GetCarried()) {
		if other.category == it.category {
			room = max(0, room-n)
		}
	}
	return room
}

// carry changes what the hero owns. Every gain and loss passes through emitItem.
func (h hero) carry(it *item, change int32, cause pb.ItemCause) {
	addCount(&h.Carried, it.GetId(), change)
	h.emitItem(it, change, cause)
}

func (h hero) emitItem(it *item, change int32, cause pb.ItemCause) {
	balance := countOf(h.GetCarried(), it.GetId())
	if slices.Contains(h.GetWorn(), it.GetId()) {
		balance++
	}
	h.turn.Emit(&pb.Event{Kind: &pb.Event_ItemChanged{ItemChanged: &pb.ItemChanged{ItemId: it.GetId(), Change: change, Balance: balance, Cause: cause}}})
}

// carrying returns an item of which the hero carries at least n.
func (h hero) carrying(id string, n int32) (*item, error) {
	it := h.items[id]
	if it == nil || countOf(h.GetCarried(), id) < n {
		return nil, fault.New(pb.Reason_REASON_ITEM_NOT_FOUND, `not carrying {quantity} of "{item}"`, "item", id, "quantity", itoa(n))
	}
	return it, nil
}

func (h hero) planDiscard(id string, n int32) (func(), error) {
	if h.GetFight() != nil {
		return nil, errInFight
	}
	it, err := h.carrying(id, n)
	if err != nil {
		return nil, err
	}
	return func() { h.carry(it, -n, pb.ItemCause_ITEM_CAUSE_DISCARDED) }, nil
}

func (h hero) planUse(id string) (func(), error) {
	if h.GetFight() != nil {
		return nil, errInFight
	}
	it, err := h.usable(id)
	if err != nil {
		return nil, err
	}
	return func() { h.consume(it, nil) }, nil
}

func (h hero) usable(id string) (*item, error) {
	it, err := h.carrying(id, 1)
	if err == nil && !h.useful(it) {
		return nil, fault.New(pb.Reason_REASON_NOT_USABLE, `"{item}" is of no use now`, "item", id)
	}
	return it, err
}

// useful reports whether an item can be consumed now, and would not be wasted.
func (h hero) useful(it *item) bool {
	fighting := h.GetFight() != nil
	if fighting && !it.GetConsumable().GetUsableInFight() {
		return false
	}
	return slices.ContainsFunc(it.GetConsumable().GetEffects(), func(e *contentv1.Effect) bool {
		return (e.GetHeal() > 0 && h.GetHp() < h.maxHP()) || (e.GetApplyStatus() != "" && fighting)
	})
}

// consume uses an item up. Outside a fight, me is nil.
func (h hero) consume(it *item, me *fighter) {
	h.carry(it, -1, pb.ItemCause_ITEM_CAUSE_USED)
	for _, effect := range it.GetConsumable().GetEffects() {
		switch s := h.statuses[effect.GetApplyStatus()]; {
		case me == nil:
			h.restore(&h.Hp, h.maxHP(), &pb.Healed{Target: &pb.Fighter{}, Amount: effect.GetHeal()})
		case s != nil:
			me.afflict(s)
		default:
			me.heal(effect.GetHeal(), "")
		}
	}
}
