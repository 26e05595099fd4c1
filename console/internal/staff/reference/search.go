package reference

import (
	"cmp"
	"slices"
	"strings"
)

// fold makes "route_id", "routeId" and "ROUTE_ID" the same, and a URL's path the same as a name.
var fold = strings.NewReplacer("_", "", "/", ".")

func folded(text string) string { return fold.Replace(strings.ToLower(text)) }

// Search returns the entries that have every word of a query in their name or their comment. Those
// that are named for it come first, and fields after the rest.
func (b *Book) Search(query string) []*Entry {
	terms := strings.Fields(folded(strings.Trim(query, " /")))
	type hit struct {
		*Entry
		rank int
	}
	var hits []hit
	for _, page := range b.Pages {
		for _, e := range append([]*Entry{page}, page.Members...) {
			if rank, ok := e.rank(terms); ok {
				hits = append(hits, hit{e, rank})
			}
		}
	}
	slices.SortStableFunc(hits, func(x, y hit) int { return cmp.Compare(x.rank, y.rank) })
	found := make([]*Entry, len(hits))
	for i, h := range hits {
		found[i] = h.Entry
	}
	return found
}

var kindOrder = []Kind{Service, RPC, Value, Enum, Message, Field}

func (e *Entry) rank(terms []string) (rank int, ok bool) {
	name, text := folded(string(e.Name())), folded(e.Comment+" "+e.Code())
	path := folded(string(e.ParentFile().Package()) + "." + e.Title())
	closeness := 1
	if name == strings.Join(terms, "") {
		closeness = 0
	}
	for _, term := range terms {
		switch {
		case strings.Contains(name, term), strings.Contains(term, ".") && strings.HasSuffix(path, term):
		case strings.Contains(text, term):
			closeness = 2
		default:
			return 0, false
		}
	}
	return closeness*len(kindOrder) + slices.Index(kindOrder, e.Kind), true
}
