package store

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/waystone-games/waystone/internal/postgres/pgtest"
)

// When nearly everyone is tied, the primary key looks to Postgres like a quick way to put a tie in order.
func TestABoardOfTiesIsReadByItsOwnIndex(t *testing.T) {
	t.Parallel()
	s, err := Open(t.Context(), Options{URL: pgtest.Empty(t)})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	tx, err := s.pool.Begin(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = tx.Rollback(t.Context()) }()
	world := uuid.UUID{1}
	if _, err := tx.Exec(t.Context(), fmt.Sprintf(`
		SET LOCAL session_replication_role = replica;
		INSERT INTO characters (id, name, name_key, create_time, state, version, stamp, epoch, level, xp, renown, account_id, world_id, release_id)
		SELECT lpad(to_hex(n), 32, '0')::uuid, n, n, now(), repeat('x', 1000)::bytea, 1, 1, 1, 0, 0, 7, '%[1]s', '%[1]s', '%[1]s' FROM generate_series(1, 5000) AS n;
		ANALYZE characters; %s; PREPARE below AS %s; PREPARE above AS %s`, world, planSQL, belowSQL, aboveSQL)); err != nil {
		t.Fatal(err)
	}
	for _, query := range []string{"below", "above"} {
		for _, renown := range []int{1, 7, math.MaxInt32} {
			rows, _ := tx.Query(t.Context(), fmt.Sprintf("EXPLAIN ANALYZE EXECUTE %s('%s', %d, '%s', 10)", query, world, renown, uuid.UUID{14: 9}))
			lines, err := pgx.CollectRows(rows, pgx.RowTo[string])
			if plan := strings.Join(lines, "\n"); err != nil || strings.Contains(plan, "Rows Removed") || strings.Contains(plan, "Bitmap") || strings.Count(plan, "character_world_id_renown_id") != 2 {
				t.Errorf("%s renown %d: %v\n%s", query, renown, err, plan)
			}
		}
	}
}
