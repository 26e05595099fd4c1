package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/lab"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/balance"
)

type labCommand struct {
	Goals   labGoalsCommand   `cmd:"" help:"Check all of a pack's goals. Exits 3 if one is missed."`
	Report  labReportCommand  `cmd:"" help:"Tabulate how bots fare: progress, deaths, currencies, encounters and unused content."`
	Sweep   labSweepCommand   `cmd:"" help:"See a metric across the range of one number."`
	Tune    labTuneCommand    `cmd:"" help:"Find the smallest change to some numbers that meets a goal. Exits 3 if there is none."`
	Metrics labMetricsCommand `cmd:"" help:"List what can be measured."`
	Numbers labNumbersCommand `cmd:"" help:"List the numbers that can be swept and tuned."`
}

// labFlags are those of every command of the lab.
type labFlags struct {
	Dir  string `arg:"" help:"The pack's folder or zip."`
	JSON bool   `help:"Print one JSON object instead of text, as LabService would reply."`
}

// run opens the pack, and gives it to a job.
func (f labFlags) run(ctx context.Context, term terminal, work func(*lab.Job, *lab.Edition) error) error {
	edition, err := openEdition(term.err, f.Dir)
	if err != nil {
		return err
	}
	return runJob(ctx, term.err, func(job *lab.Job) error { return work(job, edition) })
}

type labGoalsCommand struct {
	Pack labFlags `embed:""`
}

func (c *labGoalsCommand) Run(ctx context.Context, term terminal) error {
	reply := new(pb.CheckGoalsResponse)
	err := c.Pack.run(ctx, term, func(job *lab.Job, e *lab.Edition) (err error) {
		reply.Goals, err = job.Judge(ctx, e, e.Goals(""))
		return err
	})
	switch {
	case err != nil:
	case c.Pack.JSON:
		err = printMessage(term.out, reply)
	case len(reply.GetGoals()) == 0:
		printf(term.out, "The pack has no goals. Add them in goals.json.\n")
	default:
		printGoals(term.out, "Goals", reply.GetGoals())
	}
	if err == nil && len(lab.Missed(reply.GetGoals())) > 0 {
		return exitMissed
	}
	return err
}

type labReportCommand struct {
	Pack    labFlags   `embed:""`
	Game    systemFlag `embed:""`
	Plan    planFlags  `embed:""`
	Section []string   `enum:"progress,deaths,currency,grid,effects,unused" placeholder:"NAME" help:"Only these of progress, deaths, currency, grid, effects and unused. Without it, all but effects, which plays again for each relic and card."`
	CSV     string     `name:"csv" placeholder:"DIR" help:"Also write each table into this folder."`
}

func (c *labReportCommand) Validate() error { return c.Plan.observable() }

func (c *labReportCommand) Run(ctx context.Context, term terminal) error {
	reply := new(pb.DrawReportResponse)
	err := c.Pack.run(ctx, term, func(job *lab.Job, e *lab.Edition) (err error) {
		reply.Plan, reply.Charts, err = job.Report(ctx, e, c.Game.System, c.Plan.plan(), c.Section)
		return err
	})
	if err != nil {
		return err
	}
	files := pack.Files{}
	for _, chart := range reply.GetCharts() {
		files[pack.IDFor(chart.GetId())+".csv"], chart.Csv = chart.GetCsv(), nil
		if !c.Pack.JSON {
			err = errors.Join(err, printChart(term.out, chart))
		}
	}
	if c.CSV != "" {
		err = errors.Join(err, pack.WriteDir(c.CSV, files))
	}
	if c.Pack.JSON {
		return errors.Join(err, printMessage(term.out, reply))
	}
	if len(reply.GetCharts()) == 0 {
		printf(term.out, "The %s has nothing for that section.\n", reply.GetPlan().GetSystem())
		return err
	}
	printf(term.out, "These are the runs of the %s bot. Bots are not players.\n", c.Plan.Bot)
	return err
}

func statisticOf(word string) contentv1.Statistic {
	return contentv1.Statistic(contentv1.Statistic_value["STATISTIC_"+strings.ToUpper(word)])
}

const maxSteps = 1000

type labSweepCommand struct {
	Pack      labFlags  `embed:""`
	Number    string    `arg:"" help:"The number's name, or an end of it that no other has, such as start_hp. Its system is the one that is played."`
	Metric    string    `default:"win" placeholder:"NAME" help:"What to measure, from 'waystone lab metrics' (default: ${default})."`
	Statistic string    `default:"mean" enum:"mean,p10,p50,p90" placeholder:"NAME" help:"mean, p10, p50 or p90 (default: ${default})."`
	From      *float64  `placeholder:"N" help:"The lowest value (default: half the present one)."`
	To        *float64  `placeholder:"N" help:"The highest value (default: twice the present one)."`
	Steps     int32     `default:"9" placeholder:"N" help:"How many values to play (default: ${default})."`
	Plan      planFlags `embed:""`
}

func (c *labSweepCommand) Validate() error {
	if c.Steps < 2 || c.Steps > maxSteps {
		return fmt.Errorf("--steps must be from 2 to %d", maxSteps)
	}
	return c.Plan.observable()
}

func (c *labSweepCommand) Run(ctx context.Context, term terminal) error {
	reply := new(pb.SweepNumberResponse)
	err := c.Pack.run(ctx, term, func(job *lab.Job, e *lab.Edition) (err error) {
		reply.Number, reply.Chart, err = job.Sweep(ctx, e, c.Plan.plan(), &pb.SweepNumberRequest{
			Number: c.Number, Metric: c.Metric, Statistic: statisticOf(c.Statistic), From: c.From, To: c.To, Steps: c.Steps,
		})
		return err
	})
	switch {
	case err != nil:
		return err
	case c.Pack.JSON:
		reply.Chart.Csv = nil
		return printMessage(term.out, reply)
	}
	return printChart(term.out, reply.GetChart())
}

type labMetricsCommand struct {
	Pack labFlags `embed:""`
}

func (c *labMetricsCommand) Run(ctx context.Context, term terminal) error {
	reply := new(pb.ListMetricsResponse)
	err := c.Pack.run(ctx, term, func(job *lab.Job, e *lab.Edition) (err error) {
		reply.Systems, err = job.Metrics(ctx, e)
		return err
	})
	if err != nil {
		return err
	} else if c.Pack.JSON {
		return printMessage(term.out, reply)
	}
	table := tabwriter.NewWriter(term.out, 0, 0, 2, ' ', 0)
	for _, system := range reply.GetSystems() {
		for _, m := range system.GetMetrics() {
			printf(table, "%s\t%s\t%s\n", system.GetSystem(), harmless(m.GetName()), harmless(m.GetLabel()))
		}
	}
	return table.Flush()
}

type labNumbersCommand struct {
	Pack  labFlags `embed:""`
	Words []string `arg:"" optional:"" help:"Only those that have all these words in their name, or in their document's title."`
}

func (c *labNumbersCommand) Run(term terminal) error {
	edition, err := openEdition(term.err, c.Pack.Dir)
	if err != nil {
		return err
	}
	reply := &pb.ListNumbersResponse{Numbers: lab.Search(edition.Numbers(), strings.Join(c.Words, " "))}
	if c.Pack.JSON {
		return printMessage(term.out, reply)
	}
	table := tabwriter.NewWriter(term.out, 0, 0, 2, ' ', 0)
	for _, n := range reply.GetNumbers() {
		printf(table, "%s\t%s\t%s to %s\n", harmless(n.GetName()), balance.Format(n.GetValue()), balance.Format(n.GetMin()), balance.Format(n.GetMax()))
	}
	return table.Flush()
}
