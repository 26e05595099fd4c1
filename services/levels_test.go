package services_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/npclines/claude"
	fake "github.com/waystone-games/waystone/internal/npclines/claude/claudetest"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services"
)

func TestAnyoneFetchesAFloorPlanByTheReleasesHash(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	anyone, a := apptest.Dial(app.URL, "", "Accept-Language", "de"), author{app.Admin(t), t}
	catalog := apptest.Must(anyone.Pack.GetCatalog(t.Context(), &pb.GetCatalogRequest{PackId: "emberfall"}))(t)
	plan := catalog.GetContent().GetRealm().GetLocations()[0].GetFloorPlan()
	pinned := &pb.GetLevelsRequest{PackId: "emberfall", ReleaseHash: catalog.GetReleaseHash(), LevelIds: []string{plan}}
	first := apptest.Must(anyone.Pack.GetLevels(t.Context(), pinned))(t)
	if l := first.GetLevels(); len(l) != 1 || len(l[0].GetTiles()) != 18 || fmt.Sprint(first.GetImpassableTiles()) != "[1 3 4 6]" || len(first.GetNpcLines()["CARTER"].GetLines()) < 6 {
		t.Fatalf("the levels are %v", first)
	}
	if text := fmt.Sprint(first, catalog); strings.Contains(text, "caught the star") || len(catalog.GetContent().GetLevels().GetLevels()[0].GetTiles()) > 0 {
		t.Error("a backstory is public, or the catalogue has tiles")
	}

	a.set("", level.Dialogue, "npc-dialogue", "/CARTER", `[{"en": "Me!", "de": "Ich!"}]`)
	a.set("", level.Levels, plan, "/source", `{"file": "secret.tmx"}`)
	apptest.Must(a.publish())(t)
	live := apptest.Must(anyone.Pack.GetLevels(t.Context(), &pb.GetLevelsRequest{PackId: "emberfall"}))(t)
	if live.GetReleaseHash() == first.GetReleaseHash() || len(live.GetLevels()) != 4 || live.GetNpcLines()["CARTER"].GetLines()[0].GetText() != "Ich!" || strings.Contains(live.String(), "secret") {
		t.Errorf("the live levels are %v", live)
	}
	if again := apptest.Must(anyone.Pack.GetLevels(t.Context(), pinned))(t); !proto.Equal(again, first) {
		t.Error("the answer for a hash has changed")
	}
	apptest.Refused(anyone.Pack.GetLevels(t.Context(), &pb.GetLevelsRequest{PackId: "emberfall", LevelIds: []string{"9-9"}}))(t, "LEVEL_NOT_FOUND")
	apptest.Refused(anyone.Pack.GetLevels(t.Context(), &pb.GetLevelsRequest{PackId: "hollowmere"}))(t, "SYSTEM_NOT_IN_PACK")

	for hash, want := range map[string]string{first.GetReleaseHash(): "public, max-age=31536000, immutable", "": "", "abcd": ""} {
		query := url.Values{"encoding": {"json"}, "message": {`{"packId": "emberfall", "releaseHash": "` + hash + `"}`}}
		req := apptest.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, app.URL+"/waystone.v1.PackService/GetLevels?"+query.Encode(), nil))(t)
		reply, err := http.DefaultClient.Do(req)
		if err != nil || reply.Body.Close() != nil || reply.Header.Get("Cache-Control") != want || (want != "") != slices.Contains(reply.Header.Values("Vary"), "Accept-Language") {
			t.Errorf("a GET for %q gives %v, %v", hash, reply, err)
		}
	}
}

func TestASurveyDrawsTheFaultsThatBlockPublishing(t *testing.T) {
	t.Parallel()
	a := author{apptest.New(t).Admin(t), t}
	survey := func(key, json string) *pb.LevelSurvey {
		return apptest.Must(a.Authoring.SurveyLevel(t.Context(), &pb.SurveyLevelRequest{PackId: "emberfall", Key: key, Json: json}))(t).GetSurvey()
	}
	saved := survey("1-2", "")
	if len(saved.GetFindings()) > 0 || len(saved.GetReach()) != 18 || strings.Count(strings.Join(saved.GetReach(), ""), "+") != int(saved.GetReachableCount()) {
		t.Fatalf("the saved level's survey is %v", saved)
	}
	holed := strings.Replace(a.get(level.Levels, "1-2").GetJson(), `"tiles":[[1,1,1`, `"tiles":[[1,1,0`, 1)
	if found := survey("1-2", holed).GetFindings(); len(found) != 1 || found[0].GetDiagnostic().GetCode() != "border" || found[0].GetCells()[0].GetX() != 2 {
		t.Errorf("a hole gives %v", found)
	}
	if s := survey("", `{"id": "new", "size": [1, 1], "tiles": [["x"]], "spawns": [{"entity": "WANDERER", "x": 0, "y": 0}]}`); s.GetFindings()[0].GetDiagnostic().GetCode() != "tile_range" || len(s.GetReach()) > 0 {
		t.Errorf("a bad tile gives %v", s)
	}
	a.wantDifferences(&pb.ListDifferencesRequest{}, "")

	a.set("", level.Levels, "1-2", "/tiles/0/2", "0")
	apptest.Refused(a.publish())(t, "PACK_FLAWED")
	a.set("", level.Levels, "1-2", "/tiles/0/2", "1", "/theme", `"a warning"`)
	apptest.Must(a.publish())(t)
}

