package dice_test

import (
	"testing"

	"github.com/waystone-games/waystone/internal/rules/dice"
)

func TestStreamsAreFixedForGood(t *testing.T) {
	s := dice.New(9, "map/1")
	if *s != 0x1b6f9713d513b368 {
		t.Errorf("opening state is %#x", uint64(*s))
	}
	if got := s.Next(); got != 0x56ca1d3e367f62ea {
		t.Errorf("first value is %#x", got)
	}
}

func TestWeightedFollowsTheWeights(t *testing.T) {
	s, weights, same := dice.New(1, "test"), []int64{1, 0, 3}, func(w int64) int64 { return w }
	var drawn [3]int
	for range 4000 {
		drawn[dice.Weighted(s, weights, same)]++
	}
	if drawn[1] != 0 || drawn[0] < 900 || drawn[0] > 1100 {
		t.Errorf("weights %v drew %v", weights, drawn)
	}
	before := *s
	if got := dice.Weighted(s, []int64{0}, same); got != -1 || *s != before {
		t.Errorf("with no weight: got %d, drew %t", got, *s != before)
	}
}
