package script

import (
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/sorted"
)

// A Dialog is a dialogue tree, indexed.
type Dialog struct {
	*contentv1.Dialog
	// Opening is nil only in a flawed pack.
	Opening *contentv1.DialogNode

	nodes map[string]*contentv1.DialogNode
}

// NewDialog indexes a dialogue.
func NewDialog(source *contentv1.Dialog) *Dialog {
	d := &Dialog{Dialog: source, nodes: make(map[string]*contentv1.DialogNode, len(source.GetNodes()))}
	for _, node := range slices.Backward(source.GetNodes()) {
		d.nodes[node.GetId()], d.Opening = node, node
	}
	if source.GetStart() != "" {
		d.Opening = d.nodes[source.GetStart()]
	}
	return d
}

// Node returns nil for an unknown id, and for any id of a nil dialogue.
func (d *Dialog) Node(id string) *contentv1.DialogNode {
	if d == nil {
		return nil
	}
	return d.nodes[id]
}

// An Option is a choice as the player sees it.
type Option struct {
	*contentv1.Choice
	Spent bool
}

// Options lists the choices of a node whose conditions hold.
func (r Runner) Options(d *Dialog, nodeID string) (options []Option) {
	for _, choice := range d.Node(nodeID).GetChoices() {
		if r.Holds(choice.GetShow()) {
			options = append(options, Option{choice, choice.GetOnce() && sorted.Has(r.Story.GetSpent(), spentKey(d, nodeID, choice))})
		}
	}
	return options
}

func spentKey(d *Dialog, nodeID string, choice *contentv1.Choice) string {
	return strings.Join([]string{d.GetId(), nodeID, choice.GetId()}, "/")
}

// Open starts a dialogue, in place of any that is open.
func (r Runner) Open(d *Dialog) { r.enter(d, d.Opening) }

func (r Runner) enter(d *Dialog, node *contentv1.DialogNode) {
	r.Story.Dialog, r.Story.Node = d.GetId(), node.GetId()
	for _, line := range node.GetLines() {
		r.Host.Say(line)
	}
}

// Close ends the open dialogue, if there is one.
func (r Runner) Close() { r.Story.Dialog, r.Story.Node = "", "" }

// Exhausted reports whether the open dialogue has nothing left to pick, and so must close. A system
// asks once an action has had all its consequences, since those can show and hide choices.
func (r Runner) Exhausted(d *Dialog) bool {
	return !slices.ContainsFunc(r.Options(d, r.Story.GetNode()), func(o Option) bool { return !o.Spent })
}

// ErrNoDialog refuses what needs an open dialogue.
var ErrNoDialog = fault.New(pb.Reason_REASON_NOT_IN_DIALOGUE, "no dialogue is open")

// Choice returns one that can be picked in the open dialogue.
func (r Runner) Choice(d *Dialog, choiceID string) (*contentv1.Choice, error) {
	if r.Story.GetDialog() == "" {
		return nil, ErrNoDialog
	}
	options := r.Options(d, r.Story.GetNode())
	i := slices.IndexFunc(options, func(o Option) bool { return o.GetId() == choiceID })
	switch {
	case i < 0:
		return nil, fault.New(pb.Reason_REASON_CHOICE_NOT_FOUND, `there is no choice "{choice}" now`, "choice", choiceID)
	case options[i].Spent:
		return nil, fault.New(pb.Reason_REASON_CHOICE_SPENT, `"{choice}" has been picked before`, "choice", choiceID)
	}
	return options[i].Choice, nil
}

// Pick checks a choice, and returns the function that makes it and runs its steps. Of those that
// leave the node, the last counts.
func (r Runner) Pick(d *Dialog, choiceID string) (func(), error) {
	choice, err := r.Choice(d, choiceID)
	return func() {
		r.Record(d, choice)
		var exit *contentv1.Effect
		r.Trace(choice.GetSteps(), func(e *contentv1.Effect) {
			if Leaves(e) {
				exit = e
			} else {
				r.Do(e)
			}
		})
		r.Follow(d, exit)
	}, err
}

// Record is what picking a choice does before its steps.
func (r Runner) Record(d *Dialog, choice *contentv1.Choice) {
	if choice.GetOnce() {
		sorted.Add(&r.Story.Spent, spentKey(d, r.Story.GetNode(), choice))
	}
	r.Host.Answer(choice)
}

// Follow is what it does after them: it leaves the node by an effect, unless that is nil.
func (r Runner) Follow(d *Dialog, exit *contentv1.Effect) {
	if next := d.Node(exit.GetGotoNode()); next != nil && r.Story.GetDialog() != "" {
		r.enter(d, next)
	} else if exit != nil {
		r.Close()
	}
}

// Leaves reports whether an effect moves on from a node of a dialogue.
func Leaves(e *contentv1.Effect) bool { return e.GetGotoNode() != "" || e.GetEndDialog() }
