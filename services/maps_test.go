package services_test

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

// yardImport is a walled yard whose tileset comes with no folder, as from a browser.
func yardImport(packID string) *pb.ImportLevelsRequest {
	return &pb.ImportLevelsRequest{PackId: packID, Files: []*pb.MapFile{
		{Path: "stone.tsj", Data: []byte(`{"type":"tileset","name":"stone"}`)},
		{Path: "yard.tmx", Data: []byte(`<map orientation="orthogonal" width="4" height="3" tilewidth="8" tileheight="8">
			<tileset firstgid="1" source="../sets/stone.tsj"/>
			<layer name="walls"><data encoding="csv">1,1,1,1, 1,0,2,1, 1,1,1,2147483649</data></layer>
			<objectgroup><object type="Knight" x="9" y="9"/></objectgroup></map>`)},
	}}
}

func (a author) importLevels(req *pb.ImportLevelsRequest) *pb.ImportLevelsResponse {
	a.t.Helper()
	return apptest.Must(a.Authoring.ImportLevels(a.t.Context(), req))(a.t)
}

func TestAMapIsReviewedImportedAndUndone(t *testing.T) {
	t.Parallel()
	a := author{apptest.New(t).Staff(t, pb.Role_ROLE_EDITOR), t}
	req := yardImport("emberfall")
	req.ValidateOnly = true
	review := a.importLevels(req)
	yard := review.GetLevels()[0]
	if yard.GetWidth() != 4 || yard.GetLayers()[0].GetCellCount() != 11 || yard.GetObjectCount() != 1 || yard.GetSpawnCount() != 0 ||
		yard.GetNotes()[0].GetCode() != "flips" || yard.GetLevel().GetKey() != "" || review.GetChangeId() != "" || review.GetDesignJson() != "" {
		t.Errorf("the review is %v", review)
	}
	if tile := review.GetTiles()[0]; tile.GetKey() != "stone:0" || tile.GetCount() != 10 || !tile.GetDefaulted() || review.GetDiagnostics()[0].GetCode() != "player_count" {
		t.Errorf("the review is %v", review)
	}
	a.wantDifferences(&pb.ListDifferencesRequest{}, "")

	req.ValidateOnly, req.RequestId = false, "once"
	req.Tiles, req.Entities = map[string]string{"stone:1": "PATH"}, map[string]string{"Knight": "WANDERER"}
	first, again := a.importLevels(req), a.importLevels(req)
	if made := first.GetLevels()[0].GetLevel(); !proto.Equal(first, again) || len(first.GetDiagnostics()) > 0 || a.get("levels/levels", made.GetKey()).GetJson() == "" {
		t.Errorf("the replies are %v and %v", first, again)
	}
	a.wantDifferences(&pb.ListDifferencesRequest{}, "yard: EDIT_ADDED")
	apptest.Must(a.Authoring.UndoChange(t.Context(), &pb.UndoChangeRequest{PackId: "emberfall", ChangeId: first.GetChangeId()}))(t)
	a.wantDifferences(&pb.ListDifferencesRequest{}, "")
}

func TestAPackWithNoDesignIsGivenOneByAnImport(t *testing.T) {
	t.Parallel()
	a := author{apptest.New(t).Admin(t), t}
	apptest.Must(a.Authoring.CreatePack(t.Context(), &pb.CreatePackRequest{PackId: "yards"}))(t)
	export := &pb.ExportLevelsRequest{PackId: "yards", Format: pb.LevelFormat_LEVEL_FORMAT_PHASER}
	apptest.Refused(a.Authoring.ExportLevels(t.Context(), export))(t, "DESIGN_UNUSABLE")

	req := yardImport("yards")
	req.Entities = map[string]string{"Knight": "PLAYER"}
	if reply := a.importLevels(req); !strings.Contains(reply.GetDesignJson(), `"PLAYER"`) || len(reply.GetDiagnostics()) > 0 {
		t.Errorf("the reply is %v", reply)
	}
	if files := apptest.Must(a.Authoring.ExportLevels(t.Context(), export))(t).GetFiles(); len(files) != 4 || !strings.Contains(string(files[1].GetData()), `"yard.tmx"`) {
		t.Errorf("the files are %v", files)
	}
	apptest.Must(a.Authoring.PublishDraft(t.Context(), &pb.PublishDraftRequest{PackId: "yards"}))(t)
}

func TestAnExportedLevelTakesItsOwnPlace(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	viewer, editor := app.Staff(t, pb.Role_ROLE_VIEWER), author{app.Staff(t, pb.Role_ROLE_EDITOR), t}
	export := &pb.ExportLevelsRequest{PackId: "emberfall", Format: pb.LevelFormat_LEVEL_FORMAT_TMX}
	req := &pb.ImportLevelsRequest{PackId: "emberfall", Files: apptest.Must(viewer.Authoring.ExportLevels(t.Context(), export))(t).GetFiles()}
	apptest.Refused(viewer.Authoring.ImportLevels(t.Context(), req))(t, "NOT_ALLOWED")
	apptest.Refused(app.Player(t).Authoring.ExportLevels(t.Context(), export))(t, "NOT_ALLOWED")

	_, err := editor.Authoring.ImportLevels(t.Context(), req)
	if info := apptest.Info(err); info.GetReason() != "MAP_REFUSED" || info.GetMetadata()["cause"] != "several-maps" {
		t.Errorf("all the maps at once give %v", err)
	}
	// The files may be larger than any other edit.
	req.Path, req.Files = req.GetFiles()[0].GetPath(), append(req.Files, &pb.MapFile{Path: "art.png", Data: make([]byte, 13<<20)})
	if reply := editor.importLevels(req); !reply.GetLevels()[0].GetLevel().GetReplaces() || len(reply.GetDiagnostics()) > 0 {
		t.Errorf("the reply is %v", reply)
	}
	after := apptest.Must(viewer.Authoring.ExportLevels(t.Context(), export))(t).GetFiles()
	if len(after) != len(req.GetFiles())-1 || !proto.Equal(after[0], req.GetFiles()[0]) {
		t.Errorf("the export changed to %s", after[0].GetData())
	}
	export.LevelIds = []string{"nowhere"}
	apptest.Refused(viewer.Authoring.ExportLevels(t.Context(), export))(t, "LEVEL_NOT_FOUND")
}
