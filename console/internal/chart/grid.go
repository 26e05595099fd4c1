package chart

import (
	"fmt"
	"math"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// deepestShade is the last of the stylesheet's, which begin at 0.
const deepestShade = 5

// A grid is a figure whose points come row by row.
type grid struct {
	Figure
	columns []string
	rows    [][]*pb.ChartPoint
	scale   axis
}

func gridOf(f Figure) grid {
	g := grid{Figure: f, scale: f.values()}
	if f.GetShare() && g.scale.low == 0 {
		g.scale = newAxis(0, 1, fewSteps, true)
	}
	for _, p := range f.GetPoints() {
		if !slices.Contains(g.columns, p.GetGroup()) {
			g.columns = append(g.columns, p.GetGroup())
		}
	}
	for _, named := range runs(f.GetPoints(), (*pb.ChartPoint).GetLabel) {
		g.rows = slices.AppendSeq(g.rows, slices.Chunk(named, len(g.columns))) // Neighbours may have one name.
	}
	return g
}

// cell returns nil if a row has nothing in a column.
func cell(row []*pb.ChartPoint, column string) *pb.ChartPoint {
	if i := slices.IndexFunc(row, func(p *pb.ChartPoint) bool { return p.GetGroup() == column }); i >= 0 {
		return row[i]
	}
	return nil
}

func (g grid) shade(value float64) string {
	return shade(int(math.Round(g.scale.place(value) / 100 * deepestShade)))
}

func shade(depth int) string { return fmt.Sprint("shade-", depth) }
