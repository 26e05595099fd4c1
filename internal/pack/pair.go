package pack

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// maxLikenesses bounds how many pairs of a collection's documents are compared field by field.
const maxLikenesses = 250_000

// Rekey returns the pack with each document at the address that it has in an earlier version,
// trying the versions in turn. Files do not hold addresses, so a document is recognised by its id,
// else by all its other content, else by its name or its prose, else, if it has no id, by having most of its fields
// unchanged. The others get addresses that no version uses.
//
// Characters follow a document whose id changes, so one that has an id is never guessed at.
func (s *Source) Rekey(versions ...*Source) *Source {
	next, keys := &Source{Assets: s.Assets}, NewKeys()
	for _, c := range schema.Content().Collections {
		p := pairing{documents: candidates(s.In(c.GetPath())), taken: map[Address]bool{}}
		for _, version := range versions {
			for _, old := range candidates(version.In(c.GetPath())) {
				p.earlier, keys.taken[old.Address] = append(p.earlier, old), true
			}
		}
		if c.Single {
			p.match(func(*candidate) string { return c.Name() })
		}
		p.match(func(d *candidate) string { return d.text("id") })
		p.match((*candidate).body)
		p.match(func(d *candidate) string { return d.text("name") })
		p.match((*candidate).prose)
		p.matchAlike()
		for _, d := range p.documents {
			moved := *d.Document
			if moved.Address = d.found; d.found == (Address{}) {
				moved.Address = keys.Next(c, d.canonical())
			}
			next.Documents = append(next.Documents, &moved)
		}
	}
	return next
}

type candidate struct {
	*Document
	form  *jsontree.Node
	found Address
}

func candidates(documents []*Document) []*candidate {
	all := make([]*candidate, len(documents))
	for i, doc := range documents {
		all[i] = &candidate{Document: doc}
	}
	return all
}

func (c *candidate) canonical() *jsontree.Node {
	if c.form == nil {
		c.form = c.Canonical()
	}
	return c.form
}

func (c *candidate) text(key string) string {
	if n := c.canonical().Get(key); n != nil && n.Kind != jsontree.Null {
		return n.Text
	}
	return ""
}

// prose stands in for the name of a document that has none, such as a dialogue. It is every
// string with a space in it, so no id or reference is a part of it.
func (c *candidate) prose() string {
	var prose strings.Builder
	for nodes := []*jsontree.Node{c.canonical()}; len(nodes) > 0 && c.canonical().Get("name") == nil; nodes = append(nodes[1:], nodes[0].Children...) {
		if strings.Contains(nodes[0].Text, " ") {
			prose.WriteString(nodes[0].Text + "\n")
		}
	}
	return prose.String()
}

// body is all of a document but its id.
func (c *candidate) body() string {
	var body []byte
	for _, field := range c.canonical().Children {
		if field.Key != "id" {
			body = fmt.Appendf(body, "%q%s", field.Key, field.Compact())
		}
	}
	return string(body)
}

// A pairing finds the earlier versions of one collection's documents.
type pairing struct {
	documents, earlier []*candidate
	taken              map[Address]bool
}

func (p *pairing) unpaired() (documents, earlier []*candidate) {
	return slices.DeleteFunc(slices.Clone(p.documents), func(d *candidate) bool { return d.found != Address{} }),
		slices.DeleteFunc(slices.Clone(p.earlier), func(old *candidate) bool { return p.taken[old.Address] })
}

// match pairs, in order, the documents that have the same mark, unless it is empty.
func (p *pairing) match(mark func(*candidate) string) {
	documents, earlier := p.unpaired()
	if len(documents) == 0 {
		return
	}
	waiting := map[string][]Address{}
	for _, old := range earlier {
		if m := mark(old); m != "" {
			waiting[m] = append(waiting[m], old.Address)
		}
	}
	for _, d := range documents {
		for m := mark(d); len(waiting[m]) > 0 && d.found == (Address{}); waiting[m] = waiting[m][1:] {
			if at := waiting[m][0]; !p.taken[at] {
				d.found, p.taken[at] = at, true
			}
		}
	}
}

func (p *pairing) matchAlike() {
	documents, earlier := p.unpaired()
	if len(documents)*len(earlier) > maxLikenesses {
		return
	}
	for _, d := range documents {
		best := 0.5
		for _, old := range earlier {
			if share := likeness(d.canonical(), old.canonical()); share > best && !p.taken[old.Address] && (d.text("id") == "" || old.text("id") == "") {
				best, d.found = share, old.Address
			}
		}
		p.taken[d.found] = true
	}
}

// likeness returns the share of two objects' fields that are the same.
func likeness(a, b *jsontree.Node) float64 {
	var same float64
	for _, field := range a.Children {
		other := b.Get(field.Key)
		if other != nil && other.Text == field.Text && (field.Text != "" || bytes.Equal(other.Compact(), field.Compact())) {
			same++
		}
	}
	return same / float64(max(len(a.Children), len(b.Children), 1))
}
