package services_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/words"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/internal/suite"
)

// replay checks that every row of a short journal that is kept plays again, and ends in the stored character.
func replay(t *testing.T, app *apptest.App, id string) (rows int) {
	t.Helper()
	verdict := apptest.Must(app.Store.VerifyJournal(t.Context(), id, 0))(t)
	for _, s := range verdict.Stretches {
		switch words.Enum(s.GetOutcome()) {
		case "verified", "verified_anonymously", "starting_point":
			rows += int(s.GetLastVersion() - s.GetFirstVersion() + 1)
		case "pruned":
		default:
			t.Errorf("character %s: %v", id, s)
		}
	}
	if !verdict.StateConfirmed {
		t.Errorf("character %s: the stored state is not confirmed", id)
	}
	return rows
}

// wantStretches takes a verdict such as "1-4 verified, 5 mismatch", and returns the fields of the first mismatch.
func wantStretches(t *testing.T, app *apptest.App, id, want string) (fields []string) {
	t.Helper()
	var got []string
	for _, s := range apptest.Must(app.Staff(t, pb.Role_ROLE_SUPPORT).Replay.VerifyJournal(t.Context(), &pb.VerifyJournalRequest{CharacterId: id}))(t).GetStretches() {
		got = append(got, strings.Replace(words.Versions(s), " to ", "-", 1)+" "+words.Enum(s.GetOutcome()))
		if fields == nil {
			for _, d := range s.GetDifferences() {
				fields = append(fields, d.GetField())
			}
		}
	}
	if got := strings.Join(got, ", "); got != want {
		t.Errorf("the verdict is %q, want %q", got, want)
	}
	return fields
}

// pacer has walked to and fro, and has so many rows.
func pacer(t *testing.T, app *apptest.App, rows int) *apptest.Hero {
	hero := app.Hero(t)
	for range rows - 1 {
		hero.Walk("harvest-lane")
	}
	return hero
}

func TestReplayFindsWhatWasAlteredOrCannotBePlayed(t *testing.T) {
	t.Parallel()
	richer := func(t *testing.T, encoded []byte) []byte {
		var state statev1.Character
		if err := proto.Unmarshal(encoded, &state); err != nil {
			t.Fatal(err)
		}
		state.Realm.Coin++
		return apptest.Must(proto.Marshal(&state))(t)
	}
	elsewhere := func(t *testing.T, _ []byte) []byte {
		return apptest.Must(proto.Marshal(&pb.StartTravelRequest{RouteId: "nowhere"}))(t)
	}
	garbled := func(*testing.T, []byte) []byte { return []byte{0xff} }
	const lostAt10 = "1-9 verified, 10 mismatch, 11-64 no_checkpoint, 65 starting_point, 66-70 verified"
	for _, tc := range []struct {
		name, table, column string
		version             int
		alter               func(*testing.T, []byte) []byte
		sql, want, field    string
	}{
		{name: "state", table: "characters", column: "state", version: 70, alter: richer, want: "1-69 verified, 70 mismatch", field: "state.realm.coin"},
		{name: "checkpoint", table: "journal", column: "checkpoint", version: 65, alter: richer, want: "1-64 verified, 65 mismatch, 66-69 verified, 70 mismatch", field: "checkpoint.realm.coin"},
		{name: "request", table: "journal", column: "request", version: 10, alter: elsewhere, want: lostAt10, field: "request"},
		{name: "garbled request", table: "journal", column: "request", version: 10, alter: garbled, want: lostAt10, field: "row"},
		{name: "events", sql: "UPDATE journal SET events = NULL WHERE version = 10", want: lostAt10, field: "events[0]"},
		{name: "missing row", sql: "DELETE FROM journal WHERE version = 10", want: lostAt10, field: "row"},
		{name: "earlier rules", sql: "UPDATE journal SET rules_version = 0 WHERE version <= 10", want: "1-10 other_rules, 11-64 no_checkpoint, 65 starting_point, 66-70 verified"},
		{name: "earlier rules up to a checkpoint", sql: "UPDATE journal SET rules_version = 0 WHERE version <= 65", want: "1-65 other_rules, 66-70 verified"},
		{name: "later rules", sql: "UPDATE journal SET rules_version = 99 WHERE version > 66", want: "1-66 verified, 67-70 other_rules"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t)
			db, hero := database(t, app), pacer(t, app, 70)
			if tc.alter == nil {
				apptest.Must(db.Exec(t.Context(), tc.sql))(t)
			} else {
				stored := query[[]byte](t, db, fmt.Sprintf("SELECT %s FROM %s WHERE version = $1", tc.column, tc.table), tc.version)
				apptest.Must(db.Exec(t.Context(), fmt.Sprintf("UPDATE %s SET %s = $1 WHERE version = $2", tc.table, tc.column), tc.alter(t, stored), tc.version))(t)
			}
			if fields := wantStretches(t, app, hero.ID, tc.want); tc.field != "" && !slices.Contains(fields, tc.field) {
				t.Errorf("the fields that differ are %q, want %s", fields, tc.field)
			}
		})
	}
}

