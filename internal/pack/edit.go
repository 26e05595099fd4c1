package pack

import "slices"

// An Edit is a change to one document, which can be laid over any later version of the pack.
type Edit struct {
	Address
	// Base is the hash of the version that was edited, and empty if the edit adds the document.
	Base string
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

// Conflicts reports whether the edit would undo someone else's change, given the version of its
// document that it is laid over, or nil.
func (e Edit) Conflicts(current *Document) bool {
	return HashOf(current) != e.Base && HashOf(current) != HashOf(e.Next)
}

func (s *Source) index() map[Address]*Document {
	byAddress := make(map[Address]*Document, len(s.Documents))
	for _, doc := range s.Documents {
		byAddress[doc.Address] = doc
	}
	return byAddress
}

// Apply returns the pack with every edit laid over it, and the addresses of those that conflict.
// Added documents go last.
func (s *Source) Apply(edits []Edit) (next *Source, conflicts []Address) {
	documents := s.index()
	order := slices.Clone(s.Documents)
	for _, e := range edits {
		current := documents[e.Address]
		if e.Conflicts(current) {
			conflicts = append(conflicts, e.Address)
		}
		if current == nil && e.Next != nil {
			order = append(order, e.Next)
		}
		documents[e.Address] = e.Next
	}
	next = &Source{Assets: s.Assets}
	for _, doc := range order {
		if doc = documents[doc.Address]; doc != nil {
			next.Documents = append(next.Documents, doc)
		}
	}
	return next, conflicts
}

// Merge returns ours with what changed from base to theirs, and the addresses of the documents
// that both changed differently. It keeps our order and our assets.
func Merge(base, ours, theirs *Source) (*Source, []Address) {
	var edits []Edit
	before, after := base.index(), theirs.index()
	for _, doc := range theirs.Documents {
		if was := HashOf(before[doc.Address]); was != doc.Hash {
			edits = append(edits, Edit{Address: doc.Address, Base: was, Next: doc})
		}
	}
	for _, doc := range base.Documents {
		if after[doc.Address] == nil {
			edits = append(edits, Edit{Address: doc.Address, Base: doc.Hash})
		}
	}
	return ours.Apply(edits)
}
