package overworld_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/overworld"
)

// Each case makes one mistake in the Dell, and must get exactly one diagnostic.
var mistakes = []struct{ from, to, want string }{
	{`"glyph": "↑"`, `"glyph": "木"`, "error bad-glyph terrain.json/f/glyph"},
	{`"f": {`, `"☻": {`, "error bad-glyph terrain.json/☻"},
	{`"walkable": true`, `"wakable": true`, "error missing-key terrain.json/./walkable"},
	{`"key": "turf", `, ``, "error missing-key terrain.json/./key"},
	{`"Vole"`, `"Vo\u00a0le"`, "error bad-name monsters.json/0/name"},
	{`"tier": 1,`, `"tier": null,`, "error wrong-type monsters.json/0/tier"},
	{`"hp": 1,`, `"hp": NaN,`, "error wrong-type monsters.json/0/hp"},
	{`"hp": 1,`, `"hp": 1e999,`, "error wrong-type monsters.json/0/hp"},
	{`"encounter_rate": 1`, `"encounter_rate": -Infinity`, "error wrong-type terrain.json/f/encounter_rate"},
	{`"weight": 1}`, `"weight": 1, "min": NaN, /* NaN" */ "text": "NaN \ud83c\udf32 \\ud800"}`, ""},
	{`"Vole"`, `"Vo\ud800le"`, "error bad-name monsters.json/0/name"},
	{`"weight": 1}`, `"weight": 1}, {"kind": "lore", "weight": 1, "text": "\u001c"}`, "error bad-event events.json/events/1/text"},
	{`"gold": 9`, `"gold": 9, "rare": true`, "error bad-rung monsters.json/1/rare"},
	{`"boss": true`, `"boss": false`, "error bad-boss world.json/settings/boss_monster"},
	{`"id": "moss"}`, `"id": "moss"}, {"name": "Two", "tier": 2, "hp": 1, "atk": 0, "def": 0, "xp": 0, "gold": 0, "boss": 1e0}`, "warning coerced monsters.json/3/boss; error bad-boss monsters.json/3/boss"},
	{`"slot": "material"`, `"slot": "ore"`, "error unknown-word items.json/6/slot"},
	{`"rare_drop_item": "broth"`, `"rare_drop_item": "flint"`, "error wrong-slot world.json/settings/rare_drop_item"},
	{`"starting_armor": "smock"`, `"starting_armor": ""`, "error unknown-reference world.json/settings/starting_armor"},
	{`"kind": "fight"`, `"kind": "lore", "text": "x"`, "error no-fight-event events.json/events"},
	{`"kind": "fight"`, `"kind": "Fight"`, "error unknown-word events.json/events/0/kind"},
	{`"weight": 1}`, `"weight": 1}, {"kind": "lore", "weight": 1}`, "error bad-event events.json/events/1/text"},
	{`"weight": 1}`, `"weight": 1}, {"kind": "heal", "weight": 1, "text": "x", "min": "abc", "max": 2}`, "error bad-event events.json/events/1/min"},
	{`"weight": 1}`, `"weight": 1}, {"kind": "trap", "weight": 1, "text": "x", "min": 3, "max": 2}`, "error bad-event events.json/events/1/min"},
	{`"weight": 1}`, `"weight": 1, "min": null, "max": []}`, ""},
	{`"~": "pool"`, `"~": "pool", "/": "poll"`, "error bad-legend world.json/legend/~1"},
	{`"~": "pool"`, `"~": "pool", "": "pool"`, "error bad-legend world.json/legend/"},
	{`, "~": "pool"`, ``, "error bad-legend world.json/terrain_rows/5"},
	{`"width": 10`, `"width": 11`, "error map-size world.json/terrain_rows/0"},
	{`"height": 8`, `"height": 9`, "error map-size world.json/terrain_rows"},
	{`"width": 10`, `"width": 3`, "error out-of-band world.json/width"},
	{`"ff.....~~~"`, `"ff.....~~"`, "error ragged-grid world.json/terrain_rows/5"},
	{`[0, 1]`, `[0, 8]`, "error off-map world.json/spawn"},
	{`[0, 1]`, `[7, 7]`, "error unwalkable world.json/spawn"},
	{`"x": 2, "y": 0`, `"x": 2, "y": 8`, "error off-map world.json/locations/1/y"},
	{`"x": 2, "y": 0`, `"x": 0, "y": 0`, "error overlap world.json/locations/1"},
	{`"key": "dungeon"`, `"key": "dungen"`, "error unknown-building world.json/locations/3/key"},
	{`[0, 2, 2, 4]`, `[3, 2, 2, 4]`, "error bad-zone world.json/zones/0/rect"},
	{`[0, 2, 2, 4]`, `[0, 2, 10, 4]`, "error off-map world.json/zones/0/rect"},
	{`"tier_hi": 1}`, `"tier_hi": 1}, {"key": "b", "rect": [2, 4, 3, 4], "tier_lo": 1, "tier_hi": 1}`, "error overlap world.json/zones/1/rect"},
	{`"tier_lo": 1`, `"tier_lo": 2`, "error bad-zone world.json/zones/0/tier_lo"},
	{`[2]`, `[3]`, "error bad-rung world.json/settings/dungeon_tiers/0"},

	{`"walkable": false`, `"walkable": "false"`, "warning coerced terrain.json/~0/walkable"},
	{`"color": "water"}`, `"color": "water"}, "w": {"key": "pool", "glyph": "w", "walkable": false, "encounter_rate": 0, "color": "water"}`, "warning duplicate-terrain terrain.json/w/key"},
	{`"color": "water"`, `"color": "blue"`, "warning unknown-color terrain.json/~0/color"},
	{`"Vole"`, `""`, "warning odd-name monsters.json/0/name"},
	{`"gold": 3`, `"gold": 3, "wieght": 2`, "warning unknown-key monsters.json/0/wieght"},
	{`"gold": 3`, `"gold": 3, "id": "moss"`, "warning duplicate-id monsters.json/2/id"},
	{`"id": "mail"`, `"id": "spear"`, "warning duplicate-id items.json/3/id"},
	{`"id": "tea"`, `"id": "t:ea"`, "warning odd-item items.json/4/id"},
	{`"heal": 5, `, ``, "warning odd-item items.json/4/heal"},
	{`"material", "price": 0`, `"material", "price": 1`, "warning odd-item items.json/6/price"},
	{`"starting_weapon": "stick"`, `"starting_weapon": "tea"`, "warning odd-item world.json/settings/starting_weapon"},
	{`"kind": "healer"`, `"kind": "well"`, "warning unknown-kind locations.json/healer/kind"},
	{`["heal", "leave"]`, `["heal"]`, "warning menu-trap locations.json/healer/actions"},
	{`["heal", "leave"]`, `["", "leave"]`, "warning unknown-verb locations.json/healer/actions/0"},
	{`["heal", "leave"]`, `"heal"`, "warning coerced locations.json/healer/actions; warning menu-trap locations.json/healer/actions"},
	{`"descend", "challenge"`, `"descend"`, "warning unwinnable world.json/locations"},
	{`"The Dell"`, `"The\nDell"`, "warning odd-name world.json/name"},
	{`"~": "pool"`, `"~": "pool", "@": "pool"`, "warning odd-legend world.json/legend/@"},
	{`[0, 1]`, `[0, 0]`, "warning spawn-on-door world.json/spawn"},
	{`"x": 6, "y": 0`, `"x": 9, "y": 7`, "warning unreachable world.json/locations/3"},
	{`{"key": "healer", "x": 4, "y": 0},`, ``, "warning unplaced-building locations.json/healer"},
	{`[0, 2, 2, 4]`, `[8, 6, 9, 7]`, "warning unreachable world.json/zones/0"},
	{`"tier_lo": 1, "tier_hi": 1`, `"tier_lo": 3, "tier_hi": 3`, "warning empty-zone world.json/zones/0/tier_lo"},
	{`"zones"`, `"$zones"`, "warning unwinnable world.json/zones"},
	{`"rest_cost": 5`, `"rest_cost": 0`, "warning free-turns world.json/settings/rest_cost"},
	{`"starting_gold": 100`, `"starting_gold": 9223372036854775808`, "warning coerced world.json/settings/starting_gold"},
}

