package services_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/store"
)

// pit is a pack with nothing but a run. Its seed and its unmet content have names that stand out.
func pit(relicGold int, mods string) *pack.Source {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"pack":         `{"id": "pit", "name": "The Pit"}`,
		"mods":         "[" + mods + "]",
		"run/settings": `{"seed": 7654321098765, "starterRelics": ["purse"], "goldFight": [10, 10]}`,
		"run/hero":     `[{"id": "ada", "name": "Ada", "draw": 2, "deck": ["a", "b", "c", "d", "e", "f"]}]`,
		"run/cards": "[" + strings.ReplaceAll(`{"id": "a"*}, {"id": "b"*}, {"id": "c"*}, {"id": "d"*}, {"id": "e"*}, {"id": "f"*}`, "*",
			`, "name": "Jab", "type": "attack", "rarity": "common", "cost": 1, "target": "all_enemies", "effects": [{"op": "damage", "amount": 9}]`) + "]",
		"run/relics": fmt.Sprintf(`[{"id": "purse", "name": "Purse", "rarity": "starter", "triggers": [{"on": "turn_end", "effects": [{"op": "gain_gold", "amount": %d}]}]}]`, relicGold),
		"run/turn_enemies": `[{"id": "rat", "name": "Rat", "hp": [30, 30], "moves": [{"id": "nip", "intent": "attack", "effects": [{"op": "damage", "amount": 1}]}]},
			{"id": "lurker", "name": "Lurker", "hp": [9, 9], "moves": [{"id": "wait", "intent": "buff"}]}]`,
		"run/run_encounters": `[{"id": "rats", "kind": "fight", "enemies": ["rat"]}, {"id": "lurking", "kind": "boss", "enemies": ["lurker"]}]`,
	} {
		files[name+".json"] = &fstest.MapFile{Data: []byte(text)}
	}
	return pack.Read(files)
}

type runner struct {
	*apptest.Client
	t  *testing.T
	id string
}

func newRunner(t *testing.T, mods string) (*apptest.App, runner) {
	t.Parallel()
	app := apptest.New(t)
	apptest.Must(app.Store.Import(t.Context(), pit(1, mods), store.ImportOverwrite))(t)
	player := app.Player(t)
	made := apptest.Must(player.Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: "pit", Name: "Ada"}))(t)
	return app, runner{player, t, made.GetCharacter().GetId()}
}

func (r runner) get() *pb.GetRunResponse {
	r.t.Helper()
	return apptest.Must(r.Run.GetRun(r.t.Context(), &pb.GetRunRequest{CharacterId: r.id}))(r.t)
}

func (r runner) climb() *pb.TravelResponse {
	r.t.Helper()
	return apptest.Must(r.Run.Travel(r.t.Context(), &pb.TravelRequest{CharacterId: r.id, Node: r.get().GetRun().GetMap().GetChoices()[0]}))(r.t)
}

// earned ends a turn, and returns the gold that this brought.
func (r runner) earned() int32 {
	r.t.Helper()
	before := r.get().GetRun().GetBar().GetGold()
	return apptest.Must(r.Run.EndTurn(r.t.Context(), &pb.EndTurnRequest{CharacterId: r.id}))(r.t).GetRun().GetBar().GetGold() - before
}

func (r runner) restart() {
	r.t.Helper()
	apptest.Must(r.Run.Abandon(r.t.Context(), &pb.AbandonRequest{CharacterId: r.id}))(r.t)
	apptest.Must(r.Run.NewRun(r.t.Context(), &pb.NewRunRequest{CharacterId: r.id}))(r.t)
	r.climb()
}

