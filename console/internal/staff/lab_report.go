package staff

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/chart"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const effectsSection = "effects"

// reportHeadings go by the section that begins a chart's id.
var reportHeadings = map[string]string{"progress": "Progress", "deaths": "Deaths", "currency": "Economy", "grid": "Difficulty", "unused": "Unused content"}

type report struct {
	*question
	request *pb.DrawReportRequest
	reply   *pb.DrawReportResponse
}

func (p pages) readReport(r *http.Request, q *question) (inquiry, error) {
	err := p.listMetrics(r, q)
	q.systems = slices.DeleteFunc(q.systems, func(s *pb.SystemMetrics) bool { return !s.GetMeasured() })
	req := &pb.DrawReportRequest{PackId: q.packID(), Draft: q.draftName(), Plan: q.plan(), Sections: q.params["section"]}
	req.Plan.System = q.system(q.params.Get("system")).GetSystem()
	return &report{question: q, request: req}, err
}

func (v *report) page() templ.Component { return reportPage(v) }

func (v *report) play(p pages, r *http.Request, tell func(jobNews)) error {
	stream, err := p.Lab.DrawReport(r.Context(), v.request)
	v.reply, err = follow(stream, err, tell, labNews)
	return err
}

func (v *report) hasEffects() bool {
	return slices.ContainsFunc(v.system(v.params.Get("system")).GetMetrics(), func(m *pb.Metric) bool { return strings.Contains(m.GetName(), "_effect.") })
}

func (v *report) effectsPath() string {
	params := maps.Clone(v.params)
	params.Set("section", effectsSection)
	return v.labPath(labReport, params)
}

// A reportSection is the charts of one kind.
type reportSection struct {
	name    string
	figures []chart.Figure
}

func (v *report) sections() (all []reportSection) {
	for _, c := range v.reply.GetCharts() {
		if name, _, _ := strings.Cut(c.GetId(), "."); len(all) == 0 || all[len(all)-1].name != name {
			all = append(all, reportSection{name: name})
		}
		last := &all[len(all)-1]
		last.figures = append(last.figures, chart.Figure{Chart: c, LinkLabel: "See a run", Link: func(p *pb.ChartPoint) string { return v.examplePath(p.GetExample()) }})
	}
	return all
}