func brief(diagnostics []pack.Diagnostic) (lines []string) {
	for _, d := range diagnostics {
		lines = append(lines, fmt.Sprintf("%s %s %s%s", d.Severity, d.Code, d.File, d.Pointer))
	}
	return lines
}

func TestOneMistakeGivesOneMessage(t *testing.T) {
	if got := dell(t).Diagnostics; len(got) > 0 {
		t.Fatal(got)
	}
	var all string
	for _, m := range mistakes {
		if got := strings.Join(brief(dell(t, m.from, m.to).Diagnostics), "; "); got != m.want {
			t.Errorf("%s: got %q, want %q", m.to, got, m.want)
		}
		all += m.want
	}
	for _, check := range *overworld.System.Checks {
		if !strings.Contains(all, " "+check.Code+" ") {
			t.Errorf("no case has %s", check.Code)
		}
	}
}

func TestABossThatOutlastsEveryBout(t *testing.T) {
	got := brief(dell(t, moss, wall, `"atk": 2, "def": 1}`, `"atk": 0, "def": 1}`).Diagnostics)
	if want := []string{"warning unwinnable monsters.json/2/hp"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTenUnrelatedFaultsAreTenErrors(t *testing.T) {
	got := brief(dell(t,
		`{"events"`, `{events`, `"glyph": "↑"`, `"glyph": "木"`, `"hp": 1,`, `"hp": 0,`, `"gold": 9`, `"gold": 9, "rare": true`,
		`"price": 21`, `"price": "dear"`, `"name": "The Inn", `, ``, `[0, 1]`, `[7, 7]`, `"x": 2, "y": 0`, `"x": 2, "y": 8`,
		`[0, 2, 2, 4]`, `[3, 2, 2, 4]`, `"daily_turns": 3`, `"daily_turns": 0`,
	).Diagnostics)
	if len(got) != 10 {
		t.Errorf("got %d:\n%s", len(got), strings.Join(got, "\n"))
	}
}
