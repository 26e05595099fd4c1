package levelfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/level"
)

// List returns levels as levels.json has them.
func List(levels []*contentv1.Level) *jsontree.Node {
	list := &jsontree.Node{Kind: jsontree.Array}
	for _, l := range levels {
		list.Children = append(list.Children, pack.Encode(level.Levels, l))
	}
	return list
}

// Save puts a list of levels in the place of all that a pack, a game-state.json or a levels.json
// has. The first two keep everything else, and take the design if they have none. It refuses to
// write over any other file, or beside a design with another palette.
func Save(name string, design, levels *jsontree.Node) error {
	if IsPack(name) {
		return pack.EditDir(name, func(source *pack.Source) ([]pack.Edit, error) {
			for _, doc := range source.In(level.Designs) {
				if err := checkPalette(name, doc.Tree(), design); err != nil {
					return nil, err
				}
			}
			return replacements(source, design, levels), nil
		})
	}
	var root *jsontree.Node
	namedState := strings.EqualFold(filepath.Base(name), stateName)
	if info, err := os.Stat(name); err == nil && info.Size() > 0 {
		if root = pack.NewLoose().Read(name); !isForLevels(root) && (!namedState || !isState(root)) {
			return fmt.Errorf("%s is neither a list of levels nor a game state, so it was left alone: remove it, or name another file", name)
		}
	} else if namedState {
		root = &jsontree.Node{Kind: jsontree.Object}
	}
	if root == nil || root.Kind == jsontree.Array {
		return WriteFile(name, levels.Indented())
	}
	if old := root.Get(designKey); old == nil || old.Kind == jsontree.Null {
		root, _ = root.With(design, designKey) // It is an object.
	} else if err := checkPalette(name, old, design); err != nil {
		return err
	}
	root, _ = root.With(levels, levelsKey)
	return WriteFile(name, root.Indented())
}

// isForLevels is stricter than reading is: a list may be of monsters, and an LDtk project has "levels" too.
func isForLevels(root *jsontree.Node) bool {
	hasTiles := func(list *jsontree.Node) bool {
		return list != nil && slices.ContainsFunc(list.Children, func(l *jsontree.Node) bool { return l.Get("tiles") != nil })
	}
	if root != nil && root.Kind == jsontree.Array {
		return len(root.Children) == 0 || hasTiles(root)
	}
	return isState(root) && (root.Get(designKey) != nil || hasTiles(root.Get(levelsKey)))
}

// checkPalette fails if levels that were made for one design would show other tiles by the one that a file has.
func checkPalette(name string, has, madeFor *jsontree.Node) error {
	if !slices.Equal(PaletteIDs(has), PaletteIDs(madeFor)) {
		return fmt.Errorf("%s has a design with another palette, so the tiles would be wrong there: use that design, or name another file", name)
	}
	return nil
}

func replacements(source *pack.Source, design, levels *jsontree.Node) (edits []pack.Edit) {
	for _, doc := range source.In(level.Levels) {
		edits = append(edits, pack.Edit{Address: doc.Address})
	}
	keys := pack.NewKeys(source.Documents...)
	add := func(collection string, tree *jsontree.Node) {
		at := keys.Next(schema.Content().Collection(collection), tree)
		edits = append(edits, pack.Edit{Address: at, Next: pack.DocumentOf(at, tree)})
	}
	if len(source.In(level.Designs)) == 0 {
		add(level.Designs, design)
	}
	for _, l := range levels.Children {
		add(level.Levels, l)
	}
	return edits
}

// WriteFile makes the file's folder if need be, and never leaves it half written.
func WriteFile(name string, data []byte) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not an ordinary file", name)
	}
	return pack.WriteDir(filepath.Dir(name), pack.Files{filepath.Base(name): data})
}
