package ratio_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/waystone-games/waystone/internal/rules/ratio"
)

func TestOfRecoversEveryDecimal(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		want := ratio.Ratio(rng.Int64N(100_000 * int64(ratio.One)))
		text := fmt.Sprintf("%d.%04d", want/ratio.One, want%ratio.One)
		parsed, _ := strconv.ParseFloat(text, 64)
		if got := ratio.Of(parsed); got != want {
			t.Fatalf("%s became %d", text, got)
		}
	}
}

func TestScaleAgreesWithFractions(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 20_000 {
		num, den := rng.Int64N(1<<rng.IntN(45)), 1+rng.Int64N(1<<rng.IntN(28))
		exact := big.NewRat(num, den)
		factors := make([]ratio.Ratio, rng.IntN(7))
		for i := range factors {
			factors[i] = ratio.Ratio(rng.IntN(40) * 625)
			exact.Mul(exact, big.NewRat(int64(factors[i]), int64(ratio.One)))
		}
		exact.Add(exact, big.NewRat(1, 2))
		want := min(new(big.Int).Quo(exact.Num(), exact.Denom()).Int64(), ratio.Ceiling)
		if got := ratio.Scale(num, den, factors...); int64(got) != want {
			t.Fatalf("Scale(%d, %d, %v) = %d, want %d", num, den, factors, got, want)
		}
	}
}
