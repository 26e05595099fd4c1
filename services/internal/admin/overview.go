package admin

import (
	"context"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/lab"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
)

func (s service) GetOverview(ctx context.Context, req *pb.GetOverviewRequest) (*pb.GetOverviewResponse, error) {
	releases, next, err := page.Of(req,
		func(after string, limit int) ([]*store.Release, error) {
			return s.store.LiveReleases(ctx, after, limit)
		},
		func(r *store.Release) string { return r.PackID })
	if err != nil {
		return nil, err
	}
	minutes, err := s.store.Pulse(ctx)
	if err != nil {
		return nil, err
	}
	reply := overviewOf(minutes, s.store.Now())
	reply.NextPageToken = next
	for _, live := range releases {
		controls, err := s.store.Controls(ctx, gate.Caller(ctx), live.PackID)
		if err != nil {
			return nil, err
		}
		appointments, err := s.store.Appointments(ctx, live, controls)
		if err != nil {
			return nil, err
		}
		reply.Packs = append(reply.Packs, &pb.PackOverview{
			PackId: live.PackID, PackName: live.Content.Say(live.Pack.GetManifest().GetName(), nil), ReleaseNumber: live.Number,
			Controls: s.view(controls), Appointments: appointments,
		})
	}
	return reply, nil
}

func overviewOf(minutes []store.Minute, now time.Time) *pb.GetOverviewResponse {
	last, present := minutes[len(minutes)-2], minutes[len(minutes)-1]
	reply := &pb.GetOverviewResponse{
		PlayersOnline:    int32(present.Online),
		ActionsPerSecond: float64(last.Actions+present.Actions) / now.Sub(last.Start).Seconds(),
	}
	for _, m := range minutes {
		reply.FaultCount += m.Faults
		reply.RefusalCount += m.Refusals
	}
	chart := func(id, title, unit string, of func(store.Minute) float64) {
		c := &pb.Chart{Id: id, Title: title, XLabel: "Minutes from now", ValueLabel: unit}
		reply.Charts = append(reply.Charts, timeline(c, present.Start, time.Minute, each(minutes, of)))
	}
	chart("players", "Players online", "Players", func(m store.Minute) float64 { return float64(m.Online) })
	chart("actions", "Actions a second", "Actions a second", func(m store.Minute) float64 {
		if m == present {
			return reply.GetActionsPerSecond() // The minute is not over.
		}
		return float64(m.Actions) / time.Minute.Seconds()
	})
	chart("faults", "Server faults", "Faults a minute", func(m store.Minute) float64 { return float64(m.Faults) })
	chart("refusals", "Refusals", "Refusals a minute", func(m store.Minute) float64 { return float64(m.Refusals) })
	return reply
}

// timeline makes a chart of values that are a step apart. The last has the x of 0.
func timeline(c *pb.Chart, last time.Time, step time.Duration, values []float64) *pb.Chart {
	c.Kind, c.Exact = pb.ChartKind_CHART_KIND_BAND, true
	for i, value := range values {
		x := i + 1 - len(values)
		c.Points = append(c.Points, &pb.ChartPoint{X: float64(x), Label: last.Add(time.Duration(x) * step).UTC().Format("2006-01-02 15:04 UTC"), Estimate: lab.Counted(value)})
	}
	c.Csv = lab.Tabulate(c)
	return c
}
