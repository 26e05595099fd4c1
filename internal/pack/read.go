package pack

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// The most that a pack may hold. Sizes are checked before a file is read.
const (
	MaxFileBytes = 64 << 20
	MaxPackBytes = 1 << 30
	maxDocuments = 250_000
	// A parsed value takes a hundred times the two bytes that it can be written in.
	maxValues = 5_000_000
)

// ReadDir reads the pack in a folder or a zip, and follows no link out of it. It cannot fail:
// whatever goes wrong is for [Check] to report.
func ReadDir(dir string) *Source {
	r := newReader(schema.Content(), nil)
	if abs, err := filepath.Abs(dir); err == nil {
		r.source.name = filepath.Base(abs)
	}
	if err := r.readPath(dir); err != nil {
		r.unreadable(".", err, "name the folder that holds pack.json, or a zip of it")
		r.giveUp()
	}
	return r.source
}

func (r *reader) readPath(name string) error {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		root, err := os.OpenRoot(name)
		if err != nil {
			return err
		}
		defer func() { _ = root.Close() }()
		r.fsys = root.FS()
		r.read()
		return nil
	case !info.Mode().IsRegular():
		return errNotOrdinary
	}
	archive, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = archive.Close() }()
	r.source.name = strings.TrimSuffix(r.source.name, filepath.Ext(name))
	r.readZip(archive, info.Size())
	return nil
}

func (r *reader) readZip(data io.ReaderAt, size int64) *Source {
	if r.openZip(data, size) {
		return r.read()
	}
	r.giveUp()
	return r.source
}

// ReadZip is like [ReadDir], for a zip in memory. A pack with no manifest is called after name.
func ReadZip(name string, data []byte) *Source {
	r := newReader(schema.Content(), nil)
	r.source.name = name
	return r.readZip(bytes.NewReader(data), int64(len(data)))
}

// Read is like [ReadDir], for a pack at the top of a file system.
func Read(fsys fs.FS) *Source { return newReader(schema.Content(), fsys).read() }

type reader struct {
	schema *schema.Schema
	fsys   fs.FS
	// unreadableHelp is the advice for a file that cannot be read.
	unreadableHelp string
	source         *Source
	keys           *Keys
	values         int
	bytes          int64
	// full is set once the pack has passed a limit, after which nothing more is read.
	full bool
}

func newReader(s *schema.Schema, fsys fs.FS) *reader {
	return &reader{
		schema: s, fsys: fsys, keys: NewKeys(),
		source:         &Source{unread: map[string]bool{}, files: map[string][]*file{}, misnamed: map[string]int{}},
		unreadableHelp: "make it an ordinary file or folder that you can read, not a link that leaves the pack",
	}
}

func (r *reader) read() *Source {
	if r.isBare() {
		r.readBare()
	} else {
		r.readFolders()
	}
	if r.full {
		r.giveUp()
	}
	return r.source
}

func (r *reader) readFolders() {
	for _, c := range r.schema.Collections {
		r.readCollection(c)
	}
	r.readAssets()
	r.reportStrays()
}

func (r *reader) readCollection(c *schema.Collection) {
	whole := r.readDocuments(c, c.GetPath()+".json", !c.Single)
	if !c.Single {
		whole = r.walk(c.GetPath(), func(name string) bool {
			return !isJSON(name) || r.readDocuments(c, name, false)
		}) && whole
	}
	r.source.unread[c.GetPath()] = !whole
}

// giveUp leaves only the faults, so that nothing is said about a pack that was not read.
func (r *reader) giveUp() {
	r.source.Documents, r.source.Assets = nil, nil
	for _, c := range r.schema.Collections {
		r.source.unread[c.GetPath()] = true
	}
}

// walk visits the files under a folder, if there is one, and reports whether all could be read.
func (r *reader) walk(dir string, visit func(name string) bool) (whole bool) {
	whole = true
	_ = fs.WalkDir(r.fsys, dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case r.full:
			return fs.SkipAll
		case name == dir && errors.Is(err, fs.ErrNotExist):
		case err != nil:
			r.unreadable(name, err, r.unreadableHelp)
			whole = false
		case hidden(entry) && entry.IsDir():
			return fs.SkipDir
		case !hidden(entry) && !entry.IsDir():
			whole = visit(name) && whole
		}
		return nil
	})
	return whole
}

func hidden(entry fs.DirEntry) bool { return strings.HasPrefix(entry.Name(), ".") }

func isJSON(name string) bool { return strings.EqualFold(path.Ext(name), ".json") }

func isAsset(name string) bool { return mediaTypes[strings.ToLower(path.Ext(name))] != "" }

