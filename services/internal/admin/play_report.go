package admin

import (
	"cmp"
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/lab"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/words"
	"github.com/waystone-games/waystone/internal/sim"
	"github.com/waystone-games/waystone/internal/store"
)

const (
	defaultHours = 24
	// chartedFlows is how many of the largest sources, or sinks, have a bar.
	chartedFlows = 10
)

func measuredSystems(c *engine.Content) []string {
	return slices.DeleteFunc(slices.Clone(c.Systems), func(system string) bool { return c.Measured(system) == nil })
}

// measured takes "" for the first system.
func measured(c *engine.Content, system string) (string, engine.MeasuredGame, error) {
	if all := measuredSystems(c); system == "" && len(all) > 0 {
		system = all[0]
	}
	if game := c.Measured(system); game != nil {
		return system, game, nil
	}
	return "", nil, fault.New(pb.Reason_REASON_SYSTEM_NOT_IN_PACK, "the pack has no such system with fights or coin")
}

// reported returns the content that names things in a report: the chosen release and mods, or else the live ones.
func (s service) reported(ctx context.Context, req *pb.GetPlayReportRequest) (*engine.Content, error) {
	live, err := s.store.Edition(ctx, store.Caller{}, req.GetPackId(), "")
	if err != nil {
		return nil, err
	}
	release, content := live.Release, live.Content
	if n := req.GetReleaseNumber(); n > 0 && n != release.Number {
		if release, err = s.store.Numbered(ctx, req.GetPackId(), n); err != nil {
			return nil, err
		}
		content = release.Content
	}
	if group := req.GetModGroup(); group != nil {
		// The group may have played some other release.
		if modded, err := s.store.Modded(ctx, release, group.GetModIds()); err == nil {
			content = modded.Content
		}
	}
	return content, nil
}

func (s service) GetPlayReport(ctx context.Context, req *pb.GetPlayReportRequest) (*pb.GetPlayReportResponse, error) {
	content, err := s.reported(ctx, req)
	if err != nil {
		return nil, err
	}
	system, game, err := measured(content, req.GetSystem())
	if err != nil {
		return nil, err
	}
	hours, present := cmp.Or(req.GetHours(), defaultHours), s.store.Now().Truncate(time.Hour)
	start := present.Add(-time.Duration(hours-1) * time.Hour)
	totals, err := s.store.PlayTotals(ctx, store.PlayFilter{
		PackID: req.GetPackId(), System: system, Start: start, Release: req.GetReleaseNumber(),
		Mods: req.GetModGroup().GetModIds(), ByMods: req.GetModGroup() != nil,
	})
	if err != nil {
		return nil, err
	}
	reply := &pb.GetPlayReportResponse{
		System: system, Systems: measuredSystems(content), StartTime: timestamppb.New(start), ReleaseNumbers: totals.Releases,
		ModGroups: each(totals.ModGroups, func(ids []string) *pb.ModGroup { return &pb.ModGroup{ModIds: ids} }),
	}
	byKey := map[sim.Key]int64{}
	for _, t := range totals.Marks {
		if m := t.Mark; t.Count > 0 {
			byKey[sim.Key{Kind: m.Kind, Ref: m.Ref, Currency: m.Currency, Cause: m.Cause}] += cmp.Or(t.Amount, t.Count)
			reply.Currency = cmp.Or(reply.GetCurrency(), m.Currency)
		}
	}
	book := newLedger(content, game, totals.Marks)
	reply.Sources, reply.Earned = book.flows(engine.Earned)
	reply.Sinks, reply.Spent = book.flows(engine.Spent)
	coin := cmp.Or(reply.GetCurrency(), "coin")
	reply.Charts = append(lab.Shares(game.Syllabus(), byKey),
		flowChart("sources", "Source", coin, reply.GetSources(), reply.GetEarned()), flowChart("sinks", "Sink", coin, reply.GetSinks(), reply.GetSpent()))
	for _, c := range reply.GetCharts() {
		c.Csv = lab.Tabulate(c)
	}
	reply.Charts = append(reply.Charts, hourlyCharts(totals.Hours, start, int(hours), words.Capital(coin))...)
	return reply, nil
}

// flowChart has a bar for each of the first flows, in their order.
func flowChart(id, noun, coin string, flows []*pb.CoinFlow, all int64) *pb.Chart {
	return &pb.Chart{
		Id: id, Kind: pb.ChartKind_CHART_KIND_BARS, Title: "Top " + id + " of " + coin, Note: "Each one's part of the whole.",
		XLabel: noun, ValueLabel: "Share", CountLabel: words.Capital(coin), Share: true, Exact: true,
		Points: each(flows[:min(len(flows), chartedFlows)], func(f *pb.CoinFlow) *pb.ChartPoint {
			return &pb.ChartPoint{Label: f.GetLabel(), Count: f.GetAmount(), Estimate: lab.Counted(float64(f.GetAmount()) / float64(all))}
		}),
	}
}

func hourlyCharts(totals []store.HourTotal, start time.Time, hours int, coin string) []*pb.Chart {
	earned, spent := make([]float64, hours), make([]float64, hours)
	for _, t := range totals {
		i := min(int(t.Hour.Sub(start)/time.Hour), hours-1) // Another server's clock may be ahead.
		earned[i] += float64(t.Earned)
		spent[i] += float64(t.Spent)
	}
	chart := func(id string, values []float64) *pb.Chart {
		c := &pb.Chart{Id: id, Title: coin + " " + id + " each hour", Note: "The last hour is not over.", XLabel: "Hours from now", ValueLabel: coin}
		return timeline(c, start.Add(time.Duration(hours-1)*time.Hour), time.Hour, values)
	}
	return []*pb.Chart{chart("earned", earned), chart("spent", spent)}
}
