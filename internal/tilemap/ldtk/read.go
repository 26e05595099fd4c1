// Package ldtk reads the projects of the LDtk editor.
package ldtk

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/waystone-games/waystone/internal/tilemap/mapfile"
)

type reader struct {
	choice   map[string]bool
	values   map[whole][]valueDef
	tilesets map[whole]text
	tiles    map[tileKey]*mapfile.Tile
	// described has the layers whose values are in tiles already.
	described map[whole]bool
}

// A tileKey is an IntGrid's name and a value, or a tileset's name and a tile's id.
type tileKey struct {
	owner text
	id    tileID
}

// Read returns the levels of a project, or the one of a level's own file. It takes their tiles from
// the layers with some names or, given none, from the top-most IntGrid or else the visible layers.
func Read(file *mapfile.File, layers map[string]bool) ([]*mapfile.Map, error) {
	var p project
	if err := file.Decode(&p); err != nil {
		return nil, err
	}
	r := &reader{layers, map[whole][]valueDef{}, map[whole]text{}, map[tileKey]*mapfile.Tile{}, map[whole]bool{}}
	for _, def := range p.Defs.Layers {
		r.values[def.UID] = def.Values
	}
	for _, def := range p.Defs.Tilesets {
		r.tilesets[def.UID] = def.Name
	}
	levels := p.levels()
	if len(levels) > mapfile.MaxLevels {
		return nil, file.Refuse(mapfile.TooLarge, "the project has more than %d levels", mapfile.MaxLevels)
	}
	var maps []*mapfile.Map
	for _, l := range levels {
		m, err := r.read(file, l)
		if err != nil {
			return nil, err
		}
		maps = append(maps, m)
	}
	return maps, nil
}

// levels names each after its world too, if there are several.
func (p *project) levels() []level {
	levels := p.Levels
	if p.Layers != nil {
		levels = append(levels, p.level)
	}
	for _, w := range p.Worlds {
		for _, l := range w.Levels {
			if len(p.Worlds) > 1 {
				l.Name = w.Name + "/" + l.Name
			}
			levels = append(levels, l)
		}
	}
	return levels
}

func (r *reader) read(file *mapfile.File, l level) (_ *mapfile.Map, err error) {
	m := &mapfile.Map{Name: cmp.Or(string(l.Name), file.Stem())}
	if l.Layers == nil && l.Path != "" {
		if file, err = file.Companion("level file", l.Path); err != nil {
			return nil, err
		}
		l = level{}
		if err := file.Decode(&l); err != nil {
			return nil, err
		}
	}
	switch {
	case l.Layers == nil:
		return nil, file.Refuse(mapfile.Malformed, "the level %q has no layerInstances", m.Name)
	case len(*l.Layers) == 0:
		return nil, file.Refuse(mapfile.Empty, "the level %q has no layers", m.Name)
	case len(*l.Layers) > mapfile.MaxLayers:
		return nil, file.Refuse(mapfile.TooLarge, "the level %q has more than %d layers", m.Name, mapfile.MaxLayers)
	}
	m.ID, m.Theme = m.Name, take(l.Fields, "theme", &m.Notes)
	if l.Background != "" {
		m.Notes.Add(mapfile.Images, 1, string(l.Background))
	}
	return m, r.readLayers(file, m, *l.Layers)
}

// take returns one field's value, and notes that the others are dropped.
func take(fields []field, name string, notes *mapfile.Notes) (value string) {
	for _, f := range fields {
		if strings.EqualFold(string(f.Name), name) {
			value = string(f.Value)
		} else {
			notes.Add(mapfile.Properties, 1, string(f.Name))
		}
	}
	return value
}

func (r *reader) tile(owner text, id tileID) *mapfile.Tile {
	key := tileKey{owner, id}
	if r.tiles[key] == nil {
		r.tiles[key] = &mapfile.Tile{Key: fmt.Sprintf("%s:%d", owner, id)}
	}
	return r.tiles[key]
}

// describe gives an IntGrid's values their names and colours, when it is first used.
func (r *reader) describe(m *mapfile.Map, l *layer) {
	if r.described[l.Def] {
		return
	}
	r.described[l.Def] = true
	for _, def := range r.values[l.Def] {
		t := r.tile(l.Name, def.Value)
		if t.Name, t.Color = string(def.Name), string(def.Color); t.Name != "" {
			m.Named = append(m.Named, t)
		}
	}
}
