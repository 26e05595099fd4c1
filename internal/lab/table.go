package lab

import (
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/sheet"
)

// A Column is one figure of each of a chart's points.
type Column struct {
	Heading string
	// Whole means that it is a count, whatever the chart's values are.
	Whole bool
	// Of takes a point that has an estimate, and returns nil if that lacks the figure.
	Of func(*pb.ChartPoint) *float64
}

// Columns returns those of a chart's table that follow its labels.
func Columns(chart *pb.Chart) (all []Column) {
	add := func(heading string, whole bool, of func(*pb.ChartPoint) float64) {
		all = append(all, Column{heading, whole, func(p *pb.ChartPoint) *float64 { return new(of(p)) }})
	}
	if chart.GetKind() == pb.ChartKind_CHART_KIND_LIST {
		return nil
	}
	if add(chart.GetValueLabel(), false, func(p *pb.ChartPoint) float64 { return p.GetEstimate().GetValue() }); !chart.GetExact() {
		add("Low", false, func(p *pb.ChartPoint) float64 { return p.GetEstimate().GetLow() })
		add("High", false, func(p *pb.ChartPoint) float64 { return p.GetEstimate().GetHigh() })
	}
	if chart.GetCountLabel() != "" {
		add(chart.GetCountLabel(), true, func(p *pb.ChartPoint) float64 { return float64(p.GetCount()) })
	} else if !chart.GetExact() {
		add("Runs", true, func(p *pb.ChartPoint) float64 { return float64(p.GetEstimate().GetRuns()) })
	}
	if HasForecast(chart) {
		all = append(all, Column{"Bots", false, func(p *pb.ChartPoint) *float64 { return p.Forecast }})
	}
	return all
}

// HasForecast reports whether any point has one.
func HasForecast(chart *pb.Chart) bool {
	return slices.ContainsFunc(chart.GetPoints(), func(p *pb.ChartPoint) bool { return p.Forecast != nil })
}

// Tabulate returns a chart's CSV. A band that was counted goes by its points' labels.
func Tabulate(chart *pb.Chart) []byte {
	headings, grouped, columns := []string{chart.GetXLabel()}, chart.GetGroupLabel() != "", Columns(chart)
	if grouped {
		headings = append(headings, chart.GetGroupLabel())
	}
	for _, c := range columns {
		headings = append(headings, c.Heading)
	}
	rows := make([][]any, len(chart.GetPoints()))
	for i, p := range chart.GetPoints() {
		if rows[i] = []any{p.GetLabel()}; chart.GetKind() == pb.ChartKind_CHART_KIND_BAND && !chart.GetExact() {
			rows[i][0] = p.GetX()
		}
		if grouped {
			rows[i] = append(rows[i], p.GetGroup())
		}
		for _, c := range columns {
			if figure := c.Of(p); p.GetEstimate() != nil && figure != nil {
				rows[i] = append(rows[i], *figure)
			}
		}
	}
	return sheet.Table(headings, rows)
}
