package backup_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/jackc/pgx/v5"
	"github.com/klauspost/compress/zstd"

	"github.com/waystone-games/waystone/ent/migrations"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/backup"
	"github.com/waystone-games/waystone/internal/postgres/pgtest"
)

func TestMain(m *testing.M) { apptest.Main(m) }

func write(t *testing.T, url string) []byte {
	t.Helper()
	var archive bytes.Buffer
	apptest.Must(backup.Write(t.Context(), url, &archive, "v9"))(t)
	return archive.Bytes()
}

func restore(ctx context.Context, archive []byte, url string) (backup.Summary, error) {
	opened, err := backup.Open(bytes.NewReader(archive))
	if err != nil {
		return backup.Summary{}, err
	}
	return opened.Restore(ctx, url)
}

// query returns the first value of the last statement, if it has one.
func query(t *testing.T, url, sql string) string {
	t.Helper()
	db := apptest.Must(pgx.Connect(t.Context(), url))(t)
	defer func() { _ = db.Close(t.Context()) }()
	results := apptest.Must(db.PgConn().Exec(t.Context(), sql).ReadAll())(t)
	if rows := results[len(results)-1].Rows; len(rows) > 0 {
		return string(rows[0][0])
	}
	return ""
}

// fingerprintSQL covers every row, sequence, constraint and index, by other means than a backup's.
const fingerprintSQL = `SET TimeZone = 'UTC'; SELECT string_agg(line, E'\n' ORDER BY line) FROM (
	SELECT tablename || md5(query_to_xml(format('SELECT t::text FROM %I t ORDER BY 1', tablename), true, true, '')::text)
		FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'waystone_migrations'
	UNION ALL SELECT concat(sequencename, last_value) FROM pg_sequences
	UNION ALL SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace
	UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public') AS lines (line)`

// managed returns an empty database of a user who is no superuser, and has odd settings.
func managed(t *testing.T) string {
	url := pgtest.Empty(t)
	user := query(t, url, "SELECT current_database()") + "_user"
	query(t, url, strings.ReplaceAll(`CREATE ROLE who LOGIN; GRANT CREATE ON SCHEMA public TO who;
		ALTER ROLE who SET TimeZone = 'Asia/Kathmandu'`, "who", pgx.Identifier{user}.Sanitize()))
	url += "&user=" + user
	if query(t, url, "SHOW is_superuser") != "off" {
		t.Fatal("the user is a superuser")
	}
	return url
}

func TestARestoreIsExactAndNeedsNoSuperuser(t *testing.T) {
	t.Parallel()
	from, to := apptest.Database(t), managed(t)
	query(t, from, `INSERT INTO audit_entries (id, time, actor, action, subject, detail)
		VALUES (gen_random_uuid(), now(), E'\\.', E'a\n\\.\nb\t\\N', 'żółw 🐢', repeat('long ', 500000));
		INSERT INTO arrivals (world_id, time, entries) VALUES (gen_random_uuid(), now(), '\x00ff')`)
	want := query(t, from, fingerprintSQL)
	query(t, from, "CREATE TABLE not_ours AS SELECT 1 AS n")
	summary := apptest.Must(restore(t.Context(), write(t, from), to))(t)
	if got := query(t, to, fingerprintSQL); got != want || strings.Join(summary.Skipped, " ") != "not_ours" {
		t.Errorf("got %+v and\n%s\nwant\n%s", summary, got, want)
	}
}

func TestABackupInTheMidstOfPlayIsConsistent(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	heroes := []*apptest.Hero{app.Hero(t), app.Hero(t), app.Hero(t), app.Hero(t)}
	reader := app.Key(t, pb.Scope_SCOPE_FEED)
	fidget := func(ctx context.Context, h *apptest.Hero) {
		_, _ = h.Character.UnequipItem(ctx, &pb.UnequipItemRequest{CharacterId: h.ID, ItemId: "notched-sword"})
		_, _ = h.Character.EquipItem(ctx, &pb.EquipItemRequest{CharacterId: h.ID, ItemId: "notched-sword"})
	}
	fidget(t.Context(), heroes[0])
	cursor := apptest.Must(reader.Feed.ReadFeed(t.Context(), &pb.ReadFeedRequest{PackId: "emberfall"}))(t).GetCursor()
	ctx, stop := context.WithCancel(t.Context())
	var playing sync.WaitGroup
	for _, h := range heroes {
		playing.Go(func() {
			for ctx.Err() == nil {
				fidget(ctx, h)
			}
		})
	}
	archive := write(t, app.DatabaseURL)
	stop()
	playing.Wait()

	url := pgtest.Empty(t)
	apptest.Must(restore(t.Context(), archive, url))(t)
	restored := apptest.New(t, func(a *apptest.App) { a.DatabaseURL = url })
	for _, h := range heroes {
		before := h.On(restored).Get().GetVersion()
		fidget(t.Context(), h.On(restored))
		verdict := apptest.Must(restored.Store.VerifyJournal(t.Context(), h.ID, 0))(t)
		if !verdict.StateConfirmed || h.On(restored).Get().GetVersion() == before {
			t.Errorf("from version %d, replay gave %+v", before, verdict)
		}
	}
	if read := apptest.Must(apptest.Dial(restored.URL, reader.Token).Feed.ReadFeed(t.Context(), &pb.ReadFeedRequest{PackId: "emberfall", Cursor: cursor}))(t); len(read.GetEvents()) == 0 {
		t.Error("the feed does not go on from its cursor")
	}
}

