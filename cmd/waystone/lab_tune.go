package main

import (
	"context"
	"errors"
	"io"
	"strings"

	"buf.build/go/protovalidate"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/lab"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/balance"
	"github.com/waystone-games/waystone/internal/rules/words"
)

type labTuneCommand struct {
	Pack    labFlags `embed:""`
	Numbers []string `arg:"" help:"The numbers that may move, by name or by an end of it. A * matches anything."`
	Goal    string   `xor:"aim" placeholder:"ID" help:"One of the pack's goals."`
	Write   bool     `help:"Write the change into the pack's files, if it is confirmed."`

	Metric    string   `xor:"aim" placeholder:"NAME" group:"Or any other goal" help:"What to measure, from 'waystone lab metrics'."`
	Statistic string   `default:"mean" enum:"mean,p10,p50,p90" placeholder:"NAME" group:"Or any other goal" help:"mean, p10, p50 or p90 (default: ${default})."`
	Min       *float64 `placeholder:"N" group:"Or any other goal" help:"The lowest that it should be."`
	Max       *float64 `placeholder:"N" group:"Or any other goal" help:"The highest that it should be."`
	System    string   `placeholder:"NAME" group:"Or any other goal" help:"The game system to play: realm, run, scenes or overworld (default: the pack's first)."`
	Bot       string   `default:"expert" enum:"expert,novice" placeholder:"BOT" group:"Or any other goal" help:"Who plays: expert or novice (default: ${default})."`
	Days      int32    `default:"30" placeholder:"N" group:"Or any other goal" help:"The days that each run lasts (default: ${default})."`
	Seeds     int32    `default:"200" placeholder:"N" group:"Or any other goal" help:"The number of runs (default: ${default})."`
}

func (c *labTuneCommand) Validate() error {
	if c.Goal == "" && c.Metric == "" {
		return errors.New("give --goal, or --metric with --min or --max")
	}
	return nil
}

func (c *labTuneCommand) goal(e *lab.Edition) (*contentv1.Goal, error) {
	if c.Goal != "" {
		return e.Goal(c.Goal)
	}
	goal := &contentv1.Goal{
		Id: "goal", System: c.System, Metric: c.Metric, Statistic: statisticOf(c.Statistic), Min: c.Min, Max: c.Max, Days: c.Days, Seeds: c.Seeds,
		Bot: contentv1.BotSkill(contentv1.BotSkill_value["BOT_SKILL_"+strings.ToUpper(c.Bot)]),
	}
	return goal, protovalidate.Validate(goal)
}

func (c *labTuneCommand) Run(ctx context.Context, term terminal) error {
	var tuning *pb.Tuning
	err := c.Pack.run(ctx, term, func(job *lab.Job, e *lab.Edition) error {
		goal, err := c.goal(e)
		if err == nil {
			tuning, err = job.Tune(ctx, e, goal, c.Numbers)
		}
		return err
	})
	if err != nil {
		return err
	}
	if c.Pack.JSON {
		err = printMessage(term.out, &pb.TuneNumbersResponse{Tuning: tuning})
	} else {
		c.print(term.out, tuning)
	}
	switch {
	case err != nil:
		return err
	case !tuning.GetConfirmed():
		return exitMissed
	case !c.Write:
		return nil
	}
	return pack.EditDir(c.Pack.Dir, func(now *pack.Source) ([]pack.Edit, error) {
		if !lab.Open(now, pack.Decode(now)).Has(tuning.GetChanges()) {
			return nil, errors.New("the numbers changed during the search, so nothing was written")
		}
		return lab.Edits(now, tuning.GetChanges()), nil
	})
}

func (c *labTuneCommand) print(w io.Writer, tuning *pb.Tuning) {
	printf(w, "%s.\n", harmless(tuning.GetBefore().GetSummary()))
	trials := words.Count(tuning.GetTrialCount(), "trial")
	switch changed := len(tuning.GetChanges()) > 0; {
	case !changed && tuning.GetConfirmed():
		printf(w, "The goal is met already.\n")
		return
	case !changed:
		printf(w, "In %s, no change to those numbers came any nearer. Let others move.\n", trials)
		return
	case tuning.GetConfirmed():
		printf(w, "\nThe smallest change found in %s:\n", trials)
	default:
		printf(w, "\nIn %s, no change was confirmed to meet the goal. The nearest:\n", trials)
	}
	for _, change := range tuning.GetChanges() {
		printf(w, "  %s\n", harmless(balance.Change{Name: change.GetNumber().GetName(), From: change.GetNumber().GetValue(), To: change.GetTo()}.String()))
	}
	printGoals(w, "With it, on fresh seeds", []*pb.GoalResult{tuning.GetAfter()})
	printGoals(w, "The other goals", tuning.GetOtherGoals())
	if tuning.GetConfirmed() && !c.Write {
		printf(w, "\nTo accept it, run this again with --write.\n")
	}
}
