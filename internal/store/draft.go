package store

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
)

// A Draft is a pack's live release with some unpublished edits laid over it. So it always takes in
// what has gone live since, and can undo none of that without a conflict. It is shared, and must not
// be changed.
type Draft struct {
	DraftInfo
	// Live is empty, and numbered 0, if the pack has never been published.
	Live   *Release
	Source *pack.Source

	row         *ent.Draft
	edits       []pack.Edit
	arrangement arrangement
	checker     *checker
	// entries has every document of the live release and of the draft, and edited those that differ.
	entries                 map[pack.Address]Entry
	edited, removed         []Entry
	collections             map[string][]*pack.Document
	rearranged              func() arrangement
	findings, quickFindings func() (*Findings, error)
	proven                  *atomic.Pointer[Findings]
}

// DraftInfo describes a draft without its content.
type DraftInfo struct {
	Name       string
	Editor     string
	UpdateTime time.Time
	// PublishTime is nil unless the draft is scheduled. The Editor then set it, with the Note.
	PublishTime *time.Time
	Note        string
	// Failure is why it was not published at that time.
	Failure string
}

// An Entry is one document, in the draft and in the live release. Either version may be nil.
type Entry struct {
	pack.Address
	Draft, Live *pack.Document
	// Clashes lead from the live version to the draft's, where both have changed since the edit began.
	Clashes []diff.Change

	// base is the version that the edit began from, if there are clashes.
	base *pack.Document
}

// Edited reports whether the two versions differ.
func (e Entry) Edited() bool { return pack.HashOf(e.Draft) != pack.HashOf(e.Live) }

// Conflict reports whether publishing the edit would undo someone else's change.
func (e Entry) Conflict() bool { return len(e.Clashes) > 0 }

// ETag changes with the draft's version and, in a conflict, with the one that it would overwrite.
func (e Entry) ETag() string {
	if e.Conflict() {
		return etag(pack.HashOf(e.Draft), pack.HashOf(e.Live))
	}
	return etag(pack.HashOf(e.Draft))
}

// edit returns the one that makes next of the document. It begins from the live version, except
// in the values that clash, which go on clashing until they agree.
func (e Entry) edit(next *pack.Document) pack.Edit {
	base := e.Live
	if e.Conflict() {
		base = pack.DocumentOf(e.Address, diff.Rebase(e.base.Tree(), next.Tree(), e.Live.Tree(), e.Clashes))
	}
	return pack.Edit{Address: e.Address, Base: base, Next: next}
}

func etag(parts ...any) string { return digest(fmt.Sprintln(parts...))[:32] }

// entryOf merges an edit with what has changed in the live version since it began.
func entryOf(e pack.Edit, live *pack.Document) Entry {
	entry := Entry{Address: e.Address, Draft: e.Next, Live: live}
	if pack.HashOf(live) == pack.HashOf(e.Base) {
		return entry
	}
	merged, clashes := diff.Merge(e.Base.Tree(), e.Next.Tree(), live.Tree())
	if entry.Draft = pack.DocumentOf(e.Address, merged); pack.Same(entry.Draft, live) {
		entry.Draft = live
	} else if len(clashes) > 0 {
		entry.Clashes, entry.base = clashes, e.Base
	}
	return entry
}

func newDraft(row *ent.Draft, live *Release, edits []pack.Edit, a arrangement, c *checker) *Draft {
	d := &Draft{
		Live: live, edits: edits, arrangement: a, checker: c, proven: new(atomic.Pointer[Findings]),
		entries: make(map[pack.Address]Entry, len(live.Source.Documents)),
	}
	d.setRow(row)
	for _, doc := range live.Source.Documents {
		d.entries[doc.Address] = Entry{Address: doc.Address, Draft: doc, Live: doc}
	}
	var merged []pack.Edit
	for _, e := range edits {
		entry := entryOf(e, d.entries[e.Address].Live)
		if d.entries[e.Address] = entry; entry.Edited() {
			d.edited, merged = append(d.edited, entry), append(merged, pack.Edit{Address: e.Address, Next: entry.Draft})
		}
		if entry.Edited() && entry.Draft == nil {
			d.removed = append(d.removed, entry)
		}
	}
	unarranged := live.Source.Apply(merged)
	d.Source = unarranged.Reorder(a.Order).ChangeAssets(a.Assets)
	d.collections = d.Source.Collections()
	d.rearranged = sync.OnceValue(func() arrangement {
		if len(a.Order) == 0 {
			return arrangement{Assets: unarranged.AssetChanges(d.Source)}
		}
		return arrangementOf(unarranged, d.Source)
	})
	d.findings = sync.OnceValues(func() (*Findings, error) { return c.run(d, pack.Checker{}) })
	d.quickFindings = sync.OnceValues(func() (*Findings, error) { return c.run(d, pack.Checker{Hurried: true}) })
	return d
}

func (d *Draft) setRow(row *ent.Draft) {
	d.row, d.DraftInfo = row, DraftInfo{row.Name, row.Editor, row.UpdateTime, row.PublishTime, row.Note, row.Failure}
}

// ETag changes with any edit or publish.
func (d *Draft) ETag() string { return etag(d.row.ID, d.row.Stamp, d.Live.ID) }

// Entry returns the document at an address. Both its versions are nil if there is none.
func (d *Draft) Entry(at pack.Address) Entry {
	entry := d.entries[at]
	entry.Address = at
	return entry
}

// In returns a collection's documents, in order.
func (d *Draft) In(collection string) []*pack.Document { return slices.Clip(d.collections[collection]) }

// Edits returns the documents that differ from the live release, in the order first edited.
func (d *Draft) Edits() []Entry { return slices.Clip(d.edited) }

// Removals returns those of the edits that remove a document.
func (d *Draft) Removals() []Entry { return slices.Clip(d.removed) }

// Rearranged returns the collections whose documents the draft has moved, and the paths of the
// assets that it adds, changes or removes.
func (d *Draft) Rearranged() (collections, assets []string) {
	a := d.rearranged()
	return slices.Sorted(maps.Keys(a.Order)), slices.Sorted(maps.Keys(a.Assets))
}

// Unpublished reports whether the draft differs from the live release.
func (d *Draft) Unpublished() bool {
	a := d.rearranged()
	return len(d.edited)+len(a.Order)+len(a.Assets) > 0
}

// An arrangement is what a draft changes besides its documents.
type arrangement struct {
	// Order has the keys of each collection whose documents have moved.
	Order map[string][]string `json:"order,omitempty"`
	// Assets is as from [pack.Source.AssetChanges].
	Assets map[string]string `json:"assets,omitempty"`
	// Contested has those of the assets that the live release has changed too, each with the hash that it had before.
	Contested map[string]string `json:"contested,omitempty"`
}

// arrangementOf takes two versions with the same addresses.
func arrangementOf(from, to *pack.Source) arrangement {
	a, before := arrangement{Order: keysOf(to), Assets: from.AssetChanges(to)}, keysOf(from)
	maps.DeleteFunc(a.Order, func(collection string, keys []string) bool { return slices.Equal(keys, before[collection]) })
	return a
}

func keysOf(source *pack.Source) map[string][]string {
	keys := map[string][]string{}
	for _, doc := range source.Documents {
		keys[doc.Collection] = append(keys[doc.Collection], doc.Key)
	}
	return keys
}
