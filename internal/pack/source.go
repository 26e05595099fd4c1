// Package pack reads a studio's content, decodes it against the schema, and says what is wrong
// with it.
//
// Documents are kept as JSON text, and Protobuf is only their decoded form. So a draft can hold
// a wrong value, an unknown key survives, and absent differs from empty.
package pack

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// Source is a pack's documents and assets, sound or not. It is never changed once made.
type Source struct {
	// Documents keep their order within each collection.
	Documents []*Document
	// Assets are sorted by path.
	Assets []Asset

	// faults were met in reading files, and unread holds the collections that they left incomplete.
	faults []fault
	unread map[string]bool
	// files holds each collection's, even those that are empty or could not be read.
	files map[string][]*file
	// misnamed gives the fault of the stray file that was probably meant to be a collection or folder.
	misnamed map[string]int
	// name is the folder's, if it is known.
	name string
	// bare means that the files are laid out as Understone's are.
	bare bool
	// loose means that they belong to no pack.
	loose bool
}

// Address says where a document is stored. The key is apart from the document's id, which may
// change or be missing.
type Address struct {
	Collection string `json:"collection"`
	Key        string `json:"key"`
}

// Manifest is the address of pack.json.
var Manifest = Address{Collection: "pack", Key: "pack"}

func (a Address) String() string { return a.Collection + "/" + a.Key }

// MaxDocumentBytes is the most JSON that an edit may leave in one document.
const MaxDocumentBytes = 1 << 20

// Document is one thing in a collection, such as a monster.
type Document struct {
	Address
	// JSON is well formed and compact.
	JSON []byte
	Hash string

	// node is the document within its file, if it was read from one.
	file *file
	node *jsontree.Node
}

// NewDocument wraps JSON that is known to be well formed and compact.
func NewDocument(at Address, json []byte) *Document {
	return &Document{Address: at, JSON: json, Hash: hash(json)}
}

// DocumentOf is like [NewDocument] for a tree. For nil it returns nil.
func DocumentOf(at Address, tree *jsontree.Node) *Document {
	if tree == nil {
		return nil
	}
	return NewDocument(at, tree.Compact())
}

// Stored returns the pack as a database would give it back, with no trace of the files that it was read from.
func (s *Source) Stored() *Source {
	stored := &Source{Assets: AssetsOf(s.AssetHashes()), Documents: make([]*Document, len(s.Documents))}
	for i, doc := range s.Documents {
		stored.Documents[i] = &Document{Address: doc.Address, JSON: doc.JSON, Hash: doc.Hash}
	}
	return stored
}

// Hash identifies the whole content, order included.
func (s *Source) Hash() string {
	sum := sha256.New()
	for _, doc := range s.Documents {
		_, _ = fmt.Fprintf(sum, "%q %q %s\n", doc.Collection, doc.Key, doc.Hash)
	}
	for _, asset := range s.Assets {
		_, _ = fmt.Fprintf(sum, "%q %s\n", asset.Path, asset.Hash)
	}
	return hex.EncodeToString(sum.Sum(nil)[:hashBytes])
}

// ID returns the id in the manifest, or "".
func (s *Source) ID() string {
	if manifest := s.Find(Manifest); manifest != nil {
		return idOf(manifest)
	}
	return ""
}

// ReadErrors returns what kept files from being read. With none, the source has all that they hold.
func (s *Source) ReadErrors() []Diagnostic {
	return position(slices.DeleteFunc(slices.Clone(s.faults), func(f fault) bool { return f.Severity != Error }))
}

// In returns the documents of one collection.
func (s *Source) In(collection string) (documents []*Document) {
	for _, doc := range s.Documents {
		if doc.Collection == collection {
			documents = append(documents, doc)
		}
	}
	return documents
}

// Collections returns the documents of each collection that has any.
func (s *Source) Collections() map[string][]*Document {
	all := map[string][]*Document{}
	for _, doc := range s.Documents {
		all[doc.Collection] = append(all[doc.Collection], doc)
	}
	return all
}

// Find returns the document at an address, or nil.
func (s *Source) Find(at Address) *Document {
	for _, doc := range s.Documents {
		if doc.Address == at {
			return doc
		}
	}
	return nil
}

// hashBytes keeps hashes short enough to travel in every view, and far too long to collide.
const hashBytes = 20

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:hashBytes])
}

var plainKey = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)

// Keys hands out storage keys that no other document has.
type Keys struct {
	taken map[Address]bool
	// repeats counts the documents that have asked for each key.
	repeats map[Address]int
}

// NewKeys returns keys that avoid those of the documents given.
func NewKeys(documents ...*Document) *Keys {
	k := &Keys{taken: map[Address]bool{}, repeats: map[Address]int{}}
	for _, doc := range documents {
		k.taken[doc.Address] = true
	}
	return k
}

// Avoid keeps some more addresses from being handed out.
func (k *Keys) Avoid(addresses ...Address) {
	for _, at := range addresses {
		k.taken[at] = true
	}
}

// Next returns an address for a new document: its id where that will do, so that reading the
// same files again gives the same keys.
func (k *Keys) Next(c *schema.Collection, document *jsontree.Node) Address {
	wanted := Address{c.GetPath(), c.Name()}
	if id := document.Get("id"); !c.Single && id != nil && plainKey.MatchString(id.Text) {
		wanted.Key = id.Text
	}
	return k.like(wanted)
}

// NextInDraft is like Next, but a document that has no id gets a key with the mark given. So two
// drafts that each add one do not seem to have added the same.
func (k *Keys) NextInDraft(c *schema.Collection, document *jsontree.Node, mark string) Address {
	if c.Single || plainKey.MatchString(textOf(document.Get("id"))) {
		return k.Next(c, document)
	}
	return k.like(Address{c.GetPath(), c.Name() + "~" + mark})
}

func (k *Keys) like(wanted Address) Address {
	at := wanted
	for k.taken[at] {
		k.repeats[wanted]++
		at.Key = fmt.Sprintf("%s~%d", wanted.Key, k.repeats[wanted]+1)
	}
	k.taken[at] = true
	return at
}
