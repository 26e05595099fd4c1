package staff

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/waystone-games/waystone/console/internal/staff/controls"
	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// The buttons that store the document. With the script's "autosave", every button does.
const (
	saveButton = "save"
	// settleButton goes with the choices between two authors, and overwriteButton with those
	// between the draft and the live release.
	settleButton    = "settle"
	overwriteButton = "overwrite"
	// autoButton is the script's. The controls of its answer are those that were sent, so the
	// page can take their problems and leave the inputs alone.
	autoButton = "auto"
)

// submit answers any button of the editor. Whatever stops a save, the form comes back as it was sent.
func (p pages) submit(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	e, err := p.newEditor(r, ws)
	if err != nil {
		return err
	}
	key, pressed := r.PathValue("key"), cmp.Or(r.PostFormValue(controls.Button), saveButton)
	if err := e.read(r, pressed); err != nil {
		return err
	}
	autosave := r.PostForm.Has("autosave") && key != ""
	status := http.StatusOK
	switch {
	case e.document == nil:
		status, err = http.StatusUnprocessableEntity, p.load(r.Context(), &e.subject, key)
	case autosave, pressed == saveButton, pressed == settleButton, pressed == overwriteButton:
		if key == "" {
			err = p.supplyID(r.Context(), e)
		}
		if err == nil {
			err = p.save(r, e, pressed)
		}
		if err == nil && !autosave {
			return e.leave(w, r)
		}
		status, err = p.explainSave(r, e, err)
	default:
		err = p.load(r.Context(), &e.subject, key)
	}
	if err != nil {
		return err
	}
	if key != "" && e.canEdit() && (e.isNew() || e.isRemoved()) {
		e.hold(nil, nil)
		e.refused = "Someone removed this " + ws.collection.GetNoun() + " while you were editing. Create it again to keep your version."
	}
	if e.document != nil && pressed != autoButton {
		if pressed == formView || pressed == jsonView {
			e.view = pressed
		}
		e.build(e.document)
	}
	return p.showEditor(w, r, e, status)
}

// read takes in a posted form.
func (e *editor) read(r *http.Request, pressed string) error {
	e.base, e.etag = r.PostFormValue("base"), r.PostFormValue("etag")
	working := parsed(cmp.Or(r.PostFormValue("working"), e.base))
	if working == nil || parsed(e.base) == nil {
		return errNoSuchPage
	}
	e.build(working)
	result := e.form.Read(r.PostForm, pressed)
	e.document, e.setting.Focus = result.Document, result.Focus
	if v := e.custom(); v != nil && v.act != nil && e.document != nil {
		v.act(e, pressed, r.PostForm)
	}
	if id := idOf(working); e.document != nil && id != "" && id != idOf(e.document) && r.PathValue("key") != "" && !e.collection.Single {
		e.form.Report("/id", form.Problem{
			Message: "the id has to stay “" + id + "”, since other documents may use it",
			Help:    "put it back, and then choose Rename, which rewrites them too",
		})
		e.document = nil
	}
	return nil
}

// explainSave puts a refusal on the page, and returns the page's status.
func (p pages) explainSave(r *http.Request, e *editor, err error) (int, error) {
	switch refusal := web.RefusalOf(err); {
	case err == nil:
		return http.StatusOK, nil
	case errors.Is(err, errClash), errors.Is(err, errRemoved):
		return http.StatusConflict, nil
	case isSignedOut(err):
		return 0, err
	default:
		e.refused = explain(refusal)
		return refusal.Status, p.load(r.Context(), &e.subject, r.PathValue("key"))
	}
}

func (p pages) store(r *http.Request, e *editor, key string, document *jsontree.Node, etag string, overwrite bool) (err error) {
	var reply interface {
		GetDocument() *pb.Document
		GetDiagnostics() []*pb.Diagnostic
	}
	collection, json := e.collection.GetPath(), string(document.Compact())
	if key == "" {
		reply, err = p.Authoring.CreateDocument(r.Context(), &pb.CreateDocumentRequest{
			PackId: e.packID(), Draft: e.draftName(), Collection: collection, Json: json, RequestId: web.RequestID(r),
		})
	} else {
		// It needs no request id: sent again, it is merged with itself.
		reply, err = p.Authoring.UpdateDocument(r.Context(), &pb.UpdateDocumentRequest{
			PackId: e.packID(), Draft: e.draftName(), Collection: collection, Key: key, Json: json, Etag: etag, OverwriteLive: overwrite,
		})
	}
	if err != nil {
		return err
	}
	e.hold(reply.GetDocument(), reply.GetDiagnostics())
	draft, err := p.Authoring.GetDraft(r.Context(), &pb.GetDraftRequest{PackId: e.packID(), Draft: e.draftName()})
	e.draft = cmp.Or(draft.GetDraft(), e.draft) // The sidebar counts this save too.
	return err
}

// leave answers a save from a page that has no script.
func (e *editor) leave(w http.ResponseWriter, r *http.Request) error {
	path, said := e.viewPath(e.view), "Saved to the draft"
	if r.PathValue("key") == "" && e.view == formView {
		path = e.path() // What has just been created opens in its own view.
	}
	if errors := tallyOf(e.diagnostics).errors; errors > 0 {
		said += ", with " + words.Count(errors, "error")
	}
	if e.behind() {
		said += ". It also has changes that someone else made meanwhile"
	}
	return done(w, r, path, web.Flash{Text: said + "."})
}
