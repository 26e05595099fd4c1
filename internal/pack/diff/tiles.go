package diff

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// mostTileKinds are named on each side of a change to tiles.
const mostTileKinds = 6

// isTiles reports whether a value is rows of numbers, too long to be tuples. They may be ragged.
func isTiles(n *jsontree.Node) bool {
	first := n.At(0)
	return first.At(minGridSide-1) != nil && first.At(0).Kind == jsontree.Number &&
		!slices.ContainsFunc(n.Children, func(row *jsontree.Node) bool { return row.Kind != jsontree.Array })
}

func tilesSize(n *jsontree.Node) string {
	return fmt.Sprintf("%d × %d cells", len(n.Children[0].Children), len(n.Children))
}

// compareTiles sums up any number of cells as one change: where they lie, and what they held and hold.
func (c Change) compareTiles(from, to *jsontree.Node) Change {
	if c.From, c.To, c.Before, c.After = tilesSize(from), tilesSize(to), from, to; c.From != c.To {
		return c
	}
	var was, is []string
	var box image.Rectangle
	count := 0
	for y, before := range from.Children {
		after := to.Children[y]
		for x := range max(len(before.Children), len(after.Children)) {
			if old, now := Show(before.At(x)), Show(after.At(x)); old != now {
				was, is, box = withKind(was, old), withKind(is, now), box.Union(image.Rect(x, y, x+1, y+1))
				count++
			}
		}
	}
	place := " at"
	if count != 1 {
		place = fmt.Sprintf(" in %d cells of", count)
	}
	c.Field = strings.TrimSpace(fmt.Sprintf("%s%s x %s, y %s", c.Field, place, span(box.Min.X, box.Max.X-1), span(box.Min.Y, box.Max.Y-1)))
	c.From, c.To = strings.Join(was, ", "), strings.Join(is, ", ")
	return c
}

// withKind adds a cell's value to a short list of distinct ones.
func withKind(kinds []string, value string) []string {
	switch value = cmp.Or(value, "none"); {
	case len(kinds) > mostTileKinds, slices.Contains(kinds, value):
		return kinds
	case len(kinds) == mostTileKinds:
		return append(kinds, "…")
	default:
		return append(kinds, value)
	}
}

// span writes a stretch of columns or rows.
func span(first, last int) string {
	if last > first {
		return fmt.Sprintf("%d–%d", first, last)
	}
	return strconv.Itoa(first)
}
