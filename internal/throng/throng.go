// Package throng fills a database with players, for tests and benchmarks that need more than they could sign in.
package throng

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// copySQL goes by way of JSON, so that it names only the columns that differ.
const copySQL = `
WITH copies AS MATERIALIZED (
	SELECT gen_random_uuid() AS id, gen_random_uuid() AS account_id, 'copy ' || n AS name FROM generate_series(1, $2::int) AS n
), accounts AS (
	INSERT INTO accounts (id, create_time) SELECT account_id, now() FROM copies
), characters AS (
	INSERT INTO characters
	SELECT copy.* FROM copies, characters c, jsonb_populate_record(c, to_jsonb(copies) || jsonb_build_object('name_key', copies.name, 'search_key', copies.name)) AS copy
	WHERE c.id = $1
)
INSERT INTO journal
SELECT copy.* FROM copies, journal j, jsonb_populate_record(j, jsonb_build_object('id', gen_random_uuid(), 'character_id', copies.id)) AS copy
WHERE j.character_id = $1`

// Copy makes n copies of a character and its journal, each with an account of its own. They are called "copy 1" and so on.
func Copy(ctx context.Context, db *pgx.Conn, characterID string, n int) error {
	if _, err := db.Exec(ctx, copySQL, characterID, n); err != nil {
		return err
	}
	_, err := db.Exec(ctx, "VACUUM ANALYZE")
	return err
}
