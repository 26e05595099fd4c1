package scene

import (
	"fmt"
	"math/big"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

var trap = checks.Unfinished("companion-traps", "A node of a companion's dialogue has no way out that is always there.")

// A route is where some steps may leave a dialogue open, whichever way their branches go.
type route struct {
	// stays says that they may not move on at all.
	stays bool
	// nodes has a bit for each that they may go to.
	nodes big.Int
}

// A router finds the routes within one dialogue.
type router struct {
	*game
	places map[string]int
	called map[string]*route
}

func (r router) through(steps []*contentv1.Effect) *route {
	whole := &route{stays: true}
	for _, e := range steps {
		if next := r.of(e); next.stays {
			whole.nodes.Or(&whole.nodes, &next.nodes)
		} else {
			whole.stays = false
			whole.nodes.Set(&next.nodes)
		}
	}
	return whole
}

func (r router) of(e *contentv1.Effect) *route {
	way := new(route)
	switch kind := e.GetKind().(type) {
	case *contentv1.Effect_EndDialog:
	case *contentv1.Effect_GotoNode:
		if i, ok := r.places[kind.GotoNode]; ok {
			way.nodes.SetBit(&way.nodes, i, 1)
		}
	case *contentv1.Effect_If:
		then, otherwise := r.through(kind.If.GetThen()), r.through(kind.If.GetElse())
		way.stays = then.stays || otherwise.stays
		way.nodes.Or(&then.nodes, &otherwise.nodes)
	case *contentv1.Effect_RunScript:
		if id := kind.RunScript; r.called[id] == nil {
			r.called[id] = way // Until it is known, in case of a circle.
			r.called[id] = r.through(r.scripts[id].GetSteps())
		}
		return r.called[kind.RunScript]
	default:
		way.stays = true
	}
	return way
}

// checkWayOut stands in for the solver, which does not talk to companions. A player who cannot close
// a dialogue cannot even give the story up.
func (g *game) checkWayOut(in engine.Inspector, d *contentv1.Dialog) {
	if !in.Sound(engine.At(d, "nodes")) {
		return
	}
	r, nodes := router{g, map[string]int{}, map[string]*route{}}, d.GetNodes()
	var trapped, shared big.Int
	for i, node := range nodes {
		r.places[node.GetId()] = i
		trapped.SetBit(&trapped, i, 1)
	}
	routes := map[*contentv1.Choice]*route{}
	leadsOut := func(c *contentv1.Choice) bool {
		if routes[c] == nil {
			routes[c] = r.through(c.GetSteps())
		}
		return !routes[c].stays && shared.And(&routes[c].nodes, &trapped).Sign() == 0
	}
	for freed := true; freed; {
		freed = false
		for i, node := range nodes {
			if trapped.Bit(i) == 1 && canLeave(node, leadsOut) {
				trapped.SetBit(&trapped, i, 0)
				freed = true
			}
		}
	}
	if i := trapped.BitLen() - 1; i >= 0 {
		in.Report(trap, engine.At(d, "nodes", i, "id"), fmt.Sprintf("a player may never get out of this companion's dialogue from the node %q", nodes[i].GetId()),
			`add a choice with no "show" and no "once", whose step is "endDialog"`)
	}
}

// canLeave holds if one choice that leads out is always there, or if nothing else is left once the rest are spent.
func canLeave(node *contentv1.DialogNode, leadsOut func(*contentv1.Choice) bool) bool {
	all := true
	for _, c := range node.GetChoices() {
		switch {
		case c.GetOnce():
		case !leadsOut(c):
			all = false
		case c.GetShow() == nil:
			return true
		}
	}
	return all
}
