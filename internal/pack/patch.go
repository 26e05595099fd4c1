package pack

import (
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// A patcher applies a mod's JSON Merge Patch (RFC 7396) to a document. It follows the schema only
// to know when two keys are the same, and changes no node that it is given.
type patcher struct {
	*overlay
	mod        *decoder
	collection *schema.Collection
}

// message takes nil for a value that the schema does not describe, and for a target that is absent.
func (p patcher) message(m *schema.Message, target, patch *jsontree.Node) *jsontree.Node {
	switch {
	case m != nil && m.Shape == contentv1.Shape_SHAPE_INLINE:
		return p.field(m.Fields[0], target, patch)
	case m != nil && m.Shape == contentv1.Shape_SHAPE_TEXT:
		return p.entries(nil, normalLanguage, target, patch)
	case m == nil, m.Shape == contentv1.Shape_SHAPE_TUPLE:
		return p.entries(nil, asWritten, target, patch)
	}
	usual := func(key string) string {
		if f := fieldNamed(m, key); f != nil {
			return f.Key()
		}
		return key
	}
	return p.merge(usual, target, patch, func(old, change *jsontree.Node) *jsontree.Node {
		f := fieldNamed(m, change.Key)
		switch {
		case f == nil:
			return p.message(nil, old, change)
		case f.GetFixed(), f.Key() == "id" && m == p.collection.Message:
			p.mod.reportKey(change, Error, "fixed-field", "a mod cannot change "+quote(f.Key()), "leave it out of the mod")
			return old
		}
		respelled := p.copyOf(change)
		respelled.Key = f.Key()
		return p.field(f, old, respelled)
	})
}

// copyOf returns a node that stands in for one of the mod's.
func (p patcher) copyOf(n *jsontree.Node) *jsontree.Node {
	twin := new(*n)
	p.authors[twin], p.patched[twin] = p.mod, n
	return twin
}

func (p patcher) field(f *schema.Field, target, patch *jsontree.Node) *jsontree.Node {
	if f.Desc.IsMap() || f.Desc.IsList() {
		return p.entries(f.Message, asWritten, target, patch)
	}
	return p.message(f.Message, target, patch)
}

// entries patches an object whose keys the author chooses, and whose values are all one message.
func (p patcher) entries(m *schema.Message, canonical func(string) string, target, patch *jsontree.Node) *jsontree.Node {
	return p.merge(canonical, target, patch, func(old, change *jsontree.Node) *jsontree.Node { return p.message(m, old, change) })
}

// merge is the RFC's algorithm, with the step down to each member left to the caller.
func (p patcher) merge(canonical func(string) string, target, patch *jsontree.Node, descend func(old, change *jsontree.Node) *jsontree.Node) *jsontree.Node {
	if patch.Kind != jsontree.Object {
		return patch
	}
	merged := p.copyOf(patch)
	merged.Children = nil
	// places finds each member. Of a key that is given twice, the last counts.
	places := map[string]int{}
	if target != nil && target.Kind == jsontree.Object {
		p.patched[merged] = target
		for _, member := range target.Children {
			key := member.Key
			if !p.collection.GetCoerce() { // Understone ignores any other spelling in its own files.
				key = canonical(key)
			}
			merged.Children = setMember(merged.Children, places, key, member)
		}
	}
	for _, change := range p.mod.distinct(patch, canonical) {
		var old *jsontree.Node
		key := canonical(change.Key)
		if i, ok := places[key]; ok {
			old = merged.Children[i]
		}
		next := descend(old, change)
		if next != nil && next.Kind == jsontree.Null {
			next = nil
		}
		merged.Children = setMember(merged.Children, places, key, next)
	}
	merged.Children = slices.DeleteFunc(merged.Children, func(n *jsontree.Node) bool { return n == nil })
	return merged
}

func setMember(members []*jsontree.Node, places map[string]int, key string, member *jsontree.Node) []*jsontree.Node {
	if i, ok := places[key]; ok {
		members[i] = member
		return members
	}
	places[key] = len(members)
	return append(members, member)
}

// fieldNamed takes either spelling, even of a field that its own file spells in only one way.
func fieldNamed(m *schema.Message, key string) *schema.Field {
	if f := m.Field(key); f != nil {
		return f
	}
	if i := slices.IndexFunc(m.Fields, func(f *schema.Field) bool { return camelCase(f.Key()) == key }); i >= 0 {
		return m.Fields[i]
	}
	return nil
}

func camelCase(key string) string {
	words := strings.Split(key, "_")
	for i := 1; i < len(words); i++ {
		if word := words[i]; word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
