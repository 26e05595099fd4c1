package lab

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/words"
	"github.com/waystone-games/waystone/internal/sim"
)

// A study is one batch of a system, to be charted.
type study struct {
	*system
	*batch
	job *Job
}

var sections = []struct {
	name string
	// extra sections are drawn only when they are asked for.
	extra bool
	draw  func(study, context.Context) ([]*pb.Chart, error)
}{
	{"progress", false, study.progress}, {"deaths", false, study.deaths}, {"currency", false, study.currency},
	{"grid", false, study.grid}, {"effects", true, study.effectCharts}, {"unused", false, study.unused},
	{"forecast", true, study.forecast},
}

// Report draws some sections of a system's report or, with none named, all but the extra ones.
func (j *Job) Report(ctx context.Context, e *Edition, name string, plan sim.Plan, wanted []string) (*pb.LabPlan, []*pb.Chart, error) {
	s, err := e.system(name)
	if err != nil {
		return nil, nil, err
	}
	if s.measured == nil {
		return nil, nil, fault.Invalid("system", "the "+s.name+" has no reports, only the figures of a whole run")
	}
	plan = s.sized(plan)
	j.begin("Playing the "+s.name, plan.Seeds)
	b, err := j.play(ctx, s, plan)
	if err != nil {
		return nil, nil, err
	}
	var charts []*pb.Chart
	for _, section := range sections {
		if slices.Contains(wanted, section.name) || (len(wanted) == 0 && !section.extra) {
			drawn, err := section.draw(study{s, b, j}, ctx)
			if err != nil {
				return nil, nil, err
			}
			charts = append(charts, drawn...)
		}
	}
	for _, chart := range charts {
		chart.Csv = Tabulate(chart)
	}
	return s.planView(plan), charts, nil
}

func (s study) progress(context.Context) (charts []*pb.Chart, _ error) {
	y := s.syllabus()
	for _, gauge := range y.Gauges {
		charts = append(charts, &pb.Chart{
			Id: "progress." + slug(gauge), Kind: pb.ChartKind_CHART_KIND_BAND, Title: gauge + " over time", XLabel: y.Axis, ValueLabel: gauge,
			Note: "The line is the median of the runs that got so far, and the band goes from the 10th percentile to the 90th.",
		})
	}
	// A tick that few runs reach would say little, and a wait can take a run past one.
	next := make([]int, len(s.Tracks))
	for tick := 0; ; tick++ {
		var going []int
		for run, track := range s.Tracks {
			for next[run] < len(track) && track[next[run]].Tick <= tick {
				next[run]++
			}
			if next[run] > 0 && track[len(track)-1].Tick >= tick {
				going = append(going, run)
			}
		}
		if 20*len(going) < len(s.Tracks) && slices.Min(next) > 0 {
			return charts, nil
		}
		for g, chart := range charts {
			if len(going) == 0 {
				break
			}
			sample := func(run int) sim.Sample { return s.Tracks[run][next[run]-1] }
			slices.SortFunc(going, func(p, q int) int { return cmp.Or(cmp.Compare(sample(p).Gauges[g], sample(q).Gauges[g]), p-q) })
			at := func(p int) int { return going[(p*len(going)+99)/100-1] }
			value := func(p int) float64 { return float64(sample(at(p)).Gauges[g]) }
			chart.Points = append(chart.Points, &pb.ChartPoint{
				X: float64(tick * max(y.Pace, 1)), Example: s.example(s.plan, at(50), sample(at(50)).Step),
				Estimate: &pb.Estimate{Value: value(50), Low: value(10), High: value(90), Runs: int32(len(going))},
			})
		}
	}
}

// bar is the mean of a mark for a run.
func (s study) bar(label string, key sim.Key) *pb.ChartPoint {
	e := s.perRun(key).estimate(false, sigmas(1))
	e.Low = max(e.GetLow(), 0)
	return &pb.ChartPoint{Label: label, Estimate: e, Example: s.exampleOf(s.batch, key)}
}

