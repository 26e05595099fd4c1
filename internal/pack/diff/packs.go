package diff

import (
	"maps"
	"slices"
	"sort"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// Kind says what became of a document or an asset.
type Kind string

// The kinds of difference.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed"
	// Reordered is said of a document that has moved within its collection, or whose entries have.
	Reordered Kind = "reordered"
)

// A Difference is one document or asset that is not the same in two packs.
type Difference struct {
	Kind Kind
	// Collection is "assets" for an asset.
	Collection string
	// Name is a document's id or else its name, or an asset's path. It is empty in a collection of one.
	Name string
	// Key is empty for an asset, and Document nil. Of two versions, it is the later.
	Key      string
	Document *pack.Document
	// From and To are its places in the collection, from 1, if it has moved.
	From, To int
	Fields   []Change
}

// Packs returns the differences from one pack to another, collection by collection. Documents are
// paired as [pack.Source.Rekey] does, and compared as [pack.Same] does.
func Packs(from, to *pack.Source) []Difference { return Stored(from, to.Rekey(from)) }

// Stored is like [Packs] for two versions of a stored pack, whose documents keep their addresses.
func Stored(from, to *pack.Source) (differences []Difference) {
	old, next := from.Collections(), to.Collections()
	for _, c := range schema.Content().Collections {
		if !slices.Equal(old[c.GetPath()], next[c.GetPath()]) {
			differences = append(differences, collections(old[c.GetPath()], next[c.GetPath()])...)
		}
	}
	before, changes := from.AssetHashes(), from.AssetChanges(to)
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		differences = append(differences, Difference{Kind: kindOf(before[name] != "", changes[name] != ""), Collection: pack.Assets, Name: name})
	}
	return differences
}

func kindOf(before, after bool) Kind {
	switch {
	case !before:
		return Added
	case !after:
		return Removed
	}
	return Changed
}

// Documents returns the difference between two versions that are not the same. One may be nil.
func Documents(from, to *pack.Document) Difference {
	d := Difference{Kind: kindOf(from != nil, to != nil)}
	if d.Kind == Changed {
		if d.Fields = Of(from.Canonical(), to.Canonical()); len(d.Fields) == 0 {
			d.Kind = Reordered
		}
	}
	if to == nil {
		to = from
	}
	d.Collection, d.Name, d.Key, d.Document = to.Collection, nameOf(to), to.Key, to
	return d
}

func nameOf(doc *pack.Document) string {
	if c := schema.Content().Collection(doc.Collection); c != nil && c.Single {
		return ""
	}
	tree := doc.Canonical()
	for _, key := range []string{"id", "name"} {
		if n := tree.Get(key); n != nil && n.Kind != jsontree.Null && n.Text != "" {
			return n.Text
		}
	}
	return doc.Key
}

func collections(from, to []*pack.Document) (differences []Difference) {
	places := make(map[pack.Address]int, len(from))
	for i, doc := range from {
		places[doc.Address] = i
	}
	var order []int
	for _, doc := range to {
		if i, kept := places[doc.Address]; kept {
			order = append(order, i)
		}
	}
	unmoved := longestRise(order)
	for j, doc := range to {
		i, kept := places[doc.Address]
		if !kept {
			differences = append(differences, Documents(nil, doc))
			continue
		}
		delete(places, doc.Address)
		if !pack.Same(from[i], doc) {
			differences = append(differences, Documents(from[i], doc))
		}
		if !unmoved[i] {
			differences = append(differences, Difference{Kind: Reordered, Collection: doc.Collection, Name: nameOf(doc), Key: doc.Key, Document: doc, From: i + 1, To: j + 1})
		}
	}
	for _, i := range slices.Sorted(maps.Values(places)) {
		differences = append(differences, Documents(from[i], nil))
	}
	return differences
}

// longestRise returns the most numbers that are already in order, so that as few documents as
// possible are said to have moved.
func longestRise(numbers []int) map[int]bool {
	// ends[k] is the least last number of a rise of k numbers.
	ends, previous := []int{-1}, make(map[int]int, len(numbers))
	for _, n := range numbers {
		k := sort.SearchInts(ends, n)
		if previous[n] = ends[k-1]; k == len(ends) {
			ends = append(ends, n)
		}
		ends[k] = n
	}
	rise := make(map[int]bool, len(ends))
	for n := ends[len(ends)-1]; n >= 0; n = previous[n] {
		rise[n] = true
	}
	return rise
}
