package overworld_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/measuretest"
	"github.com/waystone-games/waystone/internal/sim"
)

func TestTheBotSaysWhyItDidNotWin(t *testing.T) {
	for want, changes := range map[string][]string{
		"":                         {`"dungeon": {`, `"pit": {`, `"key": "dungeon"`, `"key": "pit"`},
		"can reach no dungeon":     {`"x": 6, "y": 0`, `"x": 9, "y": 7`},
		`has no "challenge"`:       {`"descend", "challenge"`, `"descend"`},
		"can reach no zone":        {`[0, 2, 2, 4]`, `[8, 6, 9, 7]`},
		"face Porter, on rung 1":   {porter, killer},
		"did not reach level 50":   {`"wyrm_min_level": 2`, `"wyrm_min_level": 50`},
		"enough to face Old Moss":  {moss, killer},
		"whether 50 rounds are en": {moss, wall, `"start_hp": 20`, `"start_hp": 500`},
	} {
		report, err := sim.Run(t.Context(), content(t, changes...).Games[0], sim.Plan{Days: 5, Seeds: 3}, sim.Crew{})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(report.Obstacles); !strings.Contains(got, want) || (want == "") != (report.Metric("win").Mean() == 1) {
			t.Errorf("got %s, want %q", got, want)
		}
	}
}

func TestTheBotsAreNeverRefusedInRandomWorlds(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range 150 {
		changes := []string{`{"kind": "fight", "weight": 1}`, `{"kind": "fight", "weight": 1},
			{"kind": "heal", "weight": 1, "text": "x", "min": 1, "max": 99}, {"kind": "trap", "weight": 1, "text": "x", "min": 1, "max": 30}`}
		for _, field := range []string{`"rest_cost": 5`, `"heal_cost_per_hp": 2`, `"starting_gold": 100`, `"atk": 0`, `"hp": 1`, `"xp": 4`, `"gold": 3`, `"price": 21`, `"heal": 5`, `"max_hp": 5`} {
			key, _, _ := strings.Cut(field, " ")
			if rng.IntN(2) == 0 {
				changes = append(changes, field, fmt.Sprint(key, 1+rng.IntN(1<<[]int{1, 4, 7, 40}[rng.IntN(4)])))
			}
		}
		if rng.IntN(2) == 0 {
			changes = append(changes, `"x": 4, "y": 0`, `"x": 0, "y": 6`, `"rest", `, ``)
		}
		game := content(t, changes...).Games[0]
		if _, err := sim.Run(t.Context(), game, sim.Plan{Days: 10, Seeds: 2}, sim.Crew{}); err != nil {
			t.Fatalf("%v in %q", err, changes)
		}
		measuretest.Play(t, game, measuretest.Plan{Novice: true, Days: 10, Seed: rng.Uint64()})
	}
}
