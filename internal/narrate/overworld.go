package narrate

import (
	"fmt"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// Overworld tells one of its events, which hold their own names.
func Overworld(e *pb.Event) Line {
	switch kind := e.GetKind().(type) {
	case *pb.Event_Walked:
		return map[pb.Halt]Line{
			pb.Halt_HALT_BLOCKED: say(Quiet, "There is no way through."),
			pb.Halt_HALT_FOE:     say(Notable, "Something stirs close by. Fight, flee or walk on."),
		}[kind.Walked.GetHalt()]
	case *pb.Event_Chanced:
		return tellChance(kind.Chanced)
	case *pb.Event_BoutFought:
		return tellBout(kind.BoutFought)
	case *pb.Event_Fled:
		if kind.Fled.GetClean() {
			return say(Plain, "You slip away from %s.", kind.Fled.GetFoe())
		}
		return say(Bad, "You get away from %s, but lose %d HP.", kind.Fled.GetFoe(), kind.Fled.GetDamage())
	case *pb.Event_LevelReached:
		return say(Notable, "You reach level %d, and your wounds close.", kind.LevelReached.GetLevel())
	case *pb.Event_SatchelChanged:
		return tellSatchel(kind.SatchelChanged)
	case *pb.Event_Dealt:
		return tellDeal(kind.Dealt)
	case *pb.Event_Reborn:
		return say(Notable, "Your name goes into the Hall of Legends. You begin again, with your vault and your fame.")
	case *pb.Event_Robbed:
		return say(Bad, "You were ambushed in your sleep, and lost %d gold.", kind.Robbed.GetGold())
	}
	return Line{}
}

func tellChance(c *pb.Chanced) Line {
	switch text := words.Capital(c.GetText()); c.GetKind() {
	case contentv1.RoadEventKind_ROAD_EVENT_KIND_GOLD:
		return say(Good, "%s (+%d gold)", text, c.GetAmount())
	case contentv1.RoadEventKind_ROAD_EVENT_KIND_HEAL:
		return say(Good, "%s (+%d HP)", text, c.GetAmount())
	case contentv1.RoadEventKind_ROAD_EVENT_KIND_TRAP:
		return say(Bad, "%s (−%d HP)", text, c.GetAmount())
	default:
		return say(Flavour, "%s", text)
	}
}

func tellBout(b *pb.BoutFought) Line {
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
			return say(Good, "You beat %s in %s.", foe, rounds)
		}
		return say(Good, "You beat %s in %s (%s).", foe, rounds, strings.Join(gains, ", "))
	case pb.BoutResult_BOUT_RESULT_STALEMATE:
		return say(Plain, "After %s, you and %s break off (−%d HP).", rounds, foe, taken)
	case pb.BoutResult_BOUT_RESULT_DEATH_SAVE:
		return say(Bad, "You fall to %s, and only a potion keeps you alive.", foe)
	default:
		return say(Bad, "You fall to %s, and wake where you first set out.", foe)
	}
}

func tellSatchel(s *pb.SatchelChanged) Line {
	switch {
	case s.GetCause() == pb.Cause_CAUSE_START:
		return Line{}
	case s.GetLost():
		return say(Bad, "Your satchel has no slot for %s.", words.Times(s.GetItemName(), s.GetChange()))
	case s.GetChange() > 0:
		return say(Plain, "Into your satchel: %s.", words.Times(s.GetItemName(), s.GetChange()))
	}
	return say(Quiet, "Used up: %s.", words.Times(s.GetItemName(), -s.GetChange()))
}

func tellDeal(d *pb.Dealt) Line {
	switch gold, dice := d.GetGold(), d.GetDice(); d.GetVerb() {
	case "rest":
		if d.GetTurns() > 0 {
			return say(Good, "You sleep for %d gold, and wake whole with %s.", -gold, words.Count(d.GetTurns(), "turn"))
		}
		return say(Good, "You sleep for %d gold, and wake whole.", -gold)
	case "deposit":
		return say(Plain, "You put %d gold in the vault.", -gold)
	case "withdraw":
		return say(Plain, "You take %d gold from the vault.", gold)
	case "gamble":
		return say(Plain, "You roll %d and %d, and the house %d and %d (%+d gold).", dice[0], dice[1], dice[2], dice[3], gold)
	case "heal":
		return say(Good, "You regain %d HP for %d gold.", d.GetHp(), -gold)
	case "buy":
		return say(Plain, "You buy %s for %d gold.", d.GetDetail(), -gold)
	case "sell":
		return say(Plain, "You sell %s for %d gold.", d.GetDetail(), gold)
	case "forge":
		return say(Good, "The forge makes it %s, for %d gold.", d.GetDetail(), -gold)
	case "quaff":
		return say(Good, "You drink %s (+%d HP).", d.GetDetail(), d.GetHp())
	case "post":
		return say(Plain, "Your note is on its way to %s.", d.GetDetail())
	case "bestow":
		return say(Notable, "A gift: %s (+%d gold, +%d HP)", d.GetDetail(), gold, d.GetHp())
	}
	return Line{}
}
