package dialogue

import (
	"cmp"

	"github.com/waystone-games/waystone/console/internal/staff/form"
)

// A Setting is what a drawing needs to know of the page around it.
type Setting struct {
	// Address returns the page that shows the fields at a pointer.
	Address func(pointer string) string
	// Open is the pointer of the node whose fields are on this page, or "".
	Open     string
	ReadOnly bool
}

func (n *node) name() string { return cmp.Or(n.id, "(no id)") }

func (n *node) removeButton() string { return form.Remove.On(form.ID(n.pointer)) }

// class is that of whatever has the fault.
func (f fault) class() string {
	switch {
	case f.message == "":
		return ""
	case f.warning:
		return "warn"
	default:
		return "bad"
	}
}

// destination says where an exit leads, in a few letters and in full.
func (g *Graph) destination(e *exit) (short, long string) {
	switch {
	case g.isDead(e):
		return e.to + "?", "leads to " + e.to + ", which is not a node"
	case e.to != "":
		return e.to, "leads to " + e.to
	case e.ends:
		return "End", "leads to the end"
	default:
		return "", "stays in this node"
	}
}
