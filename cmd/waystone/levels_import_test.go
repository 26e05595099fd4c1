package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/suite"
)

// A mapFolder has a map of a yard, whose tileset is in another folder.
type mapFolder struct {
	t   *testing.T
	dir string
}

func newMapFolder(t *testing.T) mapFolder {
	s := mapFolder{t, t.TempDir()}
	s.write("sets/stone.tsx", `<tileset name="stone"/>`)
	s.write("maps/yard.tmx", `<map orientation="orthogonal" width="4" height="3" tilewidth="8" tileheight="8">
		<tileset firstgid="1" source="../sets/stone.tsx"/>
		<layer name="walls, &#x9b;low"><data encoding="csv">1,1,1,1, 1,0,2,1, 1,1,1,1</data></layer>
		<objectgroup><object type="Wanderer" x="9" y="9"/><object/></objectgroup></map>`)
	return s
}

func (s mapFolder) path(name string) string { return filepath.Join(s.dir, name) }

func (s mapFolder) write(name, text string) {
	apptest.Must(0, pack.WriteDir(s.dir, pack.Files{name: []byte(text)}))(s.t)
}

func (s mapFolder) read(name string) string {
	return string(apptest.Must(os.ReadFile(s.path(name)))(s.t))
}

// levels runs a command, and wants an exit code and some text in all that it prints.
func (s mapFolder) levels(code int, text string, args ...string) outcome {
	s.t.Helper()
	got := waystone(s.t, append([]string{"levels"}, args...)...)
	if got.code != code || !strings.Contains(got.out+got.err, text) {
		s.t.Errorf("%q: want %d and %q, got %+v", args, code, text, got)
	}
	return got
}

func (s mapFolder) importYard(code int, text string, args ...string) outcome {
	s.t.Helper()
	return s.levels(code, text, append([]string{"import", s.path("maps/yard.tmx"), "--root", s.dir}, args...)...)
}

func TestImportReportsAndRefuses(t *testing.T) {
	t.Parallel()
	s := newMapFolder(t)
	var report struct {
		Levels []struct {
			Size   [2]int
			Layers []struct {
				Name  string
				Cells int
			}
			Objects int
		}
	}
	apptest.Must(0, json.Unmarshal([]byte(s.importYard(0, `"gdd":{`, "--json").out), &report))(t)
	if l := report.Levels[0]; l.Size != [2]int{4, 3} || l.Layers[0].Cells != 11 || l.Objects != 2 {
		t.Errorf("the report is %+v", report)
	}
	s.importYard(0, "layer \"walls, \uFFFDlow\": 11 cells", "--layer", "walls, \u009blow")
	s.importYard(2, "error[unknown-layer]", "--layer", "walls")
	s.levels(2, "with --root", "import", s.path("maps/yard.tmx"))
	s.levels(2, `"cause":"missing-file"`, "import", s.path("none.tmx"), "--json")
}

func TestAProposedDesignCanBeKept(t *testing.T) {
	t.Parallel()
	s := newMapFolder(t)
	s.write("mapping.json", `{"tiles": {"stone:0": "ROCK", "stone:1": "ROCK"},} // Ours.`)
	s.importYard(0, "Wrote", "--out", s.path("levels.json"), "--gdd-out", s.path("gdd.json"), "--mapping", s.path("mapping.json"), "--tile", "stone:1=FLOOR", "--entity", "Wanderer=HERO")
	s.levels(0, "yard: 4 × 3, 1 spawn, 2 reachable cells", "validate", s.path("levels.json"))
	s.importYard(1, "gdd.json exists", "--gdd-out", s.path("gdd.json"))
	s.importYard(1, "left alone", "--out", s.path("gdd.json"))
	s.importYard(1, "with --gdd", "--out", s.path("levels.json"), "--add")

	s.write("game-state.json", `{"phase": "levels"}`)
	s.importYard(1, "left alone", "--out", s.path("game-state.json"))
	s.write("game-state.json", `{"phase": "levels", "gdd": null}`)
	s.importYard(0, "Wrote", "--out", s.path("game-state.json"), "--entity", "Wanderer=HERO")
	s.levels(0, "1 reachable cell", "validate", s.path("game-state.json"))
	s.importYard(1, "another palette", "--out", s.path("game-state.json"), "--gdd", s.path("gdd.json"))
	if state := s.read("game-state.json"); !strings.Contains(state, `"phase"`) {
		t.Errorf("the state is %s", state)
	}
}

func TestAnImportAddsToAPacksLevelsOrReplacesThem(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	s, dir := newMapFolder(t), packFolder(t, "pack.json")
	count := func() int { return strings.Count(s.levels(0, "", "validate", dir, "--json").out, `"reachable"`) }
	before := count()
	for range 2 {
		s.importYard(0, "→ WANDERER", "--out", dir, "--add")
	}
	if after := count(); after != before+1 {
		t.Errorf("%d levels became %d", before, after)
	}
	if s.importYard(0, "Wrote", "--out", dir); count() != 1 {
		t.Error("the other levels are still there")
	}
}

func TestAnExportSparesAGamesOwnFiles(t *testing.T) {
	t.Parallel()
	s := newMapFolder(t)
	const levels, lines = "public/data/levels.json", "public/data/npc-dialogue.json"
	s.importYard(0, "Wrote", "--out", s.path(levels), "--gdd-out", s.path("gdd.json"))
	export := []string{"export", s.path(levels), s.path("gdd.json"), "--out", s.dir, "--format"}
	s.levels(0, "yard.tmj", append(export, "tmj")...)
	s.levels(0, "npc-dialogue.json", append(export, "phaser")...)
	s.write(lines, `{"ELDER": ["Mine."]}`)
	s.write(levels, "// Mine.\n"+s.read(levels))
	s.levels(0, "tileset.png", append(export, "phaser")...)
	s.levels(1, "only some", append(export, "phaser", "--level", "yard")...)
	if !strings.Contains(s.read(lines), "Mine") || !strings.Contains(s.read(levels), "Mine") {
		t.Error("the game's files were written over")
	}
	s.write(levels, `[{"id": "a", "size": [2, 2], "tiles": [[0]]}]`)
	s.levels(2, "Nothing was exported", append(export, "tmx")...)
	s.write("gdd.json", "{")
	s.levels(2, "error[syntax]", append(export, "tmx")...)
}
