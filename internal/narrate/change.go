package narrate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

var wordStart = regexp.MustCompile(`\B\p{Lu}`)

// Deed says what made a journal row, such as "Start travel".
func Deed(row *pb.JournalRow) string {
	name := strings.TrimSuffix(row.GetAction()[strings.LastIndex(row.GetAction(), ".")+1:], "Request")
	deed := words.Capital(strings.ToLower(wordStart.ReplaceAllString(name, " $0")))
	switch {
	case row.GetTime() == nil:
		return "Missing from the journal"
	case row.GetVersion() == 1:
		return "Created"
	case name == "":
		return "Time passed, or the content changed"
	case name == "Parcel":
		return "A grant arrived"
	case name == "Reversal":
		return "Goods were taken back"
	case name == "Rename":
		return "Renamed"
	case name == "Rescue":
		return "Freed"
	case row.GetByCounterpart():
		deed += ", by " + row.GetCounterpart()
	case row.GetCounterpart() != "":
		deed += ": " + row.GetCounterpart()
	}
	if row.GetRefused() {
		deed += " (refused)"
	}
	return deed
}

// Change tells all the events of one change to a character, in whichever systems.
func (c *Teller) Change(events []*pb.Event) (texts []string) {
	fight, run := c.Fight(events, nil), Run{c, c.enemiesIn(events)}
	round := slices.ContainsFunc(events, func(e *pb.Event) bool { return e.GetActed() != nil })
	for _, e := range events {
		lines := []Line{c.Realm(e)}
		if round {
			lines = fight.Tell(e)
		}
		if len(lines) == 0 || lines[0].Text == "" {
			lines = []Line{cmp.Or(run.Tell(e), Overworld(e), Line{Text: c.shown(e)})}
		}
		for _, l := range lines {
			if l.Text != "" {
				texts = append(texts, l.Text)
			}
		}
	}
	return texts
}

// enemiesIn names the slots of a run's fight, as far as some events tell.
func (c *Teller) enemiesIn(events []*pb.Event) func(slot int32) string {
	ids := map[int32]string{}
	for _, e := range events {
		ids[e.GetEnemyMoved().GetSlot()] = e.GetEnemyMoved().GetEnemyId()
		ids[e.GetRunDied().GetSlot()] = e.GetRunDied().GetEnemyId()
	}
	return func(slot int32) string { return cmp.Or(c.enemies.name(ids[slot]), "An enemy") }
}

// shown words the events that the player's screens show, and so do not tell.
func (c *Teller) shown(e *pb.Event) string {
	switch kind := e.GetKind().(type) {
	case *pb.Event_Renamed:
		return fmt.Sprintf("A release renames %s to %s.", kind.Renamed.GetOldId(), kind.Renamed.GetNewId())
	case *pb.Event_ModsChanged:
		return fmt.Sprintf("Mods begun: %s. Ended: %s.", c.mods.list(kind.ModsChanged.GetStartedIds()), c.mods.list(kind.ModsChanged.GetEndedIds()))
	case *pb.Event_Hunted:
		return fmt.Sprintf("You hunt at %s, and find: %s.", c.locations.name(kind.Hunted.GetLocationId()), c.encounters.list(kind.Hunted.GetEncounterIds()))
	case *pb.Event_FightStarted:
		if kind.FightStarted.GetAmbush() {
			return "You are ambushed: " + c.encounters.name(kind.FightStarted.GetEncounterId()) + "."
		}
		return "A fight begins: " + c.encounters.name(kind.FightStarted.GetEncounterId()) + "."
	case *pb.Event_Walked:
		return fmt.Sprintf("You walk %s, to (%d, %d).", words.Count(kind.Walked.GetSteps(), "step"), kind.Walked.GetX(), kind.Walked.GetY())
	case *pb.Event_GoldChanged:
		// The events of the other causes tell their own gold.
		if g := kind.GoldChanged; g.GetCause() == pb.Cause_CAUSE_GRANT || g.GetCause() == pb.Cause_CAUSE_REVERSAL {
			return fmt.Sprintf("%+d gold, which makes %d.", g.GetChange(), g.GetBalance())
		}
	case *pb.Event_RunStarted:
		return "You begin a run."
	case *pb.Event_RunTravelled:
		return fmt.Sprintf("Floor %d: %s.", kind.RunTravelled.GetFloor(), words.Enum(kind.RunTravelled.GetType()))
	case *pb.Event_RunOptionChosen:
		return "You make your choice at " + c.runEvents.name(kind.RunOptionChosen.GetEventId()) + "."
	case *pb.Event_StoryStarted:
		return "You begin the tale."
	case *pb.Event_SceneEntered:
		return "You come to " + c.scenes.name(kind.SceneEntered.GetSceneId()) + "."
	case *pb.Event_SceneItemChanged:
		if kind.SceneItemChanged.GetHeld() {
			return "You gain " + c.sceneItems.name(kind.SceneItemChanged.GetItemId()) + "."
		}
		return "You part with " + c.sceneItems.name(kind.SceneItemChanged.GetItemId()) + "."
	}
	return ""
}
