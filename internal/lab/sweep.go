package lab

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/balance"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/words"
	"github.com/waystone-games/waystone/internal/sim"
)

const defaultSteps = 9

// Sweep plays an edition with one number at each of several values. It has no use for the request's draft or plan.
func (j *Job) Sweep(ctx context.Context, e *Edition, plan sim.Plan, req *pb.SweepNumberRequest) (*pb.ContentNumber, *pb.Chart, error) {
	name := cmp.Or(req.GetMetric(), "win")
	if strings.Contains(name+req.GetNumber(), "*") {
		return nil, nil, fault.Invalid("number", "a sweep takes one number and one metric, so neither may have a *")
	}
	picked, err := pick(e.Numbers(), req.GetNumber())
	if err != nil {
		return nil, nil, err
	}
	n, s := picked[0], e.find(systemOf(picked[0]))
	plan = s.sized(plan)
	values, err := sweptValues(n, req)
	if err != nil {
		return nil, nil, err
	}
	j.begin("Sweeping "+n.GetName(), (1+len(values))*s.cost(name, plan.Seeds))
	now, err := j.read(ctx, s, plan, name, req.GetStatistic())
	if err != nil {
		return nil, nil, err
	}
	label := now[0].GetLabel()
	if percentiles[req.GetStatistic()] > 0 {
		label += " (" + words.Enum(req.GetStatistic()) + ")"
	}
	chart := &pb.Chart{
		Id: "sweep", Kind: pb.ChartKind_CHART_KIND_BAND, Title: label + " as " + n.GetName() + " changes", XLabel: n.GetName(), ValueLabel: label, Share: now[0].GetShare(),
		Note: fmt.Sprintf("It is %s now. Each value is played on the same seeds, and the band is the 95%% confidence interval.", balance.Format(n.GetValue())),
	}
	for _, value := range values {
		p := &pb.ChartPoint{X: value, Label: "the pack would have errors", Subject: n.GetSubject()}
		chart.Points = append(chart.Points, p)
		variant := e.with(false, Edits(e.source, []*pb.NumberChange{{Number: n, To: value}})...)
		if variant == nil {
			continue
		}
		switch readings, err := j.read(ctx, variant.find(s.name), plan, name, req.GetStatistic()); {
		case ctx.Err() != nil, err != nil && fault.ReasonOf(err) == pb.Reason_REASON_UNSPECIFIED:
			return nil, nil, cmp.Or(ctx.Err(), err)
		case err != nil || readings[0].estimate == nil:
			p.Label = "too few runs have the figure"
		default:
			p.Label, p.Estimate = "", readings[0].estimate
		}
	}
	chart.Csv = Tabulate(chart)
	return n, chart, nil
}

// sweptValues are evenly spaced, as nearly as the number allows, and all different.
func sweptValues(n *pb.ContentNumber, req *pb.SweepNumberRequest) (values []float64, err error) {
	steps := max(cmp.Or(int(req.GetSteps()), defaultSteps), 2)
	from, to := min(n.GetValue()/2, 2*n.GetValue()), max(n.GetValue()/2, 2*n.GetValue())
	to = max(to, from+float64(steps-1)*n.GetStep())
	from, to = nearest(n, from), nearest(n, to)
	if req.From != nil {
		from = req.GetFrom()
	}
	if req.To != nil {
		to = req.GetTo()
	}
	if from, to = min(from, to), max(from, to); math.IsNaN(from) || from < n.GetMin() || to > n.GetMax() {
		return nil, fault.Invalid("from", fmt.Sprintf("%s can only go from %s to %s", n.GetName(), balance.Format(n.GetMin()), balance.Format(n.GetMax())))
	}
	for i := range steps {
		if value := nearest(n, from+(to-from)*float64(i)/float64(steps-1)); i == 0 || value > values[len(values)-1] {
			values = append(values, value)
		}
	}
	return values, nil
}
