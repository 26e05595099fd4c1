package run_test

import (
	"fmt"
	"slices"
	"testing"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/measuretest"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/sim"
)

func measure(t *testing.T, game engine.Game, plan measuretest.Plan, seeds uint64) (runs []*measuretest.Record) {
	t.Helper()
	plan.Days = 1
	for plan.Seed = range seeds {
		runs = append(runs, measuretest.Play(t, game, plan))
	}
	return runs
}

func TestMarksAccountForFightsDeathsAndGold(t *testing.T) {
	all := games(t)
	all["unrewarded"] = world{"run_acts": rich["run_acts"], "taps": `{"id": "mean", "hook": "run.reward", "cancel": true}`}.compile(t).Games[0]
	for name, game := range all {
		plan := measuretest.Plan{Purse: func(c *statev1.Character) map[string]int64 {
			return map[string]int64{"gold": int64(c.GetRun().GetRun().GetGold())}
		}}
		for _, plan.Novice = range []bool{false, true} {
			for _, r := range measure(t, game, plan, 15) {
				totals := r.Turn.State.GetRun().GetRun().GetTotals()
				want(t, name+"'s wins", r.Count(engine.Beat), int64(totals.GetFights()+totals.GetElites()+totals.GetBosses()))
				want(t, name+"'s deaths", r.Count(engine.Died), 1-r.Metrics["win"])
				want(t, name+"'s last tick", int64(r.Tick), r.Metrics["floor"])
			}
		}
	}
}

func TestAWinIsPutDownToTheEncounterThatWasFought(t *testing.T) {
	for _, taps := range []string{"", `{"id": "mean", "hook": "run.reward", "cancel": true}`} {
		w := world{"run_acts": rich["run_acts"], "taps": taps, "hero": doc("hero", `"maxHp": 999, "deck": ["strike"]`), "run_encounters": plain["run_encounters"] + `,
			{"id": "twin", "kind": "fight", "enemies": ["foe"]}, {"id": "double", "kind": "boss", "enemies": ["foe"]}`}
		game, _ := w.compile(t).Games[0].(engine.MeasuredGame)
		for seed := range uint64(10) {
			var fighting string
			playout(t, game, seed, func(turn *engine.Turn, _ engine.Action) {
				var beat string
				game.Observe(turn, func(m engine.Mark) {
					if m.Kind == engine.Beat {
						beat = m.ID
					}
				})
				r := turn.State.GetRun().GetRun()
				if r.GetFight() == nil && r.GetBody().GetHp() > 0 {
					want(t, "the fight won", beat, fighting)
				}
				fighting = r.GetFight().GetEncounter()
			})
		}
	}
}

func TestAllThatTheSyllabusListsCanBeMarked(t *testing.T) {
	all := games(t)
	for _, name := range []string{"rich", "nightlarder"} {
		game := all[name]
		runs := slices.Concat(measure(t, game, measuretest.Plan{}, 40), measure(t, game, measuretest.Plan{Novice: true}, 200))
		measured, _ := game.(engine.MeasuredGame)
		if unmarked := measuretest.Unmarked(measured.Syllabus(), runs); len(unmarked) > 0 {
			t.Errorf("in %s, no bot ever %q", name, unmarked)
		}
	}
}

func TestTheNoviceGetsLessFar(t *testing.T) {
	for _, id := range []string{"emberfall", "nightlarder"} {
		game := measuretest.Bundled(t, id, "run")
		experts, novices := measure(t, game, measuretest.Plan{}, 100), measure(t, game, measuretest.Plan{Novice: true}, 100)
		best, wins := measuretest.Total(experts, "win"), measuretest.Total(novices, "win")
		if wins == 0 || wins > best-15 {
			t.Errorf("in %s, novices won %d runs to the experts' %d", id, wins, best)
		}
	}
}

func TestLaterDecksWinMoreDuels(t *testing.T) {
	for _, id := range []string{"emberfall", "nightlarder"} {
		game := measuretest.Bundled(t, id, "run")
		measuretest.Grid(t, game, 8, false)
		last := game.Syllabus().Tiers[len(game.Syllabus().Tiers)-1].Hero
		fresh, staged := &engine.Turn{State: new(statev1.Character)}, &engine.Turn{State: new(statev1.Character)}
		fresh.Stage(&engine.Content{Games: []engine.Game{game}}, "", nil, nil)
		staged.Stage(fresh.Content, "", nil, last)
		before, after := game.Gauges(fresh), game.Gauges(staged)
		if gained := after[2] + after[3] - before[2] - before[3]; gained < int64(len(last.GetHoldings())) {
			t.Errorf("a preview of %s's last tier gained %d of %d cards and relics", id, gained, len(last.GetHoldings()))
		}
	}
}

func TestABoonIsHeldFromTheStartOfTheSameRun(t *testing.T) {
	w := world{
		"relics": relic("idle", "common", "") + relic("first", "starter", ""), "settings": `"starterRelics": ["first"]`, "run_acts": only("fight"),
		"hero": doc("hero", `"maxHp": 300, "deck": ["strike", "strike"]`), "run_encounters": `{"id": "fight", "kind": "fight", "enemies": ["foe"]},
			{"id": "pair", "kind": "fight", "enemies": ["foe", "foe"]}, {"id": "boss", "kind": "boss", "enemies": ["foe"]}`,
	}
	game, _ := w.compile(t).Games[0].(engine.MeasuredGame)
	fights := func(r *measuretest.Record) string {
		return fmt.Sprint(slices.DeleteFunc(r.Marks, func(m engine.Mark) bool { return m.Kind != engine.Beat }))
	}
	var ids []string
	for _, boon := range game.Syllabus().Boons {
		ids = append(ids, boon.ID)
		without, with := measure(t, game, measuretest.Plan{}, 3), measure(t, game, measuretest.Plan{Boon: boon.Ref}, 3)
		for i := range with {
			want(t, "the fights with "+boon.ID, fights(with[i]), fights(without[i]))
			if boon.ID == "idle" {
				want(t, "relics", with[i].Metrics["relics"], 2)
				want(t, "damage", with[i].Metrics["damage_taken"], without[i].Metrics["damage_taken"])
			}
		}
	}
	want(t, "boons", fmt.Sprint(ids), "[idle a b c]")
	varied, _ := rich.compile(t).Games[0].(engine.MeasuredGame)
	for _, boon := range varied.Syllabus().Boons {
		if r := measure(t, varied, measuretest.Plan{Boon: boon.Ref, Novice: true}, 1)[0]; r.Tick == 0 {
			t.Errorf("with %s, the run went nowhere", boon.ID)
		}
	}
}

// BenchmarkExpert plays Emberfall's run to its end.
func BenchmarkExpert(b *testing.B) {
	game := measuretest.Bundled(b, "emberfall", "run")
	b.ReportAllocs()
	for seed := uint64(0); b.Loop(); seed++ {
		if _, err := sim.Run(b.Context(), game, sim.Plan{Days: 1, Seed: seed, Seeds: 1}, sim.Crew{}); err != nil {
			b.Fatal(err)
		}
	}
}
