package mapfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/waystone-games/waystone/internal/pack"
)

// upload has files in memory. A browser sends no folders, so one is also found by its name alone.
type upload struct {
	byPath map[string]entry
	byName map[string][]string
}

type entry struct {
	size int64
	open func() (io.ReadCloser, error)
}

// Upload returns a folder of some files, or of what is in them if they are one zip, and its paths.
func Upload(files map[string][]byte) (folder *Folder, paths []string, err error) {
	u := upload{map[string]entry{}, map[string][]string{}}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if data := files[name]; len(files) == 1 && pack.IsZip(name) {
			err = u.unzip(name, data)
		} else {
			err = u.add(name, entry{int64(len(data)), func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }})
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return &Folder{files: u}, slices.Sorted(maps.Keys(u.byPath)), nil
}

func (u upload) add(name string, e entry) error {
	if name = slashed(name); leaves(name) {
		return Refuse(OutsideFolder, name, "this path leads outside the imported folder")
	}
	if _, twice := u.byPath[name]; twice {
		return Refuse(Malformed, name, "two files have this path")
	}
	u.byPath[name], u.byName[nameOf(name)] = e, append(u.byName[nameOf(name)], name)
	return nil
}

// nameOf ignores what Windows and macOS do: case, and how accents are composed.
func nameOf(name string) string { return strings.ToLower(norm.NFC.String(path.Base(name))) }

// unzip unpacks nothing yet: archive/zip stops reading an entry that outgrows the size in the index.
func (u upload) unzip(name string, data []byte) error {
	const indexEntry = "PK\x01\x02"
	if bytes.Count(data, []byte(indexEntry)) > maxZipEntries {
		return Refuse(TooLarge, name, "the zip has more than %d entries: zip only the map and its companions", maxZipEntries)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return Refuse(Malformed, name, "this is not a whole zip")
	}
	for _, f := range archive.File {
		name := pack.ZipEntryName(f.Name)
		if !f.Mode().IsRegular() || strings.HasSuffix(name, "/") || strings.HasPrefix(name, "__MACOSX/") {
			continue
		}
		if err := u.add(name, entry{int64(min(f.UncompressedSize64, MaxBytes+1)), f.Open}); err != nil {
			return err
		}
	}
	return nil
}

func (upload) advice() string { return "send that file along with the map" }

func (u upload) open(found string) (io.ReadCloser, error) { return u.byPath[found].open() }

func (u upload) find(name string) (string, int64, error) {
	if e, ok := u.byPath[name]; ok {
		return name, e.size, nil
	}
	switch alike := u.byName[nameOf(name)]; {
	case len(alike) == 1:
		return alike[0], u.byPath[alike[0]].size, nil
	case len(alike) > 1:
		return "", 0, errors.New("no file has its path, and several have its name")
	case leaves(name):
		return "", 0, errOutside
	default:
		return "", 0, fs.ErrNotExist
	}
}
