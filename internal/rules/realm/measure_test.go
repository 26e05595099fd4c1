package realm_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/measuretest"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/sim"
)

func purse(c *statev1.Character) map[string]int64 {
	h := c.GetRealm()
	held := map[string]int64{"coin": int64(h.GetCoin()), "renown": int64(h.GetRenown()), "reputation": 0}
	for _, standing := range h.GetReputation() {
		held["reputation"] += int64(standing.GetCount())
	}
	return held
}

func measure(t *testing.T, game engine.Game, novice bool, seeds uint64) (runs []*measuretest.Record) {
	t.Helper()
	for seed := range seeds {
		runs = append(runs, measuretest.Play(t, game, measuretest.Plan{Seed: seed, Days: 30, Novice: novice, Purse: purse}))
	}
	return runs
}

func TestMarksAccountForWhatBotsDo(t *testing.T) {
	game := measuretest.Bundled(t, "emberfall", "realm")
	runs := slices.Concat(measure(t, game, false, 10), measure(t, game, true, 10))
	flows := map[string]bool{}
	for _, r := range runs {
		if r.Count(engine.Died) != r.Metrics["deaths"] || r.Count(engine.Beat, engine.Fled, engine.Died) != r.Metrics["fights"] || int64(r.Tick) != r.Metrics["minutes_to_win"]/5 {
			t.Fatalf("%d deaths and %d wins by tick %d, in a run of %v", r.Count(engine.Died), r.Count(engine.Beat), r.Tick, r.Metrics)
		}
		for _, m := range r.Marks {
			flows[m.Currency+" "+m.Cause] = true
		}
	}
	for _, flow := range []string{"coin quest", "coin shop", "coin sale", "coin exchange", "renown quest", "reputation exchange"} {
		if !flows[flow] {
			t.Errorf("no %s among %v", flow, flows)
		}
	}
}

func TestOnlyWhatABotPassesByIsUnmarked(t *testing.T) {
	game, _ := compile(t, world{
		"settings": `"startingItems": [{"item": "stick"}], "startingCoin": 10`,
		"monsters": foe(`"hp": 30, "attack": 4, "boss": true, "pattern": ["bite"]`), "abilities": doc("bite", `"target": "one"`),
		"items": doc("stick", `"equipment": {"slot": "weapon"}`) + doc("sword", `"price": 10, "equipment": {"slot": "weapon", "stats": {"attack": 2}}`) +
			doc("crown", `"price": 9999, "equipment": {"slot": "head", "stats": {"armor": 2}}`),
		"npcs":  doc("smith", `"location": "camp", "merchant": "forge"`),
		"shops": `{"id": "forge", "name": "forge", "offers": [{"id": "sword", "item": "sword"}, {"id": "crown", "item": "crown"}]}`,
	}.source()).Games[0].(engine.MeasuredGame)
	got := fmt.Sprintf("%q", measuretest.Unmarked(game.Syllabus(), measure(t, game, false, 1)))
	if want := `["met crown" "chose crown" "chose crown, from forge"]`; got != want {
		t.Errorf("no bot ever %s, want %s", got, want)
	}
}

func TestTheNoviceDiesOnTheWayAndGetsThereLater(t *testing.T) {
	game := measuretest.Bundled(t, "emberfall", "realm")
	experts, novices := measure(t, game, false, 10), measure(t, game, true, 10)
	best, minutes := measuretest.Total(experts, "minutes_to_win"), measuretest.Total(novices, "minutes_to_win")
	wins, deaths := measuretest.Total(novices, "win"), measuretest.Total(novices, "deaths")
	t.Log(best, minutes, wins, deaths)
	if wins < 10 || deaths < 30 || minutes < best*21/20 {
		t.Errorf("novices won %d runs in %d minutes to the experts' %d, with %d deaths", wins, minutes, best, deaths)
	}
}

func TestBetterGearWinsMoreDuelsAndCanBePreviewed(t *testing.T) {
	game := measuretest.Bundled(t, "emberfall", "realm")
	experts, novices := measuretest.Grid(t, game, 10, false), measuretest.Grid(t, game, 10, true)
	if novices[1] >= experts[1] {
		t.Errorf("novices won %v duels, and experts %v", novices, experts)
	}
	for _, tier := range game.Syllabus().Tiers {
		turn := &engine.Turn{State: new(statev1.Character)}
		turn.Stage(&engine.Content{Games: []engine.Game{game}}, "", nil, tier.Hero)
		for _, held := range tier.Hero.GetHoldings() {
			if !slices.Contains(turn.State.GetRealm().GetWorn(), held.GetId()) {
				t.Errorf("a preview of %q does not wear %s", tier.Label, held.GetId())
			}
		}
	}
}

func TestWhatOtherBotsWorkedOutChangesNoRun(t *testing.T) {
	outcome := func(game engine.Game) map[string]int64 {
		return measuretest.Play(t, game, measuretest.Plan{Seed: 99, Days: 30}).Metrics
	}
	game := measuretest.Bundled(t, "emberfall", "realm")
	if _, err := sim.Run(t.Context(), game, sim.Plan{Days: 30, Seeds: 8}, sim.Crew{Workers: 4}); err != nil {
		t.Fatal(err)
	}
	if after, alone := outcome(game), outcome(measuretest.Bundled(t, "emberfall", "realm")); !maps.Equal(after, alone) {
		t.Errorf("after other runs it made %v, and alone %v", after, alone)
	}
}

// BenchmarkExpert plays Emberfall's realm to its end.
func BenchmarkExpert(b *testing.B) {
	game := measuretest.Bundled(b, "emberfall", "realm")
	b.ReportAllocs()
	for seed := uint64(0); b.Loop(); seed++ {
		if _, err := sim.Run(b.Context(), game, sim.Plan{Days: 30, Seed: seed, Seeds: 1}, sim.Crew{}); err != nil {
			b.Fatal(err)
		}
	}
}
