package realm

import (
	"iter"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/sorted"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// An errand is a quest under way.
type errand struct {
	*statev1.Errand
	quest *quest
}

// step returns the one in hand, or nil once all are done. A new release may have fewer steps than
// the hero has done.
func (e errand) step() *contentv1.QuestStep {
	if steps := e.quest.GetSteps(); int(e.GetStep()) < len(steps) {
		return steps[e.GetStep()]
	}
	return nil
}

// errands yields the quests under way, passing over those that lie dormant.
func (h hero) errands() iter.Seq[errand] {
	return func(yield func(errand) bool) {
		for _, e := range h.GetErrands() {
			if q := h.quests[e.GetQuest()]; q != nil && !yield(errand{e, q}) {
				return
			}
		}
	}
}

func (h hero) errand(questID string) (errand, bool) {
	for _, e := range h.GetErrands() {
		if q := h.quests[questID]; e.GetQuest() == questID && q != nil {
			return errand{e, q}, true
		}
	}
	return errand{}, false
}

// missing returns what the hero collected for a quest, and must have to hand it in, but has not.
func (h hero) missing(e errand) (lacking []*statev1.Tally) {
	for it, n := range h.known(e.quest.tribute) {
		tally.Add(&lacking, it.GetId(), n-h.owned(it.GetId()))
	}
	return lacking
}

func (h hero) ready(e errand) bool { return e.step() == nil && len(h.missing(e)) == 0 }

func (h hero) questIs(q *quest, state contentv1.QuestState) bool {
	e, active := h.errand(q.GetId())
	switch done := sorted.Has(h.GetDone(), q.GetId()); state {
	case contentv1.QuestState_QUEST_STATE_UNSTARTED:
		return !active && !done
	case contentv1.QuestState_QUEST_STATE_ACTIVE:
		return active
	case contentv1.QuestState_QUEST_STATE_READY:
		return active && h.ready(e)
	default:
		return done
	}
}

func (h hero) repeatAt(q *quest) int64 {
	return timeOf(h.GetLastDone(), q.GetId()) + 1000*int64(q.GetCooldownSeconds())
}

func (h hero) mayBegin(q *quest) bool {
	if _, active := h.errand(q.GetId()); active {
		return false
	}
	return !sorted.Has(h.GetDone(), q.GetId()) || (q.GetRepeatable() && h.repeatAt(q) <= h.now)
}

// offered does not ask where the hero stands.
func (h hero) offered(q *quest) bool {
	return q != nil && q.giver != nil && h.mayBegin(q) && h.holds(q.GetCondition()) && !h.turn.Off(questSwitch, q.GetId())
}

func (h hero) planAccept(id string) (func(), error) {
	if err := h.turn.Allow(questSwitch, id); err != nil {
		return nil, err
	}
	q := h.quests[id]
	if !h.offered(q) {
		return nil, fault.New(pb.Reason_REASON_QUEST_NOT_OFFERED, `the quest "{quest}" is not on offer`, "quest", id)
	}
	_, err := h.meet(q.giver.GetId())
	return func() { h.beginQuest(q, nil) }, err
}

// beginQuest takes the hero's fighter during a fight, and otherwise nil.
func (h hero) beginQuest(q *quest, me *fighter) {
	e := errand{&statev1.Errand{Quest: q.GetId()}, q}
	h.Errands = append(h.Errands, e.Errand)
	h.emitQuest(e, pb.QuestChange_QUEST_CHANGE_STARTED)
	stage{hero: h.owing(q.GetId()), cause: pb.Cause_CAUSE_QUEST, speaker: q.GetGiver(), me: me}.runner().Run(q.GetOnStart())
}

func notActive(id string) error {
	return fault.New(pb.Reason_REASON_QUEST_NOT_ACTIVE, `the quest "{quest}" is not under way`, "quest", id)
}

func (h hero) planComplete(id string) (func(), error) {
	e, active := h.errand(id)
	if !active {
		return nil, notActive(id)
	}
	if err := h.turn.Allow(questSwitch, id); err != nil {
		return nil, err
	}
	if e.step() != nil {
		return nil, fault.New(pb.Reason_REASON_QUEST_NOT_READY, `the quest "{quest}" has steps left`, "quest", id)
	}
	for it := range h.known(h.missing(e)) {
		return nil, lacks(it.GetId(), int64(tally.Count(e.quest.tribute, it.GetId())))
	}
	_, err := h.meet(e.quest.receiverID())
	return func() { h.completeQuest(e) }, err
}

func (h hero) completeQuest(e errand) {
	q := e.quest
	h = h.owing(q.GetId())
	h.dropErrand(e)
	first := sorted.Add(&h.Done, q.GetId())
	if q.GetRepeatable() {
		setTime(&h.LastDone, q.GetId(), h.now)
	}
	for it, n := range h.known(q.tribute) {
		h.surrender(it, n, pb.Cause_CAUSE_QUEST)
	}
	h.emitQuest(e, pb.QuestChange_QUEST_CHANGE_COMPLETED)
	h.run(q.GetRewards(), pb.Cause_CAUSE_QUEST, q.receiverID())
	if first && q.GetId() == h.settings.GetFinalQuest() {
		h.turn.Emit(&pb.Event{Kind: &pb.Event_StoryEnded{StoryEnded: &pb.StoryEnded{}}})
	}
}

// abandonable holds if the quest can be had again, and beginning it again would give nothing twice.
func (h hero) abandonable(q *quest) bool {
	return q.giver != nil && len(q.GetOnStart()) == 0 && !q.scripted && h.holds(q.GetCondition()) && h.holds(q.giver.GetCondition())
}

func (h hero) planAbandon(id string) (func(), error) {
	e, active := h.errand(id)
	switch {
	case !active:
		return nil, notActive(id)
	case !h.abandonable(e.quest):
		return nil, fault.New(pb.Reason_REASON_CANNOT_GIVE_UP, `the quest "{quest}" cannot be abandoned`, "quest", id)
	}
	return func() {
		h.dropErrand(e)
		h.emitQuest(e, pb.QuestChange_QUEST_CHANGE_ABANDONED)
	}, nil
}

func (h hero) dropErrand(e errand) {
	h.Errands = slices.DeleteFunc(h.GetErrands(), func(other *statev1.Errand) bool { return other == e.Errand })
}

func (h hero) emitQuest(e errand, change pb.QuestChange) {
	h.turn.Emit(&pb.Event{Kind: &pb.Event_QuestChanged{QuestChanged: &pb.QuestChanged{
		QuestId: e.GetQuest(), Change: change, StepsDone: e.GetStep(), Kills: e.GetKills(), KillsNeeded: e.step().GetDefeat().GetCount(),
	}}})
}
