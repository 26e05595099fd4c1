package store

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/session"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A Feed follows one character for one reader. It queues nothing: the reader draws on the journal
// at its own pace, and while nothing happens the feed makes no query.
type Feed struct {
	store *Store
	who   Caller
	key   Owned
	wake  signal

	// These belong to the reader.
	cursor    *pb.EventCursor
	announced string
	// due is when the character must next be settled, or zero.
	due time.Time
	// expiry is when the token ends, unless it was renewed.
	expiry time.Time

	mu        sync.Mutex
	knowledge knowledge
}

// knowledge is what a feed shares with the checks that are made for it.
type knowledge struct {
	// version is the character's when it was last read, and behind means that it must be read again.
	version int64
	behind  bool
	// controls is the stamp of those that it was read under.
	controls int64
	// live is the hash of the world's release.
	live string
	// ended is why the feed is over.
	ended error
}

// News is what a feed has for its reader.
type News struct {
	Events []*pb.Event
	// Cursor is the place after the events.
	Cursor          *pb.EventCursor
	LiveReleaseHash string
}

// Follow opens a feed of one of a player's characters, from a cursor or, if that is nil, from now.
// The hash is that of the release which the reader thinks is live, and may be empty. A bad character
// or cursor is reported by [Feed.Next]. The feed must be closed.
func (s *Store) Follow(ctx context.Context, who Caller, characterID string, after *pb.EventCursor, liveReleaseHash string) (*Feed, error) {
	f := &Feed{store: s, who: who, key: keyOf(who, characterID), wake: newSignal(), cursor: after, expiry: who.Session.ExpireTime, knowledge: knowledge{behind: true}}
	// It is filed before anything is read, so that no change falls between the two.
	if err := s.feeds.add(f); err != nil {
		return nil, err
	}
	if err := s.check(ctx, []*Feed{f}); err != nil {
		f.Close()
		return nil, err
	}
	f.announced = cmp.Or(liveReleaseHash, f.known().live)
	return f, nil
}

// Close frees the feed's place among those of its account.
func (f *Feed) Close() { f.store.feeds.remove(f) }

// Next returns as soon as the character is past the cursor or another release is live, and after
// the wait in any case. It settles the character when something falls due. An error ends the feed.
func (f *Feed) Next(ctx context.Context, wait time.Duration) (News, error) {
	clock := f.store.options.Now
	for until := clock().Add(wait); ; {
		now, known := clock(), f.known()
		switch {
		case known.ended != nil:
			return News{}, known.ended
		case !now.Before(f.expiry):
			row, err := f.store.db.Session.Query().Where(session.ID(f.who.Session.tokenHash), session.ExpireTimeGT(now)).Only(ctx)
			if err != nil {
				return News{}, missing(err, errNotSignedIn)
			}
			f.expiry = row.ExpireTime
		}
		var events []*pb.Event
		before := f.cursor
		if known.behind || (!f.due.IsZero() && !now.Before(f.due)) {
			var err error
			if events, err = f.read(ctx); err != nil {
				return News{}, err
			}
		}
		moved := len(events) > 0 || (before != nil && f.cursor.GetVersion() != before.GetVersion())
		if moved || known.live != f.announced || !now.Before(until) {
			f.announced = known.live
			return News{events, f.cursor, known.live}, nil
		}
		if err := f.store.await(ctx, f.wake, earliest(until, f.expiry, f.due)); err != nil {
			return News{}, err
		}
	}
}

// read fetches the character along with those of the other feeds that woke, and then waits its turn for the rest.
func (f *Feed) read(ctx context.Context) ([]*pb.Event, error) {
	f.learn(func(k *knowledge) { k.behind = false })
	row, err := f.store.followed.do(f.key)
	if row == nil {
		return nil, cmp.Or[error](err, errNoCharacter)
	}
	if err := f.store.feedReads.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer f.store.feedReads.Release(1)
	return briefly(ctx, func(ctx context.Context) ([]*pb.Event, error) { return f.moveOn(ctx, row) })
}

func (s *Store) readFollowed(keys []Owned) ([]*ent.Character, error) {
	return briefly(context.Background(), func(ctx context.Context) ([]*ent.Character, error) {
		return readOwned(ctx, s.db.Character.Query().WithWorld(), keys)
	})
}

// moveOn settles the character, and moves the cursor over the next stretch of its journal.
func (f *Feed) moveOn(ctx context.Context, row *ent.Character) (events []*pb.Event, err error) {
	t, err := f.store.seeRow(ctx, f.who, row)
	if err != nil {
		return nil, err
	}
	if f.due = t.nextDue(); !f.due.IsZero() {
		f.due = f.due.Add(-clockOffset(t.State))
	}
	if f.cursor == nil {
		f.cursor = &pb.EventCursor{Version: t.row.Version}
	}
	if events, f.cursor, err = f.store.eventsAfter(ctx, t, f.cursor); err != nil {
		return nil, err
	}
	f.learn(func(k *knowledge) {
		k.controls = t.controls.stamp
		k.version, k.behind = t.version(), k.behind || f.cursor.GetVersion() < t.version()
	})
	return events, nil
}

func (f *Feed) known() knowledge {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.knowledge
}

// learn changes what the feed knows, and has its reader look again.
func (f *Feed) learn(change func(*knowledge)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(&f.knowledge)
	f.wake.raise()
}

func (f *Feed) end(why error) { f.learn(func(k *knowledge) { k.ended = why }) }

// earliest passes over any of the others that is zero.
func earliest(first time.Time, others ...time.Time) time.Time {
	for _, t := range others {
		if !t.IsZero() && t.Before(first) {
			first = t
		}
	}
	return first
}
