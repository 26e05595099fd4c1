package chart

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// mostDots is how many points a band can mark before they hide its line.
const mostDots = 40

// A band is a figure whose points are in order of x.
type band struct {
	Figure
	x, y axis
}

func bandOf(f Figure) band {
	points := f.GetPoints()
	x := newAxis(points[0].GetX(), points[len(points)-1].GetX(), manySteps, false)
	if !slices.ContainsFunc(points, func(p *pb.ChartPoint) bool { return fractional(p.GetX()) }) {
		x.step = max(x.step, 1)
	}
	return band{f, x, f.values()}
}

// paths are in a box of 100 by 100. They break at a point that has no estimate.
func (b band) paths() (line, area string) {
	var lines, areas strings.Builder
	at := func(p *pb.ChartPoint, value float64) string {
		return fmt.Sprintf("%.2f %.2f", b.x.place(p.GetX()), 100-b.y.place(value))
	}
	for _, stretch := range runs(b.GetPoints(), func(p *pb.ChartPoint) bool { return p.GetEstimate() == nil }) {
		if stretch[0].GetEstimate() == nil {
			continue
		}
		var middle, top, bottom []string
		for _, p := range stretch {
			e := p.GetEstimate()
			middle, top, bottom = append(middle, at(p, e.GetValue())), append(top, at(p, e.GetHigh())), append(bottom, at(p, e.GetLow()))
		}
		slices.Reverse(bottom)
		fmt.Fprintf(&lines, "M%s", strings.Join(middle, "L"))
		fmt.Fprintf(&areas, "M%sZ", strings.Join(append(top, bottom...), "L"))
	}
	return lines.String(), areas.String()
}

// reach returns the stretch of x that is nearest to a point.
func (b band) reach(i int) (from, to float64) {
	points := b.GetPoints()
	return (points[max(i-1, 0)].GetX() + points[i].GetX()) / 2, (points[min(i+1, len(points)-1)].GetX() + points[i].GetX()) / 2
}

func (b band) reading(p *pb.ChartPoint) string {
	if e := p.GetEstimate(); b.GetExact() {
		return fmt.Sprintf("%s: %s", b.name(p), b.format(e.GetValue()))
	} else if e != nil {
		return fmt.Sprintf("At %s: %s (%s)", b.name(p), b.format(e.GetValue()), b.interval(e))
	}
	return fmt.Sprintf("At %s: %s", b.name(p), p.GetLabel())
}

func (b band) marksNow() bool { return b.Now != nil && *b.Now >= b.x.low && *b.Now <= b.x.high }

func (b band) description() string {
	points := b.GetPoints()
	return fmt.Sprintf("A line of %s against %s. %s. %s. The table has every point.", b.GetValueLabel(), b.GetXLabel(), b.reading(points[0]), b.reading(points[len(points)-1]))
}
