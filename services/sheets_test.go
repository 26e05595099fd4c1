package services_test

import (
	"bytes"
	"fmt"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

// reviewSheet returns the review of a sheet of monsters, and the request that applies it.
func (a author) reviewSheet(csv []byte, resolution pb.SheetResolution) (*pb.SheetReview, *pb.ImportSheetRequest) {
	a.t.Helper()
	req := &pb.ImportSheetRequest{PackId: "emberfall", Collection: monsters, Csv: csv, Resolution: resolution, ValidateOnly: true}
	review := apptest.Must(a.Authoring.ImportSheet(a.t.Context(), req))(a.t).GetReview()
	req.ValidateOnly, req.Etag = false, review.GetEtag()
	return review, req
}

func TestASheetIsReviewedAppliedAndUndone(t *testing.T) {
	t.Parallel()
	a := author{apptest.New(t).Staff(t, pb.Role_ROLE_EDITOR), t}
	review, req := a.reviewSheet([]byte("id,name,hp\nash-rat,Ash Rat,15\nowl,Owl,0\n"), 0)
	if len(review.GetDifferences()) != 2 || review.GetAddedCount() != 1 || review.GetAbsentCount() == 0 || len(review.GetProblems()) != 1 {
		t.Fatalf("the review is %v", review)
	}
	if p := review.GetProblems()[0]; p.GetPlace() != "row 3, column C (hp)" || p.GetBlocking() || p.GetSeverity() != pb.Severity_SEVERITY_ERROR {
		t.Errorf("a value outside its band is %v", p)
	}
	a.wantDifferences(&pb.ListDifferencesRequest{}, "")

	req.RequestId = "once"
	first, again := apptest.Must(a.Authoring.ImportSheet(t.Context(), req))(t), apptest.Must(a.Authoring.ImportSheet(t.Context(), req))(t)
	a.wantDifferences(&pb.ListDifferencesRequest{}, "Ash Rat: hp 12 → 15; Owl: EDIT_ADDED")
	if first.GetChangeId() != again.GetChangeId() || first.GetReview().GetNewErrorCount() != 1 {
		t.Errorf("the replies are %v and %v", first, again)
	}
	apptest.Must(a.Authoring.UndoChange(t.Context(), &pb.UndoChangeRequest{PackId: "emberfall", ChangeId: first.GetChangeId()}))(t)
	a.wantDifferences(&pb.ListDifferencesRequest{}, "")
}

func TestOnlyTheReviewedChangesAreApplied(t *testing.T) {
	t.Parallel()
	a := author{apptest.New(t).Staff(t, pb.Role_ROLE_EDITOR), t}
	exported := apptest.Must(a.Authoring.ExportSheet(t.Context(), &pb.ExportSheetRequest{PackId: "emberfall", Collection: monsters}))(t).GetCsv()
	edited := bytes.Replace(exported, []byte("ash-rat.svg,12,"), []byte("ash-rat.svg,15,"), 1)
	_, req := a.reviewSheet(edited, 0)
	a.set("", monsters, "ash-rat", "/hp", "14")
	apptest.Refused(a.Authoring.ImportSheet(t.Context(), req))(t, "STALE_ETAG")

	review, req := a.reviewSheet(edited, 0)
	if review.GetConflictCount() != 1 || !review.GetProblems()[0].GetBlocking() {
		t.Errorf("the review is %v", review)
	}
	apptest.Refused(a.Authoring.ImportSheet(t.Context(), req))(t, "INVALID_REQUEST")

	_, req = a.reviewSheet(edited, pb.SheetResolution_SHEET_RESOLUTION_USE_SHEET)
	a.set("", monsters, "cinder-hound", "/hp", "23")
	apptest.Must(a.Authoring.ImportSheet(t.Context(), req))(t)
	a.wantDifferences(&pb.ListDifferencesRequest{}, "Ash Rat: hp 12 → 15; Cinder Hound: hp 22 → 23")

	for _, row := range []string{"owl,Owl,lots", "Total,All,3803"} {
		if review, _ = a.reviewSheet([]byte("id,name,hp\n"+row), 0); len(review.GetProblems()) != 1 || review.GetEtag() != "" {
			t.Errorf("%s gives %v", row, review)
		}
	}
}

func TestTranslationsAreCountedListedAndImported(t *testing.T) {
	t.Parallel()
	a := author{apptest.New(t).Staff(t, pb.Role_ROLE_EDITOR), t}
	export := &pb.ExportTranslationsRequest{PackId: "emberfall", Language: "pt_BR", Collection: monsters, MissingOnly: true}
	csv := apptest.Must(a.Authoring.ExportTranslations(t.Context(), export))(t).GetCsv()
	req := &pb.ImportTranslationsRequest{PackId: "emberfall", Csv: bytes.Replace(csv, []byte(",Ash Rat,,"), []byte(",Ash Rat,Rato,"), 1), ValidateOnly: true}
	req.Etag, req.ValidateOnly = apptest.Must(a.Authoring.ImportTranslations(t.Context(), req))(t).GetReview().GetEtag(), false
	apptest.Must(a.Authoring.ImportTranslations(t.Context(), req))(t)
	a.wantDifferences(&pb.ListDifferencesRequest{}, "Ash Rat: name “Ash Rat” → {en: “Ash Rat”, pt-br: “Rato”}")

	languages := apptest.Must(a.Authoring.ListLanguages(t.Context(), &pb.ListLanguagesRequest{PackId: "emberfall"}))(t)
	if l := languages.GetLanguages(); len(l) != 2 || fmt.Sprint(l[0].GetTag(), " ", l[1].GetTag(), l[1].GetCollections()) != "de pt-brmap[realm/monsters:1]" {
		t.Errorf("the languages are %v", l)
	}
	list := &pb.ListTextsRequest{PackId: "emberfall", Language: "pt-BR", Collection: monsters, MissingOnly: true, PageSize: 1}
	missing := apptest.Must(a.Authoring.ListTexts(t.Context(), list))(t)
	if missing.GetTotalSize() != languages.GetSource().GetCollections()[monsters]-1 || missing.GetTexts()[0].GetPointer() != "/description" {
		t.Errorf("the missing texts are %v", missing)
	}
	if bytes.Contains(apptest.Must(a.Authoring.ExportTranslations(t.Context(), export))(t).GetCsv(), []byte("Rato")) {
		t.Error("an export of what is missing has a translation")
	}
	list.Language = "EN"
	apptest.Refused(a.Authoring.ListTexts(t.Context(), list))(t, "INVALID_REQUEST")
}
