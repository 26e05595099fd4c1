// Package apptest lends each test a real server on a database of its own, with seeded dice, a
// clock that is moved by hand, and generated clients.
//
// A package that uses it must run its tests through [Main].
package apptest

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/packtest"
	"github.com/waystone-games/waystone/internal/postgres/pgtest"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services"
)

// Main runs a package's tests on one Postgres cluster, and exits.
func Main(m *testing.M) { pgtest.Main(m) }

var published = pgtest.NewTemplate(func(ctx context.Context, url string) error {
	s, err := store.Open(ctx, store.Options{URL: url, Now: new(Clock).Now})
	if err != nil {
		return err
	}
	defer s.Close()
	for _, files := range packtest.Packs() {
		if _, err := s.Import(ctx, pack.Read(files), store.ImportOnce); err != nil {
			return err
		}
	}
	return nil
})

// App is a running server, with the bundled packs published.
type App struct {
	URL         string
	DatabaseURL string
	Store       *store.Store
	Clock       *Clock
	// InvitationCode makes the first admin.
	InvitationCode string

	front   func(http.Handler, *slog.Logger) http.Handler
	log     *slog.Logger
	seed    func() uint64
	callers *atomic.Int64
	tuning  []func(*store.Options, *services.Options)
}

// An Option changes a server before it starts.
type Option func(*App)

// Front puts a handler, such as the console, in front of the API.
func Front(front func(api http.Handler, log *slog.Logger) http.Handler) Option {
	return func(a *App) { a.front = front }
}

// Log sends the server's log somewhere other than the test's.
func Log(log *slog.Logger) Option { return func(a *App) { a.log = log } }

// Configure changes the options of the server and its replicas.
func Configure(tune func(*store.Options, *services.Options)) Option {
	return func(a *App) { a.tuning = append(a.tuning, tune) }
}

// New starts a server, and stops it when the test ends.
func New(t testing.TB, options ...Option) *App {
	t.Helper()
	var mu sync.Mutex
	rng := rand.New(rand.NewPCG(1, 2))
	a := &App{
		DatabaseURL: published.Database(t),
		Clock:       new(Clock),
		log:         slog.New(slog.NewTextHandler(t.Output(), nil)),
		callers:     new(atomic.Int64),
		seed: func() uint64 {
			mu.Lock()
			defer mu.Unlock()
			return rng.Uint64()
		},
	}
	for _, option := range options {
		option(a)
	}
	a.start(t)
	a.InvitationCode = Must(a.Store.InviteFounder(t.Context()))(t)
	return a
}

// Replica starts another server on the same database and clock.
func (a *App) Replica(t testing.TB) *App {
	t.Helper()
	replica := *a
	replica.start(t)
	return &replica
}

func (a *App) start(t testing.TB) {
	t.Helper()
	// Tests run side by side on one cluster, whose connections are limited.
	stored := store.Options{URL: a.DatabaseURL + "&pool_max_conns=6", Now: a.Clock.Now, Alarm: a.Clock.alarm, Seed: a.seed, Log: a.log}
	stored.WeakHashes = testing.Short()
	served := services.Options{Log: a.log}
	for _, tune := range a.tuning {
		tune(&stored, &served)
	}
	a.Store = Must(store.Open(t.Context(), stored))(t)
	t.Cleanup(a.Store.Close)
	handler := services.New(a.Store, served)
	if a.front != nil {
		handler = a.front(handler, a.log)
	}
	listener := Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))(t)
	server := services.NewServer(handler, served)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() {
		a.Store.EndFeeds()
		server.Stop(100 * time.Millisecond)
	})
	a.URL = "http://" + listener.Addr().String()
}

// Must ends the test if a call failed: Must(client.Call(ctx, req))(t).
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// Database returns the URL of one with the bundled packs published, and no server on it.
func Database(t testing.TB) string { return published.Database(t) }
