// Package dialogue reads a dialogue as a graph, lays it out, draws it and changes its links. It
// works on a document's JSON, so a half-written one still has a graph, and an edit leaves the rest
// as it was spelled.
package dialogue

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/waystone-games/waystone/console/internal/staff/cards"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// gotoKeys and endKeys are the spellings of the two effects that leave a node, the usual one first.
var (
	gotoKeys = []string{"gotoNode", "goto_node"}
	endKeys  = []string{"endDialog", "end_dialog"}
)

// A Graph is one version of a dialogue, laid out.
type Graph struct {
	nodes []*node
	// byID holds the first node with each id, which is the one that a link reaches.
	byID map[string]*node
	// start is nil if the dialogue has no node, or names one that it lacks.
	start         *node
	width, height int
}

type node struct {
	pointer, id string
	// line is the first thing that is said.
	line  string
	exits []*exit
	fault fault
	cards.Card
}

// An exit is a way out of a node. Each choice has one, and another for each effect that leaves
// only on a condition.
type exit struct {
	// pointer is that of the effect, or of the choice if no effect of its own leaves.
	pointer string
	// choice is the choice's pointer, and text is what the player says.
	choice, text string
	// guarded means that the choice is not always there to pick, and branch that this is one of its other ways out.
	guarded, branch bool
	// to is the id that it names. With none it ends the dialogue, or else stays in its node.
	to    string
	ends  bool
	fault fault
}

// A fault is the worst of the problems with a part of the graph.
type fault struct {
	message string
	warning bool
}

// Read returns the graph of a document, leaving out whatever has the wrong shape.
func Read(document *jsontree.Node) *Graph {
	g := &Graph{byID: map[string]*node{}}
	for i, source := range items(document.Get("nodes")) {
		n := readNode(source, "/nodes/"+strconv.Itoa(i))
		if g.nodes = append(g.nodes, n); n.id != "" && g.byID[n.id] == nil {
			g.byID[n.id] = n
		}
	}
	if id := text(document.Get("start")); id != "" {
		g.start = g.byID[id]
	} else if len(g.nodes) > 0 {
		g.start = g.nodes[0]
	}
	g.layOut()
	return g
}

func readNode(source *jsontree.Node, pointer string) *node {
	n := &node{pointer: pointer, id: text(source.Get("id")), line: text(source.Get("lines").At(0).Get("text"))}
	for i, choice := range items(source.Get("choices")) {
		n.exits = append(n.exits, readChoice(choice, pointer+"/choices/"+strconv.Itoa(i))...)
	}
	return n
}

// readChoice returns a choice's own exit, and then its branches. Of the effects that leave the last
// counts, so that is its own.
func readChoice(choice *jsontree.Node, pointer string) []*exit {
	own := &exit{pointer: pointer}
	exits := leaving(choice.Get("steps"), pointer+"/steps", false)
	for i, e := range slices.Backward(exits) {
		if !e.branch {
			own, exits = e, slices.Delete(exits, i, i+1)
			break
		}
	}
	for _, e := range exits {
		e.branch = true
	}
	own.guarded = choice.Get("show") != nil || text(choice.Get("once")) == "true"
	exits = slices.Insert(exits, 0, own)
	for _, e := range exits {
		e.choice, e.text = pointer, cmp.Or(text(choice.Get("text")), text(choice.Get("id")))
	}
	return exits
}

// leaving returns an exit for each effect of a list that leaves the node, however deep.
func leaving(effects *jsontree.Node, pointer string, branch bool) (exits []*exit) {
	for i, effect := range items(effects) {
		at := pointer + "/" + strconv.Itoa(i)
		if key := spelled(effect, gotoKeys); key != "" {
			exits = append(exits, &exit{pointer: at, branch: branch, to: text(effect.Get(key))})
		} else if spelled(effect, endKeys) != "" {
			exits = append(exits, &exit{pointer: at, branch: branch, ends: true})
		}
		for _, arm := range []string{"then", "else"} {
			exits = append(exits, leaving(effect.Get("if").Get(arm), at+"/if/"+arm, true)...)
		}
	}
	return exits
}

// NodeAt returns the pointer of the node that holds the value at a pointer, or "".
func (g *Graph) NodeAt(pointer string) string {
	if n := g.nodeAt(pointer); n != nil {
		return n.pointer
	}
	return ""
}

// Opening returns the pointer of the node to show first, or "" if there is no node.
func (g *Graph) Opening() string {
	if g.start != nil {
		return g.start.pointer
	}
	return g.NodeAt("/nodes/0")
}

func (g *Graph) nodeAt(pointer string) *node {
	for _, n := range g.nodes {
		if holds(n.pointer, pointer) {
			return n
		}
	}
	return nil
}

// Report marks a problem on the choice that holds the value at a pointer, or else on its node.
func (g *Graph) Report(pointer, message string, warning bool) {
	n := g.nodeAt(pointer)
	if n == nil {
		return
	}
	marked := &n.fault
	for _, e := range n.exits {
		if holds(e.choice, pointer) && (!e.branch || holds(e.pointer, pointer)) {
			marked = &e.fault
		}
	}
	if marked.message == "" || (marked.warning && !warning) {
		*marked = fault{message, warning}
	}
}

// isDead reports whether an exit names a node that the dialogue lacks.
func (g *Graph) isDead(e *exit) bool { return e.to != "" && g.byID[e.to] == nil }

func holds(outer, pointer string) bool { return strings.HasPrefix(pointer+"/", outer+"/") }

// spelled returns the one of some keys that an object has, or "".
func spelled(object *jsontree.Node, keys []string) string {
	if i := slices.IndexFunc(keys, func(key string) bool { return object.Get(key) != nil }); i >= 0 {
		return keys[i]
	}
	return ""
}

func items(list *jsontree.Node) []*jsontree.Node {
	if list == nil || list.Kind != jsontree.Array {
		return nil
	}
	return list.Children
}

// text returns a scalar as it is spelled, or a text in the first language that it has.
func text(n *jsontree.Node) string {
	switch {
	case n == nil, n.Kind == jsontree.Null:
		return ""
	case len(n.Children) > 0:
		return n.Children[0].Text
	default:
		return n.Text
	}
}
