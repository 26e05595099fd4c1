package run_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/content"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/ratio"
	"github.com/waystone-games/waystone/internal/rules/run"
)

var (
	seeds  = flag.Int("seeds", 60, "how many seeds the random playouts try")
	update = flag.Bool("update", false, "rewrite the golden playthrough")
)

// rich uses every op, trigger and keyword, and lets a random player get somewhere.
var rich = world{
	"settings": `"starterRelics": ["ember"], "startGold": 200`,
	"run_acts": doc("low", `"rows": 6, "eliteFrom": 1, "restFrom": 1`) + doc("top", `"rows": 3, "weights": {"event": 99}`),
	"hero":     doc("hero", `"maxHp": 150, "deck": ["strike", "strike", "strike", "a", "b", "c", "d", "e"]`),
	"statuses": doc("blaze", `"kind": "buff", "blockAdd": 1, "tick": {"on": "turn_end", "effects": [{"op": "damage", "amount": 2, "to": "random_enemy"}]}`),
	"cards": attack("strike", "starter", hit6) + attack("a", "common", `{"op": "damage", "amount": 3, "times": 2}, {"op": "apply_status", "status": "vulnerable", "amount": 2}`) +
		doc("b", `"type": "skill", "rarity": "common", "keywords": ["retain"], "effects": [{"op": "block", "amount": 5}, {"op": "draw", "amount": 2}, {"op": "discard_random", "amount": 1}]`) +
		doc("c", `"type": "power", "rarity": "rare", "cost": 2, "keywords": ["innate"], "effects": [{"op": "apply_status", "status": "blaze"}], "upgrade": {"keywords": []}`) +
		doc("d", `"type": "skill", "rarity": "uncommon", "keywords": ["exhaust"], "effects": [{"op": "gain_energy", "amount": 2}, {"op": "remove_status", "status": "weak"}]`) +
		doc("e", `"type": "attack", "rarity": "uncommon", "cost": 1, "target": "all_enemies", "effects": [{"op": "apply_status", "status": "poison", "amount": 3}, {"op": "heal", "amount": 2}]`) +
		doc("soot", `"type": "status", "rarity": "special", "keywords": ["unplayable", "ethereal"]`),
	"turn_enemies": foe(`"hp": [10, 16], `+bites) + doc("witch", `"hp": [30, 40], "statuses": {"regen": 3}, "pattern": "random", "opener": "curse", "moves": [
		{"id": "curse", "intent": "debuff", "maxRepeat": 1, "effects": [{"op": "apply_status", "status": "weak"}, {"op": "create_card", "card": "soot", "pile": "draw"}]},
		{"id": "rob", "intent": "attack", "weight": 2, "effects": [{"op": "damage", "amount": 8}, {"op": "lose_gold", "amount": 5}, {"op": "apply_status", "status": "strength", "to": "self"}]}]`),
	"run_encounters": `{"id": "one", "kind": "fight", "enemies": ["foe"]}, {"id": "two", "kind": "fight", "enemies": ["foe", "foe"]},
		{"id": "elite", "kind": "elite", "enemies": ["witch"]}, {"id": "boss", "kind": "boss", "enemies": ["foe", "witch"]}`,
	"relics": relic("ember", "starter", `{"on": "combat_won", "effects": [{"op": "heal", "amount": 6}]}, {"on": "card_played", "every": 4, "effects": [`+hit6+`]}`) +
		relic("anvil", "common", `{"on": "pickup", "effects": [{"op": "upgrade_card"}, {"op": "upgrade_random"}]}, {"on": "rest", "effects": [{"op": "remove_card"}]}`) +
		relic("bell", "uncommon", `{"on": "combat_start", "effects": [{"op": "block", "amount": 9}]}, {"on": "enemy_killed", "effects": [{"op": "damage", "amount": 9}]}`) +
		relic("crown", "boss", `{"on": "turn_start", "effects": [{"op": "gain_energy", "amount": 1}]}, {"on": "turn_end", "turn": 2, "effects": [{"op": "lose_hp", "amount": 3}]}`),
	"run_events": doc("shrine", `"text": "A shrine.", "options": [{"label": "Leave"}, {"label": "Pray", "cost": {"hp": 5}, "effects": [{"op": "gain_relic"}, {"op": "add_card"}]},
		{"label": "Rob", "effects": [{"op": "gain_gold", "amount": 50}, {"op": "gain_max_hp", "amount": 3}, {"op": "remove_card"}, {"op": "fight", "encounter": "elite"}]}]`),
}

