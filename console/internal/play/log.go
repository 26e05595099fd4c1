package play

import (
	"slices"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/narrate"
)

const heroSlot = 0

// A tone says how a line bears on the player. Each is a class in the stylesheet.
type tone narrate.Tone

// A line is an event in words.
type line struct {
	text string
	tone tone
}

func told(l narrate.Line) line { return line{l.Text, tone(l.Tone)} }

func joinLines(lines []line) string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text
	}
	return strings.Join(texts, " ")
}

// A combatLog tells one fight.
type combatLog struct {
	narrate.Fight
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
	l := combatLog{Fight: c.teller.Fight(events, foes)}
	for _, e := range events {
		if n := e.GetActed().GetRound(); n > l.latest().number {
			l.rounds = slices.Insert(l.rounds, 0, round{number: n, hurt: map[int32]int32{}, healed: map[int32]int32{}})
		}
		if len(l.rounds) == 0 {
			continue
		}
		r := &l.rounds[0]
		for _, said := range l.Tell(e) {
			r.lines = append(r.lines, told(said))
		}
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
