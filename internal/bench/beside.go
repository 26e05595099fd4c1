package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/metadata"
)

// longestBeside is when no further round begins.
const longestBeside = 2 * time.Minute

// A chore is long work for the server, which it does each time that it is called.
type chore func(context.Context) error

// A besideResult says what a chore costs players, at a quarter of the most that the server takes.
type besideResult struct {
	Ratio            float64 `json:"p99_ratio"`
	QuietMillis      float64 `json:"p99_ms"`
	BusyMillis       float64 `json:"p99_beside_ms"`
	ActionsPerSecond float64 `json:"actions_per_second"`
	ChoreSeconds     float64 `json:"chore_seconds"`
}

// measureBeside prints the round with the median ratio. The chore's calls are an admin's.
func measureBeside(ctx context.Context, binary, databaseURL string, c *crowd, length time.Duration, work chore) error {
	out, err := exec.CommandContext(ctx, binary, "keys", "create", "--scope=admin", "--json", "--database-url="+databaseURL).Output()
	var made struct{ Key string }
	if err = cmp.Or(err, json.Unmarshal(out, &made)); err != nil {
		return fmt.Errorf("making a key: %w", err)
	}
	asAdmin := metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+made.Key)
	peak, err := c.play(ctx, length, 0)
	if err != nil {
		return err
	}
	rate := float64(len(peak)) / length.Seconds() / 4
	pace := time.Duration(float64(players) / rate * float64(time.Second))
	var results []besideResult
	for began := time.Now(); len(results) < rounds && time.Since(began) < longestBeside; {
		quiet, err := c.play(ctx, length, pace)
		if err != nil {
			return err
		}
		busy, took, err := c.playBeside(ctx, pace, func() error { return work(asAdmin) })
		if err != nil {
			return err
		}
		r := besideResult{QuietMillis: percentile(quiet, 99), BusyMillis: percentile(busy, 99), ActionsPerSecond: math.Round(rate), ChoreSeconds: hundredths(took.Seconds())}
		r.Ratio = hundredths(r.BusyMillis / r.QuietMillis)
		results = append(results, r)
		fmt.Printf("round %d: p99 %.1f ms, and %.1f ms beside %.1f s of work\n", len(results), r.QuietMillis, r.BusyMillis, r.ChoreSeconds)
	}
	slices.SortFunc(results, func(a, b besideResult) int { return cmp.Compare(a.Ratio, b.Ratio) })
	return json.NewEncoder(os.Stdout).Encode(results[len(results)/2])
}

// playBeside returns the players' latencies while some work lasts, to within a second, and how long that was.
func (c *crowd) playBeside(ctx context.Context, pace time.Duration, work func() error) (latencies []time.Duration, took time.Duration, err error) {
	var group errgroup.Group
	began, over := time.Now(), make(chan time.Duration, 1)
	group.Go(func() error {
		defer func() { over <- time.Since(began) }()
		return work()
	})
	for len(over) == 0 && err == nil {
		var more []time.Duration
		more, err = c.play(ctx, time.Second, pace)
		latencies = append(latencies, more...)
	}
	return latencies, <-over, cmp.Or(err, group.Wait())
}
