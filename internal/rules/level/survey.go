package level

import (
	"fmt"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const (
	minPlatforms, maxPlatforms = 2, 4
	minEnemies, maxEnemies     = 2, 6
	// mostBadTiles are reported one by one. A level made for another palette has little else.
	mostBadTiles = 50
)

// A finding is a rule that a level breaks.
type finding struct {
	rule *engine.Check
	// path leads to the value at fault, within the level.
	path          []any
	cells         []cell
	message, help string
	// hinted means that it rests on the design's hints.
	hinted bool
}

// A survey is what the rules make of one level.
type survey struct {
	design *Design
	level  *contentv1.Level
	// sound reports whether the loader could read a value of the level, and found no fault in it.
	sound    func(path ...any) bool
	findings []finding

	grid *grid
	// placed has the spawns that are inside the level.
	placed []placed
	// moves is nil without a valid player, and wide also in a platformer.
	moves []int32
	wide  []bool
}

func allSound(...any) bool { return true }

// survey takes the level's place among the others, from 0.
func (d *Design) survey(l *contentv1.Level, place int, sound func(path ...any) bool) *survey {
	s := &survey{design: d, level: l, sound: sound}
	if !s.checkShape() || !s.checkTiles() {
		return s
	}
	s.checkHints(place)
	s.checkRing()
	if s.design.Platformer() {
		s.checkPlatforms()
	}
	s.checkSpawns()
	s.checkGoal()
	return s
}

func path(steps ...any) []any { return steps }

func (s *survey) report(rule *engine.Check, path []any, message, help string, cells ...cell) {
	s.findings = append(s.findings, finding{rule: rule, path: path, cells: cells, message: message, help: help})
}

func (s *survey) checkShape() bool {
	if !s.sound("id") || !s.sound("size", "width") || !s.sound("size", "height") || !s.sound("tiles") {
		return false
	}
	width, height, rows := int(s.level.GetSize().GetWidth()), int(s.level.GetSize().GetHeight()), s.level.GetTiles()
	const help = `make "size" the number of columns and then of rows`
	if min(width, height) < 1 || max(width, height) > MaxSide {
		s.report(ruleShape, path("size"), fmt.Sprintf("each side must be from 1 to %d", MaxSide), help)
	} else if len(rows) != height {
		s.report(ruleShape, path("tiles"), fmt.Sprintf("it has %s, and its size says %d", words.Count(len(rows), "row"), height), help)
	} else if y := slices.IndexFunc(rows, func(row *contentv1.TileRow) bool { return len(row.GetTiles()) != width }); y >= 0 {
		s.report(ruleShape, path("tiles", y), fmt.Sprintf("row %d has %s, and its size says %d", y, words.Count(len(rows[y].GetTiles()), "tile"), width), help)
	}
	return len(s.findings) == 0
}

func (s *survey) checkTiles() bool {
	s.grid = s.design.newGrid(int(s.level.GetSize().GetWidth()), int(s.level.GetSize().GetHeight()), 0)
	tiles := len(s.design.palette())
	help := fmt.Sprintf("use a place in the palette, from 0 to %d", tiles-1)
	var more []cell
	whole := true
	for y, row := range s.level.GetTiles() {
		for x, t := range row.GetTiles() {
			c := at(x, y)
			if t >= 0 && int(t) < tiles {
				s.grid.tiles[s.grid.index(c)] = tile(t)
				continue
			}
			switch whole = false; {
			case !s.sound(tilePath(c)...):
			case len(s.findings) < mostBadTiles:
				s.report(ruleTileRange, tilePath(c), fmt.Sprintf("the tile at %s is %d, which is not in the palette", c, t), help, c)
			default:
				more = append(more, c)
			}
		}
	}
	if len(more) > 0 {
		s.report(ruleTileRange, tilePath(more[0]), fmt.Sprintf("the same goes for %s more, from %s on", words.Count(len(more), "tile"), more[0]), help, more[0])
	}
	return whole
}

func tilePath(c cell) []any { return path("tiles", c.Y, "tiles", c.X) }

func (s *survey) checkHints(place int) {
	hinted := len(s.findings)
	if size := s.design.GetLevelHints().GetSize(); int(size.GetWidth()) != s.grid.width || int(size.GetHeight()) != s.grid.height {
		rule := ruleSizeHint
		if s.level.GetSource() != nil {
			rule = warnSizeHint
		}
		s.report(rule, path("size"), fmt.Sprintf("it is %d × %d, and the design's size is %d × %d", s.grid.width, s.grid.height, size.GetWidth(), size.GetHeight()),
			"resize the level, or change levelHints.size")
	}
	if want := s.design.Theme(place); place < len(s.design.GetLevelHints().GetThemes()) && want != s.level.GetTheme() && s.sound("theme") {
		s.report(warnTheme, path("theme"), fmt.Sprintf("its theme is %q, and the design has %q in its place", s.level.GetTheme(), want), "change one of the two, or reorder the levels")
	}
	for i := range s.findings[hinted:] {
		s.findings[hinted+i].hinted = true
	}
}

func (s *survey) checkRing() {
	g := s.grid
	if len(s.design.Impassable()) > 0 {
		s.reportGaps(ruleBorder, "the border", at(0, 0), at(1, 0), g.width)
		if g.height > 1 {
			s.reportGaps(ruleBorder, "the border", at(0, g.height-1), at(1, 0), g.width)
		}
		s.reportGaps(ruleBorder, "the border", at(0, 1), at(0, 1), g.height-2)
		if g.width > 1 {
			s.reportGaps(ruleBorder, "the border", at(g.width-1, 1), at(0, 1), g.height-2)
		}
	}
	if s.design.Platformer() {
		s.reportGaps(ruleFloor, "the floor", at(0, g.height-1), at(1, 0), g.width)
	}
}

// reportGaps gives one finding for each run of open cells along a line.
func (s *survey) reportGaps(rule *engine.Check, line string, start, step cell, length int) {
	var gap []cell
	for i := 0; i <= length; i++ {
		if c := shift(start, i*step.X, i*step.Y); i < length && s.grid.open(c) {
			gap = append(gap, c)
			continue
		}
		if len(gap) == 1 {
			s.report(rule, tilePath(gap[0]), fmt.Sprintf("%s is open at %s", line, gap[0]), "put an impassable tile there", gap...)
		} else if len(gap) > 1 {
			s.report(rule, tilePath(gap[0]), fmt.Sprintf("%s is open from %s to %s", line, gap[0], gap[len(gap)-1]), "put impassable tiles there", gap...)
		}
		gap = nil
	}
}

func (s *survey) checkPlatforms() {
	if n := len(s.grid.platforms()); n < minPlatforms || n > maxPlatforms {
		s.report(warnPlatforms, path("tiles"), "it has "+words.Count(n, "floating platform"),
			fmt.Sprintf("have %d to %d that are two tiles wide or more; a ledge that joins the border does not count", minPlatforms, maxPlatforms))
	}
}

func (s *survey) checkGoal() {
	switch goal := s.level.GetGoal(); {
	case !s.sound("goal") || goal != nil && (!s.sound("goal", "x") || !s.sound("goal", "y")):
	case goal == nil:
		s.report(warnGoalMissing, path("goal"), "it has no goal", `add "goal": {"kind": "tile", "x": …, "y": …} or {"kind": "entity", "entityId": …}`)
	case goal.GetKind() == contentv1.LevelGoalKind_LEVEL_GOAL_KIND_ENTITY:
		if s.sound("spawns") && !slices.ContainsFunc(s.level.GetSpawns(), func(sp *contentv1.Spawn) bool { return sp.GetEntity() == goal.GetEntityId() }) {
			s.report(ruleGoal, path("goal", "entity_id"), fmt.Sprintf("its goal is %q, which is not among its spawns", goal.GetEntityId()), "spawn that entity, or name one that is spawned")
		}
	case goal.X == nil || goal.Y == nil:
		s.report(ruleGoal, path("goal"), "its goal is a tile, but names no cell", `give it both "x" and "y"`)
	default:
		s.checkGoalCell(at(int(goal.GetX()), int(goal.GetY())))
	}
}

func (s *survey) checkGoalCell(c cell) {
	switch {
	case !s.grid.has(c):
		s.report(ruleGoal, path("goal"), fmt.Sprintf("the goal at %s is outside the level", c), s.boundsHelp(), c)
	case s.moves == nil:
	case s.grid.solid(c):
		s.report(ruleGoal, path("goal"), fmt.Sprintf("the goal at %s is inside %s, which is impassable", c, s.grid.name(c)), "move it, or clear the tile", c)
	case s.moves[s.grid.index(c)] == unreached:
		s.report(ruleGoal, path("goal"), fmt.Sprintf("the player cannot reach the goal at %s", c), s.reachHelp(), c)
	default:
		s.checkCorridor(path("goal"), "the goal", c)
	}
}

// checkCorridor is for a cell that the player can reach.
func (s *survey) checkCorridor(path []any, what string, c cell) {
	if s.wide != nil && !s.wide[s.grid.index(c)] {
		s.report(warnCorridor, path, fmt.Sprintf("every way to %s at %s is somewhere only one tile wide", what, c), "widen it to two tiles, all the way from the player", c)
	}
}

func (s *survey) boundsHelp() string {
	return fmt.Sprintf("keep x from 0 to %d, and y from 0 to %d", s.grid.width-1, s.grid.height-1)
}

func (s *survey) reachHelp() string {
	if s.design.Platformer() {
		return fmt.Sprintf("add a step or a ladder: a jump rises %s and goes %d sideways", words.Count(s.design.jumpHeight, "tile"), s.design.jumpWidth)
	}
	return "open a way to it; the player does not move diagonally"
}
