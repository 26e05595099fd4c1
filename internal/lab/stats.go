package lab

import (
	"math"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
)

const (
	// falseAlarms is the chance that noise passes for a finding, in a whole comparison or chart.
	falseAlarms = 0.05
	// shuffles is one less than a multiple of 1/falseAlarms, which makes that rate exact.
	shuffles = 999
)

// A series is one figure over a batch: the sum of its runs' values, over the sum of their weights.
// A win rate has a run's wins and its fights. A plain figure has the weight 1, or 0 in a run that lacks it.
type series struct{ values, weights []float64 }

func sum(numbers []float64) (total float64) {
	for _, n := range numbers {
		total += n
	}
	return total
}

// mean is NaN if no run has the figure.
func (s series) mean() float64 { return sum(s.values) / sum(s.weights) }

func (s series) runs() (n int) {
	for _, w := range s.weights {
		if w > 0 {
			n++
		}
	}
	return n
}

// residuals says how far each run pulls the mean. Runs are independent, though a run's fights are not.
func (s series) residuals() []float64 {
	mean, weight, pulls := s.mean(), sum(s.weights), make([]float64, len(s.values))
	for i := range pulls {
		pulls[i] = (s.values[i] - mean*s.weights[i]) / weight
	}
	return pulls
}

func norm(numbers []float64) (length float64) {
	for _, n := range numbers {
		length += n * n
	}
	return math.Sqrt(length)
}

// sigmas is how many standard errors to each side make so many intervals all hold.
func sigmas(intervals int) float64 { return math.Sqrt2 * math.Erfinv(1-falseAlarms/float64(intervals)) }

// estimate returns nil if no run has the figure. A share gets Wilson's interval, which stays within
// 0 and 1 and has some width even if every run agrees.
func (s series) estimate(share bool, z float64) *pb.Estimate {
	if s.runs() == 0 {
		return nil
	}
	mean, se := s.mean(), norm(s.residuals())
	if free := float64(s.runs() - 1); free > 0 && !share {
		se *= math.Sqrt((free + 1) / free)
		z += z*(z*z+1)/(4*free) + z*(5*z*z*z*z+16*z*z+3)/(96*free*free) // Student's t, by Cornish and Fisher's series.
	}
	e := &pb.Estimate{Value: mean, Low: mean - z*se, High: mean + z*se, Runs: int32(s.runs())}
	if share {
		n := sum(s.weights)
		if se > 0 {
			n = min(n, mean*(1-mean)/(se*se))
		}
		e.Low, e.High = wilson(mean, n, z)
	}
	return e
}

// wilson is the interval of a share of n independent trials.
func wilson(share, n, z float64) (low, high float64) {
	centre, reach := (share+z*z/(2*n))/(1+z*z/n), z*math.Sqrt(share*(1-share)/n+z*z/(4*n*n))/(1+z*z/n)
	return max(0, min(share, centre-reach)), min(1, max(share, centre+reach))
}

// percentile is by nearest rank, with the ranks around it for its interval. A run that lacks the
// figure counts as infinite.
func (s series) percentile(p int, z float64) *pb.Estimate {
	sorted := make([]float64, len(s.values))
	for i := range sorted {
		if sorted[i] = math.Inf(1); s.weights[i] > 0 {
			sorted[i] = s.values[i] / s.weights[i]
		}
	}
	slices.Sort(sorted)
	n, q := float64(len(sorted)), float64(p)/100
	rank, reach := (p*len(sorted)+99)/100-1, int(math.Ceil(z*math.Sqrt(n*q*(1-q))))
	if math.IsInf(sorted[rank], 1) {
		return nil
	}
	return &pb.Estimate{Value: sorted[rank], Low: sorted[max(rank-reach, 0)], High: sorted[min(rank+reach, s.runs()-1)], Runs: int32(s.runs())}
}

// A contrast is one figure in two batches of the same size, run by run.
type contrast struct{ from, to series }

// scores has one for each pair of runs. Swapping a pair's two runs changes only the sign of its score.
// Their squares add up to 1, or they are all 0.
func (c contrast) scores() []float64 {
	pooled := (sum(c.from.values) + sum(c.to.values)) / (sum(c.from.weights) + sum(c.to.weights))
	scores := make([]float64, len(c.from.values))
	if c.from.runs() == 0 || c.to.runs() == 0 {
		return scores
	}
	for i := range scores {
		scores[i] = c.to.values[i] - c.from.values[i] - pooled*(c.to.weights[i]-c.from.weights[i])
	}
	if length := norm(scores); length > 1e-9 {
		for i := range scores {
			scores[i] /= length
		}
		return scores
	}
	return make([]float64, len(scores))
}

// strength is the difference in standard errors, as if there were none. It has the difference's sign.
func (c contrast) strength() float64 { return sum(c.scores()) }

// difference returns nil unless both batches have the figure.
func (c contrast) difference(z float64) *pb.Estimate {
	if c.from.runs() == 0 || c.to.runs() == 0 {
		return nil
	}
	pulls := c.to.residuals()
	for i, before := range c.from.residuals() {
		pulls[i] -= before
	}
	d, reach := c.to.mean()-c.from.mean(), z*norm(pulls)
	return &pb.Estimate{Value: d, Low: d - reach, High: d + reach, Runs: int32(len(pulls))}
}

// threshold returns the strength that noise alone takes some contrast past, at the given rate.
//
// If the two versions play alike, it is chance which run of a pair is whose. So it swaps pairs at
// random, and sees how strong the strongest contrast gets (Westfall and Young's method). That holds for
// any number of figures, however they are distributed and however much they say the same thing.
func threshold(contrasts []contrast, rate float64) float64 {
	var all [][]float64
	for _, c := range contrasts {
		if scores := c.scores(); norm(scores) > 0 {
			all = append(all, scores)
		}
	}
	if len(all) == 0 {
		return sigmas(1)
	}
	rng, signs, strongest := dice.New(0, "shuffles"), make([]float64, len(all[0])), make([]float64, shuffles)
	for shuffle := range strongest {
		for i := range signs {
			signs[i] = float64(2*rng.Pick(2) - 1)
		}
		for _, scores := range all {
			var strength float64
			for i, score := range scores {
				strength += signs[i] * score
			}
			strongest[shuffle] = max(strongest[shuffle], math.Abs(strength))
		}
	}
	slices.Sort(strongest)
	const tie = 1e-9 // Sums of the same scores in another order may differ in their last bits.
	return strongest[shuffles-max(1, int(rate*(shuffles+1)))] + tie
}
