package lab

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/words"
	"github.com/waystone-games/waystone/internal/sim"
)

const winRatesID = "forecast.win_rate"

func (s study) forecast(context.Context) ([]*pb.Chart, error) {
	totals := map[sim.Key]int64{}
	for key := range s.Tallies {
		totals[key] = int64(sum(s.totals(key)))
	}
	return Shares(s.syllabus(), totals), nil
}

// Shares charts the totals of some play, by bots or by players. It has only rates and shares, so
// that the two compare however much each has played. The charts have no CSV yet.
func Shares(y *engine.Syllabus, totals map[sim.Key]int64) []*pb.Chart {
	labels := map[engine.Ref]string{}
	for _, t := range slices.Concat(y.Sights, y.Foes) {
		labels[t.Ref] = t.Label
	}
	label := func(ref engine.Ref) string { return cmp.Or(labels[ref], ref.ID, "Something else") }
	deaths, flows := map[string]int64{}, map[string]map[engine.MarkKind]map[string]int64{}
	for key, n := range totals {
		switch key.Kind {
		case engine.Died:
			deaths[label(key.Ref)] += n
		case engine.Earned, engine.Spent:
			if flows[key.Currency] == nil {
				flows[key.Currency] = map[engine.MarkKind]map[string]int64{engine.Earned: {}, engine.Spent: {}}
			}
			flows[key.Currency][key.Kind][words.Capital(key.Cause)] += n
		default:
		}
	}
	charts := []*pb.Chart{winRates(y, totals, label), {
		Id: "forecast.deaths", Kind: pb.ChartKind_CHART_KIND_BARS, Title: "Where heroes die", Note: "Each one's part of all deaths.",
		XLabel: "Killed by", ValueLabel: "Share of deaths", CountLabel: "Deaths", Share: true, Exact: true, Points: sharesOf("", deaths),
	}}
	for _, currency := range slices.Sorted(maps.Keys(flows)) {
		charts = append(charts, &pb.Chart{
			Id: "forecast.currency." + slug(currency), Kind: pb.ChartKind_CHART_KIND_BARS, Title: "Sources and sinks of " + currency + ", by cause",
			Note: "Each cause's part of all that was earned, or spent.", XLabel: "Cause", GroupLabel: "Flow", ValueLabel: "Share", CountLabel: words.Capital(currency),
			Share: true, Exact: true, Points: append(sharesOf("Sources", flows[currency][engine.Earned]), sharesOf("Sinks", flows[currency][engine.Spent])...),
		})
	}
	return charts
}

// winRates goes through the game in order. The foes that it no longer has come last.
func winRates(y *engine.Syllabus, totals map[sim.Key]int64, label func(engine.Ref) string) *pb.Chart {
	chart := &pb.Chart{
		Id: winRatesID, Kind: pb.ChartKind_CHART_KIND_BARS, Title: "Wins by encounter", Note: "A fight that was fled is not won. " + whiskers,
		XLabel: "Encounter", ValueLabel: "Win rate", CountLabel: "Fights", Share: true,
	}
	var foes, gone []engine.Ref
	for _, foe := range y.Foes {
		foes = append(foes, foe.Ref)
	}
	for key := range totals {
		if (key.Kind == engine.Beat || key.Kind == engine.Fled) && !slices.Contains(foes, key.Ref) && !slices.Contains(gone, key.Ref) {
			gone = append(gone, key.Ref)
		}
	}
	slices.SortFunc(gone, func(a, b engine.Ref) int { return strings.Compare(a.ID, b.ID) })
	for _, foe := range append(foes, gone...) {
		won := totals[sim.Key{Kind: engine.Beat, Ref: foe}]
		if fights := won + totals[sim.Key{Kind: engine.Fled, Ref: foe}] + totals[sim.Key{Kind: engine.Died, Ref: foe}]; fights > 0 {
			e := &pb.Estimate{Value: float64(won) / float64(fights)}
			e.Low, e.High = wilson(e.GetValue(), float64(fights), sigmas(1))
			chart.Points = append(chart.Points, &pb.ChartPoint{Label: label(foe), Estimate: e, Count: fights})
		}
	}
	return chart
}

// Counted is a value that has no range.
func Counted(value float64) *pb.Estimate { return &pb.Estimate{Value: value, Low: value, High: value} }

func sharesOf(group string, counts map[string]int64) (points []*pb.ChartPoint) {
	var all int64
	for _, n := range counts {
		all += n
	}
	for _, label := range slices.Sorted(maps.Keys(counts)) {
		points = append(points, &pb.ChartPoint{Label: label, Group: group, Count: counts[label], Estimate: Counted(float64(counts[label]) / float64(all))})
	}
	slices.SortStableFunc(points, longestFirst)
	return points
}

// Foretell gives the players' charts the forecast of the bots' charts of the same ids. What bots never
// came upon has a share of 0, but no win rate.
func Foretell(players, bots []*pb.Chart) {
	for _, chart := range players {
		i := slices.IndexFunc(bots, func(c *pb.Chart) bool { return c.GetId() == chart.GetId() })
		if i < 0 {
			continue
		}
		values := map[[2]string]float64{}
		for _, p := range bots[i].GetPoints() {
			values[[2]string{p.GetGroup(), p.GetLabel()}] = p.GetEstimate().GetValue()
		}
		for _, p := range chart.GetPoints() {
			if value, met := values[[2]string{p.GetGroup(), p.GetLabel()}]; met || chart.GetId() != winRatesID {
				p.Forecast = &value
			}
		}
		chart.Csv = Tabulate(chart)
	}
}
