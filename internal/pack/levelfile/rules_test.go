package levelfile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/levelfile"
)

func parse(tb testing.TB, text string) *jsontree.Node {
	tb.Helper()
	n, err := jsontree.Parse([]byte(text))
	if err != nil {
		tb.Fatal(err)
	}
	return n
}

func textOf(tb testing.TB, path ...string) string {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func put(tb testing.TB, name, text string) string {
	tb.Helper()
	name = filepath.Join(tb.TempDir(), name)
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return name
}

// edited returns a fixture as a game state. An edit is a pointer and then JSON, or a pointer alone
// to remove a value. A pointer with no slash at its start is within the first level.
func edited(tb testing.TB, fixture string, edits ...string) string {
	tb.Helper()
	state := parse(tb, fmt.Sprintf(`{"gdd": %s, "levels": %s}`, textOf(tb, "testdata", fixture, "gdd.json"), textOf(tb, "testdata", fixture, "levels.json")))
	for _, edit := range edits {
		pointer, text, _ := strings.Cut(edit, " ")
		if pointer[0] != '/' {
			pointer = "/levels/0/" + pointer
		}
		var value *jsontree.Node
		if text == "first" {
			value = state.Get("levels").At(0)
		} else if text != "" {
			value = parse(tb, text)
		}
		var err error
		if state, err = state.With(value, jsontree.Steps(pointer)...); err != nil {
			tb.Fatal(err)
		}
	}
	return string(state.Indented())
}

// findings gives each as "!" for an error or "?" for a warning, its rule, and its cells.
func findings(tb testing.TB, files levelfile.Files) string {
	tb.Helper()
	source, err := files.Read()
	if err != nil {
		tb.Fatal(err)
	}
	_, diagnostics := levelfile.Check(source)
	var all []string
	for _, d := range diagnostics {
		one := map[bool]string{true: "!", false: "?"}[d.Severity == "error"] + d.Code
		for _, c := range d.Cells {
			one += fmt.Sprintf("@%d,%d", c.X, c.Y)
		}
		if all = append(all, one); d.Help == "" || d.Line < 1 {
			tb.Errorf("%v has no help or no line", d)
		}
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestEveryRuleGivesItsCell(t *testing.T) {
	t.Parallel()
	const top, side = "pantry", "rafters"
	shutIn := []string{"tiles/7/10 1", "tiles/7/11 1", "tiles/9/7 1", "tiles/10/7 1"}
	for _, tc := range []struct {
		name, fixture, want string
		edits               []string
	}{
		{"the top-down fixture", top, "", nil},
		{"the platformer fixture", side, "", nil},

		{"no level", top, "!shape", []string{"/levels []"}},
		{"no list of levels", top, "!shape", []string{"/levels"}},
		{"levels that are no list", top, "!shape", []string{"/levels {}"}},
		{"a level that is no object", top, "!shape", []string{"/levels/0 7"}},
		{"a repeated id", top, "!shape ?level_count", []string{"/levels/- first"}},
		{"a missing row, and so no more checks", top, "!shape", []string{"tiles/3", "spawns []"}},
		{"a short row", top, "!shape", []string{"tiles/3/0"}},
		{"a size the wrong way round", top, "!shape", []string{"size [12, 16]"}},
		{"a side of nothing", top, "!shape", []string{"size [0, 12]"}},
		{"a side over 512", top, "!shape", []string{"size [513, 12]"}},
		{"no tiles", top, "!shape", []string{"tiles"}},
		{"tiles past the palette, and so no more checks", top, "!tile_range@4,2 !tile_range@5,2", []string{"tiles/2/4 3", "tiles/2/5 300", "goal"}},
		{"a negative tile", top, "!tile_range@4,2", []string{"tiles/2/4 -1"}},
		{"tiles that are no integers", top, "!tile_range@4,2 !tile_range@5,2 !tile_range@6,2", []string{"tiles/2/4 0.5", `tiles/2/5 "0"`, "tiles/2/6 null"}},

		{"another size", top, "!size_hint", []string{"/gdd/levelHints/size [16, 13]"}},
		{"another size, imported", top, "?size_hint", []string{"/gdd/levelHints/size [16, 13]", `source {"format": "tiled"}`}},
		{"gaps in the border", top, "!border@0,5 !border@3,0@4,0", []string{"tiles/0/3 0", "tiles/0/4 0", "tiles/5/0 0"}},
		{"no border in open space", top, "", []string{"/gdd/tilesetPalette/1/passable true", "/gdd/tilesetPalette/2/passable true"}},

		{"no player", top, "!player_count", []string{"spawns/0"}},
		{"two players", top, "!player_count@2,2@3,3", []string{`spawns/- {"entity": "MOUSE", "x": 3, "y": 3}`}},
		{"an unknown entity", top, "!spawn_ref@2,9", []string{`spawns/4/entity "JAM"`}},
		{"and in no cell", top, "!spawn_bounds !spawn_ref", []string{`spawns/4/entity "JAM"`, "spawns/4/x 2.5"}},
		{"an unknown facing", top, "!spawn_ref", []string{`spawns/0/facing "north"`}},
		{"a spawn past the edge", top, "!spawn_bounds@16,9", []string{"spawns/4/x 16"}},
		{"a spawn before the edge", top, "!spawn_bounds", []string{"spawns/4/x -1"}},
		{"a spawn between cells", top, "!spawn_bounds", []string{"spawns/4/y 1.5"}},
		{"a player in a wall, and so no reach", top, "!spawn_blocked@2,2", append([]string{"tiles/2/2 1"}, shutIn...)},
		{"a spawn on the player", top, "!spawn_overlap@2,2", []string{"spawns/4/y 2"}},
		{"two spawns in a cell", top, "?spawn_overlap@3,6", []string{"spawns/4/x 3", "spawns/4/y 6"}},

		{"a goal outside", top, "!goal@13,12", []string{"goal/y 12"}},
		{"a goal in a wall", top, "!goal@13,11", []string{"goal/y 11"}},
		{"a goal with no cell", top, "!goal", []string{"goal/y"}},
		{"a goal of no known kind", top, "!goal", []string{`goal {"kind": "collect-all"}`}},
		{"a goal shut in", top, "!goal@13,9 ?unreachable@10,9", shutIn},
		{"a goal that is not spawned", top, "!goal", []string{`goal {"kind": "entity", "entityId": "CHEESE"}`, "spawns/4"}},
		{"one of the goal's spawns shut in", top, "?unreachable@10,9", append([]string{`goal {"kind": "entity", "entityId": "CAT"}`}, shutIn...)},
		{"all of them shut in", top, "!unreachable@10,9 !unreachable@11,9", append([]string{`goal {"kind": "entity", "entityId": "CAT"}`, "spawns/1/y 9"}, shutIn...)},
		{"no goal", top, "?goal_missing", []string{"goal"}},
		{"a narrow way", top, "?corridor@10,9 ?corridor@13,9", shutIn[1:]},
		{"one enemy", top, "?enemy_count", []string{"spawns/1"}},
		{"another theme", top, "?theme", []string{`theme "cellar"`}},
		{"a theme with no level", top, "?level_count", []string{`/gdd/levelHints/themes/- "cellar"`}},
		{"a count, with no themes", top, "?level_count", []string{"/gdd/levelHints/themes", "/gdd/levelHints/count 2"}},

		{"a hole in the floor", side, "!border@8,11 !floor@8,11", []string{"tiles/11/8 0"}},
		{"a player in the air", side, "!player_floor@2,9", []string{"spawns/0/y 9"}},
		{"platforms that join the wall, or are narrow", side, "?platforms", []string{"tiles/8/1 2", "tiles/8/2 2", "tiles/8/3 2", "tiles/6/7 0", "tiles/6/9 0"}},
		{"a weak jump, with a ladder", side, "?unreachable@12,3 ?unreachable@8,5", []string{"/gdd/levelHints/jumpHeight 1", "/gdd/levelHints/jumpWidth 2"}},
		{"and with none", side, "!goal@19,2 ?unreachable@12,3 ?unreachable@8,5", []string{"/gdd/levelHints/jumpHeight 1", "/gdd/tilesetPalette/3/climbable false"}},

		{"keys of the game's own", top, "", []string{`music "harp"`, "spawns/1/patrol 3", `/gdd/tilesetPalette/0/desc "boards"`}},
		{"a slip in a key", side, "?unknown-key", []string{"/gdd/levelHints/jumpHight 5"}},
		{"an unknown genre", top, "!unknown-word", []string{`/gdd/genre "top-down-rgp"`, "goal"}},
		{"a design with two players", top, "!design_player !player_count@2,2@3,6", []string{`/gdd/entities/2/kind "player"`}},
		{"a repeated tile", top, "!design_ids", []string{`/gdd/tilesetPalette/2/id "WALL"`}},
		{"a bad colour, which stops nothing else", top, "!bad-format ?goal_missing", []string{`/gdd/tilesetPalette/0/color "tan"`, "goal"}},
		{"no design", top, "!wrong-length", []string{"/gdd null"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			if got := findings(t, levelfile.Files{Levels: put(t, "state.json", edited(t, tc.fixture, tc.edits...))}); got != tc.want {
				t.Errorf("found %q, want %q", got, tc.want)
			}
		})
	}
}

func TestLooseFilesFindTheirDesign(t *testing.T) {
	t.Parallel()
	levels := filepath.Join("testdata", "pantry", "levels.json")
	if got := findings(t, levelfile.Files{Levels: levels}); got != "" {
		t.Errorf("with the design beside them, found %q", got)
	}
	if got := findings(t, levelfile.Files{Levels: levels, Design: put(t, "state.json", edited(t, "pantry", `/gdd/levelHints/themes ["loft"]`))}); got != "?theme" {
		t.Errorf("with a game state's design, found %q", got)
	}
	if got := findings(t, levelfile.Files{Levels: levels, Design: "absent.json"}); got != "!unreadable" {
		t.Errorf("with no such design, found %q", got)
	}
	for want, files := range map[string]levelfile.Files{
		"name the GDD too":              {Levels: put(t, "levels.json", textOf(t, levels))},
		"name the file of levels first": {Levels: filepath.Join("testdata", "pantry", "gdd.json"), Design: levels},
		"not a game design":             {Design: levels},
	} {
		if _, err := files.Read(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %q", files, err, want)
		}
	}
}

// FuzzLevelValue spoils one value of a game. Nothing may panic, and a sound design must generate.
func FuzzLevelValue(f *testing.F) {
	for i, value := range []string{"-1", "600", `""`, "null", "[]", "{}", "[[]]", "1e99", "true", `"player"`} {
		for place := range uint(12) {
			f.Add(place%2 == 0, place*11+uint(i)*3, value)
			f.Add(place%2 == 0, ^place, value)
		}
	}
	f.Fuzz(func(t *testing.T, top bool, place uint, text string) {
		value, err := jsontree.Parse([]byte(text))
		if err != nil {
			return
		}
		state := parse(t, edited(t, map[bool]string{true: "pantry", false: "rafters"}[top]))
		nodes := []*jsontree.Node{state}
		for i := 0; i < len(nodes); i++ {
			nodes = append(nodes, nodes[i].Children...)
		}
		victim := nodes[place%uint(len(nodes))]
		victim.Kind, victim.Text, victim.Children = value.Kind, value.Text, value.Children
		source, err := levelfile.Files{Levels: put(t, "state.json", string(state.Compact()))}.Read()
		if err != nil {
			return
		}
		levelfile.Check(source)
		if design, errs := levelfile.Design(source); len(errs) == 0 {
			if _, err := design.GenerateAll(1); err != nil && !strings.Contains(err.Error(), "the palette has no") {
				t.Error(err)
			}
		}
	})
}

// BenchmarkValidateFile reads, decodes and checks a file, as the command does.
func BenchmarkValidateFile(b *testing.B) {
	for _, side := range []int{64, 128, 256, 512} {
		b.Run(fmt.Sprint(side), func(b *testing.B) {
			wall, row := "["+strings.Repeat("1,", side)+"],", "[1,"+strings.Repeat("0,", side-2)+"1],"
			name := put(b, "state.json", edited(b, "pantry", fmt.Sprintf("size [%d, %[1]d]", side), "source {}", "tiles ["+wall+strings.Repeat(row, side-2)+wall+"]"))
			for b.Loop() {
				if got := findings(b, levelfile.Files{Levels: name}); got != "?size_hint" {
					b.Fatal(got)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*side*side), "ns/cell")
		})
	}
}
