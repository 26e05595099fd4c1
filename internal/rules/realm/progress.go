package realm

import (
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/sorted"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// progress says how far the hero is with the step in hand. Talking has no measure: creditTalk
// ends such a step.
func (h hero) progress(e errand) (done, goal int32) {
	var met bool
	switch step := e.step(); aim := step.GetGoal().(type) {
	case *contentv1.QuestStep_Defeat:
		done = max(e.GetKills(), h.feats(aim.Defeat))
	case *contentv1.QuestStep_Collect:
		done = h.owned(aim.Collect.GetItem())
	case *contentv1.QuestStep_Visit:
		met = h.GetJourney() == nil && h.GetLocation() == aim.Visit
	case *contentv1.QuestStep_Flag:
		met = sorted.Has(h.GetStory().GetFlags(), aim.Flag)
	}
	if goal = goalOf(e.step()); met {
		return goal, goal
	}
	return min(done, goal), goal
}

func goalOf(step *contentv1.QuestStep) int32 {
	return max(1, step.GetDefeat().GetCount(), step.GetCollect().GetQuantity())
}

// advanceQuests ends every step that is met, and every quest that needs nobody to take it back.
func (h hero) advanceQuests() {
	for h.advanceQuest() {
		// Its rewards may have begun or furthered others.
		continue
	}
}

// advanceQuest goes as far as the first quest that ends, and reports whether one did.
func (h hero) advanceQuest() bool {
	for e := range h.errands() {
		for e.step() != nil {
			if done, goal := h.progress(e); done < goal {
				break
			}
			h.finishStep(e)
		}
		if e.quest.receiver == nil && h.ready(e) && !h.turn.Off(questSwitch, e.GetQuest()) {
			h.completeQuest(e)
			return true
		}
	}
	return false
}

func (h hero) finishStep(e errand) {
	e.Step, e.Kills = e.GetStep()+1, 0
	if e.step() == nil {
		h.emitQuest(e, pb.QuestChange_QUEST_CHANGE_READY)
	} else {
		h.emitQuest(e, pb.QuestChange_QUEST_CHANGE_PROGRESSED)
	}
}

func (h hero) creditTalk(n *npc) {
	for e := range h.errands() {
		if e.step().GetTalk() == n.GetId() {
			h.finishStep(e)
		}
	}
	h.advanceQuests()
}

func (h hero) creditKills(won *encounter) {
	for _, m := range won.monsters {
		tally.Add(&h.Kills, m.GetId(), 1)
	}
	for e := range h.errands() {
		quarry := e.step().GetDefeat()
		if n := won.count(quarry); n > 0 {
			if e.Kills += n; e.GetKills() < quarry.GetCount() {
				h.emitQuest(e, pb.QuestChange_QUEST_CHANGE_PROGRESSED)
			}
		}
	}
}

// feats counts a hero's earlier kills of a quarry that is met only once. They must count, or
// winning that fight too soon would leave the quest stuck.
func (h hero) feats(quarry *contentv1.Quarry) (n int32) {
	for _, kills := range h.GetKills() {
		if m := h.monsters[kills.GetId()]; m != nil && !m.recurs && m.is(quarry) {
			n = min(n+kills.GetCount(), quarry.GetCount())
		}
	}
	return n
}

func (m *monster) is(quarry *contentv1.Quarry) bool {
	return m.GetId() == quarry.GetMonster() || (m.GetCategory() != "" && m.GetCategory() == quarry.GetCategory())
}

// count returns how many of an encounter's monsters are the quarry, which may be nil.
func (e *encounter) count(quarry *contentv1.Quarry) (n int32) {
	for _, m := range e.monsters {
		if m.is(quarry) {
			n++
		}
	}
	return n
}

// furthers reports whether winning an encounter could bring a quest on.
func (h hero) furthers(e errand, fight *encounter) bool {
	step := e.step()
	if fight.count(step.GetDefeat()) > 0 {
		return true
	}
	for _, m := range fight.monsters {
		for _, d := range m.loot {
			id := d.item.GetId()
			if (id == step.GetCollect().GetItem() || (step == nil && tally.Count(h.missing(e), id) > 0)) && h.holds(d.GetCondition()) {
				return true
			}
		}
	}
	var sets bool
	h.trace(fight.GetOnVictory(), func(effect *contentv1.Effect) {
		sets = sets || (effect.GetSetFlag() != "" && effect.GetSetFlag() == step.GetFlag()) ||
			(effect.GetGive() != nil && effect.GetGive().GetItem() == step.GetCollect().GetItem())
	})
	return sets
}
