// Package store keeps Waystone's state in Postgres: accounts, drafts, releases and characters.
//
// It holds nothing that matters in memory, so any number of servers can share one database.
// A character changes only through [Act], its kin and [Store.See], and anything else that a caller may retry
// only through [Once].
package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"golang.org/x/sync/semaphore"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/internal/cache"
	"github.com/waystone-games/waystone/internal/rate"
	"github.com/waystone-games/waystone/internal/webhook"
)

// RetryWindow is how long a request id is remembered, at the least.
const RetryWindow = 24 * time.Hour

// DefaultMaxCharacters is the cap on an account's characters if [Options] names none.
const DefaultMaxCharacters = 10

const (
	defaultSessionLife    = 30 * 24 * time.Hour
	defaultConnections    = 16
	defaultConnectTimeout = 10 * time.Second
	cachedCharacterBytes  = 32 << 20
	cachedReleases        = 64
	cachedEditions        = 128
	cachedControls        = 1024
	cachedSessions        = 50_000
	// contentLife is how long a compiled release stays in memory once nobody uses it.
	contentLife = 3 * time.Minute
)

// Options configures a Store. Only URL is required.
type Options struct {
	// URL names the database, in any form that pgx reads.
	URL string
	// DirectURL is the same database without a pooler in between. Migrations and LISTEN use it, since
	// they need a connection of their own. It defaults to URL.
	DirectURL     string
	MaxCharacters int
	// SessionLife is how long a player's token lasts from when it is given or renewed.
	SessionLife time.Duration
	// PasswordLimit is for wrong passwords, by email and address. The zero Limit allows any number.
	PasswordLimit rate.Limit
	// WeakHashes makes passwords quick to hash, and so to crack. It is only for tests.
	WeakHashes bool
	// Now and Seed are the rules' time and chance. They must be safe for concurrent use.
	Now  func() time.Time
	Seed func() uint64
	// Alarm calls ring, which does not block, once Now has reached a time. It is for a Now that does not
	// keep pace with real time.
	Alarm func(at time.Time, ring func()) (cancel func())
	// Webhooks sends them. Without it they are only queued, for another server.
	Webhooks *webhook.Sender
	Log      *slog.Logger
}

// Store is a migrated database. It is safe for concurrent use.
type Store struct {
	options Options
	pool    *pgxpool.Pool
	db      *ent.Client
	reader  batcher[Owned, *ent.Character]
	writer  batcher[*change, bool]
	turns   keyedLock[Owned]
	actions atomic.Uint64
	// transactions leaves some connections for reads and shared commits, whatever is waiting for a lock.
	transactions *semaphore.Weighted
	// feedReads leaves some for players' calls, when a change of controls wakes every feed at once.
	feedReads *semaphore.Weighted
	// followed reads the characters of feeds that wake together.
	followed batcher[Owned, *ent.Character]
	loadings keyedLock[loading]

	// characters holds guesses. Nothing may rest on one until the database has confirmed it.
	characters *cache.Cache[Owned, *lastSeen]
	releases   *cache.Cache[uuid.UUID, *Release]
	editions   *cache.Cache[editionKey, *Edition]
	controls   *cache.Cache[uuid.UUID, *Controls]
	snapshots  *cache.Cache[uuid.UUID, *snapshot]
	sessions   *cache.Cache[string, *Session]
	drafts     *cache.Cache[uuid.UUID, *Draft]
	boards     *cache.Cache[uuid.UUID, []Leader]
	// checks has a place for each check of a draft that may run at once.
	checks chan struct{}
	// solver has a place for the one search that may run.
	solver chan struct{}
	// schedules is raised when this server has set a time to publish at.
	schedules signal
	// arrivals is raised when it has committed something, and outbox when it has queued a delivery.
	arrivals, outbox signal
	// sends is raised when it has begun one.
	sends signal

	// name tells this server's hints from those of others.
	name string
	// hints are the topics of commits that nobody has been told of yet.
	hints *topicSet
	feeds *feedSet

	// tally and pulses hold what has been counted since the last flush.
	tally  tally
	pulses pulses

	background sync.WaitGroup
	// life ends when the store closes.
	life context.Context
	stop context.CancelFunc
}

