package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/suite"
)

func TestSimulate(t *testing.T) {
	t.Parallel()
	var report struct{ Metrics map[string]figures }
	got := waystone(t, "simulate", packFolder(t, "pack.json"), "--seeds=5", "--json")
	if err := json.Unmarshal([]byte(got.out), &report); err != nil || got.err != "" || *report.Metrics["win"].Mean != 1 || report.Metrics["fights"].Runs != 5 {
		t.Errorf("--json gave %+v", got)
	}
	for _, tc := range []struct {
		dir, flag string
		code      int
		mention   string
	}{
		{packFolder(t, "realm/monsters.json", `"hp": 120,`, `"hp": 9000,`), "--days=1", 0, "in 2 of 2: it found the-tenth-stroke, but no gear"},
		{packFolder(t, "realm/monsters.json", `"hp": 12,`, `"hp": 0,`), "--days=1", 2, "The pack is flawed:"},
		{packFolder(t, "pack.json"), "--system=overworld", 1, "one of: realm"},
		{packFolder(t, "mods.json", `"dropMultiplier": 2`, `"monsterStatMultiplier": 10`), "--mod=heavy-ash-weekend", 0, "The bot won 0.0%"},
		{packFolder(t, "mods.json", `"dropMultiplier": 2`, `"dropMultiplier": -1`), "--mod=heavy-ash-weekend", 2, "error[out-of-band]"},
		{packFolder(t, "pack.json"), "--mod=light-ash", 1, `no mod with the id "light-ash"`},
		{packFolder(t, "pack.json"), "--days=0", 1, "--days must be"},
	} {
		if got := waystone(t, "simulate", tc.dir, "--seeds=2", "--no-goals", tc.flag); got.code != tc.code || !strings.Contains(got.out+got.err, tc.mention) {
			t.Errorf("got %+v, want exit %d and %q", got, tc.code, tc.mention)
		}
	}
}

// fen returns a copy of Hollowmere, with some text of its world.json replaced.
func fen(t *testing.T, replacements ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "fen")
	wantClean(t, "newpack", dir, "--template", "hollowmere")
	putText(t, strings.NewReplacer(replacements...).Replace(textAt(t, dir, "overworld", "world.json")), dir, "overworld", "world.json")
	return dir
}

func TestAMissedGoalFailsASimulationUntilItIsTuned(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	live, draft := fen(t), fen(t, `"xp_base": 120`, `"xp_base": 170`)
	if testing.Short() {
		for _, dir := range []string{live, draft} {
			putText(t, strings.ReplaceAll(textAt(t, dir, "goals.json"), `"metric":`, `"seeds": 30, "metric":`), dir, "goals.json")
		}
	}
	seeds := suite.Size("--seeds=30", "--seeds=200")
	if same := wantClean(t, "simulate", live, "--against", live, seeds, "--json"); !strings.Contains(same, `"changes":[]`) {
		t.Errorf("against itself: %s", same)
	}
	got := waystone(t, "simulate", draft, "--against", live, seeds, "--json")
	var report struct {
		Changes []changeObject
		Goals   []goalObject
	}
	if err := json.Unmarshal([]byte(got.out), &report); err != nil || got.code != 3 || report.Goals[0].Verdict != "missed" ||
		!slices.ContainsFunc(report.Changes, func(c changeObject) bool {
			return c.Metric == "first_win_day" && c.From < 15 && c.To > 18 && len(c.Causes) == 1
		}) {
		t.Fatalf("%+v", got)
	}
	if tuned := wantClean(t, "lab", "tune", draft, "xp_base", "--goal", "first-win", "--write"); !strings.Contains(tuned, "xp_base 170 → 1") {
		t.Errorf("the tuning is %s", tuned)
	}
	if goals := waystone(t, "lab", "goals", draft); !strings.Contains(goals.out, "met     first-win") {
		t.Errorf("%+v", goals)
	}
}

func TestTheLabsTables(t *testing.T) {
	t.Parallel()
	dir, sheets := fen(t), t.TempDir()
	for want, args := range map[string][]string{
		"Bots are not players":                 {"report", dir, "--seeds=5", "--csv", sheets},
		"nothing for that section":             {"report", dir, "--seeds=1", "--section=effects"},
		"xp_base 240":                          {"sweep", dir, "xp_base", "--seeds=5", "--steps=2"},
		"win_rate.mother-mere":                 {"metrics", dir},
		"overworld/monsters/eel-poacher.atk  ": {"numbers", dir, "Poacher"},
	} {
		if got := wantClean(t, append([]string{"lab"}, args...)...); !strings.Contains(got, want) {
			t.Errorf("%q is not in %s", want, got)
		}
	}
	if sheet := textAt(t, sheets, "currency-gold.csv"); !strings.Contains(sheet, "Cause,Flow,Gold a run,Low,High,Runs\r\nFight,Sources,") {
		t.Errorf("the sheet is %s", sheet)
	}
}

func TestTheLabRefusesWhatItCannotAnswer(t *testing.T) {
	t.Parallel()
	dir := fen(t)
	for want, args := range map[string][]string{
		"--steps must be":   {"lab", "sweep", dir, "xp_base", "--steps=2000000000"},
		"can only go from":  {"lab", "sweep", dir, "xp_base", "--to=NaN"},
		"lab sweep --help":  {"lab", "sweep", dir, "xp_base", "--system=run"},
		"give --goal":       {"lab", "tune", dir, "xp_base"},
		"--seeds must be":   {"lab", "report", dir, "--seeds=1000000"},
		"expert or novice":  {"lab", "report", dir, "--bot=random"},
		"--seed must be":    {"simulate", dir, "--seed=18446744073709551615"},
		"change from noise": {"simulate", dir, "--against", dir, "--seeds=1"},
	} {
		if got := waystone(t, args...); got.code != 1 || !strings.Contains(got.err, want) {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
	if got := wantClean(t, "simulate", dir, "--against", packFolder(t, "pack.json"), "--seeds=10", "--no-goals"); !strings.Contains(got, "no system in common") {
		t.Errorf("against another game: %s", got)
	}
}
