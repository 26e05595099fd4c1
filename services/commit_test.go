package services_test

import (
	"context"
	"fmt"
	"maps"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/store"
)

// fighting returns a hero in round 1 of a fight, as two servers see it.
func fighting(t *testing.T) (*apptest.App, [2]*apptest.Hero) {
	app := apptest.New(t)
	hero := app.Hero(t).Walk("harvest-lane")
	hero.Engage("rat-nest")
	return app, [2]*apptest.Hero{hero, hero.On(app.Replica(t))}
}

func TestCopiesOfARequestHaveOneEffectAndOneReply(t *testing.T) {
	t.Parallel()
	_, hero := fighting(t)
	before := hero[0].Get()
	replies, errs := together(50, func(i int) (*pb.PlayRoundResponse, error) {
		return hero[i%2].Combat.PlayRound(t.Context(), hero[0].Attack(1, "the-one-request"))
	})
	if got := reasons(errs); got[""] != 50 {
		t.Fatalf("outcomes are %v, want 50 successes", got)
	}
	for _, reply := range replies {
		if !proto.Equal(reply, replies[0]) {
			t.Fatalf("two replies differ:\n%v\n%v", reply, replies[0])
		}
	}
	if after := hero[1].Get(); after.GetVersion() != before.GetVersion()+1 || after.GetRealm().GetFight().GetRound() != 2 {
		t.Errorf("went from %v\nto %v, want one round played", before, after)
	}
}

func TestOneOfManyMovesForARoundSucceeds(t *testing.T) {
	t.Parallel()
	_, hero := fighting(t)
	before := hero[0].Get().GetVersion()
	_, errs := together(50, func(i int) (*pb.PlayRoundResponse, error) {
		return hero[i%2].Combat.PlayRound(t.Context(), hero[0].Attack(1, fmt.Sprint(i)))
	})
	if got, want := reasons(errs), (map[string]int{"": 1, "WRONG_ROUND": 49}); !maps.Equal(got, want) {
		t.Errorf("outcomes are %v, want %v", got, want)
	}
	if after := hero[1].Get().GetVersion(); after != before+1 {
		t.Errorf("the version went from %d to %d", before, after)
	}
}

func TestServersCalledInTurnAgree(t *testing.T) {
	t.Parallel()
	_, hero := fighting(t)
	for round := int32(1); hero[0].Get().GetRealm().GetFight() != nil; round++ {
		played := apptest.Must(hero[round%2].Combat.PlayRound(t.Context(), hero[0].Attack(round, "")))(t).GetCharacter()
		if seen := hero[(round+1)%2].Get(); !proto.Equal(seen, played) {
			t.Fatalf("one server said %v\nand the other %v", played, seen)
		}
	}
}

func TestARetryGetsTheFirstReplyAfterLaterMoves(t *testing.T) {
	t.Parallel()
	app, hero := fighting(t)
	defend := &pb.PlayRoundRequest{CharacterId: hero[0].ID, Round: 1, RequestId: "first", Action: &pb.PlayRoundRequest_Defend{Defend: &pb.DefendAction{}}}
	first := apptest.Must(hero[0].Combat.PlayRound(t.Context(), defend))(t)
	hero[0].Finish()
	hero[0].Engage("rat-nest") // The same move is legal again.
	db := database(t, app)
	before := snapshot(t, db)

	if again := apptest.Must(hero[0].Combat.PlayRound(t.Context(), defend))(t); !proto.Equal(again, first) {
		t.Errorf("the retry got %v\nwant %v", again, first)
	}
	apptest.Refused(hero[0].Combat.PlayRound(t.Context(), hero[0].Attack(1, "first")))(t, "REQUEST_ID_REUSED")
	apptest.Refused(hero[0].Hunt.StartHunt(t.Context(), &pb.StartHuntRequest{CharacterId: hero[0].ID, RequestId: "first"}))(t, "REQUEST_ID_REUSED")
	if snapshot(t, db) != before {
		t.Error("a retry changed something")
	}
}

func TestTheCacheDoesNotOutliveARestore(t *testing.T) {
	t.Parallel()
	app, hero := fighting(t)
	db := database(t, app)
	apptest.Must(db.Exec(t.Context(), "CREATE TABLE backup AS TABLE characters"))(t)
	apptest.Must(hero[0].Combat.PlayRound(t.Context(), hero[0].Attack(1, "")))(t)
	apptest.Must(db.Exec(t.Context(), `
		UPDATE characters c SET state = b.state, version = b.version, stamp = b.stamp FROM backup b;
		DELETE FROM journal WHERE version > (SELECT version FROM backup)`))(t)

	// The other server takes the restored row to the version that the first has cached.
	apptest.Must(hero[1].Combat.PlayRound(t.Context(), &pb.PlayRoundRequest{
		CharacterId: hero[0].ID, Round: 1, Action: &pb.PlayRoundRequest_Flee{Flee: &pb.FleeAction{}},
	}))(t)
	apptest.Refused(hero[0].Combat.PlayRound(t.Context(), hero[0].Attack(2, "")))(t, "NOT_IN_FIGHT")
}

