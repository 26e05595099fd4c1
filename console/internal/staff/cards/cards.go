// Package cards lays out a graph whose nodes are cards, each with a row for every way out.
package cards

import "fmt"

// Width is that of every card, in pixels.
const Width = 248

// The stylesheet has the same heights.
const (
	headHeight = 66
	rowHeight  = 26
	columnGap  = 64
	rowGap     = 28
	margin     = 24
)

// A Card is a node. Its caller fills in Next, and [Arrange] the rest.
type Card struct {
	// Next holds where each row leads, or nil for one that leads to no card.
	Next []*Card
	// Reached means that some run of rows leads here from the start.
	Reached bool
	Y       int

	column int
	placed bool
}

// X is the card's left edge.
func (c *Card) X() int { return margin + c.column*(Width+columnGap) }

// Height is that of its head and its rows.
func (c *Card) Height() int { return headHeight + len(c.Next)*rowHeight }

// A Size is that of a whole graph.
type Size struct{ Width, Height int }

// Arrange puts each card in the column of its distance from the start, which may be nil, and no
// higher than the card that first leads to it. What the start does not reach goes underneath.
func Arrange(all []*Card, start *Card) (size Size) {
	if start != nil {
		size.spread(start)
	}
	for _, c := range all {
		c.Reached = c.placed
	}
	for _, c := range all {
		if !c.placed {
			size.spread(c)
		}
	}
	return size
}

// spread places a card and all that it leads to, breadth first, below what is placed already.
func (s *Size) spread(root *Card) {
	floors := map[int]int{}
	root.Y, root.placed = max(s.Height, margin), true
	for queue := []*Card{root}; len(queue) > 0; queue = queue[1:] {
		c := queue[0]
		c.Y = max(c.Y, floors[c.column])
		floors[c.column] = c.Y + c.Height() + rowGap
		s.Width, s.Height = max(s.Width, c.X()+Width+margin+columnGap/2), max(s.Height, floors[c.column])
		for _, next := range c.Next {
			if next != nil && !next.placed {
				next.column, next.Y, next.placed = c.column+1, c.Y, true
				queue = append(queue, next)
			}
		}
	}
}

// Wire returns the SVG path from a row to its card. It curves on to the side of one in the next
// column. To any other it is a way back, which goes along the gaps and comes down from above.
func (c *Card) Wire(row int) (path string, back bool) {
	const inlet, clearance = 17, rowGap / 2
	to, x, y := c.Next[row], c.X()+Width, c.Y+headHeight+row*rowHeight+rowHeight/2
	if to.column == c.column+1 {
		return fmt.Sprintf("M%d %dC%d %[2]d %[3]d %d %d %[4]d", x, y, x+columnGap/2, to.Y+inlet, to.X()-1), false
	}
	return fmt.Sprintf("M%d %dh%dV%dH%dV%d", x, y, clearance, to.Y-clearance, to.X()+Width/2, to.Y-1), true
}
