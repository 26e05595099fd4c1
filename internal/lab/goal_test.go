package lab

import (
	"fmt"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/content"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
	"github.com/waystone-games/waystone/internal/suite"
)

func TestTheBundledPacksMeetTheirGoals(t *testing.T) {
	t.Parallel()
	for id := range content.Packs() {
		t.Run(id, func(t *testing.T) {
			if id == "emberfall" || id == "nightlarder" {
				suite.Long(t)
			}
			e := bundled(id)
			if len(e.Goals("")) == 0 {
				t.Error("it has no goals")
			}
			for _, r := range must(shared.NewJob().Judge(t.Context(), e, e.Goals("")))(t) {
				if r.GetVerdict() != pb.GoalVerdict_GOAL_VERDICT_MET {
					t.Errorf("%s: %s", r.GetGoal().GetId(), r.GetSummary())
				}
			}
		})
	}
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	e := bundled("hollowmere")
	mean := must(shared.NewJob().play(t.Context(), e.find(""), plan(200)))(t).outcome("gold_found").mean()
	early := median("first_win_day", 1, 5)
	early.Days = 5
	for _, tc := range []struct {
		goal          *contentv1.Goal
		verdict, says string
	}{
		{median("first_win_day", 10, 16), "met", "First win day (p50) is 14"},
		{median("first_win_day", 20, 25), "missed", "should be from 20 to 25"},
		{&contentv1.Goal{Metric: "gold_found", Max: new(mean - 1)}, "unsure", "should be at most"},
		{early, "missed", "only 0% of the runs have that figure"},
		{&contentv1.Goal{Metric: "win_rate.*", Min: new(1.0)}, "missed", "the Elk Out of the Peat: win rate"},
		{&contentv1.Goal{Metric: "first_win_dya", Min: new(1.0)}, "missed", `did you mean "first_win_day"?`},
		{&contentv1.Goal{System: "run", Metric: "win", Min: new(1.0)}, "missed", "choose one of: overworld"},
	} {
		r := must(shared.NewJob().Judge(t.Context(), e, []*contentv1.Goal{tc.goal}))(t)[0]
		if words.Enum(r.GetVerdict()) != tc.verdict || !strings.Contains(r.GetSummary(), tc.says) {
			t.Errorf("%v is %s: %s", tc.goal, r.GetVerdict(), r.GetSummary())
		}
	}
}

func TestOnlyTheGoalsThatAChangeBearsOnAreDue(t *testing.T) {
	t.Parallel()
	live := bundled("emberfall")
	if due := set(t, live, "realm/monsters/ash-rat.hp", 13).GoalsSince(live); len(due) != 1 || due[0].GetSystem() != "realm" {
		t.Errorf("an edit to the realm bears on %v", due)
	}
	if due := bundled("emberfall").GoalsSince(live); len(due) > 0 {
		t.Errorf("no edit bears on %v", due)
	}
}

func changesOf(tuning *pb.Tuning) string {
	var all []string
	for _, c := range tuning.GetChanges() {
		all = append(all, fmt.Sprint(c.GetNumber().GetName(), " ", c.GetNumber().GetValue(), " → ", c.GetTo()))
	}
	return strings.Join(all, ", ")
}

func TestTuningMakesTheHarshValeKind(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	harsh, goal := set(t, vale(t), "start_hp", 8, "rest_cost", 40, "growth.def", 0), median("first_win_day", 12, 15)
	tuning := must(shared.NewJob().Tune(t.Context(), harsh, goal, []string{"start_hp", "rest_cost", "growth.def"}))(t)
	if t.Log(changesOf(tuning)); tuning.GetBefore().GetEstimate().GetValue() < 27 || !tuning.GetConfirmed() {
		t.Fatal(tuning)
	}
	other := plan(200)
	other.Seed = 77_000
	report, _, err := shared.NewJob().Simulate(t.Context(), harsh.with(true, Edits(harsh.source, tuning.GetChanges())...), "", other)
	if day := must(report, err)(t).Metric("first_win_day").Percentile(50); day < 12 || day > 15 {
		t.Errorf("on yet other seeds, the median is day %d", day)
	}
}

func TestTuningRepairsAPlantedFaultAndLeavesTheRestAlone(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	broken := set(t, bundled("emberfall"), "realm/monsters/bellwarden.hp", 1200)
	goal := median("minutes_to_boss.bellwarden", 15, 30)
	goal.Days, goal.Seeds = 1, 10
	tuning := must(shared.NewJob().Tune(t.Context(), broken, goal, []string{"realm/monsters/bellwarden.hp", "realm/monsters/astronomer.hp"}))(t)
	if t.Log(changesOf(tuning)); tuning.GetBefore().GetVerdict() != pb.GoalVerdict_GOAL_VERDICT_MISSED || !tuning.GetConfirmed() || len(tuning.GetChanges()) != 1 ||
		tuning.GetChanges()[0].GetNumber().GetSubject().GetKey() != "bellwarden" || len(tuning.GetOtherGoals()) != 1 {
		t.Error(tuning)
	}
}

func TestTuningSaysWhenItHasNothingToOffer(t *testing.T) {
	t.Parallel()
	e, goal := bundled("hollowmere"), median("first_win_day", 2, 4)
	goal.Seeds = 10
	if tuning := must(shared.NewJob().Tune(t.Context(), e, goal, []string{"gamble_max_bet"}))(t); tuning.GetConfirmed() || len(tuning.GetChanges()) > 0 {
		t.Errorf("a number that does nothing gives %v", tuning)
	}
	if tuning := must(shared.NewJob().Tune(t.Context(), e, median("first_win_day", 10, 16), []string{"xp_base"}))(t); !tuning.GetConfirmed() || len(tuning.GetChanges()) > 0 {
		t.Errorf("a goal that is met gives %v", tuning)
	}
	for name, want := range map[string]string{"hp": "could be any of", "*.hp": "at most 12", "xp_bsae": "none is called"} {
		if _, err := shared.NewJob().Tune(t.Context(), e, goal, []string{name}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", name, err, want)
		}
	}
}

func TestASweepFollowsANumber(t *testing.T) {
	t.Parallel()
	req := &pb.SweepNumberRequest{Number: "xp_base", Metric: "first_win_day", From: new(60.0), To: new(660.0), Steps: 4}
	_, chart, err := shared.NewJob().Sweep(t.Context(), bundled("hollowmere"), plan(20), req)
	p := must(chart, err)(t).GetPoints()
	if len(p) != 4 || p[1].GetX() != 260 || p[0].GetEstimate().GetHigh() >= p[1].GetEstimate().GetLow() || p[3].GetEstimate() != nil || p[3].GetLabel() == "" {
		t.Errorf("the points are %v", p)
	}
}

func TestEveryNumberCanBeSet(t *testing.T) {
	t.Parallel()
	for id := range content.Packs() {
		e := bundled(id)
		numbers := e.Numbers()
		var changes []*pb.NumberChange
		for i, n := range numbers {
			changes = append(changes, &pb.NumberChange{Number: n, To: float64(i) + 0.5})
		}
		for i, n := range Open(e.source.Apply(Edits(e.source, changes)), e.content).Numbers() {
			if n.GetName() != numbers[i].GetName() || n.GetValue() != float64(i)+0.5 {
				t.Fatalf("%s: %v has become %v", id, numbers[i], n)
			}
		}
	}
}
