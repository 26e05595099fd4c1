package level

import (
	"fmt"
	"testing"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
)

// plainMoves searches every state by the letter of the rules, with no short cut.
func plainMoves(g *grid, from cell) map[cell]int {
	type state struct {
		cell
		up, side int
	}
	moves, seen := map[cell]int{}, map[state]int{{cell: from}: 0}
	for queue := []state{{cell: from}}; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		if _, known := moves[s.cell]; !known {
			moves[s.cell] = seen[s]
		}
		up, side, upAfterSide := s.up, s.side, s.up
		if g.Climbable(int(g.tiles[g.index(s.cell)])) || g.solid(shift(s.cell, 0, 1)) {
			up, side, upAfterSide = g.jumpHeight, g.jumpWidth, 0
		}
		for _, next := range []state{
			{shift(s.cell, 0, -1), up - 1, side}, {shift(s.cell, 0, 1), 0, side},
			{shift(s.cell, -1, 0), upAfterSide, side - 1}, {shift(s.cell, 1, 0), upAfterSide, side - 1},
		} {
			if !g.Platformer() {
				next = state{cell: next.cell}
			}
			if _, known := seen[next]; !known && g.open(next.cell) && next.up >= 0 && next.side >= 0 {
				seen[next], queue = seen[s]+1, append(queue, next)
			}
		}
	}
	return moves
}

func noise(d *Design, rng *dice.Stream, width, height int) *grid {
	g := d.newGrid(width, height, 0)
	for i := 1; i < len(g.tiles); i++ {
		g.tiles[i] = []tile{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2}[rng.Pick(16)]
	}
	return g
}

func TestDistancesAgreeWithAPlainSearch(t *testing.T) {
	t.Parallel()
	for seed := range uint64(400) {
		rng := dice.New(seed, "reach")
		gdd := testDesign([]string{"platformer", "platformer", "puzzle"}[seed%3], 8, 8, "AIR #WALL LADDER")
		gdd.LevelHints.JumpHeight, gdd.LevelHints.JumpWidth = int32(rng.Between(1, 6)), int32(rng.Between(1, 6))
		g := noise(NewDesign(gdd), rng, int(rng.Between(1, 24)), int(rng.Between(1, 24)))
		want := plainMoves(g, at(0, 0))
		for i, got := range g.distances(at(0, 0)) {
			if moves, reached := want[g.cell(i)]; reached != (got != unreached) || (reached && moves != int(got)) {
				t.Fatalf("seed %d: %v is %d moves away, want %d (reached: %t)", seed, g.cell(i), got, moves, reached)
			}
		}
	}
}

func TestBlocksThatShareOnlyACornerDoNotConnect(t *testing.T) {
	t.Parallel()
	d := NewDesign(testDesign("puzzle", 8, 8, "FLOOR #WALL"))
	l := &contentv1.Level{
		Size: &contentv1.LevelSize{Width: 5, Height: 3}, Spawns: []*contentv1.Spawn{{Entity: "PLAYER_0"}},
		Tiles: []*contentv1.TileRow{{Tiles: []int32{0, 0, 1, 1, 0}}, {Tiles: []int32{0, 0, 0, 1, 0}}, {Tiles: []int32{1, 0, 0, 1, 0}}},
	}
	if rows, count := d.Reach(l); fmt.Sprint(rows, count) != "[++... ++-.. .--..] 7" {
		t.Errorf("the reach is %v, of %d cells", rows, count)
	}
}

// BenchmarkValidate applies every rule to a decoded level of random tiles.
func BenchmarkValidate(b *testing.B) {
	for _, genre := range []string{"puzzle", "platformer"} {
		for _, side := range []int{64, 128, 256, 512} {
			b.Run(fmt.Sprint(genre, "/", side), func(b *testing.B) {
				d := NewDesign(testDesign(genre, 8, 8, "AIR #WALL LADDER"))
				g := noise(d, dice.New(1, "tiles"), side, side)
				g.tiles[g.index(at(side/2, side/2))] = 2
				l := &contentv1.Level{
					Size: &contentv1.LevelSize{Width: int32(side), Height: int32(side)}, Tiles: g.rows(),
					Spawns: []*contentv1.Spawn{{Entity: "PLAYER_0", X: int32(side / 2), Y: int32(side / 2)}},
				}
				if _, count := d.Reach(l); count < side*side/2 {
					b.Fatalf("only %d cells are searched", count)
				}
				for b.Loop() {
					d.survey(l, 0, allSound)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*side*side), "ns/cell")
			})
		}
	}
}
