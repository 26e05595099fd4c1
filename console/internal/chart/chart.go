// Package chart draws figures as HTML and SVG, with no script. Nothing is told by colour alone.
//
// Places across a drawing are percentages, so it takes any width while its text keeps its size.
// A page that has one, or will be given one, needs [Styles].
package chart

import (
	"encoding/base64"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/lab"
)

// A Figure is a chart on a page.
type Figure struct {
	*pb.Chart
	// Link, if set, returns the address that a point opens, or "". LinkLabel says what is there.
	Link      func(*pb.ChartPoint) string
	LinkLabel string
	// Now, if set, is an x that a band marks as the present one.
	Now *float64
}

func (f Figure) link(p *pb.ChartPoint) string {
	if f.Link == nil {
		return ""
	}
	return f.Link(p)
}

func (f Figure) hasLinks() bool {
	return slices.ContainsFunc(f.GetPoints(), func(p *pb.ChartPoint) bool { return f.link(p) != "" })
}

func (f Figure) is(kind pb.ChartKind) bool { return f.GetKind() == kind }

func (f Figure) format(value float64) string { return lab.Format(value, f.GetShare()) }

func (f Figure) interval(e *pb.Estimate) string {
	return f.format(e.GetLow()) + " to " + f.format(e.GetHigh())
}

func (f Figure) name(p *pb.ChartPoint) string {
	if f.is(pb.ChartKind_CHART_KIND_BAND) {
		return strconv.FormatFloat(p.GetX(), 'f', -1, 64)
	}
	return p.GetLabel()
}

// csv holds the file itself, so a download is exactly what was drawn.
func (f Figure) csv() templ.SafeURL {
	return templ.SafeURL("data:text/csv;charset=utf-8;base64," + base64.StdEncoding.EncodeToString(f.GetCsv()))
}

// values is the axis of every estimate. It always has zero.
func (f Figure) values() axis {
	var low, high float64
	for _, p := range f.GetPoints() {
		e := p.GetEstimate()
		low, high = min(low, e.GetLow(), e.GetValue()), max(high, e.GetHigh(), e.GetValue())
	}
	return newAxis(low, high, fewSteps, f.GetShare()).rounded()
}

// runs splits points wherever the key changes.
func runs[K comparable](points []*pb.ChartPoint, key func(*pb.ChartPoint) K) (all [][]*pb.ChartPoint) {
	for i, p := range points {
		if i == 0 || key(p) != key(points[i-1]) {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], p)
	}
	return all
}

func (f Figure) groups() [][]*pb.ChartPoint { return runs(f.GetPoints(), (*pb.ChartPoint).GetGroup) }

// longBars is how many bars put a scale beneath them out of sight.
const longBars = 12

// signed gives a rise its plus, on an axis that has falls too.
func (f Figure) signed(a axis, value float64) string {
	if a.low < 0 && value > 0 {
		return "+" + f.format(value)
	}
	return f.format(value)
}

// mayBeNoise reports whether a bar could as well point the other way.
func mayBeNoise(p *pb.ChartPoint) bool {
	return !p.GetSignificant() && p.GetEstimate().GetLow() < 0 && p.GetEstimate().GetHigh() > 0
}
