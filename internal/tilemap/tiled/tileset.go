package tiled

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/waystone-games/waystone/internal/tilemap/mapfile"
)

type tileset struct {
	// name is unique in the import.
	name      string
	size      point
	alignment text
	described map[tileID]description
	tiles     map[tileID]*mapfile.Tile
}

// description is what a tile passes on to its objects.
type description struct {
	class, facing text
	size          point
}

// gidTable has a file's tilesets in the order of their first gids.
type gidTable []gidRange

type gidRange struct {
	first tileID
	*tileset
}

func newTileset(name string) *tileset {
	return &tileset{name: name, described: map[tileID]description{}, tiles: map[tileID]*mapfile.Tile{}}
}

func (s *tileset) tile(id tileID) *mapfile.Tile {
	if s.tiles[id] == nil {
		s.tiles[id] = &mapfile.Tile{Key: fmt.Sprintf("%s:%d", s.name, id)}
	}
	return s.tiles[id]
}

// find returns the tileset of a gid, and its id there.
func (table gidTable) find(gid tileID) (*tileset, tileID) {
	gid &^= flipBits
	found := table[sort.Search(len(table), func(i int) bool { return table[i].first > gid })-1]
	return found.tileset, gid - found.first
}

// table reads the tilesets that a map or a template has or names.
func (r *reader) table(in *mapfile.File, refs []tilesetRef) (gidTable, error) {
	table := gidTable{{0, r.noTileset}}
	for _, ref := range refs {
		set, err := r.tileset(in, ref)
		if err != nil {
			return nil, err
		}
		table = append(table, gidRange{max(ref.FirstGID, 1), set})
	}
	slices.SortStableFunc(table, func(a, b gidRange) int { return cmp.Compare(a.first, b.first) })
	return table, nil
}

func (r *reader) tileset(in *mapfile.File, ref tilesetRef) (*tileset, error) {
	switch {
	case ref.Source == "":
		return r.index(ref), nil
	case strings.HasPrefix(strings.TrimPrefix(ref.Source, "qrc"), ":/"): // It is built into Tiled.
		return r.index(tilesetRef{Name: "tiled"}), nil
	}
	if known := r.tilesets[in.Resolve(ref.Source)]; known != nil {
		return known, nil
	}
	file, err := in.Companion("tileset", ref.Source)
	if err != nil {
		return nil, err
	}
	var external tilesetRef
	if err := file.Decode(&external); err != nil {
		return nil, err
	}
	if kind := kindOf(external.XMLName, external.Type); kind != "tileset" && (kind != "" || external.TileWidth == 0) {
		return nil, file.Refuse(mapfile.Malformed, "%s names this as a tileset, and it is not one", in.Path)
	}
	external.Name = cmp.Or(external.Name, text(file.Stem()))
	set := r.index(external)
	r.tilesets[in.Resolve(ref.Source)] = set
	return set, nil
}

func (r *reader) index(ref tilesetRef) *tileset {
	name := cmp.Or(string(ref.Name), "tileset")
	if r.tilesetNames[name]++; r.tilesetNames[name] > 1 {
		name = fmt.Sprintf("%s#%d", name, r.tilesetNames[name])
	}
	set := newTileset(name)
	set.size, set.alignment = point{ref.TileWidth, ref.TileHeight}, ref.Alignment
	r.notePicture(ref.pictured)
	for _, t := range ref.Tiles {
		_, size := t.picture()
		set.described[t.ID] = description{class: t.class(), size: size}
		r.notePicture(t.pictured)
		r.describe(set, t.ID, t.Properties)
	}
	for _, id := range slices.Sorted(maps.Keys(ref.OldProperties)) {
		r.describe(set, tileID(id), ref.OldProperties[id])
	}
	return set
}

func (r *reader) notePicture(p pictured) {
	if name, _ := p.picture(); name != "" {
		r.out.Notes.Add(mapfile.Images, 1, name)
	}
}

func (r *reader) describe(set *tileset, id tileID, list properties) {
	list.noteDropped(&r.out.Notes, propPaletteID, propPassable, propClimbable, propColor, propFacing)
	if facing := list.get(propFacing); facing != "" {
		d := set.described[id]
		d.facing = facing
		set.described[id] = d
	}
	if name := list.get(propPaletteID); name != "" {
		t := set.tile(id)
		t.Name, t.Passable, t.Climbable = string(name), list.get(propPassable).Bool(), list.get(propClimbable).Bool()
		if t.Color = string(list.get(propColor)); len(t.Color) == len("#aarrggbb") {
			t.Color = "#" + t.Color[len("#aa"):]
		}
		r.out.Named = append(r.out.Named, t)
	}
}
