package diff

import (
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// minGridSide keeps a short list of words that happen to be as long as each other from passing for a map.
const minGridSide = 8

// gridWidth is zero unless a list could be the rows of a map.
func gridWidth(rows []*jsontree.Node) int {
	if len(rows) < minGridSide {
		return 0
	}
	width := utf8.RuneCountInString(rows[0].Text)
	if width < minGridSide || slices.ContainsFunc(rows, func(row *jsontree.Node) bool {
		return row.Kind != jsontree.String || utf8.RuneCountInString(row.Text) != width
	}) {
		return 0
	}
	return width
}

// comparableGrids is false if only the number of rows differs, since those are better listed.
func comparableGrids(from, to []*jsontree.Node) bool {
	before, after := gridWidth(from), gridWidth(to)
	return before > 0 && after > 0 && (before != after || len(from) == len(to))
}

// compareGrids gives the stretch of each row that differs, counting cells from zero as packs do. Maps of
// different widths are one change.
func (c Change) compareGrids(changes []Change, was, is *jsontree.Node) []Change {
	from, to := was.Children, is.Children
	if before, after := gridWidth(from), gridWidth(to); before != after {
		c.From, c.To, c.Before, c.After = fmt.Sprintf("%d × %d cells", before, len(from)), fmt.Sprintf("%d × %d cells", after, len(to)), was, is
		return append(changes, c)
	}
	for y := range from {
		if from[y].Text == to[y].Text {
			continue
		}
		before, after := []rune(from[y].Text), []rune(to[y].Text)
		first, last := 0, len(before)-1
		for before[first] == after[first] {
			first++
		}
		for before[last] == after[last] {
			last--
		}
		row := c.into(strconv.Itoa(y), " ", fmt.Sprintf("at x %s, y %d", span(first, last), y))
		row.Before, row.After = from[y], to[y]
		row.From, row.To = "“"+string(before[first:last+1])+"”", "“"+string(after[first:last+1])+"”"
		changes = append(changes, row)
	}
	return changes
}
