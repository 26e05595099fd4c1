package backup

import (
	"context"
	"io/fs"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/pressly/goose/v3"

	"github.com/waystone-games/waystone/ent/migrations"
	"github.com/waystone-games/waystone/internal/store"
)

// schema is replaced by a test that needs a later one.
var schema fs.FS = migrations.Files

func latestVersion() (latest int64) {
	names, _ := fs.Glob(schema, "*.sql") // The pattern is sound.
	for _, name := range names {
		version, _ := goose.NumericComponent(name) // No server would start with a file that has none.
		latest = max(latest, version)
	}
	return latest
}

// settingsSQL fixes how values are written, and lifts the limits on time that a host may have set.
const settingsSQL = `SELECT set_config(name, value, true) FROM pg_settings JOIN (VALUES
	('client_encoding', 'UTF8'), ('DateStyle', 'ISO'), ('TimeZone', 'UTC'), ('IntervalStyle', 'postgres'), ('extra_float_digits', '3'),
	('bytea_output', 'hex'), ('row_security', 'off'), ('statement_timeout', '0'), ('idle_in_transaction_session_timeout', '0')
) AS wanted (name, value) USING (name)`

// tablesSQL leaves out those of extensions.
const tablesSQL = `SELECT c.relname::text,
	ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum)
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE n.nspname = current_schema() AND c.relkind IN ('r', 'p') AND NOT c.relispartition AND c.relname <> $1
	AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
ORDER BY 1`

type querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

func tablesOf(ctx context.Context, db querier) ([]section, error) {
	found, _ := db.Query(ctx, tablesSQL, store.VersionTable) // The rows have the error.
	return pgx.CollectRows(found, func(row pgx.CollectableRow) (s section, err error) {
		err = row.Scan(&s.Table, &s.Columns)
		return s, err
	})
}

// versionOf returns 0 for a database that was never migrated.
func versionOf(ctx context.Context, db querier) (version int64, err error) {
	var migrated bool
	if err := db.QueryRow(ctx, "SELECT to_regclass($1) IS NOT NULL", store.VersionTable).Scan(&migrated); err != nil || !migrated {
		return 0, err
	}
	err = db.QueryRow(ctx, "SELECT coalesce(max(version_id), 0) FROM "+store.VersionTable).Scan(&version)
	return version, err
}

func quoted(names ...string) string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = pgx.Identifier{name}.Sanitize()
	}
	return strings.Join(all, ", ")
}

func namesOf(tables []section) (names []string) {
	for _, t := range tables {
		names = append(names, t.Table)
	}
	return names
}
