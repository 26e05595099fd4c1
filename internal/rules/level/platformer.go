package level

import "slices"

// A storey is one run across a platformer. A tall level has several, which go back and forth.
type storey struct {
	// base is the row of its floor, and top its highest open row.
	base, top int
	leftward  bool
	// The run begins after a hole that the climb from below comes through, and ends where its own climb begins.
	hole, end int
}

// A relief is what a style's ground is like.
type relief struct {
	// storey is the height of one. A stretch of ground is from short to long, and at most step above the last.
	storey, short, long, step int
	// mountain makes the topmost ground rise to the goal.
	mountain, stalactites bool
}

var reliefs = [...]relief{
	halls: {storey: 9, short: 3, long: 6, step: 2},
	caves: {storey: 10, short: 1, long: 3, step: 1, stalactites: true},
	wilds: {storey: 12, short: 2, long: 4, step: 1, mountain: true},
	shore: {storey: 12, short: 3, long: 5, step: 2, mountain: true},
	town:  {storey: 11, short: 3, long: 4, step: 3},
	arena: {storey: 10, short: 4, long: 8, step: 1},
}

// rise is the highest jump that the generator asks for, however high the design lets one go.
func (b *builder) rise() int { return min(b.jumpHeight, 3) }

// column counts a storey's columns along its run, from 0.
func (b *builder) column(s storey, along int) int {
	if s.leftward {
		return b.width - 2 - along
	}
	return 1 + along
}

// span is some columns along a run, and some rows.
func (b *builder) span(s storey, along, length, y, rows int) rect {
	return rect{min(b.column(s, along), b.column(s, along+length-1)), y, length, rows}
}

func (b *builder) layOutPlatformer(try int) bool {
	b.border(b.wall)
	if try == allTries-1 {
		b.layOutSteps()
		return true
	}
	relief := reliefs[b.style]
	count := max(1, (b.height-1)/relief.storey)
	if try >= boldTries {
		relief, count = reliefs[caves], 1
	}
	if b.rise() == 1 { // Its platforms start from the brink of a drop, so it needs more of those.
		relief.short, relief.long, relief.mountain = 1, min(relief.long, 4), false
	}
	storeys, floating := make([]storey, count), 0
	for i := range storeys {
		storeys[i] = storey{base: (b.height - 1) * (count - i) / count, top: (b.height-1)*(count-i-1)/count + 1, leftward: i%2 == 1, end: b.width - 2}
	}
	for i := range storeys {
		if i < count-1 {
			floating += b.climb(&storeys[i], &storeys[i+1], maxPlatforms-minPlatforms-floating)
		}
		b.shapeGround(storeys[i], relief, i == count-1)
	}
	b.roundCorners()
	b.start, b.summit = b.landing(at(min(2, b.width/4), storeys[0].top+2)), storeys[count-1].base
	b.hangPlatforms(storeys, b.between(min(minPlatforms+b.width/12, maxPlatforms), min(minPlatforms+b.width/8, maxPlatforms))-floating)
	if !b.open(b.start) {
		return false
	}
	moves := b.distances(b.start)
	stoodOn := func(c cell) bool { return b.open(shift(c, 0, -1)) && moves[b.index(shift(c, 0, -1))] != unreached }
	return !slices.ContainsFunc(b.platforms(), func(platform []cell) bool { return !slices.ContainsFunc(platform, stoodOn) })
}

// layOutSteps fits the smallest level and the weakest jump: a block, and two platforms that touch at their corners.
func (b *builder) layOutSteps() {
	y := b.height - 2
	b.paint(at(1, y), b.ground)
	b.fill(rect{2, y - 1, 2, 1}, b.ledge)
	b.fill(rect{4, y - 2, 2, 1}, b.ledge)
	b.start = at(1, y-1)
}

// roundCorners arches the top of a level that has the height for it.
func (b *builder) roundCorners() {
	for _, side := range []storey{{}, {leftward: true}} {
		for y, reach := 1, b.between(1, b.width/4); y <= min(2, b.height-10) && reach > 0; y, reach = y+1, b.between(0, reach/2) {
			b.fill(b.span(side, 0, reach, y, 1), b.wall)
		}
	}
}

// landing returns where a fall from a cell ends.
func (b *builder) landing(c cell) cell {
	for b.open(shift(c, 0, 1)) {
		c.Y++
	}
	return c
}

