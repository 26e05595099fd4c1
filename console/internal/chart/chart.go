// Package chart draws figures as HTML and SVG, with no script. Nothing is told by colour alone.
//
// Places across a drawing are percentages, so it takes any width while its text keeps its size.
// A page that has one, or will be given one, needs [Styles].
package chart

import (
	"encoding/base64"
	"math"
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
	// Actions, if set, draws some links at the end of a bar that has no Link.
	Actions func(*pb.ChartPoint) templ.Component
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

// Whole writes a count with commas between its thousands.
func Whole(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func fractional(value float64) bool { return value != math.Trunc(value) }

func (f Figure) figure(c lab.Column, p *pb.ChartPoint) string {
	switch value := c.Of(p); {
	case value == nil:
		return ""
	case c.Whole:
		return Whole(int64(*value))
	default:
		return f.format(*value)
	}
}

func (f Figure) interval(e *pb.Estimate) string {
	if f.GetExact() {
		return f.format(e.GetValue())
	}
	return f.format(e.GetLow()) + " to " + f.format(e.GetHigh())
}

func (f Figure) name(p *pb.ChartPoint) string {
	if f.is(pb.ChartKind_CHART_KIND_BAND) && !f.GetExact() {
		return strconv.FormatFloat(p.GetX(), 'f', -1, 64)
	}
	return p.GetLabel()
}

// Download returns an address that holds a CSV itself, so the file is exactly what was drawn.
func Download(csv []byte) templ.SafeURL {
	return templ.SafeURL("data:text/csv;charset=utf-8;base64," + base64.StdEncoding.EncodeToString(csv))
}

// values is the axis of every estimate. It always has zero.
func (f Figure) values() axis {
	var low, high float64
	for _, p := range f.GetPoints() {
		e := p.GetEstimate()
		low, high = min(low, e.GetLow(), e.GetValue()), max(high, e.GetHigh(), e.GetValue(), p.GetForecast())
	}
	a := newAxis(low, high, fewSteps, f.GetShare())
	if f.GetExact() && !f.GetShare() && !slices.ContainsFunc(f.GetPoints(), func(p *pb.ChartPoint) bool { return fractional(p.GetEstimate().GetValue()) }) {
		a.step = max(a.step, 1)
	}
	return a.rounded()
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
