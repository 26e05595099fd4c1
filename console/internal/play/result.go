package play

import (
	"net/http"
	"slices"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A result is the screen that follows a fight.
type result struct {
	inventory
	ended *pb.FightEnded
	log   combatLog
	// won and lost are what the fight's end gave and took.
	won, lost []*pb.ItemChanged
	// aftermath tells what else came of it.
	aftermath  []line
	storyEnded bool
	quests     *pb.QuestLog
}

// showResult shows how the last fight ended, until the hero moves on.
func (c *client) showResult(w http.ResponseWriter, r *http.Request) error {
	res, err := c.site.Character.GetInventory(r.Context(), &pb.GetInventoryRequest{CharacterId: characterID(r)})
	if err != nil {
		return err
	}
	events, err := c.history(r.Context(), res.GetCharacter(), logEvents)
	if err != nil {
		return err
	}
	end := lastIndex(events, endsFight)
	if end < 0 || slices.ContainsFunc(events[end:], func(e *pb.Event) bool { return startsFight(e) || e.GetTravelStarted() != nil }) {
		web.Redirect(w, r, worldScreen.of(characterID(r)))
		return nil
	}
	v, err := c.viewOf(w, r, res.GetCharacter())
	if err != nil {
		return err
	}
	quests, err := c.questLog(r)
	if err != nil {
		return err
	}

	page := result{
		quests:     quests.GetQuestLog(),
		storyEnded: slices.ContainsFunc(events[end:], endsStory),
		inventory:  inventory{view: v, held: res.GetInventory()},
		ended:      events[end].GetFightEnded(),
		log:        v.narrate(events[lastIndex(events, startsFight)+1:end], nil),
	}
	for _, e := range events[end+1:] {
		switch changed := e.GetItemChanged(); changed.GetCause() {
		case pb.Cause_CAUSE_LOOT, pb.Cause_CAUSE_CLAIMED:
			page.won = append(page.won, changed)
		case pb.Cause_CAUSE_DEFEAT:
			page.lost = append(page.lost, changed)
		default:
			if told := v.tell(e); told.text != "" && e.GetVersion() == events[end].GetVersion() && !arrives(e) {
				page.aftermath = append(page.aftermath, told)
			}
		}
	}
	c.site.Render(w, r, http.StatusOK, resultPage(page))
	return nil
}
