package staff_test

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

// upload posts a file. Typed alternates the names and values of other inputs.
func (v *visitor) upload(path, field, name, data string, typed ...string) *page {
	v.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(typed); i += 2 {
		apptest.Must(0, form.WriteField(typed[i], typed[i+1]))(v.t)
	}
	apptest.Must(io.WriteString(apptest.Must(form.CreateFormFile(field, name))(v.t), data))(v.t)
	apptest.Must(0, form.Close())(v.t)
	return v.request(http.MethodPost, path, form.FormDataContentType(), &body)
}

func TestAPackIsMadeFromNothingOrFromAnExport(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_PUBLISHER)
	blank := v.get("/console/packs")
	blank.submit("/packs", "name", "霧", "source", ".nothing").want(http.StatusUnprocessableEntity, "An ID has up to 64")
	blank.submit("/packs", "name", "Vallée Grise!", "source", ".nothing").want(http.StatusOK, "Not published yet", "Begin with any collection")
	v.get("/console/packs/vallee-grise/new/realm.monsters").save("at/id", "moth")
	v.get("/console/packs/vallee-grise/problems").want(http.StatusOK, "Add the realm settings")

	v.upload("/console/packs", "zip", "a.zip", "not a zip", "name", "Copy").want(http.StatusUnprocessableEntity, "zip")
	v.upload("/console/packs", "zip", "a.zip", v.get(packPath+"/export?release=1").source, "name", "Copy").want(http.StatusOK, "Created.")
	v.get("/console/packs/copy/publish").submit("/publish").want(http.StatusOK, "Release 1 is live.")
	v.get("/console").want(http.StatusOK, "Vallée Grise!", "Copy")
}

func TestADraftIsScheduledPublishedComparedAndRolledBack(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_PUBLISHER)
	const winter = packPath + "~winter-event"
	v.get(packPath+"/drafts").submit("/drafts", "name", "Winter event").want(http.StatusOK, "You are in the draft winter-event")
	v.get(winter+"/content/realm.monsters/ash-rat").save("at/hp", "15")
	v.wantStored("ash-rat", "hp", "12")

	review := v.get(winter+"/publish").want(http.StatusOK, "Ash Rat Monster Changed hp 12 → 15")
	review.submit("/publish", "when", "later").want(http.StatusUnprocessableEntity, "Choose the day")
	review.submit("/publish", "when", "later", "at", "2020-01-01T00:00").want(http.StatusUnprocessableEntity, "must be in the future")
	scheduled := review.submit("/publish", "when", "later", "at", "2030-03-08T19:00", "instant", "2030-03-08T18:00:00.000Z").
		want(http.StatusOK, "8 Mar 2030, 18:00 UTC 1 edit in winter-event")
	if locked := v.get(winter).want(http.StatusOK, "is locked until then"); strings.Contains(locked.source, "live on<time") {
		t.Error("the time runs into the word before it")
	}
	scheduled.submit("/unschedule").want(http.StatusOK, "Cancelled.").submit("/publish").want(http.StatusOK, "Release 2 is live.")
	v.get(packPath+"/compare?from=1&to=2").want(http.StatusOK, "hp 12 → 15")

	stale := v.get(packPath+"/rollback?to=1").want(http.StatusOK, "hp 15 → 12")
	v.get(ratPath).save("at/attack", "3")
	v.get(publishPath).submit("/publish")
	stale.submit("to=1").want(http.StatusOK, "Another release has gone live since", "attack 3 → 2").submit("to=1").want(http.StatusOK, "Release 1 is live again.")
	v.wantStored("ash-rat", "hp", "12", "attack", "2")
	v.get(winter+"/drafts").submit("/discard").want(http.StatusOK, "Discarded.")
	v.get(winter).want(http.StatusNotFound)
}

func TestArtIsUploadedReplacedAndReverted(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	const svg, rat = `<svg xmlns="http://www.w3.org/2000/svg"/>`, packPath + "/picture?path=monsters%2Fash-rat.svg"
	v.upload(packPath+"/art", "pictures", "moth.svg", svg, "folder", "/monsters/").want(http.StatusOK, "1 picture uploaded.", "moth.svg 0 uses Added")
	v.upload(packPath+"/art", "pictures", "ash-rat.svg", svg, "folder", "monsters").want(http.StatusOK, "0 pictures uploaded. ash-rat.svg: Another picture")
	v.upload(rat, "picture", "any.svg", svg, "do", "replace").want(http.StatusOK, "Replaced.", "Used by Ash Rat").
		submit(".svg", "do", "remove").want(http.StatusOK, "The draft has no such picture").
		submit(".svg", "do", "revert").want(http.StatusOK, "Reverted")
	v.get(publishPath).want(http.StatusOK, "1 change", "monsters/moth.svg Picture Added")

	v.get(packPath+"/drafts").submit("/drafts", "name", "other")
	v.upload(packPath+"~other/art", "pictures", "moth.svg", svg+" ", "folder", "monsters")
	member(t, v.app, pb.Role_ROLE_PUBLISHER).get(publishPath).submit("/publish")
	v.get(packPath+"~other/problems").want(http.StatusOK, "Picture monsters/moth.svg edit-conflict")
}
