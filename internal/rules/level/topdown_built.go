package level

// divide cuts an area in two across its longer side, leaving a strip between. It reports false if
// either half would be narrower than least.
func (b *builder) divide(area rect, strip, least int) (first, gap, second rect, ok bool) {
	if area.h > area.w {
		first, gap, second, ok = b.divide(area.flipped(), strip, least)
		return first.flipped(), gap.flipped(), second.flipped(), ok
	}
	if area.w < 2*least+strip {
		return first, gap, second, false
	}
	w := b.between(least, area.w-least-strip)
	return rect{area.x, area.y, w, area.h}, rect{area.x + w, area.y, strip, area.h}, rect{area.x + w + strip, area.y, area.w - w - strip, area.h}, true
}

func (b *builder) layOutHalls() {
	b.border(b.wall)
	b.partition(b.interior(), 3+min(b.width, b.height)/11)
	b.scatterCover(25, b.prop)
	b.sprinkle(200)
}

// partition walls an area off into rooms. A long wall gets two doors, which makes a loop.
func (b *builder) partition(area rect, least int) {
	first, wall, second, ok := b.divide(area, 1, least)
	if !ok || (area != b.interior() && max(area.w, area.h) < 3*least && b.oneIn(3)) {
		b.furnish(area)
		return
	}
	b.fill(wall, b.wall)
	b.partition(first, least)
	b.partition(second, least)
	if a, _, z, long := b.divide(wall, 2, 4); long {
		b.openDoor(a)
		b.openDoor(z)
	} else {
		b.openDoor(wall)
	}
}

// openDoor cuts two cells out of a wall, where both sides are clear.
func (b *builder) openDoor(wall rect) {
	var doors []rect
	for c := range wall.cells() {
		door, before, after := rect{c.X, c.Y, 2, 1}, rect{c.X, c.Y - 2, 2, 2}, rect{c.X, c.Y + 1, 2, 2}
		if wall.h > wall.w {
			door, before, after = rect{c.X, c.Y, 1, 2}, rect{c.X - 2, c.Y, 2, 2}, rect{c.X + 1, c.Y, 2, 2}
		}
		if before.all(b.open) && after.all(b.open) {
			doors = append(doors, door)
		}
	}
	if len(doors) > 0 {
		b.fill(anyOf(b, doors...), b.trail)
	}
}

func (b *builder) furnish(room rect) {
	middle := room.inset(2)
	b.nooks = append(b.nooks, at(anyOf(b, room.x+1, room.x+room.w-2), anyOf(b, room.y+1, room.y+room.h-2)))
	switch kind := b.between(0, 3); {
	case min(middle.w, middle.h) < 1:
	case kind == 0:
		b.fill(room.inset(max(2, min(room.w, room.h)/3)), b.liquid)
	case kind == 1:
		b.fill(middle, b.trail)
	default:
		b.raisePillars(middle)
	}
}

// raisePillars stands them in even rows, centred in an area.
func (b *builder) raisePillars(area rect) {
	const pitch = 3
	for y := area.y + (area.h-1)%pitch/2; y < area.y+area.h; y += pitch {
		for x := area.x + (area.w-1)%pitch/2; x < area.x+area.w; x += pitch {
			if x < area.x+pitch || y < area.y+pitch || x >= area.x+area.w-pitch || y >= area.y+area.h-pitch {
				b.paint(at(x, y), b.prop)
			}
		}
	}
}

func (b *builder) layOutTown() {
	b.border(b.growth)
	b.layStreets(b.interior(), 3+min(b.width, b.height)/12)
	b.scatterCover(20, b.growth)
	b.sprinkle(110)
}

// layStreets cuts an area into lots.
func (b *builder) layStreets(area rect, least int) {
	first, street, second, ok := b.divide(area, 2, least)
	if !ok {
		b.buildOn(area)
		return
	}
	b.fill(street, b.trail)
	b.layStreets(first, least)
	b.layStreets(second, least)
}

// buildOn gives a lot a green, a house to walk into, or one that is shut.
func (b *builder) buildOn(lot rect) {
	w, h := b.between(max(2, lot.w-3), min(lot.w, 8)), b.between(max(2, lot.h-3), min(lot.h, 7))
	house := rect{anyOf(b, lot.x, lot.x+lot.w-w), anyOf(b, lot.y, lot.y+lot.h-h), w, h}
	switch {
	case b.oneIn(4):
		b.paintBlob(lot.centre(), (lot.w-3)/3, (lot.h-3)/3, anyOf(b, b.liquid, b.growth))
	case min(w, h) >= 5:
		b.fill(house, b.wall)
		b.fill(house.inset(1), b.floor)
		b.nooks = append(b.nooks, house.centre())
		if front := (rect{house.x + 1, house.y + h - 1, w - 2, 1}); front.y < b.height-3 {
			b.openDoor(front)
		} else {
			b.openDoor(rect{front.x, house.y, front.w, 1})
		}
	default:
		b.fill(house, b.wall)
	}
}
