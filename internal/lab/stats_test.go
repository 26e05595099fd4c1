package lab

import (
	"math"
	"slices"
	"testing"

	"github.com/waystone-games/waystone/internal/rules/dice"
)

// fights has each run win a share of its fights that is its own, so that they are not independent.
func fights(rng *dice.Stream, runs int, percent int64) series {
	s := series{make([]float64, runs), make([]float64, runs)}
	for i := range runs {
		skill := percent + rng.Between(-25, 25)
		for range rng.Between(0, 12) {
			if s.weights[i]++; rng.Pick(100) < skill {
				s.values[i]++
			}
		}
	}
	return s
}

func TestIntervalsHoldTheTruthAsOftenAsTheySay(t *testing.T) {
	t.Parallel()
	const trials = 1000
	held := map[string]int{}
	for seed := range uint64(trials) {
		rng := dice.New(seed, "coverage")
		from, to := fights(rng, 200, 60), fights(rng, 200, 50)
		days := series{make([]float64, 200), slices.Repeat([]float64{1}, 200)}
		for i := range days.values {
			days.values[i] = float64(rng.Pick(100_000))
		}
		rate, gap, middle := from.estimate(true, sigmas(1)), contrast{from, to}.difference(sigmas(1)), days.percentile(50, sigmas(1))
		for name, holds := range map[string]bool{
			"rate": rate.GetLow() < 0.6 && 0.6 < rate.GetHigh(), "difference": gap.GetLow() < -0.1 && -0.1 < gap.GetHigh(), "median": middle.GetLow() < 50_000 && 50_000 < middle.GetHigh(),
		} {
			if holds {
				held[name]++
			}
		}
	}
	for _, name := range []string{"rate", "difference", "median"} {
		if math.Abs(float64(held[name])/trials-0.95) > 0.025 {
			t.Errorf("the %s was in its interval %d times in %d", name, held[name], trials)
		}
	}
}

func TestAPercentileCountsARunWithoutTheFigureAsTheHighest(t *testing.T) {
	t.Parallel()
	s := series{[]float64{3, 0, 1, 0, 2}, []float64{1, 0, 1, 0, 1}}
	if e := s.percentile(50, 2); e.GetValue() != 3 || e.GetHigh() != 3 || s.percentile(90, 2) != nil {
		t.Errorf("the median is %v", e)
	}
}

func TestFormat(t *testing.T) {
	t.Parallel()
	for want, got := range map[string]string{
		"61%": Format(0.614, true), "2.5%": Format(0.025, true), "0%": Format(-0.000001, true), "1234": Format(1234.4, false),
		"12.7": Format(12.66, false), "0.04": Format(0.04, false), "99.60% → 99.90%": formatPair(0.996, 0.999, true),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
