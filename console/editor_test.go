package console_test

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/waystone-games/waystone/console"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/suite"
)

// An editing is a browser at a document's form, and a colleague who uses the API.
type editing struct {
	*browsertest.Page
	t               *testing.T
	app             *apptest.App
	colleague       *apptest.Client
	collection, key string
}

func edit(t *testing.T, system, name, key string) editing {
	t.Helper()
	app := apptest.New(t, apptest.Front(console.New))
	e := editing{signedIn(t, app), t, app, app.Admin(t), system + "/" + name, key}
	e.Go(app.URL + "/console/packs/emberfall/content/" + system + "." + name + "/" + key)
	return e
}

func at(pointer string) string { return `[id="at` + pointer + `"]` }

// want waits for the page to have saved, and checks the draft. Pairs alternates keys and their JSON.
func (e editing) want(pairs ...string) {
	e.t.Helper()
	e.Wait(`#status[data-state="saved"]`)
	reply := apptest.Must(e.colleague.Authoring.GetDocument(e.t.Context(), &pb.GetDocumentRequest{PackId: "emberfall", Collection: e.collection, Key: e.key}))(e.t)
	tree := apptest.Must(jsontree.Parse([]byte(reply.GetDocument().GetJson())))(e.t)
	for i := 0; i < len(pairs); i += 2 {
		if got := string(cmp.Or(tree.Get(pairs[i]), new(jsontree.Node)).Compact()); got != pairs[i+1] {
			e.t.Errorf("%s is %s, want %s", pairs[i], got, pairs[i+1])
		}
	}
}

func (e editing) colleagueSets(pointer, json string) {
	e.t.Helper()
	apptest.Must(e.colleague.Authoring.PatchDocuments(e.t.Context(), &pb.PatchDocumentsRequest{PackId: "emberfall", Patches: []*pb.DocumentPatch{
		{Collection: e.collection, Key: e.key, Values: []*pb.FieldValue{{Pointer: pointer, Json: json}}},
	}}))(e.t)
}

func TestAutosaveMergesUndoesAndLeavesTheCaretAlone(t *testing.T) {
	t.Parallel()
	e := edit(t, "realm", "monsters", "ash-rat")
	e.Fill(at("/name"), "Soot Rat"+browsertest.ArrowLeft+browsertest.ArrowLeft+browsertest.ArrowLeft)
	e.WaitText("h1", "Soot Rat")
	e.colleagueSets("/attack", "9")
	e.Press("Bog ")
	e.Wait(at("/attack") + `[value="9"]`)
	e.Press("King ")
	e.want("name", `"Soot Bog King Rat"`, "attack", "9")

	e.Click("#undo")
	e.want("attack", "9")
	e.Click("#redo")
	e.want("name", `"Soot Bog King Rat"`, "attack", "9")

	e.colleagueSets("/hp", "20")
	e.Fill(at("/hp"), "30")
	e.WaitText("#clash", "Theirs 20")
	e.WaitInSight(`#clash [value="theirs"]`)
	e.WaitInSight(at("/hp"))
	e.Click(`#clash [value="theirs"]`)
	e.Click("#settle")
	e.Wait(at("/hp") + `[value="20"]`)
	e.want("hp", "20")
}

func TestAutosaveOutlastsASignOutAndAReload(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	e := edit(t, "realm", "monsters", "ash-rat")
	const year = 365 * 24 * time.Hour
	e.app.Clock.Advance(year)
	e.Fill(at("/hp"), "30")
	e.WaitText(".flash", "Sign in in a new tab")
	e.Fill(at("/hp"), "31")
	e.app.Clock.Advance(-year)
	e.want("hp", "31")

	e.Fill(at("/hp"), "32")
	e.Go(e.app.URL + "/console/packs/emberfall/content/realm.monsters/ash-rat")
	e.Wait(at("/hp") + `[value="32"]`)
	e.want("hp", "32")
}

func TestARelicIsBuiltFromSentencesAndPickers(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	e := edit(t, "run", "relics", "hessas-flask")
	e.Select(at("/triggers/0/on"), "turn_start")
	e.Click(`[id="add/triggers/0/turn"]`)
	e.Select(at("/triggers/0/effects/0/op"), "apply_status")
	e.Click(at("/triggers/0/effects/0/status"))
	e.Press("scor" + browsertest.Enter)
	e.Wait(`a[aria-label="Open Scorch"]`)
	e.want("triggers", `[{"on":"turn_start","turn":1,"effects":[{"op":"apply_status","amount":3,"status":"scorch"}]}]`)

	picture := filepath.Join(t.TempDir(), "cork.svg")
	if err := os.WriteFile(picture, []byte(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>`), 0o600); err != nil {
		t.Fatal(err)
	}
	e.Click(at("/icon"))
	e.Wait("#finder li img")
	e.Upload(`#finder [type="file"]`, picture)
	e.WaitText(at("/icon"), "cork.svg")
	e.want("icon", `"relics/cork.svg"`)

	e.Click(`.controls [data-dialog]`)
	e.Fill("#dialog #new-id", "flask"+browsertest.Enter)
	e.WaitText(".flash", "Renamed, with 1 use")
	e.want("id", `"flask"`)
}
