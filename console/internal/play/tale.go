package play

import (
	"fmt"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/narrate"
)

// tell puts the last of an overworld's events into words, newest first.
func tell(events []*pb.Event) (tale []line) {
	for i, e := range slices.Backward(events) {
		if e.GetWalked() != nil && i < len(events)-1 {
			continue // Why a walk stopped matters only until the next thing happens.
		}
		if l := told(narrate.Overworld(e)); l.text != "" && len(tale) < taleLines {
			tale = append(tale, l)
		}
	}
	return tale
}

func gearName(gear *pb.Gear) string {
	if gear.GetPlus() == 0 {
		return gear.GetItem().GetName()
	}
	return fmt.Sprintf("%s +%d", gear.GetItem().GetName(), gear.GetPlus())
}

func wareFact(it *contentv1.OverworldItem) string {
	switch it.GetSlot() {
	case contentv1.OverworldSlot_OVERWORLD_SLOT_WEAPON:
		return fmt.Sprintf("weapon, +%d atk", it.GetAtk())
	case contentv1.OverworldSlot_OVERWORLD_SLOT_ARMOR:
		return fmt.Sprintf("armor, +%d def", it.GetDef())
	case contentv1.OverworldSlot_OVERWORLD_SLOT_CONSUMABLE:
		return fmt.Sprintf("heals %d HP", it.GetHeal())
	default:
		return "material"
	}
}
