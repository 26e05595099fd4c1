package realm_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/pack"
)

// with returns the world with some collections replaced.
func (w world) with(more world) world {
	merged := maps.Clone(w)
	maps.Copy(merged, more)
	return merged
}

func quest(id, fields string) string { return doc(id, `"giver": "keeper", `+fields) }

func keeper(fields string) string { return doc("keeper", `"location": "camp"`+fields) }

// market is a realm with a merchant who keeps the offers given, and ore that the foe drops.
func market(offers, keeperFields string) world {
	return world{
		"material_categories": doc("stone", `"capacity": 10`),
		"items":               doc("ore", `"price": 8, "material": {"category": "stone"}`) + doc("bar", `"price": 40, "material": {"category": "stone"}`),
		"loot_tables":         `{"id": "drops", "entries": [{"item": "ore", "quantity": [4, 4]}, {"item": "bar", "chance": 0.0001}]}`,
		"monsters":            foe(`"hp": 10, "attack": 4, "lootTable": "drops", "category": "beast"`),
		"npcs":                keeper(`, "merchant": "stall"` + keeperFields),
		"shops":               doc("stall", `"offers": [`+offers+`]`),
	}
}

func TestEachMistakeGivesOneFindingThatExplainsItself(t *testing.T) {
	story := world{"npcs": keeper(""), "flags": `{"id": "lit"}`}
	talk := func(nodes string) world {
		return world{"npcs": keeper(`, "dialogue": "chat"`), "dialogs": `{"id": "chat", "nodes": [` + nodes + `]}`}
	}
	// deal has the keeper offer one choice, after any others, in a realm where the foe drops ore and sets a flag.
	deal := func(others, fields string) world {
		return market("", `, "dialogue": "chat"`).with(world{
			"flags": `{"id": "lit"}, {"id": "debug"}`, "encounters": doc("fight", `"monsters": ["foe"], "onVictory": [{"setFlag": "lit"}]`),
			"dialogs": `{"id": "chat", "nodes": [` + others + `{"id": "deal", "choices": [{"id": "x", "text": "X", ` + fields + `}]}]}`})
	}
	gate := func(fields string) string {
		return `{"id": "gate", "choices": [{"id": "in", "text": "In", "steps": [{"gotoNode": "deal"}], ` + fields + `}]},`
	}
	const sellOre, hasOre = `{"takeAway": {"item": "ore"}}, {"coin": 5}`, `"show": {"hasItem": {"item": "ore"}}`
	path := func(fields string) string {
		return doc("path", `"from": "camp", "to": "field", "durationSeconds": 1, `+fields)
	}
	ranked := world{"regions": doc("vale", `"ranks": [{"id": "friend", "name": "Friend", "threshold": 100}]`), "npcs": keeper("")}
	for _, tc := range []struct {
		finding, says string
		world
	}{
		{"error phase-order /0/phases/1/hpShare", "0.6", world{"monsters": foe(`"hp": 9, "phases": [{"hpShare": 0.3}, {"hpShare": 0.6}]`)}},
		{"error unreachable-location /1/id", "field", world{"routes": doc("path", `"from": "field", "to": "camp", "durationSeconds": 1, "oneWay": true`)}},
		{"error route-loop /0/to", "", world{"routes": doc("path", `"from": "camp", "to": "camp", "durationSeconds": 1`)}},
		{"error unknown-reference /0/to", "field", world{"routes": doc("path", `"from": "camp", "to": "feild", "durationSeconds": 1`)}},
		{"error unknown-reference /0/rewards/0/setFlag", "lit", story.with(world{
			"quests": quest("a", `"rewards": [{"setFlag": "lid"}]`) + quest("b", `"condition": {"flag": "lit"}`)})},
		{"error wrong-kind /0/exchange/0/item", "not a material", world{
			"items": doc("key", `"questItem": {}`), "npcs": keeper(`, "exchange": [{"item": "key"}]`)}},
		{"error no-region /0/exchange/0/reputation", "", market("", `, "exchange": [{"item": "ore", "reputation": 1}]`)},
		{"error unknown-rank /0/condition/not/any/0/reputation/rank", "its ranks are friend", ranked.with(world{
			"routes": path(`"condition": {"not": {"any": [{"reputation": {"region": "vale", "rank": "fiend"}}]}}`)})},
		{"error rank-order /renownRanks/1/threshold", "", world{
			"settings": `"renownRanks": [{"id": "a", "name": "A", "threshold": 5}, {"id": "b", "name": "B", "threshold": 5}]`}},
		{"error no-run /0/run", "", world{"locations": doc("camp", `"run": {"name": "Pit"}`) + doc("field", `"encounters": [{"encounter": "fight"}]`)}},
		{"error repeated-id /0/offers/1/id", "", market(`{"id": "x", "item": "ore"}, {"id": "x", "item": "bar"}`, "")},
		{"error unknown-node /0/nodes/0/choices/0/steps/0/gotoNode", "a, b", talk(`{"id": "a", "choices": [{"id": "x", "text": "X", "steps": [{"gotoNode": "c"}]}]}, {"id": "b"}`)},
		{"error outside-dialogue /0/onVictory/0", "", world{"encounters": doc("fight", `"monsters": ["foe"], "onVictory": [{"endDialog": true}]`)}},

		{"error impossible /0/condition", `the quest "a" can never begin: it needs the flag "lit", which nothing sets; ` +
			`add a way to get the last of these, or drop the need for one of them; it also holds up the route "path", the quest "b"`, story.with(world{
			"quests": quest("a", `"condition": {"flag": "lit"}`) + quest("b", `"condition": {"quest": {"id": "a"}}`),
			"routes": path(`"condition": {"quest": {"id": "b", "state": "active"}}`)})},
		{"error impossible /0/steps/0", `it needs the item "key", which comes from the encounter "fight", which needs the flag "lit", which nothing sets`, story.with(world{
			"items":      doc("key", `"questItem": {}`),
			"encounters": doc("fight", `"monsters": ["foe"], "condition": {"flag": "lit"}, "onVictory": [{"give": {"item": "key"}}]`),
			"quests":     quest("a", `"steps": [{"text": "Find it", "collect": {"item": "key"}}]`)})},
		{"error impossible /0/condition", `it needs the flag "lit", which comes from the encounter "fight", which needs a place in a pool, ` +
			`which comes from hunting at "field", which needs the location "field", which comes from the route "path"; break the circle`, story.with(world{
			"encounters": doc("fight", `"monsters": ["foe"], "onVictory": [{"setFlag": "lit"}]`), "routes": path(`"condition": {"flag": "lit"}`)})},
		{"error impossible /0/condition", `reputation in "vale" (100), and only 60 can be had`, ranked.with(world{
			"quests": quest("a", `"rewards": [{"reputation": {"region": "vale", "amount": 60}}]`),
			"routes": path(`"condition": {"reputation": {"region": "vale", "rank": "friend"}}`)})},
		{"", "", ranked.with(world{
			"quests": quest("a", `"repeatable": true, "rewards": [{"reputation": {"region": "vale", "amount": 60}}]`),
			"routes": path(`"condition": {"reputation": {"region": "vale", "rank": "friend"}}`)})},
		{"error impossible /0/steps/0", `the defeat of "foe" (2), and only 1 can be had`, story.with(world{
			"encounters": doc("fight", `"monsters": ["foe"], "once": true`), "quests": quest("a", `"steps": [{"text": "Two", "defeat": {"monster": "foe", "count": 2}}]`)})},
		{"error impossible /0/offers/0/condition", "a condition and its opposite", market(`{"id": "x", "item": "ore", "condition": {"all": [{"coin": 1}, {"not": {"coin": 1}}]}}`, "")},
		{"error impossible /0/id", `a giver, or a "startQuest"`, world{"quests": `{"id": "a", "name": "A"}`}},
		{"error quest-cycle /0/condition", `it needs the quest "b" to be done, which needs the quest "a" to be done`, story.with(world{
			"quests": quest("a", `"condition": {"quest": {"id": "b"}}`) + quest("b", `"condition": {"quest": {"id": "a"}}`)})},
		{"error quest-cycle /0/condition", `it needs the quest "a" to be done`, story.with(world{"quests": quest("a", `"condition": {"quest": {"id": "a"}}`)})},

		{"error money-loop /0/offers/0", `buy 1 "bar" at "stall" (-9 coin), then sell "bar" (+10 coin); that gains 1 coin`, market(`{"id": "x", "item": "bar", "coin": 9}`, "")},
		{"", "", market(`{"id": "x", "item": "bar", "coin": 10}`, "")},
		{"", "", market(`{"id": "x", "item": "bar", "coin": 9, "limit": 5}`, "")},
		{"", "", market(`{"id": "x", "item": "bar", "coin": 0, "materials": [{"item": "ore", "quantity": 2}]}`, "")},
		{"error money-loop /0/offers/0", `buy 1 "ore" at "stall" (-8 coin) 2 times, then buy 1 "bar" at "stall" (+0 coin), then exchange 1 "bar" with "keeper" (+17 coin)`,
			market(`{"id": "o", "item": "ore"}, {"id": "x", "item": "bar", "coin": 0, "materials": [{"item": "ore", "quantity": 2}]}`, `, "exchange": [{"item": "bar", "coin": 17}]`)},
		{"error money-loop /0/offers/0", "reputation or renown for nothing", market(`{"id": "o", "item": "ore"}`, `, "exchange": [{"item": "ore", "coin": 8, "renown": 1}]`)},
		{"error money-loop /0/nodes/0/choices/0", `pick "beg"`, talk(`{"id": "a", "choices": [{"id": "beg", "text": "X", "steps": [{"coin": 1}]}]}`)},
		{"error money-loop /0/nodes/0/choices/0", "gains 5 coin", deal("", `"steps": [`+sellOre+`]`)},
		{"", "", deal("", hasOre+`, "steps": [`+sellOre+`]`)},
		{"", "", deal("", `"steps": [{"requireItem": {"item": "ore"}}, `+sellOre+`]`)},
		{"", "", deal(gate(hasOre), `"steps": [`+sellOre+`, {"endDialog": true}]`)},
		{"error money-loop /0/nodes/1/choices/0", "", deal(gate(hasOre), `"steps": [`+sellOre+`]`)},
		{"error money-loop /0/nodes/0/choices/0", "for nothing", deal("", `"steps": [{"coin": -5}, {"renown": 1}]`)},
		{"", "", deal("", `"show": {"coin": 5}, "steps": [{"coin": -5}, {"renown": 1}]`)},
		{"error money-loop /0/nodes/0/choices/0", "", deal("", `"show": {"flag": "lit"}, "steps": [{"coin": 5}]`)},
		{"", "", deal("", `"show": {"flag": "lit"}, "steps": [{"coin": 5}, {"clearFlag": "lit"}]`)},
		{"warning never-set /0/nodes/0/choices/0/show/flag", "", deal("", `"show": {"flag": "debug"}, "steps": [{"coin": 5}]`)},
		{"error money-loop /0/nodes/1/choices/0", "", deal(gate(`"once": true`), `"steps": [{"coin": 5}]`)},
		{"", "", deal(gate(`"once": true`), `"steps": [{"coin": 5}, {"endDialog": true}]`)},
		{"", "", deal("", `"steps": [{"coin": 5}, {"setFlag": "lit"}, {"endDialog": true}]`).with(world{
			"npcs": keeper(`, "merchant": "stall", "dialogue": "chat", "condition": {"not": {"flag": "lit"}}`)})},

		{"warning empty-ambush /0/ambushChance", "", world{"routes": path(`"ambushChance": 0.1`)}},
		{"warning unused-node /0/nodes/1/id", "", talk(`{"id": "a"}, {"id": "b"}`)},
		{"warning never-given /0/id", "", world{"items": doc("key", `"questItem": {}`)}},
		{"warning never-met /1/id", "", world{"monsters": plain["monsters"] + doc("ghost", `"hp": 1`)}},
		{"warning never-set /0/condition/flag", "", story.with(world{"npcs": keeper(`, "condition": {"flag": "lit"}`)})},
		{"warning never-taken /0/id; warning never-taken /1/id", "", market("", "").with(world{"npcs": keeper("")})},
		{"warning empty-boss-loot /0/boss", "", world{"monsters": foe(`"hp": 9, "boss": true`)}},
		{"warning dead-end /1/id", "", world{"routes": path(`"oneWay": true`)}},
		{"warning endless-fight /0/monsters", "", world{
			"abilities": doc("mend", `"target": "self", "heal": 50`), "monsters": foe(`"hp": 30, "pattern": ["mend"]`)}},
	} {
		var findings, text []string
		for _, d := range pack.Check(tc.source()).Diagnostics {
			findings, text = append(findings, fmt.Sprintf("%s %s %s", d.Severity, d.Code, d.Pointer)), append(text, d.Message, d.Help)
		}
		if got, said := strings.Join(findings, "; "), strings.Join(text, "; "); got != tc.finding || !strings.Contains(said, tc.says) {
			t.Errorf("got %q: %s\nwant %q: %s", got, said, tc.finding, tc.says)
		}
	}
}
