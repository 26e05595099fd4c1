// Bench takes the measurements of docs/performance.md that need a whole server. `make bench` runs it.
// Each begins with a fresh Postgres cluster, and ends with a line of JSON.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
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
	// What is measured takes turns with its yardstick, so that a busy machine weighs on both.
	rounds = 3
)

var measurements = map[string]func(*rig, context.Context) (any, error){
	"actions":  (*rig).actions,
	"lone":     (*rig).lone,
	"replicas": (*rig).replicas,
	"mixed":    (*rig).mixed,
	"scale":    (*rig).scale,
	"soak":     (*rig).soak,
	"diff":     (*rig).besideDiff,
	"send":     (*rig).besideSend,
}

func main() {
	r := new(rig)
	flag.StringVar(&r.binary, "server", "bin/waystone", "the server to measure")
	flag.DurationVar(&r.length, "round", 10*time.Second, "the length of each round")
	name := flag.String("measure", "actions", fmt.Sprint("one of ", slices.Sorted(maps.Keys(measurements))))
	flag.Parse()
	if measurements[*name] == nil || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	debug.SetGCPercent(1000) // The players share the cores with what they measure.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := r.run(ctx, measurements[*name])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// A rig is a cluster, and what has been started on it.
type rig struct {
	binary string
	length time.Duration

	dir      string
	cluster  *postgres.Cluster
	cleanups []func()
}

func (r *rig) run(ctx context.Context, measure func(*rig, context.Context) (any, error)) (err error) {
	// Beside the binary and not in the temporary folder, which may be memory and make fsync free.
	if r.dir, err = os.MkdirTemp(filepath.Dir(r.binary), "bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(r.dir)) }()
	if r.cluster, err = postgres.Start(ctx, postgres.Options{Dir: r.dir, BinDir: os.Getenv("WAYSTONE_POSTGRES_BIN"), NoFetch: true}); err != nil {
		return err
	}
	defer func() {
		for _, cleanup := range slices.Backward(r.cleanups) {
			cleanup()
		}
		err = errors.Join(err, r.cluster.Stop())
	}()
	if err := writePack(r.packDir()); err != nil {
		return err
	}
	result, err := measure(r, ctx)
	if result == nil || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	return errors.Join(err, json.NewEncoder(os.Stdout).Encode(result))
}

func (r *rig) later(cleanup func()) { r.cleanups = append(r.cleanups, cleanup) }

// medianRound takes a measurement several times, and returns the one with the median key.
func medianRound[R any](measure func() (R, error), key func(R) float64) (none R, err error) {
	results := make([]R, rounds)
	for i := range results {
		if results[i], err = measure(); err != nil {
			return none, err
		}
		fmt.Printf("round %d: %+v\n", i+1, results[i])
	}
	return medianBy(results, key), nil
}

func medianBy[R any](results []R, key func(R) float64) R {
	slices.SortFunc(results, func(a, b R) int { return cmp.Compare(key(a), key(b)) })
	return results[len(results)/2]
}

func hundredths(n float64) float64 { return math.Round(n*100) / 100 }

func median(values []float64) float64 { return medianBy(values, func(v float64) float64 { return v }) }
