package services_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/packtest"
	"github.com/waystone-games/waystone/internal/store"
)

const monsters = "realm/monsters"

// An author edits Emberfall's draft.
type author struct {
	*apptest.Client
	t *testing.T
}

func (a author) get(collection, key string) *pb.Document {
	a.t.Helper()
	return apptest.Must(a.Authoring.GetDocument(a.t.Context(), &pb.GetDocumentRequest{PackId: "emberfall", Collection: collection, Key: key}))(a.t).GetDocument()
}

func rewrite(doc *pb.Document, from, to string) *pb.UpdateDocumentRequest {
	return &pb.UpdateDocumentRequest{
		PackId: "emberfall", Collection: doc.GetCollection(), Key: doc.GetKey(), Etag: doc.GetEtag(), Json: strings.Replace(doc.GetJson(), from, to, 1),
	}
}

func (a author) edit(collection, key, from, to string) []*pb.Diagnostic {
	a.t.Helper()
	return apptest.Must(a.Authoring.UpdateDocument(a.t.Context(), rewrite(a.get(collection, key), from, to)))(a.t).GetDiagnostics()
}

func (a author) publish() (*pb.PublishDraftResponse, error) {
	return a.Authoring.PublishDraft(a.t.Context(), &pb.PublishDraftRequest{PackId: "emberfall"})
}

// emberfall returns the bundled files, with a replacement made in one.
func emberfall(t *testing.T, name, from, to string) *pack.Source {
	files := packtest.Bundled(t, "emberfall")
	files[name].Data = []byte(strings.Replace(string(files[name].Data), from, to, 1))
	return pack.Read(files)
}

func TestAPublishReachesTheNextFightAndNotTheCurrentOne(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	busy, idle := app.Hero(t).Walk("harvest-lane"), app.Hero(t).Walk("harvest-lane")
	busy.Engage("stray-rat")
	offer := idle.Offer("stray-rat")
	ada := author{app.Replica(t).Admin(t), t} // The players' server is never told.

	faults := ada.edit(monsters, "ash-rat", `"hp":12`, `"hp":0`)
	if len(faults) != 1 || faults[0].GetCode() != "out-of-band" || faults[0].GetPointer() != "/hp" {
		t.Errorf("the diagnostics are %v, want one at /hp", faults)
	}
	apptest.Refused(ada.publish())(t, "PACK_FLAWED")
	ada.edit(monsters, "ash-rat", `"hp":0`, `"hp":19`)
	release := apptest.Must(ada.publish())(t).GetRelease()
	apptest.Refused(ada.publish())(t, "NOTHING_TO_PUBLISH")

	wantRat := func(c *pb.Character, hp int32) {
		t.Helper()
		if got := c.GetRealm().GetFight().GetMonsters()[0].GetStats().GetMaxHp(); got != hp || (c.GetReleaseHash() == release.GetHash()) != (hp == 19) {
			t.Errorf("the rat has %d HP on release %s, want %d", got, c.GetReleaseHash(), hp)
		}
	}
	wantRat(apptest.Must(idle.Combat.StartFight(t.Context(), &pb.StartFightRequest{CharacterId: idle.ID, OfferId: offer.GetId()}))(t).GetCharacter(), 19)
	wantRat(apptest.Must(busy.Combat.PlayRound(t.Context(), busy.Attack(1, "")))(t).GetCharacter(), 12)
	wantRat(busy.Get(), 12)
	busy.Finish()
	busy.Engage("stray-rat")
	wantRat(busy.Get(), 19)

	history := apptest.Must(ada.Authoring.ListReleases(t.Context(), &pb.ListReleasesRequest{PackId: "emberfall"}))(t).GetReleases()
	if len(history) != 2 || history[0].GetNumber() != 2 || history[0].GetPublisher() == "" {
		t.Errorf("the releases are %v", history)
	}
	audit := query[string](t, database(t, app), "SELECT string_agg(action, ' ' ORDER BY id) FROM audit_entries WHERE actor = $1", history[0].GetPublisher())
	if audit != "join edit edit publish" {
		t.Errorf("the audit trail is %q", audit)
	}
}

func TestStaleEtagsAreRefused(t *testing.T) {
	t.Parallel()
	ada := author{apptest.New(t).Admin(t), t}
	draft := apptest.Must(ada.Authoring.GetDraft(t.Context(), &pb.GetDraftRequest{PackId: "emberfall"}))(t).GetDraft()
	rat := ada.get(monsters, "ash-rat")
	_, errs := together(8, func(i int) (*pb.UpdateDocumentResponse, error) {
		return ada.Authoring.UpdateDocument(t.Context(), rewrite(rat, "Ash Rat", "Rat"+strings.Repeat("!", i)))
	})
	if got := reasons(errs); got[""] != 1 || got["STALE_ETAG"] != 7 {
		t.Errorf("outcomes are %v", got)
	}
	apptest.Refused(ada.Authoring.PublishDraft(t.Context(), &pb.PublishDraftRequest{PackId: "emberfall", Etag: draft.GetEtag()}))(t, "STALE_ETAG")
}

