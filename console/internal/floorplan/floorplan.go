// Package floorplan draws a tile level as a small SVG, whose colours are attributes, which the
// content security policy allows.
package floorplan

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Plan is a level, ready to draw.
type Plan struct {
	Width, Height int
	// Color returns that of a cell, or "" to leave it clear.
	Color func(x, y int) string
	Marks []Mark
}

// A Mark is a dot on a cell.
type Mark struct {
	X, Y  int
	Color string
}

// A patch is all the cells of one colour.
type patch struct{ color, path string }

// stride is how many cells one sample stands for, each way, so that no side has more than detail.
func (p Plan) stride(detail int) int { return max(1, (max(p.Width, p.Height)+detail-1)/detail) }

func (p Plan) patches(detail int) (patches []patch) {
	stride, paths := p.stride(detail), map[string]*strings.Builder{}
	for y := 0; y < p.Height; y += stride {
		for x := 0; x < p.Width; {
			start, color := x, p.Color(x, y)
			for x < p.Width && p.Color(x, y) == color {
				x += stride
			}
			if paths[color] == nil {
				paths[color] = new(strings.Builder)
			}
			fmt.Fprintf(paths[color], "M%d %dH%dv%dH%dz", start, y, min(x, p.Width), min(stride, p.Height-y), start)
		}
	}
	delete(paths, "")
	for _, color := range slices.Sorted(maps.Keys(paths)) {
		patches = append(patches, patch{color, paths[color].String()})
	}
	return patches
}
