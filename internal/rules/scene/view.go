package scene

import (
	"cmp"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

func (g *game) View(t *engine.Turn, view *pb.Character) {
	p := g.player(t)
	view.Scenes = &pb.Adventurer{Mode: p.GetMode(), EndingIds: slices.Clone(t.State.GetScenes().GetEndings()), Hosted: t.Content.HostOf(systemName) != nil}
	if s := p.here(); s != nil {
		view.Scenes.Scene = &pb.Named{Id: s.GetId(), Name: t.Say(s.GetTitle())}
	}
}

// A Sight is a story as its player may see it.
type Sight struct {
	// Scene is nil if there is no playthrough.
	Scene *pb.SceneView
	// Cues are those of the last action. Fresh leaves out those that a remark was added to.
	Cues, Fresh []*pb.Cue
}

// See returns a character's story, or a refusal if its pack has none.
func See(t *engine.Turn) (Sight, error) {
	g, err := engine.GameOf[*game](t)
	if err != nil {
		return Sight{}, err
	}
	p := g.player(t)
	if p.Playthrough == nil {
		return Sight{}, nil
	}
	return Sight{p.view(), p.GetCues(), p.GetCues()[p.GetCuesShown():]}, nil
}

// view allows for an ended playthrough, which may be of another release.
func (p *player) view() *pb.SceneView {
	view := &pb.SceneView{
		Mode: p.GetMode(), Set: p.set(), RemarkOffered: len(p.GetRemarks()) > 0, Note: p.turn.Say(p.GetNote().GetNote()),
		Music: p.sounds[p.GetMusic()].GetPath(), Theme: cmp.Or(p.themes[p.GetTheme()], presets[0]), PlayerId: p.settings.GetPlayer(),
		Screen: p.settings.GetScreen(), SceneRect: p.settings.GetSceneRect(), WindowScale: p.settings.GetWindowScale(),
	}
	if p.GetMode() == ended {
		view.Ending = &pb.EndingView{Id: p.GetEnding().GetId(), Text: p.turn.Say(p.GetEnding().GetText())}
		return view
	}
	for _, s := range p.here().spots {
		if p.holds(s.when) {
			view.Hotspots = append(view.Hotspots, &pb.HotspotView{Id: s.id, Label: p.turn.Say(s.label), Area: s.area, Exit: s.exit, Side: s.side})
		}
	}
	for _, id := range p.GetInventory() {
		view.Inventory = append(view.Inventory, p.itemView(id))
	}
	for i, id := range p.GetSlots() {
		view.Slots = append(view.Slots, p.slotView(i, p.companions[id]))
	}
	for _, line := range p.GetCompanionLog() {
		view.CompanionLog = append(view.CompanionLog, p.spoken(line))
	}
	if p.GetMode() == talking {
		view.Dialog = p.dialogView()
	}
	return view
}

func (p *player) set() *pb.SceneSet {
	s := p.here()
	if s == nil {
		return new(pb.SceneSet)
	}
	set := &pb.SceneSet{Id: s.GetId(), Title: p.turn.Say(s.GetTitle()), Background: p.backgrounds[s.GetBackground()].GetPath(), Selector: s.GetId() == p.settings.GetSelector()}
	for _, sp := range slices.Backward(s.spots) {
		if sp.prop != "" && p.holds(sp.when) {
			set.Props = append(set.Props, &pb.PropView{Path: p.props[sp.prop].GetPath(), Bounds: bounds(corners(sp.area))})
		}
	}
	if set.GetSelector() {
		return set
	}
	set.Walkboxes = cmp.Or(s.GetWalkboxes(), p.settings.GetWalkboxes()).GetPolygons()
	actors := slices.Clone(s.GetActors().GetActors())
	if s.GetActors() == nil && p.settings.GetPlayer() != "" {
		actors = []*contentv1.Actor{{Character: p.settings.GetPlayer()}}
	}
	for _, walker := range p.GetWalkers() {
		actors = append(slices.DeleteFunc(actors, func(a *contentv1.Actor) bool { return a.GetCharacter() == walker.GetCharacter() }), walker)
	}
	for _, a := range actors {
		set.Actors = append(set.Actors, p.actorView(a))
	}
	return set
}

func (p *player) actorView(a *contentv1.Actor) *pb.ActorView {
	who, r := p.characters[a.GetCharacter()], p.settings.GetSceneRect()
	downstage := &contentv1.Point{X: r.GetX() + r.GetWidth()/2, Y: r.GetY() + r.GetHeight()*9/10}
	return &pb.ActorView{Id: a.GetCharacter(), Name: p.turn.Say(who.GetLabel()), At: cmp.Or(a.GetAt(), who.GetStart(), downstage), Color: who.GetColor(), Art: who.GetArt()}
}

func (p *player) itemView(id string) *pb.HeldItem {
	return &pb.HeldItem{Id: id, Label: p.turn.Say(p.items[id].label), Icon: p.items[id].GetIcon()}
}

func (p *player) slotView(i int, c *contentv1.Companion) *pb.SlotView {
	view := &pb.SlotView{Slot: int32(i) + 1}
	if c != nil {
		view.Companion = &pb.Named{Id: c.GetId(), Name: p.turn.Say(p.characters[c.GetCharacter()].GetLabel())}
	}
	if carrier := p.items[c.GetItem()]; carrier != nil {
		view.Icon = carrier.GetIcon()
	}
	return view
}

func (p *player) dialogView() *pb.DialogView {
	view, node := &pb.DialogView{WithCompanion: p.GetConfidant() != ""}, p.GetStory().GetNode()
	for _, line := range p.dialog().Node(node).GetLines() {
		view.Lines = append(view.Lines, p.spoken(p.attributed(line)))
	}
	for _, option := range p.runner().Options(p.dialog(), node) {
		view.Choices = append(view.Choices, &pb.ReplyView{Id: option.GetId(), Text: p.turn.Say(option.GetText()), Spent: option.Spent})
	}
	return view
}