func TestDocumentsAreAddedRemovedAndReverted(t *testing.T) {
	t.Parallel()
	ada := author{apptest.New(t).Admin(t), t}
	add := func(collection, json string) (*pb.CreateDocumentResponse, error) {
		return ada.Authoring.CreateDocument(t.Context(), &pb.CreateDocumentRequest{PackId: "emberfall", Collection: collection, Json: json})
	}
	sound := func() bool {
		return apptest.Must(ada.Authoring.ValidateDraft(t.Context(), &pb.ValidateDraftRequest{PackId: "emberfall"}))(t).GetSound()
	}
	moth := apptest.Must(add(monsters, `{"id": "moth", "name": "Moth", "hp": 3, "wings": 4, /* soft */}`))(t)
	if got := moth.GetDocument().GetJson(); got != `{"id":"moth","name":"Moth","hp":3,"wings":4}` || moth.GetDiagnostics()[1].GetCode() != "unknown-key" {
		t.Errorf("saved %v", moth)
	}
	apptest.Refused(add(monsters, `{"id": `))(t, "INVALID_REQUEST")
	apptest.Refused(add("realm/settings", `{}`))(t, "DOCUMENT_EXISTS")
	apptest.Refused(add("realm/dragons", `{}`))(t, "COLLECTION_NOT_FOUND")

	rat := ada.get(monsters, "ash-rat")
	apptest.Must(ada.Authoring.DeleteDocument(t.Context(), &pb.DeleteDocumentRequest{PackId: "emberfall", Collection: monsters, Key: "ash-rat", Etag: rat.GetEtag()}))(t)
	removed := ada.get(monsters, "ash-rat")
	if removed.GetEdit() != pb.Edit_EDIT_REMOVED || sound() {
		t.Errorf("the draft is sound, or the rat is %v", removed)
	}
	apptest.Must(ada.Authoring.RevertDocument(t.Context(), &pb.RevertDocumentRequest{PackId: "emberfall", Collection: monsters, Key: "ash-rat", Etag: removed.GetEtag()}))(t)

	req := &pb.ListDocumentsRequest{PackId: "emberfall", Collection: monsters}
	// The first page holds all but the moth.
	req.PageSize = int32(len(apptest.Must(ada.Authoring.ListDocuments(t.Context(), req))(t).GetDocuments()) - 1)
	first := apptest.Must(ada.Authoring.ListDocuments(t.Context(), req))(t)
	req.PageToken = first.GetNextPageToken()
	second := apptest.Must(ada.Authoring.ListDocuments(t.Context(), req))(t)
	if !sound() || first.GetDocuments()[0].GetJson() != rat.GetJson() || second.GetDocuments()[0].GetKey() != "moth" || second.GetNextPageToken() != "" {
		t.Errorf("the pages are %v\nand %v", first, second)
	}
	if faults := ada.edit("pack", "pack", `"emberfall"`, `"other"`); len(faults) != 1 || faults[0].GetCode() != "pack-id-changed" {
		t.Errorf("a new id gave %v", faults)
	}
}

func TestFilesAndConsoleNeverUndoEachOtherSilently(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	ada := author{app.Admin(t), t}
	load := func(from, to string, mode store.ImportMode) (*store.ReleaseInfo, error) {
		return app.Store.Import(t.Context(), emberfall(t, monsters+".json", from, to), mode)
	}
	want := func(key, text string) {
		t.Helper()
		if doc := ada.get(monsters, key); doc.GetEdit() != pb.Edit_EDIT_UNSPECIFIED || !strings.Contains(doc.GetJson(), text) {
			t.Errorf("%s is %v, want %s to be live", key, doc, text)
		}
	}
	ada.edit(monsters, "ash-rat", `"hp":12`, `"hp":19`)
	apptest.Must(ada.publish())(t)
	if release := apptest.Must(load("", "", store.ImportMerge))(t); release != nil {
		t.Errorf("unchanged files made %v", release)
	}
	if _, err := load(`"hp": 12`, `"hp": 13`, store.ImportMerge); !errors.As(err, new(*store.ConflictError)) {
		t.Errorf("files that change the same rat gave %v", err)
	}

	ada.edit(monsters, "cinder-hound", `"hp":22`, `"hp":30`)
	apptest.Must(load(`"hp": 22`, `"hp": 23`, store.ImportMerge))(t)
	want("ash-rat", `"hp":19`)
	ada.edit(monsters, "cinder-hound", `"hp":30`, `"hp":31`)
	apptest.Refused(ada.publish())(t, "EDIT_CONFLICT")
	overwrite := rewrite(ada.get(monsters, "cinder-hound"), "", "")
	overwrite.OverwriteLive = true
	apptest.Must(ada.Authoring.UpdateDocument(t.Context(), overwrite))(t)
	apptest.Must(ada.publish())(t)
	want("cinder-hound", `"hp":31`)

	// Files that catch up with an edit end it.
	ada.edit(monsters, "ash-rat", `"hp":19`, `"hp":13`)
	apptest.Must(load(`"hp": 12`, `"hp": 13`, store.ImportOverwrite))(t)
	apptest.Must(load(`"hp": 12`, `"hp": 14`, store.ImportMerge))(t)
	want("ash-rat", `"hp":14`)
	want("cinder-hound", `"hp":22`)
}

