package services_test

import (
	"log/slog"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/store"
)

func TestAStreamCutAtRandomDeliversExactlyTheJournal(t *testing.T) {
	eachFollower(t, func(t *testing.T, follow follower) {
		app := apptest.New(t)
		replicas := []*apptest.App{app.Replica(t), app.Replica(t)}
		hero := app.Hero(t)
		fidget(t, hero, 40) // More than one message holds.

		// The hero's last act is to throw the sword away.
		played := make(chan struct{})
		defer func() { <-played }()
		go func() {
			defer close(played)
			hero.Walk("harvest-lane")
			for range 8 {
				hero.Engage("stray-rat")
				hero.Finish()
				time.Sleep(30 * time.Millisecond) // So that the reader is sometimes behind, and sometimes waiting.
			}
			apptest.Must(hero.Character.UnequipItem(t.Context(), &pb.UnequipItemRequest{CharacterId: hero.ID, ItemId: "notched-sword"}))(t)
			apptest.Must(hero.Character.DiscardItem(t.Context(), &pb.DiscardItemRequest{CharacterId: hero.ID, ItemId: "notched-sword"}))(t)
		}()

		var got []*pb.Event
		done := func() bool {
			return len(got) > 0 && got[len(got)-1].GetItemChanged().GetCause() == pb.Cause_CAUSE_DISCARDED
		}
		rng, cursor, cuts := rand.New(rand.NewPCG(4, 2)), &pb.EventCursor{}, 0
		for ; !done(); cuts++ {
			ctx, cut := bounded(t)
			next := follow(ctx, t, replicas[rng.IntN(2)].URL, hero.Token, &pb.StreamEventsRequest{CharacterId: hero.ID, Cursor: cursor})
			for left := 1 + rng.IntN(16); left > 0 && !done(); {
				message := apptest.Must(next())(t)
				kept := message.GetEvents()[:min(left, len(message.GetEvents()))]
				got, left, cursor = append(got, kept...), left-len(kept), message.GetCursor()
				if len(kept) < len(message.GetEvents()) {
					last := kept[len(kept)-1]
					cursor = &pb.EventCursor{Version: last.GetVersion(), Index: new(last.GetIndex()), Time: last.GetTime()}
				}
			}
			cut()
		}
		db := database(t, app)
		if wantEvents(t, got, journalEvents(t, db, hero.ID, 0)); cuts < 10 {
			t.Errorf("the stream was cut only %d times", cuts)
		}
		uncut := follow.from(t, replicas[0], hero.Token, hero.ID, &pb.EventCursor{Version: 2})
		wantEvents(t, uncut.eventsUpTo(t, cursor.GetVersion()), journalEvents(t, db, hero.ID, 2))
	})
}

func TestAnArrivalIsPushedOnTimeAndOnce(t *testing.T) {
	eachFollower(t, func(t *testing.T, follow follower) {
		app := apptest.New(t)
		hero := app.Hero(t)
		streams := []receiver{follow.fromNow(t, app, hero.Token, hero.ID), follow.fromNow(t, app.Replica(t), hero.Token, hero.ID)}
		started := apptest.Must(hero.Travel.StartTravel(t.Context(), &pb.StartTravelRequest{CharacterId: hero.ID, RouteId: "harvest-lane"}))(t)
		version, due := started.GetCharacter().GetVersion(), started.GetCharacter().GetRealm().GetJourney().GetArriveTime().AsTime()
		for _, next := range streams {
			wantEvents(t, next.eventsUpTo(t, version), started.GetEvents())
		}
		app.Clock.Advance(due.Sub(app.Clock.Now()))
		for _, next := range streams {
			events := next.eventsUpTo(t, version+1)
			if wantEvents(t, events, journalEvents(t, database(t, app), hero.ID, version)); events[0].GetArrived() == nil || !events[0].GetTime().AsTime().Equal(due) {
				t.Errorf("at %v came %v", due, events)
			}
		}
	}, "gRPC", "long poll")
}

