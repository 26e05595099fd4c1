package pack

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/waystone-games/waystone/internal/pack/packtest"
)

func TestAMisnamedFileOrFolderIsOneError(t *testing.T) {
	for from, to := range map[string]string{monstersFile: "realm/monster.json", "realm/settings.json": "realm/Settings.json", "realm": "realms", "assets": "asset", "pack.json": "pack.jsonc"} {
		files := fstest.MapFS{"package.json": {}}
		for name, f := range packtest.Bundled(t, "emberfall") {
			// A misnamed system is an error only if it leaves nothing to play.
			if folder, _, _ := strings.Cut(name, "/"); from != "realm" || !slices.Contains([]string{"run", "scenes", "levels"}, folder) {
				files[strings.Replace(name, from, to, 1)] = f
			}
		}
		if got := Check(Read(files)).Errors(); brief(got) != "unknown-file" || got[0].File != to || !strings.Contains(got[0].Help, from) {
			t.Errorf("%s: %v", to, got)
		}
	}
}

func TestAPackNeedsASystem(t *testing.T) {
	got := Check(Read(fstest.MapFS{"pack.json": {Data: []byte(`{"id": "a", "name": "A"}`)}})).Errors()
	if len(got) != 1 || !strings.Contains(got[0].Message, "no game system") {
		t.Errorf("got %v", got)
	}
}

func TestSentence(t *testing.T) {
	for comment, want := range map[string]string{"A hero's name. More.": "a hero's name", "Élan": "élan", "": ""} {
		if got := sentence(comment); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func mapFS(pairs ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return files
}

func TestRewriteKeepsTheLayoutAndTouchesOnlyWhatChanges(t *testing.T) {
	old := Read(mapFS(
		"realm/items.json", `[{"id": "a", "stackSize": 1.0}] // Kept.`,
		"realm/routes.json", `[{"id": "gone"}]`,
		"realm/monsters/deep/Rat.json", `{"id": "rat", "hp": 1}`,
		"realm/monsters/bat.json", `{"id": "owl"}`,
		"realm/monsters/gone.json", `{"id": "gone"}`,
		"assets/same.png", "1", "assets/gone.png", "2", "assets/work.psd", "3"))
	files, err := old.Rewrite(Read(mapFS(
		"realm/items.json", `[{"stackSize": 1, "id": "a"}]`,
		"realm/monsters.json", `[{"id": "owl"}, {"id": "rat", "hp": 2}, {"id": "bat"}, {"id": "../../up"}]`,
		"assets/same.png", "1", "assets/new.png", "4")))
	var got []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if files[name] == nil {
			name = "-" + name
		}
		got = append(got, name)
	}
	want := "-assets/gone.png assets/new.png realm/monsters/bat_2.json realm/monsters/deep/Rat.json -realm/monsters/gone.json realm/monsters/up.json -realm/routes.json"
	if err != nil || strings.Join(got, " ") != want {
		t.Errorf("got %v, %v\nwant %s", got, err, want)
	}
	for _, name := range []string{"../a.png", "/a.png", `..\a.png`, "C:a.png", ".git/a.png", "a.sh", ""} {
		if _, err := Export(&Source{Assets: []Asset{{Path: name, Hash: "1", Data: []byte("x")}}}); err == nil {
			t.Errorf("a picture may be called %q", name)
		}
	}
}
