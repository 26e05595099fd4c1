package console_test

import (
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/console"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/suite"
)

// A drawing is a browser at one of the purpose-built editors, and a colleague who uses the API.
type drawing struct {
	*browsertest.Page
	t         *testing.T
	app       *apptest.App
	colleague *apptest.Client
	pack      string
	// draft is empty for the main one.
	draft string
}

func draw(t *testing.T, pack string) drawing {
	t.Helper()
	app := apptest.New(t, apptest.Front(console.New))
	return drawing{signedIn(t, app), t, app, app.Admin(t), pack, ""}
}

func (d drawing) open(page string) {
	d.t.Helper()
	d.Go(d.app.URL + "/console/packs/" + strings.TrimSuffix(d.pack+"~"+d.draft, "~") + page)
}

// stored returns a document's JSON, which is empty if the draft removes it.
func (d drawing) stored(collection, key string) string {
	d.t.Helper()
	reply, err := d.colleague.Authoring.GetDocument(d.t.Context(), &pb.GetDocumentRequest{PackId: d.pack, Draft: d.draft, Collection: collection, Key: key})
	return compact(d.t, apptest.Must(reply, err)(d.t).GetDocument().GetJson())
}

// want waits for the page to have saved, and checks that a document is an earlier version with some replacements.
func (d drawing) want(collection, key, earlier string, oldNew ...string) string {
	d.t.Helper()
	d.Wait(`#status[data-state="saved"]`)
	got, want := d.stored(collection, key), strings.NewReplacer(oldNew...).Replace(earlier)
	if got != want {
		d.t.Fatalf("%s is\n%s\nwant\n%s", key, got, want)
	}
	return got
}

// set adds a document if the key is empty.
func (d drawing) set(collection, key, pointer, json string) {
	d.t.Helper()
	apptest.Must(d.colleague.Authoring.PatchDocuments(d.t.Context(), &pb.PatchDocumentsRequest{PackId: d.pack, Patches: []*pb.DocumentPatch{
		{Collection: collection, Key: key, Values: []*pb.FieldValue{{Pointer: pointer, Json: json}}},
	}}))(d.t)
}

// schedule locks the draft's edits away in another, and goes on in that.
func (d *drawing) schedule() {
	d.t.Helper()
	reply := apptest.Must(d.colleague.Authoring.PublishDraft(d.t.Context(), &pb.PublishDraftRequest{
		PackId: d.pack, Note: "Later", PublishTime: timestamppb.New(d.app.Clock.Now().Add(time.Hour)),
	}))(d.t)
	d.draft = reply.GetScheduled().GetName()
}

func (d drawing) middle(selector string) browsertest.Spot {
	d.t.Helper()
	return d.Spot(selector, 0.5, 0.5)
}

func byID(id string) string { return `[id="` + id + `"]` }

func compact(t *testing.T, json string) string {
	t.Helper()
	if json == "" {
		return ""
	}
	return string(apptest.Must(jsontree.Parse([]byte(json)))(t).Compact())
}

func TestAScheduledDraftsViewsOnlyShow(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := draw(t, "emberfall")
	d.set("realm/monsters", "ash-rat", "/hp", "13")
	d.schedule()
	place := d.stored(places, "saltwick")
	d.open("/map")
	saltwick := d.middle(byID("realm.locations/saltwick") + " .disc")
	d.Drag(saltwick, browsertest.Spot{X: saltwick.X + 60, Y: saltwick.Y})
	d.WaitText("#inspector h2", "Saltwick")
	if d.Has("#add-place, #draw-route, .handle") || d.Text("#status") != "Read only" || d.stored(places, "saltwick") != place {
		t.Error("the map can be edited")
	}

	d.open("/content/realm.dialogs/hessa-brandreth")
	d.Click(byID("node/nodes/1"))
	d.WaitText("#open-node", "ilse")
	if d.Has("#add-node, #remove-node, button.port") {
		t.Error("the graph can be edited")
	}

	d.pack, d.draft = "hollowmere", ""
	d.set(worlds, "world", "/name", `"Mere"`)
	d.schedule()
	d.open("/content/overworld.world/world")
	inn := d.Spot(".extent", 9.5/96, 21.5/48)
	d.Drag(inn, browsertest.Spot{X: inn.X + 60, Y: inn.Y})
	d.WaitText("#chosen", "The Dry Sock")
	d.Press(browsertest.Delete)
	if d.Has(".toolbox, #resize, #remove-chosen") || d.Text("#status") != "Read only" {
		t.Error("the world can be painted")
	}
}
