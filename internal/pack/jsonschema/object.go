package jsonschema

import (
	"maps"

	"github.com/waystone-games/waystone/internal/pack/schema"
)

func (g generator) object(m *schema.Message, implied *schema.Field) node {
	properties := node{}
	var required []string
	var conditions []node
	for _, f := range m.Fields {
		if f == implied {
			continue
		}
		keys, property := g.spellings(f), g.field(f)
		switch oneof := f.Oneof(); {
		case f.GetRequired() && len(keys) == 1:
			required = append(required, f.Key())
		case f.GetRequired():
			conditions = append(conditions, g.given(f))
		case oneof != nil && oneof.Fields().Get(0) == f.Desc:
			conditions = append(conditions, g.choice(m, f))
		}
		if !f.GetRequired() && !g.collection.GetCoerce() {
			allowNull(property)
		}
		properties[f.Key()] = property
		for _, key := range keys[1:] {
			other := maps.Clone(property)
			other["doNotSuggest"], properties[key] = true, other
		}
	}
	object := node{"type": "object", "properties": properties, "patternProperties": node{`^\$`: true}, "additionalProperties": m.Open}
	if len(required) > 0 {
		object["required"] = required
	}
	if len(conditions) > 0 {
		object["allOf"] = conditions
	}
	return object
}

// spellings returns the keys that name a field, the usual one first.
func (g generator) spellings(f *schema.Field) []string {
	if name := string(f.Desc.Name()); name != f.Key() && !g.collection.GetCoerce() {
		return []string{f.Key(), name}
	}
	return []string{f.Key()}
}

// given matches an object that has a value for the field.
func (g generator) given(f *schema.Field) node {
	var ways []node
	for _, key := range g.spellings(f) {
		ways = append(ways, node{"required": []string{key}, "properties": node{key: node{"not": node{"type": "null"}}}})
	}
	return node{"anyOf": ways}
}

// choice matches an object that sets no more of a field's oneof than it may, and no less.
func (g generator) choice(m *schema.Message, member *schema.Field) node {
	var choices []node
	for _, f := range m.Fields {
		if f.Oneof() == member.Oneof() {
			choices = append(choices, g.given(f))
		}
	}
	if !schema.OneofRequired(member.Oneof()) {
		choices = append(choices, node{"not": node{"anyOf": choices}})
	}
	return node{"oneOf": choices}
}

// allowNull lets null stand for an absent key.
func allowNull(property node) {
	if kind, ok := property["type"].(string); ok {
		property["type"] = []string{kind, "null"}
	}
	if words, ok := property["enum"].([]any); ok {
		property["enum"] = append(words, nil)
	}
	if only, ok := property["allOf"].([]node); ok {
		property["anyOf"] = append(only, node{"type": "null"})
		delete(property, "allOf")
	}
}