// playout has the random bot play a seed to its end, and calls back after each action.
func playout(t testing.TB, game engine.Game, seed uint64, after func(*engine.Turn, engine.Action)) *engine.Turn {
	turn := &engine.Turn{State: new(statev1.Character), Seed: seed}
	turn.Adopt(&engine.Content{Games: []engine.Game{game}})
	random, _ := game.(engine.RandomGame)
	for bot := random.NewRandomBot(dice.New(seed, "bot")); ; {
		action, _ := bot.Next(turn)
		if action == nil {
			return turn
		}
		turn.Events = turn.Events[:0]
		if err := turn.Step(action); err != nil {
			t.Fatalf("seed %d: %T: %v", seed, action, err)
		}
		after(turn, action)
	}
}

// games returns the run of each bundled pack that has one, and the rich one.
func games(t testing.TB) map[string]engine.Game {
	all := map[string]engine.Game{"rich": rich.compile(t).Games[0]}
	for id, files := range content.Packs() {
		compiled := rules.Compile(pack.Decode(pack.Read(files)))
		if i := slices.Index(compiled.Systems, "run"); i >= 0 {
			all[id] = compiled.Games[i]
		}
	}
	return all
}

func TestEveryRandomRunEndsTheSameWhetherOrNotItIsReloaded(t *testing.T) {
	encode := func(turn *engine.Turn) string {
		saved, _ := proto.MarshalOptions{Deterministic: true}.Marshal(turn.State)
		return string(saved)
	}
	for name, game := range games(t) {
		for seed := range uint64(*seeds) {
			straight := playout(t, game, seed, func(*engine.Turn, engine.Action) {})
			reloaded := playout(t, game, seed, func(turn *engine.Turn, _ engine.Action) {
				if saved := encode(turn); proto.Unmarshal([]byte(saved), turn.State) != nil {
					t.Fatal("the state does not survive saving")
				}
				if problem := stateProblem(turn.State.GetRun().GetRun()); problem != "" {
					t.Fatalf("%s, seed %d: %s in %v", name, seed, problem, turn.State)
				}
			})
			// The bot abandons a run that it cannot end.
			if r := straight.State.GetRun().GetRun(); encode(straight) != encode(reloaded) || (r.GetResult() != pb.RunResult_RUN_RESULT_WON && r.GetBody().GetHp() > 0) {
				t.Fatalf("%s, seed %d: ended as %v\nand, reloaded, as %v", name, seed, straight.State, reloaded.State)
			}
		}
	}
}

func stateProblem(r *statev1.Run) string {
	fight, places := r.GetFight(), map[int32]int{}
	for _, copied := range slices.Concat(fight.GetDraw(), fight.GetHand(), fight.GetDiscard(), fight.GetExhaust(), fight.GetPowers()) {
		if places[copied.GetUid()]++; places[copied.GetUid()] > 1 {
			return "a card is in two places"
		}
	}
	for _, f := range append(slices.Clone(fight.GetEnemies()), r.GetBody()) {
		if min(f.GetHp(), f.GetMaxHp()-f.GetHp(), f.GetBlock(), r.GetGold(), fight.GetEnergy(), r.GetTotals().GetDamageDealt(), r.GetTotals().GetDamageTaken(), r.GetTotals().GetGoldEarned()) < 0 {
			return "a number is out of bounds"
		}
	}
	return ""
}

