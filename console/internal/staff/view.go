package staff

import (
	"net/url"
	"slices"

	"github.com/a-h/templ"
	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/console/internal/staff/dialogue"
	"github.com/waystone-games/waystone/console/internal/staff/form"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// A customView is an editor made for one kind of document, which then opens in it.
type customView struct {
	// name is the view's in an address.
	name, label string
	of          proto.Message
	stylesheet  string
	// draw returns what stands in place of the form. Beneath it go the controls for the editor's
	// part, which draw may choose.
	draw func(*editor) templ.Component

	// The rest are optional.

	// partAt returns the pointer of the part that has a control for the value at a pointer, or "".
	partAt func(document *jsontree.Node, pointer string) string
	// act follows the reading of a posted form, and does what the view's own buttons ask.
	act func(e *editor, pressed string, posted url.Values)
	// outline shows a document in the form of one that names it, and blank makes one to be named.
	outline func(document *jsontree.Node, address func(pointer string) string) templ.Component
	blank   func(id string) *jsontree.Node
}

var customViews = []*customView{
	{
		name: "graph", label: "Graph", of: new(contentv1.Dialog), stylesheet: "staff-dialogue.css",
		draw: drawGraph, partAt: graphNodeAt, act: actOnGraph, outline: outlineGraph, blank: dialogue.New,
	},
	{name: "paint", label: "Map", of: new(contentv1.World), stylesheet: "staff-painter.css", draw: drawPainter},
	{name: "tiles", label: "Tiles", of: new(contentv1.Level), stylesheet: "staff-painter.css", draw: drawLevel, partAt: paintedAt},
	{
		name: "picture", label: "Picture", of: new(contentv1.Scene), stylesheet: "staff-backdrop.css",
		draw: drawBackdrop, partAt: shapeAt, act: actOnBackdrop,
	},
}

// viewOf returns the view that is made for a collection's documents, or nil.
func viewOf(c *schema.Collection) *customView {
	for _, v := range customViews {
		if c != nil && v.of.ProtoReflect().Descriptor() == c.Message.Desc {
			return v
		}
	}
	return nil
}

// custom returns the editor's view, or nil if that is the form or the JSON.
func (e *editor) custom() *customView {
	if v := viewOf(e.collection); v != nil && v.name == e.view {
		return v
	}
	return nil
}

// chooseView picks the view for an address that names none: the document's own, unless the
// focus is to go to a value that it has no control for.
func (e *editor) chooseView(focus string) {
	v := viewOf(e.collection)
	if v == nil || e.isNew() {
		return
	}
	if v.partAt != nil && focus != "" {
		e.part = v.partAt(e.tree, form.Pointer(focus))
	}
	if focus == "" || e.part != "" {
		e.view = v.name
	}
}

// viewPath is the address of the document in a view.
func (e *editor) viewPath(view string) string {
	if view == formView && viewOf(e.collection) == nil {
		return e.path()
	}
	return e.path() + "?" + url.Values{"view": {view}}.Encode()
}

// valuePath is the address of the document, in a view that has the value at a pointer.
func (e *editor) valuePath(pointer string) string { return e.fieldPath(e.stored, pointer) }

// packViews show many documents at once. Each is listed with the system that has their collection.
var packViews = []struct{ collection, page, label string }{
	{placeCollection, mapPage, "Map"},
	{sceneCollection, scenesPage, "Scene graph"},
	{sceneCollection, solverPage, "Solver"},
}

func (ws *workspace) viewStops(s system) (stops []stop) {
	for _, v := range packViews {
		if slices.Contains(s.collections, schema.Content().Collection(v.collection)) {
			stops = append(stops, stop{label: v.label, path: ws.rootPath() + v.page})
		}
	}
	return stops
}
