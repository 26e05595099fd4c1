// Package tiled reads and writes the maps of the Tiled editor, in XML and in JSON.
package tiled

import (
	"cmp"
	"fmt"
	"image"
	"iter"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/waystone-games/waystone/internal/tilemap/mapfile"
)

// The properties that mean something to a level.
const (
	propID         = "id"
	propTheme      = "theme"
	propGoalEntity = "goalEntity"
	propPaletteID  = "paletteId"
	propPassable   = "passable"
	propClimbable  = "climbable"
	propColor      = "color"
	propFacing     = "facing"
	propKind       = "entityKind"
	propExtra      = "extraKeys"
	propGoalExtra  = "goalExtraKeys"
	propGenre      = "genre"
)

type reader struct {
	file     *mapfile.File
	source   mapFile
	infinite bool
	choice   map[string]bool
	out      *mapfile.Map

	gidTable     gidTable
	noTileset    *tileset
	tilesets     map[string]*tileset
	tilesetNames map[string]int
	templates    map[string]*template
	zstd         *zstd.Decoder

	layerCount int
	// blocks are those of the chosen layers, from the bottom up.
	blocks []block
	// used is the box around the tiles of every layer.
	used image.Rectangle
}

// A block is a decoded chunk or layer, with its offset applied.
type block struct {
	at    image.Point
	width int
	gids  []tileID
}

// cells yields those that are not empty.
func (b block) cells() iter.Seq2[image.Point, tileID] {
	return func(yield func(image.Point, tileID) bool) {
		for i, gid := range b.gids {
			if gid&^flipBits != 0 && !yield(b.at.Add(image.Pt(i%b.width, i/b.width)), gid) {
				return
			}
		}
	}
}

// Read takes its tiles from the layers with some names or, given none, from the visible ones.
func Read(file *mapfile.File, layers map[string]bool) (*mapfile.Map, error) {
	r := &reader{
		file: file, choice: layers, out: &mapfile.Map{Name: file.Stem()}, noTileset: newTileset("gid"),
		tilesets: map[string]*tileset{}, tilesetNames: map[string]int{}, templates: map[string]*template{},
	}
	if err := file.Decode(&r.source); err != nil {
		return nil, err
	}
	if err := r.readHeader(); err != nil {
		return nil, err
	}
	var err error
	if r.gidTable, err = r.table(file, r.source.Tilesets); err != nil {
		return nil, err
	}
	if err := r.walk(r.source.Layers, point{}, true); err != nil {
		return nil, err
	}
	var origin image.Point
	if r.infinite {
		if err := file.Resize(r.out, r.used.Dx(), r.used.Dy()); err != nil {
			return nil, err
		}
		origin = r.used.Min
		r.out.Notes.Add(mapfile.Cropped, 1, fmt.Sprintf("from (%d, %d)", origin.X, origin.Y))
	}
	r.paint(origin)
	return r.out, nil
}

func (r *reader) readHeader() error {
	m := &r.source
	switch kind := kindOf(m.XMLName, m.Type); {
	case kind != "map" && kind != "":
		return r.file.Refuse(mapfile.NotAMap, "this is a %.40q, and not a Tiled map or an LDtk project", kind)
	case m.Orientation != "orthogonal":
		return r.file.Refuse(mapfile.NotOrthogonal, "the map's orientation is %q, and only an orthogonal one can be a level", m.Orientation)
	case m.TileWidth < 1 || m.TileHeight < 1:
		return r.file.Refuse(mapfile.Malformed, "the map's tiles are %d × %d pixels", m.TileWidth, m.TileHeight)
	}
	r.out.ID, r.out.Theme, r.out.GoalEntity = string(m.Properties.get(propID)), string(m.Properties.get(propTheme)), string(m.Properties.get(propGoalEntity))
	r.out.TileSize, r.out.Genre = int(m.TileWidth), string(m.Properties.get(propGenre))
	r.out.Extra, r.out.GoalExtra = string(m.Properties.uncut(propExtra)), string(m.Properties.uncut(propGoalExtra))
	m.Properties.noteDropped(&r.out.Notes, propID, propTheme, propGoalEntity, propGenre, propExtra, propGoalExtra)
	if r.infinite = *cmp.Or(m.Infinite.Bool(), new(false)); r.infinite {
		return nil
	}
	return r.file.Resize(r.out, int(m.Width), int(m.Height))
}

