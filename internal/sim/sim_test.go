package sim

import (
	"context"
	"errors"
	"reflect"
	"testing"

	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

func losable(game engine.Game) bool {
	_, ok := game.(engine.RandomGame)
	return ok
}

func TestEveryBundledGameIsWonAlikeOnAnyNumberOfCores(t *testing.T) {
	for id, files := range content.Packs() {
		for _, game := range rules.Compile(pack.Decode(pack.Read(files))).Games {
			run := func(ctx context.Context, seed uint64, workers int) (*Report, error) {
				return Run(ctx, game, Plan{Days: 30, Seed: seed, Seeds: 12}, Crew{Workers: workers})
			}
			alone, err := run(t.Context(), 1, 1)
			if err != nil {
				t.Fatalf("%s: %v", id, err)
			}
			// Runs are made to be lost now and then. The other games are always won in the end.
			if won := alone.Metric("win").Mean(); won == 0 || (won < 1 && !losable(game)) {
				t.Fatalf("%s: %v", id, alone)
			}
			if together, _ := run(t.Context(), 1, 5); !reflect.DeepEqual(alone, together) {
				t.Errorf("%s: one worker gave %v\nand five %v", id, alone, together)
			}
			if other, _ := run(t.Context(), 100, 5); reflect.DeepEqual(alone, other) {
				t.Errorf("%s: other seeds gave the same report", id)
			}
			canceled, cancel := context.WithCancel(t.Context())
			cancel()
			if _, err := run(canceled, 1, 2); !errors.Is(err, context.Canceled) {
				t.Errorf("%s: canceling gave %v", id, err)
			}
		}
	}
}

func TestPercentilesAreNearestRank(t *testing.T) {
	m := Metric{sorted: []int64{15, 20, 35, 40, 50}}
	for p, want := range map[int]int64{1: 15, 20: 15, 21: 20, 50: 35, 90: 50, 100: 50} {
		if got := m.Percentile(p); got != want {
			t.Errorf("p%d = %d, want %d", p, got, want)
		}
	}
}
