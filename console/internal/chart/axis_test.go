package chart

import (
	"strings"
	"testing"
)

func TestTicksAreRoundAndCoverTheValues(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		low, high float64
		share     bool
		want      string
	}{
		{0, 1, true, "0% 20% 40% 60% 80% 100%"},
		{-0.07, 0.12, true, "-10% -5% 0% 5% 10% 15%"},
		{0, 0.012, true, "0.0% 0.2% 0.4% 0.6% 0.8% 1.0% 1.2%"},
		{0, 0.3, false, "0 0.05 0.10 0.15 0.20 0.25 0.30"},
		{0, 0, false, "0 0.2 0.4 0.6 0.8 1.0"},
		{0, 27, false, "0 5 10 15 20 25 30"},
		{0, 41_000, false, "0 10k 20k 30k 40k 50k"},
		{0, 1_900_000, false, "0 0.5M 1.0M 1.5M 2.0M"},
	} {
		a := newAxis(tc.low, tc.high, fewSteps, tc.share).rounded()
		var labels []string
		for _, tick := range a.ticks() {
			labels = append(labels, a.label(tick))
		}
		if got := strings.Join(labels, " "); got != tc.want {
			t.Errorf("from %v to %v: got %s, want %s", tc.low, tc.high, got, tc.want)
		}
	}
}
