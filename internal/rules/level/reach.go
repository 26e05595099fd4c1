package level

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
)

// unreached is the distance of a cell that no way leads to.
const unreached = -1

// distances returns the fewest moves from an open cell to each cell, by the genre's rules.
func (g *grid) distances(from cell) []int32 {
	if g.Platformer() {
		return g.jump(from)
	}
	return g.walk(from)
}

func (g *grid) walk(from cell) []int32 {
	moves := slices.Repeat([]int32{unreached}, len(g.tiles))
	moves[g.index(from)] = 0
	for queue := append(make([]cell, 0, len(g.tiles)), from); len(queue) > 0; queue = queue[1:] {
		for _, next := range beside(queue[0]) {
			if g.open(next) && moves[g.index(next)] == unreached {
				moves[g.index(next)], queue = moves[g.index(queue[0])]+1, append(queue, next)
			}
		}
	}
	return moves
}

// resting reports whether being in a cell refills a jump.
func (g *grid) resting(c cell) bool {
	return g.climbable[g.tiles[g.index(c)]] || g.solid(shift(c, 0, 1))
}

// jump searches over a cell and what is left of the jump, upwards and sideways. More of either never
// hurts, so it passes over a state if the cell was reached with as much of both.
func (g *grid) jump(from cell) []int32 {
	type state struct{ x, y, up, side int16 }
	moves, heights := slices.Repeat([]int32{unreached}, len(g.tiles)), g.jumpHeight+1
	// best has, for a cell and a height, one more than the most side that has come with at least that height.
	best := make([]uint8, len(g.tiles)*heights)
	var frontier, next []state
	var move int32
	enter := func(c cell, up, side int) {
		if up < 0 || side < 0 || !g.open(c) {
			return
		}
		if g.resting(c) {
			up, side = g.jumpHeight, g.jumpWidth
		}
		i := g.index(c)
		known := best[i*heights:][:up+1]
		if int(known[up]) > side {
			return
		}
		for height := range known {
			known[height] = max(known[height], uint8(side+1))
		}
		if next = append(next, state{int16(c.X), int16(c.Y), int16(up), int16(side)}); moves[i] == unreached {
			moves[i] = move
		}
	}
	for enter(from, 0, 0); len(next) > 0; {
		frontier, next, move = next, frontier[:0], move+1
		for _, s := range frontier {
			c, up, side := at(int(s.x), int(s.y)), int(s.up), int(s.side)
			enter(shift(c, 0, -1), up-1, side)
			enter(shift(c, 0, 1), 0, side)
			if g.resting(c) {
				up = 0
			}
			enter(shift(c, -1, 0), up, side-1)
			enter(shift(c, 1, 0), up, side-1)
		}
	}
	return moves
}

// A body is two cells by two, and stands at its top left one.
func body(c cell) [4]cell { return [4]cell{c, shift(c, 1, 0), shift(c, 0, 1), shift(c, 1, 1)} }

func (g *grid) fitsBody(c cell) bool {
	return g.open(c) && g.open(shift(c, 1, 0)) && g.open(shift(c, 0, 1)) && g.open(shift(c, 1, 1))
}

// covered marks the cells under a body that stands in any of the places.
func (g *grid) covered(places []cell) []bool {
	marks := make([]bool, len(g.tiles))
	for _, place := range places {
		for _, c := range body(place) {
			marks[g.index(c)] = true
		}
	}
	return marks
}

// wide marks the cells that a body can slide over, starting on any block that holds a cell.
func (g *grid) wide(from cell) []bool {
	starts := body(shift(from, -1, -1))
	return g.covered(g.flood(make([]bool, len(g.tiles)), g.fitsBody, starts[:]...))
}

// Reach draws what the player can get to: a string for each row, with "." for a cell out of reach,
// "+" for one within it, and "-" for one of a top-down level that only a narrow way leads to. It
// also counts the cells within reach. It returns nil for a level with bad tiles, or no valid player.
func (d *Design) Reach(l *contentv1.Level) (rows []string, count int) {
	s := d.survey(l, 0, allSound)
	if s.moves == nil {
		return nil, 0
	}
	marks := slices.Repeat([]byte{'.'}, len(s.moves))
	for i, moves := range s.moves {
		if moves == unreached {
			continue
		}
		if marks[i], count = '+', count+1; s.wide != nil && !s.wide[i] {
			marks[i] = '-'
		}
	}
	for row := range slices.Chunk(marks, s.grid.width) {
		rows = append(rows, string(row))
	}
	return rows, count
}