func TestAVictimHearsOfAnAmbush(t *testing.T) {
	t.Parallel()
	app := newDell(t)
	robber, victim := join(t, app, "Robber"), join(t, app, "Victim")
	app.Clock.Advance(24 * time.Hour)
	next := followers["Connect"].fromNow(t, app.Replica(t), victim.Token, victim.id)
	apptest.Must(robber.ambush("Victim", ""))(t)
	if events := apptest.Must(next())(t).GetEvents(); len(events) != 2 || events[0].GetGoldChanged().GetChange() >= 0 || events[1].GetRobbed().GetGold() == 0 {
		t.Errorf("the victim heard %v", events)
	}
	moved := apptest.Must(victim.Overworld.MoveHero(t.Context(), &pb.MoveHeroRequest{CharacterId: victim.id, Steps: "E"}))(t)
	wantEvents(t, next.eventsUpTo(t, moved.GetCharacter().GetVersion()), moved.GetEvents())
}

func TestAReleaseIsAnnouncedOutsideTheCursor(t *testing.T) {
	eachFollower(t, func(t *testing.T, follow follower) {
		app := apptest.New(t)
		hero := app.Hero(t)
		before := hero.Get()
		next := follow.fromNow(t, app.Replica(t), hero.Token, hero.ID)
		apptest.Must(app.Store.Import(t.Context(), emberfall(t, "pack.json", `"Emberfall"`, `"Emberfall II"`), store.ImportMerge))(t)
		got, live := apptest.Must(next())(t), apptest.Must(app.Store.Release(t.Context(), "emberfall", ""))(t)
		if got.GetLiveReleaseHash() != live.Hash || live.Hash == before.GetReleaseHash() || len(got.GetEvents()) > 0 {
			t.Errorf("got %v, want release %s", got, live.Hash)
		}
	}, "gRPC", "long poll")
}

func TestACursorThatCannotBeFollowedIsRefused(t *testing.T) {
	eachFollower(t, func(t *testing.T, follow follower) {
		app := apptest.New(t)
		db, hero := database(t, app), app.Hero(t)
		version := fidget(t, hero, 34)
		app.Clock.Advance(48 * time.Hour)
		if err := app.Store.Prune(t.Context(), time.Hour); err != nil {
			t.Fatal(err)
		}
		from := func(cursor *pb.EventCursor) receiver { return follow.from(t, app, hero.Token, hero.ID, cursor) }
		oldest := query[int64](t, db, "SELECT min(version) FROM journal")
		wantEvents(t, from(&pb.EventCursor{Version: oldest - 1}).eventsUpTo(t, version), journalEvents(t, db, hero.ID, 0))
		apptest.Refused(from(&pb.EventCursor{Version: oldest - 1, Index: new(int32(0))})())(t, "CURSOR_EXPIRED")
		apptest.Refused(from(&pb.EventCursor{Version: oldest - 2})())(t, "CURSOR_EXPIRED")
		apptest.Refused(from(&pb.EventCursor{Version: -1})())(t, "INVALID_REQUEST")

		apptest.Must(db.Exec(t.Context(), "CREATE TABLE backup AS TABLE characters"))(t)
		lost := apptest.Must(from(&pb.EventCursor{Version: fidget(t, hero, 1)})())(t).GetCursor()
		apptest.Must(db.Exec(t.Context(), `
			UPDATE characters c SET state = b.state, version = b.version, stamp = b.stamp FROM backup b;
			DELETE FROM journal WHERE version > (SELECT version FROM backup)`))(t)
		apptest.Refused(from(lost)())(t, "CURSOR_UNKNOWN")
		app.Clock.Advance(time.Second)
		fidget(t, hero, 2) // The restored character passes the same version.
		apptest.Refused(from(lost)())(t, "CURSOR_UNKNOWN")
	}, "Connect", "long poll")
}

