// Package backdrop draws a scene's hotspots, exits and walkboxes over its background, and changes
// their outlines. It works on a document's JSON, so a half-written one is still drawn, and an edit
// leaves the rest as it was spelled.
package backdrop

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/scene"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// The keys of a scene's lists of shapes.
const (
	hotspots  = "hotspots"
	exits     = "exits"
	walkboxes = "walkboxes"
)

var nouns = map[string]string{hotspots: "hotspot", exits: "exit", walkboxes: "walkbox"}

// A Backdrop is one version of a scene, as it is drawn on.
type Backdrop struct {
	background      string
	screen, visible box
	// shapes are in the order in which they win a click.
	shapes []*shape
	// shared is the floor of the settings, if the scene has none of its own.
	shared []outline
	strips []strip
}

type shape struct {
	// list is the key of the one that holds it.
	list, pointer, name, prop string
	outline                   outline
	isRect, locked            bool
	// fault is the class for the worst of its problems.
	fault string
}

// A strip is where an exit on a side lies.
type strip struct {
	side string
	box
}

type box struct{ x, y, width, height int }

// An outline is a polygon's corners, each x and y.
type outline [][2]int

// Read returns the backdrop of a scene, leaving out whatever has the wrong shape. The settings may be nil.
func Read(document, settings *jsontree.Node) *Backdrop {
	b := &Backdrop{background: text(document.Get("background"))}
	size, visible := setting(settings, "screen", 2), setting(settings, "scene_rect", 4)
	b.screen, b.visible = box{0, 0, size[0], size[1]}, box{visible[0], visible[1], visible[2], visible[3]}
	within := &contentv1.Box{X: int32(b.visible.x), Y: int32(b.visible.y), Width: int32(b.visible.width), Height: int32(b.visible.height)}
	for side := contentv1.Side_SIDE_LEFT; side <= contentv1.Side_SIDE_NEAR; side++ {
		r := scene.Strip(within, side).GetRect()
		b.strips = append(b.strips, strip{words.Enum(side), box{int(r.GetX()), int(r.GetY()), int(r.GetWidth()), int(r.GetHeight())}})
	}
	for _, list := range []string{hotspots, exits, walkboxes} {
		for i, source := range items(document.Get(list)) {
			b.shapes = append(b.shapes, b.readShape(list, i, source))
		}
	}
	for _, polygon := range items(sharedFloor(document, settings)) {
		b.shared = append(b.shared, readOutline(polygon))
	}
	return b
}

func (b *Backdrop) readShape(list string, i int, source *jsontree.Node) *shape {
	s := &shape{
		list: list, pointer: fmt.Sprintf("/%s/%d", list, i), prop: text(source.Get("prop")), locked: text(source.Get("needs")) != "",
		name: cmp.Or(pack.Wording(source.Get("label")), fmt.Sprint(words.Capital(nouns[list]), " ", i+1)),
	}
	switch rect := numbers(source.Get("area").Get("rect"), 4); {
	case list == walkboxes:
		s.outline = readOutline(source)
	case rect != nil:
		s.outline, s.isRect = box{rect[0], rect[1], rect[2], rect[3]}.outline(), true
	default:
		s.outline = readOutline(source.Get("area").Get("polygon"))
	}
	for _, strip := range b.strips {
		if list == exits && strip.side == text(source.Get("side")) {
			s.outline, s.isRect = strip.outline(), true
		}
	}
	return s
}

// sharedFloor returns the walkboxes that a scene takes from the settings, or nil.
func sharedFloor(document, settings *jsontree.Node) *jsontree.Node {
	selector := text(settings.Get("selector"))
	if own := document.Get(walkboxes); (own != nil && own.Kind != jsontree.Null) || (selector != "" && selector == text(document.Get("id"))) {
		return nil
	}
	return settings.Get(walkboxes)
}

// setting returns the numbers of one of the settings, or else its default.
func setting(settings *jsontree.Node, name string, count int) []int {
	f := schema.Content().Collection("scenes/settings").Message.Field(name)
	if given := numbers(f.In(settings), count); given != nil {
		return given
	}
	return numbers(f.DefaultValue, count)
}

// ShapeAt returns the pointer of the shape that holds the value at a pointer, or "".
func (b *Backdrop) ShapeAt(pointer string) string {
	if s := b.shapeAt(pointer); s != nil {
		return s.pointer
	}
	return ""
}

func (b *Backdrop) shapeAt(pointer string) *shape {
	for _, s := range b.shapes {
		if strings.HasPrefix(pointer+"/", s.pointer+"/") {
			return s
		}
	}
	return nil
}

// Report marks a problem on the shape that holds the value at a pointer.
func (b *Backdrop) Report(pointer string, warning bool) {
	switch s := b.shapeAt(pointer); {
	case s == nil:
	case warning:
		s.fault = cmp.Or(s.fault, "warn")
	default:
		s.fault = "bad"
	}
}

func (b box) outline() outline {
	return outline{{b.x, b.y}, {b.x + b.width, b.y}, {b.x + b.width, b.y + b.height}, {b.x, b.y + b.height}}
}

// bounds needs at least one corner.
func (o outline) bounds() box {
	least, most := o[0], o[0]
	for _, p := range o {
		least, most = [2]int{min(least[0], p[0]), min(least[1], p[1])}, [2]int{max(most[0], p[0]), max(most[1], p[1])}
	}
	return box{least[0], least[1], most[0] - least[0], most[1] - least[1]}
}

// String spells the corners as SVG does.
func (o outline) String() string {
	corners := make([]string, len(o))
	for i, p := range o {
		corners[i] = fmt.Sprintf("%d,%d", p[0], p[1])
	}
	return strings.Join(corners, " ")
}

// readOutline returns nil unless every corner is two numbers.
func readOutline(polygon *jsontree.Node) (o outline) {
	for _, corner := range items(polygon) {
		p := numbers(corner, 2)
		if p == nil {
			return nil
		}
		o = append(o, [2]int(p))
	}
	return o
}

// numbers returns nil for anything but a list of so many whole numbers, none negative.
func numbers(list *jsontree.Node, count int) (all []int) {
	if len(items(list)) != count {
		return nil
	}
	for _, item := range list.Children {
		n, err := strconv.ParseUint(item.Text, 10, 20)
		if err != nil {
			return nil
		}
		all = append(all, int(n))
	}
	return all
}

func items(list *jsontree.Node) []*jsontree.Node {
	if list == nil || list.Kind != jsontree.Array {
		return nil
	}
	return list.Children
}

func text(n *jsontree.Node) string {
	if n == nil || n.Kind != jsontree.String {
		return ""
	}
	return n.Text
}
