package overworld_test

import (
	"fmt"
	"slices"
	"testing"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/measuretest"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

func purse(c *statev1.Character) map[string]int64 {
	w := c.GetOverworld()
	return map[string]int64{"gold": int64(w.GetGold()), "ore": int64(tally.Count(w.GetSatchel(), "bog-iron"))}
}

func playHollowmere(t *testing.T, game engine.Game, novice bool) (runs []*measuretest.Record) {
	t.Helper()
	for seed := range uint64(30) {
		runs = append(runs, measuretest.Play(t, game, measuretest.Plan{Seed: seed, Days: 30, Novice: novice, Purse: purse}))
	}
	return runs
}

func TestMarksAccountForWhatBotsDo(t *testing.T) {
	game := measuretest.Bundled(t, "hollowmere", "overworld")
	runs := slices.Concat(playHollowmere(t, game, false), playHollowmere(t, game, true))
	for _, r := range runs {
		if r.Count(engine.Died) != r.Metrics["deaths"] || r.Count(engine.Beat, engine.Fled, engine.Died) < r.Metrics["zone_fights"] || r.Tick != 29 {
			t.Fatalf("%d deaths and %d wins by tick %d, in a run of %v", r.Count(engine.Died), r.Count(engine.Beat), r.Tick, r.Metrics)
		}
	}
	if unmarked := measuretest.Unmarked(game.Syllabus(), runs); len(unmarked) > 0 {
		t.Errorf("no bot ever %q", unmarked)
	}
}

func TestTheNoviceGetsThereLater(t *testing.T) {
	game := measuretest.Bundled(t, "hollowmere", "overworld")
	experts, novices := playHollowmere(t, game, false), playHollowmere(t, game, true)
	day := func(runs []*measuretest.Record) int64 {
		return measuretest.Total(runs, "first_win_day") / max(1, measuretest.Total(runs, "win"))
	}
	wins, deaths := measuretest.Total(novices, "win"), measuretest.Total(novices, "deaths")
	if wins < 10 || day(novices) < day(experts)+3 || deaths <= 2*measuretest.Total(experts, "deaths") {
		t.Errorf("novices won %d runs, on day %d to the experts' %d, with %d deaths", wins, day(novices), day(experts), deaths)
	}
}

func TestTiersRiseAndCanBePreviewed(t *testing.T) {
	game := measuretest.Bundled(t, "hollowmere", "overworld")
	measuretest.Grid(t, game, 20, false)
	var got []string
	for _, tier := range game.Syllabus().Tiers {
		turn := &engine.Turn{State: new(statev1.Character)}
		turn.Stage(&engine.Content{Games: []engine.Game{game}}, "", nil, tier.Hero)
		w := turn.State.GetOverworld()
		if tier.Label != fmt.Sprint("Level ", w.GetLevel()) {
			t.Errorf("%q is previewed at level %d", tier.Label, w.GetLevel())
		}
		got = append(got, w.GetWeapon().GetItem())
	}
	if want := []string{"punt-pole", "reed-hook", "eel-glaive", "sluice-key", "sluice-key"}; !slices.Equal(got, want) {
		t.Errorf("the tiers wield %q, want %q", got, want)
	}
}

func TestMonstersOfOneNameAreToldApart(t *testing.T) {
	game := content(t, `"name": "Old Moss"`, `"name": "Porter"`).Games[0]
	won := map[string]bool{}
	for _, m := range measuretest.Play(t, game, measuretest.Plan{Days: 5}).Marks {
		if m.Kind == engine.Beat {
			won[m.ID] = true
		}
	}
	if !won["porter"] || len(won) != 3 {
		t.Errorf("it beat %v", won)
	}
}
