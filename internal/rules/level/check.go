package level

import (
	"fmt"
	"maps"
	"slices"

	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/words"
)

var checks engine.Checks

// A level can break several rules in one cell, and each is reported. None holds up a preview.
func rule(code, about string) *engine.Check    { return vetted(checks.Unfinished(code, about)) }
func warning(code, about string) *engine.Check { return vetted(checks.Warning(code, about)) }

func vetted(c *engine.Check) *engine.Check {
	c.Vetted = true
	return c
}

var (
	ruleDesignPlayer = rule("design_player", "The design has no player among its entities, or several.")
	ruleDesignIDs    = rule("design_ids", "Two entities, or two tiles, have the same id.")
	ruleShape        = rule("shape", "There is no level, an id repeats, a side is not from 1 to 512, or the tiles are not of the level's size.")
	ruleTileRange    = rule("tile_range", "A tile is not a place in the palette.")
	ruleSizeHint     = rule("size_hint", "A level is not of the design's size.")
	ruleBorder       = rule("border", "The outer ring has a passable tile, though the palette has an impassable one.")
	rulePlayerCount  = rule("player_count", "A level has no spawn of the player, or several.")
	ruleSpawnRef     = rule("spawn_ref", "A spawn names no entity of the design, or faces no direction.")
	ruleSpawnBounds  = rule("spawn_bounds", "A spawn is outside the level.")
	ruleSpawnBlocked = rule("spawn_blocked", "A spawn is on an impassable tile.")
	ruleSpawnOverlap = rule("spawn_overlap", "The player shares a cell with another spawn.")
	ruleGoal         = rule("goal", "A tile goal is outside the level or out of reach, or an entity goal is not among the spawns.")
	ruleFloor        = rule("floor", "The bottom row of a platformer has a passable tile.")
	rulePlayerFloor  = rule("player_floor", "The player of a platformer does not stand on an impassable tile.")
	ruleUnreachable  = rule("unreachable", "No spawn of the goal's entity can be reached.")

	warnSizeHint     = warning("size_hint", "An imported level is not of the design's size.")
	warnSpawnOverlap = warning("spawn_overlap", "Two other spawns share a cell.")
	warnPlatforms    = warning("platforms", "A platformer has fewer than 2 floating platforms, or more than 4.")
	warnCorridor     = warning("corridor", "In a top-down level, the only way to a spawn or the goal is one tile wide.")
	warnEnemyCount   = warning("enemy_count", "A level has fewer than 2 enemies and bosses, or more than 6.")
	warnUnreachable  = warning("unreachable", "A spawn cannot be reached.")
	warnGoalMissing  = warning("goal_missing", "A level has no goal.")
	warnTheme        = warning("theme", "A level's theme is not the one that the design has in its place.")
	warnLevelCount   = warning("level_count", "There is not one level for each theme or, with no themes, as many as the design's count.")
	warnNpcLines     = warning("npc_lines", "There are lines for an id that is no NPC of the design.")
)

// Unreadable reports whether a level that breaks the rule with that code gets no further checks.
func Unreadable(code string) bool { return code == ruleShape.Code || code == ruleTileRange.Code }

func (p part) Check(in engine.Inspector) {
	if p.GetGdd() == nil || !p.checkDesign(in) {
		return
	}
	gdd := engine.At(p.GetGdd())
	for place, l := range p.GetLevels() {
		whole := engine.At(l)
		s := p.design.survey(l, place, func(path ...any) bool { return in.Sound(whole.To(path...)) })
		for _, f := range s.findings {
			if f.hinted && !in.Sound(gdd.To("level_hints"), gdd.To("level_hints", "size")) {
				continue
			}
			at := whole.To(f.path...)
			at.Cells = f.cells
			in.Report(f.rule, at, fmt.Sprintf("level %q: %s", l.GetId(), f.message), f.help)
		}
	}
	p.checkCount(in)
	for _, id := range slices.Sorted(maps.Keys(p.GetNpcDialogue().GetNpcs())) {
		if p.design.kinds[id] != npc {
			in.Report(warnNpcLines, engine.At(p.GetNpcDialogue(), "npcs", id), fmt.Sprintf("the design has no NPC called %.60q", id), `remove these lines, or add an entity of the kind "npc"`)
		}
	}
}

// checkDesign reports whether levels can be judged by it.
func (p part) checkDesign(in engine.Inspector) bool {
	gdd := engine.At(p.GetGdd())
	needed := []engine.Place{gdd.To("genre")}
	for i := range p.design.GetEntities() {
		needed = append(needed, gdd.To("entities", i, "id"), gdd.To("entities", i, "kind"))
	}
	for i := range p.design.GetTilesetPalette() {
		needed = append(needed, gdd.To("tileset_palette", i, "passable"))
	}
	if len(p.design.GetEntities()) == 0 {
		needed = append(needed, gdd.To("entities"))
	}
	if len(p.design.GetTilesetPalette()) == 0 || !in.Sound(needed...) {
		return false
	}
	checkIDs(in, gdd.To("entities"), "entity", p.design.GetEntities())
	checkIDs(in, gdd.To("tileset_palette"), "tile", p.design.GetTilesetPalette())
	players := p.design.ids(player)
	if len(players) != 1 {
		in.Report(ruleDesignPlayer, gdd.To("entities"), fmt.Sprintf("the design has %s", words.Count(len(players), "player")), `give exactly one entity the kind "player"`)
	}
	return len(players) > 0
}

func checkIDs[T interface{ GetId() string }](in engine.Inspector, list engine.Place, noun string, all []T) {
	for i, one := range all {
		if at := list.To(i, "id"); slices.ContainsFunc(all[:i], func(other T) bool { return other.GetId() == one.GetId() }) && in.Sound(at) {
			in.Report(ruleDesignIDs, at, fmt.Sprintf("another %s has the id %q", noun, one.GetId()), "give one of them another id")
		}
	}
}

func (p part) checkCount(in engine.Inspector) {
	hints, have, want := engine.At(p.GetGdd(), "level_hints"), len(p.GetLevels()), p.design.Count()
	if have == want || have == 0 || !in.Whole(Levels) || !in.Sound(hints) {
		return
	}
	at, help := hints.To("count"), "add or remove levels, or change the count"
	if len(p.design.GetLevelHints().GetThemes()) > 0 {
		at, help = hints.To("themes"), "give each level one theme here"
	}
	in.Report(warnLevelCount, at, fmt.Sprintf("the design asks for %s, and has %d", words.Count(want, "level"), have), help)
}
