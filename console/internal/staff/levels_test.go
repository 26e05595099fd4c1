package staff_test

import (
	"archive/zip"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

const (
	levelsPath = packPath + "/content/levels.levels"
	cellMap    = `<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
		<tileset firstgid="1" name="rock" tilewidth="8" tileheight="8"/>
		<layer name="Ground" width="1" height="1"><data encoding="csv">1</data></layer></map>`
)

func TestEachStarterDesignGivesLevelsWithNoFault(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	for _, starter := range []string{"top-down", "platformer"} {
		apptest.Must(v.api.Authoring.CreatePack(t.Context(), &pb.CreatePackRequest{PackId: starter, Name: strings.Repeat("é", 60)}))(t)
		root := "/console/packs/" + starter
		v.get(root+"/levels/generate").want(http.StatusConflict, "The draft has no game design")
		v.get(root+"/content/levels.levels").submit("/begin", "starter", starter).want(http.StatusOK, "This adds 3 levels").
			send(http.MethodPost, root+"/levels/generate", url.Values{"seed": {"1"}}).want(http.StatusOK, "Generated 3 levels")
		if total := apptest.Must(v.api.Authoring.GetDraft(t.Context(), &pb.GetDraftRequest{PackId: starter}))(t).GetDraft().GetTotal(); total.GetErrors()+total.GetWarnings() > 0 {
			t.Errorf("%s has faults: %v", starter, total)
		}
		// A blank level has nothing but warnings.
		v.get(root+"/new/levels.levels").save().want(http.StatusOK, "1-4", "Saved to the draft.", "Pencil")
	}
}

func TestGeneratingExplainsABadSeed(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	v.send(http.MethodPost, packPath+"/levels/generate", url.Values{"seed": {"-1"}}).want(http.StatusUnprocessableEntity, "A seed is a whole number")
	v.get(packPath + "/levels/generate?level=none").want(http.StatusNotFound)
	v.get(packPath+"/levels/generate?seed=18446744073709551615").want(http.StatusOK, "This replaces 1-1, 1-2, 1-3, 1-4.")
	if n := v.draft().GetTotal().GetChanges(); n > 0 {
		t.Errorf("the draft has %d changes", n)
	}
}

func TestRepaintedTilesAreOneLineOfAReview(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	review := v.send(http.MethodPost, packPath+"/levels/generate", url.Values{"seed": {"77"}, "level": {"1-2"}}).get(publishPath).want(http.StatusOK, "1 change", "cells of x")
	if !strings.Contains(review.source, `aria-label="The live level"`) {
		t.Error("the level is not pictured")
	}
	if n := strings.Count(review.source, "focus=at%2Ftiles"); n != 1 {
		t.Errorf("%d lines are about tiles", n)
	}
	v.get(levelsPath+"/1-2?focus=at/tiles").want(http.StatusOK, "Pencil")
	v.get(levelsPath+"/1-2?focus=at/theme").want(http.StatusOK, "The rows, from the top.")
}

func TestLevelsAreExportedAsAZip(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_VIEWER)
	for query, want := range map[string]string{"format=phaser": "public/data/levels.json", "format=tmx&id=1-2": "*.tmx"} {
		data := v.get(packPath + "/levels/export?" + query).source
		files := apptest.Must(zip.NewReader(strings.NewReader(data), int64(len(data))))(t)
		if found := apptest.Must(fs.Glob(files, want))(t); len(found) != 1 {
			t.Errorf("%s has %v for %s", query, found, want)
		}
	}
	v.get("/console/packs/hollowmere/levels/export?format=tmj").want(http.StatusOK, "The draft has no game design")
}

func TestTheNPCDialogueIsLikeAnyCollection(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	const dialogue = packPath + "/content/levels.npc-dialogue"
	v.get(dialogue).save("at/CARTER/0", "Mind the <b>wheels</b>.").want(http.StatusOK, "Saved")
	v.get(publishPath).want(http.StatusOK, "NPC dialogue", "Mind the <b>wheels</b>.")
	v.get(packPath+"/search?q=npc+dia").want(http.StatusOK, "NPC dialogue")

	const sheet = packPath + "/sheets/levels.npc-dialogue"
	review := v.upload(sheet, "file", "lines.csv", strings.Replace(v.get(sheet+"/export").source, "wheels", "mule", 1))
	review.submit(sheet, "etag", review.reviewed()).want(http.StatusOK, "Imported 1 document")
	if !strings.Contains(v.get(packPath+"/translations/export?language=de").source, "Mind the <b>mule</b>.") {
		t.Error("the line is not offered for translation")
	}
	v.get(dialogue).save("do", "remove/CARTER").save("do", "remove/LAMPLIGHTER").save().want(http.StatusOK, "Saved to the draft", "for the 2 that have none")
}
