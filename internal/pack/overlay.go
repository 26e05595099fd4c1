package pack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// An overlay is a pack with some of its mods applied. Its documents share their nodes with the
// files that they came from, so a fault is reported where its author wrote it.
type overlay struct {
	*loader
	// shelves hold the documents of the systems that the pack uses.
	shelves map[*schema.Collection]*shelf
	systems map[string]bool
	// patched gives the value that each copied or merged one was made from.
	patched map[*jsontree.Node]*jsontree.Node
	touches []touch
	// astray means that some changes found no collection, so the content is not as it was meant.
	astray bool
}

// A touch is a mod's change to a system.
type touch struct {
	mod    *decoder
	system string
}

// A removal is where a mod takes a document out.
type removal struct {
	mod  *decoder
	node *jsontree.Node
}

// layOver applies the mods with those ids to a decoded pack, in the pack's order, and decodes the result.
func layOver(plain *loader, mods []*decoder, ids []string) *overlay {
	o := &overlay{
		loader:  newLoader(plain.schema, &Source{Assets: plain.source.Assets, files: plain.source.files, bare: plain.source.bare}),
		shelves: map[*schema.Collection]*shelf{}, systems: map[string]bool{}, patched: map[*jsontree.Node]*jsontree.Node{},
	}
	o.authors, o.removals = map[*jsontree.Node]*decoder{}, map[Address]removal{}
	for _, c := range o.schema.Collections {
		o.shelves[c] = &shelf{named: map[string][]*Document{}}
	}
	faultless := make(map[*jsontree.Node]*decoder, len(plain.documents))
	for _, d := range plain.documents {
		if d.faultless {
			faultless[d.node] = d
		}
		if d.mod() == nil {
			o.shelves[d.collection].put(d.document())
			o.systems[d.collection.System] = true
		}
	}
	for _, d := range mods {
		if slices.Contains(ids, d.mod().GetId()) {
			o.apply(o.decodeDocument(d.collection, d.document()))
		}
	}
	for _, c := range o.schema.Collections {
		for _, doc := range o.shelves[c].documents {
			if untouched := faultless[doc.node]; untouched != nil {
				o.adopt(untouched)
			} else if doc.node != nil {
				o.decodeDocument(c, doc)
			}
		}
	}
	return o
}

// document returns a copy that is the caller's to change.
func (d *decoder) document() *Document {
	return &Document{Address: d.address, file: d.file, node: d.node}
}

// A shelf is a collection as mods change it. A document that was removed has no node.
type shelf struct {
	documents []*Document
	names     []string
	named     map[string][]*Document
}

// put files a document by its id or, like most of Understone's monsters, by its name.
func (s *shelf) put(doc *Document) {
	name := cmp.Or(textOf(doc.node.Get("id")), textOf(doc.node.Get("name")))
	s.documents, s.names, s.named[name] = append(s.documents, doc), append(s.names, name), append(s.named[name], doc)
}

func textOf(n *jsontree.Node) string {
	if n == nil {
		return ""
	}
	return n.Text
}

func (o *overlay) apply(mod *decoder) {
	o.credit(mod.node, mod)
	o.eachCollection(mod, "remove", o.remove)
	o.eachCollection(mod, "add", o.add)
	o.eachCollection(mod, "patch", o.patch)
	if settings := mod.node.Get("settings"); settings != nil {
		for _, value := range members(mod, settings, camelCase) {
			o.set(mod, value)
		}
	}
}

func (o *overlay) credit(n *jsontree.Node, mod *decoder) {
	o.authors[n] = mod
	for _, child := range n.Children {
		o.credit(child, mod)
	}
}

// members returns an object's, less repeats and the keys that are for editors.
func members(mod *decoder, object *jsontree.Node, canonical func(string) string) []*jsontree.Node {
	return slices.DeleteFunc(mod.distinct(object, canonical), func(n *jsontree.Node) bool { return strings.HasPrefix(n.Key, "$") })
}

func (o *overlay) eachCollection(mod *decoder, key string, change func(*decoder, *schema.Collection, *jsontree.Node)) {
	changes := mod.node.Get(key)
	if changes == nil {
		return
	}
	for _, n := range changes.Children {
		switch c := o.collectionNamed(mod, n); {
		case c == nil:
			o.astray = true
		case c.Single && key != "patch":
			mod.reportKey(n, Error, "bad-target", fmt.Sprintf("%s is one document, so a mod cannot %s it", c.GetPath(), key), `change it under "patch"`)
		default:
			o.touches = append(o.touches, touch{mod, c.System})
			change(mod, c, n)
		}
	}
}

