package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/suite"
)

var pantry = filepath.Join("..", "..", "internal", "pack", "levelfile", "testdata", "pantry")

// levelsSummary gives a verdict on one line, with how often each rule was broken.
func levelsSummary(t *testing.T, args ...string) string {
	t.Helper()
	got := waystone(t, append([]string{"levels", "validate", "--json"}, args...)...)
	var v levelsVerdict
	if err := json.Unmarshal([]byte(got.out), &v); err != nil || v.Sound != (got.code == 0) {
		t.Fatalf("%+v: %v", got, err)
	}
	broken := map[string]int{}
	for _, d := range v.Diagnostics {
		if broken[fmt.Sprint(d.Severity, " ", d.Code)]++; d.Level != v.Levels[0].ID {
			t.Errorf("%+v names another level", d)
		}
	}
	reach, _ := json.Marshal(v.Levels[0].Reachable)
	return fmt.Sprintf("exit %d, %v, %d spawns, reach %s, %v", got.code, v.Levels[0].Size, v.Levels[0].Spawns, reach, broken)
}

func TestTheLevelsOfRealGamesHaveTheirKnownFaults(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	games := filepath.Join("..", "..", "..", "shared", "samples", "game-exa")
	if _, err := os.Stat(games); err != nil {
		t.Skip("the sample games are not beside the repository")
	}
	knight, higher := filepath.Join(games, "dungeon-knight.json"), filepath.Join(t.TempDir(), "higher.json")
	putText(t, strings.Replace(textAt(t, knight), `"levelHints": {`, `"levelHints": {"jumpHeight": 5,`, 1), higher)
	for name, want := range map[string]string{
		filepath.Join(games, "dragon-brawl.json"): "exit 0, [40 12], 2 spawns, reach 228, map[warning enemy_count:1]",
		filepath.Join(games, "island-quest.json"): "exit 2, [20 15], 11 spawns, reach null, map[error spawn_blocked:1]",
		knight: "exit 2, [22 32], 12 spawns, reach 88, map[error goal:1 warning platforms:1 warning unreachable:11]",
		higher: "exit 0, [22 32], 12 spawns, reach 482, map[warning platforms:1]",
	} {
		if got := levelsSummary(t, name); got != want {
			t.Errorf("%s: %s, want %s", name, got, want)
		}
		out := filepath.Join(t.TempDir(), "levels.json")
		if made := waystone(t, "levels", "generate", name, "--seed", "3", "--out", out); !strings.HasSuffix(levelsSummary(t, out, name), "map[]") {
			t.Errorf("%s generates with findings: %+v", name, made)
		}
	}
	for name, want := range map[string]string{knight: "it has 9 floating platforms", filepath.Join(games, "island-quest.json"): "HERO at (5, 5) is inside WALL"} {
		if got := waystone(t, "levels", "validate", name); !strings.Contains(got.err, want) {
			t.Errorf("%q is not in %s", want, got.err)
		}
	}
}

func TestGeneratingKeepsTheRestOfAGameState(t *testing.T) {
	t.Parallel()
	state := filepath.Join(t.TempDir(), "game-state.json")
	putText(t, "\ufeff{\"zeta\": 1.50,\r\n\"levels\": null, \"gdd\": "+textAt(t, pantry, "gdd.json")+`, "qa": [12345678901234567890, "<é>"]}`, state)
	if got := waystone(t, "levels", "generate", state, "--seed", "4", "--out", state); got.code != 0 {
		t.Fatal(got)
	}
	text := textAt(t, state)
	if !strings.HasPrefix(text, "{\n  \"zeta\": 1.50,\n  \"levels\": [") || !strings.Contains(text, `[12345678901234567890, "<é>"]`) || !strings.Contains(text, `"speed": 90`) {
		t.Errorf("the state is %s", text)
	}
	wantClean(t, "levels", "validate", state)
	var kept struct{ Levels any }
	var printed any
	if json.Unmarshal([]byte(text), &kept) != nil || json.Unmarshal([]byte(wantClean(t, "levels", "generate", state, "--seed", "4")), &printed) != nil || fmt.Sprint(printed) != fmt.Sprint(kept.Levels) {
		t.Errorf("the same seed printed %v", printed)
	}
}

func TestGeneratingWritesOverNoOtherFile(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		textAt(t, pantry, "gdd.json"),
		`{"gdd": {}, "levels": [`,
		`[{"id": "ash-rat", "hp": 4}]`,
		`{"defs": {}, "levels": [{"identifier": "Cave", "layerInstances": []}]}`,
		`{"defs": {}, "levels": [], "worlds": []}`,
		`{"levels": [], "gdd": ` + textAt(t, pantry, "..", "rafters", "gdd.json") + `}`,
	} {
		out := filepath.Join(t.TempDir(), "precious.json")
		putText(t, text, out)
		if got := waystone(t, "levels", "generate", filepath.Join(pantry, "gdd.json"), "--out", out); got.code != 1 || textAt(t, out) != text {
			t.Errorf("%+v", got)
		}
	}
}

func TestLevelsAreGeneratedIntoAPack(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "game")
	wantClean(t, "newpack", dir)
	before := textAt(t, dir, "levels", "levels.json")
	if got := waystone(t, "levels", "generate", filepath.Join(pantry, "gdd.json"), "--out", dir); !strings.Contains(got.err, "another palette") || textAt(t, dir, "levels", "levels.json") != before {
		t.Errorf("by another game's design: %+v", got)
	}
	putText(t, "[]", dir, "levels", "levels.json")
	if got := waystone(t, "levels", "validate", dir); got.code != 2 || !strings.Contains(got.err, "error[shape]") || strings.Contains(got.err, "realm/") {
		t.Errorf("with no level: %+v", got)
	}
	if got := waystone(t, "levels", "generate", dir, "--seed", "8", "--out", dir); got.code != 0 || textAt(t, dir, "levels", "levels.json") == before {
		t.Errorf("%+v", got)
	}
	wantClean(t, "validate", dir)
}
