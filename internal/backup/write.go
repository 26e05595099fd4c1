package backup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/jackc/pgx/v5"
	"github.com/klauspost/compress/zstd"

	"github.com/waystone-games/waystone/internal/store"
)

// ErrNoGame is for a database that no server has used.
var ErrNoGame = errors.New("the database has no game in it")

// Write copies one snapshot of a database, which servers may be using, and changes nothing in it.
// The archive names the release of Waystone that it is given.
func Write(ctx context.Context, url string, w io.Writer, release string) (s Summary, err error) {
	pool, err := store.Dial(ctx, url)
	if err != nil {
		return s, err
	}
	defer pool.Close()
	s.Header = Header{Format: formatName, FormatVersion: formatVersion, Waystone: release}
	err = pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		tables, err := describe(ctx, tx, &s.Header)
		if err != nil {
			return err
		}
		// After a failure it stays unclosed, so that what was written can never pass for whole.
		packed, err := zstd.NewWriter(w, zstd.WithEncoderCRC(true), zstd.WithEncoderConcurrency(1))
		if err != nil {
			return err
		}
		s.Tables = len(tables)
		if s.Rows, err = dump(ctx, tx, packed, s.Header, tables); err != nil {
			return err
		}
		return packed.Close()
	})
	return s, err
}

func describe(ctx context.Context, tx pgx.Tx, h *Header) (tables []section, err error) {
	if _, err := tx.Exec(ctx, settingsSQL); err != nil {
		return nil, err
	}
	if h.SchemaVersion, err = versionOf(ctx, tx); err != nil {
		return nil, err
	}
	if tables, err = tablesOf(ctx, tx); err != nil {
		return nil, err
	}
	if h.SchemaVersion == 0 {
		return nil, ErrNoGame
	}
	if _, err := tx.Exec(ctx, "LOCK TABLE "+quoted(namesOf(tables)...)+" IN ACCESS SHARE MODE"); err != nil {
		return nil, err
	}
	var rewritten bool
	err = tx.QueryRow(ctx, lockedSQL, namesOf(tables)).Scan(&h.Postgres, &h.CreateTime, &rewritten)
	if h.CreateTime = h.CreateTime.UTC(); rewritten {
		return nil, errors.New("a table was rewritten as the backup began, as by a migration: try again")
	}
	return tables, err
}

// lockedSQL also finds a table that was rewritten between the snapshot and the lock, and so would look empty.
const lockedSQL = `SELECT current_setting('server_version'), now(), EXISTS (
	SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
	WHERE n.nspname = current_schema() AND c.relname = ANY($1) AND c.relfilenode <> pg_relation_filenode(c.oid)
)`

// sequencesSQL may see past the snapshot, which leaves only a gap.
const sequencesSQL = `SELECT coalesce(json_object_agg(sequencename, last_value), '{}') FROM pg_sequences
WHERE schemaname = current_schema() AND last_value IS NOT NULL`

func dump(ctx context.Context, tx pgx.Tx, w io.Writer, h Header, tables []section) (rows int64, err error) {
	lines := json.NewEncoder(w)
	if err := lines.Encode(h); err != nil {
		return 0, err
	}
	var trailer section
	for _, t := range tables {
		if err := lines.Encode(t); err != nil {
			return 0, err
		}
		copied, err := tx.Conn().PgConn().CopyTo(ctx, w, fmt.Sprintf("COPY (SELECT %s FROM %s) TO STDOUT", quoted(t.Columns...), quoted(t.Table)))
		if err != nil {
			return 0, fmt.Errorf("cannot copy %s: %w", t.Table, err)
		}
		trailer.Rows += copied.RowsAffected()
		if _, err := io.WriteString(w, endOfRows); err != nil {
			return 0, err
		}
	}
	if err := tx.QueryRow(ctx, sequencesSQL).Scan(&trailer.Sequences); err != nil {
		return 0, err
	}
	return trailer.Rows, lines.Encode(trailer)
}
