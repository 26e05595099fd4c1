package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
)

// WriteDir writes and removes files in a folder, which it makes if need be. No name or link can
// lead out of it, and no file is ever seen half written.
func WriteDir(dir string, files Files) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	names := slices.Sorted(maps.Keys(files))
	// Removals come first, for file systems on which a new name is an old one in another case.
	for _, name := range names {
		if files[name] != nil {
			continue
		}
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, name := range names {
		if files[name] == nil {
			continue
		}
		if err := replaceFile(root, name, files[name]); err != nil {
			return err
		}
	}
	return nil
}

// EditDir changes the pack in a folder, and touches only the files whose content changes.
func EditDir(dir string, plan func(*Source) ([]Edit, error)) error {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("cannot write into %s: unpack it into a folder first", dir)
	}
	source := ReadDir(dir)
	if errs := source.ReadErrors(); len(errs) > 0 {
		return fmt.Errorf("the pack was left alone, since not all of it can be read: %s", errs[0])
	}
	if source.Find(Manifest) == nil {
		return errors.New(dir + " is a folder with no pack.json: name a pack, or a file")
	}
	edits, err := plan(source)
	if err != nil {
		return err
	}
	files, err := source.Rewrite(source.Apply(edits))
	if err != nil {
		return err
	}
	return WriteDir(dir, files)
}

func replaceFile(root *os.Root, name string, data []byte) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	temporary := path.Join(path.Dir(name), ".waystone-writing")
	defer func() { _ = root.Remove(temporary) }() // It is gone if all went well.
	if err := root.WriteFile(temporary, data, 0o666); err != nil {
		return err
	}
	return root.Rename(temporary, name)
}
