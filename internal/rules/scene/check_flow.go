package scene

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/script"
)

var (
	scriptCycle   = checks.Error("script-cycle", "Scripts call each other in a circle.")
	nestedDialog  = checks.Unfinished("nested-dialogue", `"runDialog" is used inside a dialogue, or in a script that one calls.`)
	meddling      = checks.Unfinished("companion-meddles", "A companion's dialogue, or a script that it calls, has a step other than say, if, gotoNode, endDialog or runScript of a script that is no cutscene.")
	notForShow    = checks.Error("parallel-step", `"parallel" holds a step that is not only for show.`)
	tooManyCalls  = checks.Error("too-many-calls", "The scripts that dialogues call have over a million steps, counted once for each dialogue.")
	unheardRemark = checks.Warning("unheard-remark", `"offer" is used outside a cutscene, where nobody can listen.`)
)

// maxCalled bounds the work of a check, since a script is checked again for each dialogue that calls it.
const maxCalled = 1_000_000

// handlers lists the scripts of scenes and items.
func (g *game) handlers() (all script.List) {
	pairs := func(byItem map[string]*contentv1.Effects, at engine.Place) {
		for _, id := range slices.Sorted(maps.Keys(byItem)) {
			all.Do(byItem[id].GetSteps(), at, "on_use_with", id, "steps")
		}
	}
	for _, s := range g.source.GetScenes() {
		all.Do(s.GetOnEnter(), engine.At(s), "on_enter")
		all.Do(s.GetOnLeave(), engine.At(s), "on_leave")
		for i, h := range s.GetHotspots() {
			at := engine.At(s, "hotspots", i)
			all.When(h.GetWhen(), at, "when")
			all.Do(h.GetOnLook(), at, "on_look")
			all.Do(h.GetOnUse(), at, "on_use")
			all.Do(h.GetOnTalk(), at, "on_talk")
			all.Do(h.GetOnTake(), at, "on_take")
			all.Do(h.GetOnUseWithAny(), at, "on_use_with_any")
			pairs(h.GetOnUseWith(), at)
		}
		for i, e := range s.GetExits() {
			at := engine.At(s, "exits", i)
			all.Do(e.GetBlocked(), at, "blocked")
			all.Do(e.GetOnLook(), at, "on_look")
			all.Do(e.GetOnTake(), at, "on_take")
		}
		for i, t := range s.GetTriggers() {
			all.When(t.GetWhen(), engine.At(s, "triggers", i), "when")
			all.Do(t.GetDo(), engine.At(s, "triggers", i), "do")
		}
	}
	for _, it := range g.source.GetItems() {
		all.Do(it.GetOnUseSelf(), engine.At(it), "on_use_self")
		pairs(it.GetOnUseWith(), engine.At(it))
	}
	return all
}

func stepsOf(s *contentv1.Script) (list script.List) {
	list.Do(s.GetSteps(), engine.At(s), "steps")
	return list
}

func (g *game) allScripts() script.List {
	all := g.handlers()
	for _, s := range g.source.GetScripts() {
		all = append(all, stepsOf(s)...)
	}
	for _, d := range g.source.GetDialogs() {
		all.Dialog(d)
	}
	return all
}

// withCalls adds the steps of the scripts that a list calls, however deep, and of those that are named.
// It enters only the scripts that pass a test.
func (g *game) withCalls(list script.List, enters func(*contentv1.Script) bool, named ...string) script.List {
	list, entered := slices.Clone(list), map[string]bool{}
	enter := func(id string) {
		if s := g.scripts[id]; s != nil && !entered[id] && enters(s) {
			entered[id], list = true, append(list, stepsOf(s)...)
		}
	}
	for _, id := range named {
		enter(id)
	}
	for i := 0; i < len(list); i++ {
		for _, e := range list[i].Effects() {
			enter(e.GetRunScript())
		}
	}
	return list
}

func anyScript(*contentv1.Script) bool    { return true }
func noCutscene(s *contentv1.Script) bool { return !s.GetCutscene() }

func (g *game) goesBack() bool {
	for _, e := range g.allScripts().Effects() {
		if e.GetBack() {
			return true
		}
	}
	return slices.ContainsFunc(g.ordered, func(s *scene) bool {
		return slices.ContainsFunc(s.GetExits(), func(e *contentv1.Exit) bool { return e.GetTo() == "" })
	})
}