func TestAStreamEnds(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		cause  func(t *testing.T, holder *apptest.App, hero *apptest.Hero)
		reason string
	}{
		"when its token is revoked": {func(t *testing.T, _ *apptest.App, hero *apptest.Hero) {
			apptest.Must(hero.Account.SignOut(t.Context(), &pb.SignOutRequest{}))(t)
		}, "NOT_SIGNED_IN"},
		"when its token expires": {func(_ *testing.T, holder *apptest.App, _ *apptest.Hero) {
			holder.Clock.Advance(30 * 24 * time.Hour)
		}, "NOT_SIGNED_IN"},
		"when its character is deleted": {func(t *testing.T, _ *apptest.App, hero *apptest.Hero) {
			apptest.Must(hero.Character.DeleteCharacter(t.Context(), &pb.DeleteCharacterRequest{CharacterId: hero.ID}))(t)
		}, "CHARACTER_NOT_FOUND"},
		"when its server stops": {func(_ *testing.T, holder *apptest.App, _ *apptest.Hero) { holder.Store.EndFeeds() }, "SERVER_STOPPING"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t)
			hero, holder, follow := app.Hero(t), app.Replica(t), followers["gRPC-Web"]
			next := follow.fromNow(t, holder, hero.Token, hero.ID)
			tc.cause(t, holder, hero)
			apptest.Refused(next.end())(t, tc.reason)
			apptest.Refused(follow.from(t, holder, hero.Token, hero.ID, nil)())(t, tc.reason)
		})
	}
}

func TestSigningOutLeavesTheStreamsOfOtherTokens(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	phone, tablet := apptest.SignIn(t, app.URL, "one device id"), apptest.SignIn(t, app.URL, "one device id")
	id := apptest.Must(phone.Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: "emberfall", Name: "Wren"}))(t).GetCharacter().GetId()
	revoked, kept := followers["Connect"].fromNow(t, app, phone.Token, id), followers["Connect"].fromNow(t, app, tablet.Token, id)
	apptest.Must(phone.Account.SignOut(t.Context(), &pb.SignOutRequest{}))(t)
	apptest.Refused(revoked())(t, "NOT_SIGNED_IN")
	started := apptest.Must(tablet.Travel.StartTravel(t.Context(), &pb.StartTravelRequest{CharacterId: id, RouteId: "harvest-lane"}))(t)
	wantEvents(t, apptest.Must(kept())(t).GetEvents(), started.GetEvents())
}

// whileTimePasses moves the clock on until a call returns, since it cannot be seen to start waiting.
func whileTimePasses(app *apptest.App, step time.Duration, next receiver) (news, error) {
	done := make(chan struct{})
	defer close(done)
	go func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(10 * time.Millisecond):
				app.Clock.Advance(step)
			}
		}
	}()
	return next()
}

func TestSilenceGetsAHeartbeat(t *testing.T) {
	eachFollower(t, func(t *testing.T, follow follower) {
		app := apptest.New(t)
		hero, start := app.Hero(t), app.Clock.Now()
		beat := apptest.Must(whileTimePasses(app, 5*time.Second, follow.fromNow(t, app, hero.Token, hero.ID)))(t)
		if waited := app.Clock.Now().Sub(start); len(beat.GetEvents()) > 0 || beat.GetCursor().GetVersion() != 1 || waited < 20*time.Second {
			t.Errorf("after %v came %v", waited, beat)
		}
		apptest.Refused(hero.Event.PollEvents(t.Context(), &pb.PollEventsRequest{CharacterId: hero.ID, Wait: durationpb.New(time.Hour)}))(t, "INVALID_REQUEST")
	}, "Connect", "long poll")
}

const listenerSQL = `SELECT coalesce(max(pid), 0) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%' AND state = 'idle'`

func TestAPollFindsWhatNoHintAnnounced(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	db, hero := database(t, app), app.Hero(t)
	next := followers["Connect"].fromNow(t, app.Replica(t), hero.Token, hero.ID)
	for query[int](t, db, listenerSQL) == 0 {
		time.Sleep(5 * time.Millisecond)
	}
	time.Sleep(200 * time.Millisecond) // For the check that follows LISTEN, which would find the change too.

	apptest.Must(db.Exec(t.Context(), `
		UPDATE characters SET version = 2, stamp = 2;
		INSERT INTO journal SELECT (jsonb_populate_record(j, jsonb_build_object('id', gen_random_uuid(), 'version', 2, 'events', NULL))).* FROM journal j`))(t)
	app.Clock.Advance(5 * time.Second)
	if got := apptest.Must(next())(t); got.GetCursor().GetVersion() != 2 {
		t.Errorf("got %v, want version 2", got)
	}
	apptest.Must(db.Exec(t.Context(), "DELETE FROM sessions"))(t)
	app.Clock.Advance(5 * time.Second)
	apptest.Refused(next())(t, "NOT_SIGNED_IN")
}

