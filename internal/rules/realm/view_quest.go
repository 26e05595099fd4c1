package realm

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/sorted"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// QuestLog returns the hero's quests, reputation and renown.
func QuestLog(t *engine.Turn) (*pb.QuestLog, error) { return viewOf(t, hero.questLogView) }

// Titles returns the function that names the rank of so much renown, or gives nil below the first.
func Titles(t *engine.Turn) (func(renown int32) *pb.Named, error) {
	g, err := engine.GameOf[*game](t)
	return func(renown int32) *pb.Named {
		return g.hero(t).reputeView(g.settings.GetRenownRanks(), renown).GetRank()
	}, err
}

func (h hero) questLogView() *pb.QuestLog {
	view := &pb.QuestLog{Renown: h.reputeView(h.settings.GetRenownRanks(), h.GetRenown())}
	for e := range h.errands() {
		view.Quests = append(view.Quests, h.questView(e.quest, false))
	}
	for _, source := range h.source.GetQuests() {
		if _, active := h.errand(source.GetId()); !active && sorted.Has(h.GetDone(), source.GetId()) {
			view.Quests = append(view.Quests, h.questView(h.quests[source.GetId()], false))
		}
	}
	been := engine.Link(h.locations, h.GetVisited())
	for _, region := range h.source.GetRegions() {
		if tally.Count(h.GetReputation(), region.GetId()) > 0 || slices.ContainsFunc(been, func(l *location) bool { return l.GetRegion() == region.GetId() }) {
			view.Reputation = append(view.Reputation, h.reputationView(region))
		}
	}
	if ending := h.settings.GetEnding(); sorted.Has(h.GetDone(), h.settings.GetFinalQuest()) {
		view.Ending = &pb.Ending{Title: h.turn.Say(ending.GetTitle()), Text: h.turn.Say(ending.GetText())}
	}
	return view
}

func (h hero) reputationView(region *contentv1.Region) *pb.Repute {
	view := h.reputeView(region.GetRanks(), tally.Count(h.GetReputation(), region.GetId()))
	view.Region = h.named(region)
	return view
}

func (h hero) reputeView(ranks ladder, points int32) *pb.Repute {
	view := &pb.Repute{Points: points}
	held, next := ranks.at(points)
	if held != nil {
		view.Rank = h.named(held)
	}
	if next != nil {
		view.NextRank, view.NextThreshold = h.named(next), next.GetThreshold()
	}
	return view
}

// questView shows a quest that is under way, on offer or done.
func (h hero) questView(q *quest, onOffer bool) *pb.Quest {
	view := &pb.Quest{Quest: h.named(q), Description: h.turn.Say(q.GetDescription()), Reward: h.rewardView(q), Repeatable: q.GetRepeatable()}
	if q.receiver != nil {
		view.Receiver, view.ReceiverLocation = h.named(q.receiver), h.named(h.locations[q.receiver.GetLocation()])
	}
	stepsDone, progress := len(q.GetSteps()), int32(0)
	switch e, active := h.errand(q.GetId()); {
	case onOffer:
		view.Stage, stepsDone = pb.QuestStage_QUEST_STAGE_OFFERED, 0
		progress, _ = h.progress(errand{quest: q})
	case !active:
		if view.Stage = pb.QuestStage_QUEST_STAGE_DONE; q.GetRepeatable() && h.repeatAt(q) > h.now {
			view.RepeatTime = timestamp(h.repeatAt(q))
		}
	case h.ready(e):
		view.Stage, view.CanAbandon = pb.QuestStage_QUEST_STAGE_READY, h.abandonable(q)
	default:
		view.Stage, view.CanAbandon, stepsDone = pb.QuestStage_QUEST_STAGE_ACTIVE, h.abandonable(q), int(e.GetStep())
		if progress, _ = h.progress(e); e.step() == nil {
			for it, n := range h.known(h.missing(e)) {
				view.Missing = append(view.Missing, h.stack(it, n))
			}
		}
	}
	for i, step := range q.GetSteps() {
		shown := &pb.QuestStep{Text: h.turn.Say(step.GetText()), Progress: goalOf(step), Goal: goalOf(step)}
		if view.Steps = append(view.Steps, shown); i == stepsDone {
			shown.Progress = progress
			break
		}
	}
	return view
}

func (h hero) rewardView(q *quest) *pb.Reward {
	view := new(pb.Reward)
	for _, e := range q.GetRewards() {
		if e.GetRequireItem() != nil {
			break
		}
		view.Coin, view.Renown = shifted(view.GetCoin(), int64(e.GetCoin())), shifted(view.GetRenown(), int64(e.GetRenown()))
		if gift := e.GetGive(); gift != nil {
			view.Items = append(view.Items, h.stack(h.items[gift.GetItem()], gift.GetQuantity()))
		}
		if gain := e.GetReputation(); gain != nil {
			view.Reputation = append(view.Reputation, &pb.Repute{Region: h.named(h.regions[gain.GetRegion()]), Points: h.reputationFor(gain.GetAmount())})
		}
	}
	return view
}

// questLeadsTo reports whether a quest under way has business at a location.
func (h hero) questLeadsTo(l *location) bool {
	for e := range h.errands() {
		whom := h.npcs[e.step().GetTalk()]
		if h.ready(e) {
			whom = e.quest.receiver
		}
		if e.step().GetVisit() == l.GetId() || (whom != nil && whom.GetLocation() == l.GetId()) ||
			slices.ContainsFunc(l.pool, func(p poolEntry) bool { return h.canDraw(p) && h.furthers(e, p.encounter) }) {
			return true
		}
	}
	return false
}

func (h hero) furthersAQuest(fight *encounter) bool {
	for e := range h.errands() {
		if h.furthers(e, fight) {
			return true
		}
	}
	return false
}
