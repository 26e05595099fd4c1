package staff

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/chart"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/lab"
	"github.com/waystone-games/waystone/internal/pack/balance"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const (
	// prominentShifts is how many of a system's changes show before the rest are unfolded.
	prominentShifts = 4
	settingParam    = "set/"
)

// A balanceDiff sets the live release against the draft or, if it has settings, against itself with those.
type balanceDiff struct {
	goalBook
	request *pb.CompareBalanceRequest
	reply   *pb.CompareBalanceResponse
}

func (p pages) readDiff(r *http.Request, q *question) (inquiry, error) {
	req := &pb.CompareBalanceRequest{PackId: q.packID(), Draft: q.draftName(), Plan: q.plan(), Settings: map[string]float64{}}
	for param := range q.params {
		if name, ok := strings.CutPrefix(param, settingParam); ok {
			req.Settings[name] = *q.decimal(param)
		}
	}
	book, err := p.listGoals(r, q)
	return &balanceDiff{goalBook: book, request: req}, err
}

func (d *balanceDiff) page() templ.Component { return diffPage(d) }

func (d *balanceDiff) play(p pages, r *http.Request, tell func(jobNews)) error {
	stream, err := p.Lab.CompareBalance(r.Context(), d.request)
	d.reply, err = follow(stream, err, tell, labNews)
	return err
}

// ofDraft reports whether what was played is what a preview or a tune would play.
func (d *balanceDiff) ofDraft() bool { return len(d.request.GetSettings()) == 0 }

func settingParams(changes []*pb.SettingChange) url.Values {
	params := url.Values{}
	for _, c := range changes {
		params.Set(settingParam+c.GetName(), balance.Format(c.GetTo()))
	}
	return params
}

// shiftValues takes the two values from the summary, which gives them enough figures to differ.
func shiftValues(c *pb.MetricChange) string {
	return strings.TrimPrefix(c.GetSummary(), c.GetMetric().GetLabel()+" ")
}

func shiftWords(c *pb.MetricChange) string {
	arrow := "▲ "
	if c.GetTo() < c.GetFrom() {
		arrow = "▼ "
	}
	return arrow + words.Capital(lab.Shift(c))
}

func shiftGauge(c *pb.MetricChange) chart.Gauge {
	to := &pb.Estimate{Value: c.GetTo(), Low: c.GetFrom() + c.GetDifference().GetLow(), High: c.GetFrom() + c.GetDifference().GetHigh()}
	if min(c.GetFrom(), c.GetTo()) >= 0 {
		to.Low = max(to.GetLow(), 0)
	}
	if c.GetMetric().GetShare() {
		to.High = min(to.GetHigh(), 1)
	}
	return chart.Gauge{Estimate: to, Was: new(c.GetFrom()), Share: c.GetMetric().GetShare()}
}
