package staff_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

func TestEveryCollectionHasItsPages(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	for _, c := range schema.Content().Collections {
		name := strings.ReplaceAll(c.GetPath(), "/", ".")
		v.get(packPath + "/content/" + name).want(http.StatusOK)
		v.get(packPath+"/new/"+name).want(http.StatusOK, "New "+c.GetNoun())
	}
	for _, path := range []string{"/console/packs/nowhere", "/console/packs/NO!", packPath + "/content/dragons", monstersPath + "/nobody", monstersPath + "/a%20b"} {
		v.get(path).want(http.StatusNotFound)
	}
}

func TestCreateDeleteAndRevert(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	blank := v.get(packPath + "/new/realm.monsters")
	blank.save("at/id", "moth", "at/name", "Moth")
	moth := blank.save("at/id", "moth", "at/name", "Moth").want(http.StatusOK, "with 1 error", `"hp" is missing`)
	if n := v.draft().GetTotal().GetChanges(); n != 1 {
		t.Errorf("a form sent twice made %d documents", n)
	}
	v.get(monstersPath).want(http.StatusOK, "Moth moth Added 1 error")
	v.get(moth.url.Path+"/delete").submit("/delete").want(http.StatusOK, "Removed")

	v.get(ratPath).save("at/hp", "20").want(http.StatusOK, "hp 12 → 20").submit("/revert").want(http.StatusOK, "Reverted")
	v.get(ratPath+"/delete").submit("/delete").want(http.StatusOK, "Ash Rat ash-rat Removed")
	v.get(ratPath).want(http.StatusOK, "The draft removes this monster").submit("/revert").want(http.StatusOK, "Reverted")
	if n := v.draft().GetTotal().GetChanges(); n > 0 {
		t.Errorf("the draft still has %d edits", n)
	}
}

func TestButtonsSaveNothingAndKeepWhatWasTyped(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	form := v.get(ratPath).save("at/hp", "20", "do", "add/tags").save("at/tags/0", "small", "do", "json").want(http.StatusOK, `"hp": 20`)
	form.save("at", "{\r\n oops").want(http.StatusUnprocessableEntity, "line 2", "oops")
	v.wantStored("ash-rat", "hp", "12")
	form.save().want(http.StatusOK, "Saved")
	v.wantStored("ash-rat", "hp", "20", "tags", `["small"]`)
}

func TestCustomFieldsComeFromTheManifest(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	v.get(packPath+"/content/pack").save("do", "add/customFields").save(
		"at/customFields/0/collection", "realm/monsters", "at/customFields/0/name", "scale",
		"at/customFields/0/type", "number", "at/customFields/0/help", "How large to draw it.")
	v.get(ratPath).want(http.StatusOK, "How large to draw it.").save("at/custom/scale", "1.5")
	v.wantStored("ash-rat", "custom", `{"scale":1.5}`)
}

func TestListsPage(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	for i := range 50 {
		apptest.Must(v.api.Authoring.CreateDocument(t.Context(), &pb.CreateDocumentRequest{
			PackId: "emberfall", Collection: "realm/monsters", Json: fmt.Sprintf(`{"id": "moth-%d"}`, i),
		}))(t)
	}
	follow := func(p *page, rel string) *page {
		for n := range p.root.Descendants() {
			if attribute(n, "rel") == rel {
				return v.get(attribute(n, "href"))
			}
		}
		t.Fatalf("%s has no %s link", p.url, rel)
		return nil
	}
	second := follow(v.get(monstersPath), "next").want(http.StatusOK, "Page 2", "moth-49")
	follow(second, "prev").want(http.StatusOK, "Page 1", "Ash Rat")
}

func TestMarkupStaysText(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_ADMIN)
	const markup = `"'></textarea></title></option><marquee>`
	pages := []*page{
		v.get(ratPath).save("at/name", markup, "at/description", markup, "at/category", markup),
		v.get(monstersPath),
		v.get(packPath + "/content/realm.encounters/" + apptest.Must(v.api.Authoring.ListDocuments(t.Context(),
			&pb.ListDocumentsRequest{PackId: "emberfall", Collection: "realm/encounters"}))(t).GetDocuments()[0].GetKey()),
		v.get(publishPath).submit("/publish", "note", markup),
		v.get(ratPath).save("at/hp", markup, "at/art", markup, "at/lootTable", markup),
		v.get(ratPath + "?view=json"),
		v.get(ratPath + "/history"),
		v.get(ratPath + "/rename"),
		v.get(ratPath + "/delete"),
		v.get(packPath + "/pick/realm.monsters"),
		v.get(publishPath),
	}
	for _, p := range pages {
		if p.want(http.StatusOK, "<marquee>"); strings.Contains(p.source, "<marquee>") {
			t.Errorf("%s has the markup as markup", p.url)
		}
	}
}

func TestAPushThatOnlyReordersCanBePublished(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_PUBLISHER)
	draft := apptest.Must(v.api.Authoring.ExportDraft(t.Context(), &pb.ExportDraftRequest{PackId: "emberfall"}))(t)
	push := &pb.ImportDraftRequest{PackId: "emberfall", AssetHashes: draft.GetAssetHashes(), Collections: map[string]*pb.DocumentHashes{}}
	for _, doc := range draft.GetDocuments() {
		hashes := append(push.Collections[doc.GetCollection()].GetHashes(), pack.NewDocument(pack.Address{}, []byte(doc.GetJson())).Hash)
		push.Collections[doc.GetCollection()] = &pb.DocumentHashes{Hashes: hashes}
	}
	slices.Reverse(push.Collections["realm/monsters"].GetHashes())
	apptest.Must(v.api.Authoring.ImportDraft(t.Context(), push))(t)
	v.get(publishPath).want(http.StatusOK, "Moved from place 2 to", "Publish 1 edit")
}
