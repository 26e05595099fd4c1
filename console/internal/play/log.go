package play

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const heroSlot = 0

// A tone says how a line bears on the player. Each is a class in the stylesheet.
type tone string

const (
	plain   tone = "plain"
	good    tone = "good"
	bad     tone = "bad"
	notable tone = "notable"
	quiet   tone = "quiet"
	flavour tone = "flavour"
)

// A line is an event in words.
type line struct {
	text string
	tone tone
}

func say(t tone, format string, args ...any) line { return line{fmt.Sprintf(format, args...), t} }

func joinLines(lines []line) string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text
	}
	return strings.Join(texts, " ")
}

// A combatLog tells one fight.
type combatLog struct {
	*catalog
	// slots holds the id of the monster in each.
	slots map[int32]string
	// rounds has the latest first.
	rounds []round
}

type round struct {
	number int32
	lines  []line
	// hurt and healed total the round's HP by slot.
	hurt, healed map[int32]int32
	// phases has those that monsters entered.
	phases []*pb.PhaseEntered
}

// narrate tells the events that follow a fight's start. Without foes, it knows only the monsters
// that those events name.
func (c *catalog) narrate(events []*pb.Event, foes []*pb.Foe) combatLog {
	l := combatLog{catalog: c, slots: map[int32]string{}}
	for _, foe := range foes {
		l.slots[foe.GetSlot()] = foe.GetMonster().GetId()
	}
	for _, e := range events {
		for _, f := range []*pb.Fighter{e.GetActed().GetActor(), e.GetDamaged().GetTarget()} {
			if f.GetSlot() != heroSlot {
				l.slots[f.GetSlot()] = f.GetMonsterId()
			}
		}
	}

	for _, e := range events {
		if n := e.GetActed().GetRound(); n > l.latest().number {
			l.rounds = slices.Insert(l.rounds, 0, round{number: n, hurt: map[int32]int32{}, healed: map[int32]int32{}})
		}
		if len(l.rounds) == 0 {
			continue
		}
		r := &l.rounds[0]
		r.lines = append(r.lines, l.tell(e)...)
		if entered := e.GetPhaseEntered(); entered != nil {
			r.phases = append(r.phases, entered)
		}
		r.hurt[e.GetDamaged().GetTarget().GetSlot()] += e.GetDamaged().GetAmount()
		r.healed[e.GetHealed().GetTarget().GetSlot()] += e.GetHealed().GetAmount()
	}
	return l
}

// latest returns the zero round if none has been played.
func (l combatLog) latest() round {
	if len(l.rounds) == 0 {
		return round{}
	}
	return l.rounds[0]
}

// name tells twins apart by their slot, which is also the key that targets them.
func (l combatLog) name(slot int32) string {
	name := l.monsters.get(l.slots[slot]).name
	for other, id := range l.slots {
		if other != slot && id == l.slots[slot] {
			return fmt.Sprintf("%s %d", name, slot)
		}
	}
	return name
}

// does joins a fighter and a regular verb: "You attack", "Wolf attacks".
func (l combatLog) does(f *pb.Fighter, verb string) string {
	if f.GetSlot() == heroSlot {
		return "You " + verb
	}
	return l.name(f.GetSlot()) + " " + verb + "s"
}

func (l combatLog) whom(f *pb.Fighter) string {
	if f.GetSlot() == heroSlot {
		return "you"
	}
	return l.name(f.GetSlot())
}

func harm(target *pb.Fighter) tone {
	if target.GetSlot() == heroSlot {
		return bad
	}
	return good
}

func (l combatLog) tell(e *pb.Event) []line {
	switch kind := e.GetKind().(type) {
	case *pb.Event_Acted:
		return []line{l.tellMove(kind.Acted)}
	case *pb.Event_Damaged:
		d := kind.Damaged
		lines := []line{say(harm(d.GetTarget()), "%s %d damage%s.", l.does(d.GetTarget(), "take"), d.GetAmount(), l.from(d.GetStatusId()))}
		if d.GetHp() == 0 {
			lines = append(lines, say(notable, "%s.", l.does(d.GetTarget(), "fall")))
		}
		return lines
	case *pb.Event_Healed:
		h := kind.Healed
		return []line{say(plain, "%s %d HP%s.", l.does(h.GetTarget(), "regain"), h.GetAmount(), l.from(h.GetStatusId()))}
	case *pb.Event_StatusChanged:
		s := kind.StatusChanged
		status := l.statuses.get(s.GetStatusId()).name
		if s.GetRoundsLeft() == 0 {
			return []line{say(plain, "%s on %s ends.", status, l.whom(s.GetTarget()))}
		}
		return []line{say(notable, "%s on %s for %s.", status, l.whom(s.GetTarget()), words.Count(s.GetRoundsLeft(), "round"))}
	case *pb.Event_Interrupted:
		return []line{say(notable, "%s is interrupted.", l.abilities.get(kind.Interrupted.GetAbilityId()).name)}
	case *pb.Event_PhaseEntered:
		lines := []line{say(notable, "%s a new phase.", l.does(kind.PhaseEntered.GetMonster(), "enter"))}
		if told := kind.PhaseEntered.GetLine(); told != "" {
			lines = append(lines, line{told, flavour})
		}
		return lines
	}
	// The move has already named an item that was used.
	if told := l.catalog.tell(e); told.text != "" && e.GetItemChanged().GetCause() != pb.Cause_CAUSE_USED {
		return []line{told}
	}
	return nil
}

func (l combatLog) tellMove(a *pb.Acted) line {
	actor, ability := a.GetActor(), l.abilities.get(a.GetAbilityId()).name
	switch a.GetMove() {
	case pb.Move_MOVE_ABILITY:
		return say(plain, "%s %s.", l.does(actor, "use"), ability)
	case pb.Move_MOVE_WIND_UP:
		return say(notable, "%s up %s.", l.does(actor, "wind"), ability)
	case pb.Move_MOVE_DEFEND:
		return say(plain, "%s.", l.does(actor, "defend"))
	case pb.Move_MOVE_ITEM:
		return say(plain, "%s %s.", l.does(actor, "use"), l.items.get(a.GetItemId()).name)
	case pb.Move_MOVE_FLEE:
		return say(plain, "%s to flee.", l.does(actor, "turn"))
	case pb.Move_MOVE_STUNNED:
		return say(harm(actor), "%s the round, stunned.", l.does(actor, "lose"))
	default:
		return say(plain, "%s.", l.does(actor, "attack"))
	}
}

func (l combatLog) from(statusID string) string {
	if statusID == "" {
		return ""
	}
	return " from " + l.statuses.get(statusID).name
}
