package staff

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/chart"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// A sweep has a number or else, for one to be chosen, the results of a search.
type sweep struct {
	*question
	number  *pb.ContentNumber
	found   *pb.ListNumbersResponse
	request *pb.SweepNumberRequest
	reply   *pb.SweepNumberResponse
}

func (p pages) readSweep(r *http.Request, q *question) (_ inquiry, err error) {
	name := q.params.Get("number")
	s := &sweep{question: q, request: &pb.SweepNumberRequest{
		PackId: q.packID(), Draft: q.draftName(), Plan: q.plan(), Number: name, Metric: cmp.Or(q.params.Get("metric"), "win"),
		Statistic: q.statistic(), From: q.decimal("from"), To: q.decimal("to"), Steps: q.count("steps"),
	}}
	if name != "" {
		if s.number, err = p.numberNamed(r, q, name); err != nil {
			return nil, err
		}
		if s.number != nil {
			return s, p.listMetrics(r, q)
		}
		q.problem = cmp.Or(q.problem, fmt.Sprintf("The draft has no number called “%s”.", name))
	}
	s.found, err = p.searchNumbers(r, q, cmp.Or(q.params.Get("q"), name))
	return s, err
}

func (s *sweep) page() templ.Component { return sweepPage(s) }

func (s *sweep) play(p pages, r *http.Request, tell func(jobNews)) error {
	stream, err := p.Lab.SweepNumber(r.Context(), s.request)
	s.reply, err = follow(stream, err, tell, labNews)
	return err
}

func (s *sweep) metrics() *pb.SystemMetrics {
	return s.system(schema.Content().Collection(s.number.GetSubject().GetCollection()).System)
}

func (s *sweep) figure() chart.Figure {
	return chart.Figure{Chart: s.reply.GetChart(), Now: new(s.reply.GetNumber().GetValue())}
}

func (s *sweep) pathOf(n *pb.ContentNumber) string {
	return s.labPath(labSweep, url.Values{"number": {n.GetName()}})
}
