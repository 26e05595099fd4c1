package dialogue

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"

	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// The graph's buttons. A link comes with the pointer of an exit as "exit", and with "to".
const (
	addButton   = "add-node"
	startButton = "start-here"
	linkButton  = "link"
)

// What "to" holds in place of a node's pointer.
const (
	toStay = "stay"
	toEnd  = "end"
	toNew  = "new"
)

// An Edit is a dialogue as a request leaves it.
type Edit struct {
	Document *jsontree.Node
	// Open is the pointer of the node whose fields are shown.
	Open string
	// Focus is the pointer of the value that the author should fill in next, or "".
	Focus string
}

// Apply finishes what a posted form has made of a document, which was before: links follow the
// open node to its new id, and the pressed button acts. A button that does not fit does nothing.
func (e *Edit) Apply(before *jsontree.Node, pressed string, posted url.Values) {
	if pressed == form.Remove.On(form.ID(e.Open)) {
		e.Open = ""
		return
	}
	e.followRename(Read(before))
	switch g := Read(e.Document); pressed {
	case addButton:
		e.addNode(g)
	case startButton:
		if n := g.nodeAt(e.Open); n != nil {
			e.set("/start", jsontree.Text(n.id))
		}
	case linkButton:
		e.link(g, posted.Get("exit"), posted.Get("to"))
	case form.Add.On(form.ID(e.Open + "/choices")):
		e.nameChoice()
	}
}

func (e *Edit) followRename(before *Graph) {
	after := Read(e.Document)
	was, now := before.nodeAt(e.Open), after.nodeAt(e.Open)
	if was == nil || now == nil || now.id == "" || now.id == was.id || before.byID[was.id] != was {
		return
	}
	if text(e.Document.Get("start")) == was.id {
		e.set("/start", jsontree.Text(now.id))
	}
	for _, x := range after.exits() {
		if x.to == was.id {
			e.aim(x, gotoKeys, jsontree.Text(now.id))
		}
	}
}

// addNode opens a new node, and returns its id.
func (e *Edit) addNode(g *Graph) string {
	id := freeID(e.Document.Get("nodes"), "node")
	if e.set("/nodes/-", newNode(id)) {
		e.Open = "/nodes/" + strconv.Itoa(len(g.nodes))
		e.Focus = e.Open + "/lines/0/text"
	}
	return id
}

// nameChoice gives an id to the choice that the form has just added.
func (e *Edit) nameChoice() {
	choices := e.get(e.Open + "/choices")
	last := e.Open + "/choices/" + strconv.Itoa(len(items(choices))-1)
	if e.set(last+"/id", jsontree.Text(freeID(choices, "choice"))) {
		e.Focus = last + "/text"
	}
}

func (e *Edit) link(g *Graph, pointer, to string) {
	exits := g.exits()
	i := slices.IndexFunc(exits, func(x *exit) bool { return x.pointer == pointer })
	if i < 0 {
		return
	}
	switch x, target := exits[i], g.nodeAt(to); {
	case to == toStay && x.pointer != x.choice:
		e.set(x.pointer, nil)
	case to == toEnd:
		e.aim(x, endKeys, &jsontree.Node{Kind: jsontree.Bool, Text: "true"})
	case to == toNew:
		e.aim(x, gotoKeys, jsontree.Text(e.addNode(g)))
	case target != nil && target.id != "":
		e.aim(x, gotoKeys, jsontree.Text(target.id))
	}
}

// aim makes an exit's effect one of a kind, in the spelling that it has if it is one already.
func (e *Edit) aim(x *exit, keys []string, value *jsontree.Node) {
	if x.pointer == x.choice {
		e.set(x.choice+"/steps/-/"+keys[0], value)
		return
	}
	effect := e.get(x.pointer)
	key := cmp.Or(spelled(effect, keys), keys[0])
	if old := spelled(effect, slices.Concat(gotoKeys, endKeys)); old != key {
		e.set(x.pointer+"/"+old, nil)
	}
	e.set(x.pointer+"/"+key, value)
}

// set reports whether the document has a place for the value. A nil one is removed.
func (e *Edit) set(pointer string, value *jsontree.Node) bool {
	next, err := e.Document.With(value, jsontree.Steps(pointer)...)
	if err == nil {
		e.Document = next
	}
	return err == nil
}

func (e *Edit) get(pointer string) *jsontree.Node {
	n := e.Document
	for _, step := range jsontree.Steps(pointer) {
		if i, err := strconv.Atoi(step); err == nil {
			n = n.At(i)
		} else {
			n = n.Get(step)
		}
	}
	return n
}

func (g *Graph) exits() (all []*exit) {
	for _, n := range g.nodes {
		all = append(all, n.exits...)
	}
	return all
}

// freeID returns an id that no item of a list has.
func freeID(list *jsontree.Node, noun string) string {
	for n := 1; ; n++ {
		id := noun + "-" + strconv.Itoa(n)
		if !slices.ContainsFunc(items(list), func(item *jsontree.Node) bool { return text(item.Get("id")) == id }) {
			return id
		}
	}
}

func newNode(id string) *jsontree.Node {
	e := Edit{}
	e.set("/id", jsontree.Text(id))
	e.set("/lines/-", &jsontree.Node{Kind: jsontree.Object})
	return e.Document
}

// New returns a dialogue to begin from: one node, with a line to write.
func New(id string) *jsontree.Node {
	e := Edit{}
	e.set("/id", jsontree.Text(id))
	e.set("/nodes/-", newNode("greeting"))
	return e.Document
}
