package play

import (
	"net/http"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// An inventory is the screen of what the hero wears and carries.
type inventory struct {
	view
	held *pb.Inventory
}

func (c *client) showInventory(w http.ResponseWriter, r *http.Request) error {
	res, err := c.site.Character.GetInventory(r.Context(), &pb.GetInventoryRequest{CharacterId: characterID(r)})
	if err != nil {
		return err
	}
	v, err := c.viewOf(w, r, res.GetCharacter())
	if err != nil {
		return err
	}
	c.site.Render(w, r, http.StatusOK, inventoryPage(inventory{view: v, held: res.GetInventory()}))
	return nil
}

// slots lists the slots that some item of the release fits, with what is worn in each, if anything.
func (i inventory) slots() []*pb.WornItem {
	var used []contentv1.Slot
	for _, item := range i.items {
		if equipment := item.doc.GetEquipment(); equipment != nil && !slices.Contains(used, equipment.GetSlot()) {
			used = append(used, equipment.GetSlot())
		}
	}
	slices.Sort(used)
	slots := make([]*pb.WornItem, len(used))
	for n, slot := range used {
		slots[n] = &pb.WornItem{Slot: slot}
		for _, worn := range i.held.GetWorn() {
			if worn.GetSlot() == slot {
				slots[n] = worn
			}
		}
	}
	return slots
}

func (i inventory) wearing(itemID string) bool {
	return slices.ContainsFunc(i.held.GetWorn(), func(worn *pb.WornItem) bool { return worn.GetItem().GetId() == itemID })
}

// wearable returns the carried item if it is equipment that the hero has not got on, or else nil.
func (i inventory) wearable(itemID string) *pb.CarriedItem {
	for _, carried := range i.held.GetItems() {
		if carried.GetItem().GetId() == itemID && i.items.get(itemID).doc.GetEquipment() != nil && !i.wearing(itemID) {
			return carried
		}
	}
	return nil
}

// wornIn returns the id of what is worn in a slot, or "".
func (i inventory) wornIn(slot contentv1.Slot) string {
	for _, worn := range i.held.GetWorn() {
		if worn.GetSlot() == slot {
			return worn.GetItem().GetId()
		}
	}
	return ""
}

func (i inventory) piecesWorn(setID string) int32 {
	for _, worn := range i.held.GetSets() {
		if worn.GetSet().GetId() == setID {
			return worn.GetPieces()
		}
	}
	return 0
}

// carrying counts an item that is not worn, in the bags or out of them.
func (i inventory) carrying(itemID string) int32 {
	for _, carried := range i.held.GetItems() {
		if carried.GetItem().GetId() == itemID {
			return carried.GetQuantity()
		}
	}
	for _, bag := range i.held.GetBags() {
		for _, stack := range bag.GetMaterials() {
			if stack.GetItem().GetId() == itemID {
				return stack.GetQuantity()
			}
		}
	}
	return 0
}

// shelves parts what takes a slot from what does not: quest items and bags.
func (i inventory) shelves() (slotted, weightless []*pb.CarriedItem) {
	for _, carried := range i.held.GetItems() {
		if doc := i.items.of(carried.GetItem()).doc; doc.GetQuestItem() != nil || doc.GetBag() != nil {
			weightless = append(weightless, carried)
		} else {
			slotted = append(slotted, carried)
		}
	}
	return slotted, weightless
}
