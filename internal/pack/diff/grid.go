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

// sameSizedGrids reports whether two lists are the rows of maps of one size.
func sameSizedGrids(from, to []*jsontree.Node) bool {
	if len(from) != len(to) || len(from) < minGridSide {
		return false
	}
	width := utf8.RuneCountInString(from[0].Text)
	return width >= minGridSide && !slices.ContainsFunc(slices.Concat(from, to), func(row *jsontree.Node) bool {
		return row.Kind != jsontree.String || utf8.RuneCountInString(row.Text) != width
	})
}

// compareGrids gives the stretch of each row that differs, counting cells from zero as packs do.
func (c Change) compareGrids(changes []Change, from, to []*jsontree.Node) []Change {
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
		cells := strconv.Itoa(first)
		if last > first {
			cells += "–" + strconv.Itoa(last)
		}
		row := c.into(strconv.Itoa(y), " ", fmt.Sprintf("at x %s, y %d", cells, y))
		row.Before, row.After = from[y], to[y]
		row.From, row.To = "“"+string(before[first:last+1])+"”", "“"+string(after[first:last+1])+"”"
		changes = append(changes, row)
	}
	return changes
}
