package main

import (
	"io"
	"strings"
	"text/tabwriter"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/lab"
	"github.com/waystone-games/waystone/internal/pack/balance"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// mostChanges is how many of a system's are printed as text. The first say the most.
const mostChanges = 15

type changeObject struct {
	System string  `json:"system"`
	Metric string  `json:"metric"`
	From   float64 `json:"from"`
	To     float64 `json:"to"`
	// Low and High bound the difference.
	Low     float64  `json:"low"`
	High    float64  `json:"high"`
	Summary string   `json:"summary"`
	Causes  []string `json:"causes"`
}

func causesOf(c *pb.MetricChange) []string {
	causes := []string{}
	for _, cause := range c.GetCauses() {
		causes = append(causes, cause.GetCollection()+": "+cause.GetTitle())
	}
	return causes
}

func changeObjects(comparison *pb.Comparison) []changeObject {
	all := []changeObject{}
	for _, system := range comparison.GetSystems() {
		for _, c := range system.GetChanges() {
			all = append(all, changeObject{
				system.GetPlan().GetSystem(), c.GetMetric().GetName(), c.GetFrom(), c.GetTo(), c.GetDifference().GetLow(), c.GetDifference().GetHigh(), c.GetSummary(), causesOf(c),
			})
		}
	}
	return all
}

func printComparison(w io.Writer, comparison *pb.Comparison) {
	if comparison != nil && len(comparison.GetSystems()) == 0 {
		printf(w, "\nNothing was compared: the two have no system in common that this bot plays.\n")
	}
	for _, system := range comparison.GetSystems() {
		switch name, changes := system.GetPlan().GetSystem(), system.GetChanges(); {
		case system.GetIdentical():
			printf(w, "\nNothing in the %s differs.\n", name)
		case len(changes) == 0:
			printf(w, "\nIn the %s, none of %d figures moved by more than noise would.\n", name, system.GetMetricCount())
		default:
			printf(w, "\nIn the %s, %d of %d figures moved:\n", name, len(changes), system.GetMetricCount())
			printChanges(w, changes)
		}
	}
}

func printChanges(w io.Writer, changes []*pb.MetricChange) {
	for _, c := range changes[:min(len(changes), mostChanges)] {
		printf(w, "  %s (%s)", harmless(c.GetSummary()), lab.Shift(c))
		if len(c.GetCauses()) > 0 {
			printf(w, ", from %s", harmless(strings.Join(causesOf(c), "; ")))
		}
		printf(w, "\n")
	}
	if len(changes) > mostChanges {
		printf(w, "  and %d more, which --json lists.\n", len(changes)-mostChanges)
	}
}

type goalObject struct {
	ID      string `json:"id"`
	Verdict string `json:"verdict"`
	Metric  string `json:"metric"`
	// Value is null if too few runs have the figure.
	Value   *float64 `json:"value"`
	Summary string   `json:"summary"`
}

func goalObjects(results []*pb.GoalResult) []goalObject {
	all := []goalObject{}
	for _, r := range results {
		one := goalObject{ID: r.GetGoal().GetId(), Verdict: words.Enum(r.GetVerdict()), Metric: r.GetMetric().GetName(), Summary: r.GetSummary()}
		if r.GetEstimate() != nil {
			one.Value = new(r.GetEstimate().GetValue())
		}
		all = append(all, one)
	}
	return all
}

func printGoals(w io.Writer, heading string, results []*pb.GoalResult) {
	if len(results) > 0 {
		printf(w, "\n%s:\n", heading)
	}
	for _, r := range results {
		printf(w, "  %-6s  %s: %s.\n", words.Enum(r.GetVerdict()), r.GetGoal().GetId(), harmless(r.GetSummary()))
	}
}

// printMessage prints what the same question would get from LabService.
func printMessage(w io.Writer, message proto.Message) error {
	text, err := protojson.Marshal(message)
	if err == nil {
		printf(w, "%s\n", text)
	}
	return err
}

// printChart gives the table behind it.
func printChart(w io.Writer, chart *pb.Chart) error {
	printf(w, "%s\n%s\n", painterFor(w).in(styleBold, harmless(chart.GetTitle())), harmless(chart.GetNote()))
	table, group := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), ""
	if chart.GetKind() == pb.ChartKind_CHART_KIND_GRID {
		printGrid(table, chart)
		return table.Flush()
	}
	for _, p := range chart.GetPoints() {
		if p.GetGroup() != group {
			group = p.GetGroup()
			printf(table, "  %s\n", harmless(group))
		}
		label, value := harmless(p.GetLabel()), ""
		if chart.GetKind() == pb.ChartKind_CHART_KIND_BAND {
			label, value = harmless(chart.GetXLabel())+" "+balance.Format(p.GetX()), label
		}
		if e, share := p.GetEstimate(), chart.GetShare(); e != nil {
			value = lab.Format(e.GetValue(), share) + "\t" + lab.Format(e.GetLow(), share) + " to " + lab.Format(e.GetHigh(), share)
		}
		if p.GetSignificant() {
			value += "\tbeyond noise"
		}
		printf(table, "    %s\t%s\n", label, value)
	}
	printf(table, "\n")
	return table.Flush()
}

func printGrid(table io.Writer, chart *pb.Chart) {
	points := chart.GetPoints()
	for _, p := range points {
		if p.GetLabel() == points[0].GetLabel() {
			printf(table, "\t%s", harmless(p.GetGroup()))
		}
	}
	for i, p := range points {
		if i == 0 || p.GetLabel() != points[i-1].GetLabel() {
			printf(table, "\n    %s", harmless(p.GetLabel()))
		}
		printf(table, "\t%s", lab.Format(p.GetEstimate().GetValue(), true))
	}
	printf(table, "\n\n")
}
