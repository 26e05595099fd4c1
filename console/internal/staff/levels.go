package staff

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/console/internal/staff/levels"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/levelfile"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/level"
)

// levelsPath is the address of something that is done with levels, such as "generate".
func (ws *workspace) levelsPath(page string) string { return ws.rootPath() + "/levels/" + page }

// inLevels reports whether the page's collection is one of the levels system's.
func (ws *workspace) inLevels() bool { return ws.collection.System == level.System.Name }

func (ws *workspace) atLevels() bool { return ws.collection.GetPath() == level.Levels }

func (ws *workspace) hasDesign() bool { return ws.draft.GetCollections()[level.Designs].GetSize() > 0 }

// design returns the draft's game design, with its NPCs' lines.
func (l *lookup) design() levels.Design {
	content := schema.Content()
	return levels.ReadDesign(l.Document(content.Collection(level.Designs), ""), l.Document(content.Collection(level.Dialogue), ""))
}

// allLevels returns the draft's levels in their order.
func (p pages) allLevels(ctx context.Context, ws *workspace) (all []*pb.Document, err error) {
	req := &pb.ListDocumentsRequest{PackId: ws.packID(), Draft: ws.draftName(), Collection: level.Levels, PageSize: largestPage}
	for {
		page, err := p.Authoring.ListDocuments(ctx, req)
		all = append(all, page.GetDocuments()...)
		if req.PageToken = page.GetNextPageToken(); req.GetPageToken() == "" {
			return all, err
		}
	}
}

// sampleLevels are shown beside the design and the dialogue.
const sampleLevels = 4

// loadLevelsPane fetches what levelsPane draws.
func (p pages) loadLevelsPane(r *http.Request, e *editor) error {
	if !e.inLevels() {
		return nil
	}
	if e.design = e.pack.design(); !e.collection.Single {
		return nil
	}
	if e.collection.GetPath() == level.Designs {
		// A design that is not live yet is compared with itself before this save.
		earlier := parsed(cmp.Or(e.stored.GetLiveJson(), r.PostFormValue("base")))
		e.repainted = repainting(levelfile.PaletteIDs(earlier), levelfile.PaletteIDs(e.current()))
	}
	page, err := p.Authoring.ListDocuments(r.Context(), &pb.ListDocumentsRequest{PackId: e.packID(), Draft: e.draftName(), Collection: level.Levels, PageSize: sampleLevels})
	e.samples = page.GetDocuments()
	return err
}

// repainting tells of the first tile to leave the place that levels name it by. Renaming one, or
// adding one at the end, moves none.
func repainting(was, now []string) string {
	for place, id := range was[:min(len(was), len(now))] {
		if other := now[place]; other != id && (slices.Contains(now, id) || slices.Contains(was, other)) {
			return fmt.Sprintf("Where a level had %s, it now has %s.", id, cmp.Or(other, "the new tile"))
		}
	}
	return ""
}

// blankLevel returns the JSON that a new level's form begins with.
func (p pages) blankLevel(ctx context.Context, e *editor) (string, error) {
	all, err := p.allLevels(ctx, e.workspace)
	for n := len(all) + 1; ; n++ {
		id := fmt.Sprint("1-", n)
		if !slices.ContainsFunc(all, func(d *pb.Document) bool { return d.GetId() == id }) {
			return string(parsed(e.pack.design().Blank(id, len(all))).Compact()), err
		}
	}
}

// beginLevels gives the draft a design, and goes on to generate levels by it.
func (p pages) beginLevels(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	design := levels.Starter(r.PostFormValue("starter"), ws.draft.GetPackName())
	if design == nil {
		return errNoSuchPage
	}
	_, err := p.Authoring.CreateDocument(r.Context(), &pb.CreateDocumentRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Collection: level.Designs, Json: string(design.Compact()), RequestId: web.RequestID(r),
	})
	if err != nil {
		return refused(w, r, ws.listPath(level.Levels), err)
	}
	return done(w, r, ws.levelsPath("generate"), web.Flash{Text: "The draft has a game design now, which is yours to change."})
}

// exportLevels sends the files for a game or an editor as one zip.
func (p pages) exportLevels(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	name := r.FormValue("format")
	reply, err := p.Authoring.ExportLevels(r.Context(), &pb.ExportLevelsRequest{
		PackId: ws.packID(), Draft: ws.draftName(), LevelIds: r.Form["id"],
		Format: pb.LevelFormat(pb.LevelFormat_value["LEVEL_FORMAT_"+strings.ToUpper(name)]),
	})
	if err != nil {
		return refused(w, r, ws.listPath(level.Levels), err)
	}
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for _, file := range reply.GetFiles() {
		entry, err := archive.Create(file.GetPath())
		if err != nil {
			return err
		}
		if _, err := entry.Write(file.GetData()); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	download(w, ws.packID()+"-levels-"+name+".zip", "application/zip", zipped.Bytes())
	return nil
}
