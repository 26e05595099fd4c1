package realm

import (
	"fmt"
	"time"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/sorted"
	"github.com/waystone-games/waystone/internal/rules/tally"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// A record is the figures of one run of the bot.
type record struct {
	game   *game
	start  time.Time
	played time.Duration

	fights, deaths, quests, earned, spent int64
	// milestones holds the time played when each boss first fell and each rank was reached.
	milestones map[string]time.Duration
	// daunted is the last fight that the bot needed to win, and could not.
	daunted *encounter
}

func newRecord(g *game) record { return record{game: g, milestones: map[string]time.Duration{}} }

func bossMilestone(id string) string { return "minutes_to_boss." + id }

// rankMilestone takes an empty region for renown.
func rankMilestone(region string, rank *contentv1.Rank) string {
	if region == "" {
		return "minutes_to_renown." + rank.GetId()
	}
	return "minutes_to_rank." + region + "." + rank.GetId()
}

func (r *record) reach(milestone string) {
	if _, before := r.milestones[milestone]; !before {
		r.milestones[milestone] = r.played
	}
}

func (r *record) climb(region string, ranks ladder, points int32) {
	for _, rank := range ranks {
		if rank.GetThreshold() <= points {
			r.reach(rankMilestone(region, rank))
		}
	}
}

func (r *record) note(event *pb.Event) {
	switch kind := event.GetKind().(type) {
	case *pb.Event_CoinChanged:
		if change := int64(kind.CoinChanged.GetChange()); kind.CoinChanged.GetCause() != pb.Cause_CAUSE_START {
			r.earned, r.spent = r.earned+max(change, 0), r.spent+max(-change, 0)
		}
	case *pb.Event_ReputationChanged:
		region := kind.ReputationChanged.GetRegionId()
		r.climb(region, r.game.regions[region].GetRanks(), kind.ReputationChanged.GetPoints())
	case *pb.Event_RenownChanged:
		r.climb("", r.game.settings.GetRenownRanks(), kind.RenownChanged.GetPoints())
	case *pb.Event_QuestChanged:
		if kind.QuestChanged.GetChange() == pb.QuestChange_QUEST_CHANGE_COMPLETED {
			r.quests++
		}
	case *pb.Event_FightEnded:
		r.noteFight(r.game.encounters[kind.FightEnded.GetEncounterId()], kind.FightEnded.GetOutcome())
	}
}

func (r *record) noteFight(e *encounter, outcome pb.Outcome) {
	if r.fights++; outcome == pb.Outcome_OUTCOME_DEFEAT {
		r.deaths++
	}
	if outcome != pb.Outcome_OUTCOME_VICTORY {
		return
	}
	if e == r.daunted {
		r.daunted = nil
	}
	for _, m := range e.monsters {
		if m.GetBoss() {
			r.reach(bossMilestone(m.GetId()))
		}
	}
}

// won holds once the final quest is done or, in a realm with none, every boss is beaten.
func (r *record) won(h hero) bool {
	if final := r.game.settings.GetFinalQuest(); final != "" {
		return sorted.Has(h.GetDone(), final)
	}
	return len(r.game.bosses()) > 0 && r.unbeaten(h) == ""
}

func (r *record) unbeaten(h hero) string {
	for _, id := range r.game.bosses() {
		if tally.Count(h.GetKills(), id) == 0 {
			return id
		}
	}
	return ""
}

func (r *record) Outcome(t *engine.Turn) engine.Outcome {
	h := r.game.hero(t)
	won := r.won(h)
	outcome := engine.Outcome{Metrics: []engine.Metric{
		engine.Win(won),
		{Name: "minutes_to_win", Value: int64(r.played / time.Minute), Missing: !won},
		{Name: "fights", Value: r.fights},
		{Name: "deaths", Value: r.deaths},
		{Name: "quests", Value: r.quests},
		{Name: "coin_earned", Value: r.earned},
		{Name: "coin_spent", Value: r.spent},
	}}
	for _, name := range r.milestoneNames() {
		at, reached := r.milestones[name]
		outcome.Metrics = append(outcome.Metrics, engine.Metric{Name: name, Value: int64(at / time.Minute), Missing: !reached})
	}
	if !won {
		outcome.Obstacle = r.obstacle(h)
	}
	return outcome
}

// milestoneNames leaves out the ranks that a hero starts with.
func (r *record) milestoneNames() (names []string) {
	for _, id := range r.game.bosses() {
		names = append(names, bossMilestone(id))
	}
	add := func(region string, ranks ladder) {
		for _, rank := range ranks {
			if rank.GetThreshold() > 0 {
				names = append(names, rankMilestone(region, rank))
			}
		}
	}
	add("", r.game.settings.GetRenownRanks())
	for _, region := range r.game.source.GetRegions() {
		add(region.GetId(), region.GetRanks())
	}
	return names
}

func (r *record) obstacle(h hero) string {
	final := r.game.settings.GetFinalQuest()
	switch {
	case final == "" && len(r.game.bosses()) == 0:
		return `there is no "finalQuest", and no monster has "boss": true, so there is nothing to win`
	case r.daunted != nil:
		return fmt.Sprintf("it found %s, but no gear with which it could win that fight", r.daunted.GetId())
	case final == "":
		return "no hunt ever offered it " + r.unbeaten(h)
	}
	for e := range h.errands() {
		if !e.quest.GetRepeatable() {
			return fmt.Sprintf("it did %d of the %s of the quest %s", e.GetStep(), words.Count(len(e.quest.GetSteps()), "step"), e.GetQuest())
		}
	}
	return "it never began the quest " + final
}
