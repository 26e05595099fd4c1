package staff

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/chart"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/lab"
)

// Posting to one of these pages runs its job, as in the lab.
const (
	livePlay  = "/live"
	liveTrace = "/live/trace"
)

// noMods names the group that had none. No mod's id begins with a dot.
const noMods = ".none"

var liveSpans = []menuChoice{
	{"2", "This hour and the last"}, {"6", "6 hours"}, {"24", "24 hours"}, {"168", "7 days"}, {"720", "30 days"}, {"2160", "90 days"},
}

func (ws *workspace) livePath(params url.Values) string {
	return withParams(packPath(ws.packID())+livePlay, params)
}

// A playReport is what a pack's players have done.
type playReport struct {
	*question
	*pb.GetPlayReportResponse
	request *pb.GetPlayReportRequest
	// plan is set once the charts have the bots' forecast.
	plan *pb.LabPlan
}

func (p pages) readPlayReport(r *http.Request, q *question) (_ *playReport, err error) {
	req := &pb.GetPlayReportRequest{PackId: q.packID(), System: q.params.Get("system"), Hours: q.count("hours"), ReleaseNumber: releaseParam(r, "release")}
	if mods := q.params.Get("mods"); mods == noMods {
		req.ModGroup = new(pb.ModGroup)
	} else if mods != "" {
		req.ModGroup = &pb.ModGroup{ModIds: strings.Split(mods, ",")}
	}
	v := &playReport{question: q, request: req}
	if q.draft.GetLive().GetNumber() == 0 {
		q.problem = "Nobody can play this pack until it is published."
		return v, nil
	}
	v.GetPlayReportResponse, err = p.Admin.GetPlayReport(r.Context(), req)
	return v, q.note(err)
}

func (p pages) readLivePlay(r *http.Request, q *question) (inquiry, error) {
	return p.readPlayReport(r, q)
}

func (v *playReport) page() templ.Component { return livePage(v) }

func (v *playReport) play(p pages, r *http.Request, tell func(jobNews)) error {
	stream, err := p.Lab.DrawReport(r.Context(), &pb.DrawReportRequest{
		PackId: v.packID(), ReleaseNumber: v.forecastRelease(), ModIds: v.request.GetModGroup().GetModIds(),
		Plan: &pb.LabPlan{System: v.GetSystem(), Seeds: v.count("seeds")}, Sections: []string{"forecast"},
	})
	bots, err := follow(stream, err, tell, labNews)
	lab.Foretell(v.GetCharts(), bots.GetCharts())
	v.plan = bots.GetPlan()
	return err
}

func (v *playReport) forecastRelease() int32 {
	return cmp.Or(v.request.GetReleaseNumber(), v.draft.GetLive().GetNumber())
}

func (v *playReport) played() bool {
	return slices.ContainsFunc(v.GetCharts(), func(c *pb.Chart) bool { return c.GetKind() == pb.ChartKind_CHART_KIND_BARS && len(c.GetPoints()) > 0 })
}

// figures returns the charts whose ids begin in some ways.
func (v *playReport) figures(beginnings ...string) (s reportSection) {
	for _, beginning := range beginnings {
		for _, c := range v.GetCharts() {
			if strings.HasPrefix(c.GetId(), beginning) {
				s.figures = append(s.figures, chart.Figure{Chart: c})
			}
		}
	}
	return s
}

// A menuChoice is a value of a parameter.
type menuChoice struct{ value, label string }

// keeping adds a parameter's present value to its choices, so that a menu always says what is shown.
func (q *question) keeping(name string, choices []menuChoice) []menuChoice {
	if value := q.params.Get(name); value != "" && !slices.ContainsFunc(choices, func(c menuChoice) bool { return c.value == value }) {
		return append(choices, menuChoice{value, value})
	}
	return choices
}

func (v *playReport) releaseChoices() []menuChoice {
	choices := []menuChoice{{"", "All releases"}}
	for _, n := range v.GetReleaseNumbers() {
		choices = append(choices, menuChoice{strconv.Itoa(int(n)), "Release " + strconv.Itoa(int(n))})
	}
	return choices
}

func (v *playReport) modChoices() []menuChoice {
	choices := []menuChoice{{"", "All players"}}
	for _, g := range v.GetModGroups() {
		choices = append(choices, menuChoice{cmp.Or(strings.Join(g.GetModIds(), ","), noMods), cmp.Or(strings.Join(g.GetModIds(), " + "), "No mods")})
	}
	return choices
}

func (v *playReport) switchPath(f *pb.CoinFlow) string {
	return withParams(packPath(v.packID())+"/controls", url.Values{"q": {f.GetSource().GetSourceId()}})
}

// tracePath chooses some flows and, for a sale, where the item was bought.
func (v *playReport) tracePath(flows ...*pb.CoinFlow) string {
	params := url.Values{"system": {v.GetSystem()}}
	if v.params.Has("hours") {
		params.Set("hours", v.params.Get("hours"))
	}
	for _, f := range flows {
		for _, s := range append([]*pb.CoinSource{f.GetSource()}, f.GetPurchases()...) {
			params.Add("source", sourceKey(s))
		}
	}
	return withParams(packPath(v.packID())+liveTrace, params)
}

func percent(share float64) string { return lab.Format(share, true) }

// acting puts the links of each flow beside its bar.
func (v *playReport) acting(figure chart.Figure, flows []*pb.CoinFlow) chart.Figure {
	figure.Actions = func(p *pb.ChartPoint) templ.Component {
		return flowLinks(v, flows[slices.Index(figure.GetPoints(), p)], "")
	}
	return figure
}
