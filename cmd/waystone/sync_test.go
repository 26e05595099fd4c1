package main

import (
	"bufio"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/content"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/postgres/pgtest"
	"github.com/waystone-games/waystone/internal/suite"
)

const monstersJSON = "realm/monsters.json"

// A studio is a server, and a member of its staff who has both the console and the commands.
type studio struct {
	*apptest.Client
	app *apptest.App
	t   *testing.T
}

func newStudio(t *testing.T) studio {
	app := apptest.New(t)
	return studio{app.Admin(t), app, t}
}

// run wants an exit code, and some text in what the command prints.
func (s studio) run(code int, text string, args ...string) {
	s.t.Helper()
	if args[0] != "diff" {
		args = append(args, "--server", s.app.URL, "--key", s.Token)
	}
	var printed bytes.Buffer
	if got := run(s.t.Context(), args, terminal{&printed, &printed}); got != code || !strings.Contains(printed.String(), text) {
		s.t.Fatalf("%v exited %d, want %d and %q:\n%s", args[:2], got, code, text, &printed)
	}
	s.t.Logf("%s\n%s", args[0], &printed)
}

func (s studio) edit(packID, collection, key, from, to string) {
	s.t.Helper()
	doc := apptest.Must(s.Authoring.GetDocument(s.t.Context(), &pb.GetDocumentRequest{PackId: packID, Collection: collection, Key: key}))(s.t).GetDocument()
	apptest.Must(s.Authoring.UpdateDocument(s.t.Context(), &pb.UpdateDocumentRequest{
		PackId: packID, Collection: collection, Key: key, Etag: doc.GetEtag(), Json: strings.Replace(doc.GetJson(), from, to, 1),
	}))(s.t)
}

func textIn(t *testing.T, dir, name string) string {
	return string(apptest.Must(os.ReadFile(filepath.Join(dir, name)))(t))
}

// saveAs writes a file as editors do, by renaming another over it.
func saveAs(t *testing.T, dir, name, text string) {
	if err := pack.WriteDir(dir, pack.Files{name: []byte(text)}); err != nil {
		t.Fatal(err)
	}
}

func saveWith(t *testing.T, dir, name, from, to string) {
	saveAs(t, dir, name, strings.Replace(textIn(t, dir, name), from, to, 1))
}

func TestPullAndPushNeverUndoUnseenChanges(t *testing.T) {
	t.Parallel()
	s, dir := newStudio(t), filepath.Join(t.TempDir(), "emberfall")
	s.run(0, "Pulled emberfall", "pull", dir)
	s.run(0, "", "diff", dir, packFolder(t, "pack.json"))

	saveWith(t, dir, "realm/items.json", "[", "[ // Ours.")
	saveWith(t, dir, "pack.json", `"Emberfall"`, `"Ashfall"`)
	s.edit("emberfall", "realm/monsters", "ash-rat", `"hp":12`, `"hp":19`)
	s.run(1, "hp: 19 → 12", "push", dir)
	s.run(0, "Kept your changes to pack", "pull", dir)
	if !strings.Contains(textIn(t, dir, "realm/items.json"), "// Ours.") {
		t.Error("a comment was lost")
	}
	s.run(0, "Release 2 is live", "push", dir, "--publish")
	s.run(0, "same as the live release", "push", dir, "--publish")

	saveWith(t, dir, monstersJSON, `"hp": 19`, `"hp": 20`)
	s.edit("emberfall", "realm/monsters", "ash-rat", `"hp":19`, `"hp":21`)
	s.run(1, "hp: 20 → 21", "pull", dir)
	s.run(0, "hp: 21 → 20", "push", dir, "--force")

	saveWith(t, dir, monstersJSON, `"hp": 20`, `"hp": 0`)
	s.run(2, "out-of-band", "push", dir)
	saveAs(t, dir, monstersJSON, "[")
	s.run(2, "syntax", "diff", dir, dir)
	s.run(1, "--force", "pull", dir)
	s.run(0, "Pulled", "pull", dir, "--force")
	s.run(0, "same as the files", "push", dir)
}

func TestABuildPushesAgainAndAgainWithAStaleBase(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	ada, dir := newStudio(t), filepath.Join(t.TempDir(), "emberfall")
	build := studio{ada.app.Staff(t, pb.Role_ROLE_PUBLISHER), ada.app, t}
	ada.run(0, "", "pull", dir)
	committed := textIn(t, dir, baseFile)
	commit := func(from, to string) {
		saveAs(t, dir, baseFile, committed)
		saveWith(t, dir, monstersJSON, from, to)
	}
	commit(`"hp": 12`, `"hp": 13`)
	build.run(0, "Release 2", "push", dir, "--publish")
	commit(`"hp": 13`, `"hp": 14`)
	build.run(0, "Release 3", "push", dir, "--publish")
	build.run(0, "Release 4", "push", packFolder(t, monstersJSON, `"hp": 12`, `"hp": 15`), "--publish")

	commit(`"hp": 14`, `"hp": 16`)
	ada.run(1, "pull first", "push", dir)
	build.run(0, "Release 5", "push", dir, "--publish")
	ada.edit("emberfall", "realm/monsters", "cinder-hound", `"hp":22`, `"hp":23`)
	commit("", "")
	build.run(1, "hp: 23 → 22", "push", dir, "--publish")
	ada.run(0, "hp: 22 → 23", "pull", dir)
	build.run(0, "Release 6", "push", dir, "--publish")
}

