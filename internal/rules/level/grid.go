package level

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

type cell = engine.Cell

func at(x, y int) cell { return cell{X: x, Y: y} }

func shift(c cell, dx, dy int) cell { return at(c.X+dx, c.Y+dy) }

func beside(c cell) [4]cell {
	return [4]cell{shift(c, 1, 0), shift(c, -1, 0), shift(c, 0, 1), shift(c, 0, -1)}
}

// apart is the number of steps between two cells, if nothing is in the way.
func apart(a, b cell) int { return max(a.X-b.X, b.X-a.X) + max(a.Y-b.Y, b.Y-a.Y) }

// A tile is a place in the palette.
type tile = uint8

// A grid is a level's tiles, row by row.
type grid struct {
	*Design
	width, height int
	tiles         []tile
}

func (d *Design) newGrid(width, height int, fill tile) *grid {
	return &grid{d, width, height, slices.Repeat([]tile{fill}, width*height)}
}

func (g *grid) index(c cell) int { return c.Y*g.width + c.X }

func (g *grid) cell(index int) cell { return at(index%g.width, index/g.width) }

func (g *grid) has(c cell) bool { return c.X >= 0 && c.X < g.width && c.Y >= 0 && c.Y < g.height }

func (g *grid) onRing(c cell) bool {
	return c.X == 0 || c.Y == 0 || c.X == g.width-1 || c.Y == g.height-1
}

// A cell outside the grid is neither open nor solid.
func (g *grid) open(c cell) bool  { return g.has(c) && g.passable[g.tiles[g.index(c)]] }
func (g *grid) solid(c cell) bool { return g.has(c) && !g.passable[g.tiles[g.index(c)]] }

// name returns the id of a cell's tile.
func (g *grid) name(c cell) string { return g.palette()[g.tiles[g.index(c)]].GetId() }

func (g *grid) rows() []*contentv1.TileRow {
	rows, all := make([]*contentv1.TileRow, g.height), make([]int32, len(g.tiles))
	for i, t := range g.tiles {
		all[i] = int32(t)
	}
	for y := range rows {
		rows[y] = &contentv1.TileRow{Tiles: slices.Clip(all[y*g.width : (y+1)*g.width])}
	}
	return rows
}

// flood returns the cells that steps up, down, left and right join to the first ones, nearest
// first. It goes only where admit says, and skips and marks what is seen.
func (g *grid) flood(seen []bool, admit func(cell) bool, first ...cell) (found []cell) {
	visit := func(c cell) {
		if g.has(c) && !seen[g.index(c)] && admit(c) {
			seen[g.index(c)], found = true, append(found, c)
		}
	}
	for _, c := range first {
		visit(c)
	}
	for i := 0; i < len(found); i++ {
		for _, next := range beside(found[i]) {
			visit(next)
		}
	}
	return found
}

// groups returns each 4-connected group of the cells that admit accepts.
func (g *grid) groups(admit func(cell) bool) (groups [][]cell) {
	seen := make([]bool, len(g.tiles))
	for i := range seen {
		if c := g.cell(i); !seen[i] && admit(c) {
			groups = append(groups, g.flood(seen, admit, c))
		}
	}
	return groups
}

// platforms returns the groups of solid cells that are two columns wide or more, and apart from the outer ring.
func (g *grid) platforms() [][]cell {
	return slices.DeleteFunc(g.groups(g.solid), func(group []cell) bool {
		return slices.ContainsFunc(group, g.onRing) || !slices.ContainsFunc(group, func(c cell) bool { return c.X != group[0].X })
	})
}
