// Package script runs the conditions, effects and dialogue trees that authors write. It knows
// flags, logic and the flow of a conversation; what an item or a coin is, it asks of a [Host], so
// every system with a story can use it.
package script

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/rules/sorted"
)

// A Host is the system that a script runs in.
type Host interface {
	// Test answers a condition that is neither a flag nor logic. It must change nothing.
	Test(*contentv1.Condition) bool
	// Apply makes an effect that is neither a flag nor flow.
	Apply(*contentv1.Effect)
	Say(*contentv1.Line)
	// Answer is told what the player picked, and Lack what stopped a list of effects.
	Answer(*contentv1.Choice)
	Lack(*contentv1.ItemAmount)
}

// A Runner runs scripts for one character. It changes the story in place.
type Runner struct {
	Story *statev1.Story
	Host  Host
	// Asked, if it is set, counts the conditions that are looked at, and those within them.
	Asked *int
}

// Holds reports whether a condition is true. An absent one is.
func (r Runner) Holds(c *contentv1.Condition) bool {
	if r.Asked != nil {
		*r.Asked++
	}
	switch kind := c.GetKind().(type) {
	case nil:
		return true
	case *contentv1.Condition_Flag:
		return sorted.Has(r.Story.GetFlags(), kind.Flag)
	case *contentv1.Condition_Not:
		return !r.Holds(kind.Not)
	case *contentv1.Condition_All:
		return !slices.ContainsFunc(kind.All.GetConditions(), func(c *contentv1.Condition) bool { return !r.Holds(c) })
	case *contentv1.Condition_Any:
		return slices.ContainsFunc(kind.Any.GetConditions(), r.Holds)
	}
	return r.Host.Test(c)
}

// Compare reports whether a variable that is a number passes a test.
func Compare(c *contentv1.Comparison, value int32) bool {
	switch test := c.GetTest().(type) {
	case *contentv1.Comparison_Eq:
		return value == test.Eq
	case *contentv1.Comparison_Lt:
		return value < test.Lt
	case *contentv1.Comparison_Gt:
		return value > test.Gt
	}
	return false
}

// Run makes effects in order.
func (r Runner) Run(effects []*contentv1.Effect) {
	r.Trace(effects, r.Do)
}

// Trace visits the effects that Run would make, in order, with branches decided as it goes. It
// ends at a requireItem that is not met, which it visits, and then reports false.
func (r Runner) Trace(effects []*contentv1.Effect, visit func(*contentv1.Effect)) (finished bool) {
	for _, e := range effects {
		switch kind := e.GetKind().(type) {
		case *contentv1.Effect_If:
			if !r.Trace(r.Branch(kind.If), visit) {
				return false
			}
		case *contentv1.Effect_RequireItem:
			if !r.Holds(Required(e)) {
				visit(e)
				return false
			}
		default:
			visit(e)
		}
	}
	return true
}

// Branch returns the effects that an "if" leads to now.
func (r Runner) Branch(b *contentv1.Branch) []*contentv1.Effect {
	if r.Holds(b.GetCondition()) {
		return b.GetThen()
	}
	return b.GetElse()
}

// Required returns what a requireItem asks, as a condition, and nil for any other effect.
func Required(e *contentv1.Effect) *contentv1.Condition {
	if e.GetRequireItem() == nil {
		return nil
	}
	return &contentv1.Condition{Kind: &contentv1.Condition_HasItem{HasItem: e.GetRequireItem()}}
}

// Do makes one effect that [Runner.Trace] would visit, for a system whose scripts can wait halfway.
func (r Runner) Do(e *contentv1.Effect) {
	switch kind := e.GetKind().(type) {
	case *contentv1.Effect_SetFlag:
		sorted.Add(&r.Story.Flags, kind.SetFlag)
	case *contentv1.Effect_ClearFlag:
		sorted.Remove(&r.Story.Flags, kind.ClearFlag)
	case *contentv1.Effect_Say:
		r.Host.Say(kind.Say)
	case *contentv1.Effect_RequireItem:
		r.Host.Lack(kind.RequireItem)
	default:
		r.Host.Apply(e)
	}
}
