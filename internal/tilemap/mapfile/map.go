// Package mapfile is what the readers of map editors' files share: the folder that they may read,
// bounded decoding, their refusals, and the [Map] that each returns.
package mapfile

import (
	"math"
	"strings"

	"github.com/waystone-games/waystone/internal/rules/level"
)

// A Map is one level in its editor's terms, which no design has yet given a meaning.
type Map struct {
	// Name is what the editor calls it, and ID what the map says that its level is called, if it does.
	Name, ID string
	// Genre is only for a proposed design.
	Theme, Genre string
	// GoalEntity is the class of the objects that are the goal, if any are.
	GoalEntity              string
	Width, Height, TileSize int
	// Extra and GoalExtra are JSON objects of a studio's own keys, which an export put in the map.
	Extra, GoalExtra string
	// Cells has the top-most tile of the chosen layers, row by row, or nil. Equal tiles are one pointer.
	Cells []*Tile
	// Named has the tiles that the editor has a name for, used or not, in its order.
	Named   []*Tile
	Layers  []Layer
	Objects []Object
	Notes   Notes
}

// A Tile is a tile of a tileset, or a value of an IntGrid.
type Tile struct {
	// Key is what an author's mapping calls it.
	Key string
	// The rest is what the editor says of it, if anything.
	Name, Color         string
	Passable, Climbable *bool
}

// A Layer has tiles or IntGrid values.
type Layer struct {
	Name string
	// Cells counts those that are not empty.
	Cells  int
	Chosen bool
}

// An Object may become a spawn or the goal.
type Object struct {
	Class, Name string
	// Look is the key of an object with neither: its tile's, or its shape in brackets.
	Look   string
	Facing string
	// Color and Kind are what the editor says of its entity, if anything.
	Color, Kind string
	// Extra is like the map's.
	Extra string
	// X and Y are its cell, which may be off the map.
	X, Y int
}

// Holds reports whether a cell is on the map.
func (m *Map) Holds(x, y int) bool { return x >= 0 && x < m.Width && y >= 0 && y < m.Height }

// Resize gives a map of a file its empty cells, if a level may be so large.
func (f *File) Resize(m *Map, width, height int) error {
	switch {
	case width > level.MaxSide || height > level.MaxSide:
		return f.Refuse(TooLarge, "the map %q is %d × %d tiles, and no side may be over %d", m.Name, width, height, level.MaxSide)
	case width < 1 || height < 1:
		return f.Refuse(Empty, "the map %q is empty: it is %d × %d tiles", m.Name, width, height)
	}
	if f.folder.levelCells += width * height; f.folder.levelCells > maxLevelCells {
		return f.Refuse(TooLarge, "the levels have more than %d cells in all: split the project", maxLevelCells)
	}
	m.Width, m.Height, m.Cells = width, height, make([]*Tile, width*height)
	return nil
}

// CellAt returns the column or row that holds a pixel. For one that is no number, or absurdly far
// away, it returns one that is off any map.
func CellAt(pixel float64, tileSize int) int {
	// A quarter turn leaves a point on a grid line a hair short of it.
	const hair, far = 1e-9, 1 << 30
	if cell := math.Floor(pixel/float64(tileSize) + hair); math.Abs(cell) < far {
		return int(cell)
	}
	return -far
}

// Clip cuts a text to some number of characters, and makes it valid UTF-8.
func Clip(text string, length int) string {
	for i := range text {
		if length--; length < 0 {
			text = text[:i]
			break
		}
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
