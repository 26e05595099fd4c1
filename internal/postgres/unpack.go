package postgres

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ulikunitz/xz"
)

// unpack extracts a build, which is a .txz inside a jar. It writes nothing
// outside dir, and lets every user read and run what it writes.
func unpack(jar []byte, dir string) error {
	outer, err := zip.NewReader(bytes.NewReader(jar), int64(len(jar)))
	if err != nil {
		return err
	}
	names, _ := fs.Glob(outer, "*.txz")
	if len(names) != 1 {
		return errors.New("the archive does not hold one build")
	}
	txz, err := outer.Open(names[0])
	if err != nil {
		return err
	}
	defer func() { _ = txz.Close() }()
	inner, err := xz.NewReader(bufio.NewReader(txz))
	if err != nil {
		return err
	}

	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for archive := tar.NewReader(inner); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return openToAll(root)
		}
		if err != nil {
			return err
		}
		if err := extract(root, header, archive); err != nil {
			return err
		}
	}
}

func extract(root *os.Root, h *tar.Header, content io.Reader) error {
	name := filepath.Clean(h.Name)
	linksOut := h.Typeflag == tar.TypeSymlink &&
		(filepath.IsAbs(h.Linkname) || !filepath.IsLocal(filepath.Join(filepath.Dir(name), h.Linkname)))
	if !filepath.IsLocal(name) || linksOut {
		return fmt.Errorf("the archive's entry %q leads outside its folder", h.Name)
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	switch h.Typeflag {
	case tar.TypeDir:
		return root.MkdirAll(name, 0o755)
	case tar.TypeSymlink:
		return root.Symlink(h.Linkname, name)
	case tar.TypeLink:
		return root.Link(h.Linkname, name)
	case tar.TypeReg:
		file, err := root.Create(name)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		mode := fs.FileMode(0o644)
		if h.Mode&0o111 != 0 {
			mode = 0o755
		}
		return cmp.Or(err, file.Chmod(mode), file.Close())
	default:
		return nil
	}
}

// openToAll undoes the umask on folders.
func openToAll(root *os.Root) error {
	return fs.WalkDir(root.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		return root.Chmod(path, 0o755)
	})
}
