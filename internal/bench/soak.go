package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/load"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services"
)

const (
	// soakRounds of the usual length are ten minutes. Each has a publish.
	soakRounds  = 60
	soakPlayers = 200
	soakRate    = 500
	// soakLeap is how far the server's clock jumps in each round, so that a day's retention lasts six.
	soakLeap = store.RetryWindow / 6
	// soakGrowth is by how much the last quarter's peak may exceed that of the second.
	soakGrowth = 1.15
)

// A vitals is the size of all that could grow without end. The heap and the goroutines include the players' own.
type vitals struct {
	HeapMiB     float64 `json:"heap_mib"`
	Goroutines  float64 `json:"goroutines"`
	Connections float64 `json:"connections"`
	JournalRows float64 `json:"journal_rows"`
	DatabaseMiB float64 `json:"database_mib"`
}

func (v *vitals) all() []*float64 {
	return []*float64{&v.HeapMiB, &v.Goroutines, &v.Connections, &v.JournalRows, &v.DatabaseMiB}
}

// soak plays a mixed load through publishes and days of the server's time, and fails unless all levels off.
// The server is in this process, since the binary's clock cannot be moved.
func (r *rig) soak(ctx context.Context) (any, error) {
	debug.SetGCPercent(100)
	var leapt atomic.Int64
	s, address, err := r.serveHere(ctx, func() time.Time { return time.Now().Add(time.Duration(leapt.Load())) })
	if err != nil {
		return nil, err
	}
	db, err := r.connect(ctx, r.cluster.URL())
	if err != nil {
		return nil, err
	}
	crowd, err := r.gather(ctx, load.Options{Players: soakPlayers, Errands: true, Streams: true, Servers: []*url.URL{address}})
	if err != nil {
		return nil, err
	}
	var peaks [4]vitals
	group, playing := errgroup.WithContext(ctx)
	playing, stop := context.WithCancel(playing)
	group.Go(func() error {
		defer stop()
		tick := time.NewTicker(r.length)
		defer tick.Stop()
		for round := range soakRounds {
			<-tick.C
			leapt.Add(int64(soakLeap))
			if err := cmp.Or(r.republish(ctx, s, round), s.Prune(ctx, store.RetryWindow)); err != nil {
				return err
			}
			now, err := takeVitals(ctx, db)
			if err != nil {
				return err
			}
			for i, peak := range peaks[round*len(peaks)/soakRounds].all() {
				*peak = max(*peak, *now.all()[i])
			}
			fmt.Printf("round %d: %+v\n", round+1, now)
		}
		return nil
	})
	report := crowd.Play(playing, 2*soakRounds*r.length, soakRate)
	fmt.Print(report)
	err = group.Wait()
	for i, last := range peaks[3].all() {
		if *last > soakGrowth**peaks[1].all()[i] {
			err = cmp.Or(err, fmt.Errorf("it has not levelled off: from %+v to %+v", peaks[1], peaks[3]))
		}
	}
	if report.Failed > 0 {
		err = cmp.Or(err, fmt.Errorf("%d calls failed", report.Failed))
	}
	return map[string]any{"peak_of_each_quarter": peaks}, err
}

func (r *rig) serveHere(ctx context.Context, now func() time.Time) (*store.Store, *url.URL, error) {
	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	s, err := store.Open(ctx, store.Options{URL: r.cluster.URL(), Now: now, Log: log})
	if err != nil {
		return nil, nil, err
	}
	r.later(s.Close)
	if err := r.republish(ctx, s, soakRounds); err != nil {
		return nil, nil, err
	}
	for _, files := range content.Packs() {
		if _, err := s.Import(ctx, pack.Read(files), store.ImportOnce); err != nil {
			return nil, nil, err
		}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, nil, err
	}
	server := services.NewServer(services.New(s, services.Options{Log: log}), services.Options{Log: log})
	go func() { _ = server.Serve(listener) }() // If it fails, so do the players.
	r.later(func() { server.Stop(0) })
	return s, &url.URL{Scheme: "http", Host: listener.Addr().String()}, nil
}

// republish makes a release that differs from every other.
func (r *rig) republish(ctx context.Context, s *store.Store, n int) error {
	if err := editSettings(r.packDir(), `"startingCoin": \d+`, `"startingCoin": `+strconv.Itoa(n)); err != nil {
		return err
	}
	_, err := s.Import(ctx, pack.Read(os.DirFS(r.packDir())), store.ImportOverwrite)
	return err
}

func takeVitals(ctx context.Context, db *pgx.Conn) (vitals, error) {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	v := vitals{HeapMiB: float64(memory.HeapAlloc >> 20), Goroutines: float64(runtime.NumGoroutine())}
	err := db.QueryRow(ctx, `
		SELECT (SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()),
			(SELECT count(*) FROM journal), pg_database_size(current_database()) >> 20`).Scan(&v.Connections, &v.JournalRows, &v.DatabaseMiB)
	return v, err
}
