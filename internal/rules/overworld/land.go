package overworld

import (
	"unicode/utf8"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
)

const maxSide = 256

type point struct{ x, y int32 }

func (p point) plus(q point) point { return point{p.x + q.x, p.y + q.y} }

// compass lists the headings in the order in which a path prefers them.
var compass = [...]struct {
	letter byte
	word   string
	step   point
}{{'N', "north", point{0, -1}}, {'S', "south", point{0, 1}}, {'E', "east", point{1, 0}}, {'W', "west", point{-1, 0}}}

type terrain struct {
	*contentv1.Terrain
	encounters chance
}

type cell struct {
	// terrain is nil only in a flawed pack.
	terrain  *terrain
	zone     *zone
	building *building
}

func (c *cell) walkable() bool { return c != nil && c.terrain != nil && c.terrain.GetWalkable() }

// land is the map, with what stands on each cell.
type land struct {
	width, height int32
	cells         []cell
	spawn         point
	// fromSpawn says which cells a hero can ever stand on.
	fromSpawn distances
}

// at returns nil for a point off the map.
func (l *land) at(p point) *cell {
	if p.x < 0 || p.y < 0 || p.x >= l.width || p.y >= l.height {
		return nil
	}
	return &l.cells[l.index(p)]
}

func (l *land) index(p point) int32 { return p.y*l.width + p.x }

func (l *land) reachable(p point) bool { return l.at(p) != nil && l.fromSpawn[l.index(p)] != unreached }

// legend returns the terrain of each character that the rows may use.
func (g *game) legend() map[rune]*terrain {
	byKey := map[string]*terrain{}
	for _, t := range g.source.GetTerrain().GetTerrain() {
		byKey[t.GetKey()] = &terrain{t, chanceOf(t.GetEncounterRate())}
	}
	legend := map[rune]*terrain{}
	for symbol, key := range g.source.GetWorld().GetLegend() {
		if r, size := utf8.DecodeRuneInString(symbol); size > 0 && size == len(symbol) {
			legend[r] = byKey[key]
		}
	}
	return legend
}

func (g *game) compileLand() land {
	world := g.source.GetWorld()
	l := land{width: min(max(world.GetWidth(), 0), maxSide), height: min(max(world.GetHeight(), 0), maxSide)}
	l.cells, l.spawn = make([]cell, l.width*l.height), point{world.GetSpawn().GetX(), world.GetSpawn().GetY()}
	legend := g.legend()
	for y, row := range world.GetTerrainRows() {
		for x, symbol := range []rune(row) {
			if c := l.at(point{int32(x), int32(y)}); c != nil {
				c.terrain = legend[symbol]
			}
		}
	}
	for _, placed := range world.GetLocations() {
		if c := l.at(doorOf(placed)); c != nil {
			c.building = g.buildings[placed.GetKey()]
		}
	}
	for _, z := range g.zones {
		l.eachIn(z.GetRect(), func(_ point, c *cell) { c.zone = z })
	}
	l.fromSpawn = l.distancesTo(l.spawn)
	return l
}

func doorOf(placed *contentv1.Placement) point { return point{placed.GetX(), placed.GetY()} }

// eachIn visits the part of a rectangle that is on the map, in reading order.
func (l *land) eachIn(rect *contentv1.Rect, visit func(point, *cell)) {
	for y := max(rect.GetY0(), 0); y <= min(rect.GetY1(), l.height-1); y++ {
		for x := max(rect.GetX0(), 0); x <= min(rect.GetX1(), l.width-1); x++ {
			visit(point{x, y}, l.at(point{x, y}))
		}
	}
}

// distances holds the steps from each cell to one place. Doors count as open.
type distances []int32

const unreached = -1

func (l *land) distancesTo(goal point) distances {
	d := make(distances, len(l.cells))
	for i := range d {
		d[i] = unreached
	}
	if !l.at(goal).walkable() {
		return d
	}
	d[l.index(goal)] = 0
	for queue := []point{goal}; len(queue) > 0; queue = queue[1:] {
		for _, heading := range compass {
			if next := queue[0].plus(heading.step); l.at(next).walkable() && d[l.index(next)] == unreached {
				d[l.index(next)] = d[l.index(queue[0])] + 1
				queue = append(queue, next)
			}
		}
	}
	return d
}
