package backdrop

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// The buttons. The first two are the script's, and come with "corners", as JSON, and "rect" if those are a rectangle's.
const (
	// drawButton adds to the posted "list". An exit may have a "side" in place of corners.
	drawButton = "draw"
	// reshapeButton gives the shape that is open another outline.
	reshapeButton = "reshape"
	// floorButton copies the floor of the settings into the scene.
	floorButton = "own-floor"
)

// An Edit is a scene as a form has left it.
type Edit struct {
	// Settings may be nil.
	Document, Settings *jsontree.Node
	// Open is the pointer of the shape whose fields are shown, and Focus that of the value to go to. Either may be empty.
	Open, Focus string
}

// Apply does what a button of the view asks, after opening the shape that is posted as "open".
// What makes no sense changes nothing.
func (e *Edit) Apply(pressed string, posted url.Values) {
	if posted.Has("open") {
		e.Open = posted.Get("open")
	}
	corners, _ := jsontree.Parse([]byte(posted.Get("corners")))
	o := readOutline(corners)
	switch pressed {
	case drawButton:
		e.draw(posted.Get("list"), posted.Get("side"), o, posted.Has("rect"))
	case reshapeButton:
		if s := Read(e.Document, e.Settings).shapeAt(e.Open); s != nil && len(o) >= 3 {
			e.reshape(s, o, posted.Has("rect"))
		}
	case floorButton:
		e.ownFloor()
	case form.Remove.On(form.ID(e.Open)):
		e.Open = "" // The form has taken it out, and another has its pointer now.
	}
}

func (e *Edit) draw(list, side string, o outline, isRect bool) {
	onSide := list == exits && slices.ContainsFunc(Read(e.Document, nil).strips, func(s strip) bool { return s.side == side })
	if nouns[list] == "" || (len(o) < 3 && !onSide) {
		return
	}
	if list == walkboxes {
		e.ownFloor()
	}
	n := strconv.Itoa(len(items(e.Document.Get(list))))
	s := &shape{list: list, pointer: "/" + list + "/" + n}
	id := e.freeID()
	e.set(&jsontree.Node{Kind: jsontree.Object}, list, "-")
	switch e.Open = s.pointer; list {
	case hotspots:
		e.set(jsontree.Text(id), list, n, "id")
		e.set(jsontree.Text("Something"), list, n, "label")
		e.Focus = s.pointer + "/label"
	case exits:
		e.set(jsontree.Text("A way out"), list, n, "label")
		e.Focus = s.pointer + "/to"
	}
	if onSide {
		e.set(jsontree.Text(side), list, n, "side")
	} else {
		e.reshape(s, o, isRect)
	}
}

func (e *Edit) reshape(s *shape, o outline, isRect bool) {
	at := jsontree.Steps(s.pointer)
	if s.list == walkboxes {
		e.set(o.tree(), at...)
		return
	}
	key, value := "polygon", o.tree()
	if b := o.bounds(); isRect {
		key, value = "rect", listOf(b.x, b.y, b.width, b.height)
	}
	value.Key = key
	e.set(nil, at[0], at[1], "side")
	e.set(&jsontree.Node{Kind: jsontree.Object, Children: []*jsontree.Node{value}}, at[0], at[1], "area")
}

func (e *Edit) ownFloor() {
	if floor := sharedFloor(e.Document, e.Settings); floor != nil {
		e.set(floor, walkboxes)
	}
}

func (e *Edit) freeID() string {
	for n := 1; ; n++ {
		id := fmt.Sprint("hotspot-", n)
		if !slices.ContainsFunc(items(e.Document.Get(hotspots)), func(h *jsontree.Node) bool { return text(h.Get("id")) == id }) {
			return id
		}
	}
}

// set leaves the document alone if a value on the way has the wrong shape.
func (e *Edit) set(value *jsontree.Node, steps ...string) {
	if next, err := e.Document.With(value, steps...); err == nil {
		e.Document = next
	}
}

func (o outline) tree() *jsontree.Node {
	polygon := listOf()
	for _, p := range o {
		polygon.Children = append(polygon.Children, listOf(p[:]...))
	}
	return polygon
}

func listOf(numbers ...int) *jsontree.Node {
	list := &jsontree.Node{Kind: jsontree.Array}
	for _, n := range numbers {
		list.Children = append(list.Children, &jsontree.Node{Kind: jsontree.Number, Text: strconv.Itoa(n)})
	}
	return list
}
