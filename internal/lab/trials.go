package lab

import (
	"context"
	"math"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
	"github.com/waystone-games/waystone/internal/sim"
)

// mostDuels is for one cell of the grid, which has hundreds.
const mostDuels = 50

func (s study) grid(ctx context.Context) ([]*pb.Chart, error) {
	y, plan := s.syllabus(), sim.Plan{Seed: s.plan.Seed, Seeds: min(s.plan.Seeds, mostDuels), Bot: s.plan.Bot}
	cells := len(y.Foes) * len(y.Tiers)
	s.job.begin("Fighting each foe with each tier", cells)
	won, err := once(ctx, s.job, s.job.lab.grids, batchKey{s.hash, plan}, cells, func(crew sim.Crew) ([]int, error) {
		won := make([]int, cells)
		return won, crew.Each(ctx, cells, func(_ context.Context, cell int) error {
			for i := range plan.Seeds {
				if crew.Rest != nil {
					crew.Rest()
				}
				if s.measured.Duel(plan.Seed+uint64(i), cell/len(y.Tiers), cell%len(y.Tiers), plan.Bot == sim.Novice) {
					won[cell]++
				}
			}
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	chart := &pb.Chart{
		Id: "grid", Kind: pb.ChartKind_CHART_KIND_GRID, Title: "Encounters against gear tiers", XLabel: "Encounter", GroupLabel: "Tier", ValueLabel: "Win rate", Share: true,
		Note: "Each cell is " + words.Count(plan.Seeds, "fight") + ", begun at full health.",
	}
	for cell, n := range won {
		foe, tier := y.Foes[cell/len(y.Tiers)], y.Tiers[cell%len(y.Tiers)]
		fights := series{make([]float64, plan.Seeds), slices.Repeat([]float64{1}, plan.Seeds)}
		copy(fights.values, fights.weights[:n])
		p := &pb.ChartPoint{Label: foe.Label, Group: tier.Label, Subject: s.subject(foe), Estimate: fights.estimate(true, sigmas(1))}
		p.Example = &pb.PreviewSetup{Collection: p.GetSubject().GetCollection(), Key: p.GetSubject().GetKey(), Seed: int64(plan.Seed), Hero: tier.Hero}
		chart.Points = append(chart.Points, p)
	}
	return []*pb.Chart{chart}, nil
}

// effectCharts has one for each kind of boon.
func (s study) effectCharts(ctx context.Context) (charts []*pb.Chart, err error) {
	effects := s.effects()
	s.job.begin("Playing with each in turn", len(effects)*s.plan.Seeds)
	contrasts := make([]contrast, len(effects))
	for i, m := range effects {
		with, err := s.job.play(ctx, s.system, withBoon(s.plan, m.boon))
		if err != nil {
			return nil, err
		}
		contrasts[i] = contrast{wins(s.batch), wins(with)}
	}
	bar, byNoun := threshold(contrasts, falseAlarms), map[string]*pb.Chart{}
	for i, m := range effects {
		noun := nounOf(m.boon)
		if byNoun[noun] == nil {
			byNoun[noun] = &pb.Chart{
				Id: "effects." + slug(noun), Kind: pb.ChartKind_CHART_KIND_BARS, Title: "What each " + noun + " adds to the win rate", XLabel: words.Capital(noun), ValueLabel: "Change in win rate", Share: true,
				Note: "Runs that start with it, against the same seeds without, which win " + Format(wins(s.batch).mean(), true) + ". With 95% confidence, all the whiskers hold together.",
			}
			charts = append(charts, byNoun[noun])
		}
		f := finding{m, contrasts[i], contrasts[i].strength()}
		byNoun[noun].Points = append(byNoun[noun].Points, &pb.ChartPoint{
			Label: s.topics()[m.boon].Label, Subject: m.GetSubject(), Estimate: f.difference(bar), Significant: math.Abs(f.strength) > bar,
			Example: s.example(withBoon(s.plan, m.boon), f.plainest(), 0),
		})
	}
	for _, chart := range charts {
		slices.SortStableFunc(chart.Points, longestFirst)
	}
	return charts, nil
}