// collectionNamed returns the collection that a member's key names, or reports why there is none.
func (o *overlay) collectionNamed(mod *decoder, n *jsontree.Node) (found *schema.Collection) {
	var known, paths []string
	for _, c := range o.schema.Collections {
		if c.System == "" || !o.systems[c.System] {
			continue
		}
		if known = append(known, c.GetPath(), c.Name()); n.Key == c.GetPath() || n.Key == c.Name() {
			found, paths = c, append(paths, quote(c.GetPath()))
		}
	}
	switch {
	case len(paths) > 1:
		mod.reportKey(n, Error, "ambiguous-name", "several of the pack's systems have a collection called "+quote(n.Key), "write "+strings.Join(paths, " or "))
		return nil
	case found == nil:
		mod.reportKey(n, Error, "bad-target", quote(n.Key)+" is not a collection of any of the pack's systems",
			o.names.help(n.Key, known, "name a file in a system's folder, without its .json"))
	}
	return found
}

// find returns the documents that go by a name, or else reports it at a node.
func (o *overlay) find(mod *decoder, c *schema.Collection, name string, at *jsontree.Node) ([]*Document, *fault) {
	s := o.shelves[c]
	if found := s.named[name]; len(found) > 0 && name != "" {
		return found, nil
	}
	help := o.names.help(name, s.names, "name one that is in "+c.GetPath()+", or that an earlier mod adds")
	if gone, ok := o.removals[Address{c.GetPath(), name}]; ok {
		help = "the mod " + gone.mod.mod().GetId() + " has removed it"
	}
	return nil, mod.report(at, Error, "unknown-reference", fmt.Sprintf("no %s has the id %s", c.GetNoun(), quote(name)), help)
}

func (o *overlay) remove(mod *decoder, c *schema.Collection, ids *jsontree.Node) {
	for _, id := range ids.Children {
		found, _ := o.find(mod, c, id.Text, id)
		for _, doc := range found {
			doc.node, o.removals[Address{c.GetPath(), id.Text}] = nil, removal{mod, id}
		}
		delete(o.shelves[c].named, id.Text)
	}
}

func (o *overlay) add(mod *decoder, c *schema.Collection, documents *jsontree.Node) {
	for _, n := range documents.Children {
		if id := n.Get("id"); textOf(id) != "" && len(o.shelves[c].named[id.Text]) > 0 {
			mod.report(id, Error, "duplicate-id", fmt.Sprintf("another %s has the id %s", c.GetNoun(), quote(id.Text)), `give this one another id, or change that one under "patch"`)
			continue
		}
		o.shelves[c].put(&Document{Address: Address{Collection: c.GetPath()}, file: mod.file, node: n})
	}
}

func (o *overlay) patch(mod *decoder, c *schema.Collection, patches *jsontree.Node) {
	if c.Single {
		o.patchSingle(mod, c, patches)
		return
	}
	for _, patch := range members(mod, patches, asWritten) {
		found, missing := o.find(mod, c, patch.Key, patch)
		if missing != nil {
			missing.offset = patch.KeyOffset
		} else if mod.expect(patch, jsontree.Object, `write the changes as {"key": value}, or list the id under "remove"`) {
			for _, doc := range found {
				doc.node = patcher{o, mod, c}.message(c.Message, doc.node, patch)
			}
		}
	}
}

// patchSingle makes the document if the pack has left it out.
func (o *overlay) patchSingle(mod *decoder, c *schema.Collection, patch *jsontree.Node) {
	s := o.shelves[c]
	if len(s.documents) == 0 {
		s.documents = []*Document{{Address: Address{c.GetPath(), c.Name()}, file: mod.file}}
	}
	s.documents[0].node = patcher{o, mod, c}.message(c.Message, s.documents[0].node, patch)
}

// set patches the settings of whichever system has a key.
func (o *overlay) set(mod *decoder, value *jsontree.Node) {
	var (
		homes        []schema.Settings
		known, paths []string
	)
	for _, s := range o.schema.Settings() {
		if !o.systems[s.Collection.System] {
			continue
		}
		if known = append(known, keysOf(s.Message.Fields)...); fieldNamed(s.Message, value.Key) != nil {
			homes, paths = append(homes, s), append(paths, quote(s.Collection.GetPath()))
		}
	}
	switch len(homes) {
	case 0:
		mod.reportKey(value, Error, "bad-target", "none of the pack's systems has the setting "+quote(value.Key),
			o.names.help(value.Key, known, "the settings are "+strings.Join(known, ", ")))
	case 1:
		patch := o.enclose(mod, value, "")
		if homes[0].Field != nil {
			patch = o.enclose(mod, o.enclose(mod, value, homes[0].Field.Key()), "")
		}
		o.touches = append(o.touches, touch{mod, homes[0].Collection.System})
		o.patchSingle(mod, homes[0].Collection, patch)
	default:
		mod.reportKey(value, Error, "ambiguous-name", "several of the pack's systems have the setting "+quote(value.Key),
			`set it under "patch", in `+strings.Join(paths, " or "))
	}
}

// enclose returns an object with one member, which stands where the mod's settings do.
func (o *overlay) enclose(mod *decoder, member *jsontree.Node, key string) *jsontree.Node {
	object := *mod.node.Get("settings")
	object.Key, object.Children, o.authors[&object] = key, []*jsontree.Node{member}, mod
	return &object
}
