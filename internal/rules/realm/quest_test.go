package realm_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/realm"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// log lists the quests, as "errand active 1/2", with the progress of the last step shown.
func (p *player) log() string {
	view, _ := realm.QuestLog(p.Turn)
	var parts []string
	for _, q := range view.GetQuests() {
		parts = append(parts, q.GetQuest().GetId(), words.Enum(q.GetStage()))
		if steps := q.GetSteps(); q.GetStage() == pb.QuestStage_QUEST_STAGE_ACTIVE {
			last := steps[len(steps)-1]
			parts = append(parts, fmt.Sprintf("%s %d/%d", last.GetText(), last.GetProgress(), last.GetGoal()))
		}
	}
	return strings.TrimSpace(strings.Join(parts, " ") + " " + view.GetEnding().GetTitle())
}

var (
	accept   = &pb.AcceptQuestRequest{QuestId: "errand"}
	complete = &pb.CompleteQuestRequest{QuestId: "errand"}
	abandon  = &pb.AbandonQuestRequest{QuestId: "errand"}
)

func TestAQuestIsDoneInOrderAndPaysOnce(t *testing.T) {
	p := enter(t, market(`{"id": "ore", "item": "ore"}`, "").with(world{
		"flags":      `{"id": "won"}`,
		"encounters": doc("fight", `"monsters": ["foe"], "onVictory": [{"setFlag": "won"}]`),
		"settings":   `"startingCoin": 8, "finalQuest": "errand", "ending": {"title": "The End", "text": "So."}`,
		"quests": quest("errand", `"rewards": [{"coin": 50}, {"give": {"item": "bar", "quantity": 9}}], "steps": [
			{"text": "talk", "talk": "keeper"}, {"text": "go", "visit": "field"}, {"text": "slay", "defeat": {"category": "beast", "count": 2}},
			{"text": "flag", "flag": "won"}, {"text": "fetch", "collect": {"item": "ore", "quantity": 9}}]`),
	}))
	p.refused(complete, "QUEST_NOT_ACTIVE")
	p.do(accept).refused(accept, "QUEST_NOT_OFFERED")
	want(t, "a later step does not count yet", p.win().home().log(), "errand active talk 0/1")
	want(t, "talked", p.do(greet).log(), "errand active go 0/1")
	want(t, "one kill", p.do(&pb.DiscardItemRequest{ItemId: "ore", Quantity: 4}).win().log(), "errand active slay 1/2")
	p.refused(complete, "QUEST_NOT_READY")
	want(t, "a flag set before counts", p.win().log(), "errand active fetch 8/9")
	want(t, "fetched", p.win().log(), "errand ready")
	p.refused(complete, "NPC_NOT_FOUND")
	p.home().do(&pb.DiscardItemRequest{ItemId: "ore", Quantity: 2}).refused(complete, "ITEM_NOT_FOUND")
	p.do(&pb.BuyItemRequest{NpcId: "keeper", OfferId: "ore"}).do(complete)
	want(t, "the last event", p.Events[len(p.Events)-1].GetStoryEnded() != nil, true)
	want(t, "paid", fmt.Sprint(p.log(), ", ", p.holds(), ", ", p.hero().GetCoin()), "errand done The End, bar×9, 50")
	p.refused(complete, "QUEST_NOT_ACTIVE")
	p.refused(accept, "QUEST_NOT_OFFERED")
}

func TestARepeatableQuestWaitsAndARewardThatDoesNotFitWaitsToo(t *testing.T) {
	p := enter(t, market("", "").with(world{"quests": quest("errand", `"repeatable": true, "cooldownSeconds": 60, "rewards": [{"give": {"item": "bar", "quantity": 6}}]`)}))
	p.do(accept).do(abandon).do(accept).do(complete).wait(59*time.Second).refused(accept, "QUEST_NOT_OFFERED")
	p.wait(-time.Hour).refused(accept, "QUEST_NOT_OFFERED")
	want(t, "twice", p.wait(time.Hour+time.Second).do(accept).do(complete).holds(), "bar×10 (bar×2)")
}

