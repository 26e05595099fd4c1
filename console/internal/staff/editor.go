package staff

import (
	"context"
	"net/http"
	"slices"

	"github.com/waystone-games/waystone/console/internal/staff/controls"
	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// The editor's views, each also the value of the button that switches to it.
const (
	formView = "form"
	jsonView = "json"
)

// An editor is the page for one document. The server keeps nothing between its requests: the
// form carries the version that the author began from and the one that its controls were made from.
type editor struct {
	*workspace
	// stored is the draft's version now. Its Document is nil if there is none.
	stored      digest
	diagnostics []*pb.Diagnostic
	// base is the version that the author began from, and etag is its etag.
	base, etag string

	view     string
	declared form.Pack
	form     *form.Form
	setting  controls.Setting

	// refused says why the form was not saved, and theirs what someone else changed meanwhile.
	refused string
	theirs  []diff.Change
	// typed means that the controls hold more than the version that they were made from.
	typed bool
}

func (p pages) edit(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	key := r.PathValue("key")
	e, err := p.newEditor(r, ws)
	if err != nil {
		return err
	}
	if err := p.load(r.Context(), e, key); err != nil {
		return err
	}
	switch {
	case !e.isNew():
		e.base, e.etag = string(e.stored.tree.Compact()), e.stored.GetEtag()
	case key != "":
		return errNoSuchPage
	case !ws.canEdit():
		web.Redirect(w, r, ws.listPath(ws.collection.GetPath()))
		return nil
	default:
		e.setting.Focus = form.ID("")
	}
	if focus := r.FormValue("focus"); focus != "" {
		e.setting.Focus = focus
	}
	e.build(parsed(e.base))
	return p.showEditor(w, r, e, http.StatusOK)
}

func (p pages) newEditor(r *http.Request, ws *workspace) (*editor, error) {
	declared, err := p.declarations(r.Context(), ws)
	e := &editor{workspace: ws, base: "{}", view: formView, declared: declared}
	if r.FormValue("view") == jsonView {
		e.view = jsonView
	}
	return e, err
}

// load reads the draft's version of the document, if it has one.
func (p pages) load(ctx context.Context, e *editor, key string) error {
	if key == "" {
		return nil
	}
	for _, doc := range e.removed(e.collection) {
		if doc.GetKey() == key {
			e.stored = e.digest(doc)
			return nil
		}
	}
	reply, err := p.Authoring.GetDocument(ctx, &pb.GetDocumentRequest{PackId: e.packID(), Draft: e.draftName(), Collection: e.collection.GetPath(), Key: key})
	if err == nil {
		e.stored, e.diagnostics = e.digest(reply.GetDocument()), reply.GetDiagnostics()
	} else if web.ReasonOf(err) != pb.Reason_REASON_DOCUMENT_NOT_FOUND {
		return err
	}
	return nil
}

func (e *editor) build(document *jsontree.Node) {
	if e.view == jsonView {
		e.form = form.NewJSON(document)
	} else {
		e.form = form.New(e.collection.Message, document, e.declared)
	}
}

func (p pages) showEditor(w http.ResponseWriter, r *http.Request, e *editor, status int) error {
	targets, err := p.targets(r.Context(), e.workspace, e.form)
	if err != nil {
		return err
	}
	e.setting.Targets, e.setting.Assets = targets, e.draft.GetAssetUrls()
	e.setting.ReadOnly = !e.canEdit() || e.isRemoved()
	e.setting.Focus = e.form.Focus(e.setting.Focus)

	// Diagnostics speak of the stored version, so one about a value that has since changed is moot.
	// A conflict has a notice of its own.
	unsaved := diff.Of(e.stored.tree, e.form.Document())
	e.diagnostics = slices.DeleteFunc(e.diagnostics, func(d *pb.Diagnostic) bool {
		return d.GetCode() == "edit-conflict" || slices.ContainsFunc(unsaved, func(c diff.Change) bool { return c.Touches(d.GetPointer()) })
	})
	for _, d := range e.diagnostics {
		e.form.Report(d.GetPointer(), form.Problem{Message: d.GetMessage(), Help: d.GetHelp(), Warning: isWarning(d)})
	}
	return p.show(w, r, e.workspace, status, editorPage(e))
}

func (e *editor) isNew() bool     { return e.stored.Document == nil }
func (e *editor) isRemoved() bool { return e.stored.GetEdit() == pb.Edit_EDIT_REMOVED }

func (e *editor) canDelete() bool {
	return !e.setting.ReadOnly && !e.isNew() && (!e.collection.Single || !e.collection.GetRequired())
}

func (e *editor) canRevert() bool {
	return e.canEdit() && e.stored.GetEdit() != pb.Edit_EDIT_UNSPECIFIED
}

func (e *editor) title() string {
	if e.isNew() {
		return "New " + e.collection.GetNoun()
	}
	return e.stored.title
}

func (e *editor) path() string {
	if e.isNew() {
		return e.newPath(e.collection.GetPath())
	}
	return e.documentPath(e.stored)
}

// working returns the version that the controls were made from, or "" if that is the base.
func (e *editor) working() string {
	if json := string(e.form.Document().Compact()); json != e.base {
		return json
	}
	return ""
}

func (e *editor) unsaved() bool { return e.typed || e.working() != "" }

// anchor links to the control for a JSON pointer.
func (e *editor) anchor(pointer string) string { return "#" + e.form.Nearest(form.ID(pointer)).ID }
