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

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A labResult says what the balance lab costs players, at a quarter of the most that the server takes.
type labResult struct {
	Ratio            float64 `json:"p99_ratio"`
	QuietMillis      float64 `json:"p99_ms"`
	BusyMillis       float64 `json:"p99_with_lab_ms"`
	ActionsPerSecond float64 `json:"actions_per_second"`
	DiffSeconds      float64 `json:"diff_seconds"`
}

// measureLab prints the round with the median ratio.
func measureLab(ctx context.Context, binary, databaseURL string, c *crowd, length time.Duration) error {
	out, err := exec.CommandContext(ctx, binary, "keys", "create", "--scope=admin", "--json", "--database-url="+databaseURL).Output()
	var made struct{ Key string }
	if err = cmp.Or(err, json.Unmarshal(out, &made)); err != nil {
		return fmt.Errorf("making a key: %w", err)
	}
	author := &author{pb.NewLabServiceClient(c.players[0].conn), made.Key, 0}
	peak, err := c.play(ctx, length, 0)
	if err != nil {
		return err
	}
	rate := float64(len(peak)) / length.Seconds() / 4
	pace := time.Duration(float64(players) / rate * float64(time.Second))
	results := make([]labResult, rounds)
	for i := range results {
		quiet, err := c.play(ctx, length, pace)
		if err != nil {
			return err
		}
		busy, diffs, err := author.workBeside(ctx, c, length, pace)
		if err != nil {
			return err
		}
		r := labResult{QuietMillis: percentile(quiet, 99), BusyMillis: percentile(busy, 99), ActionsPerSecond: math.Round(rate), DiffSeconds: hundredths(diffs.Seconds())}
		r.Ratio = hundredths(r.BusyMillis / r.QuietMillis)
		results[i] = r
		fmt.Printf("round %d: p99 %.1f ms, and %.1f ms beside diffs of %.1f s each\n", i+1, r.QuietMillis, r.BusyMillis, r.DiffSeconds)
	}
	slices.SortFunc(results, func(a, b labResult) int { return cmp.Compare(a.Ratio, b.Ratio) })
	return json.NewEncoder(os.Stdout).Encode(results[rounds/2])
}

// An author asks for one balance diff after another, each on seeds that the lab has not kept.
type author struct {
	lab  pb.LabServiceClient
	key  string
	seed int64
}

// workBeside returns the players' latencies meanwhile, and how long the first diff took.
func (a *author) workBeside(ctx context.Context, c *crowd, length, pace time.Duration) (latencies []time.Duration, diff time.Duration, err error) {
	group, ctx := errgroup.WithContext(ctx)
	working, stop := context.WithCancel(ctx)
	began, first := time.Now(), make(chan time.Duration, 1)
	group.Go(func() error {
		defer close(first)
		for {
			switch err := a.diff(working); {
			case working.Err() != nil:
				return nil
			case err != nil:
				return err
			case len(first) == 0:
				first <- time.Since(began)
			}
		}
	})
	for len(first) == 0 && err == nil {
		var more []time.Duration
		more, err = c.play(ctx, length, pace)
		latencies = append(latencies, more...)
	}
	stop()
	err = cmp.Or(group.Wait(), err)
	return latencies, <-first, err
}

func (a *author) diff(ctx context.Context) error {
	a.seed += 1000
	stream, err := a.lab.CompareBalance(metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+a.key), &pb.CompareBalanceRequest{
		PackId: packID, Plan: &pb.LabPlan{Seed: &a.seed}, Settings: map[string]float64{"realm.monsterStatMultiplier": 1.1},
	})
	for reply := new(pb.CompareBalanceResponse); err == nil && reply.GetComparison() == nil; {
		reply, err = stream.Recv()
	}
	return err
}
