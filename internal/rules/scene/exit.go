package scene

import (
	"cmp"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

const exitPrefix = "exit:"

func exitID(e *contentv1.Exit) string { return exitPrefix + cmp.Or(e.GetTo(), "back") }

// strips are the edges of the visible picture, in ten-thousandths of it.
var strips = map[contentv1.Side][4]int32{
	contentv1.Side_SIDE_LEFT:  {0, 800, 875, 8760},
	contentv1.Side_SIDE_RIGHT: {9125, 800, 875, 8760},
	contentv1.Side_SIDE_BACK:  {3625, 330, 2750, 3470},
	contentv1.Side_SIDE_NEAR:  {3625, 8020, 2750, 1980},
}

func boxArea(x, y, width, height int32) *contentv1.Area {
	return &contentv1.Area{Shape: &contentv1.Area_Rect{Rect: &contentv1.Box{X: x, Y: y, Width: width, Height: height}}}
}

func (g *game) strip(side contentv1.Side) *contentv1.Area {
	return Strip(g.settings.GetSceneRect(), side)
}

// Strip returns the area of an exit that lies along a side of the visible picture.
func Strip(visible *contentv1.Box, side contentv1.Side) *contentv1.Area {
	r, s := visible, strips[side]
	part := func(whole, share int32) int32 { return int32((int64(whole)*int64(share) + 5000) / 10000) }
	left, top := part(r.GetWidth(), s[0]), part(r.GetHeight(), s[1])
	return boxArea(r.GetX()+left, r.GetY()+top, part(r.GetWidth(), s[0]+s[2])-left, part(r.GetHeight(), s[1]+s[3])-top)
}

func (g *game) exitSpot(e *contentv1.Exit, at engine.Place) *spot {
	travel := &contentv1.Effect{Kind: &contentv1.Effect_GoTo{GoTo: e.GetTo()}}
	if e.GetTo() == "" {
		travel.Kind = &contentv1.Effect_Back{Back: true}
	}
	s := &spot{
		thing: thing{id: exitID(e), label: e.GetLabel(), verbs: [...]handler{
			look: handle(e.GetOnLook(), at.To("on_look")), use: handle([]*contentv1.Effect{travel}, at), take: handle(e.GetOnTake(), at.To("on_take")),
		}},
		area: e.GetArea(), exit: true, side: e.GetSide(), needs: e.GetNeeds(), blocked: handle(e.GetBlocked(), at.To("blocked")),
	}
	if s.area == nil {
		s.area = g.strip(e.GetSide())
	}
	return s
}

// The most that a pin takes up.
const pinWidth, pinHeight = 112, 44

// pins returns the selector's exits: one for each scene that leads to it.
func (g *game) pins() (pins []*spot) {
	selector := g.settings.GetSelector()
	pinned := slices.DeleteFunc(slices.Clone(g.ordered), func(s *scene) bool {
		return s.GetId() == selector || !slices.ContainsFunc(s.GetExits(), func(e *contentv1.Exit) bool { return e.GetTo() == selector })
	})
	n, r, screen := int32(len(pinned)), g.settings.GetSceneRect(), g.settings.GetScreen()
	columns := int32(1)
	for columns*columns < n {
		columns++
	}
	cellWidth, cellHeight := r.GetWidth()/columns, r.GetHeight()/max(1, (n+columns-1)/columns)
	width, height := max(1, min(pinWidth, cellWidth)), max(1, min(pinHeight, cellHeight))
	for i, s := range pinned {
		x, y := r.GetX()+int32(i)%columns*cellWidth+cellWidth/2, r.GetY()+int32(i)/columns*cellHeight+cellHeight/2
		if at := s.GetPin().GetAt(); at != nil {
			x, y = at.GetX(), at.GetY()
		}
		area := boxArea(max(0, min(x-width/2, screen.GetWidth()-width)), max(0, min(y-height/2, screen.GetHeight()-height)), width, height)
		exit := &contentv1.Exit{To: s.GetId(), Label: s.GetTitle(), Needs: s.GetPin().GetNeeds(), Place: &contentv1.Exit_Area{Area: area}}
		pins = append(pins, g.exitSpot(exit, engine.At(s.Scene, "pin")))
	}
	return pins
}
