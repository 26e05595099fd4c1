package level

import (
	"cmp"
	"slices"
)

// layOutCaves hollows chambers out of rock, and joins them in a round.
func (b *builder) layOutCaves() {
	b.border(b.wall)
	b.fill(b.interior(), b.wall)
	reach := 2 + min(b.width, b.height)/13
	chambers := b.spread(b.interior().inset(min(reach, 3)), 3+b.width*b.height/150)
	for i := range chambers {
		// The nearest comes next, so that few tunnels cross.
		slices.SortStableFunc(chambers[i+1:], func(p, q cell) int { return cmp.Compare(apart(p, chambers[i]), apart(q, chambers[i])) })
		b.paintBlob(chambers[i], b.between(2, reach+1), b.between(2, reach), b.floor)
	}
	for i, from := range chambers {
		b.tunnel(from, chambers[(i+1)%len(chambers)])
	}
	for _, c := range chambers {
		if around(c, 3).all(b.open) {
			b.paintBlob(c, 1, 1, b.liquid)
		} else {
			b.nooks = append(b.nooks, c)
		}
	}
	b.scatterCover(20, b.prop)
	b.sprinkle(130)
}

// tunnel digs a crooked way that is two cells wide, or more.
func (b *builder) tunnel(from, to cell) {
	for from != to {
		dx, dy := cmp.Compare(to.X, from.X), cmp.Compare(to.Y, from.Y)
		if dy == 0 || (dx != 0 && b.oneIn(2)) {
			from.X += dx
		} else {
			from.Y += dy
		}
		b.fill(rect{from.X, from.Y, 2, 2}, b.floor)
		if b.oneIn(3) {
			b.fill(rect{from.X + b.between(-1, 1), from.Y + b.between(-1, 1), 2, 2}, b.floor)
		}
	}
}

// layOutWilds has a ragged edge of woods or of water, with groves and ponds to go round.
func (b *builder) layOutWilds() {
	edge, depth := b.growth, min(b.width, b.height)/10
	if b.style == shore {
		edge, depth = b.liquid, min(b.width, b.height)/7
	}
	b.border(edge)
	for i := range b.tiles {
		if c := b.cell(i); b.onRing(c) && b.oneIn(4) {
			b.paintBlob(c, b.between(1, depth), b.between(1, depth), edge)
		}
	}
	for _, corner := range []cell{at(0, 0), at(b.width-1, 0), at(0, b.height-1), at(b.width-1, b.height-1)} {
		b.paintBlob(corner, b.between(1, 2*depth), b.between(1, 2*depth), edge)
	}
	for i, c := range b.spread(b.interior().inset(2+depth/2), 1+b.width*b.height/110) {
		t := b.growth
		if i%4 == 1 {
			t = b.liquid
		}
		b.paintBlob(c, b.between(1, 1+depth/2), b.between(1, (2+depth)/2), t)
	}
	b.scatterCover(16, anyOf(b, b.growth, b.prop))
	b.sprinkle(80)
}
