package scene_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/scene"
)

// many lists n entries, each with its number in place of #.
func many(n int, entry string) string {
	entries := make([]string, n)
	for i := range entries {
		entries[i] = strings.ReplaceAll(entry, "#", fmt.Sprint(i))
	}
	return strings.Join(entries, ", ")
}

// lever is a story of one hotspot. Using it counts up to a top and runs some steps, and at the top it can be taken.
func lever(limit, top int, steps string, more ...string) *pack.Source {
	return written(append([]string{
		"settings", fmt.Sprintf(`{"startScene": "room", "solverLimit": %d}`, limit),
		"vars", fmt.Sprintf(`[{"id": "n", "max": %d}]`, top),
		"scenes", fmt.Sprintf(`[{"id": "room", "title": "Room", "hotspots": [{"id": "lever", "label": "Lever", "area": {"rect": [50, 50, 9, 9]},
			"onUse": [{"addVar": {"name": "n"}}, %s],
			"onTake": [{"if": {"condition": {"var": {"name": "n", "eq": %d}}, "then": [{"end": {"id": "out", "text": "Out."}}]}}]}]}]`, steps, top),
	}, more...)...)
}

const pass = `{"wait": 1}`

// toil is a story whose every move takes 8,000 steps.
func toil(limit, top int) *pack.Source {
	return lever(limit, top, many(32, `{"runScript": "s"}`), "scripts", `[{"id": "s", "steps": [`+many(250, pass)+`]}]`)
}

func TestAllThatAnActionDoesCountsTowardsARunaway(t *testing.T) {
	calls := many(45, `{"runScript": "s"}`)
	script := func(steps string) string { return `[{"id": "s", "steps": [` + steps + `]}]` }
	for name, files := range map[string][]string{
		"steps within steps": {"scripts", script(`{"parallel": [` + many(16, `{"parallel": [`+many(16, pass)+`]}`) + `]}`)},
		"a dialogue's lines": {"scripts", script(many(16, `{"runDialog": "d"}`)), "dialogs", `[{"id": "d", "nodes": [{"id": "n", "lines": [` + many(32, `{"text": "Hm."}`) + `]}]}]`},
		"conditions": {"scripts", script(many(100, `{"runScript": "t"}`) + `]}, {"id": "t", "steps": [` +
			`{"if": {"condition": {"all": [` + many(16, `{"all": [`+many(16, `{"inScene": "room"}`)+`]}`) + `]}, "then": []}}`)},
	} {
		t.Run(name, func(t *testing.T) {
			story := alone(t, lever(10, 1, calls, files...))
			open(t, story).play("use lever: RUNAWAY_SCRIPT")
			if scene.Prove(story).GetRunaway() == nil {
				t.Error("the solver found no runaway")
			}
		})
	}
}

func TestTheSolverStopsAmidFewButCostlyStates(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	report, err := pack.Prove(ctx, toil(1000, 500), func(states int) {
		if states > 1 {
			cancel()
		}
	})
	if err == nil || report.Proof != nil {
		t.Errorf("it went on to see %d states", report.Proof.GetStates())
	}
}

func TestTheSolverGivesUpOnWhatCostsTooMuch(t *testing.T) {
	for name, source := range map[string]*pack.Source{
		"time":           toil(7000, 6000),
		"memory":         lever(3000, 2000, pass, "vars", `[{"id": "n", "max": 2000}, `+many(1500, `{"id": "v#", "max": 1}`)+`]`),
		"a way too long": lever(200_000, 150_000, pass),
	} {
		if proof := scene.Prove(alone(t, source)); proof.GetVerdict() != pb.Verdict_VERDICT_INCONCLUSIVE || len(proof.GetEndings()) > 0 {
			t.Errorf("%s: %v after %d states", name, proof.GetVerdict(), proof.GetStates())
		}
	}
}

