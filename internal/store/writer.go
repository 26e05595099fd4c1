package store

import (
	"context"
	"log/slog"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	maxBatch   = 256
	maxWriters = 2
	// A second writer overlaps the wait for the disk, but halves the batches, so it starts only
	// once this many changes are waiting.
	secondWriterAt = 24
)

// planSQL fixes the plan of writeSQL or checkSQL for one transaction. Left alone, Postgres plans every batch
// anew, or keeps a plan that scans tables which were small when the server started.
const planSQL = `SELECT
	set_config('plan_cache_mode', 'force_generic_plan', true), set_config('enable_seqscan', 'off', true),
	set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true), set_config('jit', 'off', true)`

// A writer lets concurrent changes share a commit. It never waits for a batch to fill, so a lone
// player pays nothing for it.
type writer struct {
	pool *pgxpool.Pool
	log  *slog.Logger

	mu      sync.Mutex
	waiting []queued
	running int
}

type queued struct {
	change  *change
	written chan<- bool
}

// commit reports whether the change is durable. If not, it may or may not have been written.
// Only one change to a character may be in the writer at a time.
func (w *writer) commit(c *change) bool {
	written := make(chan bool, 1)
	w.mu.Lock()
	w.waiting = append(w.waiting, queued{c, written})
	if w.running == 0 || (w.running < maxWriters && len(w.waiting) >= secondWriterAt) {
		w.running++
		go w.drain()
	}
	w.mu.Unlock()
	return <-written
}

func (w *writer) drain() {
	for batch := w.take(); batch != nil; batch = w.take() {
		changes := make([]*change, len(batch))
		for i, q := range batch {
			changes[i] = q.change
		}
		written, err := w.write(changes)
		if err != nil {
			w.log.Warn("a shared commit failed; its actions are tried one by one", "actions", len(batch), "error", err)
		}
		for i, q := range batch {
			q.written <- err == nil && written[i]
		}
	}
}

// take returns the next batch. If it is nil, the caller must stop.
func (w *writer) take() []queued {
	w.mu.Lock()
	defer w.mu.Unlock()
	n := min(len(w.waiting), maxBatch)
	if n == 0 || (w.running > 1 && n < secondWriterAt) {
		w.running--
		return nil
	}
	batch := w.waiting[:n:n]
	w.waiting = w.waiting[n:]
	return batch
}

func (w *writer) write(changes []*change) (written []bool, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), commitTimeout)
	defer cancel()
	written = make([]bool, len(changes))

	// The statements of a pgx.Batch are one transaction, and one round trip.
	var statements pgx.Batch
	statements.Queue(planSQL)
	statements.Queue(writeSQL, writeArgs(changes)...).Query(func(rows pgx.Rows) error {
		var place int
		_, err := pgx.ForEachRow(rows, []any{&place}, func() error {
			written[place-1] = true
			return nil
		})
		return err
	})
	return written, w.pool.SendBatch(ctx, &statements).Close()
}