func TestAQuestWithNoGiverRunsByItself(t *testing.T) {
	p := enter(t, world{
		"npcs":      keeper(""),
		"locations": `{"id": "camp", "name": "Camp"}, {"id": "field", "name": "Field", "encounters": [{"encounter": "fight"}], "onFirstVisit": [{"startQuest": "omen"}]}`,
		"quests": doc("omen", `"steps": [{"text": "slay", "defeat": {"monster": "foe"}}], "rewards": [{"renown": 3}, {"startQuest": "echo"}, {"startQuest": "omen"}]`) +
			doc("echo", `"repeatable": true, "rewards": [{"renown": 4}, {"startQuest": "echo"}]`) + quest("errand", `"onStart": [{"coin": 1}]`),
	})
	p.do(accept).refused(abandon, "CANNOT_GIVE_UP")
	want(t, "both", p.win().log(), "errand ready omen done echo done")
	want(t, "each paid once", p.hero().GetRenown(), 7)
}

func TestAQuestOnOfferCountsWhatTheHeroHolds(t *testing.T) {
	p := enter(t, market("", "").with(world{"quests": quest("errand", `"steps": [{"text": "fetch", "collect": {"item": "ore", "quantity": 9}}]`)}))
	view, _ := realm.NPC(p.win().home().Turn, "keeper")
	step := view.GetQuests()[0].GetSteps()[0]
	want(t, "progress", fmt.Sprint(step.GetProgress(), "/", step.GetGoal()), "4/9")
}

func TestAKillIsReportedWithItsGoal(t *testing.T) {
	p := enter(t, market("", "").with(world{"quests": quest("errand", `"steps": [{"text": "slay", "defeat": {"monster": "foe", "count": 3}}]`)}))
	events := p.do(accept).win().win().Events
	changed := events[len(events)-1].GetQuestChanged()
	want(t, "kills", fmt.Sprint(changed.GetKills(), " of ", changed.GetKillsNeeded()), "2 of 3")
}

func TestAQuestThatWouldNotBeOfferedAgainCannotBeAbandoned(t *testing.T) {
	const before = `"condition": {"not": {"defeated": {"monster": "foe"}}}`
	for _, w := range []world{
		{"npcs": keeper(""), "quests": quest("errand", before)},
		{"npcs": keeper(", " + before), "quests": quest("errand", "")},
	} {
		enter(t, w).do(accept).do(abandon).do(accept).win().refused(abandon, "CANNOT_GIVE_UP")
	}
}

func TestAQuestBegunInAFightHealsTheFighter(t *testing.T) {
	p := enter(t, world{
		"settings": `"startingItems": [{"item": "horn"}]`,
		"items":    doc("horn", `"consumable": {"usableInFight": true, "effects": [{"startQuest": "omen"}]}`),
		"quests":   doc("omen", `"onStart": [{"heal": 3}]`),
	}).engage()
	p.do(p.move("attack"))
	want(t, "two blows of 4, and 3 healed", p.do(p.move("use horn")).summary(), "95 | 20 attack")
}

func TestTheBotIsNotKeptByAQuestThatIsAlwaysOnOffer(t *testing.T) {
	p := enter(t, world{"npcs": keeper(""), "quests": quest("errand", `"repeatable": true, "cooldownSeconds": 1`)})
	bot := p.Content.Games[0].NewBot(nil)
	for range 100 {
		if action, wait := bot.Next(p.Turn); action != nil {
			p.do(action)
		} else {
			p.wait(wait)
		}
	}
	want(t, "where it is", p.hero().GetLocation().GetId(), "field")
}

func TestAMonsterThatIsMetOnlyOnceCountsWheneverItFell(t *testing.T) {
	p := enter(t, world{
		"npcs": keeper(""), "encounters": doc("fight", `"monsters": ["foe"], "once": true`),
		"quests": quest("errand", `"steps": [{"text": "slay", "defeat": {"monster": "foe"}}]`),
	})
	want(t, "won too soon", p.win().home().do(accept).log(), "errand ready")
}
