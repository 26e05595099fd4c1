package staff

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// mostProblems is how many a page lists.
const mostProblems = 200

// diagnose returns what is wrong with the draft, errors first. It leaves out the solver, for which no page waits.
func (p pages) diagnose(r *http.Request, ws *workspace) ([]*pb.Diagnostic, error) {
	checked, err := p.Authoring.ValidateDraft(r.Context(), &pb.ValidateDraftRequest{PackId: ws.packID(), Draft: ws.draftName(), SkipSolver: true})
	return errorsFirst(checked.GetDiagnostics()), err
}

func errorsFirst(diagnostics []*pb.Diagnostic) []*pb.Diagnostic {
	slices.SortStableFunc(diagnostics, func(a, b *pb.Diagnostic) int { return cmp.Compare(a.GetSeverity(), b.GetSeverity()) })
	return diagnostics
}

func (p pages) problems(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	diagnostics, err := p.diagnose(r, ws)
	if err != nil {
		return err
	}
	return p.show(w, r, ws, http.StatusOK, problemsPage(ws, diagnostics))
}

// advice says how to correct a problem here, where its own help is for someone who edits files.
func advice(d *pb.Diagnostic) string {
	switch d.GetCode() {
	case "no-system":
		return "add a document to any of a system's collections, which Overview lists"
	case "missing-file":
		return "its system cannot be played without one"
	default:
		return d.GetHelp()
	}
}

// place names where in a pack a diagnostic is, and the page where it can be corrected.
func (ws *workspace) place(d *pb.Diagnostic) (name, link string) {
	switch c := schema.Content().Collection(d.GetCollection()); {
	case d.GetCollection() == pack.Assets && d.GetKey() != "":
		return words.Capital(assetNoun(d.GetKey())) + " " + d.GetKey(), ws.picturePath(d.GetKey())
	case c == nil:
		return "The pack", ws.rootPath()
	case d.GetKey() == "" && c.Single && ws.counts(c).GetSize() == 0:
		return "Add the " + strings.TrimSpace(c.System+" "+strings.TrimPrefix(c.GetNoun(), c.System+" ")), ws.newPath(c.GetPath())
	case d.GetKey() == "" && ws.counts(c).GetSize() == 0:
		return "Add the first " + c.GetNoun(), ws.newPath(c.GetPath())
	case d.GetKey() == "":
		return collectionLabel(c), ws.listPath(c.GetPath())
	case c.Single:
		name = collectionLabel(c)
	default:
		name = kindOf(c.GetPath()) + " " + d.GetKey()
	}
	if d.GetPointer() != "" {
		name += " › " + diff.FieldAt(d.GetPointer())
	}
	return name, ws.fieldPath(d, d.GetPointer())
}