func (r *reader) cellAt(pixel point) (x, y int) {
	return mapfile.CellAt(pixel.X, int(r.source.TileWidth)), mapfile.CellAt(pixel.Y, int(r.source.TileHeight))
}

// walk reads the layers of the map or of a group. Objects count whether or not they are visible.
func (r *reader) walk(layers []layer, base point, shown bool) (err error) {
	for i := range layers {
		l := &layers[i]
		if r.layerCount++; r.layerCount > mapfile.MaxLayers {
			return r.file.Refuse(mapfile.TooLarge, "the map has more than %d layers", mapfile.MaxLayers)
		}
		offset, visible := point{base.X + l.OffsetX, base.Y + l.OffsetY}, shown && *cmp.Or(l.Visible.Bool(), new(true))
		l.Properties.noteDropped(&r.out.Notes)
		switch kindOf(l.XMLName, l.Type) {
		case "layer", "tilelayer":
			err = r.addTiles(l, offset, r.choice[string(l.Name)] || len(r.choice) == 0 && visible)
		case "group":
			err = r.walk(l.Layers, offset, visible)
		case "imagelayer":
			r.out.Notes.Add(mapfile.Images, 1, string(l.Name))
		case "objectgroup":
			for _, o := range l.Objects {
				if err := r.addObject(o, offset); err != nil {
					return err
				}
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) addTiles(l *layer, offset point, chosen bool) error {
	data := cmp.Or(l.Nested, &l.Inline)
	if err := r.checkEncoding(l.Name, data); err != nil {
		return err
	}
	chunks := data.Chunks
	if len(chunks) == 0 && (!r.infinite || data.present()) {
		chunks = []chunk{{area{Width: cmp.Or(l.Width, r.source.Width), Height: cmp.Or(l.Height, r.source.Height)}, data.cells}}
	}
	// A tile goes to the cell that holds its centre.
	shift := image.Pt(r.cellAt(point{offset.X + float64(r.source.TileWidth)/2, offset.Y + float64(r.source.TileHeight)/2}))
	count, flipped := 0, 0
	for _, c := range chunks {
		gids, err := r.gids(l.Name, data, c)
		if err != nil {
			return err
		}
		b := block{shift.Add(image.Pt(int(l.X+c.X), int(l.Y+c.Y))), int(c.Width), gids}
		for at, gid := range b.cells() {
			count, r.used = count+1, r.used.Union(image.Rectangle{at, at.Add(image.Pt(1, 1))})
			if gid&flipBits != 0 {
				flipped++
			}
		}
		if chosen {
			r.blocks = append(r.blocks, b)
		}
	}
	if chosen {
		r.out.Notes.Add(mapfile.Flips, flipped, "")
		if offset != (point{}) {
			r.out.Notes.Add(mapfile.Offsets, 1, string(l.Name))
		}
	}
	r.out.Layers = append(r.out.Layers, mapfile.Layer{Name: string(l.Name), Cells: count, Chosen: chosen})
	return nil
}

// paint lays the blocks and the objects on a map whose top left cell is at origin.
func (r *reader) paint(origin image.Point) {
	m, covered, off := r.out, 0, 0
	for _, b := range slices.Backward(r.blocks) {
		for at, gid := range b.cells() {
			switch at = at.Sub(origin); {
			case !m.Holds(at.X, at.Y):
				off++
			case m.Cells[at.Y*m.Width+at.X] != nil:
				covered++
			default:
				set, id := r.gidTable.find(gid)
				m.Cells[at.Y*m.Width+at.X] = set.tile(id)
			}
		}
	}
	m.Notes.Add(mapfile.CoveredCells, covered, "")
	m.Notes.Add(mapfile.OffMapCells, off, "")
	for i := range m.Objects {
		m.Objects[i].X -= origin.X
		m.Objects[i].Y -= origin.Y
	}
}
