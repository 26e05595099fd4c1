package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/waystone-games/waystone/ent/playtotal"
	"github.com/waystone-games/waystone/ent/pulse"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

const (
	// flushEvery is real time, and so is how much of its counting a server loses if it is killed.
	flushEvery   = 2 * time.Second
	flushTimeout = 5 * time.Second
	totalsLife   = 90 * 24 * time.Hour
)

// A Total is how often something happened, and the coin that it moved.
type Total struct{ Count, Amount int64 }

func (t Total) plus(other Total) Total { return Total{t.Count + other.Count, t.Amount + other.Amount} }

// A tallyKey is a row of play_totals. Its mark has no amount.
type tallyKey struct {
	pack, system string
	hour         int64
	release      int32
	mods         modList
	mark         engine.Mark
}

// A tally adds up play in memory, so that no action waits for a shared row.
type tally struct {
	mu     sync.Mutex
	totals map[tallyKey]Total
	// flushing has a report wait for a flush that is under way.
	flushing sync.Mutex
}

func (t *tally) add(key tallyKey, more Total) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.totals == nil {
		t.totals = map[tallyKey]Total{}
	}
	t.totals[key] = t.totals[key].plus(more)
}

func (t *tally) take() (totals map[tallyKey]Total) {
	t.mu.Lock()
	defer t.mu.Unlock()
	totals, t.totals = t.totals, nil
	return totals
}

// count adds up the fights and the coin of a turn that has just become durable.
func (s *Store) count(t *Turn) {
	if len(t.Events) == 0 || t.State.GetPreview() != nil {
		return
	}
	for _, system := range t.Content.Systems {
		game := t.Content.Measured(system)
		if game == nil || !slices.ContainsFunc(t.Events, func(e *pb.Event) bool { return game.Decides(e) || game.Payment(e) != nil }) {
			continue
		}
		if err := s.tally.observe(t, system, game); err != nil {
			s.options.Log.Error("cannot count a turn", "character", t.ID, "error", err)
		}
	}
}

func (t *tally) observe(turn *Turn, system string, game engine.MeasuredGame) (err error) {
	defer catchUnplayable(&err) // The turn is committed, and its player must have the reply.
	release := turn.edition.Release
	key := tallyKey{pack: release.PackID, system: system, hour: turn.Now.Truncate(time.Hour).Unix(), release: release.Number, mods: turn.edition.mods}
	game.Observe(turn.Turn, func(m engine.Mark) {
		if m.Kind == engine.Beat || m.Kind == engine.Fled || m.Kind == engine.Died || m.Source != (engine.Source{}) {
			key.mark, key.mark.Amount = m, 0
			t.add(key, Total{1, m.Amount})
		}
	})
	return nil
}

func (s *Store) keepFlushing(ctx context.Context) {
	for pause(ctx, flushEvery); ctx.Err() == nil; pause(ctx, flushEvery) {
		s.flush(ctx)
	}
}

// flush saves what this server has counted. It cannot be cancelled, which would leave its outcome unknown.
func (s *Store) flush(ctx context.Context) {
	s.tally.flushing.Lock()
	defer s.tally.flushing.Unlock()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
	defer cancel()
	if err := errors.Join(s.flushTotals(ctx), s.flushPulses(ctx)); err != nil {
		s.options.Log.Warn("cannot save the totals of play; they will be late or low", "error", err)
	}
}

// totalsSQL takes its rows in the order of their ids, so that two servers cannot deadlock.
const totalsSQL = `
INSERT INTO play_totals AS p (id, pack_id, hour, release_number, mods, system, kind, topic, subject, cause, cause_name, count, amount)
SELECT * FROM unnest(
	$1::uuid[], $2::text[], $3::timestamptz[], $4::int[], $5::text[], $6::text[], $7::int[], $8::text[], $9::text[], $10::int[], $11::text[], $12::bigint[], $13::bigint[]
)
ON CONFLICT (id) DO UPDATE SET count = p.count + excluded.count, amount = p.amount + excluded.amount`

func (s *Store) flushTotals(ctx context.Context) error {
	type row struct {
		tallyKey
		Total
		id uuid.UUID
	}
	var rows []row
	for k, total := range s.tally.take() {
		m := k.mark
		rows = append(rows, row{k, total, requestKey(uuid.Nil, fmt.Sprintf("%d %d %d %d %q", k.hour, k.release, m.Kind, m.Source.Cause,
			[]string{k.pack, k.system, string(k.mods), m.Collection, m.ID, m.Currency, m.Cause, m.Source.ID}))})
	}
	if len(rows) == 0 {
		return nil
	}
	slices.SortFunc(rows, func(a, b row) int { return bytes.Compare(a.id[:], b.id[:]) })
	conn, err := s.pool.Acquire(ctx)
	unsent := err != nil
	if err == nil {
		defer conn.Release()
		_, err = conn.Exec(ctx, totalsSQL,
			column(rows, func(r row) [16]byte { return r.id }),
			column(rows, func(r row) string { return r.pack }),
			column(rows, func(r row) time.Time { return time.Unix(r.hour, 0) }),
			column(rows, func(r row) int32 { return r.release }),
			column(rows, func(r row) string { return string(r.mods) }),
			column(rows, func(r row) string { return r.system }),
			column(rows, func(r row) int32 { return int32(r.mark.Kind) }),
			column(rows, func(r row) string { return r.mark.Collection + r.mark.Currency }),
			column(rows, func(r row) string { return strings.ReplaceAll(r.mark.ID+r.mark.Source.ID, "\x00", "") }),
			column(rows, func(r row) int32 { return int32(r.mark.Source.Cause) }),
			column(rows, func(r row) string { return r.mark.Cause }),
			column(rows, func(r row) int64 { return r.Count }),
			column(rows, func(r row) int64 { return r.Amount }))
	}
	// What may have been written is dropped, rather than counted twice.
	if _, refused := errors.AsType[*pgconn.PgError](err); unsent || refused || pgconn.SafeToRetry(err) {
		for _, r := range rows {
			s.tally.add(r.tallyKey, r.Total)
		}
	}
	return err
}

func (s *Store) pruneTotals(ctx context.Context, now time.Time) error {
	_, totals := s.db.PlayTotal.Delete().Where(playtotal.HourLT(now.Add(-totalsLife))).Exec(ctx)
	_, pulses := s.db.Pulse.Delete().Where(pulse.MinuteLT(now.Add(-pulseLife))).Exec(ctx)
	return errors.Join(totals, pulses)
}
