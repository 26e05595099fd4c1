package chart

import pb "github.com/waystone-games/waystone/gen/waystone/v1"

// A Gauge is one estimate on a short scale. It only repeats figures, which the text beside it must give.
type Gauge struct {
	Estimate *pb.Estimate
	Share    bool
	// Was, if set, is an earlier value.
	Was *float64
	// Min and Max, where set, bound where it should be.
	Min, Max *float64
}

func (g Gauge) axis() axis {
	low, high := min(0, g.Estimate.GetLow()), max(0, g.Estimate.GetHigh(), g.Estimate.GetValue())
	for _, value := range []*float64{g.Was, g.Min, g.Max} {
		if value != nil {
			low, high = min(low, *value), max(high, *value)
		}
	}
	return newAxis(low, high, fewSteps, g.Share).rounded()
}

// target reaches the end of the axis on a side that has no bound.
func (g Gauge) target(a axis) (from, to float64) {
	from, to = a.low, a.high
	if g.Min != nil {
		from = *g.Min
	}
	if g.Max != nil {
		to = *g.Max
	}
	return from, to
}