func TestACompanionMustLetThePlayerGo(t *testing.T) {
	const (
		leave   = `{"id": "bye", "text": "Bye.", "steps": [{"endDialog": true}]}`
		chat    = `{"id": "chat", "text": "Well?"}`
		onward  = `{"id": "on", "text": "On.", "steps": [{"gotoNode": "b"}]}`
		back    = `{"id": "back", "text": "Back.", "steps": [{"gotoNode": "a"}]}`
		perhaps = `{"id": "if", "text": "If.", "steps": [{"if": {"condition": {"inScene": "room"}, "then": [{"endDialog": true}]%s}}]}`
	)
	with := func(choice, key string) string { return "{" + key + ", " + choice[1:] }
	for _, tc := range []struct {
		a, b    string
		trapped bool
	}{
		{chat + "," + leave, "", false},
		{chat, "", true},
		{with(chat, `"once": true`), "", false},
		{chat + "," + with(leave, `"once": true`), "", true},
		{chat + "," + with(leave, `"show": {"inScene": "room"}`), "", true},
		{with(leave, `"show": {"inScene": "room"}`), "", false},
		{chat + "," + onward, leave, false},
		{leave + "," + onward, back, false},
		{leave + "," + onward, chat, true},
		{onward, back, true},
		{fmt.Sprintf(perhaps, ""), "", true},
		{fmt.Sprintf(perhaps, `, "else": [{"runScript": "go"}]`), "", false},
		{`{"id": "x", "text": "X.", "steps": [{"runScript": "go"}, {"gotoNode": "a"}]}`, "", true},
	} {
		errs := pack.Check(lever(10, 1, pass,
			"characters", `[{"id": "owl", "label": "Owl", "voice": "log"}]`, "companions", `[{"id": "owl", "character": "owl", "dialog": "d"}]`,
			"scripts", `[{"id": "go", "steps": [{"endDialog": true}]}]`,
			"dialogs", fmt.Sprintf(`[{"id": "d", "nodes": [{"id": "a", "choices": [%s]}, {"id": "b", "choices": [%s]}]}]`, tc.a, tc.b))).Errors()
		if tc.trapped && (len(errs) != 1 || errs[0].Code != "companion-traps") || !tc.trapped && len(errs) > 0 {
			t.Errorf("%s and then %s: got %v", tc.a, tc.b, errs)
		}
	}
}

func TestALongCircleOfScriptsIsToldInShort(t *testing.T) {
	var scripts []string
	for i := range 500 {
		scripts = append(scripts, fmt.Sprintf(`{"id": "s%d", "steps": [{"runScript": "s%d"}]}`, i, (i+1)%500))
	}
	errs := pack.Check(lever(10, 1, pass, "scripts", "["+strings.Join(scripts, ",")+"]")).Errors()
	if len(errs) != 1 || !strings.HasSuffix(errs[0].Message, "s499, s0") || len(errs[0].Message) > 200 {
		t.Error(errs)
	}
}

func TestDialoguesMayNotShareTooManySteps(t *testing.T) {
	errs := pack.Check(lever(10, 1, pass,
		"scripts", `[{"id": "s", "steps": [`+many(32, `{"parallel": [`+many(63, pass)+`]}`)+`]}]`,
		"dialogs", "["+many(500, `{"id": "d#", "nodes": [{"id": "n", "choices": [{"id": "c", "text": "C", "steps": [{"runScript": "s"}]}]}]}`)+"]")).Errors()
	if len(errs) != 1 || errs[0].Code != "too-many-calls" {
		t.Error(errs)
	}
}

// BenchmarkCoveredHotspots checks the costliest scene: each hotspot is a comb as tall as the screen can be, under all the others.
func BenchmarkCoveredHotspots(b *testing.B) {
	source := written("settings", `{"startScene": "s", "screen": [4096, 4096], "sceneRect": [0, 0, 4096, 4096]}`, "scenes",
		`[{"id": "s", "title": "S", "hotspots": [`+many(64, `{"id": "h#", "label": "H", "area": {"polygon": [`+many(32, `[1#0, 0], [1#5, 4096]`)+`]}}`)+`]}]`)
	for b.Loop() {
		if report := pack.Check(source); len(report.Errors()) > 0 || len(findings(report)) != 63 {
			b.Fatal(report.Diagnostics)
		}
	}
}
