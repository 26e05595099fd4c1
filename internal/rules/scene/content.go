package scene

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/script"
)

// A game is a pack's story, indexed. In a flawed pack any reference may dangle.
type game struct {
	source   *contentv1.Adventure
	settings *contentv1.StorySettings
	// locations may host it.
	locations []*contentv1.Location
	language  engine.Languages

	// opening runs the start script, if there is one.
	opening []*contentv1.Effect

	// ordered has the scenes in the order of their ids.
	ordered     []*scene
	scenes      map[string]*scene
	items       map[string]*item
	dialogs     map[string]*script.Dialog
	scripts     map[string]*contentv1.Script
	characters  map[string]*contentv1.SceneCharacter
	companions  map[string]*contentv1.Companion
	backgrounds map[string]*contentv1.Background
	props       map[string]*contentv1.Prop
	sounds      map[string]*contentv1.Sound
	themes      map[string]*contentv1.Theme
	// vars gives each one's place in the pack, and so in a playthrough.
	vars map[string]int
	plot func() *contentv1.Adventure
}

type scene struct {
	*contentv1.Scene
	// spots are its hotspots and then its exits.
	spots    []*spot
	byID     map[string]*spot
	triggers []trigger
}

type trigger struct {
	*contentv1.SceneTrigger
	key string
}

// A thing is what a verb can be applied to: a spot or an item.
type thing struct {
	id    string
	label *contentv1.Text
	verbs [take + 1]handler
	with  map[string]handler
}

// A spot is a hotspot, an exit or a pin.
type spot struct {
	thing
	area    *contentv1.Area
	when    *contentv1.Condition
	withAny handler
	prop    string

	exit    bool
	side    contentv1.Side
	needs   string
	blocked handler
}

type item struct {
	thing
	*contentv1.SceneItem
}

// A handler with no steps is one that was not written.
type handler struct {
	steps []*contentv1.Effect
	at    engine.Place
	// moves is false if it is plain that the steps only show things, so that the solver need not try them.
	moves bool
}

func handle(steps []*contentv1.Effect, at engine.Place) handler {
	h := handler{steps: steps, at: at}
	var list script.List
	list.Do(steps, at)
	n := 0
	for _, e := range list.Effects() {
		n++
		h.moves = h.moves || n > maxSteps || !forShow(e) && e.GetIf() == nil && e.GetRequireItem() == nil
	}
	return h
}

func handleEach(byItem map[string]*contentv1.Effects, at engine.Place) map[string]handler {
	handlers := make(map[string]handler, len(byItem))
	for id, effects := range byItem {
		handlers[id] = handle(effects.GetSteps(), at.To("on_use_with", id, "steps"))
	}
	return handlers
}

func itself[D any](d D) D { return d }

var _ engine.Game = (*game)(nil)

func compile(pack *contentv1.Pack) engine.Part {
	src := pack.GetScenes()
	if src == nil {
		return nil
	}
	g := &game{
		source: src, settings: src.GetSettings(), locations: pack.GetRealm().GetLocations(),
		language:    engine.ParseLanguages(pack.GetManifest().GetLanguage()),
		scenes:      engine.Index(src.GetScenes(), func(s *contentv1.Scene) *scene { return &scene{Scene: s} }),
		items:       engine.Index(src.GetItems(), compileItem),
		dialogs:     engine.Index(src.GetDialogs(), script.NewDialog),
		scripts:     engine.Index(src.GetScripts(), itself),
		characters:  engine.Index(src.GetCharacters(), itself),
		companions:  engine.Index(src.GetCompanions(), itself),
		backgrounds: engine.Index(src.GetBackgrounds(), itself),
		props:       engine.Index(src.GetProps(), itself),
		sounds:      engine.Index(src.GetSounds(), itself),
		themes:      engine.Index(slices.Concat(presets, src.GetThemes()), wholeTheme),
		vars:        map[string]int{},
		plot:        sync.OnceValue(func() *contentv1.Adventure { return plotOf(src) }),
	}
	if id := g.settings.GetStartScript(); id != "" {
		g.opening = []*contentv1.Effect{{Kind: &contentv1.Effect_RunScript{RunScript: id}}}
	}
	for i, v := range src.GetVars() {
		g.vars[v.GetId()] = i
	}
	g.ordered = slices.SortedFunc(maps.Values(g.scenes), func(a, b *scene) int { return strings.Compare(a.GetId(), b.GetId()) })
	for _, s := range g.ordered {
		g.link(s)
	}
	return g
}

func compileItem(src *contentv1.SceneItem) *item {
	it := &item{thing{id: src.GetId(), label: src.GetLabel(), with: handleEach(src.GetOnUseWith(), engine.At(src))}, src}
	it.verbs[look] = handle([]*contentv1.Effect{{Kind: &contentv1.Effect_Say{Say: &contentv1.Line{Text: src.GetDescription()}}}}, engine.At(src, "description"))
	it.verbs[use] = handle(src.GetOnUseSelf(), engine.At(src, "on_use_self"))
	return it
}

func (g *game) link(s *scene) {
	for i, h := range s.GetHotspots() {
		at := engine.At(s.Scene, "hotspots", i)
		s.spots = append(s.spots, &spot{
			thing: thing{id: h.GetId(), label: h.GetLabel(), with: handleEach(h.GetOnUseWith(), at), verbs: [...]handler{
				look: handle(h.GetOnLook(), at.To("on_look")), use: handle(h.GetOnUse(), at.To("on_use")),
				talk: handle(h.GetOnTalk(), at.To("on_talk")), take: handle(h.GetOnTake(), at.To("on_take")),
			}},
			area: h.GetArea(), when: h.GetWhen(), withAny: handle(h.GetOnUseWithAny(), at.To("on_use_with_any")), prop: h.GetProp(),
		})
	}
	if s.GetId() == g.settings.GetSelector() {
		s.spots = append(s.spots, g.pins()...)
	} else {
		for i, e := range s.GetExits() {
			s.spots = append(s.spots, g.exitSpot(e, engine.At(s.Scene, "exits", i)))
		}
	}
	s.byID = make(map[string]*spot, len(s.spots))
	for _, sp := range s.spots {
		s.byID[sp.id] = sp
	}
	for _, t := range s.GetTriggers() {
		s.triggers = append(s.triggers, trigger{t, s.GetId() + "/" + t.GetId()})
	}
	slices.SortFunc(s.triggers, func(a, b trigger) int { return cmp.Compare(a.key, b.key) })
}

// text is for authors, in the pack's language.
func (g *game) text(t *contentv1.Text) string { return new(engine.Content).Say(t, g.language) }

// variable returns nil for an unknown one.
func (g *game) variable(name string) (*contentv1.Variable, int) {
	if i, ok := g.vars[name]; ok {
		return g.source.GetVars()[i], i
	}
	return nil, -1
}

func initial(v *contentv1.Variable) int32 {
	switch {
	case len(v.GetWords()) > 0:
		return 0
	case v.Initial != nil:
		return v.GetInitial()
	}
	return v.GetMin()
}
