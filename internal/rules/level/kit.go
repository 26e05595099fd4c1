package level

import (
	"errors"
	"slices"

	"github.com/waystone-games/waystone/internal/rules/words"
)

// A kit gives the palette's tiles their parts in a generated level, going by the words of their
// ids. A part that no tile suits falls back on the floor or the wall, so two tiles are enough.
type kit struct {
	floor, trail, ladder, hazard  tile
	wall, growth, liquid, prop    tile
	ground, ledge                 tile
	decor                         []tile
	hasLadder, hasHazard, hasWall bool
}

const (
	hazardWords = "spike lava acid fire trap hazard poison thorn pit ember"
	trailWords  = "path road trail street dirt carpet cobble plank"
	// Tiles that do something in a game, which would be a lie if they were strewn about.
	deviceWords = "door exit goal portal stair switch gate chest bridge flag checkpoint"
	growthWords = "tree bush hedge forest cactus reed"
	liquidWords = "water lava pond river sea lake ice pool acid chasm"
	propWords   = "prop crate barrel box pillar column statue rock boulder asteroid"
	wallWords   = "wall stone brick rock cliff"
	groundWords = "ground grass dirt earth floor"
	ledgeWords  = "platform ledge brick wood plank girder beam cloud"
)

func (d *Design) newKit() (kit, error) {
	var open, solid []tile
	for i := range d.palette() {
		if d.passable[i] {
			open = append(open, tile(i))
		} else {
			solid = append(solid, tile(i))
		}
	}
	switch {
	case len(open) == 0:
		return kit{}, errors.New("the palette has no passable tile, so there is nowhere to stand")
	case len(solid) == 0 && d.Platformer():
		return kit{}, errors.New("the palette has no impassable tile, and a platformer needs one for its floor")
	}
	named := func(list string) func(tile) bool {
		return func(t tile) bool { return words.Mentions(d.palette()[t].GetId(), list) }
	}
	first := func(among []tile, match func(tile) bool, otherwise tile) tile {
		if i := slices.IndexFunc(among, match); i >= 0 {
			return among[i]
		}
		return otherwise
	}
	climbable := func(t tile) bool { return d.climbable[t] }
	plain := func(t tile) bool { return !climbable(t) && !named(hazardWords)(t) && !named(deviceWords)(t) }

	k := kit{floor: first(open, plain, open[0]), hasWall: len(solid) > 0}
	others := slices.DeleteFunc(open, func(t tile) bool { return t == k.floor })
	k.trail, k.ladder, k.hazard = first(others, named(trailWords), k.floor), first(others, climbable, k.floor), first(others, named(hazardWords), k.floor)
	k.hasLadder, k.hasHazard = k.ladder != k.floor, k.hazard != k.floor
	if !k.hasWall {
		solid = slices.Clone(others) // They mark a pattern, and block nothing.
	}
	k.decor = slices.DeleteFunc(others, func(t tile) bool { return t == k.trail || !plain(t) })
	k.wall = first(solid, named(wallWords), first(solid, func(t tile) bool { return !named(liquidWords)(t) }, solid[0]))
	k.growth, k.liquid = first(solid, named(growthWords), k.wall), first(solid, named(liquidWords), k.wall)
	k.ground = first(solid, named(groundWords), k.wall)
	spare := func(list string) tile {
		return first(solid, func(t tile) bool { return t != k.wall && named(list)(t) }, k.wall)
	}
	k.prop, k.ledge = spare(propWords), spare(ledgeWords)
	return k, nil
}
