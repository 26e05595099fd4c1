package store

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"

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

const largeValues = 4

func (c *change) large() [largeValues][]byte {
	return [...][]byte{c.next.State, c.request, c.reply, c.events}
}

// writeSQL is the only statement that changes a character. It writes the changes whose guards
// hold, whose rows nobody else has locked and whose requests are new, and returns their new
// stamps. Those with events go to the feed by way of one arrival: see [Store.sweep].
const writeSQL = `
WITH batch AS (
	SELECT b.*, guard.world_id
	FROM (
		SELECT unnest($1::uuid[]) AS character_id, unnest($2::bigint[]) AS old_stamp, unnest($3::bool[]) AS needs_live,
			unnest($4::bigint[]) AS version, unnest($5::bigint[]) AS stamp, unnest($6::uuid[]) AS release_id, unnest($7::bigint[]) AS epoch,
			unnest($8::uuid[]) AS id, unnest($9::text[]) AS request_id, unnest($10::text[]) AS action, unnest($11::timestamptz[]) AS time,
			unnest($12::bigint[]) AS seed, unnest($13::bytea[]) AS counterpart, unnest($14::bool[]) AS checkpoint,
			unnest($15::int[]) AS level, unnest($16::int[]) AS xp, unnest($17::int[]) AS renown, unnest($18::text[]) AS mods,
			unnest($19::text[]) AS languages, unnest($20::text[]) AS switches, unnest($21::bigint[]) AS controls_stamp,
			unnest($22::int[]) AS state_at, unnest($23::int[]) AS state_size, unnest($24::int[]) AS request_at, unnest($25::int[]) AS request_size,
			unnest($26::int[]) AS reply_at, unnest($27::int[]) AS reply_size, unnest($28::int[]) AS events_at, unnest($29::int[]) AS events_size
	) AS b, LATERAL (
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
	SET state = substr($31::bytea, state_at, state_size), version = b.version, stamp = b.stamp, release_id = b.release_id, epoch = b.epoch, mods = b.mods,
		level = b.level, xp = b.xp, renown = b.renown
	FROM batch b
	WHERE c.id = b.character_id
), journaled AS (
	INSERT INTO journal (id, character_id, version, request_id, action, request, reply, events, time, release_id, epoch, mods, seed, languages, switches, counterpart, rules_version, checkpoint)
	SELECT id, character_id, version, request_id, action,
		substr($31, request_at, request_size), substr($31, reply_at, reply_size), substr($31, events_at, events_size),
		time, release_id, epoch, mods, seed, languages, switches, counterpart, $30::int,
		CASE WHEN checkpoint THEN substr($31, state_at, state_size) END
	FROM batch
), arrived AS (
	INSERT INTO arrivals (world_id, time, entries)
	SELECT world_id, min(time), string_agg(uuid_send(id), '') FROM batch WHERE events_size IS NOT NULL GROUP BY world_id
)
SELECT stamp FROM batch`

// bulks holds the buffers of [writeArgs].
var bulks = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// writeArgs returns the arguments of writeSQL, which last until release is called.
//
// The large values go end to end in the last one. As arrays, the driver would copy them over and over
// as its buffers grow, and that would be half of a server's garbage.
func writeArgs(batch []*change) (args []any, release func()) {
	args = []any{
		uuids(batch, func(c *change) uuid.UUID { return c.next.ID }),
		column(batch, func(c *change) int64 { return c.oldStamp }),
		column(batch, func(c *change) bool { return c.needsLive }),
		column(batch, func(c *change) int64 { return c.next.Version }),
		column(batch, func(c *change) int64 { return c.next.Stamp }),
		uuids(batch, func(c *change) uuid.UUID { return c.next.ReleaseID }),
		column(batch, func(c *change) int64 { return c.next.Epoch }),
		uuids(batch, func(c *change) uuid.UUID { return requestKey(c.next.ID, c.requestID) }),
		column(batch, func(c *change) string { return c.requestID }),
		column(batch, func(c *change) string { return c.action }),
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
	}
	bulk := bulks.Get().(*bytes.Buffer)
	bulk.Reset()
	for part := range largeValues {
		places, sizes := make([]int32, len(batch)), make(pgtype.FlatArray[pgtype.Int4], len(batch))
		for i, c := range batch {
			value := c.large()[part]
			places[i], sizes[i] = int32(bulk.Len())+1, pgtype.Int4{Int32: int32(len(value)), Valid: value != nil}
			bulk.Write(value)
		}
		args = append(args, places, sizes)
	}
	bulk.WriteByte(0) // No bytes at all would be null.
	return append(args, rules.Version, bulk.Bytes()), func() { bulks.Put(bulk) }
}

// column returns one value of each row.
func column[R, T any](rows []R, value func(R) T) []T {
	values := make([]T, len(rows))
	for i, row := range rows {
		values[i] = value(row)
	}
	return values
}

// uuids is like [column], in the form that the driver encodes without reflection.
func uuids[R any](rows []R, value func(R) uuid.UUID) pgtype.FlatArray[pgtype.UUID] {
	return column(rows, func(row R) pgtype.UUID { return pgtype.UUID{Bytes: value(row), Valid: true} })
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
	args, release := writeArgs(changes)
	defer release()
	result, err := tx.db.ExecContext(ctx, writeSQL, args...)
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
