package play

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const (
	glyphCamera   glyph = "M3 8h4l2-3h6l2 3h4v11H3ZM12 10a3 3 0 1 0 0 6 3 3 0 0 0 0-6Z"
	glyphEye      glyph = "M2 12c3-5 6-7 10-7s7 2 10 7c-3 5-6 7-10 7s-7-2-10-7ZM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6Z"
	glyphLeft     glyph = "m15 5-7 7 7 7"
	glyphMenu     glyph = "M4 6h16M4 12h16M4 18h16"
	glyphOutlines glyph = "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5"
	glyphPoint    glyph = "M9 14V4.5a1.5 1.5 0 0 1 3 0V10l6 1c1 0 2 1 2 2.5L19 21h-9l-5-6c-1-2 1-3 2-2l2 2"
	glyphRight    glyph = "m9 5 7 7-7 7"
	glyphSound    glyph = "M4 9h4l5-4v14l-5-4H4ZM16 9c2 2 2 4 0 6M19 6c3 4 3 8 0 12"
	glyphSpeech   glyph = "M4 5h16v11h-9l-4 4v-4H4Z"
)

// standIn is the figure of an actor who has none, with its feet at the origin.
const standIn = "M0-66a8 8 0 1 0 0 16 8 8 0 0 0 0-16ZM-6-48h12q6 1 7 8l2 18H9L8 0H2L0-20-2 0h-6l-1-22h-6l2-18q1-7 7-8Z"

// look returns the custom properties that lay the screen out and colour it, as JSON. The content
// security policy forbids a style attribute, so script sets them; without it the defaults hold.
func (v adventure) look() string {
	screen, rect, look := v.scene.GetScreen(), v.scene.GetSceneRect(), paletteOf(v.scene.GetTheme())
	look["w"], look["h"], look["most"] = screen.GetWidth(), screen.GetHeight(), v.scene.GetWindowScale()
	look["rect-x"], look["rect-y"], look["rect-w"], look["rect-h"] = rect.GetX(), rect.GetY(), rect.GetWidth(), rect.GetHeight()
	return asJSON(look)
}

func paletteOf(t *contentv1.Theme) map[string]any {
	return map[string]any{
		"ground": t.GetGround(), "panel": t.GetPanel(), "line": t.GetLine(), "text": t.GetText(),
		"accent": t.GetAccent(), "speech": t.GetSpeech(), "companion": t.GetCompanion(),
	}
}

func asJSON(properties map[string]any) string {
	text, _ := json.Marshal(properties) // Strings and whole numbers always encode.
	return string(text)
}

func viewBox(b *contentv1.Box) string {
	return fmt.Sprint(b.GetX(), b.GetY(), b.GetWidth(), b.GetHeight())
}

func cornersOf(area *contentv1.Area) []*contentv1.Point {
	b := area.GetRect()
	if b == nil {
		return area.GetPolygon().GetPoints()
	}
	left, top, right, bottom := b.GetX(), b.GetY(), b.GetX()+b.GetWidth(), b.GetY()+b.GetHeight()
	return []*contentv1.Point{{X: left, Y: top}, {X: right, Y: top}, {X: right, Y: bottom}, {X: left, Y: bottom}}
}

// outline spells corners as SVG's "points".
func outline(corners []*contentv1.Point) string {
	pairs := make([]string, len(corners))
	for i, p := range corners {
		pairs[i] = pair(p)
	}
	return strings.Join(pairs, " ")
}

func pair(p *contentv1.Point) string { return fmt.Sprintf("%d,%d", p.GetX(), p.GetY()) }

// middleOf returns the mean of an area's corners.
func middleOf(area *contentv1.Area) *contentv1.Point {
	corners, sum := cornersOf(area), new(contentv1.Point)
	for _, p := range corners {
		sum.X, sum.Y = sum.GetX()+p.GetX(), sum.GetY()+p.GetY()
	}
	n := max(1, int32(len(corners)))
	return &contentv1.Point{X: sum.GetX() / n, Y: sum.GetY() / n}
}

// labelRise puts a label's baseline, from the hotspot's middle, just over what it names and still in sight.
func labelRise(h *pb.HotspotView, visible *contentv1.Box) int32 {
	if h.GetSide() != contentv1.Side_SIDE_UNSPECIFIED {
		return 0
	}
	middle := middleOf(h.GetArea()).GetY()
	top := middle
	for _, p := range cornersOf(h.GetArea()) {
		top = min(top, p.GetY())
	}
	return max(top-3, visible.GetY()+visible.GetWidth()/48) - middle
}

func translate(p *contentv1.Point) string { return "translate(" + pair(p) + ")" }

func farthestFirst(actors []*pb.ActorView) []*pb.ActorView {
	return slices.SortedStableFunc(slices.Values(actors), func(a, b *pb.ActorView) int { return cmp.Compare(a.GetAt().GetY(), b.GetAt().GetY()) })
}

// inventoryCells is how many cells the two rows show before they scroll.
const inventoryCells = 12
