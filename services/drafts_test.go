package services_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/packtest"
	"github.com/waystone-games/waystone/internal/store"
)

// set patches a document in a draft, and returns the change's id. Pairs alternates pointers and JSON.
func (a author) set(draft, collection, key string, pairs ...string) string {
	a.t.Helper()
	patch := &pb.DocumentPatch{Collection: collection, Key: key}
	for i := 0; i < len(pairs); i += 2 {
		patch.Values = append(patch.Values, &pb.FieldValue{Pointer: pairs[i], Json: pairs[i+1]})
	}
	return apptest.Must(a.Authoring.PatchDocuments(a.t.Context(), &pb.PatchDocumentsRequest{PackId: "emberfall", Draft: draft, Patches: []*pb.DocumentPatch{patch}}))(a.t).GetChangeId()
}

func (a author) branch(name string) {
	a.t.Helper()
	apptest.Must(a.Authoring.CreateDraft(a.t.Context(), &pb.CreateDraftRequest{PackId: "emberfall", Draft: name}))(a.t)
}

func (a author) draft(name string) *pb.Draft {
	a.t.Helper()
	return apptest.Must(a.Authoring.GetDraft(a.t.Context(), &pb.GetDraftRequest{PackId: "emberfall", Draft: name}))(a.t).GetDraft()
}

func (a author) wantDifferences(req *pb.ListDifferencesRequest, want string) {
	a.t.Helper()
	req.PackId = "emberfall"
	var got []string
	for _, d := range apptest.Must(a.Authoring.ListDifferences(a.t.Context(), req))(a.t).GetDifferences() {
		if len(d.GetFields()) == 0 {
			got = append(got, fmt.Sprint(d.GetTitle(), ": ", d.GetEdit()))
		}
		for _, f := range d.GetFields() {
			got = append(got, fmt.Sprintf("%s: %s %s → %s", d.GetTitle(), f.GetField(), f.GetFrom(), f.GetTo()))
		}
	}
	if strings.Join(got, "; ") != want {
		a.t.Errorf("the differences are %q, want %q", strings.Join(got, "; "), want)
	}
}

func (a author) schedule(draft string, at time.Time) string {
	a.t.Helper()
	return apptest.Must(a.Authoring.PublishDraft(a.t.Context(), &pb.PublishDraftRequest{
		PackId: "emberfall", Draft: draft, Note: "Friday", PublishTime: timestamppb.New(at),
	}))(a.t).GetScheduled().GetName()
}