func TestALockedOrBadRowDoesNotHoldUpItsNeighbours(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	heroes := make([]*apptest.Hero, 12)
	for i := range heroes {
		heroes[i] = app.Hero(t).Walk("harvest-lane")
		heroes[i].Engage("rat-nest")
	}
	locked, others := heroes[0], heroes[1:]
	db := database(t, app)
	apptest.Must(db.Exec(t.Context(), "ALTER TABLE journal ADD CHECK (request_id <> 'move-0')"))(t)
	tx := apptest.Must(db.Begin(t.Context()))(t)
	apptest.Must(tx.Exec(t.Context(), "SELECT FROM characters WHERE id = $1 FOR UPDATE", locked.ID))(t)

	// The caller hangs up while its action waits for the row.
	ctx, hangUp := context.WithCancel(t.Context())
	waited := make(chan error)
	go func() {
		_, err := locked.Combat.PlayRound(ctx, locked.Attack(1, "patient"))
		waited <- err
	}()
	for watch := database(t, app); !query[bool](t, watch, "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock')"); {
		time.Sleep(5 * time.Millisecond)
	}
	hangUp()
	if err := <-waited; err == nil {
		t.Fatal("the action did not wait for the row")
	}

	_, errs := together(len(others), func(i int) (*pb.PlayRoundResponse, error) {
		return others[i].Combat.PlayRound(t.Context(), others[i].Attack(1, fmt.Sprint("move-", i)))
	})
	if got, want := reasons(errs), (map[string]int{"": 10, "INTERNAL": 1}); !maps.Equal(got, want) {
		t.Errorf("outcomes are %v, want %v", got, want)
	}
	if err := tx.Rollback(t.Context()); err != nil {
		t.Fatal(err)
	}
	// This queues behind the abandoned action, which must have gone through.
	apptest.Must(locked.Combat.PlayRound(t.Context(), locked.Attack(2, "")))(t)
}

func TestPlayGoesOnAfterConnectionsAreCut(t *testing.T) {
	t.Parallel()
	app, hero := fighting(t)
	query[int](t, database(t, app), `SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`)
	for {
		reply, err := hero[0].Combat.PlayRound(t.Context(), hero[0].Attack(1, "across-the-cut"))
		if apptest.Info(err).GetReason() == "UNAVAILABLE" {
			continue
		}
		if round := apptest.Must(reply, err)(t).GetCharacter().GetRealm().GetFight().GetRound(); round != 2 {
			t.Errorf("round %d is next, want 2", round)
		}
		return
	}
}

func TestACharacterThatIsHeldForLongIsUnavailable(t *testing.T) {
	t.Parallel()
	app, hero := fighting(t)
	tx := apptest.Must(database(t, app).Begin(t.Context()))(t)
	apptest.Must(tx.Exec(t.Context(), "SELECT FROM characters FOR UPDATE"))(t)
	apptest.Refused(hero[0].Combat.PlayRound(t.Context(), hero[0].Attack(1, "")))(t, "UNAVAILABLE")
}

func TestAPanicInOneActionHarmsNoOther(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	heroes := make([]*apptest.Hero, 12)
	for i := range heroes {
		heroes[i] = app.Hero(t).Walk("harvest-lane")
		heroes[i].Engage("rat-nest")
	}
	// A third panic after the rules have changed their state in place, on a cached row or under the lock.
	_, errs := together(len(heroes), func(i int) (reply *pb.PlayRoundResponse, err error) {
		hero := heroes[i]
		if i%3 > 0 {
			return hero.Combat.PlayRound(t.Context(), hero.Attack(1, "first"))
		}
		defer func() { _ = recover() }()
		session, err := app.Store.Authenticate(t.Context(), hero.Token)
		if err != nil {
			return nil, err
		}
		return store.ActWith(t.Context(), app.Store, store.Caller{Session: session}, hero.Attack(1, "first"), []string{"", "nobody"}[i%2],
			func(*store.Turn) (*pb.PlayRoundResponse, error) { panic("a bug") })
	})
	if got := reasons(errs); got[""] != len(heroes) {
		t.Fatalf("outcomes are %v", got)
	}
	for i, hero := range heroes {
		want := int32(min(i%3, 1) + 1)
		if round := hero.Get().GetRealm().GetFight().GetRound(); round != want {
			t.Errorf("hero %d is in round %d, want %d", i, round, want)
		}
		apptest.Must(hero.Combat.PlayRound(t.Context(), hero.Attack(want, "second")))(t)
	}
}
