package staff

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/waystone-games/waystone/console/internal/staff/cards"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

const (
	scenesPage         = "/scenes"
	sceneCollection    = "scenes/scenes"
	settingsCollection = "scenes/settings"
)

// A sceneGraph is the page that shows how a draft's scenes are joined. It reads the documents' JSON,
// so a half-written story has one too.
type sceneGraph struct {
	*workspace
	scenes          []*sceneCard
	byID            map[string]*sceneCard
	start, selector *sceneCard
	size            cards.Size
	// carried are the endings that an item brings about, in whatever scene.
	carried []passage
	// omitted counts the documents past mostOnMap.
	omitted int
	// called holds the scripts and dialogues, by the step that runs one and its id.
	called map[[2]string]*jsontree.Node
}

type sceneCard struct {
	*pb.Document
	cards.Card
	tree     *jsontree.Node
	passages []passage
}

// A passage is a way out of a scene.
type passage struct {
	kind passageKind
	// to is a scene's id or an ending's, and needs a flag's. Either may be empty.
	label, to, needs string
	// link leads to where it is written.
	link string
}

// A passageKind is also a class of the stylesheet.
type passageKind string

const (
	toNeighbour passageKind = "neighbour"
	bySelector  passageKind = "selector"
	byStep      passageKind = "jump"
	toEnding    passageKind = "ending"
)

func (p pages) showSceneGraph(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	g, documents := &sceneGraph{workspace: ws}, map[string][]*pb.Document{}
	for _, collection := range []string{settingsCollection, sceneCollection, "scenes/scripts", "scenes/dialogs", "scenes/items"} {
		var err error
		if documents[collection], err = p.listToDraw(r.Context(), ws, collection, &g.omitted); err != nil {
			return err
		}
	}
	g.read(documents)
	g.layOut()
	return p.show(w, r, ws, http.StatusOK, sceneGraphPage(g))
}

func (g *sceneGraph) read(documents map[string][]*pb.Document) {
	g.byID, g.called = map[string]*sceneCard{}, map[[2]string]*jsontree.Node{}
	for step, collection := range map[string]string{"run_script": "scenes/scripts", "run_dialog": "scenes/dialogs"} {
		for _, doc := range documents[collection] {
			g.called[[2]string{step, doc.GetId()}] = parsed(doc.GetJson())
		}
	}
	for _, doc := range documents[sceneCollection] {
		s := &sceneCard{Document: doc, tree: parsed(doc.GetJson())}
		if g.scenes = append(g.scenes, s); doc.GetId() != "" && g.byID[doc.GetId()] == nil {
			g.byID[doc.GetId()] = s
		}
	}
	var opening *jsontree.Node
	for _, doc := range documents[settingsCollection] {
		setting := func(name string) string {
			return stringOf(schema.Content().Collection(settingsCollection).Message.Field(name).In(parsed(doc.GetJson())))
		}
		g.start, g.selector = g.byID[setting("start_scene")], g.byID[setting("selector")]
		opening = g.called[[2]string{"run_script", setting("start_script")}]
	}
	for _, s := range g.scenes {
		g.readExits(s)
	}
	for _, s := range g.scenes {
		sources := []*jsontree.Node{s.tree}
		if s == g.start && opening != nil {
			sources = append(sources, opening)
		}
		s.passages = append(s.passages, g.scripted(g.documentPath(s), sources...)...)
	}
	for _, item := range documents["scenes/items"] {
		for _, way := range g.scripted(g.documentPath(item), parsed(item.GetJson())) {
			if way.label = item.GetTitle(); way.kind == toEnding {
				g.carried = append(g.carried, way)
			}
		}
	}
}

// readExits also gives the selector its pin for the scene.
func (g *sceneGraph) readExits(s *sceneCard) {
	pinned := false
	for i, exit := range itemsOf(s.tree.Get("exits")) {
		way := passage{toNeighbour, pack.Wording(exit.Get("label")), stringOf(exit.Get("to")), stringOf(exit.Get("needs")), g.fieldPath(s, "/exits/"+strconv.Itoa(i))}
		if g.selector != nil && s != g.selector && way.to == g.selector.GetId() {
			way.kind, pinned = bySelector, true
		}
		s.passages = append(s.passages, way)
	}
	if pinned {
		pin := passage{bySelector, s.GetTitle(), s.GetId(), stringOf(s.tree.Get("pin").Get("needs")), g.fieldPath(s, "/pin")}
		g.selector.passages = append(g.selector.passages, pin)
	}
}

// scripted returns where the steps of some documents can lead, through any script or dialogue that they run.
func (g *sceneGraph) scripted(link string, documents ...*jsontree.Node) (ways []passage) {
	effect := schema.Content().Collection("scenes/scripts").Message.Field("steps").Message
	add := func(kind passageKind, label, to string) {
		if way := (passage{kind: kind, label: label, to: to, link: link}); to != "" && !slices.Contains(ways, way) {
			ways = append(ways, way)
		}
	}
	seen := map[*jsontree.Node]bool{}
	for queue := documents; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if n == nil || n.Key == "custom" {
			continue
		}
		queue = append(queue, n.Children...)
		add(byStep, "By a step", stringOf(effect.Field("go_to").In(n)))
		add(toEnding, "Ending", stringOf(effect.Field("end").In(n).Get("id")))
		for _, step := range []string{"run_script", "run_dialog"} {
			if next := g.called[[2]string{step, stringOf(effect.Field(step).In(n))}]; next != nil && !seen[next] {
				queue, seen[next] = append(queue, next), true
			}
		}
	}
	return ways
}

func (g *sceneGraph) layOut() {
	all := make([]*cards.Card, len(g.scenes))
	for i, s := range g.scenes {
		all[i] = &s.Card
		for _, way := range s.passages {
			s.Next = append(s.Next, g.target(way).card())
		}
	}
	g.size = cards.Arrange(all, g.start.card())
}

// target is nil for a passage that leads to no scene.
func (g *sceneGraph) target(way passage) *sceneCard {
	if way.kind == toEnding {
		return nil
	}
	return g.byID[way.to]
}

// card is nil for a nil scene.
func (s *sceneCard) card() *cards.Card {
	if s == nil {
		return nil
	}
	return &s.Card
}

func (s *sceneCard) ends() bool {
	return slices.ContainsFunc(s.passages, func(way passage) bool { return way.kind == toEnding })
}

type sceneWire struct {
	passage
	path string
	// both means that a passage of the same kind leads back, which then has no wire of its own.
	both bool
}

func (g *sceneGraph) wires() (wires []sceneWire) {
	for i, s := range g.scenes {
		for row, way := range s.passages {
			to := g.target(way)
			if to == nil {
				continue
			}
			path, _ := s.Wire(row)
			both := to != s && slices.ContainsFunc(to.passages, func(back passage) bool { return back.kind == way.kind && g.target(back) == s })
			if !both || cmp.Or(cmp.Compare(s.X(), to.X()), cmp.Compare(i, slices.Index(g.scenes, to))) < 0 {
				wires = append(wires, sceneWire{way, path, both})
			}
		}
	}
	return wires
}

// destination says where a passage leads, in a few letters.
func (g *sceneGraph) destination(way passage) (says string, dead bool) {
	switch {
	case way.to == "":
		return "back", false
	case way.kind != toEnding && g.target(way) == nil:
		return way.to + "?", true
	default:
		return way.to, false
	}
}