// readDocuments reads a file of one document or a list of them, and reports whether it could.
func (r *reader) readDocuments(c *schema.Collection, name string, wantList bool) bool {
	if _, err := fs.Lstat(r.fsys, name); errors.Is(err, fs.ErrNotExist) {
		return true
	}
	parse := jsontree.Parse
	if c.GetCoerce() {
		parse = jsontree.ParsePython // Understone is written in Python.
	}
	f := r.readJSON(name, parse)
	whole := r.takeDocuments(c, f, f.root, wantList)
	if !whole {
		f.root = nil
	}
	return whole
}

// takeDocuments is like readDocuments, for a value in a file. The value is nil if the file could not be read.
func (r *reader) takeDocuments(c *schema.Collection, f *file, value *jsontree.Node, wantList bool) bool {
	if r.source.files[c.GetPath()] = append(r.source.files[c.GetPath()], f); value == nil {
		return false
	}
	nodes := []*jsontree.Node{value}
	if !c.Single && value.Kind == jsontree.Array {
		nodes = value.Children
	} else if wantList {
		r.report(f, value.Offset, cmp.Or(c.GetCode(), "wrong-type"), "expected a list, but found "+value.Kind.String(), "put each "+c.GetNoun()+" between one pair of [ and ]")
		return false
	}
	if len(r.source.Documents)+len(nodes) > maxDocuments {
		r.overflow(f, fmt.Sprintf("the pack has more than %d documents", maxDocuments))
		return false
	}
	for _, node := range nodes {
		doc := NewDocument(r.keys.Next(c, node), node.Compact())
		doc.file, doc.node = f, node
		r.source.Documents = append(r.source.Documents, doc)
	}
	return true
}

// readJSON leaves the file's root nil if it cannot be read.
func (r *reader) readJSON(name string, parse func([]byte) (*jsontree.Node, error)) *file {
	f := &file{name: name}
	raw, ok := r.readFile(name)
	if !ok {
		return f
	}
	f.text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if bytes.IndexByte(f.text, 0) >= 0 {
		r.report(f, 0, "syntax", "the file is binary, or UTF-16 with no byte-order mark", "save it as UTF-8 text")
		return f
	}
	for _, mark := range []byte(",[{") {
		r.values += bytes.Count(f.text, []byte{mark})
	}
	if r.values > maxValues {
		r.overflow(f, fmt.Sprintf("the pack has more than %d million values", maxValues/1_000_000))
		return f
	}
	var err error
	f.root, err = parse(f.text)
	if syntax, ok := errors.AsType[*jsontree.SyntaxError](err); ok {
		r.report(f, syntax.Offset, "syntax", syntax.Message, `the file must be JSON, saved as UTF-8, with straight "double quotes" and a comma between values`)
	}
	return f
}

func (r *reader) readAssets() {
	r.source.unread[Assets] = !r.walk(Assets, r.readAsset)
	sortAssets(r.source.Assets)
}

func (r *reader) readAsset(name string) bool {
	if !isAsset(name) {
		return true // Artists keep their working files here too.
	}
	data, ok := r.readFile(name)
	if !ok {
		return false
	}
	if len(data) == 0 {
		r.report(&file{name: name}, 0, "unreadable", "the file is empty", "export it again")
	}
	// macOS may hand out a name with its accents decomposed, unlike the document that names it.
	asset, err := NewAsset(norm.NFC.String(strings.TrimPrefix(name, Assets+"/")), data)
	if err != nil {
		r.report(&file{name: name}, 0, "unreadable", err.Error(), "rename it, with no colon or backslash, so that every system can hold it")
		return false
	}
	asset.file = name
	r.source.Assets = append(r.source.Assets, asset)
	return true
}

var errNotOrdinary = errors.New("not an ordinary file")

func (r *reader) readFile(name string) (data []byte, ok bool) {
	if r.full {
		return nil, false
	}
	info, err := fs.Stat(r.fsys, name)
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errNotOrdinary
	case info.Size() > MaxFileBytes:
		r.report(&file{name: name}, 0, "too-large", fmt.Sprintf("the file is larger than %d MiB", MaxFileBytes>>20), "split a collection into a folder of files, or make a picture smaller")
		return nil, false
	case r.bytes+info.Size() > MaxPackBytes:
		r.overflow(&file{name: name}, fmt.Sprintf("the pack is larger than %d MiB", MaxPackBytes>>20))
		return nil, false
	default:
		r.bytes += info.Size()
		data, err = fs.ReadFile(r.fsys, name)
	}
	if err != nil {
		r.unreadable(name, err, r.unreadableHelp)
	}
	return data, err == nil
}

func (r *reader) report(f *file, offset int, code, message, help string) {
	r.source.faults = append(r.source.faults, fileFault(f, offset, Error, code, message, help))
}

func (r *reader) overflow(f *file, message string) {
	r.full = true
	r.report(f, 0, "too-large", message, "split the game into several packs")
}

func (r *reader) unreadable(name string, err error, help string) {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	r.report(&file{name: name}, 0, "unreadable", "cannot read it: "+err.Error(), help)
}
