package play

import (
	"fmt"
	"math"
	"net/http"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// The drawing's measures, in SVG units. A marker's picture is centred on its place, with the
// name below.
const (
	mapWidth, mapHeight       = 1000.0, 720.0
	markerWidth, markerHeight = 260.0, 220.0
	markerRadius              = 60.0
)

// A drawing is a map laid out for SVG.
type drawing struct {
	markers []marker
	strokes []stroke
}

type point struct{ x, y float64 }

type marker struct {
	*pb.Place
	at point
	// road leads here from where the hero stands. It is nil if none can be taken now.
	road *pb.Road
}

// A stroke draws a route once, whichever ways it runs.
type stroke struct {
	path string
	// open means that the hero can take it now, or is on it.
	open bool
}

func (c *client) showMap(w http.ResponseWriter, r *http.Request) error {
	res, err := c.site.Travel.GetMap(r.Context(), &pb.GetMapRequest{CharacterId: characterID(r)})
	if err != nil {
		return err
	}
	v, err := c.viewOf(w, r, res.GetCharacter())
	if err != nil {
		return err
	}
	c.site.Render(w, r, http.StatusOK, mapPage(v, res.GetMap()))
	return nil
}

func draw(chart *pb.Map, journey *pb.Journey) drawing {
	var d drawing
	at := layOut(chart.GetPlaces())
	for _, p := range chart.GetPlaces() {
		m := marker{Place: p, at: at[p.GetLocation().GetId()]}
		for _, road := range chart.GetRoads() {
			if m.road == nil && road.GetAvailable() && road.GetToLocationId() == p.GetLocation().GetId() {
				m.road = road
			}
		}
		d.markers = append(d.markers, m)
	}

	drawn := map[string]int{}
	for _, road := range chart.GetRoads() {
		route := road.GetRoute().GetId()
		if _, ok := drawn[route]; !ok {
			drawn[route] = len(d.strokes)
			d.strokes = append(d.strokes, stroke{path: curve(at[road.GetFromLocationId()], at[road.GetToLocationId()])})
		}
		if road.GetAvailable() || route == journey.GetRoute().GetId() {
			d.strokes[drawn[route]].open = true
		}
	}
	return d
}

// layOut scales the places' positions to fill the drawing, and keeps their proportions. If the
// pack gives them all one position, they stand in a ring.
func layOut(places []*pb.Place) map[string]point {
	if len(places) == 0 {
		return nil
	}
	xs, ys := make([]float64, len(places)), make([]float64, len(places))
	for i, p := range places {
		xs[i], ys[i] = float64(p.GetPosition().GetX()), float64(p.GetPosition().GetY())
	}
	if spread(xs) == 0 && spread(ys) == 0 {
		for i := range places {
			ys[i], xs[i] = math.Sincos(2 * math.Pi * float64(i) / float64(len(places)))
		}
	}
	const epsilon = 1e-9
	scale := min((mapWidth-markerWidth)/(spread(xs)+epsilon), (mapHeight-2*markerHeight+2*markerRadius)/(spread(ys)+epsilon))
	centre := point{slices.Min(xs) + spread(xs)/2, slices.Min(ys) + spread(ys)/2}
	at := make(map[string]point, len(places))
	for i, p := range places {
		at[p.GetLocation().GetId()] = point{
			math.Round(mapWidth/2 + (xs[i]-centre.x)*scale),
			math.Round(mapHeight/2 + (ys[i]-centre.y)*scale),
		}
	}
	return at
}

func spread(values []float64) float64 { return slices.Max(values) - slices.Min(values) }

// curve returns the SVG path of a road, bent a little so that it looks trodden and not ruled.
func curve(from, to point) string {
	const bend = 0.14
	control := point{(from.x+to.x)/2 + (to.y-from.y)*bend, (from.y+to.y)/2 - (to.x-from.x)*bend}
	return fmt.Sprintf("M%.0f %.0fQ%.0f %.0f %.0f %.0f", from.x, from.y, control.x, control.y, to.x, to.y)
}

func roadsFrom(chart *pb.Map, locationID string) []*pb.Road {
	return slices.DeleteFunc(slices.Clone(chart.GetRoads()), func(road *pb.Road) bool { return road.GetFromLocationId() != locationID })
}

func discovered(chart *pb.Map, locationID string) bool {
	return slices.ContainsFunc(chart.GetPlaces(), func(p *pb.Place) bool {
		return p.GetLocation().GetId() == locationID && p.GetDiscovered()
	})
}
