package overworld

import (
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const maxSteps = 8

var errIndoors = fault.New(pb.Reason_REASON_INDOORS, "the hero is indoors; leave first")

// parseMove appends the steps that count.
func parseMove(steps []point, req *pb.MoveHeroRequest) ([]point, error) {
	for _, letter := range []byte(req.GetSteps()) {
		i := strings.IndexByte("NSEWnsew", letter)
		if i < 0 {
			return nil, fault.Invalid("steps", "may hold only the letters N, S, E and W")
		}
		if len(steps) < maxSteps {
			steps = append(steps, compass[i%len(compass)].step)
		}
	}
	if len(steps) > 0 {
		return steps, nil
	}
	distance := int32(1)
	if req.Distance != nil {
		distance = min(req.GetDistance(), maxSteps)
	}
	for _, heading := range compass {
		if word := normalVerb(req.GetHeading()); word == heading.word || word == heading.word[:1] {
			for range distance {
				steps = append(steps, heading.step)
			}
			return steps, nil
		}
	}
	return nil, fault.Invalid("heading", "must be north, south, east or west, if there are no steps")
}

func (h hero) move(req *pb.MoveHeroRequest) error {
	if h.GetIndoors() {
		return errIndoors
	}
	steps, err := parseMove(make([]point, 0, maxSteps), req)
	if err != nil {
		return err
	}
	walked, fired := new(pb.Walked), false
	for _, step := range steps {
		next := h.position().plus(step)
		c := h.land.at(next)
		if !c.walkable() {
			walked.Halt = pb.Halt_HALT_BLOCKED
			break
		}
		h.X, h.Y = next.x, next.y
		walked.Steps++
		if c.building != nil {
			h.Indoors, walked.Halt = true, pb.Halt_HALT_DOOR
			break
		}
		if c.zone == nil || fired || !h.happens(c.terrain.encounters) {
			continue
		}
		if fired = true; h.meetRoadEvent() {
			walked.Halt = pb.Halt_HALT_FOE
			break
		}
	}
	walked.X, walked.Y = h.GetX(), h.GetY()
	h.turn.Emit(&pb.Event{Kind: &pb.Event_Walked{Walked: walked}})
	return nil
}

// meetRoadEvent reports whether it drew a fight, which leaves no state: the hero may walk on.
func (h hero) meetRoadEvent() (fight bool) {
	table := h.source.GetEvents().GetEvents()
	e := table[dice.Weighted(h.dice(), table, func(e *contentv1.RoadEvent) int64 { return int64(e.GetWeight()) })]
	var amount int32
	switch e.GetKind() {
	case contentv1.RoadEventKind_ROAD_EVENT_KIND_FIGHT:
		return true
	case contentv1.RoadEventKind_ROAD_EVENT_KIND_GOLD:
		amount = h.earn(h.roll(e.GetMin(), e.GetMax()), because{cause: pb.Cause_CAUSE_STORY})
	case contentv1.RoadEventKind_ROAD_EVENT_KIND_HEAL:
		amount = h.mend(h.roll(e.GetMin(), e.GetMax()))
	case contentv1.RoadEventKind_ROAD_EVENT_KIND_TRAP:
		amount = h.wound(h.roll(e.GetMin(), e.GetMax()))
	default:
	}
	h.turn.Emit(&pb.Event{Kind: &pb.Event_Chanced{Chanced: &pb.Chanced{Kind: e.GetKind(), Text: e.GetText(), Amount: amount}}})
	return false
}
