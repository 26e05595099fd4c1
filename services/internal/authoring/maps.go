package authoring

import (
	"context"
	"fmt"
	"maps"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/internal/tilemap"
	"github.com/waystone-games/waystone/services/internal/view"
)

const maxImportErrors = 500

func (s service) ImportLevels(ctx context.Context, req *pb.ImportLevelsRequest) (*pb.ImportLevelsResponse, error) {
	files := map[string][]byte{}
	for _, f := range req.GetFiles() {
		if _, twice := files[f.GetPath()]; twice {
			return nil, fault.Invalid("files", fmt.Sprintf("two have the path %q", f.GetPath()))
		}
		files[f.GetPath()] = f.GetData()
	}
	// The files are read before the pack is locked.
	project, err := tilemap.ReadUpload(files, tilemap.Selection{Path: req.GetPath(), Layers: req.GetLayers()})
	if err != nil {
		return nil, err
	}
	return change(ctx, s, req, func(ctx context.Context, tx *store.Tx, d *store.Draft) (*pb.ImportLevelsResponse, error) {
		reply, versions, err := s.importInto(d, project, tilemap.Mapping{Tiles: req.GetTiles(), Entities: req.GetEntities()})
		if err != nil {
			return nil, err
		}
		next := d.With(versions...)
		broken, err := newErrors(d, next, false)
		if err != nil {
			return nil, err
		}
		if reply.Diagnostics = view.Diagnostics(broken[:min(len(broken), maxImportErrors)]); req.GetValidateOnly() {
			for _, l := range reply.GetLevels() {
				if !l.GetLevel().GetReplaces() {
					l.Level.Key = ""
				}
			}
			return reply, nil
		}
		saved, err := tx.Save(ctx, d, next, "import")
		reply.ChangeId = saved.Change
		return reply, err
	})
}

// importInto returns the report, and the documents to save.
func (s service) importInto(d *store.Draft, project *tilemap.Project, mapping tilemap.Mapping) (_ *pb.ImportLevelsResponse, versions []store.Version, err error) {
	reply := new(pb.ImportLevelsResponse)
	var design *level.Design
	if len(d.In(level.Designs)) == 0 {
		design = level.NewDesign(project.Propose(mapping))
		proposal := pack.DocumentOf(designAddress, pack.Encode(level.Designs, design.GameDesign))
		versions, reply.DesignJson = []store.Version{{Address: designAddress, Next: proposal}}, string(proposal.JSON)
	} else if design, err = designOf(d); err != nil {
		return nil, nil, err
	}
	result, err := project.Match(design, mapping)
	if err != nil {
		return nil, nil, err
	}
	var trees []*jsontree.Node
	for _, l := range result.Levels {
		trees = append(trees, l.Document)
	}
	placed, made, err := s.placeLevels(d, trees)
	if err != nil {
		return nil, nil, err
	}
	for i, l := range result.Levels {
		reply.Levels = append(reply.Levels, importedView(l, made[i]))
	}
	reply.Tiles, reply.Entities = matchViews(result.Tiles), matchViews(result.Entities)
	return reply, append(versions, placed...), nil
}

func importedView(l tilemap.Imported, made *pb.MadeLevel) *pb.ImportedLevel {
	v := &pb.ImportedLevel{
		Level: made, Width: l.GetSize().GetWidth(), Height: l.GetSize().GetHeight(),
		ObjectCount: int32(l.Objects), SpawnCount: int32(len(l.GetSpawns())),
	}
	for _, layer := range l.Layers {
		v.Layers = append(v.Layers, &pb.MapLayer{Name: layer.Name, CellCount: int32(layer.Cells), Chosen: layer.Chosen})
	}
	for _, note := range l.Notes {
		v.Notes = append(v.Notes, &pb.MapNote{Code: note.Code, Message: note.String(), Count: int32(note.Count)})
	}
	return v
}

func matchViews(matches []*tilemap.Match) (views []*pb.MapMatch) {
	for _, m := range matches {
		views = append(views, &pb.MapMatch{Key: m.Key, Name: m.Name, Color: m.Color, Count: int32(m.Count), Id: m.ID, Defaulted: m.Defaulted})
	}
	return views
}

func (s service) ExportLevels(ctx context.Context, req *pb.ExportLevelsRequest) (*pb.ExportLevelsResponse, error) {
	d, err := s.store.Draft(ctx, req)
	if err != nil {
		return nil, err
	}
	if _, err := designOf(d); err != nil {
		return nil, err
	}
	found, err := d.CheckFor(level.Levels)
	if err != nil {
		return nil, err
	}
	files, err := tilemap.Game{Source: d.Source, Content: found.Content, Diagnostics: found.Errors()}.Export(req.GetFormat(), req.GetLevelIds())
	reply := new(pb.ExportLevelsResponse)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		reply.Files = append(reply.Files, &pb.MapFile{Path: name, Data: files[name]})
	}
	return reply, err
}
