package play

import (
	"cmp"
	"net/http"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// landTints is how many colours the stylesheet has for regions.
const landTints = 5

// A drawing is a map laid out for SVG.
type drawing struct {
	markers []marker
	strokes []stroke
	lands   []land
}

type marker struct {
	*pb.Place
	at point
	// road leads here from where the hero stands. It is nil if none can be taken now.
	road *pb.Road
	key  string
}

// A stroke draws a route once, whichever ways it runs.
type stroke struct {
	curve
	road *pb.Road
	// open means that the hero can take it now, or is on it.
	open bool
}

// A land is the known part of a region.
type land struct {
	name string
	tint int
	// spine is an SVG path through its places, which a very wide stroke turns into ground.
	spine   string
	labelAt point
}

func (c *client) showMap(w http.ResponseWriter, r *http.Request) error {
	res, err := c.site.Travel.GetMap(r.Context(), &pb.GetMapRequest{CharacterId: characterID(r)})
	if err != nil {
		return err
	}
	quests, err := c.questLog(r)
	if err != nil {
		return err
	}
	v, err := c.viewOf(w, r, res.GetCharacter())
	if err != nil {
		return err
	}
	c.site.Render(w, r, http.StatusOK, mapPage(v, res.GetMap(), quests.GetQuestLog()))
	return nil
}

func (v view) draw(chart *pb.Map) drawing {
	var d drawing
	at, near := layOut(chart.GetPlaces()), roadsFrom(chart, v.here().id)
	for _, p := range chart.GetPlaces() {
		m := marker{Place: p, at: at[p.GetLocation().GetId()]}
		for i, road := range near {
			if m.road == nil && road.GetAvailable() && road.GetToLocationId() == p.GetLocation().GetId() {
				m.road, m.key = road, nthKey(letterKeys, i)
			}
		}
		d.markers = append(d.markers, m)
	}

	drawn := map[string]int{}
	for _, road := range chart.GetRoads() {
		route := road.GetRoute().GetId()
		if _, ok := drawn[route]; !ok {
			drawn[route] = len(d.strokes)
			d.strokes = append(d.strokes, stroke{curve: curve{at[road.GetFromLocationId()], at[road.GetToLocationId()]}, road: road})
		}
		if road.GetAvailable() || route == v.hero.GetJourney().GetRoute().GetId() {
			d.strokes[drawn[route]].open = true
		}
	}

	for i, regionID := range v.regionOrder {
		var own []point
		for _, m := range d.markers {
			if v.locations.of(m.GetLocation()).doc.GetRegion() == regionID {
				own = append(own, m.at)
			}
		}
		if len(own) > 0 {
			d.lands = append(d.lands, land{v.regions.get(regionID).name, i % landTints, spine(own), d.clearing(centreOf(own))})
		}
	}
	return d
}

// roadsFrom puts those that are shut last.
func roadsFrom(chart *pb.Map, locationID string) []*pb.Road {
	var open, shut []*pb.Road
	for _, road := range chart.GetRoads() {
		switch {
		case road.GetFromLocationId() != locationID:
		case road.GetShut():
			shut = append(shut, road)
		default:
			open = append(open, road)
		}
	}
	return append(open, shut...)
}

func placeOn(chart *pb.Map, locationID string) *pb.Place {
	for _, p := range chart.GetPlaces() {
		if p.GetLocation().GetId() == locationID {
			return p
		}
	}
	return nil
}

func shutLine(road *pb.Road) string { return cmp.Or(road.GetShutLine(), "This way is shut for now.") }

// shutBeyond returns one road of each shut route that does not start where the hero stands.
func (d drawing) shutBeyond(v view, chart *pb.Map) (roads []*pb.Road) {
	near := roadsFrom(chart, v.here().id)
	for _, s := range d.strokes {
		listed := v.hero.GetJourney() == nil &&
			slices.ContainsFunc(near, func(road *pb.Road) bool { return road.GetRoute().GetId() == s.road.GetRoute().GetId() })
		if s.road.GetShut() && !listed {
			roads = append(roads, s.road)
		}
	}
	return roads
}
