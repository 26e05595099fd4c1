package level

import (
	"cmp"
	"slices"
)

func (b *builder) layOutTopDown(try int) bool {
	switch {
	case try == allTries-1:
		b.border(b.wall)
	case try >= boldTries || b.style == arena || !b.hasWall || min(b.width, b.height) < 10:
		b.layOutArena()
	case b.style == halls:
		b.layOutHalls()
	case b.style == town:
		b.layOutTown()
	case b.style == caves:
		b.layOutCaves()
	default:
		b.layOutWilds()
	}
	room := b.closeNarrows()
	if inside := b.interior(); 5*len(room) < 2*inside.w*inside.h {
		return false
	}
	corner := at(anyOf(b, 2, b.width-3), anyOf(b, 2, b.height-3))
	remoteness := func(c cell) int { return apart(c, corner) + b.crampedness(c) }
	b.start = slices.MinFunc(room, func(p, q cell) int { return cmp.Compare(remoteness(p), remoteness(q)) })
	return true
}

// crampedness is how many steps out of its way a spawn would go to avoid standing against a wall.
func (b *builder) crampedness(c cell) int {
	if b.Platformer() || around(c, 1).all(b.open) {
		return 0
	}
	return 4
}

// closeNarrows fills in all that a body two tiles wide could not reach, and returns what is left.
func (b *builder) closeNarrows() (room []cell) {
	var largest []cell
	for _, places := range b.groups(b.fitsBody) {
		if len(places) > len(largest) {
			largest = places
		}
	}
	covered := b.covered(largest)
	for c := range b.interior().cells() {
		switch sides := beside(c); {
		case covered[b.index(c)]:
			room = append(room, c)
		case b.open(c):
			b.paint(c, b.wall)
			if i := slices.IndexFunc(sides[:], b.solid); i >= 0 {
				b.paint(c, b.tiles[b.index(sides[i])])
			}
		}
	}
	return room
}

// standsFree reports whether there would be a wide way all round an obstacle.
func (b *builder) standsFree(r rect) bool { return r.inset(-2).all(b.open) }

func (b *builder) anyCover(within rect, longest int) rect {
	c := b.anywhereIn(within)
	if r := (rect{c.X, c.Y, b.between(1, longest), b.between(1, min(2, longest))}); b.oneIn(2) {
		return r
	}
	return rect{c.X, c.Y, b.between(1, min(2, longest)), b.between(1, longest)}
}

// scatterCover tries one obstacle for each few cells, and keeps those that stand free.
func (b *builder) scatterCover(cellsEach int, t tile) {
	for range b.width * b.height / cellsEach {
		if r := b.anyCover(b.interior().inset(2), 1); b.standsFree(r) {
			b.fill(r, t)
		}
	}
}

// sprinkle puts patches of the palette's spare floors on the bare one.
func (b *builder) sprinkle(cellsEach int) {
	if len(b.decor) == 0 {
		return
	}
	for _, centre := range b.spread(b.interior(), 1+b.width*b.height/cellsEach) {
		t := anyOf(b, b.decor...)
		for _, c := range b.blob(centre, b.between(1, 2), 1) {
			if b.bare(c) && !b.oneIn(3) {
				b.paint(c, t)
			}
		}
	}
}

// layTrail wears a path along a shortest way from the start to a cell, keeping clear of walls where it can.
func (b *builder) layTrail(moves []int32, to cell) {
	for c := to; ; {
		if b.bare(c) {
			b.paint(c, b.trail)
		}
		if c == b.start {
			return
		}
		var nearer []cell
		for _, next := range beside(c) {
			if b.open(next) && moves[b.index(next)] == moves[b.index(c)]-1 {
				nearer = append(nearer, next)
			}
		}
		if c = anyOf(b, nearer...); b.crampedness(c) > 0 {
			c = slices.MinFunc(nearer, func(p, q cell) int { return b.crampedness(p) - b.crampedness(q) })
		}
	}
}

// layOutArena is fair to both sides: it looks the same upside down.
func (b *builder) layOutArena() {
	inside := b.interior()
	twice := func(r rect, t tile) {
		b.fill(r, t)
		b.fill(rect{b.width - r.x - r.w, b.height - r.y - r.h, r.w, r.h}, t)
	}
	if b.hasWall {
		b.border(b.wall)
		for _, x := range []int{1, b.width - 2} {
			wide, high := b.between(0, inside.w/5), b.between(0, inside.h/5)
			for y := range high {
				reach := max(wide-y*wide/high, 1)
				twice(rect{x - reach + 1, 1 + y, 2*reach - 1, 1}, b.wall)
			}
		}
	}
	for range 12 + b.width*b.height/16 {
		r := b.anyCover(inside.inset(2), 2+min(b.width, b.height)/8)
		if r.inset(-2-min(b.width, b.height)/20).all(b.bare) && r.x+r.w <= b.width/2-1 {
			twice(r, anyOf(b, b.wall, b.prop))
		}
	}
	for range 2 { // But for a thing or two left lying about.
		if r := b.anyCover(inside.inset(2), 1); b.standsFree(r) {
			b.fill(r, b.prop)
		}
	}
	b.sprinkle(120)
}
