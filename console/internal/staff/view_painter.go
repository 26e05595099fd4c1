package staff

import (
	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/staff/painter"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

func drawPainter(e *editor) templ.Component {
	single := func(path string) (document *jsontree.Node, page string) {
		return e.pack.Document(schema.Content().Collection(path), ""), e.listPath(path)
	}
	terrain, terrainPage := single("overworld/terrain")
	buildings, buildingsPage := single("overworld/locations")
	size, _ := e.collection.Message.Field("width").Band()
	setting := painter.Setting{ReadOnly: !e.isEditable(), Least: int(size.Min), Most: int(size.Max), Terrain: terrainPage, Buildings: buildingsPage}
	for _, d := range e.diagnostics {
		setting.Problems = append(setting.Problems, painter.Problem{
			Pointer: d.GetPointer(), Message: d.GetMessage(), Link: e.valuePath(d.GetPointer()), Warning: isWarning(d),
		})
	}
	return painter.Draw(painter.NewPalette(e.current(), terrain, buildings), setting)
}
