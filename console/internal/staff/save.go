package staff

import (
	"cmp"
	"net/http"

	"github.com/waystone-games/waystone/console/internal/staff/controls"
	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// The buttons that store the document.
const (
	saveButton      = "save"
	overwriteButton = "overwrite"
)

// submit answers any button of the editor. Whatever stops a save, the form comes back as it was sent.
func (p pages) submit(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	e, err := p.newEditor(r, ws)
	if err != nil {
		return err
	}
	e.base, e.etag = r.PostFormValue("base"), r.PostFormValue("etag")
	working := parsed(cmp.Or(r.PostFormValue("working"), e.base))
	if working == nil {
		return errNoSuchPage
	}
	e.build(working)
	pressed := cmp.Or(r.PostFormValue(controls.Button), saveButton)
	result := e.form.Read(r.PostForm, pressed)
	e.setting.Focus = result.Focus

	var refusal web.Refusal
	switch {
	case result.Document == nil:
		e.typed, refusal = true, web.Refusal{Status: http.StatusUnprocessableEntity, Message: "a box below does not hold JSON"}
	case pressed == saveButton || pressed == overwriteButton:
		err := p.save(w, r, e, result.Document, pressed == overwriteButton)
		if err == nil || isSignedOut(err) {
			return err
		}
		refusal = web.RefusalOf(err)
	case pressed == formView || pressed == jsonView:
		e.view = pressed
	}

	key := r.PathValue("key")
	if refusal.Reason == pb.Reason_REASON_DOCUMENT_EXISTS {
		key = ws.collection.Name()
	}
	if err := p.load(r.Context(), e, key); err != nil {
		return err
	}
	if result.Document != nil {
		e.build(result.Document)
	}
	switch {
	case key != "" && (e.isNew() || e.isRemoved()) && e.canEdit():
		e.stored = digest{}
		e.refused = "Someone removed this " + ws.collection.GetNoun() + " while you were editing. Save to add your version as a new one."
	case refusal.Reason == pb.Reason_REASON_STALE_ETAG, refusal.Reason == pb.Reason_REASON_DOCUMENT_EXISTS:
		e.rebase()
	case refusal.Status != 0:
		e.refused = explain(refusal)
	}
	return p.showEditor(w, r, e, cmp.Or(refusal.Status, http.StatusOK))
}

func (p pages) save(w http.ResponseWriter, r *http.Request, e *editor, document *jsontree.Node, overwrite bool) (err error) {
	var reply interface {
		GetDocument() *pb.Document
		GetDiagnostics() []*pb.Diagnostic
	}
	collection, json := e.collection.GetPath(), string(document.Compact())
	if key := r.PathValue("key"); key == "" {
		reply, err = p.Authoring.CreateDocument(r.Context(), &pb.CreateDocumentRequest{
			PackId: e.packID(), Draft: e.draftName(), Collection: collection, Json: json, RequestId: web.RequestID(r),
		})
	} else {
		reply, err = p.Authoring.UpdateDocument(r.Context(), &pb.UpdateDocumentRequest{
			PackId: e.packID(), Draft: e.draftName(), Collection: collection, Key: key, Json: json, Etag: e.etag, OverwriteLive: overwrite, RequestId: web.RequestID(r),
		})
	}
	if err != nil {
		return err
	}
	path, said := e.documentPath(reply.GetDocument()), "Saved to the draft."
	if e.view == jsonView {
		path += "?view=" + jsonView
	}
	if errors := tallyOf(reply.GetDiagnostics(), "", "").errors; errors > 0 {
		said = "Saved to the draft, with " + words.Count(errors, "error") + "."
	}
	return done(w, r, path, web.Flash{Text: said})
}

// rebase lays the author's changes over the version that someone else has stored, for them to review.
func (e *editor) rebase() {
	base := parsed(e.base)
	merged, clashes := diff.Merge(base, e.form.Document(), e.stored.tree)
	e.theirs = diff.Of(base, e.stored.tree)
	e.base, e.etag = string(e.stored.tree.Compact()), e.stored.GetEtag()
	e.refused = "Someone else saved this " + e.collection.GetNoun() + " while you were editing. The form now holds their changes and yours: check it, then save again."
	e.build(merged)
	for _, c := range clashes {
		e.form.Report(c.Pointer, form.Problem{
			Message: "you both changed " + cmp.Or(c.Field, "this") + ", and theirs is " + cmp.Or(c.From, "not set"),
			Help:    "saving keeps yours",
			Warning: true,
		})
	}
}

func (p pages) delete(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	req := &pb.DeleteDocumentRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Collection: ws.collection.GetPath(), Key: r.PathValue("key"), Etag: r.PostFormValue("etag"), RequestId: web.RequestID(r),
	}
	if _, err := p.Authoring.DeleteDocument(r.Context(), req); err != nil {
		return changedMeanwhile(w, r, ws, req, err)
	}
	return done(w, r, ws.listPath(req.GetCollection()), web.Flash{Text: "Removed from the draft."})
}

func (p pages) revert(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	req := &pb.RevertDocumentRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Collection: ws.collection.GetPath(), Key: r.PathValue("key"), Etag: r.PostFormValue("etag"), RequestId: web.RequestID(r),
	}
	if _, err := p.Authoring.RevertDocument(r.Context(), req); err != nil {
		return changedMeanwhile(w, r, ws, req, err)
	}
	_, err := p.Authoring.GetDocument(r.Context(), &pb.GetDocumentRequest{PackId: ws.packID(), Draft: ws.draftName(), Collection: req.GetCollection(), Key: req.GetKey()})
	if web.ReasonOf(err) == pb.Reason_REASON_DOCUMENT_NOT_FOUND {
		return done(w, r, ws.listPath(req.GetCollection()), web.Flash{Text: "Removed from the draft."})
	}
	return done(w, r, ws.documentPath(req), web.Flash{Text: "Reverted to the live version."})
}

// changedMeanwhile answers a delete or revert that would have dropped work that its author has not seen.
func changedMeanwhile(w http.ResponseWriter, r *http.Request, ws *workspace, at addressed, err error) error {
	switch web.ReasonOf(err) {
	case pb.Reason_REASON_STALE_ETAG:
		return done(w, r, ws.documentPath(at), web.Flash{Text: "Nothing was done, because someone has changed this since you opened it.", Problem: true})
	case pb.Reason_REASON_DOCUMENT_NOT_FOUND:
		return done(w, r, ws.listPath(at.GetCollection()), web.Flash{Text: "Someone has already removed it.", Problem: true})
	default:
		return err
	}
}