func longestFirst(p, q *pb.ChartPoint) int {
	return cmp.Compare(q.GetEstimate().GetValue(), p.GetEstimate().GetValue())
}

const whiskers = "A whisker is the 95% confidence interval."

func (s study) deaths(context.Context) ([]*pb.Chart, error) {
	chart := &pb.Chart{Id: "deaths", Kind: pb.ChartKind_CHART_KIND_BARS, Title: "Where heroes die", XLabel: "Killed by", ValueLabel: "Deaths a run", Note: whiskers}
	for _, key := range s.keys(engine.Died) {
		topic := s.topics()[key.Ref]
		p := s.bar(cmp.Or(topic.Label, key.ID, "Something else"), key)
		p.Subject, chart.Points = s.subject(topic), append(chart.Points, p)
	}
	if slices.SortStableFunc(chart.Points, longestFirst); len(chart.GetPoints()) == 0 {
		chart.Note = fmt.Sprintf("No hero died in %s.", words.Count(s.plan.Seeds, "run"))
	}
	return []*pb.Chart{chart}, nil
}

func (s study) currency(context.Context) (charts []*pb.Chart, _ error) {
	byCurrency := map[string]*pb.Chart{}
	for _, key := range s.keys(engine.Earned, engine.Spent) {
		chart := byCurrency[key.Currency]
		if chart == nil {
			chart = &pb.Chart{
				Id: "currency." + slug(key.Currency), Kind: pb.ChartKind_CHART_KIND_BARS, Title: "Sources and sinks of " + key.Currency,
				XLabel: "Cause", GroupLabel: "Flow", ValueLabel: words.Capital(key.Currency) + " a run", Note: whiskers,
			}
			byCurrency[key.Currency], charts = chart, append(charts, chart)
		}
		p := s.bar(words.Capital(key.Cause), key)
		p.Group, chart.Points = map[engine.MarkKind]string{engine.Earned: "Sources", engine.Spent: "Sinks"}[key.Kind], append(chart.Points, p)
	}
	for _, chart := range charts {
		slices.SortStableFunc(chart.Points, func(p, q *pb.ChartPoint) int {
			return cmp.Or(cmp.Compare(q.GetGroup(), p.GetGroup()), longestFirst(p, q))
		})
	}
	return charts, nil
}

func (s study) unused(context.Context) ([]*pb.Chart, error) {
	chart := &pb.Chart{
		Id: "unused", Kind: pb.ChartKind_CHART_KIND_LIST, Title: "Never met or chosen", XLabel: "Content", GroupLabel: "Kind",
		Note: fmt.Sprintf("No bot came upon these, or wanted them, in %s. A player might.", words.Count(s.plan.Seeds, "run")),
	}
	list := func(topics []engine.Topic, never string, kinds ...engine.MarkKind) {
		for _, t := range topics {
			if !slices.ContainsFunc(kinds, func(kind engine.MarkKind) bool { return s.Tallies[sim.Key{Kind: kind, Ref: t.Ref}] != nil }) {
				p := &pb.ChartPoint{Label: t.Label, Group: words.Capital(nounOf(t.Ref)) + ", never " + never, Subject: s.subject(t)}
				p.Example = &pb.PreviewSetup{Collection: p.GetSubject().GetCollection(), Key: p.GetSubject().GetKey(), Seed: int64(s.plan.Seed)}
				chart.Points = append(chart.Points, p)
			}
		}
	}
	list(s.syllabus().Sights, "met", engine.Met, engine.Chose, engine.Beat, engine.Fled, engine.Died)
	list(s.syllabus().Options, "chosen", engine.Chose)
	slices.SortStableFunc(chart.Points, func(p, q *pb.ChartPoint) int { return cmp.Compare(p.GetGroup(), q.GetGroup()) })
	return []*pb.Chart{chart}, nil
}
