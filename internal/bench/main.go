// Bench measures durable game actions a second against the floor that pgbench reaches with bare
// row updates, on one Postgres cluster in one run. `make bench` runs it.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"github.com/waystone-games/waystone/internal/postgres"
)

const (
	players = 64
	// The floor and the game take turns, so that a busy machine weighs on both.
	rounds = 3
)

type result struct {
	Ratio            float64 `json:"ratio"`
	RSSMiB           float64 `json:"rss_mib"`
	ActionsPerSecond float64 `json:"actions_per_second"`
	FloorPerSecond   float64 `json:"floor_per_second"`
	InlineRatio      float64 `json:"inline_ratio"`
	P50Millis        float64 `json:"p50_ms"`
	P99Millis        float64 `json:"p99_ms"`
	Players          int     `json:"players"`
}

func main() {
	binary := flag.String("server", "bin/waystone", "the server to measure")
	seconds := flag.Int("seconds", 10, "the length of each round")
	beside := flag.String("beside", "", "measure what a balance `diff` or a send costs players, in place of the floor")
	flag.Parse()
	debug.SetGCPercent(1000) // The players share the cores with what they measure.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *binary, time.Duration(*seconds)*time.Second, *beside)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, binary string, length time.Duration, beside string) (err error) {
	// Beside the binary and not in the temporary folder, which may be memory and make fsync free.
	dir, err := os.MkdirTemp(filepath.Dir(binary), "bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	cluster, err := postgres.Start(ctx, postgres.Options{Dir: dir, BinDir: os.Getenv("WAYSTONE_POSTGRES_BIN"), NoFetch: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()
	floor, err := newFloor(ctx, cluster, dir, floorBytes)
	if err != nil {
		return err
	}
	inline, err := newFloor(ctx, cluster, dir, inlineBytes)
	if err != nil {
		return err
	}
	server, err := startServer(ctx, binary, cluster.URL(), dir)
	if err != nil {
		return err
	}
	defer server.stop()
	crowd, err := gather(ctx, server.address)
	if err != nil {
		return err
	}
	defer crowd.leave()
	if beside != "" {
		work, err := crowd.choreNamed(ctx, beside, cluster.URL())
		if err != nil {
			return err
		}
		return measureBeside(ctx, binary, cluster.URL(), crowd, length, work)
	}

	r, err := measure(ctx, floor, crowd, length)
	if err != nil {
		return err
	}
	if err := crowd.audit(ctx, cluster.URL()); err != nil {
		return err
	}
	inlineRate, err := inline.run(ctx, length)
	if err != nil {
		return err
	}
	r.InlineRatio = hundredths(r.ActionsPerSecond / inlineRate)
	fmt.Printf("with rows of %d bytes, which stay in their page, the floor is %.0f writes/s\n", inlineBytes, inlineRate)
	if r.RSSMiB, err = server.peakMiB(); err != nil {
		return err
	}
	fmt.Printf("median: %.0f actions/s, p50 %.1f ms, p99 %.1f ms, peak memory %.0f MiB, %.2f of the floor\n",
		r.ActionsPerSecond, r.P50Millis, r.P99Millis, r.RSSMiB, r.Ratio)
	return json.NewEncoder(os.Stdout).Encode(r)
}

// measure returns the round with the median ratio.
func measure(ctx context.Context, floor *floor, crowd *crowd, length time.Duration) (result, error) {
	if _, err := crowd.play(ctx, length/5, 0); err != nil {
		return result{}, err
	}
	var results []result
	for round := range rounds {
		bare, err := floor.run(ctx, length)
		if err != nil {
			return result{}, err
		}
		start := time.Now()
		latencies, err := crowd.play(ctx, length, 0)
		if err != nil {
			return result{}, err
		}
		rate := float64(len(latencies)) / time.Since(start).Seconds()
		results = append(results, result{
			Ratio: hundredths(rate / bare), ActionsPerSecond: math.Round(rate), FloorPerSecond: math.Round(bare),
			P50Millis: percentile(latencies, 50), P99Millis: percentile(latencies, 99), Players: players,
		})
		fmt.Printf("round %d: floor %.0f writes/s, Waystone %.0f actions/s\n", round+1, bare, rate)
	}
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.Ratio, b.Ratio) })
	return results[rounds/2], nil
}

// percentile is in milliseconds.
func percentile(latencies []time.Duration, p int) float64 {
	slices.Sort(latencies)
	return hundredths(latencies[len(latencies)*p/100].Seconds() * 1000)
}

func hundredths(n float64) float64 { return math.Round(n*100) / 100 }
