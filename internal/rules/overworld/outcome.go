package overworld

import (
	"fmt"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A record is what has happened to a bot so far.
type record struct {
	started  bool
	firstDay int32
	// firstWinDay counts from 1, and is 0 until there is a win.
	firstWinDay, firstWinLevel                         int32
	deaths, deathSaves, zoneFights, goldWon, goldFound int64
	challenges                                         int64
}

func (r *record) observe(h hero) {
	if !r.started {
		r.started, r.firstDay = true, h.today()
	}
	for _, event := range h.turn.Events {
		switch e := event.GetKind().(type) {
		case *pb.Event_BoutFought:
			r.observeBout(e.BoutFought)
		case *pb.Event_Chanced:
			if e.Chanced.GetKind() == contentv1.RoadEventKind_ROAD_EVENT_KIND_GOLD {
				r.goldFound += int64(e.Chanced.GetAmount())
			}
		case *pb.Event_Reborn:
			if r.firstWinDay == 0 {
				r.firstWinDay, r.firstWinLevel = h.GetDay()-r.firstDay+1, e.Reborn.GetLevel()
			}
		}
	}
}

func (r *record) observeBout(fought *pb.BoutFought) {
	r.goldWon += int64(fought.GetGold())
	switch fought.GetKind() {
	case pb.BoutKind_BOUT_KIND_ZONE:
		r.zoneFights++
	case pb.BoutKind_BOUT_KIND_BOSS:
		r.challenges++
	default:
	}
	switch fought.GetResult() {
	case death:
		r.deaths++
	case deathSave:
		r.deathSaves++
	default:
	}
}

func (b *bot) Outcome(t *engine.Turn) engine.Outcome {
	h := b.game.hero(t)
	won := b.firstWinDay > 0
	outcome := engine.Outcome{Metrics: []engine.Metric{
		engine.Win(won),
		{Name: "first_win_day", Value: int64(b.firstWinDay), Missing: !won},
		{Name: "first_win_level", Value: int64(b.firstWinLevel), Missing: !won},
		{Name: "boss_wins", Value: int64(h.GetWins())},
		{Name: "deaths", Value: b.deaths},
		{Name: "death_saves", Value: b.deathSaves},
		{Name: "final_level", Value: int64(h.GetLevel())},
		{Name: "zone_fights", Value: b.zoneFights},
		{Name: "gold_won", Value: b.goldWon},
		{Name: "gold_found", Value: b.goldFound},
	}}
	if !won {
		outcome.Obstacle = b.obstacle(h)
	}
	return outcome
}

func (b *bot) obstacle(h hero) string {
	switch dungeon, guardian := b.routes.dungeon, h.nextGuardian(); {
	case dungeon == nil || !dungeon.offers(verbDescend):
		return `it can reach no dungeon whose menu has "descend"`
	case !dungeon.offers(verbChallenge):
		return fmt.Sprintf(`the menu of %q has no "challenge"`, dungeon.GetKey())
	case len(b.routes.grounds) == 0:
		return "it can reach no zone with foes, so it cannot grow"
	case guardian != nil && !h.safe(guardian, guardianMargin):
		return fmt.Sprintf("it was never strong enough to face %s, on rung %d", guardian.GetName(), h.GetDepth()+1)
	case guardian != nil:
		return fmt.Sprintf("it had not yet beaten %s, on rung %d", guardian.GetName(), h.GetDepth()+1)
	case h.GetLevel() < h.settings.GetWyrmMinLevel():
		return fmt.Sprintf("it did not reach level %d, which the boss demands", h.settings.GetWyrmMinLevel())
	case b.challenges > 0:
		return fmt.Sprintf("it challenged %s, but never won: see whether %d rounds are enough", h.boss.GetName(), boutRounds)
	case !h.safe(h.boss, bossMargin):
		return fmt.Sprintf("it was never strong enough to face %s", h.boss.GetName())
	}
	return "the days ran out just as it was ready for the boss"
}
