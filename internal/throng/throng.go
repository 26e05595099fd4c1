// Package throng fills a database with players, for tests and benchmarks that need more than they could sign in.
package throng

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// copySQL skips the checks of foreign keys, which would take most of its time.
const copySQL = `
SET LOCAL session_replication_role = replica;
SET LOCAL work_mem = '256MB';
CREATE TEMPORARY TABLE copies ON COMMIT DROP AS SELECT gen_random_uuid() AS id, 'copy ' || n AS name FROM generate_series(1, %[2]d) AS n ORDER BY 1;
INSERT INTO accounts (id, create_time) SELECT id, now() FROM copies;
INSERT INTO identities (id, kind, provider, subject, create_time, account_id) SELECT id, %[3]d, '', id, now(), id FROM copies;
INSERT INTO characters (id, account_id, name, name_key, search_key, %[4]s)
SELECT copies.id, copies.id, copies.name, copies.name, copies.name, %[4]s FROM copies, characters c WHERE c.id = '%[1]s';
INSERT INTO journal (id, character_id, %[5]s)
SELECT gen_random_uuid(), copies.id, %[5]s FROM copies, journal WHERE character_id = '%[1]s'`

// Copy makes n copies of a character and its journal, each with an account of its own. They are called
// "copy 1" and so on. It needs a superuser.
func Copy(ctx context.Context, db *pgx.Conn, characterID string, n int) error {
	character, err := columnsBut(ctx, db, "characters", "id", "account_id", "name", "name_key", "search_key")
	if err != nil {
		return err
	}
	journal, err := columnsBut(ctx, db, "journal", "id", "character_id")
	if err != nil {
		return err
	}
	id := strings.ReplaceAll(characterID, "'", "''")
	if _, err := db.Exec(ctx, fmt.Sprintf(copySQL, id, n, pb.IdentityKind_IDENTITY_KIND_DEVICE, character, journal)); err != nil {
		return err
	}
	_, err = db.Exec(ctx, "VACUUM ANALYZE")
	return err
}

func columnsBut(ctx context.Context, db *pgx.Conn, table string, others ...string) (list string, err error) {
	err = db.QueryRow(ctx, `
		SELECT string_agg(quote_ident(attname), ', ') FROM pg_attribute
		WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped AND attname <> ALL($2::text[])`, table, others).Scan(&list)
	return list, err
}
