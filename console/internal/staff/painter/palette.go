// Package painter draws the tools around an overworld's map, and has the parts that any grid's
// painter shares. The map itself is drawn and changed in the browser, by staff-world.js.
package painter

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/overworld"
)

// spareSymbols stand in the rows for terrain whose own symbol the legend has given to another.
const spareSymbols = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// A Palette is what can be put on a map.
type Palette struct{ grounds, buildings []brush }

// A brush is a kind of ground, or a building.
type brush struct {
	// value is the ground's symbol in the rows, or the building's key.
	value string
	// name is the ground's key, or what players call the building.
	name, glyph, color string
	// blocks means that no hero can stand on it.
	blocks bool
}

// NewPalette takes what it can from a world, its terrain set and its building set, any of which
// may be absent or wrong. Terrain that the legend lacks has a brush too, which adds it when used.
func NewPalette(world, terrain, buildings *jsontree.Node) Palette {
	var p Palette
	legend := members(world.Get("legend"))
	taken := map[string]bool{}
	for _, entry := range legend {
		taken[entry.Key] = true
	}
	for _, t := range members(terrain) {
		b := brush{name: text(t.Get("key")), glyph: text(t.Get("glyph")), color: overworld.RoleColor(text(t.Get("color"))), blocks: text(t.Get("walkable")) == "false"}
		var symbols []string
		for _, entry := range legend {
			if text(entry) == b.name {
				symbols = append(symbols, entry.Key)
			}
		}
		if len(symbols) == 0 {
			symbols = append(symbols, claim(taken, t.Key+b.glyph+spareSymbols))
		}
		for _, b.value = range symbols {
			if b.name != "" && utf8.RuneCountInString(b.value) == 1 && !slices.ContainsFunc(p.grounds, func(o brush) bool { return o.value == b.value }) {
				p.grounds = append(p.grounds, b)
			}
		}
	}
	for _, b := range members(buildings) {
		p.buildings = append(p.buildings, brush{
			value: b.Key, name: cmp.Or(text(b.Get("name")), b.Key), glyph: text(b.Get("glyph")),
			color: overworld.RoleColor(cmp.Or(text(b.Get("color")), "town")),
		})
	}
	return p
}

// claim takes the first of some symbols that is free, or returns "".
func claim(taken map[string]bool, symbols string) string {
	for _, r := range symbols {
		if symbol := string(r); !taken[symbol] {
			taken[symbol] = true
			return symbol
		}
	}
	return ""
}

func members(object *jsontree.Node) []*jsontree.Node {
	if object == nil || object.Kind != jsontree.Object {
		return nil
	}
	return object.Children
}

func text(n *jsontree.Node) string {
	if n == nil {
		return ""
	}
	return n.Text
}
