package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"
)

// planSQL fixes the plan of a busy statement for one transaction. Left alone, Postgres plans every batch
// anew, or keeps a plan that scans tables which were small when the server started.
const planSQL = `SELECT
	set_config('plan_cache_mode', 'force_generic_plan', true), set_config('enable_seqscan', 'off', true),
	set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true), set_config('jit', 'off', true)`

// writeBatch reports which changes are durable. After an error, they may or may not have been written.
// It takes no two changes to one character.
func (s *Store) writeBatch(changes []*change) ([]bool, error) {
	ctx, cancel := context.WithTimeout(context.Background(), answerTimeout)
	defer cancel()
	var stamps []int64
	args, release := writeArgs(changes)
	defer release()

	// The statements of a pgx.Batch are one transaction, and one round trip.
	var statements pgx.Batch
	statements.Queue(planSQL)
	statements.Queue(writeSQL, args...).Query(func(rows pgx.Rows) error {
		var err error
		stamps, err = pgx.CollectRows(rows, pgx.RowTo[int64])
		return err
	})
	err := s.pool.SendBatch(ctx, &statements).Close()
	if err != nil {
		s.options.Log.Warn("a shared commit failed; its actions are tried one by one", "actions", len(changes), "error", err)
	}
	return column(changes, func(c *change) bool { return slices.Contains(stamps, c.next.Stamp) }), err
}
