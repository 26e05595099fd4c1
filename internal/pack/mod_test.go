package pack

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/internal/pack/packtest"
)

// glade is a small realm with some mods.
func glade(mods string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"pack.json":             `{"id": "glade", "name": "Glade"}`,
		"realm/settings.json":   `{"start_location": "glade", "base_stats": {"max_hp": 10, "attack": 2}}`,
		"realm/regions.json":    `[{"id": "wood", "name": "Wood"}]`,
		"realm/locations.json":  `[{"id": "glade", "name": "Glade", "region": "wood", "position": [1, 1], "encounters": [{"encounter": "den"}]}]`,
		"realm/monsters.json":   `[{"id": "fox", "name": "Fox", "hp": 3, "weapon_damage": 1}]`,
		"realm/encounters.json": `[{"id": "den", "name": "Den", "monsters": ["fox"]}]`,
		"mods.json":             "[" + mods + "]",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

// gladeInTheFen also has an overworld.
func gladeInTheFen(t *testing.T, mods string) fstest.MapFS {
	files := glade(mods)
	for name, f := range packtest.Bundled(t, "hollowmere") {
		if path.Dir(name) == "overworld" {
			files[name] = f
		}
	}
	return files
}

func stored(source *Source) *Source {
	copied := &Source{Assets: source.Assets}
	for _, doc := range source.Documents {
		copied.Documents = append(copied.Documents, NewDocument(doc.Address, doc.JSON))
	}
	return copied
}

const (
	addOwl   = `"add": {"monsters": [{"id": "owl", "name": "Owl", "hp": 2}]}, "patch": {"encounters": {"den": {"monsters": ["fox", "owl"]}}}`
	patchOwl = `"patch": {"monsters": {"owl": {"hp": 5}}}`
	inMay    = `"startTime": "2031-05-01T00:00:00Z", "endTime": "2031-06-01T00:00:00Z"`
	inJune   = `"startTime": "2031-06-01T02:00:00+02:00", "endTime": "2031-07-01T00:00:00Z"`
	tester   = `"testers": ["0190a5f2-7c3e-7d4b-8a1f-2b3c4d5e6f70"]`
)

func TestModsApplyInOrder(t *testing.T) {
	source := Read(gladeInTheFen(t, `
		{"id": "anew", "remove": {"realm/monsters": ["fox"]}, "add": {"realm/monsters": [{"id": "fox", "name": "Vixen", "hp": 4, "weapon_damage": 1}]},
			"patch": {"realm/monsters": {"fox": {"weaponDamage": 7}}, "realm/settings": {"startingCoin": 5}},
			"settings": {"baseStats": {"maxHp": 20}, "drop_multiplier": 2, "dailyTurns": 33}},
		{"id": "unused", "enabled": false, "settings": {"dropMultiplier": 3}},
		{"id": "tough", "patch": {"realm/monsters": {"fox": {"hp": 9}}}}`))
	report := Check(source, "tough", "anew")
	if len(report.Diagnostics) > 0 {
		t.Fatal(report.Diagnostics)
	}
	content := report.Content
	fox, settings := content.GetRealm().GetMonsters()[0], content.GetRealm().GetSettings()
	got := fmt.Sprintln(len(content.GetMods()), content.GetMods()[0].GetId(), fox.GetName().GetText(), fox.GetHp(), fox.GetWeaponDamage(), settings.GetStartingCoin(),
		settings.GetBaseStats().GetMaxHp(), settings.GetBaseStats().GetAttack(), settings.GetDropMultiplier(), content.GetOverworld().GetWorld().GetSettings().GetDailyTurns())
	if want := "2 anew Vixen 9 7 5 20 2 2 33\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
	if !proto.Equal(Decode(stored(source), "anew", "tough"), content) {
		t.Error("the mods decode differently once stored")
	}
	bare := Decode(Read(gladeInTheFen(t, "")))
	if !proto.Equal(Decode(source), bare) || !proto.Equal(Check(source).Content, bare) {
		t.Error("mods that were not asked for have left a trace")
	}
}

func TestAModsMistakeGivesOneMessageInItsOwnFile(t *testing.T) {
	for _, tc := range []struct{ mods, faults, mention string }{
		{`{"id": "a", ` + addOwl + `}, {"id": "b", ` + patchOwl + `}`, "", ""},
		{`{"id": "a", "patch": {"monsters": {"fox": {"hp": 0}}}}, {"id": "b", "percent": 5}`, "out-of-band /0/patch/monsters/fox/hp", "(with the mod a on)"},
		{`{"id": "a", "patch": {"monsters": {"fox": {"hp": null}}}}, {"id": "b", "percent": 5, "patch": {"monsters": {"fox": {"armor": 1}}}}`, "missing-key /0/patch/monsters/fox/hp", "add it"},
		{`{"id": "a", "patch": {"monsters": {"fox": {"armour": 1}}}}`, "unknown-key? /0/patch/monsters/fox/armour", `did you mean "armor"?`},
		{`{"id": "a", "patch": {"monsters": {"fox": {"id": "cub"}}}}`, "fixed-field /0/patch/monsters/fox/id", "leave it out"},
		{`{"id": "a", "patch": {"monsters": {"fox": null}}}`, "wrong-type /0/patch/monsters/fox", `"remove"`},
		{`{"id": "a", "patch": {"monsters": {"fax": {}}}}`, "unknown-reference /0/patch/monsters/fax", `did you mean "fox"?`},
		{`{"id": "a", "patch": {"monsters": []}}`, "wrong-type /0/patch/monsters", "key"},
		{`{"id": "a", "patch": {"encounters": {"den": {"monsters": ["fox", "elk"]}}}}`, "unknown-reference /0/patch/encounters/den/monsters/1", "elk"},
		{`{"id": "a", "patch": {"pack": {"name": "Mine"}}}`, "bad-target /0/patch/pack", "not a collection"},
		{`{"id": "a", "remove": {"mods": ["a"]}}`, "bad-target /0/remove/mods", "not a collection"},
		{`{"id": "a", "remove": {"overworld/items": ["a"]}}`, "bad-target /0/remove/overworld~1items", "not a collection"},
		{`{"id": "a", "remove": {"settings": ["settings"]}}`, "bad-target /0/remove/settings", "patch"},
		{`{"id": "a", "remove": {"monsters": ["elk"]}}`, "unknown-reference /0/remove/monsters/0", "no monster"},
		{`{"id": "a", "remove": {"monsters": ["fox"]}}`, "unknown-reference /0/remove/monsters/0", "realm/encounters.json still names it at /0/monsters/0"},
		{`{"id": "a", ` + strings.Replace(addOwl, "monsters", "monster", 1) + `}`, "bad-target /0/add/monster", `did you mean "monsters"?`},
		{`{"id": "a", ` + strings.Replace(addOwl, `"hp": 2`, `"hp": "2"`, 1) + `}`, "wrong-type /0/add/monsters/0/hp", "no quotes"},
		{`{"id": "a", "add": {"monsters": [{"id": "fox"}]}}`, "duplicate-id /0/add/monsters/0/id", "patch"},
		{`{"id": "a", "add": {"monsters": [7]}}`, "wrong-type /0/add/monsters/0", "key"},
		{`{"id": "a", "settings": {"dropMultiplyer": 2}}`, "bad-target /0/settings/dropMultiplyer", `did you mean "dropMultiplier"?`},
		{`{"id": "a", "settings": {"baseStats": {"maxHp": -1}}}`, "out-of-band /0/settings/baseStats/maxHp", "at least"},
		{`{"id": "a", "enabled": false, "settings": {"dropMultiplier": -1}}`, "out-of-band? /0/settings/dropMultiplier", "at least"},
		{`{"id": "a"}, {"id": "a"}`, "duplicate-id /1/id", "another mod"},
		{`{"id": "a", "endTime": "Monday"}`, "bad-format /0/endTime", "2031-05-05T06:00:00Z"},
		{`{"id": "a", "endTime": "2031-02-30T00:00:00Z"}`, "bad-format /0/endTime", "no such time"},
		{`{"id": "a", ` + strings.Replace(inMay, "06", "05", 1) + `}`, "broken-rule /0/endTime", "later"},
		{`{"id": "a", ` + tester + `}`, "missing-key /0/percent", `"percent": 0`},

		// Only what can be on together is checked together.
		{`{"id": "a", ` + inMay + `, ` + addOwl + `}, {"id": "b", ` + inJune + `, ` + addOwl + `}`, "", ""},
		{`{"id": "a", ` + inMay + `, ` + addOwl + `}, {"id": "b", "percent": 1, ` + addOwl + `}`, "duplicate-id /1/add/monsters/0/id", "(with the mods a, b on)"},
		{`{"id": "a", ` + inMay + `, ` + addOwl + `}, {"id": "b", ` + patchOwl + `}`, "unknown-reference /1/patch/monsters/owl", "(with the mod b on)"},
		{`{"id": "a", "percent": 0, ` + tester + `, ` + addOwl + `}, {"id": "b", "percent": 0, ` + tester + `, ` + patchOwl + `}`, "", ""},
	} {
		source := Read(glade(tc.mods))
		got := Check(source).Diagnostics
		if brief(got) != tc.faults {
			t.Errorf("%s\ngot  %v\nwant %s", tc.mods, got, tc.faults)
		}
		if len(got) != 1 {
			continue
		}
		if d := got[0]; d.File != "mods.json" || d.Document.Collection != ModCollection || !strings.Contains(d.Message+d.Help, tc.mention) {
			t.Errorf("%s\ngot %#v, want it to mention %s", tc.mods, d, tc.mention)
		}
		if inDraft := Check(stored(source)).Diagnostics; len(inDraft) != 1 || inDraft[0].Document != got[0].Document || inDraft[0].Pointer != got[0].Pointer[2:] {
			t.Errorf("%s\nonce stored, got %#v", tc.mods, inDraft)
		}
	}
}

func TestModsOfAPackWithASharedMap(t *testing.T) {
	for mods, want := range map[string]string{
		`{"id": "a", "percent": 50, "settings": {"dropMultiplier": 2}}`:                "",
		`{"id": "a", ` + inMay + `, "settings": {"daily_turns": 20}}`:                  "",
		`{"id": "a", "percent": 50, "settings": {"daily_turns": 20}}`:                  "partial-mod /0/percent",
		`{"id": "a", "percent": 0, ` + tester + `, "patch": {"world": {"name": "X"}}}`: "partial-mod /0/percent",
		`{"id": "a", "settings": {"daily_turns": -1}}`:                                 "out-of-band /0/settings/daily_turns",
		`{"id": "a", "remove": {"monsters": ["fox"]}}`:                                 "ambiguous-name /0/remove/monsters",
	} {
		if got := Check(Read(gladeInTheFen(t, mods))).Diagnostics; brief(got) != want {
			t.Errorf("%s\ngot  %v\nwant %s", mods, got, want)
		}
	}
}

func TestABareWorldTakesModsOfMonstersWithNoId(t *testing.T) {
	files := bareHollowmere(t)
	first := Decode(Read(files)).GetOverworld().GetMonsters()[0]
	slip{"mods/rich.json", "", fmt.Sprintf(`{"id": "rich", "patch": {"monsters": {%q: {"gold": 77}}}}`, first.GetName())}.make(t, files)
	source := Read(files)
	report := Check(source, "rich")
	if got := report.Content.GetOverworld().GetMonsters()[0].GetGold(); first.GetId() != "" || got != 77 || len(report.Diagnostics) > 0 {
		t.Errorf("%v gives %d gold: %v", first, got, report.Diagnostics)
	}
	if written, err := Read(bareHollowmere(t)).Rewrite(source); err != nil || len(written) != 1 || written["mods.json"] == nil {
		t.Errorf("pulling the mod wrote %d files: %v", len(written), err)
	}
}

func TestAFaultOfThePackIsNotRepeatedForItsMods(t *testing.T) {
	files := glade(`{"id": "a", "patch": {"monsters": {"fox": {"hp": 4}, "elk": {"hp": 4}}}}, {"id": "b", "percent": 5}`)
	slip{monstersFile, `"hp": 3,`, `"hp": 3, "size": 1}, {"id": "elk", "name": "Elk", "hp": 3,`}.make(t, files)
	with := Check(Read(files)).Diagnostics
	delete(files, "mods.json")
	if without := Check(Read(files)).Diagnostics; len(without) != 2 || brief(with) != brief(without) {
		t.Errorf("with mods: %v\nwithout: %v", with, without)
	}
}

func TestTooManyCombinationsAreRefusedAtOnce(t *testing.T) {
	for count, want := range map[int]string{6: "", 7: "too-many-combinations /6", 64: "too-many-combinations /63", 65: "wrong-length"} {
		mods := make([]string, count)
		for i := range mods {
			mods[i] = fmt.Sprintf(`{"id": "trial-%d", "percent": 50}`, i)
		}
		if got := brief(Check(Read(glade(strings.Join(mods, ",")))).Diagnostics); got != want {
			t.Errorf("%d mods gave %q, want %q", count, got, want)
		}
	}
}

func TestOnlyAFileVeryLikeTheModsIsTakenForThem(t *testing.T) {
	for name, want := range map[string]string{"mod.json": "unknown-file?", "docs/a.md": "", "models/a.json": "", "todo.json": ""} {
		files := glade("")
		delete(files, "mods.json")
		slip{name, "", "[]"}.make(t, files)
		if got := brief(Check(Read(files)).Diagnostics); got != want {
			t.Errorf("%s gave %q, want %q", name, got, want)
		}
	}
}
