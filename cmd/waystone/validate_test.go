package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
)

const soundVerdict = "\nThis pack is sound. The door stands open.\n"

func TestValidateAFlawedPack(t *testing.T) {
	t.Parallel()
	dir := packFolder(t, "realm/encounters.json", `["ash-rat"]`, `["ash-rta"]`)
	want := outcome{2, "", `The pack is flawed:
realm/encounters.json:6:18: error[unknown-reference]: no monster has the id "ash-rta"
  6 |     "monsters": ["ash-rta"]
    |                  ^
  help: did you mean "ash-rat"?

1 error.
`}
	if got := waystone(t, "validate", dir); got != want {
		t.Errorf(" got %+v\nwant %+v", got, want)
	}
	want = outcome{2, `{"sound":false,"diagnostics":[{"severity":"error","code":"unknown-reference",` +
		`"file":"realm/encounters.json","line":6,"column":18,"pointer":"/0/monsters/0",` +
		`"message":"no monster has the id \"ash-rta\"","help":"did you mean \"ash-rat\"?"}]}` + "\n", ""}
	if got := waystone(t, "validate", dir, "--json"); got != want {
		t.Errorf(" got %+v\nwant %+v", got, want)
	}
}

func TestValidateASoundPack(t *testing.T) {
	t.Parallel()
	dir := packFolder(t, "pack.json", `"language"`, `"tongue"`, `"Emberfall"`, `"Ember\u001b[2Jfall"`)
	got := waystone(t, "validate", dir)
	if got.code != 0 || !strings.HasPrefix(got.out, "Ember�[2Jfall (emberfall)\n\nrealm\n  Places ") || !strings.HasSuffix(got.out, soundVerdict) ||
		!strings.HasPrefix(got.err, "pack.json:7:3: warning[unknown-key]") || !strings.HasSuffix(got.err, "\n1 warning.\n") {
		t.Errorf("got %+v", got)
	}
	const start = `{"sound":true,"diagnostics":[],"report":{"id":"emberfall","name":"Emberfall","systems":[{"name":"realm","facts":[{"label":"Places",`
	if got := waystone(t, "validate", packFolder(t, "pack.json"), "--format", "json"); got.code != 0 || !strings.HasPrefix(got.out, start) {
		t.Errorf("got %+v", got)
	}
}

// withRegions returns a pack that has one more file of regions.
func withRegions(t *testing.T, name, text string) string {
	dir := packFolder(t, "pack.json")
	folder := filepath.Join(dir, "realm", "regions")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestTheCaretStandsUnderTheFault(t *testing.T) {
	t.Parallel()
	utf16 := apptest.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("{\"id\": \"a\",\r\n\"name\": 7}\r\n"))(t)
	for _, tc := range []struct {
		name, file, line string
		caret            int
	}{
		{"tabs", "{\"id\": \"a\",\n\t\"name\":\t7}", `    "name":    7}`, 15},
		{"wide characters", `{"id": "a", /* 沼地🐸 */ "name": 7}`, `{"id": "a", /* 沼地🐸 */ "name": 7}`, 33},
		{"combining marks", "{\"id\": \"a\", /* e\u0301 */ \"name\": 7}", "{\"id\": \"a\", /* e\u0301 */ \"name\": 7}", 28},
		{"CRLF", "{\"id\": \"a\",\r\n\"name\": 7}\r\n", `"name": 7}`, 8},
		{"a byte-order mark", "\ufeff" + `{"id": "a", "name": 7}`, `{"id": "a", "name": 7}`, 20},
		{"UTF-16", utf16, `"name": 7}`, 8},
		{"control characters", "{\"id\": \"a\", /* \x1b[2J\u202e\u009b */ \"name\": 7}", `{"id": "a", /* �[2J�� */ "name": 7}`, 33},
		{"a stray byte", "{\"name\": \"caf\xe9\"}", `{"name": "caf�"}`, 13},
		{"the end of the file", `{"id": "a"`, `{"id": "a"`, 10},
		{
			"a long line", `{"id": "a", /*` + strings.Repeat("é", 5000) + `*/"name": 7/*` + strings.Repeat("é", 5000) + `*/}`,
			"…" + strings.Repeat("é", 62) + `*/"name": 7/*` + strings.Repeat("é", 69) + "…", 73,
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			got := waystone(t, "validate", withRegions(t, "a.json", tc.file))
			if want := fmt.Sprintf(" | %s\n    | %*s^\n", tc.line, tc.caret, ""); !strings.Contains(got.err, want) {
				t.Errorf("got\n%s\nwant\n   %s", got.err, want)
			}
		})
	}
}

func TestFaultsOnOneLineAreEachPrintedBriefly(t *testing.T) {
	t.Parallel()
	const faults = 5000
	got := waystone(t, "validate", withRegions(t, "a.json", "["+strings.Repeat("7, ", faults)+"]"))
	if !strings.HasSuffix(got.err, "\n5000 errors.\n") || len(got.err) > 500*faults {
		t.Errorf("got %d bytes, ending %q", len(got.err), got.err[max(0, len(got.err)-100):])
	}
}

func TestAnnotations(t *testing.T) {
	t.Parallel()
	dir := withRegions(t, "a,b.json", `{"id": "a", "name": "A", "art": "100%.png"}`)
	cmd := command(t, "validate", dir, "--format", "github")
	cmd.Dir = filepath.Dir(dir)
	got, _ := cmd.Output()
	const want = `::error file=my pack/realm/regions/a%2Cb.json,line=1,col=33,title=unknown-asset::` +
		`there is no picture "100%25.png" under assets/%0Ahelp: add it as a PNG, JPEG, WebP or SVG file` + "\n"
	if string(got) != want || cmd.ProcessState.ExitCode() != 2 {
		t.Errorf("exit %d\n got %s\nwant %s", cmd.ProcessState.ExitCode(), got, want)
	}
}

func TestColourLeavesTheTextAlone(t *testing.T) {
	t.Parallel()
	var plain, painted bytes.Buffer
	d := pack.Diagnostic{Severity: pack.Error, Excerpt: pack.Excerpt{Before: "a", After: "b"}}
	printDiagnostic(&plain, false, d)
	printDiagnostic(&painted, true, d)
	stripped := painted.String()
	for _, style := range []string{styleBold, styleFaint, styleError, styleHelp, "0"} {
		stripped = strings.ReplaceAll(stripped, "\x1b["+style+"m", "")
	}
	if stripped != plain.String() || stripped == painted.String() {
		t.Errorf("painted %q, and plain %q", &painted, &plain)
	}
}

func TestWorlds(t *testing.T) {
	t.Parallel()
	if got := waystone(t, "worlds"); got.code != 0 || !strings.Contains(strings.Join(strings.Fields(got.out), " "), "hollowmere Hollowmere overworld sound") {
		t.Errorf("got %+v", got)
	}
	var listed struct{ Worlds []bundledWorld }
	if err := json.Unmarshal([]byte(waystone(t, "worlds", "--json").out), &listed); err != nil {
		t.Fatal(err)
	}
	if len(listed.Worlds) != len(bundledIDs()) || listed.Worlds[0].ID != "emberfall" || !listed.Worlds[0].Sound {
		t.Errorf("got %+v", listed)
	}
}
