package store

import (
	"context"
	"errors"
	"time"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/internal/rules"
)

// checkpointEvery is how many journal rows a replay must play at most.
const checkpointEvery = 64

// A change is a character's next row and its journal row.
type change struct {
	next *ent.Character
	// oldStamp and needsLive guard the write: the row must be the one that was played on, and
	// if needsLive is set, its release must still be the live one.
	oldStamp  int64
	needsLive bool

	requestID, action      string
	request, reply, events []byte
	time                   time.Time
	seed                   uint64
}

// writeSQL is the only statement that changes a character. It writes the changes whose guards
// hold, whose rows nobody else has locked and whose requests are new, and returns their places
// in the batch, counted from 1.
const writeSQL = `
WITH batch AS (
	SELECT b.*
	FROM unnest(
		$1::uuid[], $2::bigint[], $3::bool[], $4::bytea[], $5::bigint[], $6::bigint[], $7::uuid[], $8::bigint[],
		$9::uuid[], $10::text[], $11::text[], $12::bytea[], $13::bytea[], $14::bytea[], $15::timestamptz[], $16::bigint[]
	) WITH ORDINALITY AS b (
		character_id, old_stamp, needs_live, state, version, stamp, release_id, epoch,
		id, request_id, action, request, reply, events, time, seed, place
	), LATERAL (
		SELECT FROM characters c
		WHERE c.id = b.character_id AND c.stamp = b.old_stamp
			AND (NOT b.needs_live OR b.epoch = (SELECT epoch FROM worlds WHERE id = c.world_id))
			AND NOT EXISTS (SELECT FROM journal WHERE id = b.id)
		FOR NO KEY UPDATE SKIP LOCKED
	) AS guard
), updated AS (
	UPDATE characters c
	SET state = b.state, version = b.version, stamp = b.stamp, release_id = b.release_id, epoch = b.epoch
	FROM batch b
	WHERE c.id = b.character_id
), journaled AS (
	INSERT INTO journal (id, character_id, version, request_id, action, request, reply, events, time, release_id, epoch, seed, rules_version, checkpoint)
	SELECT id, character_id, version, request_id, action, request, reply, events, time, release_id, epoch, seed, $17::int,
		CASE WHEN version % $18::bigint = 1 THEN state END
	FROM batch
)
SELECT place FROM batch`

func writeArgs(batch []*change) []any {
	return []any{
		column(batch, func(c *change) [16]byte { return c.next.ID }),
		column(batch, func(c *change) int64 { return c.oldStamp }),
		column(batch, func(c *change) bool { return c.needsLive }),
		column(batch, func(c *change) []byte { return c.next.State }),
		column(batch, func(c *change) int64 { return c.next.Version }),
		column(batch, func(c *change) int64 { return c.next.Stamp }),
		column(batch, func(c *change) [16]byte { return c.next.ReleaseID }),
		column(batch, func(c *change) int64 { return c.next.Epoch }),
		column(batch, func(c *change) [16]byte { return requestKey(c.next.ID, c.requestID) }),
		column(batch, func(c *change) string { return c.requestID }),
		column(batch, func(c *change) string { return c.action }),
		column(batch, func(c *change) []byte { return c.request }),
		column(batch, func(c *change) []byte { return c.reply }),
		column(batch, func(c *change) []byte { return c.events }),
		column(batch, func(c *change) time.Time { return c.time }),
		column(batch, func(c *change) int64 { return int64(c.seed) }),
		rules.Version,
		checkpointEvery,
	}
}

func column[T any](batch []*change, value func(*change) T) []T {
	values := make([]T, len(batch))
	for i, c := range batch {
		values[i] = value(c)
	}
	return values
}

// write makes a change to a character that the transaction has locked.
func (tx *Tx) write(ctx context.Context, c *change) error {
	result, err := tx.db.ExecContext(ctx, writeSQL, writeArgs([]*change{c})...)
	if err != nil {
		return err
	}
	if written, err := result.RowsAffected(); err != nil || written == 1 {
		return err
	}
	return errors.New("a locked character failed its guard")
}