func (g *game) checkFlow(in engine.Inspector, scripts script.List) {
	g.checkCycles(in)
	roots := []string{g.settings.GetStartScript(), g.settings.GetFinaleScript()}
	scriptChecks.Flow(in, g.withCalls(g.handlers(), anyScript, roots...))
	g.checkDialogs(in)
	slots := int32(len(g.settings.GetCompanionSlots()))
	for at, e := range scripts.Effects() {
		if e.GetEquip().GetSlot() > slots && in.Sound(engine.At(g.settings, "companion_slots")) {
			in.Report(badSlot, at, fmt.Sprintf("there is no slot %d", e.GetEquip().GetSlot()), `name another, or add one to "companionSlots"`)
		}
		if e.GetOffer() != nil {
			g.checkVoice(in, at.To("offer", "speaker"), e.GetOffer().GetSpeaker())
		}
		for i, part := range e.GetParallel().GetSteps() {
			if !forShow(part) {
				in.Report(notForShow, at.To("parallel", "steps", i), "this step is not only for show", `move it out of "parallel"`)
			}
		}
	}
	for at, e := range g.withCalls(g.handlers(), noCutscene, roots...).Effects() {
		if e.GetOffer() != nil {
			in.Report(unheardRemark, at, "this remark is offered outside a cutscene", `make it a "say", or move it to a script with "cutscene": true`)
		}
	}
}

func (g *game) checkDialogs(in engine.Inspector) {
	confided := map[string]bool{}
	for _, c := range g.source.GetCompanions() {
		confided[c.GetDialog()] = true
	}
	called := 0
	for _, d := range g.source.GetDialogs() {
		var own script.List
		own.Dialog(d)
		whole := g.withCalls(own, anyScript)
		for range whole[len(own):].Effects() {
			called++
		}
		if called > maxCalled {
			in.Report(tooManyCalls, engine.At(d, "id"), "the dialogues up to this one call too many steps to check", "have them share fewer scripts, or shorter ones")
			return
		}
		scriptChecks.Dialog(in, script.NewDialog(d), whole[len(own):]...)
		if confided[d.GetId()] {
			g.checkHarmless(in, g.withCalls(own, noCutscene), d.GetId())
			g.checkWayOut(in, d)
			continue
		}
		for at, e := range whole.Effects() {
			if e.GetRunDialog() != "" {
				in.Report(nestedDialog, at, fmt.Sprintf("this opens a dialogue from within %q", d.GetId()), `make its nodes part of that one, and use "gotoNode"`)
			}
		}
	}
}

func (g *game) checkHarmless(in engine.Inspector, steps script.List, dialogID string) {
	for at, e := range steps.Effects() {
		calls := e.GetRunScript() != "" && !g.scripts[e.GetRunScript()].GetCutscene()
		if e.GetSay() == nil && e.GetIf() == nil && !script.Leaves(e) && !calls {
			in.Report(meddling, at, fmt.Sprintf("this step is run by a companion's dialogue, %q, which may only talk", dialogID), "move it to a hotspot or an item")
		}
	}
}

// abridged lists both ends of many ids.
func abridged(ids []string) string {
	const kept = 5
	if len(ids) > 2*kept+1 {
		ids = slices.Concat(ids[:kept], []string{"…"}, ids[len(ids)-kept:])
	}
	return strings.Join(ids, ", ")
}

// checkCycles reports the call that closes each circle.
func (g *game) checkCycles(in engine.Inspector) {
	var path []string
	// open gives the place in the path of each script that is on it, counted from 1.
	open, done := map[string]int{}, map[string]bool{}
	var visit func(*contentv1.Script)
	visit = func(s *contentv1.Script) {
		if s == nil || done[s.GetId()] {
			return
		}
		path, open[s.GetId()] = append(path, s.GetId()), len(path)+1
		for at, e := range stepsOf(s).Effects() {
			if id := e.GetRunScript(); id != "" && open[id] > 0 {
				in.Report(scriptCycle, at, "scripts call each other in a circle: "+abridged(path[open[id]-1:])+", "+id, "remove one of the calls")
			} else if id != "" {
				visit(g.scripts[id])
			}
		}
		path, open[s.GetId()], done[s.GetId()] = path[:len(path)-1], 0, true
	}
	for _, s := range g.source.GetScripts() {
		visit(s)
	}
}
