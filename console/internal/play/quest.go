package play

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// trackedQuests is how many quests the tracker shows.
const trackedQuests = 3

func (c *client) questLog(r *http.Request) (*pb.GetQuestLogResponse, error) {
	return c.site.Npc.GetQuestLog(r.Context(), &pb.GetQuestLogRequest{CharacterId: characterID(r)})
}

func (c *client) showQuests(w http.ResponseWriter, r *http.Request) error {
	res, err := c.questLog(r)
	if err != nil {
		return err
	}
	v, err := c.viewOf(w, r, res.GetCharacter())
	if err != nil {
		return err
	}
	c.site.Render(w, r, http.StatusOK, questPage(v, res.GetQuestLog()))
	return nil
}

func (c *client) showEnding(w http.ResponseWriter, r *http.Request) error {
	res, err := c.questLog(r)
	if err != nil {
		return err
	}
	if res.GetQuestLog().GetEnding() == nil {
		web.Redirect(w, r, questScreen.of(characterID(r)))
		return nil
	}
	v, err := c.viewOf(w, r, res.GetCharacter())
	if err != nil {
		return err
	}
	c.site.Render(w, r, http.StatusOK, endingPage(v, res.GetQuestLog()))
	return nil
}

// questsOf parts those under way, newest first, from those done.
func questsOf(log *pb.QuestLog) (underWay, done []*pb.Quest) {
	for _, q := range log.GetQuests() {
		if q.GetStage() == pb.QuestStage_QUEST_STAGE_DONE {
			done = append(done, q)
		} else {
			underWay = append(underWay, q)
		}
	}
	slices.Reverse(underWay)
	return underWay, done
}

// untilRepeat returns when the next of these quests is offered again, or 0.
func (v view) untilRepeat(quests []*pb.Quest) (next time.Duration) {
	for _, q := range quests {
		next = sooner(next, v.until(q.GetRepeatTime()))
	}
	return next
}

// stepsOf adds to a quest's steps what is left once they are done: finding again what was lost, or
// handing it in.
func (c *catalog) stepsOf(q *pb.Quest) []*pb.QuestStep {
	steps := slices.Clone(q.GetSteps())
	for _, lost := range q.GetMissing() {
		steps = append(steps, &pb.QuestStep{Text: "Replace " + c.some(lost.GetItem().GetId(), lost.GetQuantity()), Goal: 1})
	}
	if q.GetStage() == pb.QuestStage_QUEST_STAGE_READY && q.GetReceiver() != nil {
		steps = append(steps, &pb.QuestStep{Text: "Go to " + q.GetReceiver().GetName() + " at " + q.GetReceiverLocation().GetName(), Goal: 1})
	}
	return steps
}

func stepDone(step *pb.QuestStep) bool { return step.GetProgress() >= step.GetGoal() }

func (c *catalog) rewardFacts(reward *pb.Reward) (facts []string) {
	for _, s := range []stat{{c.coinName, reward.GetCoin()}, {"renown", reward.GetRenown()}} {
		if s.value != 0 {
			facts = append(facts, s.signed())
		}
	}
	for _, gain := range reward.GetReputation() {
		facts = append(facts, c.teller.ReputationGain(gain.GetRegion().GetId(), gain.GetPoints()))
	}
	return facts
}

func paragraphs(text string) []string { return strings.Split(text, "\n\n") }
