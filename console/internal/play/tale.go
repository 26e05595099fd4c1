package play

import (
	"fmt"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// tell puts the last of an overworld's events into words, newest first.
func tell(events []*pb.Event) (tale []line) {
	for i, e := range slices.Backward(events) {
		if e.GetWalked() != nil && i < len(events)-1 {
			continue // Why a walk stopped matters only until the next thing happens.
		}
		if l := tellOne(e); l.text != "" && len(tale) < taleLines {
			tale = append(tale, l)
		}
	}
	return tale
}

func tellOne(e *pb.Event) line {
	switch kind := e.GetKind().(type) {
	case *pb.Event_Walked:
		return map[pb.Halt]line{
			pb.Halt_HALT_BLOCKED: say(quiet, "There is no way through."),
			pb.Halt_HALT_FOE:     say(notable, "Something stirs close by. Fight, flee or walk on."),
		}[kind.Walked.GetHalt()]
	case *pb.Event_Chanced:
		return tellChance(kind.Chanced)
	case *pb.Event_BoutFought:
		return tellBout(kind.BoutFought)
	case *pb.Event_Fled:
		if kind.Fled.GetClean() {
			return say(plain, "You slip away from %s.", kind.Fled.GetFoe())
		}
		return say(bad, "You get away from %s, but lose %d HP.", kind.Fled.GetFoe(), kind.Fled.GetDamage())
	case *pb.Event_LevelReached:
		return say(notable, "You reach level %d, and your wounds close.", kind.LevelReached.GetLevel())
	case *pb.Event_SatchelChanged:
		return tellSatchel(kind.SatchelChanged)
	case *pb.Event_Dealt:
		return tellDeal(kind.Dealt)
	case *pb.Event_Reborn:
		return say(notable, "Your name goes into the Hall of Legends. You begin again, with your vault and your fame.")
	case *pb.Event_Robbed:
		return say(bad, "You were ambushed in your sleep, and lost %d gold.", kind.Robbed.GetGold())
	}
	return line{}
}

func tellChance(c *pb.Chanced) line {
	switch text := words.Capital(c.GetText()); c.GetKind() {
	case contentv1.RoadEventKind_ROAD_EVENT_KIND_GOLD:
		return say(good, "%s (+%d gold)", text, c.GetAmount())
	case contentv1.RoadEventKind_ROAD_EVENT_KIND_HEAL:
		return say(good, "%s (+%d HP)", text, c.GetAmount())
	case contentv1.RoadEventKind_ROAD_EVENT_KIND_TRAP:
		return say(bad, "%s (−%d HP)", text, c.GetAmount())
	default:
		return say(flavour, "%s", text)
	}
}

func tellBout(b *pb.BoutFought) line {
	var taken int64
	for i := 1; i < len(b.GetBlows()); i += 2 {
		taken += int64(b.GetBlows()[i])
	}
	foe, rounds := b.GetFoe(), words.Count(int32(len(b.GetBlows())+1)/2, "round")
	switch b.GetResult() {
	case pb.BoutResult_BOUT_RESULT_WIN:
		gains := []string{fmt.Sprintf("−%d HP", taken), fmt.Sprintf("+%d gold", b.GetGold()), fmt.Sprintf("+%d XP", b.GetXp())}
		gains = slices.DeleteFunc(gains, func(gain string) bool { return []rune(gain)[1] == '0' })
		if len(gains) == 0 {
			return say(good, "You beat %s in %s.", foe, rounds)
		}
		return say(good, "You beat %s in %s (%s).", foe, rounds, list(gains))
	case pb.BoutResult_BOUT_RESULT_STALEMATE:
		return say(plain, "After %s, you and %s break off (−%d HP).", rounds, foe, taken)
	case pb.BoutResult_BOUT_RESULT_DEATH_SAVE:
		return say(bad, "You fall to %s, and only a potion keeps you alive.", foe)
	default:
		return say(bad, "You fall to %s, and wake where you first set out.", foe)
	}
}

func tellSatchel(s *pb.SatchelChanged) line {
	switch {
	case s.GetCause() == pb.Cause_CAUSE_START:
		return line{}
	case s.GetLost():
		return say(bad, "Your satchel has no slot for %s.", times(s.GetItemName(), s.GetChange()))
	case s.GetChange() > 0:
		return say(plain, "Into your satchel: %s.", times(s.GetItemName(), s.GetChange()))
	}
	return say(quiet, "Used up: %s.", times(s.GetItemName(), -s.GetChange()))
}

func tellDeal(d *pb.Dealt) line {
	switch gold, dice := d.GetGold(), d.GetDice(); d.GetVerb() {
	case "rest":
		if d.GetTurns() > 0 {
			return say(good, "You sleep for %d gold, and wake whole with %s.", -gold, words.Count(d.GetTurns(), "turn"))
		}
		return say(good, "You sleep for %d gold, and wake whole.", -gold)
	case "deposit":
		return say(plain, "You put %d gold in the vault.", -gold)
	case "withdraw":
		return say(plain, "You take %d gold from the vault.", gold)
	case "gamble":
		return say(plain, "You roll %d and %d, and the house %d and %d (%+d gold).", dice[0], dice[1], dice[2], dice[3], gold)
	case "heal":
		return say(good, "You regain %d HP for %d gold.", d.GetHp(), -gold)
	case "buy":
		return say(plain, "You buy %s for %d gold.", d.GetDetail(), -gold)
	case "sell":
		return say(plain, "You sell %s for %d gold.", d.GetDetail(), gold)
	case "forge":
		return say(good, "The forge makes it %s, for %d gold.", d.GetDetail(), -gold)
	case "quaff":
		return say(good, "You drink %s (+%d HP).", d.GetDetail(), d.GetHp())
	case "post":
		return say(plain, "Your note is on its way to %s.", d.GetDetail())
	case "bestow":
		return say(notable, "A gift: %s (+%d gold, +%d HP)", d.GetDetail(), gold, d.GetHp())
	}
	return line{}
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
