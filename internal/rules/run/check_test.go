package run_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/pack"
)

func TestEachMistakeGivesOneFinding(t *testing.T) {
	cards := plain["cards"] + attack("d", "common", hit6) + attack("e", "common", hit6)
	relics := relic("x", "common", "") + relic("y", "shop", "")
	card := func(effects string) world { return world{"cards": attack("z", "common", effects) + cards} }
	trigger := func(fields string) world { return world{"relics": relic("z", "rare", "{"+fields+"}") + relics} }
	option := func(fields string) world {
		return world{"run_events": doc("shrine", `"text": "So.", "options": [{"label": "Go", `+fields+`}]`)}
	}
	tap := func(fields string) world { return world{"taps": `{"id": "t", ` + fields + `}`} }
	for _, tc := range []struct {
		finding string
		world
	}{
		{"", nil},
		{"", card(`{"op": "apply_status", "status": "poison"}`)},
		{"error unknown-reference /0/effects/0/status", card(`{"op": "apply_status", "status": "poisn"}`)},
		{"error unknown-word /0/effects/0/op", card(`{"op": "damag", "amount": 1}`)},
		{"error out-of-band /0/effects/0/times", card(`{"op": "damage", "amount": 1, "times": 21}`)},
		{"error wrong-argument /0/effects/0/amount", card(`{"op": "damage"}`)},
		{"error wrong-argument /0/effects/0/to", card(`{"op": "draw", "amount": 1, "to": "hero"}`)},
		{"error misplaced /0/effects/0/op", card(`{"op": "remove_card"}`)},
		{"error misplaced /0/upgrade/effects/0/op", world{"cards": doc("z", `"type": "skill", "rarity": "rare", "upgrade": {"effects": [{"op": "gain_relic"}]}`) + cards}},
		{"error misplaced /0/triggers/0/effects/0/op", trigger(`"on": "combat_won", "effects": [` + hit6 + `]`)},
		{"error misplaced /0/triggers/0/cardType", trigger(`"on": "turn_end", "cardType": "attack", "effects": []`)},
		{"error misplaced /0/triggers/0/turn", trigger(`"on": "rest", "turn": 1, "effects": []`)},
		{"error misplaced /0/triggers/0/turn", trigger(`"on": "combat_start", "turn": 2, "effects": []`)},
		{"", trigger(`"on": "combat_start", "turn": 1, "effects": []`)},
		{"error misplaced /0/options/0/effects/0/op", option(`"effects": [{"op": "fight", "encounter": "elite"}, {"op": "heal", "amount": 1}]`)},
		{"error misplaced /0/options/0/effects/0/encounter", option(`"effects": [{"op": "fight", "encounter": "boss"}]`)},
		{"error misplaced /0/options/0/effects/0/to", option(`"effects": [{"op": "heal", "amount": 1, "to": "random_enemy"}]`)},
		{"error bad-move /0/opener", world{"turn_enemies": foe(`"hp": [1, 1], "opener": "nip", ` + bites)}},
		{"error no-health /0/hp", world{"turn_enemies": foe(`"hp": [0, 1], ` + bites)}},
		{"error no-boss /acts", world{"run_encounters": `{"id": "fight", "kind": "fight", "enemies": ["foe"]}`}},
		{"error uncovered-row /0/rows", world{"run_acts": doc("act", `"rows": 5`), "run_encounters": `{"id": "fight", "kind": "fight", "enemies": ["foe"], "rows": [0, 2]},
			{"id": "boss", "kind": "boss", "enemies": ["foe"]}`}},
		{"error bad-tap /0/cancel", tap(`"hook": "run.finish", "cancel": true`)},
		{"error bad-tap /0/mul", tap(`"hook": "run.travel", "mul": {"gold": 2}`)},
		{"error bad-tap /0/set", tap(`"hook": "run.finish", "set": {"result": "alive"}`)},
		{"error bad-tap /0/when", tap(`"hook": "run.reward", "when": {"floor": "3"}`)},
		{"error bad-tap /0/when", tap(`"hook": "run.reward", "when": {"encounter": "bos"}`)},
		{"error bad-tap /0/taps/0/add", world{"mods": `{"id": "m", "taps": [{"id": "t", "hook": "run.choose", "add": {"hp": 1}}]}`}},
		{"error fixed-field /0/settings/seed", world{"mods": `{"id": "m", "settings": {"seed": 1}}`}},
		{"warning unhosted-run /autoStart", world{"realm/settings": `"startLocation": "pit", "baseStats": {"maxHp": 9}`, "realm/locations": `{"id": "pit", "name": "Pit"}`}},
		{"warning no-free-option /0/options", option(`"cost": {"gold": 1}`)},
		{"warning small-pool /shopCards", world{"cards": plain["cards"]}},
		{"warning unreachable /0/id", world{"cards": skill("z", "") + cards}},
		{"warning unreachable /1/id", world{"turn_enemies": plain["turn_enemies"] + doc("ghost", `"hp": [1, 1], `+bites)}},
	} {
		w := world{"cards": cards, "relics": relics}
		maps.Copy(w, tc.world)
		var findings []string
		for _, d := range pack.Check(w.source()).Diagnostics {
			findings = append(findings, fmt.Sprintf("%s %s %s", d.Severity, d.Code, d.Pointer))
		}
		want(t, fmt.Sprint(tc.world), strings.Join(findings, "; "), tc.finding)
	}
}
