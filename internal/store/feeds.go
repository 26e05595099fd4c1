package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const (
	// maxFeeds is for one account on one server. It leaves room for the connections that a device
	// has lost and the server has not yet missed.
	maxFeeds = 32
	// pollEvery is how late a feed can be when a hint is lost.
	pollEvery = 5 * time.Second
)

var errStopping = fault.New(pb.Reason_REASON_SERVER_STOPPING, "this server is stopping; call again with the last cursor")

// A feedSet is the feeds that are open on this server.
type feedSet struct {
	// suspects are the topics that have been hinted at and not yet checked.
	suspects *topicSet
	// used is raised by each new feed.
	used signal

	mu      sync.Mutex
	byTopic map[uuid.UUID]map[*Feed]struct{}
	ended   bool
}

func newFeedSet() *feedSet {
	return &feedSet{suspects: newTopicSet(), used: newSignal(), byTopic: map[uuid.UUID]map[*Feed]struct{}{}}
}

func (f *Feed) topics() []uuid.UUID { return []uuid.UUID{f.key.ID, f.key.Account, everyone} }

func (s *feedSet) add(f *Feed) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return errStopping
	}
	held := 0
	for other := range s.byTopic[f.key.Account] {
		// A feed is filed before its character is known to exist, so its id could be anything.
		if other.key.Account == f.key.Account {
			held++
		}
	}
	if held >= maxFeeds {
		return fault.New(pb.Reason_REASON_TOO_MANY_STREAMS, "an account may have {limit} streams and polls open; close one first", "limit", strconv.Itoa(maxFeeds))
	}
	for _, topic := range f.topics() {
		if s.byTopic[topic] == nil {
			s.byTopic[topic] = map[*Feed]struct{}{}
		}
		s.byTopic[topic][f] = struct{}{}
	}
	s.used.raise()
	return nil
}

func (s *feedSet) remove(f *Feed) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, topic := range f.topics() {
		if delete(s.byTopic[topic], f); len(s.byTopic[topic]) == 0 {
			delete(s.byTopic, topic)
		}
	}
}

func (s *feedSet) under(topics []uuid.UUID) []*Feed {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := map[*Feed]struct{}{}
	for _, topic := range topics {
		maps.Copy(found, s.byTopic[topic])
	}
	return slices.Collect(maps.Keys(found))
}

// EndFeeds ends every [Feed] and refuses new ones. A server calls it before it waits for the calls
// in progress, since a stream never finishes by itself.
func (s *Store) EndFeeds() {
	s.feeds.mu.Lock()
	defer s.feeds.mu.Unlock()
	s.feeds.ended = true
	for f := range s.feeds.byTopic[everyone] {
		f.end(errStopping)
	}
}

// tendFeeds checks the feeds that hints point to, and now and then all of them.
func (s *Store) tendFeeds(ctx context.Context, nextPoll time.Time) {
	for s.await(ctx, s.feeds.suspects.filled, nextPoll) == nil {
		topics := s.feeds.suspects.take()
		if now := s.options.Now(); !now.Before(nextPoll) {
			topics, nextPoll = []uuid.UUID{everyone}, now.Add(pollEvery)
		}
		if err := s.check(ctx, s.feeds.under(topics)); err != nil && ctx.Err() == nil {
			s.options.Log.Warn("cannot check for events; they will be late", "error", err)
		}
	}
}

// checkSQL returns the feeds whose character, token or world is not as they last knew it, or whose account is banned, by their
// places in the arrays, counted from 1.
const checkSQL = `
SELECT f.place, (c.version, w.controls_stamp) IS DISTINCT FROM (f.version, f.controls), s.id IS NULL, COALESCE(r.hash, n.hash),
	a.ban_end_time, COALESCE(a.ban_message, '')
FROM unnest($1::uuid[], $2::bigint[], $3::text[], $4::text[], $5::bigint[]) WITH ORDINALITY AS f (character_id, version, token, live, controls, place)
LEFT JOIN sessions s ON s.id = f.token
LEFT JOIN accounts a ON a.id = s.account_id AND a.ban_end_time > $6
LEFT JOIN characters c ON c.id = f.character_id
LEFT JOIN worlds w ON w.id = c.world_id
LEFT JOIN releases r ON r.id = w.release_id
LEFT JOIN snapshots n ON w.release_id IS NULL AND n.id = c.release_id
WHERE (c.version, w.controls_stamp) IS DISTINCT FROM (f.version, f.controls) OR s.id IS NULL OR a.id IS NOT NULL OR COALESCE(r.hash, n.hash) <> f.live`

// check asks about any number of feeds in one query, and wakes those that have news.
func (s *Store) check(ctx context.Context, feeds []*Feed) error {
	if len(feeds) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	ids, versions, tokens, lives := make([][16]byte, len(feeds)), make([]int64, len(feeds)), make([]string, len(feeds)), make([]string, len(feeds))
	controls := make([]int64, len(feeds))
	for i, f := range feeds {
		known := f.known()
		controls[i] = known.controls
		ids[i], versions[i], tokens[i], lives[i] = f.key.ID, known.version, f.who.Session.tokenHash, known.live
	}
	now := s.Now()
	var statements pgx.Batch
	statements.Queue(planSQL)
	statements.Queue(checkSQL, ids, versions, tokens, lives, controls, now).Query(func(rows pgx.Rows) error {
		var (
			place          int
			moved, revoked bool
			live           *string
			banned         ban
		)
		_, err := pgx.ForEachRow(rows, []any{&place, &moved, &revoked, &live, &banned.end, &banned.message}, func() error {
			f := feeds[place-1]
			if revoked || banned.holds(now) {
				s.sessions.Invalidate(f.who.Session.tokenHash)
				f.end(cmp.Or[error](banned.refusal(now), errNotSignedIn))
				return nil
			}
			f.learn(func(k *knowledge) {
				k.behind = k.behind || moved
				switch {
				case live == nil || *live == k.live:
				case k.live == lives[place-1]:
					k.live = *live
				default: // Another check has answered meanwhile, and either could be the later.
					s.feeds.suspects.add(f.key.ID)
				}
			})
			return nil
		})
		return err
	})
	return s.pool.SendBatch(ctx, &statements).Close()
}
