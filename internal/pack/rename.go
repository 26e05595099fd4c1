package pack

import "sync"

// A Rename is a document that kept its address from one release to the next, but not its id.
type Rename struct {
	Address
	From string `json:"from"`
	To   string `json:"to"`
}

// Renames returns those on the way from one sound pack to another. The earlier ones, oldest first,
// say what a document that comes back was last called.
func Renames(from, to *Source, earlier []Rename) (renames []Rename) {
	before, lastCalled := from.index(), map[Address]string{}
	for _, r := range earlier {
		lastCalled[r.Address] = r.To
	}
	inUse := sync.OnceValue(func() map[Address]bool {
		ids := map[Address]bool{}
		for _, doc := range from.Documents {
			ids[Address{doc.Collection, idOf(doc)}] = true
		}
		return ids
	})
	for _, doc := range to.Documents {
		was := lastCalled[doc.Address]
		switch old := before[doc.Address]; {
		case HashOf(old) == doc.Hash:
			continue
		case old != nil:
			was = idOf(old)
		case was == "" || inUse()[Address{doc.Collection, was}]:
			continue
		}
		if now := idOf(doc); was != now && was != "" && now != "" {
			renames = append(renames, Rename{doc.Address, was, now})
		}
	}
	return renames
}

func idOf(doc *Document) string { return (&candidate{Document: doc}).text("id") }

// NewIDs indexes renames by collection and old id.
func NewIDs(renames []Rename) map[string]map[string]string {
	ids := map[string]map[string]string{}
	for _, r := range renames {
		if ids[r.Collection] == nil {
			ids[r.Collection] = map[string]string{}
		}
		ids[r.Collection][r.From] = r.To
	}
	return ids
}
