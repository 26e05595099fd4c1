// Package tilemap imports levels from Tiled and LDtk, and exports them for Phaser and Tiled.
//
// An import has two steps. Reading gives a [Project], in its editor's terms. Matching that to a
// design gives the levels, with a report. Neither repairs anything, so a level may break rules.
package tilemap

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/tilemap/ldtk"
	"github.com/waystone-games/waystone/internal/tilemap/mapfile"
	"github.com/waystone-games/waystone/internal/tilemap/tiled"
)

// A Project is the maps of one file.
type Project struct {
	format string
	file   *mapfile.File
	maps   []*mapfile.Map
}

// A Selection says what to read. The zero Selection has the defaults.
type Selection struct {
	// Path is that of the map, among several that were uploaded or zipped.
	Path string
	// Layers names those to take tiles from.
	Layers []string
}

// ReadFile reads a map or a zip. A map's companions must be within root, which is by default its own folder.
func ReadFile(name, root string, s Selection) (*Project, error) {
	target, err := resolve(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, mapfile.Refuse(mapfile.MissingFile, name, "there is no such file")
	} else if err != nil {
		return nil, err
	}
	if info, err := os.Stat(target); err == nil && info.Mode().IsRegular() && pack.IsZip(name) {
		if info.Size() > mapfile.MaxBytes {
			return nil, mapfile.Refuse(mapfile.TooLarge, name, "the zip is larger than %d MiB", mapfile.MaxBytes>>20)
		}
		data, err := os.ReadFile(target)
		if err != nil {
			return nil, err
		}
		return ReadUpload(map[string][]byte{filepath.Base(name): data}, s)
	}
	if root, err = resolve(cmp.Or(root, filepath.Dir(target))); err != nil {
		return nil, err
	}
	within, err := filepath.Rel(root, target)
	if err != nil {
		return nil, err
	}
	dir, err := os.OpenRoot(root)
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	return read(mapfile.Disk(dir, "with --root, name a folder that holds the map and all that it refers to"), filepath.ToSlash(within), s.Layers)
}

func resolve(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(name)
}

// ReadUpload reads a map among its companions, or in one zip with them.
func ReadUpload(files map[string][]byte, s Selection) (*Project, error) {
	folder, paths, err := mapfile.Upload(files)
	if err != nil {
		return nil, err
	}
	if s.Path == "" {
		switch found := findMaps(folder, paths); len(found) {
		case 0:
			return nil, mapfile.Refuse(mapfile.NotAMap, slices.Min(slices.Collect(maps.Keys(files))), "there is no Tiled map or LDtk project among the files")
		case 1:
			s.Path = found[0]
		default:
			return nil, mapfile.Refuse(mapfile.SeveralMaps, found[0], "the files hold several maps, so give the path of one: %s", listed(found))
		}
	}
	return read(folder, s.Path, s.Layers)
}

// findMaps looks inside files only if none is named as a map is.
func findMaps(folder *mapfile.Folder, paths []string) []string {
	if len(paths) == 1 {
		return paths
	}
	having := func(extensions ...string) []string {
		return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
			return strings.HasPrefix(path.Base(name), ".") || !slices.Contains(extensions, strings.ToLower(path.Ext(name)))
		})
	}
	if found := having(".tmx", ".tmj", ".ldtk"); len(found) > 0 {
		return found
	}
	scout := *folder // What it reads is not counted against the import.
	return slices.DeleteFunc(having(".json"), func(name string) bool {
		file, err := scout.Open(name)
		if err != nil {
			return true
		}
		format, _ := formatOf(file)
		return format == ""
	})
}

// The formats, as a level's source has them.
const (
	formatTiled = "tiled"
	formatLDtk  = "ldtk"
)

func formatOf(file *mapfile.File) (string, error) {
	var probe struct {
		Orientation *mapfile.Text `json:"orientation"`
		Layers      *mapfile.Text `json:"layers"`
		Defs        *mapfile.Text `json:"defs"`
		Instances   *mapfile.Text `json:"layerInstances"`
	}
	switch {
	case file.IsXML():
		return formatTiled, nil
	case file.IsBlank():
		return "", file.Refuse(mapfile.Empty, "the file is empty")
	case !file.IsJSON():
		return "", file.Refuse(mapfile.NotAMap, "this is not a Tiled map or an LDtk project, which begin with < or {")
	}
	if err := file.Decode(&probe); err != nil {
		return "", err
	}
	switch {
	case probe.Defs != nil || probe.Instances != nil:
		return formatLDtk, nil
	case probe.Orientation != nil || probe.Layers != nil:
		return formatTiled, nil
	}
	return "", file.Refuse(mapfile.NotAMap, "this is not a Tiled map or an LDtk project; a tileset or a template comes along with its map")
}

func read(folder *mapfile.Folder, name string, layers []string) (_ *Project, err error) {
	p, choice := new(Project), map[string]bool{}
	for _, layer := range layers {
		choice[layer] = true
	}
	if p.file, err = folder.Open(name); err != nil {
		return nil, err
	}
	if p.format, err = formatOf(p.file); err != nil {
		return nil, err
	}
	if p.format == formatLDtk {
		p.maps, err = ldtk.Read(p.file, choice)
	} else {
		p.maps = make([]*mapfile.Map, 1)
		p.maps[0], err = tiled.Read(p.file, choice)
	}
	if err == nil {
		err = p.check(layers)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// check refuses a project with nothing in it, or without one of the layers that were asked for.
func (p *Project) check(layers []string) error {
	names, empty := map[string]bool{}, true
	for _, m := range p.maps {
		empty = empty && len(m.Objects) == 0
		for _, l := range m.Layers {
			names[l.Name], empty = true, empty && l.Cells == 0
			if !l.Chosen && l.Cells > 0 {
				m.Notes.Add(mapfile.UnchosenLayers, 1, l.Name)
			}
		}
	}
	if empty {
		return p.file.Refuse(mapfile.Empty, "the map is empty: it has no tile and no object")
	}
	for _, name := range layers {
		if !names[name] {
			return p.file.Refuse(mapfile.UnknownLayer, "no layer of tiles is called %.60q; there are: %s", name, cmp.Or(listed(slices.Sorted(maps.Keys(names))), "none"))
		}
	}
	return nil
}

func listed(names []string) string {
	const most = 10
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}
