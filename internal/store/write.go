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
	turn *Turn
	// These guard the write: the row must be the one that was played on, its release must still be
	// the live one if needsLive is set, and its world's controls must have that stamp if there is one.
	oldStamp      int64
	needsLive     bool
	controlsStamp *int64

	requestID, action      string
	request, reply, events []byte
	time                   time.Time
	seed                   uint64
	languages              string
	switches               switchList
	counterpart            []byte
	checkpoint             bool
}

// writeSQL is the only statement that changes a character. It writes the changes whose guards
// hold, whose rows nobody else has locked and whose requests are new, and returns their places
// in the batch, counted from 1. Those with events go to the feed by way of one arrival: see [Store.sweep].
const writeSQL = `
WITH batch AS (
	SELECT b.*, guard.world_id
	FROM unnest(
		$1::uuid[], $2::bigint[], $3::bool[], $4::bytea[], $5::bigint[], $6::bigint[], $7::uuid[], $8::bigint[],
		$9::uuid[], $10::text[], $11::text[], $12::bytea[], $13::bytea[], $14::bytea[], $15::timestamptz[], $16::bigint[],
		$17::bytea[], $18::bool[], $19::int[], $20::int[], $21::int[], $22::text[], $23::text[], $24::text[], $25::bigint[]
	) WITH ORDINALITY AS b (
		character_id, old_stamp, needs_live, state, version, stamp, release_id, epoch,
		id, request_id, action, request, reply, events, time, seed,
		counterpart, checkpoint, level, xp, renown, mods, languages, switches, controls_stamp, place
	), LATERAL (
		SELECT world_id FROM characters c
		WHERE c.id = b.character_id AND c.stamp = b.old_stamp
			AND (
				SELECT (NOT b.needs_live OR b.epoch = w.epoch) AND (b.controls_stamp = w.controls_stamp) IS NOT FALSE
				FROM worlds w WHERE w.id = c.world_id
			)
			AND NOT EXISTS (SELECT FROM journal WHERE id = b.id)
		FOR NO KEY UPDATE SKIP LOCKED
	) AS guard
), updated AS (
	UPDATE characters c
	SET state = b.state, version = b.version, stamp = b.stamp, release_id = b.release_id, epoch = b.epoch, mods = b.mods,
		level = b.level, xp = b.xp, renown = b.renown
	FROM batch b
	WHERE c.id = b.character_id
), journaled AS (
	INSERT INTO journal (id, character_id, version, request_id, action, request, reply, events, time, release_id, epoch, mods, seed, languages, switches, counterpart, rules_version, checkpoint)
	SELECT id, character_id, version, request_id, action, request, reply, events, time, release_id, epoch, mods, seed, languages, switches, counterpart, $26::int,
		CASE WHEN checkpoint THEN state END
	FROM batch
), arrived AS (
	INSERT INTO arrivals (world_id, time, entries)
	SELECT world_id, min(time), string_agg(uuid_send(id), '') FROM batch WHERE events IS NOT NULL GROUP BY world_id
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
		column(batch, func(c *change) []byte { return c.counterpart }),
		column(batch, func(c *change) bool { return c.checkpoint }),
		column(batch, func(c *change) int32 { return c.next.Level }),
		column(batch, func(c *change) int32 { return c.next.Xp }),
		column(batch, func(c *change) int32 { return c.next.Renown }),
		column(batch, func(c *change) string { return c.next.Mods }),
		column(batch, func(c *change) string { return c.languages }),
		column(batch, func(c *change) string { return string(c.switches) }),
		column(batch, func(c *change) *int64 { return c.controlsStamp }),
		rules.Version,
	}
}

// column returns one value of each row.
func column[R, T any](rows []R, value func(R) T) []T {
	values := make([]T, len(rows))
	for i, row := range rows {
		values[i] = value(row)
	}
	return values
}

// write saves the turn of a character that the transaction has locked, with its notices. The
// other turn may be nil.
func (tx *Tx) write(ctx context.Context, t *Turn, c *change, other *Turn) error {
	if err := tx.writeAll(ctx, c); err != nil {
		return err
	}
	return tx.announce(ctx, t, other)
}

// writeAll saves the changes of characters that the transaction has locked.
func (tx *Tx) writeAll(ctx context.Context, changes ...*change) error {
	result, err := tx.db.ExecContext(ctx, writeSQL, writeArgs(changes)...)
	if err != nil {
		return err
	}
	if written, err := result.RowsAffected(); written != int64(len(changes)) {
		return errors.Join(errors.New("a locked character failed its guard"), err)
	}
	for _, c := range changes {
		tx.hints = append(tx.hints, c.next.ID)
	}
	tx.written = append(tx.written, changes...)
	return nil
}
