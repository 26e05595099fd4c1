package lab

import (
	"bytes"
	"encoding/csv"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/sim"
	"github.com/waystone-games/waystone/internal/suite"
)

func chartsOf(t *testing.T, e *Edition, system string, plan sim.Plan, sections ...string) map[string]*pb.Chart {
	t.Helper()
	_, charts, err := shared.NewJob().Report(t.Context(), e, system, plan, sections)
	byID := map[string]*pb.Chart{}
	for _, chart := range must(charts, err)(t) {
		byID[chart.GetId()] = chart
	}
	return byID
}

func TestEverySystemsReportAgreesWithItsRuns(t *testing.T) {
	t.Parallel()
	for system, id := range map[string]string{"realm": "emberfall", "run": "nightlarder", "overworld": "hollowmere"} {
		t.Run(system, func(t *testing.T) {
			t.Parallel()
			e, novices := bundled(id), PlanOf(&pb.LabPlan{Seeds: 10, Bot: contentv1.BotSkill_BOT_SKILL_NOVICE})
			s, charts := e.find(system), chartsOf(t, e, system, novices)
			b := must(shared.NewJob().play(t.Context(), s, novices))(t)
			deaths, want := 0.0, b.outcome("deaths").mean()
			if system == "run" {
				want = 1 - wins(b).mean()
			}
			for _, p := range charts["deaths"].GetPoints() {
				deaths += p.GetEstimate().GetValue()
			}
			if y := s.syllabus(); math.Abs(deaths-want) > 1e-9 || want == 0 || len(charts["grid"].GetPoints()) != len(y.Foes)*len(y.Tiers) || len(charts) < len(y.Gauges)+4 {
				t.Errorf("%d charts have %v deaths a run, want %v", len(charts), deaths, want)
			}
			for _, chart := range charts {
				rows := must(csv.NewReader(bytes.NewReader(chart.GetCsv())).ReadAll())(t)
				if len(rows) != 1+len(chart.GetPoints()) || chart.GetTitle() == "" || chart.GetXLabel() == "" {
					t.Errorf("%s has %d rows for %d points", chart.GetId(), len(rows), len(chart.GetPoints()))
				}
				for _, p := range chart.GetPoints() {
					if e := p.GetEstimate(); p.GetExample() == nil || e.GetLow() > e.GetValue() || e.GetValue() > e.GetHigh() {
						t.Fatalf("%s has the point %v", chart.GetId(), p)
					}
				}
			}

			// On another day, an example is still of the run that its point is from.
			gauge := charts["progress."+slug(s.syllabus().Gauges[0])].GetPoints()
			p := gauge[len(gauge)/2]
			again := sim.Plan{Days: 365, Seed: uint64(p.GetExample().GetSeed()), Bot: sim.Novice}
			state, now, err := sim.Moment(t.Context(), s.game, again, time.Date(2031, time.May, 17, 0, 0, 0, 0, time.UTC), int(p.GetExample().GetBotRun().GetStep()))
			turn := &engine.Turn{State: must(state, err)(t), Now: now, Content: &engine.Content{Games: []engine.Game{s.game}}}
			if got := s.measured.Gauges(turn)[0]; float64(got) != p.GetEstimate().GetValue() {
				t.Errorf("the example of %v has %d", p, got)
			}
		})
	}
}

func TestAnOverpoweredRelicStandsOutAndUnusedContentIsListed(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	e := bundled("nightlarder")
	needle := Search(e.Numbers(), "Darning effects.0.amount")[0]
	harder := set(t, e, needle.GetName(), 300, "cat.hp.0", 400, "cat.hp.1", 400)
	charts := chartsOf(t, harder, "", plan(30), "effects", "unused")
	relics := charts["effects.relic"].GetPoints()
	if top := relics[0]; top.GetLabel() != "Darning Needle" || !top.GetSignificant() || top.GetExample().GetBotRun().GetBoon().GetId() != "darning-needle" || relics[len(relics)-1].GetSignificant() {
		t.Errorf("the relics are %v", relics)
	}
	if unused := charts["unused"].GetPoints(); !slices.ContainsFunc(unused, func(p *pb.ChartPoint) bool { return strings.Contains(p.GetLabel(), "Green Rind") }) || len(charts["effects.card"].GetPoints()) == 0 {
		t.Errorf("the unused are %v", unused)
	}
}

func TestTwoOffersOfOneItemAreToldApart(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for _, p := range chartsOf(t, bundled("emberfall"), "realm", PlanOf(&pb.LabPlan{Seeds: 1, Days: 1}), "unused")["unused"].GetPoints() {
		if seen[p.GetGroup()+": "+p.GetLabel()] {
			t.Errorf("%q is listed twice", p.GetLabel())
		}
		seen[p.GetGroup()+": "+p.GetLabel()] = true
	}
	if !seen["Shop, never chosen: Hearth Tonic, from Nail's Forge (nails-forge/tonic-crate)"] {
		t.Errorf("the unused are %v", seen)
	}
}