// edited returns an archive with a sound checksum, and one replacement made in its text.
func edited(t *testing.T, archive []byte, from, to string) []byte {
	text := apptest.Must(io.ReadAll(apptest.Must(zstd.NewReader(bytes.NewReader(archive), zstd.WithDecoderConcurrency(1)))(t)))(t)
	return apptest.Must(zstd.NewWriter(nil))(t).EncodeAll(bytes.Replace(text, []byte(from), []byte(to), 1), nil)
}

func TestABadArchiveLeavesTheDatabaseReadyForAGoodOne(t *testing.T) {
	t.Parallel()
	from, to := apptest.Database(t), pgtest.Empty(t)
	good := write(t, from)
	flipped := func(i int) []byte {
		bad := bytes.Clone(good)
		bad[i] ^= 1
		return bad
	}
	for name, tc := range map[string]struct {
		archive []byte
		want    string
	}{
		"empty":          {nil, "not a Waystone backup"},
		"SQL":            {[]byte("CREATE TABLE packs ();\n"), "not a Waystone backup"},
		"a stub":         {good[:100], "cut short"},
		"half":           {good[:len(good)/2], "cut short"},
		"a byte short":   {good[:len(good)-1], "cut short"},
		"a wrong bit":    {flipped(len(good) / 2), ""},
		"a wrong sum":    {flipped(len(good) - 1), "damaged"},
		"two in one":     {append(bytes.Clone(good), good...), "follows its end"},
		"a newer format": {edited(t, good, `"formatVersion":1`, `"formatVersion":2`), "newer Waystone (v9)"},
		"newer tables":   {edited(t, good, `"schemaVersion":`, `"schemaVersion":9999`), "newer Waystone (v9)"},
		"a broken key":   {edited(t, good, "\nemberfall\t", "\nelsewhere\t"), "foreign key"},
	} {
		if _, err := restore(t.Context(), tc.archive, to); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want %q", name, err, tc.want)
		}
	}
	apptest.Must(restore(t.Context(), good, to))(t)
	_, err := restore(t.Context(), good, to)
	if !errors.Is(err, backup.ErrNotEmpty) || query(t, to, fingerprintSQL) != query(t, from, fingerprintSQL) {
		t.Errorf("a second restore gave %v, or the first was not exact", err)
	}
}

func TestABackupBehindARewriteFailsRatherThanMissRows(t *testing.T) {
	t.Parallel()
	url := apptest.Database(t)
	migration := apptest.Must(pgx.Connect(t.Context(), url))(t)
	defer func() { _ = migration.Close(t.Context()) }()
	apptest.Must(migration.Exec(t.Context(), "BEGIN; ALTER TABLE packs ADD COLUMN luck float DEFAULT random()"))(t)
	done := make(chan error)
	go func() {
		_, err := backup.Write(t.Context(), url, io.Discard, "v9")
		done <- err
	}()
	apptest.Eventually(t, func() bool {
		return query(t, url, "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'") == "1"
	})
	apptest.Must(migration.Exec(t.Context(), "COMMIT"))(t)
	if err := <-done; err == nil || !strings.Contains(err.Error(), "try again") {
		t.Errorf("got %v", err)
	}
	write(t, url)
}

func TestALaterBuildMigratesAnArchiveAndBacksUpItsNewTables(t *testing.T) {
	old := write(t, apptest.Database(t))
	later := fstest.MapFS{"9000_later.sql": {Data: []byte(`-- +goose Up
		ALTER TABLE packs RENAME imported TO source;
		CREATE TABLE badges (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, pack_id varchar REFERENCES packs, twice bigint GENERATED ALWAYS AS (id * 2) STORED);
		INSERT INTO badges (pack_id) SELECT id FROM packs;`)}}
	for _, name := range apptest.Must(fs.Glob(migrations.Files, "*.sql"))(t) {
		later[name] = &fstest.MapFile{Data: apptest.Must(fs.ReadFile(migrations.Files, name))(t)}
	}
	backup.UseSchema(t, later)
	first, second := pgtest.Empty(t), pgtest.Empty(t)
	apptest.Must(restore(t.Context(), old, first))(t)
	apptest.Must(restore(t.Context(), write(t, first), second))(t)
	if query(t, second, "SELECT count(*) FROM badges") == "0" || query(t, second, fingerprintSQL) != query(t, first, fingerprintSQL) {
		t.Error("the new table was not filled, or not copied")
	}
}
