package dialogue

import "fmt"

// Sizes in pixels. The stylesheet has the same heights.
const (
	cardWidth  = 248
	headHeight = 66
	rowHeight  = 26
	columnGap  = 64
	rowGap     = 28
	margin     = 24
)

// layOut puts each node in the column of its distance from the start, and no higher than the node
// that first leads to it. What the start does not reach goes underneath.
func (g *Graph) layOut() {
	placed := map[*node]bool{}
	if g.start != nil {
		g.spread(g.start, placed)
	}
	for n := range placed {
		n.reached = true
	}
	for _, n := range g.nodes {
		if !placed[n] {
			g.spread(n, placed)
		}
	}
}

// spread places a node and all that it leads to, breadth first, below what is placed already.
func (g *Graph) spread(root *node, placed map[*node]bool) {
	floors := map[int]int{}
	root.y, placed[root] = max(g.height, margin), true
	for queue := []*node{root}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		n.y = max(n.y, floors[n.column])
		floors[n.column] = n.y + n.height() + rowGap
		g.width, g.height = max(g.width, n.x()+cardWidth+margin+columnGap/2), max(g.height, floors[n.column])
		for _, e := range n.exits {
			if next := g.byID[e.to]; next != nil && !placed[next] {
				next.column, next.y, placed[next] = n.column+1, n.y, true
				queue = append(queue, next)
			}
		}
	}
}

func (n *node) x() int { return margin + n.column*(cardWidth+columnGap) }

func (n *node) height() int { return headHeight + len(n.exits)*rowHeight }

// A wire joins an exit to the node that it leads to.
type wire struct {
	from *node
	path string
	// back means that it does not lead on to the next column.
	back bool
}

func (g *Graph) wires() (wires []wire) {
	for _, n := range g.nodes {
		for i, e := range n.exits {
			if to := g.byID[e.to]; to != nil {
				wires = append(wires, wireOf(n, i, to))
			}
		}
	}
	return wires
}

// wireOf curves on to the side of a node in the next column. To any other it goes along the gaps,
// and comes down from above.
func wireOf(from *node, row int, to *node) wire {
	const inlet, clearance = 17, rowGap / 2
	x, y := from.x()+cardWidth, from.y+headHeight+row*rowHeight+rowHeight/2
	if to.column == from.column+1 {
		return wire{from: from, path: fmt.Sprintf("M%d %dC%d %[2]d %[3]d %d %d %[4]d", x, y, x+columnGap/2, to.y+inlet, to.x()-1)}
	}
	return wire{from: from, back: true, path: fmt.Sprintf("M%d %dh%dV%dH%dV%d", x, y, clearance, to.y-clearance, to.x()+cardWidth/2, to.y-1)}
}
