package realm

import (
	"iter"
	"slices"
	"strconv"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/ratio"
	"github.com/waystone-games/waystone/internal/rules/tally"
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

// bulky reports whether the item takes inventory slots.
func (it *item) bulky() bool { return it.GetEquipment() != nil || it.GetConsumable() != nil }

// slots returns the inventory slots that n of the item take.
func (it *item) slots(n int32) int32 {
	if !it.bulky() {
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
	if it.bulky() {
		return h.roomBeside(it, h.slotsUsed())
	}
	if it.category == nil {
		return ratio.Ceiling - tally.Count(h.GetCarried(), it.GetId())
	}
	room, _ := h.capacity(it.category)
	for other, n := range h.known(h.GetCarried()) {
		if other.category == it.category {
			room = max(0, room-n)
		}
	}
	return room
}

// roomBeside is room for a bulky item, while so many slots are used.
func (h hero) roomBeside(it *item, used int32) int32 {
	held, free := tally.Count(h.GetCarried(), it.GetId()), max(0, h.settings.GetInventorySlots()-used)
	return min((it.slots(held)+free)*it.GetStackSize(), ratio.Ceiling) - held
}

// capacity returns how many materials of a category fit, and the bag that makes it so, or nil.
func (h hero) capacity(category *contentv1.MaterialCategory) (n int32, best *item) {
	n = category.GetCapacity()
	for it := range h.known(h.GetCarried()) {
		if bag := it.GetBag(); bag.GetCapacity() > n && bag.GetCategory() == category.GetId() {
			n, best = bag.GetCapacity(), it
		}
	}
	return n, best
}

// owned counts what is carried and what is worn.
func (h hero) owned(id string) int32 {
	if slices.Contains(h.GetWorn(), id) {
		return tally.Count(h.GetCarried(), id) + 1
	}
	return tally.Count(h.GetCarried(), id)
}

// surrender takes up to n of an item, and one that is worn last.
func (h hero) surrender(it *item, n int32, cause pb.Cause) {
	if n = min(n, h.owned(it.GetId())); n > tally.Count(h.GetCarried(), it.GetId()) {
		h.takeOff(it)
	}
	if n > 0 {
		h.carry(it, -n, cause)
	}
}

// carry changes what the hero owns. Every gain and loss passes through emitItem.
func (h hero) carry(it *item, change int32, cause pb.Cause) {
	tally.Add(&h.Carried, it.GetId(), change)
	h.emitItem(it, change, cause)
}

func (h hero) emitItem(it *item, change int32, cause pb.Cause) {
	h.turn.Emit(&pb.Event{Kind: &pb.Event_ItemChanged{ItemChanged: &pb.ItemChanged{
		ItemId: it.GetId(), Change: change, Balance: h.owned(it.GetId()), Cause: cause, SourceId: h.origin,
	}}})
}

// carrying returns an item of which the hero carries at least n.
func (h hero) carrying(id string, n int64) (*item, error) {
	it := h.items[id]
	if it == nil || int64(tally.Count(h.GetCarried(), id)) < n {
		return nil, lacks(id, n)
	}
	return it, nil
}

func lacks(id string, n int64) error {
	return fault.New(pb.Reason_REASON_ITEM_NOT_FOUND, `not carrying {quantity} of "{item}"`, "item", id, "quantity", strconv.FormatInt(n, 10))
}

func (h hero) planDiscard(id string, n int32) (func(), error) {
	if h.GetFight() != nil {
		return nil, errInFight
	}
	it, err := h.carrying(id, int64(n))
	if err != nil {
		return nil, err
	}
	if it.GetQuestItem() != nil {
		return nil, fault.New(pb.Reason_REASON_CANNOT_GIVE_UP, `"{item}" is too important to throw away`, "item", id)
	}
	return func() { h.carry(it, -n, pb.Cause_CAUSE_DISCARDED) }, nil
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
	if it.GetConsumable() == nil || fighting && !it.GetConsumable().GetUsableInFight() {
		return false
	}
	var works bool
	h.trace(it.GetConsumable().GetEffects(), func(e *contentv1.Effect) {
		switch e.GetKind().(type) {
		case *contentv1.Effect_Heal:
			works = works || h.GetHp() < h.maxHP()
		case *contentv1.Effect_ApplyStatus:
			works = works || fighting
		case *contentv1.Effect_RequireItem:
		default:
			works = true
		}
	})
	return works
}

// consume uses an item up. Outside a fight, me is nil.
func (h hero) consume(it *item, me *fighter) {
	h = h.owing(it.GetId())
	h.carry(it, -1, pb.Cause_CAUSE_USED)
	stage{hero: h, cause: pb.Cause_CAUSE_USED, me: me}.runner().Run(it.GetConsumable().GetEffects())
}