func TestALiveRunKeepsItsSecrets(t *testing.T) {
	app, ada := newRunner(t, "")
	received := []proto.Message{ada.get(), ada.climb(), ada.get()}
	received = append(received, apptest.Must(ada.Run.EndTurn(t.Context(), &pb.EndTurnRequest{CharacterId: ada.id}))(t),
		apptest.Must(ada.Character.ListEvents(t.Context(), &pb.ListEventsRequest{CharacterId: ada.id}))(t),
		apptest.Must(ada.Event.PollEvents(t.Context(), &pb.PollEventsRequest{CharacterId: ada.id, Cursor: &pb.EventCursor{Version: 1}}))(t))
	for _, message := range received {
		if text := protojson.Format(message); strings.Contains(text, "7654321098765") || strings.Contains(strings.ToLower(text), "lurk") {
			t.Errorf("a secret is in %s", text)
		}
	}
	catalog := apptest.Must(ada.Pack.GetCatalog(t.Context(), &pb.GetCatalogRequest{PackId: "pit"}))(t)
	if text := protojson.Format(catalog); strings.Contains(text, "7654321098765") || strings.Contains(text, "lurking") {
		t.Errorf("a secret is in %s", text)
	}

	// Whatever the order of the draw pile, the player is told the same.
	db, before := database(t, app), ada.get()
	var state statev1.Character
	apptest.Must(0, proto.Unmarshal(query[[]byte](t, db, "SELECT state FROM characters"), &state))(t)
	slices.Reverse(state.GetRun().GetRun().GetFight().GetDraw())
	apptest.Must(db.Exec(t.Context(), "UPDATE characters SET state = $1, stamp = 1", apptest.Must(proto.Marshal(&state))(t)))(t)
	if after := ada.get(); !proto.Equal(before, after) || len(after.GetCards().GetDraw()) != 2 {
		t.Errorf("the order of the draw pile shows in %v", after)
	}

	ending := apptest.Must(ada.Run.Abandon(t.Context(), &pb.AbandonRequest{CharacterId: ada.id}))(t).GetRun().GetEnding()
	if ending.GetStats()[1].GetValue() != "7654321098765" {
		t.Errorf("the end screen has %v", ending)
	}
}

func TestARunKeepsTheReleaseThatItBeganWith(t *testing.T) {
	app, ada := newRunner(t, "")
	ada.climb()
	apptest.Must(app.Store.Import(t.Context(), pit(50, ""), store.ImportOverwrite))(t)
	if got := ada.earned(); got != 1 {
		t.Errorf("the live run's relic gave %d", got)
	}
	if ada.restart(); ada.earned() != 50 {
		t.Error("the next run does not have the new relic")
	}
}

func TestARunKeepsTheModsThatItBeganWith(t *testing.T) {
	ends := new(apptest.Clock).Now().Add(time.Hour)
	app, ada := newRunner(t, fmt.Sprintf(`{"id": "boom", "endTime": %q, "settings": {"startGold": 500},
		"patch": {"relics": {"purse": {"triggers": [{"on": "turn_end", "effects": [{"op": "gain_gold", "amount": 7}]}]}}}}`, ends.Format(time.RFC3339)))
	ada.climb()
	app.Clock.Advance(2 * time.Hour)
	if got, now := ada.earned(), ada.get(); got != 7 || now.GetRun().GetBar().GetGold() != 507 || !now.GetCharacter().GetMods()[0].GetEndTime().AsTime().Equal(ends) {
		t.Errorf("after the mod's end, the relic gave %d to %v", got, now)
	}
	if ada.restart(); ada.earned() != 1 || len(ada.get().GetCharacter().GetMods()) > 0 {
		t.Error("the next run still has the mod")
	}
}

func TestOnlyOperatorsGiveAndTheyGiveOnce(t *testing.T) {
	app, ada := newRunner(t, "")
	gift := &pb.AddGoldRequest{CharacterId: ada.id, Amount: 11, RequestId: "amends"}
	apptest.Refused(ada.Run.AddGold(t.Context(), gift))(t, "NOT_ALLOWED")
	support := app.Staff(t, pb.Role_ROLE_SUPPORT)
	for range 2 {
		apptest.Must(support.Run.AddGold(t.Context(), gift))(t)
	}
	apptest.Refused(support.Run.GrantRelic(t.Context(), &pb.GrantRelicRequest{CharacterId: "0195f3a0-0000-7000-8000-000000000000"}))(t, "CHARACTER_NOT_FOUND")
	negative := []*contentv1.RunEffect{{Op: contentv1.Op_OP_HEAL, Amount: new(int32(-5))}}
	apptest.Refused(support.Run.RunEffects(t.Context(), &pb.RunEffectsRequest{CharacterId: ada.id, Effects: negative}))(t, "INVALID_REQUEST")
	audited := query[int](t, database(t, app), `SELECT count(*) FROM audit_entries WHERE action LIKE '%AddGold%'`)
	if gold := ada.get().GetRun().GetBar().GetGold(); gold != 99+11 || audited != 1 {
		t.Errorf("the hero has %d gold, and the gift was audited %d times", gold, audited)
	}
}

func TestLegalActionsSucceedThroughTheAPI(t *testing.T) {
	app, ada := newRunner(t, "")
	hero, rng := &apptest.Hero{Client: ada.Client, ID: ada.id}, dice.New(1, "rpc")
	for step := range 150 {
		legal := see(t, app, hero).Legal()
		// The last is to abandon, or the only one.
		if reply, ok := act(t.Context(), app, hero, legal[rng.Pick(int64(max(len(legal)-1, 1)))], ""); !ok || !strings.Contains(reply, `"legal"`) {
			t.Fatalf("step %d: %s", step, reply)
		}
	}
}
