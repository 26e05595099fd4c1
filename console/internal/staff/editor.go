package staff

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/staff/controls"
	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/console/internal/staff/levels"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// The views that every document has, each also the value of the button that switches to it.
const (
	formView = "form"
	jsonView = "json"
)

// An editor is the page for one document. The server keeps nothing between its requests: the
// form carries the version that the author began from and the one that its controls were made from.
type editor struct {
	subject
	// base is the version that the author's work descends from. Its etag is empty if the draft
	// never held just that.
	base, etag string

	view string
	// part is the pointer of the value whose controls are drawn beneath a custom view, or "".
	part    string
	pack    *lookup
	form    *form.Form
	setting controls.Setting
	// drawing is that of a custom view. It and outline may be nil.
	drawing templ.Component
	outline *outline
	// design is set for the levels system's documents, and samples for those that are not levels.
	design  levels.Design
	samples []*pb.Document
	// repainted says what a change of the design's palette does to the levels, or is "".
	repainted string
	// owner is the one document whose form outlines this one, or nil.
	owner *pb.Document
	// document is what the controls hold. It is nil if that cannot be saved as it stands.
	document *jsontree.Node

	// refused says why the form was not saved, and clashes where someone else's save is in the way.
	refused string
	clashes []diff.Change
}

func (p pages) edit(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	key := r.PathValue("key")
	e, err := p.newEditor(r, ws)
	if err != nil {
		return err
	}
	if err := p.load(r.Context(), &e.subject, key); err != nil {
		return err
	}
	switch {
	case !e.isNew():
		e.base, e.etag = string(e.tree.Compact()), e.stored.GetEtag()
	case key != "":
		return errNoSuchPage
	case !ws.canEdit():
		web.Redirect(w, r, ws.listPath(ws.collection.GetPath()))
		return nil
	case ws.atLevels():
		e.setting.Focus = form.ID("/id")
		if e.base, err = p.blankLevel(r.Context(), e); err != nil {
			return err
		}
	default:
		e.setting.Focus = form.ID("/name") // Without one, this leads to the first control.
	}
	e.setting.Focus = cmp.Or(r.FormValue("focus"), e.setting.Focus)
	if !r.Form.Has("view") {
		e.chooseView(e.setting.Focus)
	}
	if e.owner, err = p.findOwner(r, &e.subject); err != nil {
		return err
	}
	e.build(parsed(e.base))
	return p.showEditor(w, r, e, http.StatusOK)
}

func (p pages) newEditor(r *http.Request, ws *workspace) (*editor, error) {
	pack, err := p.newLookup(r.Context(), ws)
	e := &editor{subject: subject{workspace: ws}, base: "{}", view: r.FormValue("view"), part: r.FormValue("part"), pack: pack}
	if e.view != jsonView && e.custom() == nil {
		e.view = formView
	}
	return e, err
}

func (e *editor) build(document *jsontree.Node) {
	if e.document = document; e.view == jsonView {
		e.form = form.NewJSON(document)
	} else {
		e.form = form.New(e.collection.Message, document, e.pack.Pack)
	}
}

func (p pages) showEditor(w http.ResponseWriter, r *http.Request, e *editor, status int) (err error) {
	if e.setting.Targets, err = e.pack.targets(r.Context(), controls.Names(e.form)); err != nil {
		return err
	}
	e.setting.Search, e.setting.Rename = e.searchPath, e.path()+"/rename"
	e.setting.ReadOnly, e.setting.Focus = !e.isEditable(), e.form.Focus(e.setting.Focus)
	if id := e.form.Nearest(form.ID("/id")); id.Kind == form.Line {
		id.Locked = e.isNamed() && idOf(e.form.Document()) != ""
		if e.needsID() && e.collection.Message.Field("name") != nil {
			id.Default, id.Required = "Made from the name", false
		}
	}

	// Diagnostics speak of the stored version, so one about a value that has since changed is moot.
	// A conflict has a notice of its own.
	unsaved := diff.Of(e.tree, e.current())
	e.diagnostics = slices.DeleteFunc(e.diagnostics, func(d *pb.Diagnostic) bool {
		return d.GetCode() == "edit-conflict" || slices.ContainsFunc(unsaved, func(c diff.Change) bool { return c.Touches(d.GetPointer()) })
	})
	for _, d := range e.diagnostics {
		e.form.Report(d.GetPointer(), form.Problem{Message: d.GetMessage(), Help: d.GetHelp(), Warning: isWarning(d)})
	}
	for _, c := range e.clashes {
		e.form.Report(c.Pointer, form.Problem{Message: "someone else has changed this too", Help: "choose a version at the top of the page", Warning: true})
	}
	for _, c := range e.stored.GetConflicts() {
		e.form.Report(c.GetPointer(), form.Problem{Message: "the live release has changed this too", Help: "choose a version at the top of the page"})
	}
	if err := p.loadLevelsPane(r, e); err != nil {
		return err
	}
	if v := e.custom(); v != nil {
		e.drawing = v.draw(e)
	}
	if err := cmp.Or(e.loadOutline(r.Context()), e.pack.failure); err != nil {
		return err
	}
	return p.show(w, r, e.workspace, status, editorPage(e))
}

// current returns the latest version that can be read.
func (e *editor) current() *jsontree.Node { return cmp.Or(e.document, e.form.Document()) }

func idOf(document *jsontree.Node) string { return stringOf(document.Get("id")) }

// working returns the version that the controls were made from, or "" if that is the base.
func (e *editor) working() string {
	if json := string(e.form.Document().Compact()); json != e.base {
		return json
	}
	return ""
}

// status says whether the draft has what the controls hold: a word for the script, and some for the author.
func (e *editor) status() (state, says string) {
	switch unsaved := e.document == nil || string(e.document.Compact()) != e.base; {
	case !e.isEditable() && !unsaved:
		return "read-only", "Read only"
	case e.isNew() && e.refused == "" && !unsaved:
		return "new", ""
	case e.isNew():
		return "unsaved", "Not created yet"
	case unsaved || e.refused != "":
		return "unsaved", "Not saved"
	default:
		return "saved", "Saved"
	}
}

// behind reports whether the draft has changes of others that the controls do not show.
func (e *editor) behind() bool { return !e.isNew() && e.etag != e.stored.GetEtag() }

// anchor links to the control for a JSON pointer, which a custom view may not have.
func (e *editor) anchor(pointer string) string {
	if e.custom() != nil && !e.isNew() {
		return e.valuePath(pointer)
	}
	return "#" + e.form.Focus(form.ID(pointer))
}
