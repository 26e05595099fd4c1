package realm

import (
	"fmt"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/script"
)

// gates judges whether a condition puts an end to a round of trades.
type gates struct {
	reach *reach
	// undone holds the flags and the standing that some effect takes back.
	undone map[fact]bool
}

func newGates(r *reach, scripts script.List) gates {
	undone := map[fact]bool{}
	for _, s := range scripts {
		for _, e := range s.Effects() {
			switch {
			case e.GetClearFlag() != "":
				undone[fact{kind: factFlag, id: e.GetClearFlag()}] = true
			case e.GetReputation().GetAmount() < 0:
				undone[fact{kind: factReputation, id: e.GetReputation().GetRegion()}] = true
			case e.GetRenown() < 0:
				undone[fact{kind: factRenown}] = true
			}
		}
	}
	return gates{r, undone}
}

// staysOpen holds for a condition that a hero can meet, and that asks only for goods, or for what
// is never lost.
func (g gates) staysOpen(c *contentv1.Condition) bool {
	return g.lasts(c) && g.reach.unmet(g.reach.needsOf(c, engine.Place{})) < 0
}

func (g gates) lasts(c *contentv1.Condition) bool {
	switch kind := c.GetKind().(type) {
	case nil, *contentv1.Condition_HasItem, *contentv1.Condition_Coin, *contentv1.Condition_Defeated, *contentv1.Condition_Discovered:
		return true
	case *contentv1.Condition_All:
		return !slices.ContainsFunc(kind.All.GetConditions(), func(part *contentv1.Condition) bool { return !g.lasts(part) })
	case *contentv1.Condition_Flag:
		return !g.undone[fact{kind: factFlag, id: kind.Flag}]
	case *contentv1.Condition_Reputation:
		return !g.undone[fact{kind: factReputation, id: kind.Reputation.GetRegion()}]
	case *contentv1.Condition_Renown:
		return !g.undone[fact{kind: factRenown}]
	case *contentv1.Condition_Quest:
		return kind.Quest.GetState() == contentv1.QuestState_QUEST_STATE_DONE
	}
	return false
}

// favours returns the choices that give something, and that nothing keeps a hero from picking again.
func (g *game) favours(d *script.Dialog, speakers []*contentv1.Npc, gates gates) (all []trade) {
	repeatable := func(c *contentv1.Choice) bool { return !c.GetOnce() && gates.staysOpen(c.GetShow()) }
	asksNothing := func(c *contentv1.Choice) bool {
		return repeatable(c) && len(suretyOf(c.GetShow()).least) == 0 && !does(c, func(e *contentv1.Effect) bool { return e.GetRequireItem() != nil })
	}
	revisited, unguarded := nodesBy(d, repeatable), nodesBy(d, asksNothing)
	alwaysThere := slices.ContainsFunc(speakers, func(n *contentv1.Npc) bool { return gates.lasts(n.GetCondition()) })
	unconditional := slices.ContainsFunc(speakers, func(n *contentv1.Npc) bool { return n.GetCondition() == nil })
	for i, node := range d.GetNodes() {
		for j, choice := range node.GetChoices() {
			if !repeatable(choice) {
				continue
			}
			// One that does not leave its node can be picked again at once, however the hero came there.
			stays := !does(choice, script.Leaves)
			var sure *surety
			if stays || (unconditional && unguarded[node]) {
				sure = suretyOf(choice.GetShow())
			}
			t, gives := g.tradeOf(choice.GetSteps(), sure)
			comesRound := revisited[node] && (alwaysThere || !does(choice, movesStory))
			if gives && (comesRound || (stays && t.paysAlone() && gates.reach.has(factNode, d.GetId()+"/"+node.GetId()))) {
				t.name, t.at = fmt.Sprintf("pick %q in the dialogue %q", choice.GetId(), d.GetId()), engine.At(d.Dialog, "nodes", i, "choices", j)
				all = append(all, t)
			}
		}
	}
	return all
}

// paysAlone reports whether a trade gains with no other to feed it.
func (t trade) paysAlone() bool {
	for _, n := range t.items {
		if n < 0 {
			return false
		}
	}
	return t.coin > 0 || (t.coin == 0 && t.standing)
}

// nodesBy returns the nodes that can be reached by some of the choices, without taking a branch.
func nodesBy(d *script.Dialog, passable func(*contentv1.Choice) bool) map[*contentv1.DialogNode]bool {
	seen := map[*contentv1.DialogNode]bool{d.Opening: true}
	for queue := []*contentv1.DialogNode{d.Opening}; len(queue) > 0; queue = queue[1:] {
		for _, choice := range queue[0].GetChoices() {
			for _, e := range choice.GetSteps() {
				if next := d.Node(e.GetGotoNode()); next != nil && !seen[next] && passable(choice) {
					seen[next], queue = true, append(queue, next)
				}
			}
		}
	}
	return seen
}

// does reports whether a choice has such a step, in a branch or not.
func does(choice *contentv1.Choice, such func(*contentv1.Effect) bool) bool {
	var search func([]*contentv1.Effect) bool
	search = func(effects []*contentv1.Effect) bool {
		return slices.ContainsFunc(effects, func(e *contentv1.Effect) bool {
			return such(e) || search(e.GetIf().GetThen()) || search(e.GetIf().GetElse())
		})
	}
	return search(choice.GetSteps())
}

// movesStory holds for an effect that could send an NPC away.
func movesStory(e *contentv1.Effect) bool {
	return e.GetSetFlag() != "" || e.GetClearFlag() != "" || e.GetStartQuest() != "" || e.GetDiscover() != ""
}
