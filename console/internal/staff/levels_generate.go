package staff

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/waystone-games/waystone/console/internal/staff/levels"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// A generation is the page that shows what a seed would make, and puts that in the draft.
type generation struct {
	*workspace
	// seed is as it was typed.
	seed string
	// only is the one level to make anew, or nil.
	only    *pb.Document
	held    []*pb.Document
	design  levels.Design
	made    []*pb.MadeLevel
	refusal web.Refusal
}

func (p pages) generateLevels(w http.ResponseWriter, r *http.Request, ws *workspace) (err error) {
	g := generation{workspace: ws, seed: cmp.Or(strings.TrimSpace(r.FormValue("seed")), "1")}
	req := &pb.GenerateLevelsRequest{PackId: ws.packID(), Draft: ws.draftName(), ValidateOnly: r.Method != http.MethodPost, RequestId: web.RequestID(r)}
	if g.held, err = p.allLevels(r.Context(), ws); err != nil {
		return err
	}
	if key := r.FormValue("level"); key != "" {
		place := slices.IndexFunc(g.held, func(d *pb.Document) bool { return d.GetKey() == key })
		if place < 0 {
			return errNoSuchPage
		}
		g.only, req.Number = g.held[place], int32(place+1)
	}
	if req.Seed, err = strconv.ParseUint(g.seed, 10, 64); err != nil {
		g.refusal = web.Refusal{Status: http.StatusUnprocessableEntity, Message: "a seed is a whole number from 0 to 18446744073709551615"}
		return p.show(w, r, ws, g.refusal.Status, generatePage(g))
	}
	reply, err := p.Authoring.GenerateLevels(r.Context(), req)
	switch g.made, g.refusal = reply.GetLevels(), web.RefusalOf(err); {
	case err != nil && !isAuthorsDoing(err):
		return err
	case err == nil && !req.GetValidateOnly():
		said := "Generated " + words.Count(len(g.made), "level") + " from the seed " + g.seed + "."
		return done(w, r, g.backPath(), web.Flash{Text: said, Change: reply.GetChangeId()})
	}
	lookup, err := p.newLookup(r.Context(), ws)
	if err != nil {
		return err
	}
	if g.design = lookup.design(); lookup.failure != nil {
		return lookup.failure
	}
	return p.show(w, r, ws, cmp.Or(g.refusal.Status, http.StatusOK), generatePage(g))
}

func (g generation) backPath() string {
	if g.only != nil {
		return g.documentPath(g.only)
	}
	return g.listPath(level.Levels)
}

// anotherPath is the page for the next seed. Seeds that follow each other give unlike levels.
func (g generation) anotherPath() string {
	seed, _ := strconv.ParseUint(g.seed, 10, 64) // After what is no seed comes 1.
	query := url.Values{"seed": {strconv.FormatUint(seed+1, 10)}}
	if g.only != nil {
		query.Set("level", g.only.GetKey())
	}
	return g.levelsPath("generate") + "?" + query.Encode()
}

// replaced returns the level that one would take the place of, or nil.
func (g generation) replaced(made *pb.MadeLevel) *jsontree.Node {
	if i := slices.IndexFunc(g.held, func(d *pb.Document) bool { return d.GetKey() == made.GetKey() }); i >= 0 && made.GetReplaces() {
		return parsed(g.held[i].GetJson())
	}
	return nil
}

// outcome says what putting some levels in the draft would do.
func outcome(made []*pb.MadeLevel) string {
	const mostNamed = 8
	var replaced []string
	for _, l := range made {
		if l.GetReplaces() {
			replaced = append(replaced, l.GetId())
		}
	}
	adds, names := words.Count(len(made)-len(replaced), "level"), strings.Join(replaced, ", ")
	if len(replaced) > mostNamed {
		names = words.Count(len(replaced), "level")
	}
	switch len(replaced) {
	case 0:
		return "This adds " + adds + " to the draft."
	case len(made):
		return "This replaces " + names + "."
	default:
		return "This replaces " + names + ", and adds " + adds + "."
	}
}
