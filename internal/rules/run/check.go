package run

import (
	"fmt"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/words"
)

var (
	checks engine.Checks

	misplaced     = checks.Error("misplaced", "An effect, or a trigger's filter, stands where it is not allowed.")
	wrongArgument = checks.Error("wrong-argument", "An effect lacks an argument that its op needs, or has one that it does not take.")
	badMove       = checks.Error("bad-move", "An enemy has two moves with one id, an opener that is none of its moves, or no weight to choose by.")
	noHealth      = checks.Error("no-health", "An enemy could start a fight with no health.")
	noBoss        = checks.Unfinished("no-boss", "An act has no boss encounter.")
	uncoveredRow  = checks.Unfinished("uncovered-row", "A row of an act could need a fight, and no encounter of the kind fight covers it.")
	badTap        = checks.Error("bad-tap", "A tap asks about a field that its hook does not have, or does what its hook does not grant.")

	noFreeOption = checks.Warning("no-free-option", "Every option of an event needs or costs something.")
	smallPool    = checks.Warning("small-pool", "There are too few cards or relics to fill a shop or a reward.")
	unreachable  = checks.Warning("unreachable", "No run can come across an act, an encounter, an enemy, an event, a card, a relic or a status.")
)

func (g *game) Check(in engine.Inspector) {
	src := g.source
	effects := func(list []*contentv1.RunEffect, where setting, at engine.Place) {
		for _, f := range g.flaws(list, where) {
			if in.Sound(at.To(f.index, "op")) {
				in.Report(f.check, at.To(f.index, f.field), f.message, f.help)
			}
		}
	}
	for _, c := range src.GetCards() {
		effects(c.GetEffects(), inFight, engine.At(c, "effects"))
		effects(c.GetUpgrade().GetEffects().GetEffects(), inFight, engine.At(c, "upgrade", "effects", "effects"))
	}
	for _, s := range src.GetStatuses() {
		effects(s.GetTick().GetEffects(), inFight, engine.At(s, "tick", "effects"))
	}
	for _, e := range src.GetTurnEnemies() {
		checkEnemy(in, e)
		for i, m := range e.GetMoves() {
			effects(m.GetEffects(), inFight, engine.At(e, "moves", i, "effects"))
		}
	}
	for _, r := range src.GetRelics() {
		for i, t := range r.GetTriggers() {
			if at := engine.At(r, "triggers", i); in.Sound(at.To("on")) {
				checkFilters(in, t, at)
				effects(t.GetEffects(), settingOf(t.GetOn()), at.To("effects"))
			}
		}
	}
	for _, e := range src.GetRunEvents() {
		checkOptions(in, e)
		for i, option := range e.GetOptions() {
			effects(option.GetEffects(), inEvent, engine.At(e, "options", i, "effects"))
		}
	}
	g.checkTaps(in)
	g.checkActs(in)
	if in.Coherent() {
		g.checkPools(in)
		g.checkReach(in)
	}
}

func checkEnemy(in engine.Inspector, e *contentv1.TurnEnemy) {
	if e.GetHp().GetMin() == 0 {
		in.Report(noHealth, engine.At(e, "hp"), "this enemy could start with no health", "make the first number at least 1")
	}
	var ids []string
	var weight int32
	for i, m := range e.GetMoves() {
		if slices.Contains(ids, m.GetId()) {
			in.Report(badMove, engine.At(e, "moves", i, "id"), fmt.Sprintf("an earlier move has the id %q", m.GetId()), "give one of them another id")
		}
		ids, weight = append(ids, m.GetId()), max(weight, m.GetWeight())
	}
	if !in.Sound(engine.At(e, "moves")) {
		return
	}
	if e.GetOpener() != "" && !slices.Contains(ids, e.GetOpener()) {
		in.Report(badMove, engine.At(e, "opener"), fmt.Sprintf("this enemy has no move %q", e.GetOpener()), "its moves are "+strings.Join(ids, ", "))
	}
	if e.GetPattern() == contentv1.MovePattern_MOVE_PATTERN_RANDOM && weight == 0 {
		in.Report(badMove, engine.At(e, "pattern"), "every move has the weight 0, so none can be chosen", "give one a weight")
	}
}

func checkFilters(in engine.Inspector, t *contentv1.RelicTrigger, at engine.Place) {
	if t.GetCardType() != 0 && t.GetOn() != contentv1.Occasion_OCCASION_CARD_PLAYED {
		in.Report(misplaced, at.To("card_type"), `only a card_played trigger can have a "cardType"`, "remove it")
	}
	if t.GetTurn() > 0 && settingOf(t.GetOn()) == atPause {
		in.Report(misplaced, at.To("turn"), fmt.Sprintf(`a %s trigger fires outside a fight, so it cannot have a "turn"`, words.Enum(t.GetOn())), "remove it")
	}
	if t.GetTurn() > 1 && t.GetOn() == contentv1.Occasion_OCCASION_COMBAT_START {
		in.Report(misplaced, at.To("turn"), "a fight starts on turn 1, so this would never fire", `remove it, or write "on": "turn_start"`)
	}
	if t.GetEvery() > 1 && t.GetOn() == contentv1.Occasion_OCCASION_PICKUP {
		in.Report(misplaced, at.To("every"), "a relic is picked up only once, so this would never fire", "remove it")
	}
}

func checkOptions(in engine.Inspector, e *contentv1.RunEvent) {
	free := func(o *contentv1.EventOption) bool {
		return max(o.GetRequires().GetGold(), o.GetRequires().GetHp()-1, o.GetCost().GetGold(), o.GetCost().GetHp()) <= 0
	}
	if !slices.ContainsFunc(e.GetOptions(), free) {
		in.Report(noFreeOption, engine.At(e, "options"), "every option needs or costs something, so a hero who can pay is made to", "add one that is free, such as walking away")
	}
}

// checkActs says nothing while an encounter is flawed, as that is the likely cause.
func (g *game) checkActs(in engine.Inspector) {
	for _, e := range g.source.GetRunEncounters() {
		if !in.Sound(engine.At(e, "kind"), engine.At(e, "act"), engine.At(e, "rows")) {
			return
		}
	}
	if !in.Whole("run/run_encounters") || !in.Whole("run/run_acts") || !in.Sound(engine.At(g.settings, "acts")) {
		return
	}
	for i, a := range g.acts {
		at, name := engine.At(a.RunAct), fmt.Sprintf("the act %q", a.GetId())
		if a.RunAct == builtInAct {
			at, name = engine.At(g.settings), "the built-in act"
		}
		if slices.Index(g.acts, a) < i || !in.Sound(at) {
			continue
		}
		var bare []string
		for row := range a.GetRows() {
			if !a.restRow(row) && !a.has(contentv1.FightKind_FIGHT_KIND_FIGHT, row) {
				bare = append(bare, fmt.Sprint(row))
			}
		}
		boss, rows := at.To("id"), at.To("rows")
		if a.RunAct == builtInAct {
			boss, rows = at.To("acts"), at.To("acts")
		}
		if !a.has(contentv1.FightKind_FIGHT_KIND_BOSS, 0) {
			in.Report(noBoss, boss, name+" has no boss", `add an encounter with "kind": "boss" to run/run_encounters`)
		}
		if len(bare) > 0 {
			in.Report(uncoveredRow, rows, fmt.Sprintf("%s has no fight for row %s", name, strings.Join(bare, ", ")), `add an encounter with "kind": "fight", or widen the "rows" of one`)
		}
	}
}
