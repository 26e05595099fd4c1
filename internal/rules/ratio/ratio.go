// Package ratio does the rules' arithmetic on authored decimals, exactly and in integers, so
// that every platform agrees.
package ratio

import (
	"math"
	"math/big"
	"math/bits"
)

// Ratio is a decimal of at most four places that is not negative, in ten-thousandths.
type Ratio int64

// One is the ratio that changes nothing.
const One Ratio = 10_000

// Ceiling is where Scale saturates. It leaves room to add two results in an int32.
const Ceiling = 1_000_000_000

// Of recovers the decimal that an author wrote. The loader admits only four places, and the
// nearest double is far closer than that, so the result is exact.
func Of(authored float64) Ratio {
	return Ratio(math.Round(authored * float64(One)))
}

// Floor returns n times r, rounded down.
func (r Ratio) Floor(n int32) int32 {
	return int32(min(int64(n)*int64(r)/int64(One), Ceiling))
}

// Scale returns num/den times every factor, rounded once, half up. Num must not be negative
// and den must be positive.
func Scale(num, den int64, factors ...Ratio) int32 { return scale(num, den, factors, true) }

// ScaleDown returns n times every factor, rounded once, down. N must not be negative.
func ScaleDown(n int64, factors ...Ratio) int32 { return scale(n, 1, factors, false) }

func scale(num, den int64, factors []Ratio, halfUp bool) int32 {
	n, d := uint64(num), uint64(den)
	for _, factor := range factors {
		if factor == One {
			continue
		}
		var overN, overD uint64
		overN, n = bits.Mul64(n, uint64(factor))
		overD, d = bits.Mul64(d, uint64(One))
		if overN|overD != 0 {
			return scaleBig(num, den, factors, halfUp)
		}
	}
	whole, rest := n/d, n%d
	if halfUp && rest >= d-rest {
		whole++
	}
	return int32(min(whole, Ceiling))
}

func scaleBig(num, den int64, factors []Ratio, halfUp bool) int32 {
	n, d := big.NewInt(num), big.NewInt(den)
	for _, factor := range factors {
		n.Mul(n, big.NewInt(int64(factor)))
		d.Mul(d, big.NewInt(int64(One)))
	}
	if halfUp {
		n.Add(n.Lsh(n, 1), d)
		d.Lsh(d, 1)
	}
	if !n.Quo(n, d).IsInt64() {
		return Ceiling
	}
	return int32(min(n.Int64(), Ceiling))
}
