package staff

import (
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const solverPage = "/solver"

func (ws *workspace) solverPath() string { return ws.rootPath() + solverPage }

func (ws *workspace) hasStory() bool {
	return ws.draft.GetCollections()[sceneCollection].GetSize() > 0
}

func (p pages) showSolver(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	return p.show(w, r, ws, http.StatusOK, findingsPage(ws, nil))
}

func (p pages) solve(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	return p.runSolver(w, r, ws, func(found *pb.ValidateDraftResponse) templ.Component { return findingsPage(ws, found) })
}

// runSolver answers with a page that is made of the solver's findings.
func (p pages) runSolver(w http.ResponseWriter, r *http.Request, ws *workspace, page func(*pb.ValidateDraftResponse) templ.Component) error {
	return p.runJob(w, r, ws, func(tell func(jobNews)) (templ.Component, error) {
		stream, err := p.Authoring.SolveDraft(r.Context(), &pb.SolveDraftRequest{PackId: ws.packID(), Draft: ws.draftName()})
		solved, err := follow(stream, err, tell, solverNews)
		return page(solved.GetResult()), err
	})
}

func solverNews(message *pb.SolveDraftResponse) (jobNews, bool) {
	doing := "Waiting for its turn…"
	if n := message.GetStates(); n > 0 {
		doing = words.Count(n, "state") + " so far…"
	}
	return jobNews{Doing: doing}, message.GetResult() == nil
}

// verdictOf words a proof, and gives the class of its notice.
func verdictOf(proof *pb.StoryProof) (headline, detail, tone string) {
	states, endings := words.Count(proof.GetStates(), "state"), words.Count(len(proof.GetEndings()), "ending")
	switch verdict := proof.GetVerdict(); {
	case proof.GetRunaway() != nil:
		return "A move never finishes.", "The solver saw " + states + " and " + endings + ".", "bad"
	case verdict == pb.Verdict_VERDICT_UNSOLVABLE:
		return "Unsolvable.", "No ending is among the story's " + states + ".", "bad"
	case verdict == pb.Verdict_VERDICT_INCONCLUSIVE:
		return "Inconclusive.", "The solver hit its limit at " + states + ", with " + endings + " found. There may be dead ends.", "warn"
	case proof.GetDeadEnds() > 0:
		return "Solved, with dead ends.", states + ", " + endings + " and " + words.Count(proof.GetDeadEnds(), "dead end") + ".", "warn"
	default:
		return "Solved.", states + ", " + endings + " and no dead ends.", "added"
	}
}

// A way is a walkthrough as the page lists it.
type way struct {
	*pb.Walkthrough
	id, title string
	// blamed is the index of the move at fault, or -1, and blame says what it did.
	blamed int
	blame  string
}

// waysOf puts what went wrong first.
func waysOf(proof *pb.StoryProof) (ways []way) {
	faulty := func(w *pb.Walkthrough, id, title, blame string) {
		if w == nil {
			return
		}
		blamed := len(w.GetMoves()) - 1
		for blamed >= 0 && w.GetMoves()[blamed].GetAdvanceCutscene() != nil {
			blamed--
		}
		ways = append(ways, way{w, id, title, blamed, blame})
	}
	faulty(proof.GetRunaway(), "runaway", "The way to a move that never finishes", "Never finishes")
	faulty(proof.GetDeadEnd(), "dead-end", "The shortest way into a dead end", "Loses the game")
	for _, w := range proof.GetEndings() {
		ways = append(ways, way{w, "ending-" + w.GetEndingId(), "The ending “" + w.GetEndingId() + "”", -1, ""})
	}
	return ways
}

// A gap is some things of one kind that no state has. Each begins with the id of a document of the collection, if there is one.
type gap struct {
	title, collection string
	names             []string
}

func gapsOf(proof *pb.StoryProof) []gap {
	return slices.DeleteFunc([]gap{
		{"Endings never reached", "", proof.GetUnreachedEndingIds()},
		{"Scenes never reached", sceneCollection, proof.GetUnreachedSceneIds()},
		{"Exits never opened", sceneCollection, proof.GetUnopenedExits()},
		{"Items never held", "scenes/items", proof.GetUnheldItemIds()},
		{"Flags never set", "scenes/flags", proof.GetUnsetFlagIds()},
		{"Choices never offered", "scenes/dialogs", proof.GetUnofferedChoices()},
	}, func(g gap) bool { return len(g.names) == 0 })
}

func (g gap) link(ws *workspace, name string) string {
	id, _, _ := strings.Cut(name, "/")
	return ws.documentPath(&pb.Diagnostic{Collection: g.collection, Key: id})
}

// storyErrors returns what the solver has against publishing or, if it did not run, what kept it from that.
func storyErrors(found *pb.ValidateDraftResponse) []*pb.Diagnostic {
	return slices.DeleteFunc(slices.Clone(found.GetDiagnostics()), isWarning)
}
