package level

import (
	"fmt"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// placed is a spawn inside the level.
type placed struct {
	cell
	path   []any
	entity string
	kind   contentv1.EntityKind
}

func (s *survey) checkSpawns() {
	var players []int
	enemies, known := 0, s.sound("spawns") || len(s.level.GetSpawns()) > 0
	for i, spawn := range s.level.GetSpawns() {
		known = s.place(i, spawn) && known
		switch s.design.kinds[spawn.GetEntity()] {
		case player:
			players = append(players, i)
		case enemy, boss:
			enemies++
		default:
		}
	}
	s.checkPlayers(players, known)
	if known && (enemies < minEnemies || enemies > maxEnemies) {
		s.report(warnEnemyCount, path("spawns"), fmt.Sprintf("it has %s of an enemy or a boss", words.Count(enemies, "spawn")), fmt.Sprintf("have %d to %d", minEnemies, maxEnemies))
	}
	s.checkOverlaps()
	if len(players) == 1 {
		s.checkReach()
	}
}

// place reports whether the spawn's entity could be read.
func (s *survey) place(i int, spawn *contentv1.Spawn) bool {
	kind, listed := s.design.kinds[spawn.GetEntity()]
	p := placed{at(int(spawn.GetX()), int(spawn.GetY())), path("spawns", i), spawn.GetEntity(), kind}
	named, located := s.sound("spawns", i, "entity"), s.sound("spawns", i, "x") && s.sound("spawns", i, "y")
	if named && !listed {
		which, cells := "a spawn", []cell(nil)
		if located {
			which, cells = fmt.Sprint("the spawn at ", p.cell), []cell{p.cell}
		}
		s.report(ruleSpawnRef, path("spawns", i, "entity"), fmt.Sprintf("%s is of %q, which the design lacks", which, p.entity), "name one of the design's entities, or add it there", cells...)
	}
	switch {
	case !located:
	case !s.grid.has(p.cell):
		s.report(ruleSpawnBounds, p.path, fmt.Sprintf("%s at %s is outside the level", p.entity, p.cell), s.boundsHelp(), p.cell)
	default:
		if s.placed = append(s.placed, p); s.grid.solid(p.cell) {
			s.report(ruleSpawnBlocked, p.path, fmt.Sprintf("%s at %s is inside %s, which is impassable", p.entity, p.cell, s.grid.name(p.cell)), "move it, or clear the tile", p.cell)
		}
	}
	return named
}

func (s *survey) checkPlayers(players []int, known bool) {
	if len(players) == 0 && known {
		s.report(rulePlayerCount, path("spawns"), "it has no spawn of the player", "add one")
	}
	if len(players) > 1 {
		var cells []cell
		for _, i := range players {
			cells = append(cells, at(int(s.level.GetSpawns()[i].GetX()), int(s.level.GetSpawns()[i].GetY())))
		}
		s.report(rulePlayerCount, path("spawns", players[1]), fmt.Sprintf("it has %d spawns of the player, the first two at %s and %s", len(players), cells[0], cells[1]), "keep one", cells...)
	}
	for _, p := range s.placed {
		if p.kind == player && s.design.Platformer() && !s.grid.solid(shift(p.cell, 0, 1)) {
			s.report(rulePlayerFloor, p.path, fmt.Sprintf("the player at %s has nothing to stand on", p.cell), "move the spawn to just above an impassable tile", p.cell)
		}
	}
}

func (s *survey) checkOverlaps() {
	// A cell's holder is its first spawn, or the player.
	holders := make(map[cell]placed, len(s.placed))
	for _, p := range s.placed {
		holder, taken := holders[p.cell]
		if !taken || p.kind == player {
			holders[p.cell] = p
		}
		if !taken {
			continue
		}
		rule := warnSpawnOverlap
		if p.kind == player || holder.kind == player {
			rule = ruleSpawnOverlap
		}
		s.report(rule, p.path, fmt.Sprintf("%s shares the cell %s with %s", p.entity, p.cell, holder.entity), "move one of them", p.cell)
	}
}

func (s *survey) checkReach() {
	i := slices.IndexFunc(s.placed, func(p placed) bool { return p.kind == player })
	if i < 0 || s.grid.solid(s.placed[i].cell) {
		return
	}
	if s.moves = s.grid.distances(s.placed[i].cell); !s.design.Platformer() {
		s.wide = s.grid.wide(s.placed[i].cell)
	}
	reached := func(p placed) bool { return s.moves[s.grid.index(p.cell)] != unreached }
	isGoal := func(p placed) bool {
		return s.level.GetGoal().GetKind() == contentv1.LevelGoalKind_LEVEL_GOAL_KIND_ENTITY && p.entity == s.level.GetGoal().GetEntityId()
	}
	winnable := slices.ContainsFunc(s.placed, func(p placed) bool { return isGoal(p) && reached(p) })
	for _, p := range s.placed {
		switch {
		case s.grid.solid(p.cell):
		case reached(p):
			s.checkCorridor(p.path, p.entity, p.cell)
		case isGoal(p) && !winnable:
			s.report(ruleUnreachable, p.path, fmt.Sprintf("the player cannot reach %s at %s, which is the goal", p.entity, p.cell), s.reachHelp(), p.cell)
		default:
			s.report(warnUnreachable, p.path, fmt.Sprintf("the player cannot reach %s at %s", p.entity, p.cell), s.reachHelp(), p.cell)
		}
	}
}
