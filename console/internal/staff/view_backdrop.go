package staff

import (
	"cmp"
	"net/url"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/staff/backdrop"
	"github.com/waystone-games/waystone/console/internal/staff/controls"
	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

func (e *editor) storySettings() *jsontree.Node {
	return e.pack.Document(schema.Content().Collection(settingsCollection), "")
}

func drawBackdrop(e *editor) templ.Component {
	b := backdrop.Read(e.current(), e.storySettings())
	for _, d := range e.diagnostics {
		b.Report(d.GetPointer(), isWarning(d))
	}
	open := b.ShapeAt(e.part)
	e.part = cmp.Or(open, "/background")
	return b.Editor(backdrop.Setting{
		Address: e.valuePath, Open: open, ReadOnly: !e.isEditable(),
		Picture: func(collection, id string) string {
			return e.setting.Targets[controls.Name{Collection: collection, ID: id}].Picture
		},
	})
}

func shapeAt(document *jsontree.Node, pointer string) string {
	return backdrop.Read(document, nil).ShapeAt(pointer)
}

func actOnBackdrop(e *editor, pressed string, posted url.Values) {
	edit := backdrop.Edit{Document: e.document, Settings: e.storySettings(), Open: e.part}
	edit.Apply(pressed, posted)
	if e.document, e.part = edit.Document, edit.Open; edit.Focus != "" {
		e.setting.Focus = form.ID(edit.Focus)
	}
}
