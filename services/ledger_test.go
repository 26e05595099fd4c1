package services_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/ratio"
	"github.com/waystone-games/waystone/internal/suite"
)

// holdings returns a hero's items by id, and coin under "".
func holdings(hero *statev1.Hero) map[string]int32 {
	held := map[string]int32{"": hero.GetCoin()}
	for _, id := range hero.GetWorn() {
		held[id]++
	}
	for _, tally := range hero.GetCarried() {
		held[tally.GetId()] += tally.GetCount()
	}
	return held
}

// The bot makes most moves, so that play gets somewhere. Each is sent to two servers at once, twice
// under one request id, and raced by a rival under another: the same move, or any legal one.
func TestEveryCoinAndItemIsAccountedFor(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	servers, db := []*apptest.App{app, app.Replica(t)}, database(t, app)
	rich := biography(t, app.Clock.Now().AddDate(0, -1, 0))["on quests"]
	rich.GetRealm().Coin = ratio.Ceiling - 20
	for seed, hero := range []*apptest.Hero{app.Hero(t), implant(t, app, db, rich)} {
		rng, first, skip := dice.New(uint64(seed), "ledger"), see(t, app, hero), len(history(t, hero))
		for step := 0; step < suite.Size(100, 300); {
			turn := see(t, servers[rng.Pick(2)], hero)
			// A new bot each time, since no one bot would see what the rivals did.
			action, wait := turn.Content.Games[0].NewBot(rng).Next(turn)
			legal := turn.Legal()
			if wait > 0 || len(legal) == 0 {
				app.Clock.Advance(max(wait, time.Second))
				continue
			}
			rival := legal[rng.Pick(int64(len(legal)))]
			if action == nil || rng.Pick(8) == 0 {
				action = rival
			} else if rng.Pick(8) > 0 {
				rival = action
			}
			step++
			replies, _ := together(3, func(i int) (string, error) {
				reply, ok := act(t.Context(), servers[i%2], hero, []engine.Action{action, action, rival}[i], fmt.Sprint(step, "-", i/2))
				if strings.Contains(reply, `"code":"internal"`) {
					t.Errorf("step %d: %s", step, reply)
				}
				if !ok {
					return "", nil
				}
				return reply, nil
			})
			if replies[0] != replies[1] && replies[0] != "" && replies[1] != "" {
				t.Fatalf("step %d: copies of %v got different replies", step, action)
			}
		}
		audit(t, first.State.GetRealm(), history(t, hero)[skip:], see(t, app, hero).State.GetRealm())
	}
}

// audit replays events over what was held at first, and checks each balance that they state.
func audit(t *testing.T, first *statev1.Hero, events []*pb.Event, last *statev1.Hero) {
	t.Helper()
	held, paid, causes := holdings(first), map[string]bool{}, map[pb.Cause]bool{}
	post := func(id string, change, balance int32, cause pb.Cause) {
		if held[id] += change; held[id] != balance || balance < 0 || balance > ratio.Ceiling || change == 0 {
			t.Fatalf("%q changed by %d to %d, but the events before make that %d", id, change, balance, held[id])
		}
		causes[cause] = true
	}
	once := func(what string) {
		if paid[what] {
			t.Errorf("%s paid twice", what)
		}
		paid[what] = true
	}
	for _, event := range events {
		switch kind := event.GetKind().(type) {
		case *pb.Event_ItemChanged:
			post(kind.ItemChanged.GetItemId(), kind.ItemChanged.GetChange(), kind.ItemChanged.GetBalance(), kind.ItemChanged.GetCause())
		case *pb.Event_CoinChanged:
			post("", kind.CoinChanged.GetChange(), kind.CoinChanged.GetBalance(), kind.CoinChanged.GetCause())
		case *pb.Event_FightEnded:
			once("the fight " + kind.FightEnded.GetFightId())
		case *pb.Event_Arrived:
			if kind.Arrived.GetFirstVisit() {
				once("the first visit to " + kind.Arrived.GetLocationId())
			}
		case *pb.Event_QuestChanged:
			switch quest := "the quest " + kind.QuestChanged.GetQuestId(); kind.QuestChanged.GetChange() {
			case pb.QuestChange_QUEST_CHANGE_STARTED:
				delete(paid, quest)
			case pb.QuestChange_QUEST_CHANGE_COMPLETED:
				once(quest)
			default:
			}
		}
	}
	maps.DeleteFunc(held, func(id string, n int32) bool { return n == 0 && id != "" })
	if !maps.Equal(held, holdings(last)) {
		t.Errorf("the events come to %v, but the hero holds %v", held, holdings(last))
	}
	if len(causes) < 3 {
		t.Errorf("play was too dull to prove anything: things changed hands only for %v", causes)
	}
}
