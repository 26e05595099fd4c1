package pack

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// The most that a zip may hold, besides the limits of any pack. All are checked from its index,
// and archive/zip stops reading an entry that outgrows the size given there.
const (
	maxZipEntries    = 300_000
	maxZipIndexBytes = 64 << 20
	maxZipNameBytes  = 1024
	// A zip that unpacks to more than smallZipBytes may not grow more than maxZipGrowth times.
	smallZipBytes = 8 << 20
	maxZipGrowth  = 200
)

const zipAgain = "zip the pack's folder again"

var errIndexTooLarge = errors.New("the index is too large")

// rationed stops archive/zip from reading an index without end, which it would hold in memory.
type rationed struct {
	io.ReaderAt
	left int64
}

func (r *rationed) ReadAt(p []byte, offset int64) (int, error) {
	if r.left -= int64(len(p)); r.left < 0 {
		return 0, errIndexTooLarge
	}
	return r.ReaderAt.ReadAt(p, offset)
}

// openZip makes an archive the reader's files, or reports why it cannot be trusted.
func (r *reader) openZip(data io.ReaderAt, size int64) bool {
	whole, ration := &file{name: "."}, &rationed{data, maxZipIndexBytes}
	archive, err := zip.NewReader(ration, size)
	switch {
	case errors.Is(err, errIndexTooLarge), archive != nil && len(archive.File) > maxZipEntries:
		r.report(whole, 0, "too-large", fmt.Sprintf("the zip has more than %d entries", maxZipEntries), "keep large collections as one list each")
		return false
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		r.report(whole, 0, "unreadable", "this is not a folder or a whole zip", "name the folder that holds pack.json, or "+zipAgain)
		return false
	}
	ration.left = 2 * MaxPackBytes

	archive.File = slices.DeleteFunc(archive.File, func(entry *zip.File) bool {
		entry.Name = ZipEntryName(entry.Name)
		return strings.HasSuffix(entry.Name, "/") || entry.Mode().IsDir()
	})
	if !r.checkEntries(archive.File, size) {
		return false
	}
	archive.File = slices.DeleteFunc(archive.File, func(entry *zip.File) bool {
		return strings.HasPrefix(entry.Name, "__MACOSX/") || strings.HasPrefix(entry.Name, ".")
	})
	r.unwrap(archive.File)
	r.fsys, r.unreadableHelp = archive, zipAgain+", with no password"
	return true
}

// ZipEntryName undoes what Windows' tools do to the name of a file in a zip.
func ZipEntryName(name string) string {
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // Every byte is a character.
	}
	return strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "./")
}

func (r *reader) checkEntries(entries []*zip.File, size int64) bool {
	room := uint64(min(max(smallZipBytes, size*maxZipGrowth), MaxPackBytes))
	seen := make(map[string]bool, len(entries))
	for _, entry := range entries {
		code, problem, help := "unreadable", "", zipAgain
		switch name := entry.Name; {
		case !fs.ValidPath(name) || name == "." || strings.Index(name, ":/") == 1:
			problem = "leads outside the pack"
		case len(name) > maxZipNameBytes:
			problem = "has too long a name"
		case entry.Mode().Type() != 0:
			problem, help = "is a link, not a file", "put the file itself in the zip"
		case seen[name]:
			problem = "is there twice"
		case entry.UncompressedSize64 > room:
			code, help = "too-large", "leave out what is not part of the pack"
			problem = fmt.Sprintf("makes it unpack to more than %d times its size, or to more than %d MiB", maxZipGrowth, MaxPackBytes>>20)
		default:
			seen[name], room = true, room-entry.UncompressedSize64
			continue
		}
		r.report(&file{name: "."}, 0, code, fmt.Sprintf("the zip's entry %s %s", quote(entry.Name), problem), help)
		return false
	}
	return true
}

// unwrap takes off the folder that holds every entry, if there is one, and names the pack after it.
func (r *reader) unwrap(entries []*zip.File) {
	if len(entries) == 0 {
		return
	}
	top, _, _ := strings.Cut(entries[0].Name, "/")
	if slices.ContainsFunc(entries, func(entry *zip.File) bool { return !strings.HasPrefix(entry.Name, top+"/") }) {
		return
	}
	r.source.name = top
	for _, entry := range entries {
		entry.Name = entry.Name[len(top)+1:]
	}
}

// IsZip reports whether a path is named as a zip is.
func IsZip(name string) bool { return strings.EqualFold(path.Ext(name), ".zip") }

// WriteZip writes files as an archive whose bytes depend on nothing else.
func WriteZip(w io.Writer, files Files) error {
	archive, epoch := zip.NewWriter(w), time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: epoch})
		if err != nil {
			return err
		}
		if _, err := entry.Write(files[name]); err != nil {
			return err
		}
	}
	return archive.Close()
}
