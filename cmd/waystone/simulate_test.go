package main

import (
	"encoding/json"
	"strings"
	"testing"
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
		if got := waystone(t, "simulate", tc.dir, "--seeds=2", tc.flag); got.code != tc.code || !strings.Contains(got.out+got.err, tc.mention) {
			t.Errorf("got %+v, want exit %d and %q", got, tc.code, tc.mention)
		}
	}
}
