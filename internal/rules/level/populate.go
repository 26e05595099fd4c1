package level

import (
	"cmp"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
)

// safeSteps is how near to the player no enemy starts.
const safeSteps = 3

// A cast puts a design's entities into a layout.
type cast struct {
	*builder
	level *contentv1.Level
	moves []int32
	// free has the reachable cells in a random order, those with good footing first, and taken those in use.
	free, taken []cell
}

// populate finishes a level, and reports whether the layout has room for it.
func (b *builder) populate(l *contentv1.Level, place int) bool {
	c := &cast{builder: b, level: l, moves: b.distances(b.start)}
	c.findRoom()
	goal, ok := c.findGoal()
	if !ok {
		return false
	}
	c.spawn(b.ids(player)[0], b.start, goal)
	l.Goal = &contentv1.LevelGoal{Kind: contentv1.LevelGoalKind_LEVEL_GOAL_KIND_TILE, X: new(int32(goal.X)), Y: new(int32(goal.Y))}
	c.take(goal)

	enemies, foes := b.ids(enemy), 0
	if bosses := b.ids(boss); len(enemies) == 0 {
		enemies = bosses
	} else if len(bosses) > 0 && c.placeBoss(bosses[place%len(bosses)], goal) {
		foes++
	}
	wanted := min(minEnemies+b.width*b.height/200+b.between(0, 1), maxEnemies)
	addEnemies := func(most int) {
		for ; len(enemies) > 0 && foes < most; foes++ {
			c.place(enemies[(place+foes)%len(enemies)], c.safe, func(at cell) bool { return c.far(at) > c.far(goal)/4 })
		}
	}
	addEnemies(minEnemies)
	for _, id := range b.ids(npc) {
		c.place(id, anywhere, func(at cell) bool { return c.far(at) > 1 && c.far(at) < c.far(goal)*2/3 && b.crampedness(at) == 0 })
	}
	if pickups := b.ids(pickup); len(pickups) > 0 {
		for i := range max(len(pickups), 2+b.width*b.height/250) {
			c.place(pickups[i%len(pickups)], anywhere, func(at cell) bool { return slices.Contains(b.nooks, at) })
		}
	}
	addEnemies(wanted)
	if b.style != halls && b.style != town && b.style != arena && !b.Platformer() {
		b.layTrail(c.moves, goal)
	}
	l.Tiles = b.rows()
	return true
}

func anywhere(cell) bool { return true }

func (c *cast) far(at cell) int { return int(c.moves[c.index(at)]) }

func (c *cast) safe(at cell) bool { return apart(at, c.start) > safeSteps }

// footing reports whether a cell is a good one to stand in.
func (c *cast) footing(at cell) bool {
	t := c.tiles[c.index(at)]
	return (!c.hasHazard || t != c.hazard) && (!c.Platformer() || c.solid(shift(at, 0, 1)))
}

func (c *cast) findRoom() {
	var poor []cell
	for at := range c.interior().cells() {
		switch {
		case c.far(at) == unreached:
		case c.footing(at):
			c.free = append(c.free, at)
			last := len(c.free) - 1
			other := c.between(0, last)
			c.free[last], c.free[other] = c.free[other], c.free[last]
		default:
			poor = append(poor, at)
		}
	}
	c.free = append(c.free, poor...)
}

// findGoal wants it far away: in a nook if one is nearly the farthest, and not against a wall.
func (c *cast) findGoal() (goal cell, ok bool) {
	farthest := int(slices.Max(c.moves))
	choices := slices.DeleteFunc(slices.Clone(c.free), func(at cell) bool { return 2*c.far(at) < farthest || !c.footing(at) || at.Y > c.summit })
	if len(choices) == 0 {
		return goal, false
	}
	appeal := func(at cell) int {
		if c.Platformer() && slices.Contains(c.nooks, at) {
			return c.far(at) + farthest/6
		}
		return c.far(at) - c.crampedness(at)
	}
	return slices.MaxFunc(choices, func(p, q cell) int { return cmp.Compare(appeal(p), appeal(q)) }), true
}

// placeBoss makes it the goal, or has it guard the way there.
func (c *cast) placeBoss(id string, goal cell) bool {
	if !c.safe(goal) || c.oneIn(2) {
		return c.place(id, c.safe, func(at cell) bool { return apart(at, goal) <= 4 && c.far(at) < c.far(goal)-1 })
	}
	c.spawn(id, goal, c.start)
	c.level.Goal = &contentv1.LevelGoal{Kind: contentv1.LevelGoalKind_LEVEL_GOAL_KIND_ENTITY, EntityId: id}
	return true
}

// place spawns an entity in a cell that it must have, and would rather have, away from the others.
// It reports whether there was room.
func (c *cast) place(id string, must, rather func(cell) bool) bool {
	for _, wish := range []func(cell) bool{func(at cell) bool { return rather(at) && c.footing(at) }, c.footing, anywhere} {
		var few []cell
		for _, at := range c.free {
			if must(at) && wish(at) {
				if few = append(few, at); len(few) == 8 {
					break
				}
			}
		}
		if len(few) > 0 {
			c.spawn(id, loneliest(few, c.taken), c.start)
			return true
		}
	}
	return false
}

func (c *cast) take(at cell) {
	c.free, c.taken = slices.DeleteFunc(c.free, func(other cell) bool { return other == at }), append(c.taken, at)
}

// spawn turns what is alive towards a cell.
func (c *cast) spawn(id string, at, towards cell) {
	s := &contentv1.Spawn{Entity: id, X: int32(at.X), Y: int32(at.Y)}
	dx, dy := towards.X-at.X, towards.Y-at.Y
	switch upright := !c.Platformer() && dy*dy > dx*dx; {
	case c.kinds[id] == pickup:
	case upright && dy < 0:
		s.Facing = contentv1.Facing_FACING_UP
	case upright:
		s.Facing = contentv1.Facing_FACING_DOWN
	case dx < 0:
		s.Facing = contentv1.Facing_FACING_LEFT
	default:
		s.Facing = contentv1.Facing_FACING_RIGHT
	}
	c.level.Spawns = append(c.level.Spawns, s)
	c.take(at)
}
