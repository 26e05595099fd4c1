package diff

import "github.com/waystone-games/waystone/internal/pack/jsontree"

// Merge returns ours with what changed from base to theirs. Where both changed a value
// differently it keeps ours, and returns a clash whose From is theirs. A list is one value.
func Merge(base, ours, theirs *jsontree.Node) (merged *jsontree.Node, clashes []Change) {
	merged = Change{}.merge(&clashes, base, ours, theirs)
	return merged, clashes
}

func (c Change) merge(clashes *[]Change, base, ours, theirs *jsontree.Node) *jsontree.Node {
	switch {
	case same(base, theirs), same(ours, theirs):
		return ours
	case same(base, ours):
		return theirs
	case !hasDistinctKeys(ours) || !hasDistinctKeys(theirs):
		c.From, c.To, c.Before, c.After = Show(theirs), Show(ours), theirs, ours
		*clashes = append(*clashes, c)
		return ours
	}
	merged := &jsontree.Node{Kind: jsontree.Object}
	before, mine, other := members(base), members(ours), members(theirs)
	for _, key := range keys(theirs, ours) {
		if n := c.into(key, " › ", words(key)).merge(clashes, before[key], mine[key], other[key]); n != nil {
			member := *n
			member.Key = key
			merged.Children = append(merged.Children, &member)
		}
	}
	return merged
}

// Rebase takes a merge's base, theirs and clashes, and a later version of its result. It returns a
// base from which that version merges unchanged, and clashes only where it still disagrees.
func Rebase(base, next, theirs *jsontree.Node, clashes []Change) *jsontree.Node {
	rebased := theirs
	for _, c := range clashes {
		if c.Pointer == "" {
			return base
		}
		steps, was, now := jsontree.Steps(c.Pointer), base, next
		for _, key := range steps {
			was, now = was.Get(key), now.Get(key)
		}
		if same(was, now) { // It would count as untouched, and give way to theirs.
			was = c.After
		}
		rebased, _ = rebased.With(was, steps...) // The merge came this way, through objects.
	}
	return rebased
}

func hasDistinctKeys(n *jsontree.Node) bool {
	return n != nil && n.Kind == jsontree.Object && len(keys(n, n)) == len(n.Children)
}
