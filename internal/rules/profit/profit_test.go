package profit_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/waystone-games/waystone/internal/rules/profit"
)

// gains reports whether making each trade so often needs no outside goods, and comes out ahead.
func gains(trades []profit.Trade, times []int64) bool {
	var money int64
	var bonus bool
	goods := map[string]int64{}
	for i, t := range trades {
		money, bonus = money+t.Money*times[i], bonus || (t.Bonus && times[i] > 0)
		for good, n := range t.Goods {
			goods[good] += n * times[i]
		}
	}
	return min(goods["a"], goods["b"], goods["c"], slices.Min(times)) >= 0 && (money > 0 || (money == 0 && bonus))
}

func TestFindAgreesWithTryingEverySmallRound(t *testing.T) {
	var profitable int
	for seed := range uint64(300) {
		rng, trades := rand.New(rand.NewPCG(seed, 0)), make([]profit.Trade, 4)
		for i := range trades {
			trades[i] = profit.Trade{Goods: map[string]int64{}, Money: rng.Int64N(9) - 5, Bonus: rng.IntN(8) == 0}
			for _, good := range []string{"a", "b", "c"} {
				trades[i].Goods[good] = rng.Int64N(7) - 3
			}
		}
		if found := profit.Find(trades); found != nil {
			profitable++
			if times := []int64{found[0].Int64(), found[1].Int64(), found[2].Int64(), found[3].Int64()}; !gains(trades, times) {
				t.Fatalf("seed %d: %v of %v does not gain", seed, times, trades)
			}
			continue
		}
		for n := range int64(6 * 6 * 6 * 6) {
			if times := []int64{n % 6, n / 6 % 6, n / 36 % 6, n / 216}; gains(trades, times) {
				t.Fatalf("seed %d: missed %v of %v", seed, times, trades)
			}
		}
	}
	if profitable < 50 || profitable > 250 {
		t.Errorf("%d of 300 gain, so one of the two answers is hardly tested", profitable)
	}
}
