package level

import "iter"

// A rect is w columns by h rows, from x and y.
type rect struct{ x, y, w, h int }

// inset with a negative margin grows the rect.
func (r rect) inset(margin int) rect {
	return rect{r.x + margin, r.y + margin, r.w - 2*margin, r.h - 2*margin}
}

func (r rect) centre() cell { return at(r.x+r.w/2, r.y+r.h/2) }

// flipped swaps columns with rows.
func (r rect) flipped() rect { return rect{r.y, r.x, r.h, r.w} }

func (r rect) cells() iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for y := r.y; y < r.y+r.h; y++ {
			for x := r.x; x < r.x+r.w; x++ {
				if !yield(at(x, y)) {
					return
				}
			}
		}
	}
}

func (r rect) all(test func(cell) bool) bool {
	for c := range r.cells() {
		if !test(c) {
			return false
		}
	}
	return true
}

func around(c cell, margin int) rect { return rect{c.X, c.Y, 1, 1}.inset(-margin) }

func (b *builder) interior() rect { return rect{0, 0, b.width, b.height}.inset(1) }

func (b *builder) anywhereIn(r rect) cell {
	return at(b.between(r.x, r.x+r.w-1), b.between(r.y, r.y+r.h-1))
}

// paint leaves the border alone.
func (b *builder) paint(c cell, t tile) {
	if b.has(c) && !b.onRing(c) {
		b.tiles[b.index(c)] = t
	}
}

func (b *builder) fill(r rect, t tile) {
	for c := range r.cells() {
		b.paint(c, t)
	}
}

func (b *builder) border(t tile) {
	for i := range b.tiles {
		if b.onRing(b.cell(i)) {
			b.tiles[i] = t
		}
	}
}

// bare reports whether a cell has nothing on it but floor.
func (b *builder) bare(c cell) bool { return b.has(c) && b.tiles[b.index(c)] == b.floor }

// blob returns an ellipse with a ragged edge.
func (b *builder) blob(centre cell, rx, ry int) (cells []cell) {
	for c := range (rect{centre.X - rx, centre.Y - ry, 2*rx + 1, 2*ry + 1}).cells() {
		dx, dy := c.X-centre.X, c.Y-centre.Y
		if hundredths := 400*dx*dx/((2*rx+1)*(2*rx+1)) + 400*dy*dy/((2*ry+1)*(2*ry+1)); hundredths < b.between(70, 105) {
			cells = append(cells, c)
		}
	}
	return cells
}

func (b *builder) paintBlob(centre cell, rx, ry int, t tile) {
	for _, c := range b.blob(centre, rx, ry) {
		b.paint(c, t)
	}
}

// spread returns cells that keep apart from each other: each is the loneliest of a few.
func (b *builder) spread(r rect, count int) (cells []cell) {
	for range count {
		var few [6]cell
		for i := range few {
			few[i] = b.anywhereIn(r)
		}
		cells = append(cells, loneliest(few[:], cells))
	}
	return cells
}

// loneliest returns the choice that is farthest from the nearest of the others.
func loneliest(choices, others []cell) (best cell) {
	most := -1
	for _, c := range choices {
		nearest := 2 * MaxSide
		for _, other := range others {
			nearest = min(nearest, apart(c, other))
		}
		if nearest > most {
			best, most = c, nearest
		}
	}
	return best
}
