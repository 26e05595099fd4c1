package staff_test

import (
	"bytes"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/packtest"
	"github.com/waystone-games/waystone/internal/store"
)

func TestTwoEditorsLoseNothing(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	apart, mine := v.get(ratPath), v.get(ratPath)
	deleting := v.get(ratPath + "/delete")
	v.get(ratPath).save("at/hp", "20", "at/attack", "9")
	deleting.submit("/delete").want(http.StatusOK, "Nothing was done")

	apart.save("at/category", "pest").want(http.StatusOK, "changes that someone else made")
	clash := mine.save("at/hp", "30", "at/attack", "7", "at/armor", "4").want(http.StatusConflict, "Not saved", "hp Yours 30 Theirs 20", "attack Yours 7 Theirs 9")
	v.wantStored("ash-rat", "hp", "20", "armor", "null")

	v.get(ratPath).save("at/hp", "21")
	clash.save("do", "settle").want(http.StatusConflict, "Theirs 21").save("do", "settle", "settle/attack", "theirs").want(http.StatusOK, "Saved")
	v.wantStored("ash-rat", "hp", "30", "attack", "9", "armor", "4", "category", `"pest"`)
}

// An autosave leaves the controls as they are, so they lack what it merged.
func TestAutosaveKeepsWhatItMergedAndCanBeSentTwice(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	mine := v.get(ratPath)
	v.get(ratPath).save("at/attack", "9")
	mine.save("autosave", "on", "do", "auto", "at/hp", "3").want(http.StatusOK)
	mine.save("autosave", "on", "do", "auto", "at/hp", "3").want(http.StatusOK).save("autosave", "on", "do", "auto", "at/hp", "30").want(http.StatusOK)
	v.wantStored("ash-rat", "hp", "30", "attack", "9")
}

func TestEditOfARemovedDocumentCanBeKept(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	mine := v.get(ratPath)
	v.get(ratPath + "/delete").submit("/delete")
	refused := mine.save("at/hp", "30")
	saved := refused.want(refused.status, "Someone removed this monster").submit("/new/realm.monsters").want(http.StatusOK, "Saved")
	v.wantStored(filepath.Base(saved.url.Path), "id", `"ash-rat"`, "hp", "30")
}

func TestPublishTakesOnlyWhatWasReviewed(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_PUBLISHER)
	v.get(ratPath).save("at/hp", "20")
	reviewed := v.get(publishPath)
	v.get(ratPath).save("at/attack", "9")
	reviewed.submit("/publish", "note", "Tougher rats").want(http.StatusConflict, "Not published", "attack 2 → 9", "Tougher rats").
		submit("/publish").want(http.StatusOK, "Release 2 is live")
}

func TestConflictWithLiveIsSettledByChoice(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_PUBLISHER)
	v.get(ratPath).save("at/hp", "20", "at/attack", "9")

	const monsters = "realm/monsters.json"
	files, dir := packtest.Packs()["emberfall"], t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	changed := bytes.Replace(apptest.Must(fs.ReadFile(files, monsters))(t), []byte(`"hp": 12,`), []byte(`"hp": 14,`), 1)
	changed = bytes.Replace(changed, []byte(`"attack": 2,`), []byte(`"attack": 3, "armor": 1,`), 1)
	if err := os.WriteFile(filepath.Join(dir, monsters), changed, 0o600); err != nil {
		t.Fatal(err)
	}
	apptest.Must(v.app.Store.Import(t.Context(), pack.ReadDir(dir), store.ImportMerge))(t)

	v.get(publishPath).want(http.StatusOK, "Settle each conflict")
	v.get(ratPath).save().want(http.StatusOK, "The live version changed", "hp This draft 20 Live 14", "attack This draft 9 Live 3").
		save("do", "overwrite", "overwrite/attack", "theirs")
	v.get(publishPath).submit("/publish").want(http.StatusOK, "Release 3 is live")
	v.wantStored("ash-rat", "hp", "20", "attack", "3", "armor", "1")
}
