package dialogue

import "github.com/waystone-games/waystone/console/internal/staff/cards"

func (g *Graph) layOut() {
	all := make([]*cards.Card, len(g.nodes))
	for i, n := range g.nodes {
		all[i] = &n.Card
		for _, e := range n.exits {
			n.Next = append(n.Next, g.byID[e.to].card())
		}
	}
	size := cards.Arrange(all, g.start.card())
	g.width, g.height = size.Width, size.Height
}

// card is nil for a nil node.
func (n *node) card() *cards.Card {
	if n == nil {
		return nil
	}
	return &n.Card
}

// A wire joins an exit to the node that it leads to.
type wire struct {
	from *node
	path string
	// back means that it does not lead on to the next column.
	back bool
}

func (g *Graph) wires() (wires []wire) {
	for _, n := range g.nodes {
		for i, to := range n.Next {
			if to != nil {
				path, back := n.Wire(i)
				wires = append(wires, wire{n, path, back})
			}
		}
	}
	return wires
}
