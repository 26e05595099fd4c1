package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/waystone-games/waystone/internal/store"
)

// ErrNotEmpty is for a database that cannot take a restore.
var ErrNotEmpty = errors.New("the database is not empty")

// Restore fills an empty database with the archive, and migrates it. It needs only the right to
// create tables. The rows are one transaction: a failure leaves empty tables, which count as empty.
func (a *Archive) Restore(ctx context.Context, url string) (Summary, error) {
	pool, err := store.Dial(ctx, url)
	if err != nil {
		return a.summary, err
	}
	defer pool.Close()
	migrator := stdlib.OpenDBFromPool(pool)
	defer func() { _ = migrator.Close() }() // Its connections are the pool's.

	if err := a.checkEmpty(ctx, pool); err != nil {
		return a.summary, err
	}
	if err := store.Migrate(ctx, migrator, schema, a.summary.SchemaVersion); err != nil {
		return a.summary, err
	}
	if err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error { return a.load(ctx, tx) }); err != nil {
		return a.summary, err
	}
	if err := store.Migrate(ctx, migrator, schema, a.latest); err != nil {
		return a.summary, fmt.Errorf("the backup is restored, and a server will try to migrate it again: %w", err)
	}
	return a.summary, nil
}

func (a *Archive) checkEmpty(ctx context.Context, db querier) error {
	tables, err := tablesOf(ctx, db)
	if err != nil {
		return err
	}
	for _, t := range tables {
		var used bool
		if err := db.QueryRow(ctx, "SELECT EXISTS (SELECT FROM "+quoted(t.Table)+")").Scan(&used); err != nil {
			return err
		}
		if used {
			return fmt.Errorf("%w: its table %s has rows", ErrNotEmpty, t.Table)
		}
	}
	version, err := versionOf(ctx, db)
	if version > a.summary.SchemaVersion {
		return fmt.Errorf("%w: its tables are newer than the backup's", ErrNotEmpty)
	}
	return err
}

// foreignKeysSQL gives the statements that drop them all and make them again. Tables can then be
// loaded in any order, and each key is checked in one pass.
const foreignKeysSQL = `SELECT
	coalesce(string_agg(format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname), ';'), ''),
	coalesce(string_agg(format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(c.oid)), ';' ORDER BY c.oid), '')
FROM pg_constraint c JOIN pg_namespace n ON n.oid = connamespace WHERE n.nspname = current_schema() AND contype = 'f' AND conparentid = 0`

const setSequencesSQL = `SELECT setval(to_regclass(quote_ident(key)), value::bigint) FROM json_each_text($1)`

func (a *Archive) load(ctx context.Context, tx pgx.Tx) error {
	tables, err := tablesOf(ctx, tx)
	if err != nil {
		return err
	}
	names := namesOf(tables)
	if _, err := tx.Exec(ctx, settingsSQL+"; LOCK TABLE "+quoted(names...)); err != nil {
		return err
	}
	if err := a.checkEmpty(ctx, tx); err != nil { // A server may have started meanwhile.
		return err
	}
	var dropKeys, addKeys string
	if err := tx.QueryRow(ctx, foreignKeysSQL).Scan(&dropKeys, &addKeys); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, dropKeys); err != nil {
		return err
	}
	trailer, err := a.walk(func(t section, rows io.Reader) error {
		if !slices.Contains(names, t.Table) {
			a.summary.Skipped = append(a.summary.Skipped, t.Table)
			return nil
		}
		if _, err := tx.Conn().PgConn().CopyFrom(ctx, rows, fmt.Sprintf("COPY %s (%s) FROM STDIN", quoted(t.Table), quoted(t.Columns...))); err != nil {
			return fmt.Errorf("cannot restore %s: %w", t.Table, err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, setSequencesSQL, trailer.Sequences); err != nil {
		return err
	}
	_, err = tx.Exec(ctx, "ANALYZE "+quoted(names...)+";"+addKeys)
	return err
}
