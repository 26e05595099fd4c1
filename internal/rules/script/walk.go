package script

import (
	"iter"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A Script is a condition or a list of effects, and its place in a pack.
type Script struct {
	at        engine.Place
	condition *contentv1.Condition
	effects   []*contentv1.Effect
	// dialog is the one that it is a part of, or nil.
	dialog *contentv1.Dialog
}

// A List is the scripts of a system, for the checks that look at them all.
type List []Script

// When adds a condition, if there is one. The steps lead on from the place to it.
func (l *List) When(c *contentv1.Condition, at engine.Place, steps ...any) {
	if c != nil {
		*l = append(*l, Script{at: at.To(steps...), condition: c})
	}
}

// Do adds effects, if there are any.
func (l *List) Do(effects []*contentv1.Effect, at engine.Place, steps ...any) {
	if len(effects) > 0 {
		*l = append(*l, Script{at: at.To(steps...), effects: effects})
	}
}

// Dialog adds those of every choice.
func (l *List) Dialog(d *contentv1.Dialog) {
	for i, node := range d.GetNodes() {
		for j, choice := range node.GetChoices() {
			at := engine.At(d, "nodes", i, "choices", j)
			l.When(choice.GetShow(), at, "show")
			*l = append(*l, Script{at: at.To("steps"), effects: choice.GetSteps(), dialog: d})
		}
	}
}

// Effects yields every effect, those within branches too.
func (s Script) Effects() iter.Seq2[engine.Place, *contentv1.Effect] {
	return func(yield func(engine.Place, *contentv1.Effect) bool) { walkEffects(s.at, s.effects, yield) }
}

func walkEffects(list engine.Place, effects []*contentv1.Effect, yield func(engine.Place, *contentv1.Effect) bool) bool {
	for i, e := range effects {
		at := list.To(i)
		if !yield(at, e) {
			return false
		}
		if b := e.GetIf(); b != nil && (!walkEffects(at.To("if", "then"), b.GetThen(), yield) || !walkEffects(at.To("if", "else"), b.GetElse(), yield)) {
			return false
		}
		if together := e.GetParallel(); together != nil && !walkEffects(at.To("parallel", "steps"), together.GetSteps(), yield) {
			return false
		}
	}
	return true
}

// Conditions yields every condition, those within logic and branches too.
func (s Script) Conditions() iter.Seq2[engine.Place, *contentv1.Condition] {
	return func(yield func(engine.Place, *contentv1.Condition) bool) {
		if !walkCondition(s.at, s.condition, yield) {
			return
		}
		for at, e := range s.Effects() {
			if b := e.GetIf(); b != nil && !walkCondition(at.To("if", "condition"), b.GetCondition(), yield) {
				return
			}
		}
	}
}

func walkCondition(at engine.Place, c *contentv1.Condition, yield func(engine.Place, *contentv1.Condition) bool) bool {
	if c == nil {
		return true
	}
	if !yield(at, c) {
		return false
	}
	key, parts := "all", c.GetAll().GetConditions()
	if c.GetAny() != nil {
		key, parts = "any", c.GetAny().GetConditions()
	}
	for i, part := range parts {
		if !walkCondition(at.To(key, "conditions", i), part, yield) {
			return false
		}
	}
	return c.GetNot() == nil || walkCondition(at.To("not"), c.GetNot(), yield)
}

// Effects yields those of every script.
func (l List) Effects() iter.Seq2[engine.Place, *contentv1.Effect] { return each(l, Script.Effects) }

// Conditions does likewise.
func (l List) Conditions() iter.Seq2[engine.Place, *contentv1.Condition] {
	return each(l, Script.Conditions)
}

func each[V any](l List, parts func(Script) iter.Seq2[engine.Place, V]) iter.Seq2[engine.Place, V] {
	return func(yield func(engine.Place, V) bool) {
		for _, s := range l {
			for at, part := range parts(s) {
				if !yield(at, part) {
					return
				}
			}
		}
	}
}
