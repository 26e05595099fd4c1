package services_test

import (
	"strings"
	"testing"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

func (a author) getIn(draft, collection, key string) *pb.Document {
	a.t.Helper()
	return apptest.Must(a.Authoring.GetDocument(a.t.Context(), &pb.GetDocumentRequest{PackId: "emberfall", Draft: draft, Collection: collection, Key: key}))(a.t).GetDocument()
}

func (a author) paintWolf(draft, title string) {
	a.t.Helper()
	apptest.Must(a.Authoring.UploadAsset(a.t.Context(), &pb.UploadAssetRequest{
		PackId: "emberfall", Draft: draft, Path: "wolf.svg", Data: []byte("<svg><title>" + title + "</title></svg>"), Replace: true,
	}))(a.t)
}

func TestAValueThatWentLiveIsNoLongerTheDraftsOwn(t *testing.T) {
	t.Parallel()
	ada := author{apptest.New(t).Admin(t), t}
	ada.branch("winter")
	ada.set("winter", monsters, "ash-rat", "/hp", "20", "/attack", "5")
	for _, hp := range []string{"20", "12"} {
		ada.set("", monsters, "ash-rat", "/hp", hp)
		apptest.Must(ada.publish())(t)
	}
	ada.wantDifferences(&pb.ListDifferencesRequest{Draft: "winter"}, "Ash Rat: attack 2 → 5")
}

func TestADocumentInConflictKeepsWhatIsSavedInIt(t *testing.T) {
	t.Parallel()
	ada := author{apptest.New(t).Admin(t), t}
	winter := &pb.ListDifferencesRequest{Draft: "winter"}
	ada.branch("winter")
	ada.set("winter", monsters, "ash-rat", "/hp", "20")
	ada.set("", monsters, "ash-rat", "/hp", "14", "/attack", "3")
	apptest.Must(ada.publish())(t)

	// Each is the value that the edit began from.
	ada.set("winter", monsters, "ash-rat", "/attack", "2")
	ada.wantDifferences(winter, "Ash Rat: attack 3 → 2; Ash Rat: hp 14 → 20")
	ada.set("winter", monsters, "ash-rat", "/hp", "12")
	ada.set("", monsters, "ash-rat", "/armor", "1")
	apptest.Must(ada.publish())(t)
	ada.wantDifferences(winter, "Ash Rat: attack 3 → 2; Ash Rat: hp 14 → 12")
	if c := ada.getIn("winter", monsters, "ash-rat").GetConflicts(); len(c) != 1 || c[0].GetPointer() != "/hp" {
		t.Errorf("the conflicts are %v, want hp alone", c)
	}
}

func TestTwoDraftsEachMakeTheirOwnCopy(t *testing.T) {
	t.Parallel()
	ada := author{apptest.New(t).Admin(t), t}
	drafts := []string{"wolf", "bear"}
	for _, name := range drafts {
		ada.branch(name)
		copied := apptest.Must(ada.Authoring.DuplicateDocuments(t.Context(), &pb.DuplicateDocumentsRequest{
			PackId: "emberfall", Draft: name, Collection: monsters, Keys: []string{"ash-rat"},
		}))(t).GetDocuments()[0]
		apptest.Must(ada.Authoring.RenameDocument(t.Context(), &pb.RenameDocumentRequest{
			PackId: "emberfall", Draft: name, Collection: monsters, Key: copied.GetKey(), Etag: copied.GetEtag(), Id: "new-" + name,
		}))(t)
	}
	for _, name := range drafts {
		apptest.Must(ada.Authoring.PublishDraft(t.Context(), &pb.PublishDraftRequest{PackId: "emberfall", Draft: name}))(t)
	}
	ada.wantDifferences(&pb.ListDifferencesRequest{FromNumber: 1, ToNumber: 3}, "Ash Rat: EDIT_ADDED; Ash Rat: EDIT_ADDED")
}

func TestANewDocumentDoesNotPassForOneThatOnceHadItsID(t *testing.T) {
	t.Parallel()
	ada := author{apptest.New(t).Admin(t), t}
	rat := ada.get(monsters, "ash-rat")
	apptest.Must(ada.Authoring.RenameDocument(t.Context(), &pb.RenameDocumentRequest{
		PackId: "emberfall", Collection: monsters, Key: rat.GetKey(), Etag: rat.GetEtag(), Id: "cinder-rat",
	}))(t)
	apptest.Must(ada.publish())(t)
	ada.set("", monsters, rat.GetKey(), "", "")
	ada.set("", monsters, "", "", rat.GetJson())
	ada.wantDifferences(&pb.ListDifferencesRequest{}, "Ash Rat: EDIT_ADDED; Ash Rat: EDIT_REMOVED")
}

func TestUndoingADiscardBringsPicturesBack(t *testing.T) {
	t.Parallel()
	ada := author{apptest.New(t).Admin(t), t}
	ada.paintWolf("", "Wolf")
	discarded := apptest.Must(ada.Authoring.DeleteDraft(t.Context(), &pb.DeleteDraftRequest{PackId: "emberfall", Draft: "main"}))(t)
	undo := &pb.UndoChangeRequest{PackId: "emberfall", ChangeId: discarded.GetChangeId()}
	apptest.Must(ada.Authoring.UndoChange(t.Context(), undo))(t)
	ada.wantDifferences(&pb.ListDifferencesRequest{}, "wolf.svg: EDIT_ADDED")
	ada.paintWolf("", "A better wolf")
	apptest.Refused(ada.Authoring.UndoChange(t.Context(), undo))(t, "STALE_ETAG")
}

func TestUndoBringsAConflictBack(t *testing.T) {
	t.Parallel()
	ada := author{apptest.New(t).Admin(t), t}
	ada.branch("fix")
	for draft, hp := range map[string]string{"": "20", "fix": "14"} {
		ada.set(draft, monsters, "ash-rat", "/hp", hp)
		ada.set(draft, monsters, "", "", strings.Replace(ada.getIn(draft, monsters, "ash-rat").GetJson(), "ash-rat", "twin-rat", 1))
		ada.paintWolf(draft, hp)
	}
	apptest.Must(ada.Authoring.PublishDraft(t.Context(), &pb.PublishDraftRequest{PackId: "emberfall", Draft: "fix"}))(t)
	discarded := apptest.Must(ada.Authoring.DeleteDraft(t.Context(), &pb.DeleteDraftRequest{PackId: "emberfall", Draft: "main"}))(t)
	apptest.Must(ada.Authoring.UndoChange(t.Context(), &pb.UndoChangeRequest{PackId: "emberfall", ChangeId: discarded.GetChangeId()}))(t)
	if d := ada.draft(""); d.GetCollections()[monsters].GetErrors() != 2 || d.GetCollections()["assets"].GetErrors() != 1 {
		t.Errorf("the draft has %v, want a conflict in each rat and in the picture", d.GetCollections())
	}
	apptest.Refused(ada.publish())(t, "EDIT_CONFLICT")
}

func TestAPictureCannotHaveAnEndlessName(t *testing.T) {
	t.Parallel()
	apptest.Refused(apptest.New(t).Admin(t).Authoring.UploadContent(t.Context(), &pb.UploadContentRequest{
		Assets: map[string][]byte{strings.Repeat("a/", 600) + "wolf.svg": []byte("<svg/>")},
	}))(t, "INVALID_REQUEST")
}

func TestAScheduleDoesNotPaintOverALaterPicture(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	ada := author{app.Admin(t), t}
	ada.paintWolf("", "Friday's")
	friday := ada.schedule("", app.Clock.Now().Add(time.Hour))
	ada.paintWolf("", "Thursday's")
	apptest.Must(ada.publish())(t)

	again := &pb.PublishDraftRequest{PackId: "emberfall", Draft: friday}
	apptest.Refused(ada.Authoring.PublishDraft(t.Context(), again))(t, "EDIT_CONFLICT")
	app.Clock.Advance(time.Hour)
	await(t, func() bool { return ada.draft(friday).GetScheduleFailure() != "" })
	if n := ada.draft(friday).GetCollections()["assets"].GetErrors(); n != 1 {
		t.Errorf("the pictures have %d errors", n)
	}
	ada.paintWolf(friday, "Friday's")
	apptest.Must(ada.Authoring.PublishDraft(t.Context(), again))(t)
}
