package pack

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/waystone-games/waystone/internal/pack/schema"
)

// Stamp returns a value that changes when a file that [ReadDir] might read is saved, added or
// removed. It looks at names, sizes and times, and opens only folders.
func Stamp(dir string) [sha256.Size]byte {
	sum := sha256.New()
	note := func(name string, info fs.FileInfo, err error) {
		if err == nil {
			_, _ = fmt.Fprintln(sum, name, info.Size(), info.Mode(), info.ModTime().UnixNano())
		}
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		note(dir, info, err)
		return [sha256.Size]byte(sum.Sum(nil))
	}
	fsys := os.DirFS(dir)
	visit := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case hidden(entry) && entry.IsDir():
			return fs.SkipDir
		case !hidden(entry) && !entry.IsDir() && (isJSON(name) || isAsset(name)):
			info, err := fs.Stat(fsys, name)
			note(name, info, err)
		}
		return nil
	}
	folders := append(systemFolders(schema.Content()), Assets)
	top, _ := fs.ReadDir(fsys, ".") // Whoever reads the pack reports a failure.
	for _, entry := range top {
		if name := entry.Name(); slices.Contains(folders, name) || path.Ext(name) == ".json" {
			_ = fs.WalkDir(fsys, name, visit)
		}
	}
	return [sha256.Size]byte(sum.Sum(nil))
}
