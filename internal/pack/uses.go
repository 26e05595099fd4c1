package pack

import (
	"slices"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// A Use is a value, or a key, that names a document or an asset.
type Use struct {
	// Address is that of the document which has it.
	Address
	root *jsontree.Node
	use
}

// Pointer says where in its document the use is.
func (u Use) Pointer() string { return u.root.PointerTo(u.node) }

// Uses returns those of an id in a collection, or of a path in [Assets], in the pack's order. Those
// in mods count whether or not the mod is on. The pack must be a stored one.
func (r *Report) Uses(collection, id string) []Use { return r.uses()[Address{collection, id}] }

// Named returns the address of the document that an id refers to in a collection, if there is one.
func (r *Report) Named(collection, id string) (Address, bool) {
	if ns := r.spaces[collection]; ns != nil && ns.owners[id] != nil {
		return ns.owners[id].address, true
	}
	return Address{}, false
}

func (r *Report) indexUses() map[Address][]Use {
	index, systems := map[Address][]Use{}, map[string]bool{}
	for _, d := range r.documents {
		systems[d.collection.System] = true
	}
	for _, d := range r.documents {
		uses := d.uses
		if d.mod() != nil {
			uses = slices.Concat(uses, d.usesInChanges(systems))
		}
		for _, u := range uses {
			if named := (Address{u.target, u.id}); u.id != "" {
				index[named] = append(index[named], Use{d.address, d.node, u})
			}
		}
	}
	return index
}

// usesInChanges finds what a mod removes, what it patches, and what its additions and patches name.
// A patch reads as a document that lacks most of its keys.
func (d *decoder) usesInChanges(systems map[string]bool) (uses []use) {
	scratch := newLoader(d.schema, new(Source))
	read := func(c *schema.Collection, n *jsontree.Node) {
		uses = append(uses, scratch.decodeDocument(c, &Document{file: d.file, node: n}).uses...)
	}
	for _, c := range d.schema.Collections {
		if c.System == "" || !systems[c.System] {
			continue
		}
		under := func(key string) *jsontree.Node {
			if n := d.node.Get(key).Get(c.GetPath()); n != nil {
				return n
			}
			return d.node.Get(key).Get(c.Name())
		}
		for _, id := range childrenOf(under("remove")) {
			uses = append(uses, use{target: c.GetPath(), id: id.Text, node: id})
		}
		for _, added := range childrenOf(under("add")) {
			read(c, added)
		}
		if patch := under("patch"); c.Single && patch != nil {
			read(c, patch)
		} else {
			for _, patch := range childrenOf(patch) {
				uses = append(uses, use{target: c.GetPath(), id: patch.Key, node: patch, inKey: true})
				read(c, patch)
			}
		}
	}
	for _, s := range d.schema.Settings() {
		if values := d.node.Get("settings"); values != nil && systems[s.Collection.System] {
			if s.Field != nil {
				values = &jsontree.Node{Kind: jsontree.Object, Children: []*jsontree.Node{{Kind: values.Kind, Key: s.Field.Key(), Children: values.Children}}}
			}
			read(s.Collection, values)
		}
	}
	return uses
}

func childrenOf(n *jsontree.Node) []*jsontree.Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// Retarget returns the documents that have some uses, each rewritten to name another id.
func Retarget(uses []Use, id string) (rewritten []*Document) {
	values, keys := map[*jsontree.Node]bool{}, map[*jsontree.Node]bool{}
	for _, u := range uses {
		if u.inKey {
			keys[u.node] = true
		} else {
			values[u.node] = true
		}
	}
	var rewrite func(*jsontree.Node) *jsontree.Node
	rewrite = func(n *jsontree.Node) *jsontree.Node {
		next := *n
		if values[n] {
			next.Kind, next.Text = jsontree.String, id
		}
		if keys[n] {
			next.Key = id
		}
		next.Children = make([]*jsontree.Node, len(n.Children))
		for i, child := range n.Children {
			next.Children[i] = rewrite(child)
		}
		return &next
	}
	for i, u := range uses {
		if i == 0 || u.Address != uses[i-1].Address {
			rewritten = append(rewritten, NewDocument(u.Address, rewrite(u.root).Compact()))
		}
	}
	return rewritten
}
