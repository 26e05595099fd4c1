package scene

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/sorted"
)

// Stage opens a playthrough at a scene, a script or a dialogue, or with an item or a companion.
func (g *game) Stage(t *engine.Turn, document proto.Message, kit *pb.PreviewHero) *pb.PreviewOpening {
	if host := t.Content.HostOf(systemName); host != nil {
		host.Usher(t, systemName)
	}
	t.Events = nil // It may have begun by itself.
	p := &player{game: g, turn: &engine.Turn{Content: t.Content, Languages: t.Languages}}
	p.begin()
	p.equipWith(kit)
	caption := p.stage(document)
	if p.run() != nil {
		p.begin()
		p.arrive(g.settings.GetStartScene())
		p.Mode, caption = playing, "Its opening never finishes, so it was left out"
	}
	p.keep(t)
	src := g.source
	return &pb.PreviewOpening{Caption: caption, Screen: pb.PreviewScreen_PREVIEW_SCREEN_STORY, Choices: []*pb.HoldingChoices{
		engine.Choices("scenes/items", "Items", src.GetItems(), func(it *contentv1.SceneItem) string { return t.Say(it.GetLabel()) }),
		engine.Choices("scenes/flags", "Flags", src.GetFlags(), (*contentv1.Flag).GetId),
		engine.Choices("scenes/companions", "Companions", src.GetCompanions(), (*contentv1.Companion).GetId),
	}}
}

func (p *player) equipWith(kit *pb.PreviewHero) {
	for _, it := range engine.Held(kit, "scenes/items", p.items) {
		p.hold(it.id)
	}
	for _, f := range engine.Held(kit, "scenes/flags", engine.Index(p.source.GetFlags(), itself)) {
		sorted.Add(&p.Story.Flags, f.GetId())
	}
	for _, c := range engine.Held(kit, "scenes/companions", p.companions) {
		p.bring(c.GetId())
	}
}

func (p *player) hold(itemID string) {
	if !p.has(itemID) {
		p.Inventory = append(p.Inventory, itemID)
	}
}

// bring takes a free slot, or else the first.
func (p *player) bring(companionID string) {
	if len(p.GetSlots()) > 0 && !slices.Contains(p.GetSlots(), companionID) {
		p.equip(companionID, max(0, slices.Index(p.GetSlots(), "")))
	}
}

func (p *player) stage(document proto.Message) (caption string) {
	first := p.settings.GetStartScene()
	switch d := document.(type) {
	case *contentv1.Scene:
		p.enter(d.GetId())
		return "At " + p.turn.Say(d.GetTitle())
	case *contentv1.Flag:
		sorted.Add(&p.Story.Flags, d.GetId())
		p.enter(p.homeOf(func(e *contentv1.Effect) bool { return e.GetSetFlag() == d.GetId() }))
		return "With " + d.GetId() + " set"
	case *contentv1.Variable:
		return p.stage(p.scenes[p.homeOf(func(e *contentv1.Effect) bool {
			return cmp.Or(e.GetSetVar().GetName(), e.GetAddVar().GetName()) == d.GetId()
		})].Scene)
	case *contentv1.Background:
		return p.stageWhere(func(s *scene) bool { return s.GetBackground() == d.GetId() })
	case *contentv1.Prop:
		return p.stageWhere(func(s *scene) bool {
			return slices.ContainsFunc(s.spots, func(sp *spot) bool { return sp.prop == d.GetId() })
		})
	case *contentv1.SceneCharacter:
		return p.stageWhere(func(s *scene) bool {
			return slices.ContainsFunc(s.GetActors().GetActors(), func(a *contentv1.Actor) bool { return a.GetCharacter() == d.GetId() })
		})
	case *contentv1.Sound:
		p.arrive(first)
		p.playMusic(d.GetId())
		return "Playing " + d.GetId()
	case *contentv1.Script:
		p.arrive(p.homeOf(func(e *contentv1.Effect) bool { return e.GetRunScript() == d.GetId() }))
		p.pushScript(d.GetId())
		return "Running " + d.GetId()
	case *contentv1.Dialog:
		p.arrive(p.homeOf(func(e *contentv1.Effect) bool { return e.GetRunDialog() == d.GetId() }))
		if c := engine.First(p.source.GetCompanions(), func(c *contentv1.Companion) bool { return c.GetDialog() == d.GetId() }); c != nil {
			p.Confidant = c.GetId()
			p.bring(c.GetId())
		}
		p.open(d.GetId())
		return "In the dialogue " + d.GetId()
	case *contentv1.SceneItem:
		p.arrive(first)
		p.hold(d.GetId())
		return "Holding " + p.turn.Say(d.GetLabel())
	case *contentv1.Companion:
		p.arrive(first)
		p.bring(d.GetId())
		return "With " + d.GetId()
	case *contentv1.Theme:
		p.arrive(first)
		p.Theme = d.GetId()
		return "In the theme " + d.GetId()
	}
	p.push(p.opening)
	p.enter(first)
	return engine.FromTheStart
}

// stageWhere opens at the first scene that matches, or else at the one where play opens.
func (p *player) stageWhere(matches func(*scene) bool) (caption string) {
	return p.stage(cmp.Or(engine.First(p.ordered, matches), p.scenes[p.settings.GetStartScene()]).Scene)
}

// homeOf returns the first scene that has a step which matches, or else the one where play opens.
func (g *game) homeOf(matches func(*contentv1.Effect) bool) string {
	for at, e := range g.handlers().Effects() {
		if s, ok := at.Document.(*contentv1.Scene); ok && matches(e) {
			return s.GetId()
		}
	}
	return g.settings.GetStartScene()
}

// Engagement has an edit play a dialogue or a cutscene again, since their steps wait in the state.
func (*game) Engagement(c *statev1.Character) engine.Engagement {
	if len(c.GetScenes().GetPlaythrough().GetQueue()) > 0 {
		return engine.Talking
	}
	return engine.Disengaged
}

// Refit keeps a playthrough whose scene is still there, with what is left of the rest.
func (g *game) Refit(t *engine.Turn) bool {
	p := g.player(t)
	if !underWay(p.Playthrough) {
		return true
	}
	if p.here() == nil || len(p.GetQueue()) > 0 {
		return false
	}
	if p.scenes[p.GetPreviousScene()] == nil {
		p.PreviousScene = ""
	}
	p.Inventory = slices.DeleteFunc(p.Inventory, func(id string) bool { return p.items[id] == nil })
	fresh := &player{game: g}
	fresh.begin()
	for i, id := range p.GetSlots()[:min(len(p.GetSlots()), len(fresh.GetSlots()))] {
		if p.companions[id] != nil {
			fresh.equip(id, i)
		}
	}
	for _, old := range p.GetVars() {
		v, i := p.variable(old.GetId())
		if n := old.GetCount(); v != nil && v.GetMin() <= n && n <= max(v.GetMax(), int32(len(v.GetWords()))-1) {
			fresh.Vars[i].Count = n
		}
	}
	p.Slots, p.Vars, p.Cues, p.CuesShown = fresh.GetSlots(), fresh.GetVars(), nil, 0
	return true
}