// Open connects to a database and brings its tables up to date.
func Open(ctx context.Context, o Options) (*Store, error) {
	o.MaxCharacters = cmp.Or(o.MaxCharacters, DefaultMaxCharacters)
	o.SessionLife = cmp.Or(o.SessionLife, defaultSessionLife)
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	if o.Now == nil {
		o.Now = time.Now
	}
	if o.Seed == nil {
		o.Seed = secretSeed
	}
	if o.Alarm == nil {
		o.Alarm = func(at time.Time, ring func()) func() {
			timer := time.AfterFunc(at.Sub(o.Now()), ring)
			return func() { timer.Stop() }
		}
	}
	direct, err := connect(ctx, cmp.Or(o.DirectURL, o.URL), false)
	if err != nil {
		return nil, err
	}
	defer direct.Close()
	migrator := stdlib.OpenDBFromPool(direct)
	defer func() { _ = migrator.Close() }() // Its connections are the pool's.
	if err := migrate(ctx, migrator); err != nil {
		return nil, err
	}
	pool, err := connect(ctx, o.URL, o.DirectURL != "")
	if err != nil {
		return nil, err
	}
	db := stdlib.OpenDBFromPool(pool)
	s := &Store{
		options:      o,
		pool:         pool,
		db:           ent.NewClient(ent.Driver(entsql.OpenDB(dialect.Postgres, db))),
		transactions: semaphore.NewWeighted(max(1, int64(pool.Config().MaxConns)*3/4)),
		feedReads:    semaphore.NewWeighted(max(1, int64(pool.Config().MaxConns)/2)),
		characters:   cache.New[Owned](cache.Options[*lastSeen]{Size: cachedCharacterBytes, Weigh: (*lastSeen).weight}),
		releases:     cache.New[uuid.UUID](cache.Options[*Release]{Size: cachedReleases, Life: contentLife, Idle: true}),
		editions:     cache.New[editionKey](cache.Options[*Edition]{Size: cachedEditions, Life: contentLife, Idle: true}),
		controls:     cache.Sized[uuid.UUID, *Controls](cachedControls),
		snapshots:    newSnapshotCache(),
		sessions:     cache.New[string](cache.Options[*Session]{Size: cachedSessions, Life: revocationDelay}),
		drafts:       newDraftCache(),
		boards:       newMilestoneCache(),
		checks:       make(chan struct{}, checksAtOnce),
		solver:       make(chan struct{}, 1),
		schedules:    newSignal(),
		arrivals:     newSignal(),
		outbox:       newSignal(),
		sends:        newSignal(),
		name:         rand.Text(),
		hints:        newTopicSet(),
		feeds:        newFeedSet(),
	}
	s.reader.run, s.writer.run, s.followed.run = s.readBatch, s.writeBatch, s.readFollowed
	ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	s.life = ctx
	firstPoll := o.Now().Add(pollEvery)
	s.background.Go(func() { s.sendHints(ctx) })
	s.background.Go(func() { s.receiveHints(ctx, direct.Config().ConnConfig) })
	s.background.Go(func() { s.tendFeeds(ctx, firstPoll) })
	s.background.Go(func() { s.keepSchedules(ctx) })
	s.background.Go(func() { s.keepSweeping(ctx) })
	s.background.Go(func() { s.keepSending(ctx) })
	s.background.Go(func() { s.keepFlushing(ctx) })
	if o.Webhooks != nil {
		s.background.Go(func() { s.keepDelivering(ctx) })
	}
	return s, nil
}

func connect(ctx context.Context, url string, pooled bool) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The parser quotes the URL, and cannot always find the password in a malformed one.
		return nil, errMalformedURL
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultConnections
	}
	if pooled && !strings.Contains(url, "default_query_exec_mode") {
		// Not every pooler can take a named statement from one of its connections to another.
		config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	config.PingTimeout = cmp.Or(config.PingTimeout, answerTimeout)
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, defaultConnectTimeout)
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("cannot reach database %q at %s: %w", config.ConnConfig.Database, config.ConnConfig.Host, rootCause(err))
	}
	return pool, nil
}

// Go runs a task in the background. [Store.Close] cancels its context, and waits for it.
func (s *Store) Go(task func(context.Context)) { s.background.Go(func() { task(s.life) }) }

// Close waits for the queries in progress, and disconnects.
func (s *Store) Close() {
	s.EndFeeds()
	s.stop()
	s.background.Wait()
	s.flush(s.life)
	_ = s.db.Close() // Its connections are the pool's.
	s.pool.Close()
}

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.pool.Ping(ctx) }

// Now is as fine as the rules count time, so that a journal row holds exactly what they saw.
func (s *Store) Now() time.Time { return s.options.Now().Truncate(time.Millisecond) }

func secretSeed() uint64 {
	var seed [8]byte
	_, _ = rand.Read(seed[:]) // It never fails.
	return binary.LittleEndian.Uint64(seed[:])
}

// digest stands in for a value that must be recognised but not kept.
func digest(value string) string {
	sum := sha256.Sum256([]byte(value))
	return hex.EncodeToString(sum[:])
}
