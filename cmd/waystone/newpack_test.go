package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/suite"
)

func textAt(t *testing.T, path ...string) string {
	t.Helper()
	return string(apptest.Must(os.ReadFile(filepath.Join(path...)))(t))
}

func putText(t *testing.T, text string, path ...string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(path...), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// wantClean expects a command to succeed with no warning.
func wantClean(t *testing.T, args ...string) string {
	t.Helper()
	got := waystone(t, args...)
	if got.code != 0 || got.err != "" {
		t.Fatalf("%v: %+v", args, got)
	}
	return got.out
}

// manualStep matches an instruction to add a value to a file's own list, or to a named one in it.
var manualStep = regexp.MustCompile("Add this to the (?:first `(\\w+)` )?list in `(.+)`:\n\n```json\n([^`]+)\n```")

func TestTheManualOfEachTemplateCanBeFollowed(t *testing.T) {
	t.Parallel()
	for _, template := range bundledIDs() {
		t.Run(template, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(t.TempDir(), "games", "My Fen")
			wantClean(t, "newpack", dir, "--template", template)
			before := wantClean(t, "validate", dir)
			if !strings.HasPrefix(before, "my-fen (my-fen)\n") {
				t.Errorf("the report is %s", before)
			}

			for _, step := range manualStep.FindAllStringSubmatch(textAt(t, dir, "AUTHORING.md"), -1) {
				key, file, value := step[1], step[2], step[3]
				text := textAt(t, dir, file)
				at := strings.LastIndex(text, "]")
				if key != "" {
					list := strings.Index(text, `"`+key+`"`)
					at = list + strings.Index(text[list:], "]")
				}
				putText(t, text[:at]+","+value+text[at:], dir, file)
			}
			if wantClean(t, "validate", dir) == before {
				t.Error("the manual's first change added nothing")
			}
			seeds, least := "4", 1.0
			if template == "nightlarder" {
				seeds, least = suite.Size("20", "100"), 0.5 // a climb is meant to be lost now and then
			}
			var report struct{ Metrics map[string]figures }
			out := wantClean(t, "simulate", dir, "--seeds", seeds, "--json", suite.Size("--no-goals", "--goals"))
			if err := json.Unmarshal([]byte(out), &report); err != nil || *report.Metrics["win"].Mean < least {
				t.Error(err, out)
			}
		})
	}
}

func TestEveryFileOfANewPackHasASchema(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	wantClean(t, "newpack", dir, "--pack-id", "ours")
	var settings struct {
		Schemas []struct {
			FileMatch []string
			URL       string
		} `json:"json.schemas"`
	}
	if err := json.Unmarshal([]byte(textAt(t, dir, ".vscode", "settings.json")), &settings); err != nil {
		t.Fatal(err)
	}
	matched := map[string]bool{}
	for _, s := range settings.Schemas {
		matched[s.FileMatch[0]] = json.Valid([]byte(textAt(t, dir, s.URL)))
	}
	for _, name := range append(apptest.Must(fs.Glob(content.Packs()["emberfall"], "*/*.json"))(t), "pack.json", "realm/items/**/*.json") {
		if !matched["/"+name] {
			t.Errorf("%s has no schema", name)
		}
	}
	if manifest := textAt(t, dir, "pack.json"); !strings.Contains(manifest, `"id": "ours"`) {
		t.Error(manifest)
	}
}

func TestNewpackRefusals(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	putText(t, "mine", dir, ".notes")
	for _, tc := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{dir}, 2, "not an empty folder"},
		{[]string{filepath.Join(dir, ".notes")}, 2, "not an empty folder"},
		{[]string{filepath.Join(dir, "new"), "--template", "vale"}, 1, "emberfall, hollowmere, lowtide, nightlarder"},
		{[]string{filepath.Join(dir, "new"), "--pack-id", "My Game"}, 1, "try --pack-id my-game"},
		{[]string{dir, "--refresh"}, 2, "The pack is flawed:"},
	} {
		got := waystone(t, append([]string{"newpack"}, tc.args...)...)
		if got.code != tc.code || !strings.Contains(got.err, tc.says) {
			t.Errorf("newpack %v: %+v", tc.args, got)
		}
	}
	if entries := apptest.Must(os.ReadDir(dir))(t); len(entries) != 1 || textAt(t, dir, ".notes") != "mine" {
		t.Errorf("the folder now holds %v", entries)
	}
}

func TestRefreshFollowsThePackAndKeepsOtherSettings(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(dir, apptest.Must(fs.Sub(content.Packs()["hollowmere"], "overworld"))(t)); err != nil {
		t.Fatal(err)
	}
	wantClean(t, "newpack", dir, "--refresh")
	putText(t, strings.Replace(textAt(t, dir, "monsters.json"), "Thumb Leech", "Toe | Leech", 1), dir, "monsters.json")
	putText(t, "{\n  // Ours.\n  \"editor.tabSize\": 2,\n}", dir, ".vscode", "settings.json")
	for range 2 {
		wantClean(t, "newpack", dir, "--refresh")
	}
	if manual := textAt(t, dir, "AUTHORING.md"); !strings.Contains(manual, `| Toe \| Leech |`) || !strings.Contains(manual, "| `world.json` |") {
		t.Error("the manual does not describe this pack")
	}
	settings := textAt(t, dir, ".vscode", "settings.json")
	if !strings.Contains(settings, "// Ours.") || !strings.Contains(settings, "editor.tabSize") || strings.Count(settings, `"/monsters.json"`) != 1 {
		t.Error(settings)
	}
	wantClean(t, "validate", dir)
}
