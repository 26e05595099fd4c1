package scene

import (
	"maps"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/script"
)

// A coverage is what has happened in any state of a search. A nil one notes nothing.
type coverage struct {
	effects map[*contentv1.Effect]struct{}
	scenes  map[string]struct{}
	choices map[*contentv1.Choice]struct{}
	// heard holds the companions' dialogues whose every choice has been offered.
	heard map[*script.Dialog]bool
}

func newCoverage() *coverage {
	return &coverage{map[*contentv1.Effect]struct{}{}, map[string]struct{}{}, map[*contentv1.Choice]struct{}{}, map[*script.Dialog]bool{}}
}

func (c *coverage) note(e *contentv1.Effect) {
	if c != nil {
		c.effects[e] = struct{}{}
	}
}

func (c *coverage) visit(sceneID string) {
	if c != nil {
		c.scenes[sceneID] = struct{}{}
	}
}

// listen notes the choices that a state offers, and those that its companions would.
func (c *coverage) listen(p *player) {
	if p.GetMode() == talking {
		c.offer(p.runner().Options(p.dialog(), p.GetStory().GetNode()))
		return
	}
	for _, id := range p.GetSlots() {
		if d := p.dialogs[p.companions[id].GetDialog()]; d != nil && !c.heard[d] {
			c.confer(p, d)
			unheard := len(c.unoffered(d.Dialog))
			c.heard[d] = unheard == 0
			p.spend(unheard)
		}
	}
}

func (c *coverage) offer(options []script.Option) {
	for _, option := range options {
		c.choices[option.Choice] = struct{}{}
	}
}

// confer follows a companion's dialogue without playing it, which is sound since it changes nothing.
func (c *coverage) confer(p *player, d *script.Dialog) {
	for nodes, i := []string{d.Opening.GetId()}, 0; i < len(nodes) && p.spend(len(nodes)); i++ {
		options := p.runner().Options(d, nodes[i])
		c.offer(options)
		for _, option := range options {
			budget := maxSteps
			if next := p.exitOf(option.GetSteps(), &budget).GetGotoNode(); next != "" && !slices.Contains(nodes, next) {
				nodes = append(nodes, next)
			}
		}
	}
}

// exitOf returns the last effect by which some steps would leave a node, or nil.
func (p *player) exitOf(steps []*contentv1.Effect, budget *int) (exit *contentv1.Effect) {
	p.runner().Trace(steps, func(e *contentv1.Effect) {
		if *budget--; p.spend(1) && e.GetRunScript() != "" && *budget > 0 {
			e = p.exitOf(p.scripts[e.GetRunScript()].GetSteps(), budget)
		}
		if script.Leaves(e) {
			exit = e
		}
	})
	return exit
}

func choiceKey(d *contentv1.Dialog, node *contentv1.DialogNode, choice *contentv1.Choice) string {
	return d.GetId() + "/" + node.GetId() + "/" + choice.GetId()
}

func (c *coverage) unoffered(d *contentv1.Dialog) (keys []string) {
	for _, node := range d.GetNodes() {
		for _, choice := range node.GetChoices() {
			if _, ok := c.choices[choice]; !ok {
				keys = append(keys, choiceKey(d, node, choice))
			}
		}
	}
	return keys
}

// listGaps says what a whole search never met.
func (c *coverage) listGaps(g *game, proof *pb.StoryProof) {
	given, set, written := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for e := range c.effects {
		given[e.GetGive().GetItem()], set[e.GetSetFlag()] = true, true
	}
	for _, slot := range g.settings.GetCompanionSlots() {
		given[g.companions[slot.GetCompanion()].GetItem()] = true
	}
	for _, e := range g.allScripts().Effects() {
		written[e.GetEnd().GetId()] = true
	}
	delete(written, "")
	for _, way := range proof.GetEndings() {
		delete(written, way.GetEndingId())
	}
	proof.UnreachedEndingIds = slices.Sorted(maps.Keys(written))
	proof.UnheldItemIds, proof.UnsetFlagIds = idsNotIn(g.source.GetItems(), given), idsNotIn(g.source.GetFlags(), set)
	for _, d := range g.source.GetDialogs() {
		proof.UnofferedChoices = append(proof.UnofferedChoices, c.unoffered(d)...)
	}
	for _, s := range g.ordered {
		if _, reached := c.scenes[s.GetId()]; !reached {
			proof.UnreachedSceneIds = append(proof.UnreachedSceneIds, s.GetId())
			continue
		}
		for _, sp := range s.spots {
			if sp.needs == "" {
				continue
			}
			if _, opened := c.effects[sp.verbs[use].steps[0]]; !opened {
				proof.UnopenedExits = append(proof.UnopenedExits, s.GetId()+"/"+sp.id)
			}
		}
	}
}

func idsNotIn[D interface{ GetId() string }](documents []D, met map[string]bool) (ids []string) {
	for _, d := range documents {
		if !met[d.GetId()] {
			ids = append(ids, d.GetId())
		}
	}
	slices.Sort(ids)
	return ids
}
