// Package profit finds a way to gain without end in a set of trades, if there is one.
//
// That is a linear programme: how often to make each trade so that no good is used more than it
// is made, and the money comes out ahead. Any such round can be scaled up, so the answer is either
// nothing or unbounded. It is solved exactly, by the simplex method with Bland's rule.
package profit

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
)

// A Trade can be made any number of times.
type Trade struct {
	// Goods and Money are what it gives, and what it takes as negative numbers.
	Goods map[string]int64
	Money int64
	// Bonus means that it also gives something that is worth having, but not worth any money.
	Bonus bool
}

// A row is a sum over variables. The trades come first, and then a surplus for each good.
type row map[int]*big.Rat

// Find returns how often to make each trade, or nil if no round of them gains.
func Find(trades []Trade) []*big.Int {
	// Far beyond any ratio that whole prices can make, so that no bonus outweighs a loss.
	moneyWeight := new(big.Int).Lsh(big.NewInt(1), 256)
	gain, surplus := row{}, map[string]row{}
	for i, t := range trades {
		worth := new(big.Int).Mul(big.NewInt(t.Money), moneyWeight)
		if t.Bonus {
			worth.Add(worth, big.NewInt(1))
		}
		gain.add(i, new(big.Rat).SetInt(worth))
		for good, n := range t.Goods {
			if surplus[good] == nil {
				surplus[good] = row{}
			}
			surplus[good].add(i, big.NewRat(n, 1))
		}
	}
	// Each basic variable is a row over the others, which are all at zero.
	basis := map[int]row{}
	for i, good := range slices.Sorted(maps.Keys(surplus)) {
		basis[len(trades)+i] = surplus[good]
	}
	for {
		entering, found := least(gain, func(worth *big.Rat) bool { return worth.Sign() > 0 })
		if !found {
			return nil
		}
		leaving, bounded := least(basis, func(r row) bool { return r[entering] != nil && r[entering].Sign() < 0 })
		if !bounded {
			return round(len(trades), entering, basis)
		}
		solved := basis[leaving].solve(leaving, entering)
		delete(basis, leaving)
		for _, r := range basis {
			r.substitute(entering, solved)
		}
		gain.substitute(entering, solved)
		basis[entering] = solved
	}
}

// least returns the lowest key whose value qualifies.
func least[V any](m map[int]V, qualifies func(V) bool) (lowest int, found bool) {
	for key, value := range m {
		if (!found || key < lowest) && qualifies(value) {
			lowest, found = key, true
		}
	}
	return lowest, found
}

func (r row) add(variable int, amount *big.Rat) {
	if r[variable] != nil {
		amount.Add(amount, r[variable])
	}
	if r[variable] = amount; amount.Sign() == 0 {
		delete(r, variable)
	}
}

// solve turns the row for one variable into the row for another that is in it.
func (r row) solve(was, now int) row {
	solved := row{was: new(big.Rat).Inv(r[now])}
	factor := new(big.Rat).Neg(solved[was])
	for variable, amount := range r {
		if variable != now {
			solved[variable] = new(big.Rat).Mul(amount, factor)
		}
	}
	return solved
}

func (r row) substitute(variable int, by row) {
	factor := r[variable]
	if factor == nil {
		return
	}
	delete(r, variable)
	for other, amount := range by {
		r.add(other, new(big.Rat).Mul(amount, factor))
	}
}

// round returns the smallest whole numbers of the trades that raising one variable makes.
func round(trades, raised int, basis map[int]row) []*big.Int {
	shares, scale := make([]*big.Rat, trades), big.NewInt(1)
	for i := range shares {
		if shares[i] = cmp.Or(basis[i][raised], new(big.Rat)); i == raised {
			shares[i] = big.NewRat(1, 1)
		}
		scale.Mul(scale, new(big.Rat).Mul(shares[i], new(big.Rat).SetInt(scale)).Denom())
	}
	times, divisor := make([]*big.Int, trades), new(big.Int)
	for i, share := range shares {
		times[i] = new(big.Rat).Mul(share, new(big.Rat).SetInt(scale)).Num()
		divisor.GCD(nil, nil, divisor, times[i])
	}
	for _, n := range times {
		n.Quo(n, divisor)
	}
	return times
}
