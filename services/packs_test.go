package services_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

func TestAPackTravelsAsAZip(t *testing.T) {
	t.Parallel()
	here, there, ctx := apptest.New(t).Admin(t), apptest.New(t).Admin(t), t.Context()
	for _, template := range apptest.Must(here.Authoring.ListTemplates(ctx, &pb.ListTemplatesRequest{}))(t).GetTemplates() {
		if testing.Short() && template.GetId() != "lowtide" {
			continue // The others' goals take long to check.
		}
		id := "my-" + template.GetId()
		create := &pb.CreatePackRequest{PackId: id, Name: "Mine", Source: &pb.CreatePackRequest_Template{Template: template.GetId()}}
		apptest.Must(here.Authoring.CreatePack(ctx, create))(t)
		apptest.Refused(here.Authoring.CreatePack(ctx, create))(t, "ID_TAKEN")
		zip := apptest.Must(here.Authoring.ExportPack(ctx, &pb.ExportPackRequest{PackId: id}))(t).GetZip()

		apptest.Refused(there.Authoring.CreatePack(ctx, &pb.CreatePackRequest{PackId: id, Source: &pb.CreatePackRequest_Zip{Zip: zip[:len(zip)/2]}}))(t, "INVALID_REQUEST")
		made := apptest.Must(there.Authoring.CreatePack(ctx, &pb.CreatePackRequest{PackId: id, Source: &pb.CreatePackRequest_Zip{Zip: zip}}))(t)
		apptest.Must(there.Authoring.PublishDraft(ctx, &pb.PublishDraftRequest{PackId: id}))(t)
		again := apptest.Must(there.Authoring.ExportPack(ctx, &pb.ExportPackRequest{PackId: id, ReleaseNumber: 1}))(t).GetZip()
		if made.GetDraft().GetPackName() != "Mine" || !bytes.Equal(zip, again) {
			t.Errorf("%s arrived as %q, and left as other bytes: %t", id, made.GetDraft().GetPackName(), !bytes.Equal(zip, again))
		}
	}
}

// Whatever a rename missed would be an unknown reference.
func TestARenameRewritesEveryUse(t *testing.T) {
	t.Parallel()
	ada, ctx := author{apptest.New(t).Admin(t), t}, t.Context()
	ada.set("", "mods", "heavy-ash-weekend", "/patch", `{"realm/monsters": {"ash-rat": {"lootTable": "rat-hoard", "hp": 30}}}`)
	var uses int32
	for _, c := range schema.Content().Collections {
		page := apptest.Must(ada.Authoring.ListDocuments(ctx, &pb.ListDocumentsRequest{PackId: "emberfall", Collection: c.GetPath(), PageSize: 2}))(t)
		for _, doc := range page.GetDocuments() {
			if c.Single || slices.Contains(c.GetBuiltIn(), doc.GetId()) {
				continue
			}
			uses += apptest.Must(ada.Authoring.RenameDocument(ctx, &pb.RenameDocumentRequest{
				PackId: "emberfall", Collection: c.GetPath(), Key: doc.GetKey(), Etag: ada.get(c.GetPath(), doc.GetKey()).GetEtag(), Id: "new" + doc.GetId(),
			}))(t).GetUseCount()
		}
	}
	if found := apptest.Must(ada.Authoring.ValidateDraft(ctx, &pb.ValidateDraftRequest{PackId: "emberfall"}))(t).GetDiagnostics(); len(found) > 0 || uses < 100 {
		t.Errorf("rewriting %d uses left %v", uses, found)
	}
	if mod := ada.get("mods", "heavy-ash-weekend").GetJson(); !strings.Contains(mod, `"newash-rat":{"lootTable":"newrat-hoard"`) {
		t.Errorf("the mod is %s", mod)
	}
	apptest.Refused(ada.Authoring.RenameDocument(ctx, &pb.RenameDocumentRequest{
		PackId: "emberfall", Collection: monsters, Key: "ash-rat", Etag: ada.get(monsters, "ash-rat").GetEtag(), Id: "soot-crow",
	}))(t, "DOCUMENT_EXISTS")
}

func TestArtIsStoredOnceAndNeverReplacedByAccident(t *testing.T) {
	t.Parallel()
	ada, ctx := author{apptest.New(t).Admin(t), t}, t.Context()
	const svg = `<svg xmlns="http://www.w3.org/2000/svg"/>`
	upload := func(path, data string, replace bool) (*pb.UploadAssetResponse, error) {
		return ada.Authoring.UploadAsset(ctx, &pb.UploadAssetRequest{PackId: "emberfall", Path: path, Data: []byte(data), Replace: replace})
	}
	for _, path := range []string{"moth.png", "moth.html", "../moth.svg", "/moth.svg"} {
		apptest.Refused(upload(path, svg, false))(t, "INVALID_REQUEST")
	}
	apptest.Refused(upload("Monsters/Ash-Rat.svg", svg, false))(t, "DOCUMENT_EXISTS")
	moth, rat := apptest.Must(upload("moth.svg", svg, false))(t).GetAsset(), apptest.Must(upload("monsters/ash-rat.svg", svg, true))(t).GetAsset()
	if moth.GetUrl() != rat.GetUrl() || rat.GetUseCount() == 0 {
		t.Errorf("the same file is %v and %v", moth, rat)
	}
	ada.wantDifferences(&pb.ListDifferencesRequest{}, "monsters/ash-rat.svg: EDIT_CHANGED; moth.svg: EDIT_ADDED")
	for _, path := range []string{"moth.svg", "monsters/ash-rat.svg"} {
		apptest.Must(ada.Authoring.DeleteAsset(ctx, &pb.DeleteAssetRequest{PackId: "emberfall", Path: path, Revert: true}))(t)
	}
	ada.wantDifferences(&pb.ListDifferencesRequest{}, "")
}