func TestALongJournalIsReplayedInPages(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app := apptest.New(t)
	hero, support := pacer(t, app, 1010), app.Staff(t, pb.Role_ROLE_SUPPORT).Replay
	newest := apptest.Must(support.VerifyJournal(t.Context(), &pb.VerifyJournalRequest{CharacterId: hero.ID}))(t)
	oldest := apptest.Must(support.VerifyJournal(t.Context(), &pb.VerifyJournalRequest{CharacterId: hero.ID, PageToken: newest.GetNextPageToken()}))(t)
	verified := func(first, last int64) []*pb.ReplayStretch {
		return []*pb.ReplayStretch{{FirstVersion: first, LastVersion: last, Outcome: pb.ReplayOutcome_REPLAY_OUTCOME_VERIFIED}}
	}
	if !proto.Equal(newest, &pb.VerifyJournalResponse{Stretches: verified(11, 1010), StateConfirmed: true, NextPageToken: newest.GetNextPageToken()}) ||
		!proto.Equal(oldest, &pb.VerifyJournalResponse{Stretches: verified(1, 10)}) {
		t.Errorf("the pages are %v and %v", newest, oldest)
	}
	req, want := &pb.ListJournalRowsRequest{CharacterId: hero.ID, Version: 130}, int64(130)
	for more := true; more; more = req.GetPageToken() != "" {
		listed := apptest.Must(support.ListJournalRows(t.Context(), req))(t)
		for _, row := range listed.GetRows() {
			if row.GetVersion() != want || !row.GetViewable() {
				t.Fatalf("got %v, want version %d", row, want)
			}
			want--
		}
		req.PageToken = listed.GetNextPageToken()
	}
	if want != 0 {
		t.Errorf("the list stopped short of version %d", want)
	}
}

func TestReplayOutlivesTheOtherCharacter(t *testing.T) {
	t.Parallel()
	app := newDell(t)
	gone, rival, victim := join(t, app, "Quillon"), join(t, app, "Rival"), join(t, app, "Victim")
	app.Clock.Advance(24 * time.Hour)
	apptest.Must(rival.ambush("Quillon", ""))(t)
	apptest.Must(rival.post("Quillon", "no hard feelings"))(t)
	// A release that each must catch up with gives the victim a row, whoever wins.
	calm := pack.Address{Collection: "mods", Key: "calm"}
	edit := pack.Edit{Address: calm, Next: pack.NewDocument(calm, []byte(`{"id":"calm","name":"Calm","enabled":true}`))}
	apptest.Must(app.Store.Import(t.Context(), pack.ReadDir("../internal/rules/overworld/testdata/dell").Apply([]pack.Edit{edit}), store.ImportOverwrite))(t)
	apptest.Refused(rival.post("Quillon", " "))(t, "INVALID_REQUEST")
	apptest.Must(gone.ambush("Victim", ""))(t)
	wantStretches(t, app, rival.id, "1-4 verified")
	wantStretches(t, app, victim.id, "1-2 verified")

	apptest.Must(gone.Character.DeleteCharacter(t.Context(), &pb.DeleteCharacterRequest{CharacterId: gone.id}))(t)
	wantStretches(t, app, rival.id, "1 verified, 2-3 verified_anonymously, 4 erased")
	wantStretches(t, app, victim.id, "1 verified, 2 verified_anonymously")
	if found := traces(t, database(t, app), "Quillon"); len(found) > 0 {
		t.Errorf("the name is still in %v", found)
	}
}

func TestOnlySupportReadsThePastAndNobodyChangesIt(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	hero, support := app.Hero(t).Walk("harvest-lane"), app.Staff(t, pb.Role_ROLE_SUPPORT)
	hero.Engage("rat-nest")
	then := apptest.Must(hero.Combat.PlayRound(t.Context(), hero.Attack(1, "")))(t).GetCharacter()
	hero.Finish()
	app.Clock.Advance(time.Hour)
	at := func(c *apptest.Client, version any) *apptest.Client {
		return apptest.Dial(app.URL, c.Token, "Waystone-Replay-Version", fmt.Sprint(version))
	}
	get, past := &pb.GetCharacterRequest{CharacterId: hero.ID}, at(support, then.GetVersion())
	if got := apptest.Must(past.Character.GetCharacter(t.Context(), get))(t).GetCharacter(); !proto.Equal(got, then) {
		t.Errorf("support sees %v\nbut the player saw %v", got, then)
	}
	if got := apptest.Must(past.Character.ListEvents(t.Context(), &pb.ListEventsRequest{CharacterId: hero.ID}))(t).GetEvents()[0]; got.GetVersion() != then.GetVersion() {
		t.Errorf("the newest event is %v", got)
	}
	apptest.Refused(past.Combat.PlayRound(t.Context(), hero.Attack(2, "")))(t, "NOT_ALLOWED")
	apptest.Refused(support.Character.GetCharacter(t.Context(), get))(t, "NOT_ALLOWED")
	apptest.Refused(at(hero.Client, 1).Character.GetCharacter(t.Context(), get))(t, "NOT_ALLOWED")
	apptest.Refused(at(app.Staff(t, pb.Role_ROLE_PUBLISHER), 1).Character.GetCharacter(t.Context(), get))(t, "NOT_ALLOWED")
	apptest.Refused(at(support, "soon").Character.GetCharacter(t.Context(), get))(t, "INVALID_REQUEST")
	apptest.Refused(at(support, 999).Character.GetCharacter(t.Context(), get))(t, "NOT_REPLAYABLE")
}