func TestPushCreatesAPackAndCarriesOrderAndPictures(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	s, dir := newStudio(t), packFolder(t, "pack.json", `"emberfall"`, `"fresh"`)
	archive := filepath.Join(t.TempDir(), "fresh.zip")
	s.run(1, `no pack "fresh"`, "pull", archive)
	s.run(0, "Created the draft of fresh", "push", dir)
	apptest.Refused(s.Pack.GetCatalog(t.Context(), &pb.GetCatalogRequest{PackId: "fresh"}))(t, "PACK_NOT_FOUND")
	studio{s.app.Staff(t, pb.Role_ROLE_EDITOR), s.app, t}.run(1, "pushed, but not published", "push", dir, "--publish")
	s.run(0, "Release 1", "push", dir, "--publish")

	files := pack.ReadDir(dir)
	monsters := files.In("realm/monsters")
	changes := apptest.Must(files.Rewrite(files.Reorder(map[string][]string{"realm/monsters": {monsters[len(monsters)-1].Key}})))(t)
	saveAs(t, dir, monstersJSON, string(changes[monstersJSON]))
	saveAs(t, dir, "assets/new/ünï.svg", "<svg/>")
	s.run(0, "reordered realm/monsters", "push", dir)
	draft := apptest.Must(s.Authoring.GetDraft(t.Context(), &pb.GetDraftRequest{PackId: "fresh"}))(t).GetDraft()
	if draft.GetTotal().GetChanges() != 2 || draft.GetCollections()["assets"].GetChanges() != 1 {
		t.Errorf("the draft is %v", draft)
	}
	s.run(0, "Release 2", "push", dir, "--publish")
	s.run(0, "Pulled", "pull", archive)
	s.run(1, "only written whole", "pull", archive)
	s.run(0, `{"same":true,"changes":[]}`, "diff", dir, archive, "--json")
	s.run(0, "same as the live release", "push", archive)
}

func TestABareWorldStaysBare(t *testing.T) {
	t.Parallel()
	s, dir, twin := newStudio(t), filepath.Join(t.TempDir(), "mere"), t.TempDir()
	for _, to := range []string{dir, twin} {
		if err := os.CopyFS(to, apptest.Must(fs.Sub(content.Packs()["hollowmere"], "overworld"))(t)); err != nil {
			t.Fatal(err)
		}
	}
	s.run(0, "", "diff", twin, dir)
	s.run(0, "Release 1", "push", dir, "--publish")
	s.edit("mere", "overworld/monsters", "monsters~2", `"hp":`, `"hp":1`)
	s.run(0, "changed   overworld/monsters", "pull", dir)
	if entries := apptest.Must(os.ReadDir(dir))(t); len(entries) != 7 {
		t.Errorf("the folder holds %v, want six files and the base", entries)
	}
	s.run(1, `"pointer":"/hp"`, "diff", twin, dir, "--json")
	saveWith(t, dir, "monsters.json", "[", `[{"name": "Newt", "tier": 1, "hp": 1, "atk": 0, "def": 0, "xp": 0, "gold": 0},`)
	s.run(0, "added     overworld/monsters Newt\nPushed", "push", dir)
	if edits := apptest.Must(s.Authoring.ListDifferences(t.Context(), &pb.ListDifferencesRequest{PackId: "mere"}))(t).GetDifferences(); len(edits) != 2 {
		t.Errorf("the draft has %d edits, want the two that were made", len(edits))
	}
}

func TestWatchPublishesEachSoundSave(t *testing.T) {
	t.Parallel()
	dir, database := packFolder(t, "pack.json"), "--database-url="+pgtest.Empty(t)
	if got := waystone(t, "serve", database, "--pack", dir, "--pack", packFolder(t, "pack.json")); got.code != 1 || !strings.Contains(got.err, "both have the id") {
		t.Errorf("two folders with one id gave %+v", got)
	}

	cmd := command(t, "serve", database, "--no-bundled-packs", "--pack", dir, "--watch")
	s := &server{Cmd: cmd, lines: bufio.NewScanner(apptest.Must(cmd.StdoutPipe())(t))}
	if cmd.Stderr = cmd.Stdout; cmd.Start() != nil {
		t.Fatal("the server did not start")
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	client := apptest.Dial(s.await(t, `serving on (\S+)`), "")
	saveWith(t, dir, "pack.json", `"Emberfall"`, `"Second"`)
	s.await(t, `(release=2)`)
	saveAs(t, dir, "realm/monsters/new/moth.json", `{"id": "moth", "name": "Moth", "hp": 0}`)
	s.await(t, `(moth.json.*out-of-band)`)
	s.await(t, `(stays live)`)
	if live := apptest.Must(client.Pack.ListPacks(t.Context(), &pb.ListPacksRequest{}))(t).GetPacks()[0]; live.GetName() != "Second" || live.GetSystems()[0] != "realm" {
		t.Errorf("the live release is %v", live)
	}
	saveWith(t, dir, "realm/monsters/new/moth.json", "0", "1")
	s.await(t, `(release=3)`)
}
