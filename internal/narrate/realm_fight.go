package narrate

import (
	"fmt"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const heroSlot = 0

// A Fight tells the rounds of one of the realm's.
type Fight struct {
	*Teller
	// slots holds the id of the monster in each.
	slots map[int32]string
}

// Fight knows the monsters that some events name, and any foes besides.
func (c *Teller) Fight(events []*pb.Event, foes []*pb.Foe) Fight {
	l := Fight{c, map[int32]string{}}
	for _, foe := range foes {
		l.slots[foe.GetSlot()] = foe.GetMonster().GetId()
	}
	for _, e := range events {
		for _, f := range []*pb.Fighter{e.GetActed().GetActor(), e.GetDamaged().GetTarget(), e.GetStatusChanged().GetTarget()} {
			if f.GetSlot() != heroSlot {
				l.slots[f.GetSlot()] = f.GetMonsterId()
			}
		}
	}
	return l
}

// Name tells twins apart by their slot, which is also the key that targets them.
func (l Fight) Name(slot int32) string {
	name := l.monsters.name(l.slots[slot])
	for other, id := range l.slots {
		if other != slot && id == l.slots[slot] {
			return fmt.Sprintf("%s %d", name, slot)
		}
	}
	return name
}

// does joins a fighter and a regular verb: "You attack", "Wolf attacks".
func (l Fight) does(f *pb.Fighter, verb string) string {
	if f.GetSlot() == heroSlot {
		return "You " + verb
	}
	return l.Name(f.GetSlot()) + " " + verb + "s"
}

func (l Fight) whom(f *pb.Fighter) string {
	if f.GetSlot() == heroSlot {
		return "you"
	}
	return l.Name(f.GetSlot())
}

func harm(target *pb.Fighter) Tone {
	if target.GetSlot() == heroSlot {
		return Bad
	}
	return Good
}

// Tell words an event of a round.
func (l Fight) Tell(e *pb.Event) []Line {
	switch kind := e.GetKind().(type) {
	case *pb.Event_Acted:
		return []Line{l.tellMove(kind.Acted)}
	case *pb.Event_Damaged:
		d := kind.Damaged
		lines := []Line{say(harm(d.GetTarget()), "%s %d damage%s.", l.does(d.GetTarget(), "take"), d.GetAmount(), l.from(d.GetStatusId()))}
		if d.GetHp() == 0 {
			lines = append(lines, say(Notable, "%s.", l.does(d.GetTarget(), "fall")))
		}
		return lines
	case *pb.Event_Healed:
		h := kind.Healed
		return []Line{say(Plain, "%s %d HP%s.", l.does(h.GetTarget(), "regain"), h.GetAmount(), l.from(h.GetStatusId()))}
	case *pb.Event_StatusChanged:
		s := kind.StatusChanged
		status := l.statuses.name(s.GetStatusId())
		if s.GetRoundsLeft() == 0 {
			return []Line{say(Plain, "%s on %s ends.", status, l.whom(s.GetTarget()))}
		}
		return []Line{say(Notable, "%s on %s for %s.", status, l.whom(s.GetTarget()), words.Count(s.GetRoundsLeft(), "round"))}
	case *pb.Event_Interrupted:
		return []Line{say(Notable, "%s is interrupted.", l.abilities.name(kind.Interrupted.GetAbilityId()))}
	case *pb.Event_PhaseEntered:
		lines := []Line{say(Notable, "%s a new phase.", l.does(kind.PhaseEntered.GetMonster(), "enter"))}
		if told := kind.PhaseEntered.GetLine(); told != "" {
			lines = append(lines, Line{told, Flavour})
		}
		return lines
	}
	// The move has already named an item that was used.
	if told := l.Realm(e); told.Text != "" && e.GetItemChanged().GetCause() != pb.Cause_CAUSE_USED {
		return []Line{told}
	}
	return nil
}

func (l Fight) tellMove(a *pb.Acted) Line {
	actor, ability := a.GetActor(), l.abilities.name(a.GetAbilityId())
	switch a.GetMove() {
	case pb.Move_MOVE_ABILITY:
		return say(Plain, "%s %s.", l.does(actor, "use"), ability)
	case pb.Move_MOVE_WIND_UP:
		return say(Notable, "%s up %s.", l.does(actor, "wind"), ability)
	case pb.Move_MOVE_DEFEND:
		return say(Plain, "%s.", l.does(actor, "defend"))
	case pb.Move_MOVE_ITEM:
		return say(Plain, "%s %s.", l.does(actor, "use"), l.items.name(a.GetItemId()))
	case pb.Move_MOVE_FLEE:
		return say(Plain, "%s to flee.", l.does(actor, "turn"))
	case pb.Move_MOVE_STUNNED:
		return say(harm(actor), "%s the round, stunned.", l.does(actor, "lose"))
	default:
		return say(Plain, "%s.", l.does(actor, "attack"))
	}
}

func (l Fight) from(statusID string) string {
	if statusID == "" {
		return ""
	}
	return " from " + l.statuses.name(statusID)
}