func TestTheCatalogueIsPublicTranslatedAndPinned(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	catalog := func(language, hash string) *pb.GetCatalogResponse {
		client := apptest.Dial(app.URL, "", "Accept-Language", language)
		return apptest.Must(client.Pack.GetCatalog(t.Context(), &pb.GetCatalogRequest{PackId: "emberfall", ReleaseHash: hash}))(t)
	}
	old := catalog("", "")
	apptest.Must(app.Store.Import(t.Context(), emberfall(t, monsters+".json", `"Ash Rat"`, `{"en": "Rat", "de": "Aschratte"}`), store.ImportMerge))(t)
	for _, tc := range []struct{ language, hash, name string }{{"de-AT, en;q=0.5", "", "Aschratte"}, {"fr", "", "Rat"}, {"de", old.GetReleaseHash(), "Ash Rat"}} {
		realm := catalog(tc.language, tc.hash).GetContent().GetRealm()
		if rat := realm.GetMonsters()[0]; rat.GetName().GetText() != tc.name || rat.GetHp() != 0 || rat.GetLootTable() != "" || len(realm.GetLootTables()) > 0 {
			t.Errorf("for %s the rat is %v, want it called %s and its secrets kept", tc.language, rat, tc.name)
		}
	}

	req := apptest.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, app.URL+old.GetAssetUrls()["monsters/ash-rat.svg"], nil))(t)
	art, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = art.Body.Close() }()
	if body := apptest.Must(io.ReadAll(art.Body))(t); !strings.Contains(string(body), "<svg") || !strings.HasPrefix(art.Header.Get("Content-Security-Policy"), "sandbox;") {
		t.Errorf("the art came as %v", art.Header)
	}
}

func TestFilesThatMatchTheConsoleEndAConflict(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	ada := author{app.Admin(t), t}
	load := func(from, to string) error {
		_, err := app.Store.Import(t.Context(), emberfall(t, monsters+".json", from, to), store.ImportMerge)
		return err
	}
	const moth = `[{"id": "moth", "name": "Moth", "hp": 1},`
	if err := load("[", moth); err != nil {
		t.Fatal(err)
	}
	ada.edit(monsters, "moth", `"id":"moth","name":"Moth","hp":1`, `"id":"miller","name":"Moth","hp":2`)
	apptest.Must(ada.publish())(t)

	conflict, _ := errors.AsType[*store.ConflictError](load("[", `[{"id": "miller", "name": "Moth", "hp": 3},`))
	if conflict == nil || len(conflict.Clashes) != 1 || len(conflict.Clashes[0].Fields) != 1 || conflict.Clashes[0].Fields[0].Pointer != "/hp" {
		t.Fatalf("got %#v, want a clash in the moth's hp", conflict)
	}
	if err := load("[", `[{"hp": 2, "name": "Moth", "id": "miller"},`); err != nil {
		t.Errorf("the same document in another order gave %v", err)
	}
}

func TestImportDraftRefusesWhatNoFilesCouldHold(t *testing.T) {
	t.Parallel()
	ada, unknown := apptest.New(t).Admin(t), strings.Repeat("0", 40)
	apptest.Refused(ada.Authoring.UploadContent(t.Context(), &pb.UploadContentRequest{Assets: map[string][]byte{"../a.png": {1}}}))(t, "INVALID_REQUEST")
	manifest := apptest.Must(ada.Authoring.UploadContent(t.Context(), &pb.UploadContentRequest{Documents: []string{`{"id": "new"}`}}))(t).GetDocumentHashes()
	only := func(hashes ...string) map[string]*pb.DocumentHashes {
		return map[string]*pb.DocumentHashes{"pack": {Hashes: hashes}}
	}
	for _, req := range []*pb.ImportDraftRequest{
		{PackId: "other", Collections: only(manifest...)},
		{PackId: "new", Collections: only(unknown)},
		{PackId: "new", Collections: only(manifest[0], manifest[0])},
		{PackId: "new", Collections: only(manifest...), AssetHashes: map[string]string{"a.png": unknown}},
	} {
		apptest.Refused(ada.Authoring.ImportDraft(t.Context(), req))(t, "INVALID_REQUEST")
		apptest.Refused(ada.Authoring.GetDraft(t.Context(), &pb.GetDraftRequest{PackId: req.GetPackId()}))(t, "PACK_NOT_FOUND")
	}
}

func TestListPacksFollowsTheLiveRelease(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	apptest.Must(app.Store.Import(t.Context(), emberfall(t, "pack.json", `"Emberfall"`, `"Ashfall"`), store.ImportMerge))(t)
	live := apptest.Must(apptest.Dial(app.URL, "").Pack.ListPacks(t.Context(), &pb.ListPacksRequest{}))(t).GetPacks()[0]
	if live.GetName() != "Ashfall" || strings.Join(live.GetSystems(), " ") != "realm run scenes levels" {
		t.Errorf("the first pack is %v", live)
	}
}
