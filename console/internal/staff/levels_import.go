package staff

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/console/internal/staff/levels"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const (
	// A menu that matches something posts under a prefix and its key, and "" leaves it to the importer.
	tilePrefix, objectPrefix = "tile/", "object/"
	// dropped is the choice for an object that is not wanted. No entity has that id.
	dropped = "-"
	// mostMatches of each kind get a menu, since a form with files may have only 1,000 parts.
	mostMatches = 250
)

// A mapImport is the page that takes a map, shows what it would become, and puts that in the draft.
// Each request carries the files, so the server keeps nothing between the steps.
type mapImport struct {
	*workspace
	// posted holds the author's choices.
	posted url.Values
	design levels.Design
	// report is nil until there is one.
	report  *pb.ImportLevelsResponse
	refusal web.Refusal
}

func (p pages) importMap(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	in := mapImport{workspace: ws, posted: r.PostForm}
	if r.Method != http.MethodPost {
		return p.show(w, r, ws, http.StatusOK, mapImportPage(in))
	}
	uploads, err := web.Uploads(r, "files")
	if err != nil {
		return err
	}
	if len(uploads) == 0 {
		in.refusal = web.Refusal{Status: http.StatusUnprocessableEntity, Message: "choose a map first"}
		return p.show(w, r, ws, in.refusal.Status, mapImportPage(in))
	}
	in.report, err = p.sendMap(r, in.request(uploads))
	switch in.refusal = web.RefusalOf(err); {
	case err != nil && !isAuthorsDoing(err):
		return err
	case err == nil && r.PostForm.Has("apply"):
		return done(w, r, ws.listPath(level.Levels), web.Flash{Text: in.result(), Change: in.report.GetChangeId()})
	}
	lookup, err := p.newLookup(r.Context(), ws)
	if err != nil {
		return err
	}
	if in.design = lookup.design(); in.report.GetDesignJson() != "" {
		in.design = levels.ReadDesign(parsed(in.report.GetDesignJson()), nil)
	}
	if lookup.failure != nil {
		return lookup.failure
	}
	return p.show(w, r, ws, cmp.Or(in.refusal.Status, http.StatusOK), mapImportPage(in))
}

func (in mapImport) request(uploads []web.Upload) *pb.ImportLevelsRequest {
	req := &pb.ImportLevelsRequest{
		PackId: in.packID(), Draft: in.draftName(), Path: strings.TrimSpace(in.posted.Get("path")), Layers: in.layers(),
		Tiles: map[string]string{}, Entities: map[string]string{}, ValidateOnly: true,
	}
	for _, file := range uploads {
		req.Files = append(req.Files, &pb.MapFile{Path: file.Name, Data: file.Data})
	}
	for name := range in.posted {
		id := in.posted.Get(name)
		if key, ok := strings.CutPrefix(name, tilePrefix); ok && id != "" {
			req.Tiles[key] = id
		} else if key, ok := strings.CutPrefix(name, objectPrefix); ok && id != "" {
			req.Entities[key] = strings.TrimPrefix(id, dropped)
		}
	}
	return req
}

// sendMap reviews or applies an import. Only a report can say which tiles are left for the menu that takes the rest.
func (p pages) sendMap(r *http.Request, req *pb.ImportLevelsRequest) (*pb.ImportLevelsResponse, error) {
	if rest := r.PostFormValue("rest"); rest != "" {
		report, err := p.Authoring.ImportLevels(r.Context(), req)
		if err != nil {
			return nil, err
		}
		for _, tile := range report.GetTiles() {
			if tile.GetDefaulted() {
				req.Tiles[tile.GetKey()] = rest
			}
		}
	}
	if r.PostForm.Has("apply") {
		req.ValidateOnly, req.RequestId = false, web.RequestID(r)
	}
	return p.Authoring.ImportLevels(r.Context(), req)
}

// layers returns none while the author has kept to the importer's choice, which a name cannot
// always stand for: a hidden layer may have the name of a visible one.
func (in mapImport) layers() []string {
	if in.posted.Get("usual") == fmt.Sprintf("%q", in.posted["layer"]) {
		return nil
	}
	return in.posted["layer"]
}

// usualLayers names the importer's choice, for layers to know it again.
func (in mapImport) usualLayers() string {
	if len(in.layers()) > 0 {
		return in.posted.Get("usual")
	}
	var names []string
	for _, layer := range in.allLayers() {
		if layer.GetChosen() {
			names = append(names, layer.GetName())
		}
	}
	return fmt.Sprintf("%q", names)
}

// allLayers sums the layers of every level, by name.
func (in mapImport) allLayers() (all []*pb.MapLayer) {
	named := map[string]*pb.MapLayer{}
	for _, l := range in.report.GetLevels() {
		for _, layer := range l.GetLayers() {
			sum := named[layer.GetName()]
			if sum == nil {
				sum = &pb.MapLayer{Name: layer.GetName()}
				named[sum.GetName()], all = sum, append(all, sum)
			}
			sum.CellCount, sum.Chosen = sum.GetCellCount()+layer.GetCellCount(), sum.GetChosen() || layer.GetChosen()
		}
	}
	return all
}

// choices returns what was posted for the menus and boxes, so that a refusal does not lose it.
func (in mapImport) choices() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(in.posted)), func(name string) bool {
		return !strings.HasPrefix(name, tilePrefix) && !strings.HasPrefix(name, objectPrefix) && name != "rest"
	})
}

func (in mapImport) made() (made []*pb.MadeLevel) {
	for _, l := range in.report.GetLevels() {
		made = append(made, l.GetLevel())
	}
	return made
}

func (in mapImport) result() string {
	said := "Imported " + words.Count(len(in.made()), "level")
	if n := len(in.report.GetDiagnostics()); n > 0 {
		said += ", with " + words.Count(n, "new error")
	}
	return said + "."
}

// detail is lower where there are many levels, to keep the page small.
func (in mapImport) detail() int {
	if len(in.report.GetLevels()) == 1 {
		return levels.Whole
	}
	return levels.Card
}

func (in mapImport) tileNamed(id string) levels.Tile {
	if i := slices.IndexFunc(in.design.Tiles, func(t levels.Tile) bool { return t.ID == id }); i >= 0 {
		return in.design.Tiles[i]
	}
	return levels.Tile{Color: "none"}
}
