package services_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/store"
)

// An analyst follows a world's feed.
type analyst struct {
	*apptest.Client
	t   *testing.T
	req *pb.ReadFeedRequest
}

func newAnalyst(t *testing.T, app *apptest.App, pageSize int32) analyst {
	return analyst{app.Key(t, pb.Scope_SCOPE_FEED), t, &pb.ReadFeedRequest{PackId: "emberfall", PageSize: pageSize}}
}

func (a analyst) catchUp() (events []*pb.WorldEvent) {
	a.t.Helper()
	for {
		read := apptest.Must(a.Feed.ReadFeed(a.t.Context(), a.req))(a.t)
		if size := int(a.req.GetPageSize()); size > 0 && len(read.GetEvents()) > size {
			a.t.Fatalf("a page has %d events", len(read.GetEvents()))
		}
		if events, a.req.Cursor = append(events, read.GetEvents()...), read.GetCursor(); read.GetCaughtUp() {
			return events
		}
	}
}

func eventsOf(all []*pb.WorldEvent, characterID string) (events []*pb.Event) {
	for _, e := range all {
		if e.GetCharacterId() == characterID {
			events = append(events, e.GetEvent())
		}
	}
	return events
}

func TestTheFeedMissesNothingThatCommitsLate(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	slow, quick := app.Hero(t), app.Hero(t).On(app.Replica(t))
	reader, db := newAnalyst(t, app, 0), database(t, app)
	reader.catchUp()

	// The slow hero's commit has written all its rows, and drawn its serial id, when it stalls.
	apptest.Must(db.Exec(t.Context(), fmt.Sprintf(`
		CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
		CREATE CONSTRAINT TRIGGER stall AFTER INSERT ON journal INITIALLY DEFERRED FOR EACH ROW WHEN (NEW.character_id = '%s') EXECUTE FUNCTION stall();
		SELECT pg_advisory_lock(1)`, slow.ID)))(t)
	var stalled sync.WaitGroup
	stalled.Go(func() { fidget(t, slow, 1) })
	apptest.Eventually(t, func() bool {
		return query[bool](t, db, `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory')`)
	})
	fidget(t, quick, 1)
	wantEvents(t, eventsOf(reader.catchUp(), quick.ID), journalEvents(t, db, quick.ID, 1))

	apptest.Must(db.Exec(t.Context(), `SELECT pg_advisory_unlock(1)`))(t)
	stalled.Wait()
	wantEvents(t, eventsOf(reader.catchUp(), slow.ID), journalEvents(t, db, slow.ID, 1))
}

func TestEveryReaderGetsEveryEventOnceInOneOrder(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	apps := []*apptest.App{app, app.Replica(t)}
	heroes := make([]*apptest.Hero, 8)
	var playing sync.WaitGroup
	for i := range heroes {
		heroes[i] = app.Hero(t)
		playing.Go(func() {
			for n := range 6 {
				fidget(t, heroes[i].On(apps[(i+n)%2]), 3)
			}
		})
	}
	done := make(chan struct{})
	go func() {
		playing.Wait()
		close(done)
	}()
	var seen []*pb.WorldEvent
	live, tokens := newAnalyst(t, app, 3), []*apptest.Client{apps[0].Key(t, pb.Scope_SCOPE_FEED), apps[1].Key(t, pb.Scope_SCOPE_FEED)}
	for n, over := 0, false; !over; n++ {
		select {
		case <-done:
			over = true
		default:
		}
		live.Client = tokens[n%2]
		seen = append(seen, live.catchUp()...)
	}

	db, ids := database(t, app), map[string]bool{}
	for _, hero := range heroes {
		wantEvents(t, eventsOf(seen, hero.ID), journalEvents(t, db, hero.ID, 0))
	}
	for _, e := range seen {
		ids[e.GetId()] = true
	}
	if later := newAnalyst(t, app, 0).catchUp(); len(ids) != len(seen) || !slices.EqualFunc(later, seen, func(a, b *pb.WorldEvent) bool { return proto.Equal(a, b) }) {
		t.Errorf("one reader got %d events with %d ids, and another %d, or in another order", len(seen), len(ids), len(later))
	}
}

func TestAFeedEventSaysWhoseItIsAndWhereTheCoinCameFrom(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	hero, reader := app.Hero(t), newAnalyst(t, app, 0)
	reader.req.FromNow = true
	if old := reader.catchUp(); len(old) > 0 {
		t.Errorf("from now on, it got %v", old)
	}
	release := apptest.Must(app.Store.Import(t.Context(), emberfall(t, "mods.json", "[", `[{"id": "always", "name": "Always", "enabled": true},`), store.ImportMerge))(t)
	newShop(t, app).sell("order-7", hero.ID, &pb.Bundle{Coin: 5}, delivered)
	events := reader.catchUp()
	got, account := events[len(events)-1], apptest.Must(hero.Account.GetSession(t.Context(), &pb.GetSessionRequest{}))(t).GetSession().GetAccountId()
	if got.GetAccountId() != account || got.GetReleaseNumber() != 2 || got.GetReleaseHash() != release.Hash || !slices.Contains(got.GetModIds(), "always") || got.GetKind() != "coin_changed" ||
		!proto.Equal(got.GetEvent().GetCoinChanged(), &pb.CoinChanged{Change: 5, Balance: 15, Cause: pb.Cause_CAUSE_GRANT, SourceId: "order-7"}) {
		t.Errorf("the event is %v", got)
	}
}

func TestAFeedCursorIsRefusedRatherThanSkipAnything(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	hero, gone := app.Hero(t), app.Hero(t)
	behind, current := newAnalyst(t, app, 0), newAnalyst(t, app, 0)
	behind.catchUp()
	fidget(t, hero, 1)
	current.catchUp()
	apptest.Must(hero.Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: "hollowmere", Name: "Ada"}))(t)
	apptest.Refused(current.Feed.ReadFeed(t.Context(), &pb.ReadFeedRequest{PackId: "hollowmere", Cursor: current.req.GetCursor()}))(t, "CURSOR_UNKNOWN")
	apptest.Refused(current.Feed.ReadFeed(t.Context(), &pb.ReadFeedRequest{PackId: "emberfall", Cursor: "17"}))(t, "INVALID_REQUEST")

	app.Clock.Advance(3 * 24 * time.Hour)
	apptest.Must(0, app.Store.Prune(t.Context(), time.Hour))(t)
	fidget(t, gone, 1)
	fidget(t, hero, 1)
	apptest.Must(gone.Character.DeleteCharacter(t.Context(), &pb.DeleteCharacterRequest{CharacterId: gone.ID}))(t)
	apptest.Refused(behind.Feed.ReadFeed(t.Context(), behind.req))(t, "CURSOR_EXPIRED")
	if resumed, fresh := current.catchUp(), newAnalyst(t, app, 0).catchUp(); len(resumed) != 2 || len(eventsOf(fresh, hero.ID)) != 2 || len(fresh) != 2 {
		t.Errorf("after pruning, one reader gets %v\nand a new one %v", resumed, fresh)
	}

	// A restored database reaches the same number with other entries.
	apptest.Must(database(t, app).Exec(t.Context(), `DELETE FROM feed_pages WHERE entries <> ''`))(t)
	fidget(t, hero, 3)
	apptest.Refused(current.Feed.ReadFeed(t.Context(), current.req))(t, "CURSOR_UNKNOWN")
}
