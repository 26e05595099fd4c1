package staff

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/console/internal/staff/levels"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/level"
)

func drawLevel(e *editor) templ.Component {
	setting := levels.Setting{ReadOnly: !e.isEditable(), Design: e.listPath(level.Designs), Sought: e.part}
	e.part = "" // The board shows it, and no control does.
	return levels.Painter(e.design, setting)
}

// paneLabel names the first tab beside a document.
func (e *editor) paneLabel() string {
	if e.atLevels() && e.custom() != nil {
		return "Findings"
	}
	return "Preview"
}

// paintedAt returns a pointer if the painter has the means to change its value.
func paintedAt(_ *jsontree.Node, pointer string) string {
	if steps := jsontree.Steps(pointer); len(steps) > 0 && slices.Contains([]string{"size", "tiles", "spawns", "goal"}, steps[0]) {
		return pointer
	}
	return ""
}

// surveyLevel answers the painter with what the rules make of a level, which need not be saved.
func (p pages) surveyLevel(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	reply, err := p.Authoring.SurveyLevel(r.Context(), &pb.SurveyLevelRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Key: r.PostFormValue("key"), Json: r.PostFormValue("json"),
	})
	if refusal := web.RefusalOf(err); err == nil {
		p.Render(w, r, http.StatusOK, findingList(ws, reply.GetSurvey()))
	} else if isAuthorsDoing(err) {
		p.Render(w, r, http.StatusOK, unsurveyed(ws, refusal))
		return nil
	}
	return err
}

// worstFirst returns as many findings as a page lists.
func worstFirst(findings []*pb.LevelFinding) []*pb.LevelFinding {
	slices.SortStableFunc(findings, func(a, b *pb.LevelFinding) int {
		return int(a.GetDiagnostic().GetSeverity() - b.GetDiagnostic().GetSeverity())
	})
	return findings[:min(len(findings), mostProblems)]
}

// levelName begins a finding's message, and goes without saying on the level's own page.
var levelName = regexp.MustCompile(`^level "(\\.|[^"\\])*": `)

// findingAdvice speaks of the painter's tools, where a finding's own help speaks of files.
func findingAdvice(d *pb.Diagnostic) string {
	if d.GetCode() == "goal_missing" {
		return "choose Goal, and click a cell or a spawn"
	}
	return d.GetHelp()
}

// wholeLevelRules are mended on the board, though at no one cell, so their findings lead nowhere.
var wholeLevelRules = []string{"size_hint", "player_count", "enemy_count", "platforms", "goal_missing"}

// formPath leads to a finding's value in the form, where anything can be corrected.
func (ws *workspace) formPath(d *pb.Diagnostic) string {
	return ws.documentPath(d) + "?" + url.Values{"view": {formView}, "focus": {form.ID(d.GetPointer())}}.Encode()
}

func cellsOf(f *pb.LevelFinding) []map[string]int32 {
	cells := make([]map[string]int32, len(f.GetCells()))
	for i, c := range f.GetCells() {
		cells[i] = map[string]int32{"x": c.GetX(), "y": c.GetY()}
	}
	return cells
}
