package staff_test

import (
	"net/http"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack/sheet"
)

const monstersSheet, translationsPath = packPath + "/sheets/realm.monsters", packPath + "/translations"

// reviewed returns what a review's Apply button sends.
func (p *page) reviewed() string {
	p.t.Helper()
	for n := range p.root.Descendants() {
		if attribute(n, "id") == "apply" {
			return attribute(n, "value")
		}
	}
	p.t.Fatalf("%s has nothing to apply", p.url)
	return ""
}

func (p *page) apply() *page {
	p.t.Helper()
	return p.save("etag", p.reviewed())
}

func importing(path, file string) deed {
	return func(admin *visitor) func(*visitor) {
		review := admin.upload(path, "file", "sheet.csv", file)
		return sending(review, path, "etag", review.reviewed())
	}
}

func TestASheetIsImportedAroundAColleaguesEdit(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	edited := strings.Replace(v.get(monstersSheet+"/export").source, "ash-rat.svg,12,2,", "ash-rat.svg,15,3,", 1)
	review := v.upload(monstersSheet, "file", "<b>.csv", edited).want(http.StatusOK, "<b>.csv", "1 changed, 0 added", "hp 12 → 15")

	apptest.Must(v.api.Authoring.PatchDocuments(t.Context(), &pb.PatchDocumentsRequest{PackId: "emberfall", Patches: []*pb.DocumentPatch{
		{Collection: "realm/monsters", Key: "ash-rat", Values: []*pb.FieldValue{{Pointer: "/hp", Json: "14"}}},
	}}))(t)
	applied := review.apply().want(http.StatusConflict, "The draft changed after your review", "Row 2, column E (hp)").
		save("resolution", "SHEET_RESOLUTION_KEEP_DRAFT").want(http.StatusOK, "attack 2 → 3").
		apply().want(http.StatusOK, "Imported 1 document.")
	v.wantStored("ash-rat", "hp", "14", "attack", "3")
	applied.submit("/undo").want(http.StatusOK, "Undone.")
	v.wantStored("ash-rat", "hp", "14", "attack", "2")
}

func TestABadSheetSaysWhatToDo(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	for file, want := range map[string]string{
		"id,hp\nash-rat,<i>":                  "Row 2, column B (hp) “<i>” is not a number",
		"PK\x03\x04":                          "save the sheet as CSV UTF-8",
		"":                                    "the file is empty",
		strings.Repeat("a", sheet.MaxBytes+1): "larger than 8 MiB",
	} {
		v.upload(monstersSheet, "file", "sheet.csv", file).want(http.StatusUnprocessableEntity, want)
	}
	v.send(http.MethodPost, monstersSheet, nil).want(http.StatusUnprocessableEntity, "Choose a file first.")
	member(t, v.app, pb.Role_ROLE_VIEWER).upload(monstersSheet, "file", "sheet.csv", "id,hp\nash-rat,1").want(http.StatusOK, "Importing takes an editor")
	v.wantStored("ash-rat", "hp", "12")
}

func TestALanguageIsStartedAndFilledIn(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	v.get("/console/packs/lowtide/translations").want(http.StatusOK, "Nothing is translated yet.")
	v.get(translationsPath+"?language=German").want(http.StatusUnprocessableEntity, "such as de or pt-BR")
	v.get(translationsPath+"?language=en").want(http.StatusUnprocessableEntity, "The pack is written in English.")
	const missing = translationsPath + "?language=fr&in=realm/monsters"
	v.get(missing).want(http.StatusOK, "French", "Ash Rat › name")

	filled := strings.Replace(v.get(translationsPath+"/export?language=fr&texts=missing").source, ",Ash Rat,,", ",Ash Rat,Rat des cendres,", 1)
	v.upload(translationsPath+"/import", "file", "fr.csv", filled).want(http.StatusOK, "1 new translation in French").apply().want(http.StatusOK, "French 1 of")
	v.wantStored("ash-rat", "name", `{"en":"Ash Rat","fr":"Rat des cendres"}`)
	if strings.Contains(v.get(missing).source, "Ash Rat › name") {
		t.Error("a translated text is listed as missing")
	}
}