// await returns once a server's own work has made something so.
func await(t *testing.T, so func() bool) {
	t.Helper()
	ctx, cancel := bounded(t)
	defer cancel()
	for !so() {
		select {
		case <-ctx.Done():
			t.Fatal("it never happened")
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func TestADraftTakesInWhatWasPublishedSince(t *testing.T) {
	t.Parallel()
	ada := author{apptest.New(t).Admin(t), t}
	ada.branch("winter")
	ada.set("winter", monsters, "ash-rat", "/hp", "20", "/attack", "5")
	ada.set("", monsters, "ash-rat", "/hp", "14", "/armor", "1")
	ada.wantDifferences(&pb.ListDifferencesRequest{Draft: "winter"}, "Ash Rat: attack 2 → 5; Ash Rat: hp 12 → 20")
	apptest.Must(ada.publish())(t)

	rat := apptest.Must(ada.Authoring.GetDocument(t.Context(), &pb.GetDocumentRequest{PackId: "emberfall", Draft: "winter", Collection: monsters, Key: "ash-rat"}))(t).GetDocument()
	if c := rat.GetConflicts(); len(c) != 1 || c[0].GetPointer() != "/hp" || c[0].GetFrom() != "14" || c[0].GetTo() != "20" {
		t.Fatalf("the conflicts are %v, want hp alone", c)
	}
	winter := &pb.PublishDraftRequest{PackId: "emberfall", Draft: "winter"}
	if _, err := ada.Authoring.PublishDraft(t.Context(), winter); err == nil {
		t.Fatal("a conflict was published")
	}
	keep := rewrite(rat, "", "")
	keep.Draft, keep.OverwriteLive = "winter", true
	apptest.Must(ada.Authoring.UpdateDocument(t.Context(), keep))(t)
	apptest.Must(ada.Authoring.PublishDraft(t.Context(), winter))(t)
	ada.wantDifferences(&pb.ListDifferencesRequest{FromNumber: 2, ToNumber: 3}, "Ash Rat: attack 2 → 5; Ash Rat: hp 14 → 20")
}

func TestAScheduledReleaseGoesOutOnceAndKeepsWhatWentBefore(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	ada := author{app.Admin(t), t}
	app.Replica(t)
	app.Replica(t)
	ada.set("", monsters, "ash-rat", "/hp", "20")
	friday := ada.schedule("", app.Clock.Now().Add(2*time.Hour))
	apptest.Refused(ada.Authoring.DeleteDraft(t.Context(), &pb.DeleteDraftRequest{PackId: "emberfall", Draft: friday}))(t, "DRAFT_SCHEDULED")

	app.Clock.Advance(time.Hour)
	ada.set("", monsters, "ash-rat", "/attack", "1")
	apptest.Must(ada.publish())(t)
	ada.set("", monsters, "ash-rat", "/armor", "9")

	app.Clock.Advance(time.Hour)
	await(t, func() bool { return ada.draft("").GetLive().GetNumber() > 2 })
	ada.wantDifferences(&pb.ListDifferencesRequest{FromNumber: 1, ToNumber: 3}, "Ash Rat: attack 2 → 1; Ash Rat: hp 12 → 20")
	ada.wantDifferences(&pb.ListDifferencesRequest{}, "Ash Rat: armor  → 9")
	if n := query[int](t, database(t, app), "SELECT count(*) FROM releases WHERE note = 'Friday'"); n != 1 {
		t.Errorf("it was published %d times", n)
	}
}

func TestAScheduleOutlivesItsServer(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	ada := author{app.Admin(t), t}
	ada.set("", monsters, "ash-rat", "/hp", "20")
	ada.schedule("", app.Clock.Now().Add(time.Hour))
	app.Store.Close()
	app.Clock.Advance(2 * time.Hour)
	ada.Client = apptest.Dial(app.Replica(t).URL, ada.Token)
	await(t, func() bool { return ada.draft("").GetLive().GetNote() == "Friday" })
}

func TestAScheduleStopsOnAConflictOrWhenCancelled(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	ada := author{app.Admin(t), t}
	for name, key := range map[string]string{"clashing": "ash-rat", "cancelled": "soot-crow"} {
		ada.branch(name)
		ada.set(name, monsters, key, "/hp", "20")
		ada.schedule(name, app.Clock.Now().Add(time.Hour))
	}
	apptest.Must(ada.Authoring.CancelSchedule(t.Context(), &pb.CancelScheduleRequest{PackId: "emberfall", Draft: "cancelled"}))(t)
	ada.set("", monsters, "ash-rat", "/hp", "13")
	apptest.Must(ada.publish())(t)

	app.Clock.Advance(time.Hour)
	await(t, func() bool { return ada.draft("clashing").GetScheduleFailure() != "" })
	if d := ada.draft("cancelled"); d.GetLive().GetNumber() != 2 || d.GetTotal().GetChanges() != 1 {
		t.Errorf("the cancelled draft is %v", d)
	}
}

func TestUndoKeepsWhatChangedSince(t *testing.T) {
	t.Parallel()
	ada := author{apptest.New(t).Admin(t), t}
	undo := func(change string) (*pb.UndoChangeResponse, error) {
		return ada.Authoring.UndoChange(t.Context(), &pb.UndoChangeRequest{PackId: "emberfall", ChangeId: change})
	}
	first := ada.set("", monsters, "ash-rat", "/hp", "20")
	second := ada.set("", monsters, "ash-rat", "/attack", "5")
	undone := apptest.Must(undo(first))(t)
	ada.wantDifferences(&pb.ListDifferencesRequest{}, "Ash Rat: attack 2 → 5")
	apptest.Must(undo(undone.GetChangeId()))(t)
	ada.set("", monsters, "ash-rat", "/attack", "6")
	apptest.Refused(undo(second))(t, "STALE_ETAG")

	discarded := apptest.Must(ada.Authoring.DeleteDraft(t.Context(), &pb.DeleteDraftRequest{PackId: "emberfall", Draft: "main"}))(t)
	ada.wantDifferences(&pb.ListDifferencesRequest{}, "")
	apptest.Must(undo(discarded.GetChangeId()))(t)
	ada.wantDifferences(&pb.ListDifferencesRequest{}, "Ash Rat: attack 2 → 6; Ash Rat: hp 12 → 20")
}

func TestPatchesApplyAllOrNone(t *testing.T) {
	t.Parallel()
	ada := author{apptest.New(t).Admin(t), t}
	req := &pb.PatchDocumentsRequest{PackId: "emberfall", Patches: []*pb.DocumentPatch{
		{Collection: monsters, Key: "ash-rat", Values: []*pb.FieldValue{{Pointer: "/hp", Json: "0"}}},
		{Collection: monsters, Key: "soot-crow", Etag: "stale", Values: []*pb.FieldValue{{Pointer: "/hp", Json: "5"}}},
	}}
	apptest.Refused(ada.Authoring.PatchDocuments(t.Context(), req))(t, "STALE_ETAG")
	req.Patches[1].Etag, req.ValidateOnly = "", true
	if found := apptest.Must(ada.Authoring.PatchDocuments(t.Context(), req))(t).GetDiagnostics(); len(found) != 1 || found[0].GetCode() != "out-of-band" {
		t.Errorf("it would break %v", found)
	}
	ada.wantDifferences(&pb.ListDifferencesRequest{}, "")
}

func TestTheDiffCountsTheCharactersThatItTouches(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	ada := author{app.Admin(t), t}
	app.Hero(t)
	app.Hero(t)
	app.Hero(t).Walk("harvest-lane").Get()
	ada.set("", "realm/locations", "ashen-fields", "/name", `"The Fields"`)
	ada.set("", "realm/items", "road-coat", "", "")
	ada.set("", "realm/items", "ember-charm", "/price", "99")
	reply := apptest.Must(ada.Authoring.ListDifferences(t.Context(), &pb.ListDifferencesRequest{PackId: "emberfall", CountCharacters: true}))(t)
	counts := map[string]int32{"affected": reply.GetAffectedCharacterCount(), "all": reply.GetCharacterCount()}
	for _, d := range reply.GetDifferences() {
		counts[d.GetKey()] = d.GetCharacterCount()
	}
	if got, want := fmt.Sprint(counts), "map[affected:3 all:3 ashen-fields:1 ember-charm:0 road-coat:3]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALargePackStillCannotPublishABrokenMod(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	ada := author{app.Admin(t), t}
	apptest.Must(app.Store.Import(t.Context(), pack.Read(packtest.LargeRealm(t, 2000)), store.ImportMerge))(t)
	ada.set("", "mods", "heavy-ash-weekend", "/enabled", "true", "/patch", `{"realm/monsters": {"nobody": {"hp": 3}}}`)
	mod := apptest.Must(ada.Authoring.GetDocument(t.Context(), &pb.GetDocumentRequest{PackId: "emberfall", Collection: "mods", Key: "heavy-ash-weekend"}))(t)
	whole := apptest.Must(ada.Authoring.ValidateDraft(t.Context(), &pb.ValidateDraftRequest{PackId: "emberfall"}))(t)
	if len(mod.GetDiagnostics()) != 1 || whole.GetSound() {
		t.Errorf("the mod has %v, and the draft is sound: %t", mod.GetDiagnostics(), whole.GetSound())
	}
	apptest.Refused(ada.publish())(t, "PACK_FLAWED")
}
