package scene_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/scene"
)

// An author writes small stories at random.
type author struct{ *dice.Stream }

func (a author) oneOf(forms ...string) string {
	return strings.ReplaceAll(forms[a.Pick(int64(len(forms)))], "#", fmt.Sprint(a.Pick(2)))
}

func (a author) condition() string {
	return a.oneOf(`{"flag": "f#"}`, `{"not": {"flag": "f#"}}`, `{"hasItem": {"item": "i#"}}`, `{"var": {"name": "n", "eq": #}}`, `{"inScene": "s#"}`)
}

func (a author) steps(more ...string) string {
	var steps []string
	for range a.Between(1, 2) {
		step := a.oneOf(append(more, `{"setFlag": "f#"}`, `{"clearFlag": "f#"}`, `{"give": {"item": "i#"}}`, `{"takeAway": {"item": "i#"}}`,
			`{"addVar": {"name": "n"}}`, `{"requireItem": {"item": "i#"}}`, `{"say": {"text": "Hm."}}`)...)
		if a.Pick(3) == 0 {
			step = fmt.Sprintf(`{"if": {"condition": %s, "then": [%s]}}`, a.condition(), step)
		}
		steps = append(steps, step)
	}
	return "[" + strings.Join(steps, ", ") + "]"
}

func (a author) scene(n int) string {
	handler := func() string {
		return a.steps(`{"runDialog": "d"}`, `{"runScript": "c"}`, `{"goTo": "s#"}`, `{"end": {"id": "e#", "text": "End."}}`)
	}
	return fmt.Sprintf(`{"id": "s%d", "title": "S", "onEnter": %s, "triggers": [{"id": "t", "when": %s, "do": %s, "once": %s}],
		"hotspots": [{"id": "a", "label": "A", "area": {"rect": [100, 50, 9, 9]}, "onUse": %s, "onUseWith": {"i0": %s}},
			{"id": "b", "label": "B", "area": {"rect": [120, 50, 9, 9]}, "when": %s, "onLook": %s, "onUseWithAny": %s}],
		"exits": [{"to": "s%d", "label": "On", "side": "right", "needs": %s}, {"label": "Back", "side": "left"}]}`,
		n, a.steps(), a.condition(), a.steps(`{"runDialog": "d"}`), a.oneOf("true", "false"), handler(), handler(), a.condition(), handler(), handler(), 1-n, a.oneOf(`""`, `"f#"`))
}

func generated(seed uint64) *pack.Source {
	a := author{dice.New(seed, "story")}
	choice := func(id string) string {
		return fmt.Sprintf(`{"id": %q, "text": "C", "once": %s, "steps": %s}`, id, a.oneOf("true", "false", "false"), a.steps(`{"gotoNode": "n#"}`, `{"endDialog": true}`, `{"runScript": "c"}`))
	}
	return written(
		"settings", `{"startScene": "s0", "solverLimit": 250}`,
		"flags", `[{"id": "f0"}, {"id": "f1"}]`,
		"vars", `[{"id": "n", "max": 1}]`,
		"items", fmt.Sprintf(`[{"id": "i0", "label": "I", "description": "I", "onUseSelf": %s}, {"id": "i1", "label": "I", "description": "I", "onUseWith": {"i0": %s}}]`, a.steps(), a.steps()),
		"scripts", fmt.Sprintf(`[{"id": "c", "cutscene": true, "steps": %s}]`, a.steps()),
		"dialogs", fmt.Sprintf(`[{"id": "d", "nodes": [{"id": "n0", "choices": [%s, {"id": "z", "text": "Z", "steps": [{"endDialog": true}]}]}, {"id": "n1", "choices": [%s]}]}]`, choice("x"), choice("y")),
		"scenes", "["+a.scene(0)+", "+a.scene(1)+"]")
}

// dials is a story of 1,000 × n states, and one more that ends it. Each has the same eight moves.
func dials(n int) *pack.Source {
	var vars, hotspots []string
	for i, size := range []int{10, 10, 10, n} {
		vars = append(vars, fmt.Sprintf(`{"id": "v%d", "max": %d}`, i, size-1))
		hotspots = append(hotspots, fmt.Sprintf(`{"id": "h%[1]d", "label": "Dial", "area": {"rect": [%[1]d0, 50, 9, 9]},
			"onUse": [{"addVar": {"name": "v%[1]d"}}], "onTake": [{"addVar": {"name": "v%[1]d", "amount": -1}}]}`, i))
	}
	return written("settings", `{"startScene": "room", "solverLimit": 2000000}`, "vars", "["+strings.Join(vars, ",")+"]",
		"scenes", strings.ReplaceAll(fmt.Sprintf(`[{"id": "room", "title": "Room", "hotspots": [%s, {"id": "door", "label": "Door", "area": {"rect": [90, 50, 9, 9]},
			"when": {"var": {"name": "v3", "eq": %d}}, "onUse": [{"end": {"id": "out", "text": "Out."}}]}]}]`, strings.Join(hotspots, ","), n-1), "[00,", "[0,"))
}

// MiB is all that the process has taken from the system by then, so run the sizes in rising order.
func BenchmarkSolver(b *testing.B) {
	for _, n := range []int{100, 1000} {
		b.Run(fmt.Sprint(n*1000), func(b *testing.B) {
			story := alone(b, dials(n))
			for b.Loop() {
				if proof := scene.Prove(story); proof.GetVerdict() != solved || int(proof.GetStates()) != n*1000+1 {
					b.Fatal(proof.GetVerdict(), proof.GetStates())
				}
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(b.N*n*1000)/b.Elapsed().Seconds(), "states/s")
			b.ReportMetric(float64(memory.Sys>>20), "MiB")
		})
	}
}
