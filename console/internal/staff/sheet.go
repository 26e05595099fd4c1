package staff

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/sheet"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const csvType = "text/csv; charset=utf-8"

func (ws *workspace) sheetPath() string {
	return ws.rootPath() + "/sheets/" + segment(ws.collection.GetPath())
}

func (p pages) exportSheet(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	reply, err := p.Authoring.ExportSheet(r.Context(), &pb.ExportSheetRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Collection: ws.collection.GetPath(), Semicolons: r.Form.Has("semicolons"),
	})
	if err == nil {
		download(w, ws.packID()+"-"+strings.ReplaceAll(ws.collection.GetPath(), "/", "-")+".csv", csvType, reply.GetCsv())
	}
	return err
}

// A sheetImport is the page that takes a file, shows what it would change, and applies that. The
// file travels in its form, so the server keeps nothing between the steps.
type sheetImport struct {
	// from and fromPath name the page that leads here, and path is the page's own.
	from, fromPath, path string
	// guide says what an import does.
	guide string

	name       string
	data       []byte
	resolution pb.SheetResolution
	review     *pb.SheetReview
	refused    string
}

type sheetReply interface {
	GetReview() *pb.SheetReview
	GetChangeId() string
}

// A sheetSender reviews an import or, given a review's etag, applies it.
type sheetSender func(in sheetImport, etag string) (sheetReply, error)

func (p pages) importSheet(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	in := sheetImport{
		from: collectionLabel(ws.collection), fromPath: ws.listPath(ws.collection.GetPath()), path: ws.sheetPath(),
		guide: "Start from an export. Edited cells change and new rows are added. Whatever the sheet leaves out stays as it is.",
	}
	return p.takeSheet(w, r, ws, in, func(in sheetImport, etag string) (sheetReply, error) {
		return p.Authoring.ImportSheet(r.Context(), &pb.ImportSheetRequest{
			PackId: ws.packID(), Draft: ws.draftName(), Collection: ws.collection.GetPath(),
			Csv: in.data, Resolution: in.resolution, ValidateOnly: etag == "", Etag: etag, RequestId: web.RequestID(r),
		})
	})
}

func (p pages) takeSheet(w http.ResponseWriter, r *http.Request, ws *workspace, in sheetImport, send sheetSender) error {
	if r.Method != http.MethodPost {
		return p.show(w, r, ws, http.StatusOK, sheetImportPage(ws, in))
	}
	if err := in.read(r); err != nil {
		return err
	}
	if in.refused != "" {
		return p.show(w, r, ws, http.StatusUnprocessableEntity, sheetImportPage(ws, in))
	}
	status := http.StatusOK
	if etag := r.PostFormValue("etag"); etag != "" {
		reply, err := send(in, etag)
		switch {
		case err == nil:
			return done(w, r, in.landing(ws, reply.GetReview()), web.Flash{Text: imported(reply.GetReview()), Change: reply.GetChangeId()})
		case web.ReasonOf(err) != pb.Reason_REASON_STALE_ETAG:
			return refused(w, r, in.path, err)
		}
		status, in.refused = http.StatusConflict, "The draft changed after your review. Here is what the sheet would do now."
	}
	reply, err := send(in, "")
	if err != nil {
		return refused(w, r, in.path, err)
	}
	if in.review = reply.GetReview(); in.blocked() && status == http.StatusOK {
		status = http.StatusUnprocessableEntity
	}
	return p.show(w, r, ws, status, sheetImportPage(ws, in))
}

// read takes a file that has just been chosen, or else the one that a review carries.
func (in *sheetImport) read(r *http.Request) error {
	uploads, err := web.Uploads(r, "file")
	if err != nil {
		return err
	}
	if len(uploads) > 0 {
		in.name, in.data = uploads[0].Name, uploads[0].Data
	} else if in.data, err = base64.StdEncoding.DecodeString(r.PostFormValue("sheet")); err != nil || len(in.data) == 0 {
		in.refused = "Choose a file first."
	} else {
		in.name, in.resolution = r.PostFormValue("name"), pb.SheetResolution(pb.SheetResolution_value[r.PostFormValue("resolution")])
	}
	if len(in.data) > sheet.MaxBytes {
		in.refused = fmt.Sprintf("The file is larger than %d MiB. Import it in parts, each with the headings.", sheet.MaxBytes>>20)
	}
	return nil
}

func (in sheetImport) blocked() bool { return in.review.GetEtag() == "" }

func (in sheetImport) landing(ws *workspace, review *pb.SheetReview) string {
	if review.GetLanguage() != "" {
		return ws.languagePath(review.GetLanguage(), "")
	}
	return in.fromPath
}

// summary counts the rows and what becomes of them.
func (in sheetImport) summary() string {
	v := in.review
	if v.GetLanguage() != "" {
		texts := 0
		for _, d := range v.GetDifferences() {
			texts += len(d.GetFields())
		}
		return fmt.Sprintf("%s: %s in %s.", words.Count(v.GetRowCount(), "row"), words.Count(texts, "new translation"), languageName(v.GetLanguage()))
	}
	said := fmt.Sprintf("%s: %d changed, %d added.", words.Count(v.GetRowCount(), "row"), v.GetChangedCount(), v.GetAddedCount())
	if n := v.GetAbsentCount(); n > 0 {
		said += " It leaves " + words.Count(n, "other document") + " alone."
	}
	return said
}

func imported(review *pb.SheetReview) string {
	said := "Imported " + words.Count(review.GetAddedCount()+review.GetChangedCount(), "document")
	if n := review.GetNewErrorCount(); n > 0 {
		said += ", with " + words.Count(n, "new error")
	}
	return said + "."
}
