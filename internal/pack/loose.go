package pack

import (
	"io/fs"
	"os"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// Loose gathers collections from files that belong to no pack. They are read as a pack's are, and
// whatever goes wrong is for [Check] to report.
type Loose struct {
	reader *reader
	files  map[string]*file
}

// anywhere opens files by the names that a user typed.
type anywhere struct{}

func (anywhere) Open(name string) (fs.File, error)     { return os.Open(name) }
func (anywhere) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// NewLoose starts with no collection, and a check will miss none.
func NewLoose() *Loose {
	r := newReader(schema.Content(), anywhere{})
	r.unreadableHelp = "name an ordinary file that you can read"
	r.giveUp()
	r.source.loose = true
	return &Loose{r, map[string]*file{}}
}

// Read returns what a file holds, or nil if it cannot be read.
func (l *Loose) Read(name string) *jsontree.Node {
	if l.files[name] == nil {
		l.files[name] = l.reader.readJSON(name, jsontree.Parse)
	}
	return l.files[name].root
}

// Take makes a collection of a value in a file that was read. With nil for it, the collection is empty.
func (l *Loose) Take(collection, name string, value *jsontree.Node) {
	c, f := l.reader.schema.Collection(collection), l.files[name]
	whole := l.reader.takeDocuments(c, f, value, !c.Single)
	l.reader.source.unread[collection] = !whole && (value != nil || f.root == nil)
}

// Source returns what has been taken.
func (l *Loose) Source() *Source { return l.reader.source }

// Loose reports whether the documents came from a [Loose].
func (s *Source) Loose() bool { return s.loose }