func TestALostListenerComesBack(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	db, hero := database(t, app), app.Hero(t)
	next := followers["Connect"].fromNow(t, app.Replica(t), hero.Token, hero.ID)
	var lost []int
	for range 3 {
		listener := 0
		for ; listener == 0 || slices.Contains(lost, listener); listener = query[int](t, db, listenerSQL) {
			time.Sleep(5 * time.Millisecond)
		}
		query[bool](t, db, "SELECT pg_terminate_backend($1)", listener)
		lost = append(lost, listener)
		// The clock stands still, so no poll will find this.
		version := fidget(t, hero, 1)
		wantEvents(t, next.eventsUpTo(t, version), journalEvents(t, db, hero.ID, version-2))
	}
}

func TestAnAccountHasOnlySoManyStreams(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	hero, neighbour, follow := app.Hero(t), app.Hero(t), followers["Connect"]
	ctx, hangUp := bounded(t)
	for range 32 {
		apptest.Must(follow(ctx, t, app.URL, hero.Token, &pb.StreamEventsRequest{CharacterId: hero.ID})())(t)
	}
	apptest.Refused(follow.from(t, app, hero.Token, hero.ID, nil)())(t, "TOO_MANY_STREAMS")
	follow.fromNow(t, app, neighbour.Token, neighbour.ID)
	hangUp()
	for {
		if _, err := follow.from(t, app, hero.Token, hero.ID, nil)(); apptest.Info(err).GetReason() != "TOO_MANY_STREAMS" {
			apptest.Must(0, err)(t)
			return
		}
	}
}

func TestASlowReaderIsDroppedAndDelaysNobody(t *testing.T) {
	t.Parallel()
	dropped := make(chan struct{})
	app := apptest.New(t, impatient, apptest.Front(func(api http.Handler, _ *slog.Logger) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Slow") != "" {
				defer close(dropped)
			}
			api.ServeHTTP(w, r)
		})
	}))
	hero := app.Hero(t)
	// Both readers share a connection, on which a stream may have little unread.
	narrow := &http.Transport{Protocols: new(http.Protocols), HTTP2: &http.HTTP2Config{MaxReceiveBufferPerStream: 1 << 10}}
	narrow.Protocols.SetUnencryptedHTTP2(true)
	defer narrow.CloseIdleConnections()
	open := func(cursor *pb.EventCursor, header ...string) receiver {
		ctx, _ := bounded(t)
		client := rpc.NewEventServiceClient(&http.Client{Transport: apptest.Signed(narrow, hero.Token, header...)}, app.URL)
		return receiverOf(apptest.Must(client.StreamEvents(ctx, &pb.StreamEventsRequest{CharacterId: hero.ID, Cursor: cursor}))(t))
	}
	quick, slow := open(&pb.EventCursor{Version: 1}), open(nil, "Slow", "yes")
	cursor := apptest.Must(slow())(t).GetCursor()

	version := fidget(t, hero, 40)
	want := journalEvents(t, database(t, app), hero.ID, 1)
	wantEvents(t, quick.eventsUpTo(t, version), want)
	select {
	case <-dropped:
	case <-time.After(30 * time.Second):
		t.Fatal("the slow reader still has its stream")
	}
	var got []*pb.Event
	for message, err := slow(); err == nil; message, err = slow() {
		got, cursor = append(got, message.GetEvents()...), message.GetCursor()
	}
	wantEvents(t, append(got, open(cursor).eventsUpTo(t, version)...), want)
}
