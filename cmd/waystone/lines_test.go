package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	fake "github.com/waystone-games/waystone/internal/npclines/claude/claudetest"
)

func TestTemplatesWriteLinesAndKeepThoseThatAreThere(t *testing.T) {
	t.Parallel()
	gdd, out := filepath.Join(pantry, "gdd.json"), filepath.Join(t.TempDir(), "public", "data", "npc-dialogue.json")
	report := wantClean(t, "lines", gdd, "--out", out)
	var dialogue map[string][]string
	if err := json.Unmarshal([]byte(textAt(t, out)), &dialogue); err != nil || len(dialogue) != 1 || len(dialogue["SPIDER"]) < 6 || !strings.Contains(report, "no API key is set") {
		t.Fatalf("%v, %v, after %s", dialogue, err, report)
	}
	first := textAt(t, out)
	putText(t, `{"SPIDER": ["Mine."]}`, out)
	if wantClean(t, "lines", gdd, "--out", out); !strings.Contains(textAt(t, out), "Mine.") {
		t.Error("an author's lines were replaced")
	}
	if wantClean(t, "lines", gdd, "--out", out, "--all"); textAt(t, out) != first {
		t.Errorf("the second time, the lines are %s", textAt(t, out))
	}
	putText(t, `{"SPIDER": ["Half`, out)
	if got := waystone(t, "lines", gdd, "--out", out); got.code != 2 || !strings.Contains(textAt(t, out), "Half") {
		t.Errorf("a broken file gives %+v", got)
	}
	none := filepath.Join(t.TempDir(), "none.json")
	if wantClean(t, "lines", filepath.Join(pantry, "..", "rafters", "gdd.json"), "--out", none); textAt(t, none) != "{}\n" {
		t.Errorf("with no NPCs, the file is %s", textAt(t, none))
	}
}

func TestAModelWritesIntoAPackWithAKeyFromAFile(t *testing.T) {
	t.Parallel()
	dir, env := filepath.Join(t.TempDir(), "game"), filepath.Join(t.TempDir(), ".env")
	wantClean(t, "newpack", dir)
	server := fake.New(t, fake.Says(fake.Lines, "end_turn"), fake.Fails(401, "authentication_error"))
	putText(t, "\ufeff# Keys\r\nexport ANTHROPIC_API_KEY=\""+fake.Key+"\"\r\nANTHROPIC_BASE_URL="+server.URL+"\r\n", env)
	report := wantClean(t, "lines", dir, "--npc", "CARTER", "--npc", "pim", "--env-file", env, "--json")
	written := textAt(t, dir, "levels", "npc-dialogue.json") + textAt(t, dir, "realm", "npcs.json")
	if !strings.Contains(report, `"model":"claude-haiku-5-5"`) || !strings.Contains(report, "401") || !strings.Contains(written, "I knit.") ||
		strings.Contains(written, "No refunds") || strings.Contains(report+written, fake.Key) {
		t.Errorf("the report is %s", report)
	}
	wantClean(t, "validate", dir)

	putText(t, `ANTHROPIC_API_KEY="`+fake.Key, env)
	if got := waystone(t, "lines", dir, "--env-file", env); got.code != 1 || strings.Contains(got.err, fake.Key) {
		t.Errorf("a broken file gives %+v", got)
	}
}
