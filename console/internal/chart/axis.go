package chart

import (
	"math"
	"strconv"
)

// About how many intervals an axis has at most. One that runs along a band has room for more.
const fewSteps, manySteps = 6, 10

// An axis has a tick at each multiple of its step, which is 1, 2 or 5 times a power of ten.
type axis struct {
	low, high, step float64
	share           bool
}

func newAxis(low, high, steps float64, share bool) axis {
	if high <= low {
		high = low + 1
	}
	rough := (high - low) / steps
	power := math.Pow10(int(math.Floor(math.Log10(rough))))
	a := axis{low, high, 10 * power, share}
	for _, times := range []float64{5, 2, 1} {
		if times*power >= rough {
			a.step = times * power
		}
	}
	return a
}

// slack keeps the error of a division from adding or losing a tick.
const slack = 1e-9

// rounded widens an axis to end on ticks.
func (a axis) rounded() axis {
	a.low, a.high = math.Floor(a.low/a.step+slack)*a.step, math.Ceil(a.high/a.step-slack)*a.step
	return a
}

func (a axis) ticks() (all []float64) {
	first := math.Ceil(a.low/a.step - slack)
	for i := range int(math.Floor(a.high/a.step+slack)-first) + 1 {
		all = append(all, (first+float64(i))*a.step)
	}
	return all
}

func (a axis) label(tick float64) string {
	scale, unit := 1.0, ""
	switch size := max(-a.low, a.high); {
	case math.Abs(tick) < a.step/2 && !a.share:
		return "0"
	case a.share:
		scale, unit = 100, "%"
	case size >= 1e6 && a.step >= 1e5:
		scale, unit = 1e-6, "M"
	case size >= 1e4 && a.step >= 1e3:
		scale, unit = 1e-3, "k"
	}
	places := max(0, int(math.Ceil(-math.Log10(a.step*scale)-slack)))
	return strconv.FormatFloat(tick*scale, 'f', places, 64) + unit
}

// place is from 0 at the low end to 100 at the high one.
func (a axis) place(value float64) float64 {
	return min(max(100*(value-a.low)/(a.high-a.low), 0), 100)
}

func (a axis) across(value float64) string { return percent(a.place(value)) }

func (a axis) down(value float64) string { return percent(100 - a.place(value)) }

func (a axis) between(p, q float64) string { return percent(math.Abs(a.place(q) - a.place(p))) }

func percent(place float64) string { return strconv.FormatFloat(place, 'f', 2, 64) + "%" }
