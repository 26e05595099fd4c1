package overworld

import (
	"cmp"
	"fmt"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// Buildings, zones and road events are parts of the one document that their collections have.
const (
	monsterCollection  = "overworld/monsters"
	buildingCollection = "overworld/locations"
	zoneCollection     = "overworld/world"
	roadCollection     = "overworld/events"
)

// A syllabus also finds what events tell of only by its name or its text.
type syllabus struct {
	engine.Syllabus
	// namesakes holds the places in Foes of the monsters with each name.
	namesakes map[string][]int
	road      map[happening]engine.Ref
}

// A happening is all that tells one road event from another.
type happening struct {
	kind contentv1.RoadEventKind
	text string
}

func (g *game) Syllabus() *engine.Syllabus { return &g.syllabus().Syllabus }

func (g *game) writeSyllabus() *syllabus {
	s := &syllabus{namesakes: map[string][]int{}, road: map[happening]engine.Ref{}}
	s.Axis, s.Pace, s.Gauges = "Day", 1, []string{"Level", "Gold", "Attack", "Defence"}
	s.Foes, s.Tiers = g.foes(), g.tiers()
	for i, foe := range s.Foes {
		name := g.monsterOf(foe).GetName()
		s.namesakes[name] = append(s.namesakes[name], i)
	}
	s.Sights = slices.Concat(s.Foes, g.places(), s.listRoad(g.source.GetEvents().GetEvents()))
	for i, it := range g.source.GetItems() {
		topic := engine.Topic{Ref: engine.Ref{Collection: itemCollection, ID: it.GetId()}, Place: i, Label: it.GetName()}
		if g.items[it.GetId()] != it {
			continue
		}
		if g.dropped(it.GetId()) {
			s.Sights = append(s.Sights, topic)
		}
		if it.GetPrice() > 0 && it.GetId() != g.settings.GetStartingWeapon() && it.GetId() != g.settings.GetStartingArmor() {
			s.Options = append(s.Options, topic)
		}
	}
	return s
}

// dropped reports whether foes drop an item.
func (g *game) dropped(id string) bool {
	return id == g.settings.GetForgeOreItem() || id == g.settings.GetRareDropItem()
}

func (g *game) monsterOf(foe engine.Topic) *monster { return g.source.GetMonsters()[foe.Place] }

// foes lists the monsters by tier, and the boss last.
func (g *game) foes() (foes []engine.Topic) {
	for i, m := range g.source.GetMonsters() {
		label := fmt.Sprintf("Tier %d: %s", m.GetTier(), m.GetName())
		if m == g.boss {
			label = "Boss: " + m.GetName()
		}
		foes = append(foes, engine.Topic{Ref: engine.Ref{Collection: monsterCollection, ID: cmp.Or(m.GetId(), engine.Slug(m.GetName()))}, Place: i, Label: label})
	}
	rank := func(foe engine.Topic) int64 {
		if m := g.monsterOf(foe); m != g.boss {
			return int64(m.GetTier())
		}
		return 1 << 32
	}
	slices.SortStableFunc(engine.Distinct(foes), func(a, b engine.Topic) int { return cmp.Compare(rank(a), rank(b)) })
	return foes
}

// places leaves out the buildings that no bot has a reason to enter.
func (g *game) places() (places []engine.Topic) {
	listed := map[engine.Ref]bool{}
	add := func(ref engine.Ref, label string) {
		if !listed[ref] {
			listed[ref], places = true, append(places, engine.Topic{Ref: ref, Label: label})
		}
	}
	for _, d := range g.routes().doors() {
		if d != nil {
			add(engine.Ref{Collection: buildingCollection, ID: d.GetKey()}, d.GetName())
		}
	}
	for _, z := range g.zones {
		add(engine.Ref{Collection: zoneCollection, ID: z.GetKey()}, "Zone: "+z.GetKey())
	}
	return places
}

// listRoad leaves out fights, which only halt a move.
func (s *syllabus) listRoad(table []*contentv1.RoadEvent) (topics []engine.Topic) {
	var listed []happening
	for _, e := range table {
		if h := (happening{e.GetKind(), e.GetText()}); h.kind != contentv1.RoadEventKind_ROAD_EVENT_KIND_FIGHT && !slices.Contains(listed, h) {
			listed = append(listed, h)
			topics = append(topics, engine.Topic{Ref: engine.Ref{Collection: roadCollection, ID: engine.Slug(h.text)}, Label: "On the road: " + h.text})
		}
	}
	for i, topic := range engine.Distinct(topics) {
		s.road[listed[i]] = topic.Ref
	}
	return topics
}

// tiers climbs the shop's gear in even steps to the level that the boss demands, and then goes half
// as far again. It ignores the monsters, so that a stronger one is not met by a stronger hero.
func (g *game) tiers() (tiers []engine.Tier) {
	const steps = 3
	ladders := [][]*item{g.ladder(g.settings.GetStartingWeapon(), weapon, (*item).GetAtk), g.ladder(g.settings.GetStartingArmor(), armor, (*item).GetDef)}
	var level int32
	for step := range steps + 2 {
		gate := g.settings.GetWyrmMinLevel()
		if level = max(level+1, 1+(gate-1)*int32(min(step, steps))/steps); step > steps {
			level = max(level, gate*3/2)
		}
		kit := &pb.PreviewHero{Level: level}
		for _, ladder := range ladders {
			if rung := (len(ladder)*min(step, steps) + steps/2) / steps; rung > 0 {
				kit.Holdings = append(kit.Holdings, &pb.Holding{Collection: itemCollection, Id: ladder[rung-1].GetId()})
			}
		}
		tiers = append(tiers, engine.Tier{Label: "Level " + itoa(level), Hero: kit})
	}
	return tiers
}

// ladder lists the gear on sale for a slot that beats the starting piece, from worst to best.
func (g *game) ladder(starting string, slot contentv1.OverworldSlot, strength func(*item) int32) []*item {
	better := slices.DeleteFunc(slices.Clone(g.stock), func(it *item) bool { return it.GetSlot() != slot || strength(it) <= strength(g.items[starting]) })
	slices.SortStableFunc(better, func(a, b *item) int { return cmp.Compare(strength(a), strength(b)) })
	return better
}
