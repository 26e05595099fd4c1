package staff

import (
	"cmp"
	"net/url"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/staff/dialogue"
	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

func drawGraph(e *editor) templ.Component {
	graph := dialogue.Read(e.current())
	for _, d := range e.diagnostics {
		graph.Report(d.GetPointer(), d.GetMessage(), isWarning(d))
	}
	e.part = cmp.Or(graph.NodeAt(e.part), graph.Opening())
	return graph.Editor(dialogue.Setting{Address: e.valuePath, Open: e.part, ReadOnly: !e.isEditable()})
}

func graphNodeAt(document *jsontree.Node, pointer string) string {
	return dialogue.Read(document).NodeAt(pointer)
}

func actOnGraph(e *editor, pressed string, posted url.Values) {
	edit := dialogue.Edit{Document: e.document, Open: e.part}
	edit.Apply(e.form.Document(), pressed, posted)
	if e.document, e.part = edit.Document, edit.Open; edit.Focus != "" {
		e.setting.Focus = form.ID(edit.Focus)
	}
	if opened := posted.Get("open"); opened != "" {
		e.part, e.setting.Focus = opened, form.ID(opened)
	}
}

func outlineGraph(document *jsontree.Node, address func(pointer string) string) templ.Component {
	return dialogue.Read(document).Outline(address)
}
