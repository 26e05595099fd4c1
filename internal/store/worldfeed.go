package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/feedpage"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// A FeedCursor is a place in a world's feed.
type FeedCursor struct {
	// Read is how many entries are behind it, and Events how many events of the next.
	Read   int64
	Events int32
	// Mark stands for the last entry that it has reached. It tells another world's cursor, or one
	// from before a restore, from one of this feed.
	Mark [8]byte
}

func (c FeedCursor) reached() int64 {
	if c.Events > 0 {
		return c.Read + 1
	}
	return c.Read
}

// What one query may read of the journal, and one reading of a feed.
const (
	entriesAtOnce = 500
	pagesAtOnce   = 64
)

var (
	errFeedExpired = fault.New(pb.Reason_REASON_CURSOR_EXPIRED, "some events after this cursor are no longer kept; call with no cursor to start from the oldest")
	errFeedUnknown = fault.New(pb.Reason_REASON_CURSOR_UNKNOWN, "this cursor is of another pack, or from before the database was restored; call with no cursor")
)

// feedLength returns the number of a feed's newest entry.
func feedLength(ctx context.Context, db *ent.Client, worldID uuid.UUID) (int64, error) {
	page, err := db.FeedPage.Query().Where(feedpage.WorldID(worldID)).Order(ent.Desc(feedpage.FieldLast)).First(ctx)
	if err != nil {
		return 0, ent.MaskNotFound(err)
	}
	return page.Last, nil
}

// A stretch is entries of a feed, and how many come before them.
type stretch struct {
	before int64
	ids    []uuid.UUID
}

// cursorAfter returns the place after an entry, which has no mark if that is no longer kept.
func (s stretch) cursorAfter(number int64) (c FeedCursor) {
	if c.Read = number; number > s.before {
		copy(c.Mark[:], s.ids[number-s.before-1][:])
	}
	return c
}

func (s stretch) last() int64 { return s.before + int64(len(s.ids)) }

// stretchFrom returns some pages, from the one that has an entry or else the oldest after it.
func (s *Store) stretchFrom(ctx context.Context, worldID uuid.UUID, number int64) (found stretch, more bool, err error) {
	rows, err := s.db.FeedPage.Query().Where(feedpage.WorldID(worldID), feedpage.LastGTE(number)).Order(ent.Asc(feedpage.FieldLast)).Limit(pagesAtOnce + 1).All(ctx)
	if err != nil || len(rows) == 0 {
		return stretch{}, false, err
	}
	for _, row := range rows[:min(len(rows), pagesAtOnce)] {
		found.ids = append(found.ids, entryIDs(row.Entries)...)
	}
	found.before = rows[0].Last - int64(len(rows[0].Entries)/entryBytes)
	return found, len(rows) > pagesAtOnce, nil
}

// A FeedReading is some of a world's events, and the place after them.
type FeedReading struct {
	Events   []*pb.WorldEvent
	Next     FeedCursor
	CaughtUp bool
}

// ReadFeed returns up to limit of the events after a cursor. With none, it starts at the oldest that
// is kept or, if fromNow is set, after the newest.
func (s *Store) ReadFeed(ctx context.Context, packID string, after *FeedCursor, fromNow bool, limit int) (r FeedReading, err error) {
	w, err := liveWorld(ctx, s.db, packID)
	if err != nil {
		return r, err
	}
	if err := s.sweep(ctx); err != nil {
		return r, err
	}
	if after != nil {
		r.Next = *after
	} else if fromNow {
		if r.Next.Read, err = feedLength(ctx, s.db, w.ID); err != nil {
			return r, err
		}
	}
	kept, more, err := s.stretchFrom(ctx, w.ID, r.Next.reached())
	switch {
	case err != nil:
		return r, err
	case after == nil:
		r.Next = kept.cursorAfter(max(r.Next.Read, kept.before))
	case after.reached() > kept.last():
		return r, errFeedUnknown
	case after.Read < kept.before:
		return r, errFeedExpired
	case after.reached() > kept.before && kept.cursorAfter(after.reached()).Mark != after.Mark:
		return r, errFeedUnknown
	}
	for ids := range slices.Chunk(kept.ids[r.Next.Read-kept.before:], min(limit, entriesAtOnce)) {
		changes, err := worldEvents(ctx, s.db, packID, ids)
		if err != nil {
			return r, err
		}
		for _, events := range changes {
			if !r.take(kept, events, limit) {
				return r, nil
			}
		}
	}
	r.CaughtUp = !more
	return r, nil
}

// take adds the events of the next entry, and reports whether they all fitted.
func (r *FeedReading) take(kept stretch, events []*pb.WorldEvent, limit int) bool {
	seen := min(int(r.Next.Events), len(events))
	end := min(len(events), seen+limit-len(r.Events))
	if end == seen && seen < len(events) {
		return false
	}
	r.Events = append(r.Events, events[seen:end]...)
	if r.Next = kept.cursorAfter(r.Next.Read + 1); end < len(events) {
		r.Next.Read, r.Next.Events = r.Next.Read-1, int32(end)
	}
	return end == len(events)
}

const worldEventsSQL = `
SELECT e.place, c.account_id, c.id, r.number, r.hash, j.mods, j.events
FROM unnest($1::uuid[]) WITH ORDINALITY AS e (id, place),
LATERAL (SELECT character_id, release_id, mods, events FROM journal WHERE id = e.id LIMIT 1) AS j,
LATERAL (SELECT id, account_id FROM characters WHERE id = j.character_id LIMIT 1) AS c,
LATERAL (SELECT number, hash FROM releases WHERE id = j.release_id LIMIT 1) AS r`

// worldEvents returns the events of each journal row. A row that has been deleted has none.
func worldEvents(ctx context.Context, db *ent.Client, packID string, ids []uuid.UUID) ([][]*pb.WorldEvent, error) {
	rows, err := db.QueryContext(ctx, worldEventsSQL, column(ids, func(id uuid.UUID) [16]byte { return id }))
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }() // Err has told of any failure.
	changes := make([][]*pb.WorldEvent, len(ids))
	for rows.Next() {
		var (
			place, number      int32
			account, character uuid.UUID
			hash, mods         string
			encoded            []byte
			stored             statev1.Events
		)
		if err := rows.Scan(&place, &account, &character, &number, &hash, &mods, &encoded); err != nil {
			return nil, err
		}
		if err := proto.Unmarshal(encoded, &stored); err != nil {
			return nil, err
		}
		changes[place-1] = column(stored.GetEvents(), func(e *pb.Event) *pb.WorldEvent {
			return &pb.WorldEvent{
				Id: eventID(character, e), PackId: packID, AccountId: account.String(), CharacterId: character.String(),
				ReleaseNumber: number, ReleaseHash: hash, ModIds: modList(mods).ids(), Kind: kindOf(e), Event: e,
			}
		})
	}
	return changes, rows.Err()
}

// eventID takes in the time, since a restored database can reach a version twice.
func eventID(character uuid.UUID, e *pb.Event) string {
	return uuid.NewSHA1(character, fmt.Appendf(nil, "%d %d %d", e.GetVersion(), e.GetIndex(), e.GetTime().AsTime().UnixMilli())).String()
}

// kindOf is empty for an event that a newer server wrote.
func kindOf(e *pb.Event) string {
	m := e.ProtoReflect()
	if field := m.WhichOneof(m.Descriptor().Oneofs().ByName("kind")); field != nil {
		return string(field.Name())
	}
	return ""
}
