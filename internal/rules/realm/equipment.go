package realm

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

func (it *item) slot() contentv1.Slot { return it.GetEquipment().GetSlot() }

// wornIn returns what is worn in a slot, or nil. Of two, the one put on last counts.
func (h hero) wornIn(slot contentv1.Slot) *item {
	for _, id := range slices.Backward(h.GetWorn()) {
		if it := h.items[id]; it != nil && it.slot() == slot {
			return it
		}
	}
	return nil
}

// wearing returns what would be worn with an item in its slot.
func (h hero) wearing(it *item) []string {
	replaced := h.wornIn(it.slot())
	worn := slices.DeleteFunc(slices.Clone(h.GetWorn()), func(id string) bool { return replaced != nil && id == replaced.GetId() })
	return append(worn, it.GetId())
}

// gain returns what wearing an item would add to the hero's stats.
func (h hero) gain(it *item) stats {
	return h.outfit(h.wearing(it)).bounded().minus(h.outfit(h.GetWorn()).bounded())
}

func (h hero) planEquip(id string) (func(), error) {
	if h.GetFight() != nil {
		return nil, errInFight
	}
	it, err := h.carrying(id, 1)
	if err != nil {
		return nil, err
	}
	if it.GetEquipment() == nil {
		return nil, fault.New(pb.Reason_REASON_NOT_EQUIPMENT, `"{item}" cannot be worn`, "item", id)
	}
	held, old := tally.Count(h.GetCarried(), id), h.wornIn(it.slot())
	freesSlot := it.slots(held-1) < it.slots(held)
	if old != nil && old != it && !freesSlot && h.room(old) == 0 {
		return nil, noRoom(old)
	}
	return func() {
		changed := &pb.EquipmentChanged{Slot: it.slot(), ItemId: id}
		h.Worn = h.wearing(it)
		tally.Add(&h.Carried, id, -1)
		if old != nil {
			tally.Add(&h.Carried, old.GetId(), 1)
			changed.PreviousItemId = old.GetId()
		}
		h.emitEquipment(changed)
	}, nil
}

func (h hero) planUnequip(id string) (func(), error) {
	if h.GetFight() != nil {
		return nil, errInFight
	}
	it := h.items[id]
	if it == nil || !slices.Contains(h.GetWorn(), id) {
		return nil, fault.New(pb.Reason_REASON_ITEM_NOT_FOUND, `not wearing "{item}"`, "item", id)
	}
	if h.room(it) == 0 {
		return nil, noRoom(it)
	}
	return func() { h.takeOff(it) }, nil
}

func (h hero) takeOff(it *item) {
	h.Worn = slices.DeleteFunc(h.GetWorn(), func(id string) bool { return id == it.GetId() })
	tally.Add(&h.Carried, it.GetId(), 1)
	h.emitEquipment(&pb.EquipmentChanged{Slot: it.slot(), PreviousItemId: it.GetId()})
}

// refit takes off what a new release no longer lets the hero wear, room or no room.
func (h hero) refit() {
	for _, id := range slices.Clone(h.GetWorn()) {
		if it := h.items[id]; it != nil && (it.GetEquipment() == nil || h.wornIn(it.slot()) != it) {
			h.takeOff(it)
		}
	}
	h.capHP()
}

func (h hero) emitEquipment(changed *pb.EquipmentChanged) {
	h.capHP()
	h.turn.Emit(&pb.Event{Kind: &pb.Event_EquipmentChanged{EquipmentChanged: changed}})
}

func noRoom(it *item) error {
	return fault.New(pb.Reason_REASON_NO_ROOM, `no room for "{item}"; discard something first`, "item", it.GetId())
}
