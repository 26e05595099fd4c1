package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A Checker finds the faults that scripts can have in any system.
type Checker struct{ repeatedID, unknownNode, outsideDialog, unusedNode *engine.Check }

// NewChecker declares its checks as a system's own.
func NewChecker(checks *engine.Checks) Checker {
	return Checker{
		repeatedID:    checks.Error("repeated-id", "Two entries of one list, such as nodes, choices, ranks or offers, stand for the same thing."),
		unknownNode:   checks.Error("unknown-node", "A dialogue starts at, or goes to, a node that it does not have."),
		outsideDialog: checks.Error("outside-dialogue", `"gotoNode" or "endDialog" is used outside a dialogue.`),
		unusedNode:    checks.Warning("unused-node", "Nothing leads to a node of a dialogue."),
	}
}

// Distinct reports the entries of a list whose key, which is the field named, an earlier one has.
func Distinct[E any](c Checker, in engine.Inspector, list engine.Place, entries []E, field string, key func(E) string) {
	seen := make(map[string]bool, len(entries))
	for i, entry := range entries {
		if k := key(entry); seen[k] && k != "" {
			in.Report(c.repeatedID, list.To(i, field), fmt.Sprintf("an earlier entry has the %s %q", field, k), "change one of them, or remove it")
		} else {
			seen[k] = true
		}
	}
}

// Flow reports the effects that move through a dialogue, where there is none.
func (c Checker) Flow(in engine.Inspector, scripts List) {
	for _, s := range scripts {
		for at, e := range s.Effects() {
			if s.dialog == nil && Leaves(e) {
				in.Report(c.outsideDialog, at, "this effect moves through a dialogue, but is not in one", "remove it, or move it to the steps of a choice")
			}
		}
	}
}

// Dialog checks that a dialogue's nodes and choices hang together, with the scripts that it calls.
func (c Checker) Dialog(in engine.Inspector, d *Dialog, called ...Script) {
	nodes := engine.At(d.Dialog, "nodes")
	Distinct(c, in, nodes, d.GetNodes(), "id", (*contentv1.DialogNode).GetId)
	whole := len(d.nodes) == len(d.GetNodes())
	for i, node := range d.GetNodes() {
		Distinct(c, in, nodes.To(i, "choices"), node.GetChoices(), "id", (*contentv1.Choice).GetId)
		whole = whole && in.Sound(nodes.To(i, "id"))
	}
	if !whole {
		return
	}
	targets := map[string]bool{d.Opening.GetId(): true}
	aim := func(at engine.Place, id string) {
		if targets[id] = true; id != "" && d.Node(id) == nil {
			whole = false
			in.Report(c.unknownNode, at, fmt.Sprintf("this dialogue has no node %q", id), "its nodes are "+strings.Join(slices.Sorted(maps.Keys(d.nodes)), ", "))
		}
	}
	aim(engine.At(d.Dialog, "start"), d.GetStart())
	var scripts List
	scripts.Dialog(d.Dialog)
	for at, e := range append(scripts, called...).Effects() {
		aim(at.To("goto_node"), e.GetGotoNode())
	}
	for i, node := range d.GetNodes() {
		if !targets[node.GetId()] && whole && in.Sound(nodes) {
			in.Report(c.unusedNode, nodes.To(i, "id"), fmt.Sprintf("no choice leads to the node %q", node.GetId()), `name it in a "gotoNode", or remove it`)
		}
	}
}