func TestGeneratedLevelsAreShownAppliedAndUndone(t *testing.T) {
	t.Parallel()
	a := author{apptest.New(t).Staff(t, pb.Role_ROLE_EDITOR), t}
	generate := func(req *pb.GenerateLevelsRequest) (*pb.GenerateLevelsResponse, error) {
		req.PackId = "emberfall"
		return a.Authoring.GenerateLevels(t.Context(), req)
	}
	shown := apptest.Must(generate(&pb.GenerateLevelsRequest{Seed: 5, ValidateOnly: true}))(t).GetLevels()
	a.wantDifferences(&pb.ListDifferencesRequest{}, "")
	one := apptest.Must(generate(&pb.GenerateLevelsRequest{Seed: 5, Number: 2}))(t)
	if len(shown) != 4 || !shown[1].GetReplaces() || a.get(level.Levels, "1-2").GetJson() != shown[1].GetJson() || a.get(level.Levels, "1-1").GetJson() == shown[0].GetJson() {
		t.Errorf("shown %v, and made %v", shown, one)
	}
	apptest.Must(a.Authoring.UndoChange(t.Context(), &pb.UndoChangeRequest{PackId: "emberfall", ChangeId: one.GetChangeId()}))(t)
	a.wantDifferences(&pb.ListDifferencesRequest{}, "")

	if added := apptest.Must(generate(&pb.GenerateLevelsRequest{Number: 5}))(t).GetLevels()[0]; added.GetReplaces() || a.get(level.Levels, added.GetKey()).GetId() != "1-5" {
		t.Errorf("the fifth is %v", added)
	}
	apptest.Refused(generate(&pb.GenerateLevelsRequest{Number: 7}))(t, "INVALID_REQUEST")
	a.set("", level.Designs, "gdd", "/genre", `"opera"`)
	apptest.Refused(generate(&pb.GenerateLevelsRequest{}))(t, "DESIGN_UNUSABLE")
	apptest.Refused(a.Authoring.GenerateLevels(t.Context(), &pb.GenerateLevelsRequest{PackId: "hollowmere"}))(t, "DESIGN_UNUSABLE")
}

func TestTemplatesWriteForEverySilentNpc(t *testing.T) {
	t.Parallel()
	a := author{apptest.New(t).Staff(t, pb.Role_ROLE_EDITOR), t}
	a.set("", "realm/npcs", "pim", "/lines", "[]", "/traits", `{"extraversion": 0.1}`)
	a.set("", level.Designs, "gdd", "/entities/-", `{"id": "TINKER", "kind": "npc"}`)
	req := &pb.WriteNpcLinesRequest{PackId: "emberfall"}
	npcs := apptest.Must(a.Authoring.WriteNpcLines(t.Context(), req))(t).GetNpcs()
	if len(npcs) != 2 || npcs[0].GetNpcId() != "TINKER" || npcs[1].GetFallbackReason() != "no API key is set" {
		t.Fatalf("it wrote %v", npcs)
	}
	for _, npc := range npcs {
		if saved := a.get(npc.GetCollection(), npc.GetKey()); !strings.Contains(saved.GetJson(), fmt.Sprintf("%q", npc.GetLines()[1])) || saved.GetWarningCount() > 0 {
			t.Errorf("the draft has %v", saved)
		}
	}
	if again := apptest.Must(a.Authoring.WriteNpcLines(t.Context(), req))(t); len(again.GetNpcs()) > 0 || again.GetChangeId() != "" {
		t.Errorf("the second time, it wrote %v", again)
	}
	apptest.Refused(a.Authoring.WriteNpcLines(t.Context(), &pb.WriteNpcLinesRequest{PackId: "emberfall", NpcIds: []string{"ASH_RAT"}}))(t, "DOCUMENT_NOT_FOUND")
}

func TestAModelIsPaidOnceAndItsKeyGoesNowhere(t *testing.T) {
	t.Parallel()
	server, log := fake.New(t, fake.Says(fake.Lines, "end_turn"), fake.Fails(401, "authentication_error")), new(transcript)
	app := apptest.New(t, apptest.Log(slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))),
		apptest.Configure(func(_ *store.Options, o *services.Options) {
			o.Writer = claude.New(claude.Options{Key: fake.Key, BaseURL: server.URL})
		}))
	a := author{app.Staff(t, pb.Role_ROLE_EDITOR), t}
	req := &pb.WriteNpcLinesRequest{PackId: "emberfall", NpcIds: []string{"LAMPLIGHTER", "pim", "old-smoor"}, RequestId: "once"}
	first, again := apptest.Must(a.Authoring.WriteNpcLines(t.Context(), req))(t), apptest.Must(a.Authoring.WriteNpcLines(t.Context(), req))(t)
	npcs := first.GetNpcs()
	if !proto.Equal(first, again) || npcs[0].GetModel() == "" || !slices.Contains(npcs[0].GetLines(), "I knit.") || !strings.Contains(npcs[2].GetFallbackReason(), "401") {
		t.Errorf("the replies are %v and %v", first, again)
	}
	if asked := fmt.Sprint(server.Requests()); !strings.Contains(asked, "took the night round") || !strings.Contains(asked, "as few words as will burn") {
		t.Errorf("the model was asked %s", asked)
	}
	logged := log.String()
	if all := fmt.Sprint(logged, first, a.get(level.Dialogue, "npc-dialogue"), a.get("realm/npcs", "pim")); !strings.Contains(logged, "WriteNpcLines") || strings.Contains(all, fake.Key) {
		t.Errorf("the key is in %s", all)
	}
}
