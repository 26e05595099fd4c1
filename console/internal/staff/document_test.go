package staff_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/packtest"
)

func TestOpeningAndSavingEveryDocumentChangesNothing(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	for id, files := range packtest.Packs() {
		etag := func() string {
			return apptest.Must(v.api.Authoring.GetDraft(t.Context(), &pb.GetDraftRequest{PackId: id}))(t).GetDraft().GetEtag()
		}
		before := etag()
		tried := map[string]int{}
		for _, doc := range pack.Read(files).Documents {
			if tried[doc.Collection]++; testing.Short() && tried[doc.Collection] > 1 {
				continue
			}
			v.get("/console/packs/"+id+"/content/"+strings.ReplaceAll(doc.Collection, "/", ".")+"/"+doc.Key).save("autosave", "on", "do", "auto").want(http.StatusOK, "Saved")
		}
		if etag() != before {
			t.Errorf("the draft of %s has changed: %v", id, apptest.Must(v.api.Authoring.ListDifferences(t.Context(), &pb.ListDifferencesRequest{PackId: id}))(t))
		}
	}
}

func TestAnIDChangesOnlyThroughRename(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	v.get(ratPath+"/uses").want(http.StatusOK, "encounter › monsters 1")
	v.get(ratPath+"?view=json").save("at", `{"id": "cinder-rat"}`).want(http.StatusUnprocessableEntity, "the id has to stay “ash-rat”")
	v.get(ratPath+"/rename").submit("/rename", "id", "Not an id").want(http.StatusUnprocessableEntity, "Rename Ash Rat").
		submit("/rename", "id", "cinder-rat").want(http.StatusOK, "Renamed")
	v.wantStored("ash-rat", "id", `"cinder-rat"`, "hp", "12")
	if n := v.draft().GetTotal().GetErrors(); n > 0 {
		t.Errorf("the rename left %d errors", n)
	}
	v.get(ratPath+"/delete").want(http.StatusOK, "to correct before publishing", "Encounter stray-rat › monsters 1", `no monster has the id "cinder-rat"`)
	v.get(ratPath).submit("/duplicate").want(http.StatusOK, "This is the copy", "Added")
}

func TestHistoryUndoesAndRestores(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	v.get(ratPath+"/history").want(http.StatusOK, "Nobody has edited this monster")
	v.get(ratPath).save("at/hp", "20")
	first := v.get(ratPath+"/history").want(http.StatusOK, "hp 12 → 20")
	other := member(t, v.app, pb.Role_ROLE_PUBLISHER)
	other.get(ratPath).save("at/hp", "25", "at/attack", "9")
	other.get(ratPath+"/rename").submit("/rename", "id", "cinder-rat")

	first.submit("/undo").want(http.StatusOK, "Nothing was undone")
	_, revision := first.inputs("/undo")
	v.send(http.MethodPost, ratPath+"/restore", revision).want(http.StatusOK, "Restored")
	v.wantStored("ash-rat", "hp", "20", "attack", "2", "id", `"cinder-rat"`)
	v.get(ratPath+"/history").submit("/undo").want(http.StatusOK, "Undone")
	v.wantStored("ash-rat", "hp", "25", "attack", "9")
}

func TestAFormHoldsOnlyWhatItNames(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	abilities := &pb.PatchDocumentsRequest{PackId: "emberfall"}
	for i := range 100 {
		abilities.Patches = append(abilities.Patches, &pb.DocumentPatch{
			Collection: "realm/abilities", Values: []*pb.FieldValue{{Json: fmt.Sprintf(`{"id": "zap-%d", "name": "Zap %[1]d"}`, i)}},
		})
	}
	apptest.Must(v.api.Authoring.PatchDocuments(t.Context(), abilities))(t)
	if rat := v.get(ratPath).want(http.StatusOK, "Gnaw"); strings.Contains(rat.source, "zap-") {
		t.Error("the form lists abilities that it does not use")
	}
	v.get(packPath+"/pick/realm.abilities?q=zap").want(http.StatusOK, "Zap 0 zap-0", "52 more")
	v.get(packPath+"/pick/realm.abilities?q=%22").want(http.StatusOK, "New ability")
	v.get(packPath+"/pick/run.statuses?q=pois").want(http.StatusOK, "poison")
}

func TestANewDocumentGetsAnIDThatIsFree(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	for name, id := range map[string]string{"Wool Moth": "wool-moth", "Ash Rat": "ash-rat-2", "鼠": "monster"} {
		v.get("/console/packs/emberfall/new/realm.monsters").save("at/name", name, "at/hp", "3").want(http.StatusOK, "Saved to the draft.")
		v.wantStored(id, "id", `"`+id+`"`, "name", `"`+name+`"`)
	}
}
