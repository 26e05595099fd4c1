package store

import (
	"context"
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// A hint says that something under a topic may have changed. The topic is the id of a character, the
// id of an account whose token was revoked, or everyone. Hints may be lost, and none is believed
// before the database has confirmed it.
var everyone = uuid.Max

const (
	hintChannel = "waystone"
	// hintEvery spaces a server's notifying commits, each of which takes a lock on the whole cluster.
	hintEvery = 50 * time.Millisecond
	// hintsPerPayload keeps to the 8,000 bytes that Postgres allows.
	hintsPerPayload = 360
	// listenerQuiet is how long a connection may hear nothing before it is tested.
	listenerQuiet = 30 * time.Second
	// relistenAfter doubles with each failure, up to listenerQuiet.
	relistenAfter = 100 * time.Millisecond
)

// A topicSet gathers topics for one consumer, without ever making a producer wait for it.
type topicSet struct {
	mu     sync.Mutex
	topics map[uuid.UUID]struct{}
	filled signal
}

func newTopicSet() *topicSet {
	return &topicSet{topics: map[uuid.UUID]struct{}{}, filled: newSignal()}
}

func (s *topicSet) add(topics ...uuid.UUID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, topic := range topics {
		s.topics[topic] = struct{}{}
		s.filled.raise()
	}
}

func (s *topicSet) take() []uuid.UUID {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer clear(s.topics)
	return slices.Collect(maps.Keys(s.topics))
}

// sendHints passes what this server has committed to its own feeds and to the other servers.
func (s *Store) sendHints(ctx context.Context) {
	for {
		select {
		case <-s.hints.filled:
		case <-ctx.Done():
			return
		}
		topics := s.hints.take()
		s.arrivals.raise()
		s.feeds.suspects.add(topics...)
		if err := s.notify(ctx, topics); err != nil && ctx.Err() == nil {
			s.options.Log.Debug("cannot notify the other servers, which will poll", "error", err)
		}
		pause(ctx, hintEvery)
	}
}

func (s *Store) notify(ctx context.Context, topics []uuid.UUID) error {
	var payloads []string
	for some := range slices.Chunk(topics, hintsPerPayload) {
		var packed []byte
		for _, topic := range some {
			packed = append(packed, topic[:]...)
		}
		payloads = append(payloads, s.name+" "+base64.StdEncoding.EncodeToString(packed))
	}
	ctx, cancel := context.WithTimeout(ctx, pollEvery)
	defer cancel()
	_, err := s.pool.Exec(ctx, `SELECT pg_notify($1, payload) FROM unnest($2::text[]) AS payload`, hintChannel, payloads)
	return err
}

func (s *Store) hear(payload string) {
	sender, encoded, _ := strings.Cut(payload, " ")
	packed, err := base64.StdEncoding.DecodeString(encoded)
	if sender == s.name || err != nil {
		return
	}
	for id := range slices.Chunk(packed, len(everyone)) {
		if topic, err := uuid.FromBytes(id); err == nil {
			s.feeds.suspects.add(topic)
		}
	}
}

// receiveHints listens to the other servers, from when this one opens its first feed.
func (s *Store) receiveHints(ctx context.Context, config *pgx.ConnConfig) {
	select {
	case <-s.feeds.used:
	case <-ctx.Done():
	}
	for delay := relistenAfter; ctx.Err() == nil; delay = min(2*delay, listenerQuiet) {
		err := s.listen(ctx, config, func() {
			delay = relistenAfter
			s.feeds.suspects.add(everyone) // For what was said while nobody listened.
		})
		if ctx.Err() == nil {
			s.options.Log.Warn("cannot listen to the other servers; events may be late until it can", "error", err)
		}
		pause(ctx, delay)
	}
}

// listen returns when its connection fails.
func (s *Store) listen(ctx context.Context, config *pgx.ConnConfig, listening func()) error {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return rootCause(err)
	}
	defer func() { _ = conn.Close(ctx) }() // It has failed, or the store is closing.
	if _, err := conn.Exec(ctx, "LISTEN "+hintChannel); err != nil {
		return err
	}
	listening()
	for {
		if err := s.hearNext(ctx, conn); err != nil {
			return err
		}
	}
}

func (s *Store) hearNext(ctx context.Context, conn *pgx.Conn) error {
	quiet, cancel := context.WithTimeout(ctx, listenerQuiet)
	defer cancel()
	heard, err := conn.WaitForNotification(quiet)
	if err == nil {
		s.hear(heard.Payload)
	}
	if quiet.Err() == nil {
		return err
	}
	ctx, cancel = context.WithTimeout(ctx, defaultConnectTimeout)
	defer cancel()
	return conn.Ping(ctx)
}
