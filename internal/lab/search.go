package lab

import (
	"context"
	"math"
	"slices"
)

// strides are how far a number is tried from its value, as a share of that.
var strides = []float64{0.1, 0.25, 0.5, 1, 2, 4, 8}

// halvings narrows a stride down to a sixty-fourth.
const halvings = 6

// search returns the smallest setting that it finds to meet the goal, or else the nearest to doing so.
//
// It tries each number alone, and then all that helped together. What meets the goal is pared back,
// a number at a time. Bots make a noisy, stepped surface, so it takes no slopes, and only ever asks
// which side of the band a setting is on.
func (t *tuner) search(ctx context.Context) setting {
	s := searcher{tuner: t, best: t.origin()}
	s.start = t.miss(ctx, s.best)
	s.bestMiss = math.Abs(s.start)
	ways := make([]float64, len(t.numbers))
	for i := range ways {
		gain := 0.0
		for _, way := range []float64{1, -1} {
			alone := make([]float64, len(ways))
			alone[i] = way
			if better := math.Abs(s.start) - s.follow(ctx, alone); better > gain {
				ways[i], gain = way, better
			}
		}
	}
	s.follow(ctx, ways)
	if s.bestMiss > 0 {
		return s.best
	}
	for i := range ways {
		met := s.best
		unmoved := slices.Clone(met)
		if unmoved[i] = t.numbers[i].GetValue(); s.visit(ctx, unmoved) != 0 {
			s.narrow(ctx, unmoved, met)
		}
	}
	return s.best
}

type searcher struct {
	*tuner
	// start is the miss of the pack as it is.
	start    float64
	best     setting
	bestMiss float64
}

// visit returns a setting's miss, and keeps the best so far.
func (s *searcher) visit(ctx context.Context, at setting) float64 {
	miss := s.miss(ctx, at)
	if far := math.Abs(miss); far < s.bestMiss || (far == s.bestMiss && s.size(at) < s.size(s.best)) {
		s.best, s.bestMiss = at, far
	}
	return miss
}

// follow moves each number up, down or not at all, in longer and longer strides, until it meets the
// goal or goes past it. It returns the least miss on the way.
func (s *searcher) follow(ctx context.Context, ways []float64) (least float64) {
	last, least := s.origin(), math.Abs(s.start)
	for _, stride := range strides {
		next := s.origin()
		for i, n := range s.numbers {
			reach := max(stride*scale(n), n.GetStep())
			if ways[i] < 0 && n.GetValue() > 0 && stride >= 1 && stride < strides[len(strides)-1] {
				reach = n.GetValue() * (1 - 1/(4*stride)) // It comes down to nothing last.
			}
			next[i] = nearest(n, next[i]+ways[i]*reach)
		}
		if slices.Equal(next, last) {
			continue
		}
		if s.bestMiss == 0 && s.size(last) >= s.size(s.best) {
			break // Nothing farther on can be smaller.
		}
		miss := s.visit(ctx, next)
		if miss == 0 || s.past(miss) {
			s.narrow(ctx, last, next)
			return 0
		}
		// It is the wrong way. While too few runs have the figure, noise hides which way is right.
		if math.Abs(miss) > math.Abs(s.start) && math.Abs(s.start) < absent && stride >= 0.5 {
			break
		}
		last, least = next, min(least, math.Abs(miss))
	}
	return least
}

// past reports whether a miss is on the other side of the band from the start.
func (s *searcher) past(miss float64) bool {
	return !math.IsInf(miss, 0) && (miss < 0) != (s.start < 0)
}

// narrow looks between a setting that falls short and one that does not, for the first that meets the goal.
func (s *searcher) narrow(ctx context.Context, short, enough setting) {
	for range halvings {
		middle := make(setting, len(short))
		for i, n := range s.numbers {
			middle[i] = nearest(n, (short[i]+enough[i])/2)
		}
		if slices.Equal(middle, short) || slices.Equal(middle, enough) {
			return
		}
		if miss := s.visit(ctx, middle); miss == 0 || s.past(miss) {
			enough = middle
		} else {
			short = middle
		}
	}
}
