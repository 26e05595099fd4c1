package levels

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/floorplan"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/level"
)

// How many samples a side of a picture has at most.
const (
	Thumbnail = 48
	Card      = 128
	Whole     = level.MaxSide
)

// Picture draws a level, which may be flawed, in some detail. With no label it is decoration.
func (d Design) Picture(document *jsontree.Node, detail int, label string) templ.Component {
	rows := items(document.Get("tiles"))
	plan := floorplan.Plan{Height: min(len(rows), level.MaxSide), Color: func(x, y int) string {
		if i, ok := whole(rows[y].At(x)); ok && i < len(d.Tiles) {
			return d.Tiles[i].Color
		}
		return strangeColor
	}}
	for _, row := range rows {
		plan.Width = min(max(plan.Width, len(items(row))), level.MaxSide)
	}
	mark := func(at *jsontree.Node, color string) {
		x, hasX := whole(at.Get("x"))
		if y, hasY := whole(at.Get("y")); hasX && hasY && x < plan.Width && y < plan.Height && len(plan.Marks) < detail {
			plan.Marks = append(plan.Marks, floorplan.Mark{X: x, Y: y, Color: color})
		}
	}
	mark(document.Get("goal"), "#ffffff") // As a dot, its own colour is too like a pickup's.
	for _, spawn := range items(document.Get("spawns")) {
		id := cmp.Or(spawn.Get("entity"), spawn).Text
		if i := slices.IndexFunc(d.Entities, func(e Entity) bool { return e.ID == id }); i >= 0 {
			mark(spawn, d.Entities[i].Color)
		}
	}
	return floorplan.Draw(plan, detail, label)
}

// whole reads a whole number that is not negative.
func whole(n *jsontree.Node) (int, bool) {
	if n == nil || n.Kind != jsontree.Number {
		return 0, false
	}
	i, err := strconv.Atoi(n.Text)
	return i, err == nil && i >= 0
}
