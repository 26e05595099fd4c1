package pack

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// The most that a pack may hold. Sizes are checked before a file is read.
const (
	maxFileBytes = 64 << 20
	maxPackBytes = 1 << 30
	maxDocuments = 250_000
)

const assetFolder = "assets"

var mediaTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp", ".svg": "image/svg+xml",
}

// ReadDir reads the pack in a folder, and follows no link out of it. It cannot fail: whatever
// goes wrong is for [Check] to report.
func ReadDir(dir string) *Source {
	root, err := os.OpenRoot(dir)
	if err != nil {
		r := newReader(schema.Content(), nil)
		r.unreadable(".", err, "name the folder that holds pack.json")
		r.giveUp()
		return r.source
	}
	defer func() { _ = root.Close() }()
	r := newReader(schema.Content(), root.FS())
	if abs, err := filepath.Abs(dir); err == nil {
		r.name = filepath.Base(abs)
	}
	return r.read()
}

// Read is like [ReadDir], for a pack at the top of a file system.
func Read(fsys fs.FS) *Source { return newReader(schema.Content(), fsys).read() }

type reader struct {
	schema *schema.Schema
	fsys   fs.FS
	// name is the folder's, if it is known.
	name   string
	source *Source
	keys   *Keys
	bytes  int64
	// full is set once the pack has passed a limit, after which nothing more is read.
	full bool
}

func newReader(s *schema.Schema, fsys fs.FS) *reader {
	return &reader{schema: s, fsys: fsys, source: &Source{unread: map[string]bool{}, found: map[string]bool{}}, keys: NewKeys()}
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
		whole := r.readDocuments(c, c.GetPath()+".json", !c.Single)
		if !c.Single {
			whole = r.walk(c.GetPath(), func(name string) bool {
				return !strings.EqualFold(path.Ext(name), ".json") || r.readDocuments(c, name, false)
			}) && whole
		}
		r.source.unread[c.GetPath()] = !whole
	}
	r.source.unread[assetFolder] = !r.walk(assetFolder, r.readAsset)
	slices.SortFunc(r.source.Assets, func(a, b Asset) int { return strings.Compare(a.Path, b.Path) })
	r.reportStrays()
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
			r.unreadable(name, err, linkHelp)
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

// readDocuments reads a file of one document or a list of them, and reports whether it could.
func (r *reader) readDocuments(c *schema.Collection, name string, wantList bool) bool {
	if _, err := fs.Lstat(r.fsys, name); errors.Is(err, fs.ErrNotExist) {
		return true
	}
	r.source.found[c.GetPath()] = true
	f := r.readJSON(name)
	if f == nil {
		return false
	}
	nodes := []*jsontree.Node{f.root}
	if !c.Single && f.root.Kind == jsontree.Array {
		nodes = f.root.Children
	} else if wantList {
		r.report(f, f.root.Offset, "wrong-type", "expected a list, but found "+f.root.Kind.String(), "put each "+c.GetNoun()+" between one pair of [ and ]")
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

func (r *reader) readJSON(name string) *file {
	raw, ok := r.readFile(name)
	if !ok {
		return nil
	}
	f := &file{name: name}
	f.text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if bytes.IndexByte(f.text, 0) >= 0 {
		r.report(f, 0, "syntax", "the file is binary, or UTF-16 with no byte-order mark", "save it as UTF-8 text")
		return nil
	}
	var err error
	f.root, err = jsontree.Parse(f.text)
	if syntax, ok := errors.AsType[*jsontree.SyntaxError](err); ok {
		r.report(f, syntax.Offset, "syntax", syntax.Message, `the file must be JSON, saved as UTF-8, with straight "double quotes" and a comma between values`)
		return nil
	}
	return f
}

func (r *reader) readAsset(name string) bool {
	mediaType := mediaTypes[strings.ToLower(path.Ext(name))]
	if mediaType == "" {
		return true // Artists keep their working files here too.
	}
	data, ok := r.readFile(name)
	if !ok {
		return false
	}
	if len(data) == 0 {
		r.report(&file{name: name}, 0, "unreadable", "the picture is empty", "export it again")
	}
	// macOS may hand out a name with its accents decomposed, unlike the document that names it.
	name = norm.NFC.String(strings.TrimPrefix(name, assetFolder+"/"))
	r.source.Assets = append(r.source.Assets, Asset{Path: name, Hash: hash(data), MediaType: mediaType, Data: data})
	return true
}

const linkHelp = "make it an ordinary file or folder that you can read, not a link that leaves the pack"

func (r *reader) readFile(name string) (data []byte, ok bool) {
	if r.full {
		return nil, false
	}
	info, err := fs.Stat(r.fsys, name)
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("not an ordinary file")
	case info.Size() > maxFileBytes:
		r.report(&file{name: name}, 0, "too-large", fmt.Sprintf("the file is larger than %d MiB", maxFileBytes>>20), "split a collection into a folder of files, or make a picture smaller")
		return nil, false
	case r.bytes+info.Size() > maxPackBytes:
		r.overflow(&file{name: name}, fmt.Sprintf("the pack is larger than %d MiB", maxPackBytes>>20))
		return nil, false
	default:
		r.bytes += info.Size()
		data, err = fs.ReadFile(r.fsys, name)
	}
	if err != nil {
		r.unreadable(name, err, linkHelp)
	}
	return data, err == nil
}

// reportStrays warns of files that look like content but are not read, such as realm/monster.json.
func (r *reader) reportStrays() {
	var known, folders []string
	for _, c := range r.schema.Collections {
		known = append(known, c.GetPath()+".json", c.GetPath())
		if dir := path.Dir(c.GetPath()); !slices.Contains(folders, dir) {
			folders = append(folders, dir)
		}
	}
	known = append(append(known, assetFolder), folders...)
	var names suggester
	for _, dir := range folders {
		entries, _ := fs.ReadDir(r.fsys, dir) // Reading its collections has reported any failure.
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			if hidden(entry) || slices.Contains(known, name) || (!entry.IsDir() && !strings.Contains(strings.ToLower(name), ".json")) {
				continue
			}
			// The top of a pack is also the top of a project, where other files are at home.
			if help := names.help(name, known, ""); help != "" || dir != "." {
				r.source.faults = append(r.source.faults, fileFault(&file{name: name}, 0, Warning, "unknown-file",
					"this is not a collection, so it is not read", cmp.Or(help, "rename it, or move it out of "+dir+"/")))
			}
		}
	}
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
