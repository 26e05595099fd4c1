package services_test

import (
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/store"
)

type journalRow struct {
	Action              string
	Request, Checkpoint []byte
	Refused             bool
	Time                time.Time
	Seed                int64
	Hash, Mods          string
}

// replay plays a journal from its first row, and checks that it ends in the stored character.
func replay(t *testing.T, app *apptest.App, db *pgx.Conn) (rows int) {
	t.Helper()
	journal := apptest.Must(pgx.CollectRows(apptest.Must(db.Query(t.Context(),
		`SELECT action, request, checkpoint, reply IS NULL, time, seed, hash, mods FROM journal JOIN releases r ON r.id = release_id ORDER BY version`))(t),
		pgx.RowToStructByPos[journalRow]))(t)
	decode := func(encoded []byte, into proto.Message) {
		if err := proto.Unmarshal(encoded, into); err != nil {
			t.Fatal(err)
		}
	}
	compiled := map[[2]string]*engine.Content{}
	contentOf := func(row journalRow) *engine.Content {
		if key := [2]string{row.Hash, row.Mods}; compiled[key] == nil {
			release := apptest.Must(app.Store.Release(t.Context(), "emberfall", row.Hash))(t)
			compiled[key] = rules.Compile(pack.Decode(release.Source, strings.Split(row.Mods, ",")...))
		}
		return compiled[[2]string{row.Hash, row.Mods}]
	}
	var state, stored statev1.Character
	decode(journal[0].Checkpoint, &state)
	for i, row := range journal[1:] {
		turn := engine.Turn{State: &state, Content: contentOf(journal[i]), Now: row.Time, Seed: uint64(row.Seed)}
		if turn.Settle(); contentOf(row) != turn.Content {
			turn.Adopt(contentOf(row))
		}
		if row.Action != "" {
			action := apptest.Must(protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName(row.Action)))(t).New().Interface()
			decode(row.Request, action)
			if err := turn.Step(action); (err != nil) != row.Refused {
				t.Fatalf("row %d: %v", i+1, err)
			}
		}
	}
	if decode(query[[]byte](t, db, "SELECT state FROM characters"), &stored); !proto.Equal(&state, &stored) {
		t.Errorf("the journal replays to %v\nbut the row holds %v", &state, &stored)
	}
	return len(journal)
}

func TestTheJournalReplaysBeforeAndAfterPruning(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	db := database(t, app)
	hero := app.Hero(t).Walk("harvest-lane")
	play := func(fights int) {
		for range fights {
			hero.Engage("rat-nest")
			hero.Finish()
			app.Clock.Advance(7 * time.Second)
			apptest.Refused(hero.Character.ClaimLoot(t.Context(), &pb.ClaimLootRequest{CharacterId: hero.ID, RequestId: "-"}))(t, "NO_LOOT_WAITING")
		}
	}
	play(5)
	apptest.Must(app.Store.Import(t.Context(), emberfall(t, monsters+".json", `"hp": 12`, `"hp": 9`), store.ImportMerge))(t)
	play(5)
	app.Clock.Advance(3 * 24 * time.Hour)
	old := replay(t, app, db)
	play(1)
	all := replay(t, app, db)

	if err := app.Store.Prune(t.Context(), time.Hour); err != nil {
		t.Fatal(err)
	}
	if kept := replay(t, app, db); old <= 64 || kept != all-old/64*64 {
		t.Errorf("of %d rows, %d of them old, pruning kept %d", all, old, kept)
	}
}
