package ldtk

import (
	"bytes"
	"cmp"
	"image"
	"slices"

	"github.com/waystone-games/waystone/internal/tilemap/mapfile"
)

func (l *layer) isIntGrid() bool { return l.Type == "IntGrid" }

func (l *layer) isEntities() bool { return l.Type == "Entities" }

// choose returns the layers to take tiles from, and the grid that the level is to have.
func (r *reader) choose(layers []layer) (chosen []bool, base grid) {
	chosen = make([]bool, len(layers))
	top := slices.IndexFunc(layers, func(l layer) bool { return l.isIntGrid() })
	var best *layer
	for i := range layers {
		switch l := &layers[i]; {
		case l.isEntities():
		case len(r.choice) > 0:
			chosen[i] = r.choice[string(l.Name)]
		case top >= 0:
			chosen[i] = i == top
		default:
			chosen[i] = *cmp.Or(l.Visible, new(true))
		}
		// The finest grid loses nothing. Of equals, an IntGrid or else the lowest is least likely to be offset.
		if l := &layers[i]; chosen[i] && (best == nil || l.Size < best.Size || l.Size == best.Size && !best.isIntGrid()) {
			best = l
		}
	}
	return chosen, cmp.Or(best, &layers[0]).grid
}

func (r *reader) readLayers(file *mapfile.File, m *mapfile.Map, layers []layer) error {
	for _, l := range layers {
		if l.Size < 1 {
			return file.Refuse(mapfile.Malformed, "the layer %q of the level %q has a grid of %d pixels", l.Name, m.Name, l.Size)
		}
	}
	chosen, base := r.choose(layers)
	if err := file.Resize(m, int(base.Width), int(base.Height)); err != nil {
		return err
	}
	m.TileSize = int(base.Size)
	for i := range layers {
		l := &layers[i]
		if l.isEntities() {
			addEntities(m, l, base)
			continue
		}
		if l.Picture != "" {
			m.Notes.Add(mapfile.Images, 1, string(l.Picture))
		}
		read := r.readTiles
		if l.isIntGrid() {
			read = r.readIntGrid
		}
		cells, err := read(file, l)
		if err != nil {
			return err
		}
		m.Layers = append(m.Layers, mapfile.Layer{Name: string(l.Name), Cells: cells.count, Chosen: chosen[i]})
		if !chosen[i] {
			continue
		}
		if err := file.Spend(m.Width, m.Height); err != nil {
			return err
		}
		if l.isIntGrid() {
			r.describe(m, l)
			m.Notes.Add(mapfile.AutoTiles, len(l.AutoTiles), "")
		}
		paint(m, l, cells, base)
	}
	return nil
}

// layerCells is a decoded layer.
type layerCells struct {
	count, flipped, stacked, outside int
	// at takes a cell of the layer's own grid, and returns nil if that is empty.
	at func(image.Point) *mapfile.Tile
}

func (g grid) holds(cell image.Point) bool {
	return cell.In(image.Rectangle{Max: image.Pt(int(g.Width), int(g.Height))})
}

func (r *reader) readIntGrid(file *mapfile.File, l *layer) (layerCells, error) {
	values, err := file.CSV(l.Name, bytes.Trim(l.IntGrid, "[]"), int(l.Width), int(l.Height))
	cells := layerCells{at: func(cell image.Point) *mapfile.Tile {
		if value := values[cell.Y*int(l.Width)+cell.X]; value != 0 {
			return r.tile(l.Name, value)
		}
		return nil
	}}
	for _, value := range values {
		cells.count += int(min(value, 1))
	}
	return cells, err
}

// readTiles keeps the last of the tiles in a cell, which is drawn on top.
func (r *reader) readTiles(_ *mapfile.File, l *layer) (cells layerCells, _ error) {
	ids, half := map[image.Point]tileID{}, float64(l.Size)/2
	for _, t := range slices.Concat(l.AutoTiles, l.Tiles) {
		cell := image.Pt(mapfile.CellAt(float64(t.Pixel[0])+half, int(l.Size)), mapfile.CellAt(float64(t.Pixel[1])+half, int(l.Size)))
		if !l.holds(cell) {
			cells.outside++
			continue
		}
		if _, taken := ids[cell]; taken {
			cells.stacked++
		}
		ids[cell], cells.flipped = t.ID, cells.flipped+int(min(t.Flips&3, 1))
	}
	tileset := cmp.Or(r.tilesets[l.Tileset], l.Name)
	cells.count, cells.at = len(ids), func(cell image.Point) *mapfile.Tile {
		if id, ok := ids[cell]; ok {
			return r.tile(tileset, id)
		}
		return nil
	}
	return cells, nil
}

// paint gives each cell that is still empty what the layer has at its centre.
func paint(m *mapfile.Map, l *layer, cells layerCells, base grid) {
	under := func(cell int, offset whole) int {
		return mapfile.CellAt((float64(cell)+0.5)*float64(base.Size)+float64(offset), int(l.Size))
	}
	covered := cells.stacked
	for i := range m.Cells {
		cell := image.Pt(under(i%m.Width, base.OffsetX-l.OffsetX), under(i/m.Width, base.OffsetY-l.OffsetY))
		if !l.holds(cell) {
			continue
		}
		if t := cells.at(cell); t != nil && m.Cells[i] != nil {
			covered++
		} else if t != nil {
			m.Cells[i] = t
		}
	}
	noteGrid(m, l, base)
	m.Notes.Add(mapfile.Flips, cells.flipped, "")
	m.Notes.Add(mapfile.CoveredCells, covered, "")
	m.Notes.Add(mapfile.OffMapCells, cells.outside, "")
}

func noteGrid(m *mapfile.Map, l *layer, base grid) {
	if l.Size != base.Size {
		m.Notes.Add(mapfile.Regridded, 1, string(l.Name))
	}
	if l.OffsetX != base.OffsetX || l.OffsetY != base.OffsetY {
		m.Notes.Add(mapfile.Offsets, 1, string(l.Name))
	}
}

func addEntities(m *mapfile.Map, l *layer, base grid) {
	rescale := func(cell, offset whole) int {
		size := int(base.Size)
		return mapfile.CellAt(float64(cell)*float64(l.Size), size) + mapfile.CellAt(float64(offset)+float64(size)/2, size)
	}
	if len(l.Entities) > 0 {
		noteGrid(m, l, base)
	}
	for _, e := range l.Entities {
		m.Objects = append(m.Objects, mapfile.Object{
			Class: string(e.Name), Look: "(entity)", Color: string(e.Color), Facing: take(e.Fields, "facing", &m.Notes),
			X: rescale(e.Cell[0], l.OffsetX-base.OffsetX), Y: rescale(e.Cell[1], l.OffsetY-base.OffsetY),
		})
	}
}
