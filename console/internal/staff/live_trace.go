package staff

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/sheet"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// listedGains is how many characters the page shows. The CSV has them all.
const listedGains = 200

// A trace asks who gained from some of a report's sources.
type trace struct {
	*playReport
	asked *pb.TraceCoinRequest
	found *pb.TraceCoinResponse
}

// sourceKey spells a source as a parameter, such as "sold:sword".
func sourceKey(s *pb.CoinSource) string { return words.Enum(s.GetCause()) + ":" + s.GetSourceId() }

func (p pages) readTrace(r *http.Request, q *question) (inquiry, error) {
	report, err := p.readPlayReport(r, q)
	req := &pb.TraceCoinRequest{PackId: q.packID(), System: report.GetSystem(), StartTime: cmp.Or(q.instant("from"), report.GetStartTime()), EndTime: q.instant("to")}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(q.params["source"]))) {
		name, id, _ := strings.Cut(key, ":")
		cause := pb.Cause(pb.Cause_value["CAUSE_"+strings.ToUpper(name)])
		if cause == pb.Cause_CAUSE_UNSPECIFIED {
			q.problem = fmt.Sprintf("“%s” is not a cause.", name)
			continue
		}
		req.Sources = append(req.Sources, &pb.CoinSource{Cause: cause, SourceId: id})
	}
	if len(req.GetSources()) == 0 && q.params.Has("go") {
		q.problem = cmp.Or(q.problem, "Choose at least one source or sink.")
	}
	return &trace{playReport: report, asked: req}, err
}

// instant returns nil for a time that is not given.
func (q *question) instant(name string) *timestamppb.Timestamp {
	if !q.params.Has(name) {
		return nil
	}
	at, err := postedTime(q.params.Get(name), q.params.Get(name+"_instant"))
	if err != nil {
		q.problem = fmt.Sprintf("“%s” is not a day and a time.", q.params.Get(name))
	}
	return timestamppb.New(at)
}

func (v *trace) page() templ.Component { return tracePage(v) }

func (v *trace) play(p pages, r *http.Request, tell func(jobNews)) error {
	stream, err := p.Admin.TraceCoin(r.Context(), v.asked)
	v.found, err = follow(stream, err, tell, labNews)
	return err
}

func (v *trace) chosen(f *pb.CoinFlow) bool {
	return slices.Contains(v.params["source"], sourceKey(f.GetSource()))
}

// chosenFirst keeps them in sight in a long list.
func (v *trace) chosenFirst(flows []*pb.CoinFlow) []*pb.CoinFlow {
	others := func(f *pb.CoinFlow) bool { return !v.chosen(f) }
	return append(slices.DeleteFunc(slices.Clone(flows), others), slices.DeleteFunc(slices.Clone(flows), v.chosen)...)
}

// unlisted returns the chosen sources that the report does not have.
func (v *trace) unlisted() (flows []*pb.CoinFlow) {
	listed := slices.Concat(v.GetSources(), v.GetSinks())
	for _, s := range v.asked.GetSources() {
		if !slices.ContainsFunc(listed, func(f *pb.CoinFlow) bool { return sourceKey(f.GetSource()) == sourceKey(s) }) {
			flows = append(flows, &pb.CoinFlow{Source: s, Label: words.Capital(words.Enum(s.GetCause())) + ": " + s.GetSourceId()})
		}
	}
	return flows
}

// gainers returns the table of those who came out ahead, how many they are and their coin.
func (v *trace) gainers() (csv []byte, count int, coin int64) {
	var rows [][]any
	for _, g := range v.found.GetGains() {
		if g.GetNet() > 0 {
			rows, coin = append(rows, []any{g.GetCharacterId(), g.GetName(), float64(g.GetNet())}), coin+g.GetNet()
		}
	}
	return sheet.Table([]string{"character_id", "name", "coin"}, rows), len(rows), coin
}
