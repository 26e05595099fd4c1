package store

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/arrival"
	"github.com/waystone-games/waystone/ent/world"
)

const (
	// sweepEvery is the least time between two of a server's own sweeps.
	sweepEvery = 500 * time.Millisecond
	// arrivalsAtOnce bounds one sweep's transaction.
	arrivalsAtOnce = 256
	// pageEntries keeps a page of the feed small enough for Postgres to store in its row.
	pageEntries = 100
	entryBytes  = len(uuid.Nil)
)

// keepSweeping sweeps after this server's commits, and now and then for a server that died after its own.
func (s *Store) keepSweeping(ctx context.Context) {
	for ctx.Err() == nil {
		next := s.options.Now().Add(pollEvery)
		if err := s.sweep(ctx); err != nil && ctx.Err() == nil {
			s.options.Log.Warn("cannot add to the feed; it and webhooks will be late", "error", err)
		}
		pause(ctx, sweepEvery)
		_ = s.await(ctx, s.arrivals, next) // The loop looks at the context.
	}
}

// sweep gives all that has been committed its place in its world's feed, and queues its webhooks.
//
// Commits do not wait for each other, so they cannot take those places themselves: a reader would
// pass a number whose commit is still to come. Each leaves an arrival, and whoever holds the feed's
// lock numbers the arrivals that it can see.
func (s *Store) sweep(ctx context.Context) error {
	if waiting, err := briefly(ctx, s.db.Arrival.Query().Exist); err != nil || !waiting {
		return err
	}
	for swept := arrivalsAtOnce; swept == arrivalsAtOnce && ctx.Err() == nil; {
		err := s.transactWithin(ctx, Caller{}, steady, func(ctx context.Context, tx *Tx) (err error) {
			swept, err = tx.sweep(ctx)
			return err
		})
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (tx *Tx) lockFeed(ctx context.Context) error { return tx.lock(ctx, requestKey(uuid.Nil, "feed")) }

func (tx *Tx) sweep(ctx context.Context) (swept int, err error) {
	if err := tx.lockFeed(ctx); err != nil {
		return 0, err
	}
	arrivals, err := tx.db.Arrival.Query().Order(ent.Asc(arrival.FieldID)).Limit(arrivalsAtOnce).All(ctx)
	if err != nil || len(arrivals) == 0 {
		return 0, err
	}
	if _, err := tx.db.Arrival.Delete().Where(arrival.IDIn(column(arrivals, func(a *ent.Arrival) int { return a.ID })...)).Exec(ctx); err != nil {
		return 0, err
	}
	// A preview's world has no pack, and no feed.
	ids := column(arrivals, func(a *ent.Arrival) uuid.UUID { return a.WorldID })
	worlds, err := tx.db.World.Query().Where(world.IDIn(slices.Compact(ids)...), world.PackIDNotNil()).All(ctx)
	if err != nil {
		return 0, err
	}
	for _, w := range worlds {
		if err := tx.extendFeed(ctx, w, slices.DeleteFunc(slices.Clone(arrivals), func(a *ent.Arrival) bool { return a.WorldID != w.ID })); err != nil {
			return 0, err
		}
	}
	return len(arrivals), nil
}

func (tx *Tx) extendFeed(ctx context.Context, w *ent.World, arrivals []*ent.Arrival) error {
	entries := slices.Concat(column(arrivals, func(a *ent.Arrival) []byte { return a.Entries })...)
	oldest := slices.MinFunc(arrivals, func(a, b *ent.Arrival) int { return a.Time.Compare(b.Time) }).Time
	last, err := feedLength(ctx, tx.db, w.ID)
	if err != nil {
		return err
	}
	var pages []*ent.FeedPageCreate
	for page := range slices.Chunk(entries, pageEntries*entryBytes) {
		last += int64(len(page) / entryBytes)
		pages = append(pages, tx.db.FeedPage.Create().SetWorldID(w.ID).SetLast(last).SetTime(oldest).SetEntries(page))
	}
	if err := tx.db.FeedPage.CreateBulk(pages...).Exec(ctx); err != nil {
		return err
	}
	return tx.queueEvents(ctx, w.PackID, entryIDs(entries))
}

func entryIDs(entries []byte) (ids []uuid.UUID) {
	for id := range slices.Chunk(entries, entryBytes) {
		ids = append(ids, uuid.UUID(id))
	}
	return ids
}

// pruneFeedSQL cuts each feed up to its last page with an entry older than a time. That page stays,
// emptied, so that the numbers go on from it and a reader can tell what it has missed.
const pruneFeedSQL = `
WITH cut AS (
	SELECT world_id, max(last) AS last FROM feed_pages WHERE time < $1 GROUP BY world_id
), emptied AS (
	UPDATE feed_pages p SET entries = '' FROM cut WHERE p.world_id = cut.world_id AND p.last = cut.last
)
DELETE FROM feed_pages p USING cut WHERE p.world_id = cut.world_id AND p.last < cut.last`

// pruneFeeds must succeed before any journal is cut, or a feed would name rows that are gone.
func (s *Store) pruneFeeds(ctx context.Context, before time.Time) error {
	if err := s.sweep(ctx); err != nil {
		return err
	}
	_, err := s.pool.Exec(ctx, pruneFeedSQL, before)
	return err
}
