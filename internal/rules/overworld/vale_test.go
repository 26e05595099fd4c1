package overworld_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/sim"
)

// The Vale is Understone's own world. It is third-party content, and not part of this repository.
const thirdParty = "../../../../shared/packs"

func readThirdParty(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(thirdParty, name))
	if err != nil {
		t.Skipf("Understone's files are absent: %v", err)
	}
	return data
}

type edit struct {
	File, Op, Pointer string
	Value             json.RawMessage
}

var unescape = strings.NewReplacer("~1", "/", "~0", "~").Replace

func (e edit) apply(root *jsontree.Node) {
	value, _ := jsontree.Parse(e.Value)
	parent, target, key := root, root, ""
	for _, step := range strings.Split(e.Pointer, "/")[1:] {
		parent, key = target, unescape(step)
		i, _ := strconv.Atoi(key)
		if target = parent.Get(key); parent.Kind == jsontree.Array {
			target = parent.At(i)
		}
	}
	switch {
	case e.Op == "append":
		target.Children = append(target.Children, value)
	case e.Op == "remove":
		parent.Children = slices.DeleteFunc(parent.Children, func(n *jsontree.Node) bool { return n == target })
	case target == nil:
		value.Key, parent.Children = key, append(parent.Children, value)
	default:
		value.Key = target.Key
		*target = *value
	}
}

func vale(t testing.TB, edits ...edit) *pack.Report {
	t.Helper()
	files := fstest.MapFS{}
	for _, name := range []string{"terrain.json", "monsters.json", "items.json", "locations.json", "events.json", "world.json"} {
		files[name] = &fstest.MapFile{Data: readThirdParty(t, "vale/"+name)}
	}
	for _, e := range edits {
		root, err := jsontree.Parse(files[e.File].Data)
		if err != nil {
			t.Fatal(err)
		}
		e.apply(root)
		files[e.File].Data = root.Indented()
	}
	return pack.Check(pack.Read(files))
}

// fieldOf returns the last key of a pointer that is not an index.
func fieldOf(pointer string) (field string) {
	for step := range strings.SplitSeq(pointer, "/") {
		if _, err := strconv.Atoi(step); err != nil {
			field = unescape(step)
		}
	}
	return field
}

func TestTheValesCasesGetUnderstonesVerdicts(t *testing.T) {
	for line := range bytes.Lines(readThirdParty(t, "vale-cases.jsonl")) {
		var c struct {
			Name, Verdict, File, Field string
			Edits                      []edit
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		errs := vale(t, c.Edits...).Errors()
		inPlace := slices.ContainsFunc(errs, func(d pack.Diagnostic) bool {
			return d.File == c.File && (c.Field == "" || fieldOf(d.Pointer) == c.Field)
		})
		if (c.Verdict == "sound" && len(errs) > 0) || (c.Verdict == "flawed" && (!inPlace || len(errs) > 1)) {
			t.Errorf("%s: got %q, want %s %s %s", c.Name, brief(errs), c.Verdict, c.File, c.Field)
		}
	}
	if got := vale(t).Diagnostics; len(got) > 0 {
		t.Errorf("the Vale itself has %v", got)
	}
}

func valeGame(t testing.TB, edits ...edit) engine.Game {
	return rules.Compile(vale(t, edits...).Content).Games[0]
}

func TestTheBotMatchesUnderstonesFigures(t *testing.T) {
	set := func(setting, value string) edit {
		return edit{"world.json", "set", "/settings/" + setting, []byte(value)}
	}
	games := [2]engine.Game{valeGame(t), valeGame(t, set("start_hp", "8"), set("rest_cost", "40"), set("growth/def", "0"))}
	// Each row has the range for the Vale, and then for a harsher one. Percentile 0 is the mean.
	table := []struct {
		metric     string
		percentile int
		ranges     [2][2]float64
	}{
		{"win", 0, [2][2]float64{{0.99, 1}, {0.80, 0.98}}},
		{"first_win_day", 10, [2][2]float64{{10, 12}, {25, 27}}},
		{"first_win_day", 50, [2][2]float64{{12, 14}, {27, 29}}},
		{"first_win_day", 90, [2][2]float64{{13, 15}, {29, 31}}},
		{"first_win_day", 0, [2][2]float64{{12.3, 12.9}, {27.2, 28.2}}},
		{"first_win_level", 50, [2][2]float64{{9, 9}, {13, 13}}},
		{"deaths", 0, [2][2]float64{{1.1, 2.2}, {29, 37}}},
		{"death_saves", 0, [2][2]float64{{0, 0.2}, {0, 0.2}}},
		{"final_level", 0, [2][2]float64{{3.9, 4.4}, {1.8, 3.8}}},
		{"final_level", 50, [2][2]float64{{4, 4}, {2, 2}}},
		{"boss_wins", 0, [2][2]float64{{1.98, 2.02}, {0.80, 0.98}}},
		{"zone_fights", 0, [2][2]float64{{290.4, 291.0}, {295.9, 296.3}}},
		{"gold_won", 0, [2][2]float64{{3560, 3690}, {3420, 3570}}},
	}
	for i, game := range games {
		report, err := sim.Run(t.Context(), game, sim.Plan{Days: 30, Seed: 1, Seeds: 200}, sim.Crew{})
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range table {
			got := report.Metric(row.metric).Mean()
			if row.percentile > 0 {
				got = float64(report.Metric(row.metric).Percentile(row.percentile))
			}
			if want := row.ranges[i]; got < want[0] || got > want[1] {
				t.Errorf("world %d: %s (percentile %d) is %v, outside %v", i, row.metric, row.percentile, got, want)
			}
		}
	}
}

func BenchmarkThirtyDaysInTheVale(b *testing.B) {
	game := valeGame(b)
	for seed := uint64(0); b.Loop(); seed += 100 {
		if _, err := sim.Run(b.Context(), game, sim.Plan{Days: 30, Seed: seed, Seeds: 100}, sim.Crew{}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(100*float64(b.N)/b.Elapsed().Seconds(), "runs/s")
}
