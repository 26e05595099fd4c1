// Package jsonschema describes a pack's files in JSON Schema (draft 7), so that editors can
// complete keys, show help and underline mistakes.
//
// A schema sees one file, so it knows nothing of references or of a system's own checks. It also
// refuses what the loader only warns of: unknown keys, and values that would be coerced.
package jsonschema

import (
	"encoding/json"
	"maps"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// A node is one schema, or a part of one.
type node = map[string]any

// File returns the schema of a collection's own file, such as realm/monsters.json.
func File(c *schema.Collection) []byte {
	g := newGenerator(c)
	if c.Single {
		return g.finish(g.message(c.Message, nil))
	}
	list := node{"type": "array", "items": g.reference(c.Message)}
	if c.GetMaxDocuments() > 0 {
		list["maxItems"] = c.GetMaxDocuments()
	}
	return g.finish(list)
}

// FolderFile returns the schema of a file in a collection's folder, such as
// realm/monsters/rat.json, which holds one document or a list of them.
func FolderFile(c *schema.Collection) []byte {
	g := newGenerator(c)
	document := g.reference(c.Message)
	return g.finish(node{"anyOf": []node{document, {"type": "array", "items": document}}})
}

type generator struct {
	collection  *schema.Collection
	definitions node
}

func newGenerator(c *schema.Collection) generator { return generator{c, node{}} }

func (g generator) finish(root node) []byte {
	maps.Copy(root, node{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": g.collection.GetPath(), "description": g.collection.Help(),
		"definitions": g.definitions,
		// These two are VS Code's own keywords.
		"allowComments": true, "allowTrailingCommas": true,
	})
	text, _ := json.MarshalIndent(root, "", "  ") // Nodes hold only what JSON can.
	return append(text, '\n')
}

func (g generator) reference(m *schema.Message) node {
	name := string(m.Desc.FullName())
	if g.definitions[name] == nil {
		g.definitions[name] = true // A message may lead back to itself.
		g.definitions[name] = g.message(m, nil)
	}
	return node{"$ref": "#/definitions/" + name}
}

// message describes a message in its shape. The implied field, if there is one, is the key that
// the object is filed under.
func (g generator) message(m *schema.Message, implied *schema.Field) node {
	switch m.Shape {
	case contentv1.Shape_SHAPE_INLINE:
		return g.field(m.Fields[0])
	case contentv1.Shape_SHAPE_TUPLE:
		var items []node
		for _, f := range m.Fields {
			items = append(items, g.field(f))
		}
		return node{"type": "array", "items": items, "minItems": len(items), "maxItems": len(items)}
	case contentv1.Shape_SHAPE_TEXT:
		plain, translations := g.bare(m.Fields[0]), g.bare(m.Fields[1])
		translations["minProperties"], translations["propertyNames"] = 1, node{"pattern": languageTag}
		return node{"anyOf": []node{plain, translations}}
	default:
		return g.object(m, implied)
	}
}

const languageTag = `^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,3}$`
