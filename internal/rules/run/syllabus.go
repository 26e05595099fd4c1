package run

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const (
	actCollection       = "run/run_acts"
	encounterCollection = "run/run_encounters"
	eventCollection     = "run/run_events"
	cardCollection      = "run/cards"
	relicCollection     = "run/relics"
)

// A syllabus lists only what a run can come across, since the checks report the rest.
type syllabus struct {
	engine.Syllabus
	// gains says which mark it is to gain a card or a relic: Chose for those that are offered, and
	// Met for those that only effects give.
	gains map[engine.Ref]engine.MarkKind
}

func (g *game) Syllabus() *engine.Syllabus { return &g.syllabus().Syllabus }

func (g *game) writeSyllabus() *syllabus {
	found := g.survey()
	s := &syllabus{gains: map[engine.Ref]engine.MarkKind{}}
	s.Axis, s.Pace, s.Gauges = "Floor", 1, []string{"HP", "Gold", "Deck size", "Relics"}
	s.Foes, s.Tiers = g.foes(found), g.tiers()
	s.Sights = slices.Clone(s.Foes)
	for i, a := range g.source.GetRunActs() {
		if found.seen[a] {
			s.Sights = append(s.Sights, g.language.Topic(actCollection, i, a))
		}
	}
	for i, e := range g.source.GetRunEvents() {
		if found.seen[e] {
			topic := g.language.Topic(eventCollection, i, e)
			s.Sights = append(s.Sights, topic)
			for n, option := range e.GetOptions() {
				s.Options = append(s.Options, engine.Topic{Ref: optionRef(e.GetId(), int32(n)), Place: i, Label: topic.Label + ": " + g.language.Say(option.GetLabel())})
			}
		}
	}
	for i, r := range g.source.GetRelics() {
		if found.seen[r] && !slices.Contains(g.starterRelics, g.relics[r.GetId()]) {
			s.list(g.language.Topic(relicCollection, i, r), g.offersRelic(r.GetRarity()), true)
		}
	}
	for i, c := range g.source.GetCards() {
		if offered := fightOdds.has(c.GetRarity()); offered || found.made[c] != nil {
			s.list(g.language.Topic(cardCollection, i, c), offered, offered || slices.Contains(found.made[c], contentv1.Op_OP_ADD_CARD))
		}
	}
	return s
}

func (s *syllabus) list(topic engine.Topic, offered, kept bool) {
	if offered {
		s.Options, s.gains[topic.Ref] = append(s.Options, topic), engine.Chose
	} else {
		s.Sights, s.gains[topic.Ref] = append(s.Sights, topic), engine.Met
	}
	if kept {
		s.Boons = append(s.Boons, topic)
	}
}

// optionRef counts an event's options from 1.
func optionRef(event string, option int32) engine.Ref {
	return engine.Ref{Collection: eventCollection, ID: event + "/" + strconv.Itoa(int(option)+1)}
}

// actOf returns the number of an encounter's act, which is 1 for one that any act may have.
func (g *game) actOf(e *contentv1.RunEncounter) int32 {
	return 1 + int32(max(0, slices.IndexFunc(g.acts, func(a *act) bool { return a.GetId() == e.GetAct() })))
}

func (g *game) foes(found survey) (foes []engine.Topic) {
	all := g.source.GetRunEncounters()
	for i, e := range all {
		if !found.seen[e] {
			continue
		}
		when := fmt.Sprint("Act ", g.actOf(e))
		if e.GetAct() == "" && len(g.acts) > 1 {
			when = "Any act's"
		}
		label := fmt.Sprintf("%s %s: %s", when, words.Enum(e.GetKind()), g.lineUp(g.encounters[e.GetId()]))
		foes = append(foes, engine.Topic{Ref: engine.Ref{Collection: encounterCollection, ID: e.GetId()}, Place: i, Label: label})
	}
	slices.SortStableFunc(engine.Distinct(foes), func(x, y engine.Topic) int {
		a, b := all[x.Place], all[y.Place]
		return cmp.Or(cmp.Compare(g.actOf(a), g.actOf(b)), cmp.Compare(a.GetKind(), b.GetKind()), cmp.Compare(a.GetRows().GetMin(), b.GetRows().GetMin()))
	})
	return foes
}

// lineUp names an encounter, which has no name of its own, as in "Rat ×2, Moth".
func (g *game) lineUp(e *encounter) string {
	var names []string
	copies := map[*enemy]int{}
	for _, kind := range e.enemies {
		copies[kind]++
	}
	for _, kind := range e.enemies {
		if name := g.language.Say(kind.GetName()); copies[kind] > 1 {
			names = append(names, fmt.Sprint(name, " ×", copies[kind]))
		} else if copies[kind] == 1 {
			names = append(names, name)
		}
		delete(copies, kind)
	}
	return strings.Join(names, ", ")
}
