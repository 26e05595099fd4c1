// Package levelfile reads and writes a game's design and levels wherever they are kept: in a pack,
// in loose files, or in a game-state.json.
package levelfile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/level"
)

// The keys of a game-state.json, and its usual name.
const (
	designKey = "gdd"
	levelsKey = "levels"
	stateName = "game-state.json"
)

const paletteKey = "tilesetPalette"

// Files names where a game's parts are. Any may be empty.
type Files struct {
	// Levels is a levels.json, a game-state.json or a pack.
	Levels string
	// Design is a GDD, a game-state.json or a pack. With none, it is in Levels or in a file beside that.
	Design string
	// Dialogue is an npc-dialogue.json, for levels that are in no pack.
	Dialogue string
}

// Read fails only if it cannot tell which files are meant. Whatever else goes wrong is for [Check] to report.
func (f Files) Read() (*pack.Source, error) {
	switch {
	case f.Levels == "" && IsPack(f.Design):
		return pack.ReadDir(f.Design), nil
	case IsPack(f.Levels) && f.Design == "" && f.Dialogue == "":
		return pack.ReadDir(f.Levels), nil
	case IsPack(f.Levels):
		return nil, fmt.Errorf("%s is a pack, which has its own design and lines: name no other file", f.Levels)
	case IsPack(f.Design):
		f.Design = filepath.Join(f.Design, level.Designs+".json")
	}
	loose := pack.NewLoose()
	if f.Levels != "" {
		root := loose.Read(f.Levels)
		if isDesign(root) {
			return nil, fmt.Errorf("%s is a game design: name the file of levels first", f.Levels)
		}
		if f.Design == "" && root != nil {
			if f.Design = findDesign(f.Levels, root); f.Design == "" {
				return nil, fmt.Errorf("%s has no game design, and there is no gdd.json or %s beside it: name the GDD too", f.Levels, stateName)
			}
		}
		loose.Take(level.Levels, f.Levels, partOf(root, levelsKey))
	}
	if f.Design != "" {
		root := loose.Read(f.Design)
		if root != nil && root.Kind == jsontree.Array {
			return nil, fmt.Errorf("%s is a list, and not a game design", f.Design)
		}
		loose.Take(level.Designs, f.Design, partOf(root, designKey))
	}
	if f.Dialogue != "" {
		loose.Take(level.Dialogue, f.Dialogue, loose.Read(f.Dialogue))
	}
	return loose.Source(), nil
}

// IsPack reports whether a name is that of a folder or a zip.
func IsPack(name string) bool {
	info, err := os.Stat(name)
	return err == nil && (info.IsDir() || strings.EqualFold(filepath.Ext(name), ".zip"))
}

func isDesign(root *jsontree.Node) bool { return root.Get(paletteKey) != nil }

// PaletteIDs lists the tiles of a design, which may be flawed or nil. One that has no id is "".
func PaletteIDs(design *jsontree.Node) (ids []string) {
	none := new(jsontree.Node)
	for _, tile := range cmp.Or(design.Get(paletteKey), none).Children {
		ids = append(ids, cmp.Or(tile.Get("id"), none).Text)
	}
	return ids
}

func isState(root *jsontree.Node) bool {
	return !isDesign(root) && (root.Get(designKey) != nil || root.Get(levelsKey) != nil)
}

// partOf returns what a game state has under a key, or else the whole file.
func partOf(root *jsontree.Node, key string) *jsontree.Node {
	if !isState(root) {
		return root
	}
	if part := root.Get(key); part != nil && part.Kind != jsontree.Null {
		return part
	}
	return nil
}

func findDesign(levels string, root *jsontree.Node) string {
	if root.Get(designKey) != nil {
		return levels
	}
	for _, name := range []string{designKey + ".json", stateName} {
		if name = filepath.Join(filepath.Dir(levels), name); exists(name) {
			return name
		}
	}
	return ""
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return !errors.Is(err, os.ErrNotExist)
}

// Check returns as much as could be decoded, and what is wrong with the design, the levels and the
// lines. It keeps quiet about the rest of a pack.
func Check(source *pack.Source) (*contentv1.Pack, []pack.Diagnostic) {
	return check(source, level.System.Name+"/")
}

// Design returns the design, or else the errors that keep it from being used. Those of levels do not.
func Design(source *pack.Source) (*level.Design, []pack.Diagnostic) {
	content, diagnostics := check(source, level.Designs)
	if errs := (&pack.Report{Diagnostics: diagnostics}).Errors(); len(errs) > 0 {
		return nil, errs
	}
	return level.NewDesign(content.GetLevels().GetGdd()), nil
}

// check keeps to the collections whose paths begin with prefix.
func check(source *pack.Source, prefix string) (*contentv1.Pack, []pack.Diagnostic) {
	report := pack.Checker{Hurried: true}.Check(source)
	diagnostics := slices.DeleteFunc(report.Diagnostics, func(d pack.Diagnostic) bool {
		if collection := d.Collection(); collection != "" {
			return !strings.HasPrefix(collection, prefix)
		}
		return !source.Loose() && d.File != "." && !strings.HasPrefix(d.File, prefix)
	})
	if report.Content.GetLevels().GetGdd() == nil && len(diagnostics) == 0 {
		diagnostics = append(diagnostics, pack.Diagnostic{
			Severity: pack.Error, Code: "missing-file", File: level.Designs + ".json", Line: 1, Column: 1,
			Message: "there is no game design", Help: "add this file, or import a map to have one proposed",
		})
	}
	return report.Content, diagnostics
}