// climb joins the end of a storey to the next by floating steps, a ladder or stairs. It returns how
// many floating platforms that took, of those that can be spared.
func (b *builder) climb(s, above *storey, spare int) (floating int) {
	length, height := b.width-2, s.base-above.base
	steps := (height - 1) / b.rise()
	tread, pitch, hole := 2, 2, 3
	switch {
	case steps <= spare && b.jumpWidth >= 3 && length >= 4*steps+8 && !b.oneIn(3):
		tread, pitch, hole, floating = 3, 4, 6, steps
	case b.hasLadder && !b.oneIn(3), b.hasLadder && length < 2*steps+8:
		s.end, above.hole = length-3, 1
		b.fill(b.span(*above, 0, length, above.base, 1), b.ground)
		b.fill(b.span(*s, length-1, 1, above.base, height), b.ladder)
		return 0
	case length < 2*steps+8:
		tread, pitch, hole = 1, 1, 2
	}
	s.end, above.hole = length-steps*pitch-1, hole
	b.fill(b.span(*above, hole, length-hole, above.base, 1), b.ground)
	for i := range steps {
		high := height * (i + 1) / (steps + 1)
		if along := s.end + 1 + i*pitch; floating > 0 {
			b.fill(b.span(*s, along, tread, s.base-high, 1), b.ledge)
		} else {
			b.fill(b.span(*s, along, tread, s.base-high, high), b.ground)
		}
	}
	return floating
}

func (b *builder) shapeGround(s storey, r relief, topmost bool) {
	heights := b.profile(s, r, topmost)
	hang := 0
	for along, high := range heights {
		b.fill(b.span(s, along, 1, s.base-high, high), b.ground)
		if hang = max(0, min(hang+b.between(-1, 1), 2, s.base-s.top-high-5)); r.stalactites && along < s.end-1 {
			b.fill(b.span(s, along, 1, s.top, hang), b.wall)
		}
	}
	// A short stretch that is lower than both its neighbours is a pit to jump over.
	for from, to := 1, 1; b.hasHazard && to < len(heights); to++ {
		if heights[to] < heights[to-1] {
			from = to
		} else if heights[to] > heights[to-1] && heights[from-1] > heights[from] && heights[from] == heights[to-1] && to-from < b.jumpWidth && from > 3 {
			b.fill(b.span(s, from, to-from, s.base-heights[from]-1, 1), b.hazard)
		}
	}
}

// profile returns the height of the ground along a run. No step is too high, going either way.
func (b *builder) profile(s storey, r relief, topmost bool) []int {
	heights, step := make([]int, b.width-2), min(r.step, b.rise())
	highest, trend := max(1, min(2+r.step, s.base-s.top-6)), 0
	if topmost && r.mountain {
		highest, trend = max(1, s.base-s.top-7), 1
	}
	for along, high := s.hole+2, 0; along < s.end-1; {
		next := min(high+b.between(1, step), highest)
		if high == highest || (high > 0 && b.oneIn(2+2*trend)) {
			next = max(high-b.between(1, step), 0)
		}
		length := b.between(r.short, r.long)
		if next < high {
			length = min(length, b.between(2, 4))
		}
		for high = next; length > 0 && along < s.end-1; length, along = length-1, along+1 {
			heights[along] = high
		}
	}
	if last := len(heights) - 1; topmost {
		heights[last] = heights[last-1]
	}
	for along := len(heights) - 2; along >= 0; along-- {
		heights[along] = min(heights[along], heights[along+1]+b.rise())
	}
	return heights
}

// hangPlatforms adds them in chains, each a jump from the last, with a nook at the end of each chain.
// The first chain is in the topmost storey, where it may lead to the goal.
func (b *builder) hangPlatforms(storeys []storey, count int) {
	for try, chains := 0, 0; count > 0 && try < 60; try++ {
		s := storeys[len(storeys)-1-(chains+try/8)%len(storeys)]
		from, way := b.landing(at(b.column(s, b.between(s.hole, s.end-1)), s.top+2)), b.column(s, 1)-b.column(s, 0)
		if try > 2 && b.oneIn(2) {
			way = -way
		}
		for b.rise() == 1 && b.open(shift(from, way, 0)) && b.solid(shift(from, way, 1)) {
			from.X += way // So low a jump leaves room under a platform only from the brink of a drop.
		}
		hung := 0
		for tries := 0; hung < min(count, max(2, 4-len(storeys))) && tries < 4; tries++ {
			up := b.rise()
			if hung > 0 {
				up = b.between(0, up)
			}
			if end, ok := b.hang(from, way, up); ok {
				from, hung, tries = end, hung+1, 0
			}
		}
		if count -= hung; hung > 0 {
			b.nooks, chains = append(b.nooks, from), chains+1
		}
	}
}

// hang tries a platform one jump from a cell, and returns where one stands at its far end.
func (b *builder) hang(from cell, way, up int) (end cell, ok bool) {
	near, length := from.X+way*b.between(min(2, b.jumpWidth, b.width/8), min(b.jumpWidth, 3)), b.between(2, min(2+b.width/8, 5))
	end = at(near+way*(length-1), from.Y-up)
	platform, headroom := rect{min(near, end.X), end.Y + 1, length, 1}, min(2, b.height/6)
	if !b.open(from) || !(rect{platform.x - 1, platform.y, length + 2, 1}).all(b.bare) || !(rect{platform.x, platform.y - headroom, length, headroom + 2}).all(b.bare) {
		return end, false
	}
	b.fill(platform, b.ledge)
	return end, true
}
