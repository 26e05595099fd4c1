package overworld

import (
	"iter"
	"slices"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// stacks yields the satchel in order. Items that the release lacks lie dormant, and take no slot.
func (h hero) stacks() iter.Seq2[*item, int32] {
	return func(yield func(*item, int32) bool) {
		for _, stack := range h.GetSatchel() {
			if it := h.items[stack.GetId()]; it != nil && !yield(it, stack.GetCount()) {
				return
			}
		}
	}
}

func (h hero) stackOf(it *item) int {
	return slices.IndexFunc(h.GetSatchel(), func(stack *statev1.Tally) bool { return stack.GetId() == it.GetId() })
}

func (h hero) count(it *item) int32 {
	if i := h.stackOf(it); i >= 0 {
		return h.GetSatchel()[i].GetCount()
	}
	return 0
}

func (h hero) fits(it *item) bool {
	used := int32(0)
	for held := range h.stacks() {
		if used++; held == it {
			return true
		}
	}
	return used < h.settings.GetSatchelMax()
}

// stow adds items, or takes them out if n is negative. What has no slot is lost.
func (h hero) stow(it *item, n int32, why because) {
	if n == 0 {
		return
	}
	changed := &pb.SatchelChanged{ItemId: it.GetId(), ItemName: it.GetName(), Change: n, Lost: !h.fits(it), Cause: why.cause, SourceId: why.source}
	switch i := h.stackOf(it); {
	case changed.GetLost():
	case i < 0:
		h.Satchel = append(h.Satchel, &statev1.Tally{Id: it.GetId(), Count: n})
	case h.count(it) == -n:
		h.Satchel = slices.Delete(h.Satchel, i, i+1)
	default:
		h.Satchel[i].Count = sum(h.count(it), n)
	}
	changed.Balance = h.count(it)
	h.turn.Emit(&pb.Event{Kind: &pb.Event_SatchelChanged{SatchelChanged: changed}})
}

func noSlot(it *item) error {
	return fault.New(pb.Reason_REASON_NO_ROOM, `the satchel has no slot for "{item}"`, "item", it.GetId())
}

func (h hero) ore() *item { return h.items[h.settings.GetForgeOreItem()] }

// strongestPotion returns nil if there is none.
func (h hero) strongestPotion() (best *item) {
	for it := range h.stacks() {
		if it.GetSlot() == consumable && (best == nil || it.GetHeal() > best.GetHeal()) {
			best = it
		}
	}
	return best
}

var errFullHealth = fault.New(pb.Reason_REASON_FULL_HEALTH, "the hero is not hurt")

func (h hero) quaff() error {
	potion := h.strongestPotion()
	switch {
	case potion == nil:
		return fault.New(pb.Reason_REASON_ITEM_NOT_FOUND, "the satchel holds no potion")
	case h.missingHP() == 0:
		return errFullHealth
	}
	h.dealt(&pb.Dealt{Verb: "quaff", Hp: h.mend(potion.GetHeal()), Detail: potion.GetName()})
	h.stow(potion, -1, because{pb.Cause_CAUSE_USED, potion.GetId()})
	return nil
}
