package pack

import (
	"cmp"
	"io/fs"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// An Understone world keeps its files at the top of its folder, and has no pack.json. Those are
// the collections that coerce.

// fileOf returns a collection's file, without its extension, as the author sees it.
func (s *Source) fileOf(c *schema.Collection) string {
	if s.bare && c.GetCoerce() {
		return c.Name()
	}
	return c.GetPath()
}

// Unnamed reports whether the pack has no pack.json, and takes its id from its folder.
func (s *Source) Unnamed() bool { return s.bare && len(s.files[Manifest.Collection]) == 0 }

func (r *reader) exists(name string) bool {
	_, err := fs.Lstat(r.fsys, name)
	return err == nil
}

// isBare reports whether the top of the folder holds Understone's files, and no collection is in a
// system's folder.
func (r *reader) isBare() (bare bool) {
	for _, c := range r.schema.Collections {
		if c.System != "" && (r.exists(c.GetPath()+".json") || r.exists(c.GetPath())) {
			return false
		}
		bare = bare || (c.System != "" && c.GetCoerce() && r.exists(c.Name()+".json"))
	}
	return bare
}

// readBare reads Understone's files and, as it does, ignores all others, except mods and a
// pack.json, which may name pictures.
func (r *reader) readBare() {
	r.source.bare = true
	for _, c := range r.schema.Collections {
		if c.System == "" {
			r.readCollection(c)
		} else if c.GetCoerce() {
			r.source.unread[c.GetPath()] = !r.readDocuments(c, r.source.fileOf(c)+".json", !c.Single)
		}
	}
	if r.exists(Manifest.Collection + ".json") {
		r.readAssets()
	} else {
		r.source.Documents = append([]*Document{impliedManifest(r.source.name, r.source.Documents)}, r.source.Documents...)
	}
}

const maxImpliedTitle = 100

// impliedManifest takes the id from the folder, and the title from the world.
func impliedManifest(folder string, documents []*Document) *Document {
	id, title := IDFor(folder), ""
	for _, doc := range documents {
		if name := doc.Tree().Get("name"); doc.Address != Manifest && schema.Content().Collection(doc.Collection).Single && name != nil && name.Kind == jsontree.String {
			title = strings.Join(strings.Fields(name.Text), " ")
		}
	}
	if title == "" || utf8.RuneCountInString(title) > maxImpliedTitle {
		title = id
	}
	manifest := jsontree.Node{Kind: jsontree.Object, Children: []*jsontree.Node{
		{Kind: jsontree.String, Key: "id", Text: id}, {Kind: jsontree.String, Key: "name", Text: title},
	}}
	return NewDocument(Manifest, manifest.Compact())
}

var (
	accents = regexp.MustCompile(`\pM`)
	notID   = regexp.MustCompile(`[^a-z0-9_]+`)
)

// IDFor returns the pack id that a folder's name suggests, such as "my-vale" for "My Vale".
func IDFor(folder string) string {
	id := notID.ReplaceAllString(strings.ToLower(accents.ReplaceAllString(norm.NFKD.String(folder), "")), "-")
	id = strings.TrimLeft(id, "-_")
	return cmp.Or(strings.TrimRight(id[:min(len(id), 64)], "-"), "world")
}
