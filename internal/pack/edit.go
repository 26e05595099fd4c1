package pack

import "slices"

// An Edit is a change to one document, which can be laid over any later version of the pack.
type Edit struct {
	Address
	// Base is the version that was edited, and nil if the edit adds the document.
	Base *Document
	// Next is nil if the edit removes the document.
	Next *Document
}

// HashOf returns a document's hash, or "" for nil.
func HashOf(doc *Document) string {
	if doc == nil {
		return ""
	}
	return doc.Hash
}

func (s *Source) index() map[Address]*Document {
	byAddress := make(map[Address]*Document, len(s.Documents))
	for _, doc := range s.Documents {
		byAddress[doc.Address] = doc
	}
	return byAddress
}

// Apply returns the pack with every edit laid over it, conflicting or not. Added documents go last.
func (s *Source) Apply(edits []Edit) *Source {
	documents := s.index()
	order := slices.Clone(s.Documents)
	for _, e := range edits {
		if documents[e.Address] == nil && e.Next != nil {
			order = append(order, e.Next)
		}
		documents[e.Address] = e.Next
	}
	next := &Source{Assets: s.Assets}
	for _, doc := range order {
		if doc = documents[doc.Address]; doc != nil {
			next.Documents = append(next.Documents, doc)
		}
	}
	return next
}

// Merge returns ours with what changed from base to theirs, and the addresses of the documents
// that both changed differently. Documents are compared by [Same]. It keeps our order, and our
// version of an asset that both changed.
func Merge(base, ours, theirs *Source) (merged *Source, conflicts []Address) {
	var edits []Edit
	before, mine, after := base.index(), ours.index(), theirs.index()
	consider := func(at Address) {
		switch {
		case Same(before[at], after[at]), Same(mine[at], after[at]):
		case Same(before[at], mine[at]):
			edits = append(edits, Edit{Address: at, Next: after[at]})
		default:
			conflicts = append(conflicts, at)
		}
	}
	for _, doc := range theirs.Documents {
		consider(doc.Address)
	}
	for _, doc := range base.Documents {
		if after[doc.Address] == nil {
			consider(doc.Address)
		}
	}
	assets := base.AssetChanges(theirs)
	for name := range base.AssetChanges(ours) {
		delete(assets, name)
	}
	return ours.Apply(edits).ChangeAssets(assets), conflicts
}

// Reorder returns the pack with some collections in the order of the keys given for them.
// Documents that are not listed go last.
func (s *Source) Reorder(keys map[string][]string) *Source {
	if len(keys) == 0 {
		return s
	}
	next, rest := &Source{Assets: s.Assets}, s.index()
	take := func(at Address) {
		if doc := rest[at]; doc != nil {
			next.Documents, rest[at] = append(next.Documents, doc), nil
		}
	}
	for _, collection := range Parts() {
		for _, key := range keys[collection] {
			take(Address{collection, key})
		}
		for _, doc := range s.In(collection) {
			take(doc.Address)
		}
	}
	return next
}
