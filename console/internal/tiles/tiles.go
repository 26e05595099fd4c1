// Package tiles draws an overworld's map as SVG, which keeps every glyph in its cell whatever the
// font, and takes its colours as attributes, which the content security policy allows.
package tiles

import (
	"fmt"
	"strconv"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A cell's size in the picture's units.
const cellWidth, cellHeight = 12, 18

// A Sheet is a rectangle of the map, ready to draw.
type Sheet struct {
	left, top, width, height int
	// washes tint the ground, and inks are its glyphs: one for each run or row of one colour.
	washes []wash
	inks   []*ink
	marks  []Mark
}

type wash struct {
	x, y, width int
	color       string
}

type ink struct {
	y      int
	color  string
	xs     []string
	glyphs []rune
}

// A Mark is a building or a hero, drawn over the ground.
type Mark struct {
	X, Y         int32
	Glyph, Color string
	// Label says what it is. Named also writes that beside it.
	Label string
	Named bool
	// Solid marks stand out from the rest.
	Solid bool
}

// NewSheet lays out the part of an atlas that starts at a corner and has the size given.
func NewSheet(atlas *pb.Atlas, left, top, width, height int) *Sheet {
	s := &Sheet{left: left, top: top, width: width, height: height}
	for y, row := range atlas.GetRows() {
		if y >= top && y < top+height {
			s.addRow(atlas, y, []rune(row))
		}
	}
	for _, b := range atlas.GetBuildings() {
		s.Mark(Mark{X: b.GetX(), Y: b.GetY(), Glyph: b.GetGlyph(), Color: atlas.GetRoleColors()[b.GetRole()], Label: b.GetBuilding().GetName()})
	}
	return s
}

func (s *Sheet) addRow(atlas *pb.Atlas, y int, row []rune) {
	inks := map[string]*ink{}
	for x := s.left; x < min(s.left+s.width, len(row)); x++ {
		color := atlas.GetRoleColors()[atlas.GetGlyphRoles()[string(row[x])]]
		if last := len(s.washes) - 1; x > s.left && s.washes[last].color == color {
			s.washes[last].width++
		} else {
			s.washes = append(s.washes, wash{x, y, 1, color})
		}
		if row[x] == ' ' {
			continue // SVG would collapse it, and shift the rest.
		}
		if inks[color] == nil {
			inks[color] = &ink{y: y, color: color}
			s.inks = append(s.inks, inks[color])
		}
		inks[color].xs, inks[color].glyphs = append(inks[color].xs, strconv.Itoa(centerX(x))), append(inks[color].glyphs, row[x])
	}
}

// Overlay returns an empty sheet that lies exactly over the whole of an atlas.
func Overlay(width, height int) *Sheet { return &Sheet{width: width, height: height} }

// Mark adds a mark, if it is on the sheet.
func (s *Sheet) Mark(m Mark) {
	if x, y := int(m.X)-s.left, int(m.Y)-s.top; x >= 0 && y >= 0 && x < s.width && y < s.height {
		s.marks = append(s.marks, m)
	}
}

func (s *Sheet) viewBox() string {
	return fmt.Sprint(s.left*cellWidth, s.top*cellHeight, s.width*cellWidth, s.height*cellHeight)
}

func (i *ink) positions() string { return strings.Join(i.xs, " ") }

func centerX(x int) int { return x*cellWidth + cellWidth/2 }

func centerY(y int) int { return y*cellHeight + cellHeight/2 }
