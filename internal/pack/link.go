package pack

import (
	"fmt"
	"strings"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// A use is a reference to a document or an asset.
type use struct {
	// target is a collection's path, or the asset folder.
	target, id string
	node       *jsontree.Node
	inKey      bool
	// sound is set for an asset that is not a picture.
	sound bool
	// optional means that an empty string refers to nothing.
	optional bool
}

// A namespace is the ids of one collection, or the paths of the assets.
type namespace struct {
	ids    []string
	owners map[string]*decoder
	// nameless counts the documents whose id is missing or faulty.
	nameless int
	// dangling holds the ids that were used and not found.
	dangling map[string]bool
}

func (ns *namespace) add(id string, owner *decoder) {
	ns.ids, ns.owners[id] = append(ns.ids, id), owner
}

func (ns *namespace) has(id string) bool {
	_, ok := ns.owners[id]
	return ok
}

// link reports repeated ids, and references to nothing.
func (l *loader) link() {
	spaces := map[string]*namespace{Assets: {owners: map[string]*decoder{}, dangling: map[string]bool{}}}
	for _, c := range l.schema.Collections {
		spaces[c.GetPath()] = &namespace{owners: map[string]*decoder{}, dangling: map[string]bool{}}
		for _, id := range c.GetBuiltIn() {
			spaces[c.GetPath()].add(id, nil)
		}
	}
	for _, asset := range l.source.Assets {
		spaces[Assets].add(asset.Path, nil)
	}
	for _, d := range l.documents {
		d.declare(spaces[d.collection.GetPath()])
	}
	l.spaces = spaces
	type loose struct {
		*decoder
		use
	}
	var dangling []loose
	for _, d := range l.documents {
		if d.aside {
			continue
		}
		for _, u := range d.uses {
			if ns := spaces[u.target]; !ns.has(u.id) && (u.id != "" || !u.optional) && !l.source.unread[u.target] && !l.lacking[u.target] && !l.blameStray(u.target) {
				ns.dangling[u.id], dangling = true, append(dangling, loose{d, u})
			}
		}
	}
	for _, u := range dangling {
		// A document with a broken id accounts for one id that cannot be found.
		if ns := spaces[u.target]; len(ns.dangling) > ns.nameless && (u.inKey || !l.flawed[u.use.node]) {
			u.reportDangling(u.use, spaces)
		}
	}
}

func (d *decoder) declare(ns *namespace) {
	f := d.collection.Message.Field("id")
	if f == nil || d.collection.Single {
		return
	}
	id, node := d.message.Get(f.Desc).String(), f.In(d.node)
	broken := f.GetRequired() && (node == nil || d.flawed[node] || (node.Kind == jsontree.Null && id == ""))
	if broken || d.node.Kind != jsontree.Object {
		ns.nameless++
	}
	if id == "" && (broken || !f.GetRequired()) {
		return
	}
	first := ns.owners[id]
	if first == nil {
		ns.add(id, d)
		return
	}
	severity := Error
	if d.collection.GetCoerce() {
		severity = Warning
	}
	d.report(node, severity, "duplicate-id", fmt.Sprintf("another %s has the id %s", d.collection.GetNoun(), quote(id)),
		fmt.Sprintf("give one of them another id; the first is in %s", first.file.name))
}

func (d *decoder) reportDangling(u use, spaces map[string]*namespace) {
	ids := spaces[u.target].ids
	if u.target == Assets {
		d.report(u.node, Error, "unknown-asset", fmt.Sprintf("there is no %s %s under %s/", kindOf(u.sound).noun, quote(u.id), Assets),
			d.names.help(strings.TrimPrefix(u.id, Assets+"/"), ids, "add it as "+kindOf(u.sound).formats))
		return
	}
	noun := d.schema.Collection(u.target).GetNoun()
	if gone, ok := d.removals[Address{u.target, u.id}]; ok {
		user := d.author(u.node).file
		gone.mod.report(gone.node, Error, "unknown-reference", fmt.Sprintf("the %s %s is removed, but %s still names it at %s", noun, quote(u.id), user.name, user.root.PointerTo(u.node)),
			"patch or remove what names it too")
		d.flawed[u.node], d.flawed[d.node] = true, true
		return
	}
	help := d.names.help(u.id, ids, "")
	if help == "" {
		help = fmt.Sprintf("add it to %s, or name another %s", u.target, noun)
		if other := d.collectionWith(u.id, spaces); other != nil {
			help = fmt.Sprintf("%s is in %s, but this must name something in %s", quote(u.id), other.GetPath(), u.target)
		}
	}
	if f := d.report(u.node, Error, "unknown-reference", fmt.Sprintf("no %s has the id %s", noun, quote(u.id)), help); u.inKey {
		f.offset = u.node.KeyOffset
	}
}

func (l *loader) collectionWith(id string, spaces map[string]*namespace) *schema.Collection {
	for _, c := range l.schema.Collections {
		if spaces[c.GetPath()].has(id) {
			return c
		}
	}
	return nil
}
