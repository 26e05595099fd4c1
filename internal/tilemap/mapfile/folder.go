package mapfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Folder is all that one import may read. It counts what has been spent, so it serves only one.
type Folder struct {
	files storage

	bytes, decoded, layerCells int64
	levelCells, tags           int
}

// storage has files by their clean, slashed paths, which may try to leave it.
type storage interface {
	// find returns the path that the file really has, and its size.
	find(name string) (found string, size int64, err error)
	open(found string) (io.ReadCloser, error)
	// advice says how to bring in a file that is outside.
	advice() string
}

var errOutside = errors.New("outside the folder")

// leaves also knows Windows' drives and URLs, wherever it runs.
func leaves(name string) bool { return !fs.ValidPath(name) || isAbsolute(name) }

func isAbsolute(name string) bool {
	first, _, nested := strings.Cut(name, "/")
	return nested && (first == "" || strings.HasSuffix(first, ":"))
}

func slashed(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// A File is text that was read from a [Folder].
type File struct {
	// Path is from the top of the folder.
	Path   string
	text   []byte
	folder *Folder
}

// Open reads the file that an import starts from.
func (f *Folder) Open(name string) (*File, error) {
	name = slashed(name)
	return f.read(name, name, "it")
}

// Resolve returns the path of a companion that the file names.
func (f *File) Resolve(reference string) string {
	if name := slashed(reference); isAbsolute(name) {
		return name
	}
	return path.Join(path.Dir(f.Path), slashed(reference))
}

// Companion reads a file that this one names, such as its "tileset".
func (f *File) Companion(noun, reference string) (*File, error) {
	return f.folder.read(f.Resolve(reference), f.Path, "its "+noun+` "`+Clip(reference, MaxName)+`"`)
}

// read blames a failure on one file, and calls the other what that one would.
func (f *Folder) read(name, blamed, called string) (*File, error) {
	found, size, err := f.files.find(name)
	switch {
	case errors.Is(err, errOutside):
		return nil, Refuse(OutsideFolder, blamed, "%s is outside the imported folder: %s", called, f.files.advice())
	case errors.Is(err, fs.ErrNotExist):
		return nil, Refuse(MissingFile, blamed, "%s is missing", called)
	case err != nil:
		return nil, Refuse(MissingFile, blamed, "%s cannot be read: %v", called, bare(err))
	case size > MaxBytes-f.bytes:
		return nil, Refuse(TooLarge, blamed, "%s takes the files past %d MiB in all", called, MaxBytes>>20)
	}
	f.bytes += size
	text, err := f.contents(found, size)
	if err != nil {
		return nil, Refuse(MissingFile, blamed, "%s cannot be read: %v", called, bare(err))
	}
	if text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text); bytes.IndexByte(text, 0) >= 0 {
		return nil, Refuse(Malformed, found, "the file is binary, or UTF-16 with no byte-order mark: save it as UTF-8 text")
	}
	return &File{found, text, f}, nil
}

func (f *Folder) contents(found string, size int64) ([]byte, error) {
	r, err := f.files.open(found)
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	// Asking for a byte more reaches the end, where a zip's checksum is tested.
	if _, err := data.ReadFrom(io.LimitReader(r, size+1)); err != nil {
		return nil, err
	}
	return data.Bytes(), nil
}

func bare(err error) error {
	if wrapped, ok := errors.AsType[*fs.PathError](err); ok {
		return wrapped.Err
	}
	return err
}

// Stem is the file's name, with no folder or extension.
func (f *File) Stem() string {
	return Clip(strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path)), MaxName)
}

// Refuse is like [Refuse].
func (f *File) Refuse(cause Cause, format string, args ...any) error {
	return Refuse(cause, f.Path, format, args...)
}

// Spend is to be called before a layer's cells are unpacked or walked.
func (f *File) Spend(width, height int) error {
	if f.folder.layerCells += int64(width) * int64(height); f.folder.layerCells > maxLayerCells {
		return f.Refuse(TooLarge, "the layers have more than %d cells in all", maxLayerCells)
	}
	return nil
}

// Disk returns a folder that no path or link can leave. The advice is for an author whose map tries to.
func Disk(root *os.Root, advice string) *Folder { return &Folder{files: disk{root, advice}} }

type disk struct {
	root *os.Root
	help string
}

func (d disk) advice() string { return d.help }

func (d disk) open(found string) (io.ReadCloser, error) { return d.root.Open(found) }

func (d disk) find(name string) (string, int64, error) {
	if leaves(name) {
		return "", 0, errOutside
	}
	// Package os does not export the error for a path that escapes, but it is always the same one.
	_, escapes := d.root.Stat("..")
	switch info, err := d.root.Stat(name); {
	case errors.Is(err, bare(escapes)):
		return "", 0, errOutside
	case err != nil:
		return "", 0, err
	case !info.Mode().IsRegular():
		return "", 0, errors.New("it is not an ordinary file")
	default:
		return name, info.Size(), nil
	}
}
