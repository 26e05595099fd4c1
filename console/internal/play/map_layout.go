package play

import (
	"fmt"
	"math"
	"slices"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A point is in hundredths of the drawing's width and height. The ground stretches with the
// window, while names and pictures keep their size.
type point struct{ x, y float64 }

func (p point) String() string { return fmt.Sprintf("%.1f %.1f", p.x, p.y) }

func share(hundredths float64) string { return fmt.Sprintf("%.1f%%", hundredths) }

// layOut spreads the places over the drawing. If the pack gives them all one position, they stand
// in a ring.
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
	const (
		epsilon    = 1e-9
		maxStretch = 1.7
	)
	// A few places keep to the middle, and more of them reach for the edges.
	room := min(81, 50+3*float64(len(places)))
	across, down := room/(spread(xs)+epsilon), room/(spread(ys)+epsilon)
	across, down = min(across, down*maxStretch), min(down, across*maxStretch)
	centre := point{slices.Min(xs) + spread(xs)/2, slices.Min(ys) + spread(ys)/2}
	at := make(map[string]point, len(places))
	for i, p := range places {
		at[p.GetLocation().GetId()] = point{50 + (xs[i]-centre.x)*across, 48 + (ys[i]-centre.y)*down}
	}
	return at
}

func spread(values []float64) float64 { return slices.Max(values) - slices.Min(values) }

// A curve is a road, bent a little so that it looks trodden and not ruled.
type curve struct{ from, to point }

func (c curve) bent(by float64) point {
	return point{(c.from.x+c.to.x)/2 + (c.to.y-c.from.y)*by, (c.from.y+c.to.y)/2 - (c.to.x-c.from.x)*by}
}

const bend = 0.14

func (c curve) path() string { return fmt.Sprintf("M%vQ%v %v", c.from, c.bent(bend), c.to) }

func (c curve) middle() point { return c.bent(bend / 2) }

func centreOf(points []point) (centre point) {
	for _, p := range points {
		centre.x += p.x / float64(len(points))
		centre.y += p.y / float64(len(points))
	}
	return centre
}

// spine joins each point to the next few nearest, and to their centre.
func spine(points []point) string {
	const neighbours = 4
	var path strings.Builder
	centre := centreOf(points)
	for _, p := range points {
		nearest := slices.SortedFunc(slices.Values(points), func(a, b point) int {
			return int(math.Hypot(a.x-p.x, a.y-p.y) - math.Hypot(b.x-p.x, b.y-p.y))
		})
		for _, q := range append(nearest[:min(len(nearest), neighbours)], centre) {
			fmt.Fprintf(&path, "M%vL%v", p, q)
		}
	}
	return path.String()
}

// sparse reports whether the places are few enough to be drawn large.
func (d drawing) sparse() bool { return len(d.markers) <= 5 }

// clearing finds room for a region's name: the spot nearest to a point that covers nothing drawn.
func (d drawing) clearing(near point) point {
	clearance := point{17, 10}
	if d.sparse() {
		clearance.y = 13
	}
	best, least := near, math.Inf(1)
	for x := 12.0; x <= 88; x += 2 {
		for y := 4.0; y <= 96; y += 2 {
			cost := math.Hypot(x-near.x, y-near.y)
			covers := func(p point, across, down, penalty float64) {
				if math.Abs(p.x-x) < across && math.Abs(p.y-y) < down {
					cost += penalty
				}
			}
			for _, m := range d.markers {
				covers(point{m.at.x, m.at.y + 2.5}, clearance.x, clearance.y, 100)
			}
			for _, s := range d.strokes {
				covers(s.middle(), 11, 5, 6)
				if s.road.GetShut() {
					covers(s.middle(), 11, 5, 100)
				}
			}
			for _, l := range d.lands {
				covers(l.labelAt, 22, 8, 100)
			}
			if cost < least {
				best, least = point{x, y}, cost
			}
		}
	}
	return best
}
