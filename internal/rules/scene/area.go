package scene

import (
	"bytes"
	"iter"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
)

// A span is the pixels of one row from its first number up to its second.
type span [2]int32

func corners(a *contentv1.Area) []*contentv1.Point {
	if r := a.GetRect(); r != nil {
		right, bottom := r.GetX()+r.GetWidth(), r.GetY()+r.GetHeight()
		return []*contentv1.Point{{X: r.GetX(), Y: r.GetY()}, {X: right, Y: r.GetY()}, {X: right, Y: bottom}, {X: r.GetX(), Y: bottom}}
	}
	return a.GetPolygon().GetPoints()
}

func bounds(points []*contentv1.Point) *contentv1.Box {
	if len(points) == 0 {
		return new(contentv1.Box)
	}
	left, top, right, bottom := points[0].GetX(), points[0].GetY(), points[0].GetX(), points[0].GetY()
	for _, p := range points {
		left, top, right, bottom = min(left, p.GetX()), min(top, p.GetY()), max(right, p.GetX()), max(bottom, p.GetY())
	}
	return &contentv1.Box{X: left, Y: top, Width: right - left, Height: bottom - top}
}

// spans returns the pixels of a row whose middles are inside a polygon, by the even-odd rule.
func spans(points []*contentv1.Point, row int32) (inside []span) {
	var crossings []int32
	for i, a := range points {
		b := points[(i+1)%len(points)]
		if a.GetY() > b.GetY() {
			a, b = b, a
		}
		if a.GetY() <= row && row < b.GetY() {
			// The edge meets the row's middle at x, and the first pixel past it is x - 1/2, rounded up.
			rise, run := int64(b.GetY()-a.GetY()), int64(b.GetX()-a.GetX())
			crossings = append(crossings, int32((2*rise*int64(a.GetX())+run*int64(2*(row-a.GetY())+1)+rise-1)/(2*rise)))
		}
	}
	slices.Sort(crossings)
	for pair := range slices.Chunk(crossings, 2) {
		if pair[0] < pair[1] {
			inside = append(inside, span{pair[0], pair[1]})
		}
	}
	return inside
}

// pixels yields the spans of a polygon that are within a box, with their rows.
func pixels(points []*contentv1.Point, within *contentv1.Box) iter.Seq2[int32, span] {
	return func(yield func(int32, span) bool) {
		box := bounds(points)
		for row := max(box.GetY(), within.GetY()); row < min(box.GetY()+box.GetHeight(), within.GetY()+within.GetHeight()); row++ {
			for _, s := range spans(points, row) {
				if s = (span{max(s[0], within.GetX()), min(s[1], within.GetX()+within.GetWidth())}); s[0] < s[1] && !yield(row, s) {
					return
				}
			}
		}
	}
}

// shows reports whether a polygon has a pixel within a box.
func shows(points []*contentv1.Point, within *contentv1.Box) bool {
	for range pixels(points, within) {
		return true
	}
	return false
}

// A pile is polygons on the screen, which cover those that come later. Each is drawn on a row at
// most once, and only if that row is asked about.
type pile struct {
	width  int32
	covers [][]*contentv1.Point
	rows   map[int32]*scanline
}

type scanline struct {
	// bare has a 1 for each pixel under none of the covers that have been drawn.
	bare  []byte
	drawn int
}

// hides reports whether all of a polygon that is within a box is covered.
func (p *pile) hides(points []*contentv1.Point, within *contentv1.Box) bool {
	for row, s := range pixels(points, within) {
		if bytes.IndexByte(p.bare(row)[s[0]:s[1]], 1) >= 0 {
			return false
		}
	}
	return true
}

func (p *pile) bare(row int32) []byte {
	line := p.rows[row]
	if line == nil {
		line = &scanline{bare: bytes.Repeat([]byte{1}, int(p.width))}
		p.rows[row] = line
	}
	for ; line.drawn < len(p.covers); line.drawn++ {
		for _, s := range spans(p.covers[line.drawn], row) {
			clear(line.bare[s[0]:s[1]])
		}
	}
	return line.bare
}