func TestNumbersAtTheTopOfTheirBandsCannotOverflow(t *testing.T) {
	var statuses, stack, hoard string
	for i := range 7 {
		statuses += doc(fmt.Sprint("s", i), `"kind": "buff", "damageAdd": 999, "blockAdd": 999, "dealtPct": 1000, "takenPct": 1000, "blockPct": 1000, "tick": {"on": "turn_start", "effects": [
			{"op": "gain_gold", "amount": 100000}, {"op": "gain_max_hp", "amount": 100000}, {"op": "gain_energy", "amount": 100000}, {"op": "block", "amount": 100000, "times": 20}]}`)
		stack += fmt.Sprintf(`{"op": "apply_status", "status": "s%d", "amount": 100000, "to": "self"},`, i)
	}
	for _, op := range []string{`"draw"`, `"add_card"`, `"upgrade_random"`, `"discard_random"`, `"create_card", "card": "a", "pile": "draw"`, `"heal"`} {
		hoard += `{"op": ` + op + `, "amount": 100000},`
	}
	blow := `{"op": "damage", "amount": 100000, "times": 20}`
	game := world{
		"statuses": statuses, "hero": doc("hero", `"maxHp": 999, "energy": 9, "draw": 10, "handMax": 20, "deck": ["a", "b", "b"]`),
		"settings":     `"startGold": 1000000, "goldFight": [1000000, 1000000], "removePrice": 1000000, "removeStep": 1000000, "starterRelics": ["r"]`,
		"relics":       relic("r", "starter", `{"on": "combat_start", "effects": [`+stack+`]}`),
		"cards":        attack("a", "common", hoard+blow) + attack("b", "common", blow),
		"turn_enemies": foe(`"hp": [1000000, 1000000], "moves": [{"id": "all", "intent": "attack", "effects": [` + stack + blow + `]}]`),
		"taps":         `{"id": "a", "hook": "run.reward", "add": {"gold": 1000000}, "mul": {"gold": 1000}}, {"id": "b", "hook": "run.reward", "mul": {"gold": 1000}}`,
	}.compile(t).Games[0]
	var richest int32
	for seed := range uint64(4) {
		playout(t, game, seed, func(turn *engine.Turn, _ engine.Action) {
			r := turn.State.GetRun().GetRun()
			if richest = max(richest, r.GetGold()); stateProblem(r) != "" || len(turn.Events) > 2500 {
				t.Fatalf("seed %d: %s, after %d events", seed, stateProblem(r), len(turn.Events))
			}
		})
	}
	want(t, "the most gold held", richest, ratio.Ceiling)
}

// Run with -update to accept a change, and read the diff.
func TestGoldenPlaythrough(t *testing.T) {
	const path = "testdata/playthrough.txt"
	var story strings.Builder
	// The text format varies its spacing on purpose.
	spaces := regexp.MustCompile(`\s+`)
	text := func(m proto.Message) string { return spaces.ReplaceAllString(fmt.Sprint(m), " ") }
	playout(t, rich.compile(t).Games[0], 3, func(turn *engine.Turn, action engine.Action) {
		fmt.Fprintln(&story, strings.TrimSpace(strings.TrimSuffix(string(action.ProtoReflect().Descriptor().Name()), "Request")+" "+text(action)))
		for _, event := range turn.Events {
			fmt.Fprintln(&story, "  "+text(event))
		}
	})
	if *update {
		if err := os.WriteFile(path, []byte(story.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	golden, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	was, is := strings.Split(string(golden), "\n"), strings.Split(story.String(), "\n")
	for i := range max(len(was), len(is)) {
		if i >= min(len(was), len(is)) || was[i] != is[i] {
			t.Fatalf("the playthrough parts from %s at line %d; if that is meant, run with -update and raise rules.Version", path, i+1)
		}
	}
}

// BenchmarkPlayout plays Emberfall's run at random to its end: on the rules alone, and as the
// simulator does, with a request for each action and all its events.
func BenchmarkPlayout(b *testing.B) {
	game := games(b)["emberfall"]
	for name, play := range map[string]func(seed uint64) int{
		"rules": func(seed uint64) int { return run.QuietPlayout(game, seed) },
		"events": func(seed uint64) (actions int) {
			playout(b, game, seed, func(*engine.Turn, engine.Action) { actions++ })
			return actions - 2 // It abandons the run that began by itself, and starts its own.
		},
	} {
		b.Run(name, func(b *testing.B) {
			var seed uint64
			var actions int
			for b.ReportAllocs(); b.Loop(); seed++ {
				actions += play(seed)
			}
			b.ReportMetric(float64(seed)/b.Elapsed().Seconds(), "playouts/s")
			b.ReportMetric(float64(actions)/float64(seed), "actions/playout")
		})
	}
}
