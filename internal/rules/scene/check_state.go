package scene

import (
	"fmt"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/script"
)

var (
	badValue = checks.Error("var-range", "A variable starts at, is set to or is compared with a value that it cannot have, or a word is used as a number.")

	neverSet   = checks.Warning("never-set", "A flag is read, but no step sets it.")
	neverGiven = checks.Warning("never-given", "No step gives an item.")
	unused     = checks.Warning("unused", "Nothing runs a script or a dialogue.")
)

func rangeOf(v *contentv1.Variable) string {
	if len(v.GetWords()) > 0 {
		return "it is one of the words " + strings.Join(v.GetWords(), ", ")
	}
	return fmt.Sprintf("it is a number from %d to %d", v.GetMin(), v.GetMax())
}

func (g *game) checkVars(in engine.Inspector, scripts script.List) {
	isNumber := func(v *contentv1.Variable) bool { return len(v.GetWords()) == 0 }
	canBe := func(v *contentv1.Variable, n int32) bool { return isNumber(v) && v.GetMin() <= n && n <= v.GetMax() }
	for _, v := range g.source.GetVars() {
		switch {
		case !in.Sound(engine.At(v)):
		case !isNumber(v) && (v.Initial != nil || v.GetMin() != 0 || v.GetMax() != 0):
			in.Report(badValue, engine.At(v, "words"), "a variable is a word or a number, and not both", `remove "words", or else "min", "max" and "initial"`)
		case v.GetMin() > v.GetMax():
			in.Report(badValue, engine.At(v, "min"), `"min" is above "max"`, `raise "max"`)
		case v.Initial != nil && !canBe(v, v.GetInitial()):
			in.Report(badValue, engine.At(v, "initial"), "the variable cannot start at this", rangeOf(v))
		}
	}
	check := func(at engine.Place, name string, fits func(*contentv1.Variable) bool) {
		if v, _ := g.variable(name); v != nil && in.Sound(engine.At(v)) && !fits(v) {
			in.Report(badValue, at, fmt.Sprintf("the variable %q cannot have such a value", name), rangeOf(v))
		}
	}
	for at, e := range scripts.Effects() {
		if set := e.GetSetVar(); set != nil {
			_, word := set.GetValue().(*contentv1.Assignment_Word)
			check(at, set.GetName(), func(v *contentv1.Variable) bool {
				return word && slices.Contains(v.GetWords(), set.GetWord()) || !word && canBe(v, set.GetTo())
			})
		} else if e.GetAddVar() != nil {
			check(at, e.GetAddVar().GetName(), isNumber)
		}
	}
	for at, c := range scripts.Conditions() {
		switch test := c.GetVar().GetTest().(type) {
		case nil:
		case *contentv1.Comparison_Is:
			check(at, c.GetVar().GetName(), func(v *contentv1.Variable) bool { return slices.Contains(v.GetWords(), test.Is) })
		case *contentv1.Comparison_Eq:
			check(at, c.GetVar().GetName(), func(v *contentv1.Variable) bool { return canBe(v, test.Eq) })
		default:
			check(at, c.GetVar().GetName(), isNumber)
		}
	}
}

// A usage holds the ids that some step sets, gives or runs, and the flags that are read.
type usage struct{ set, read, items, scripts, dialogs map[string]bool }

func (g *game) usage(scripts script.List) usage {
	u := usage{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	u.scripts[g.settings.GetStartScript()], u.scripts[g.settings.GetFinaleScript()] = true, true
	for _, c := range g.source.GetCompanions() {
		u.dialogs[c.GetDialog()] = true
	}
	for _, slot := range g.settings.GetCompanionSlots() {
		u.items[g.companions[slot.GetCompanion()].GetItem()] = true // Its slot shows it.
	}
	for _, e := range scripts.Effects() {
		u.set[e.GetSetFlag()], u.items[e.GetGive().GetItem()], u.scripts[e.GetRunScript()], u.dialogs[e.GetRunDialog()] = true, true, true, true
	}
	for _, c := range scripts.Conditions() {
		u.read[c.GetFlag()] = true
	}
	for _, s := range g.ordered {
		for _, sp := range s.spots {
			u.read[sp.needs] = true
		}
	}
	return u
}

func (g *game) checkUnused(in engine.Inspector, scripts script.List) {
	u := g.usage(scripts)
	for _, f := range g.source.GetFlags() {
		if u.read[f.GetId()] && !u.set[f.GetId()] {
			in.Report(neverSet, engine.At(f, "id"), fmt.Sprintf("the flag %q is read, but no step sets it", f.GetId()), `add a "setFlag"`)
		}
	}
	for _, it := range g.source.GetItems() {
		if !u.items[it.GetId()] {
			in.Report(neverGiven, engine.At(it, "id"), fmt.Sprintf("no step gives the item %q", it.GetId()), `add a "give", or remove it`)
		}
	}
	for _, s := range g.source.GetScripts() {
		if !u.scripts[s.GetId()] {
			in.Report(unused, engine.At(s, "id"), fmt.Sprintf("nothing runs the script %q", s.GetId()), `add a "runScript", or remove it`)
		}
	}
	for _, d := range g.source.GetDialogs() {
		if !u.dialogs[d.GetId()] {
			in.Report(unused, engine.At(d, "id"), fmt.Sprintf("nothing opens the dialogue %q", d.GetId()), `add a "runDialog", or remove it`)
		}
	}
}
