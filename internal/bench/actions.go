package main

import (
	"context"
	"fmt"
	"math"

	"github.com/waystone-games/waystone/internal/load"
)

type actionsResult struct {
	Ratio            float64 `json:"ratio"`
	RSSMiB           float64 `json:"rss_mib"`
	ActionsPerSecond float64 `json:"actions_per_second"`
	FloorPerSecond   float64 `json:"floor_per_second"`
	GRPCRatio        float64 `json:"grpc_ratio"`
	GRPCRSSMiB       float64 `json:"grpc_rss_mib"`
	InlineRatio      float64 `json:"inline_ratio"`
	P50Millis        float64 `json:"p50_ms"`
	P99Millis        float64 `json:"p99_ms"`
	Players          int     `json:"players"`
}

// actions measures the most durable actions a second, against the floor.
func (r *rig) actions(ctx context.Context) (any, error) {
	bare, err := r.newFloor(ctx, floorBytes)
	if err != nil {
		return nil, err
	}
	inline, err := r.newFloor(ctx, inlineBytes)
	if err != nil {
		return nil, err
	}
	s, err := r.serve(ctx, r.cluster.URL())
	if err != nil {
		return nil, err
	}
	overConnect, err := r.muster(ctx, load.Options{Players: players}, s)
	if err != nil {
		return nil, err
	}
	// A server of its own, so that the first's memory is that of 64 players.
	other, err := r.serve(ctx, r.cluster.URL())
	if err != nil {
		return nil, err
	}
	overGRPC, err := r.muster(ctx, load.Options{Players: players, GRPC: true}, other)
	if err != nil {
		return nil, err
	}
	var grpcRatios []float64
	result, err := medianRound(func() (actionsResult, error) {
		played, err := overConnect.play(ctx, r.length, 0)
		if err != nil {
			return actionsResult{}, err
		}
		floor, err := bare.run(ctx, players, r.length)
		if err != nil {
			return actionsResult{}, err
		}
		also, err := overGRPC.play(ctx, r.length, 0)
		if err != nil {
			return actionsResult{}, err
		}
		grpcRatios = append(grpcRatios, hundredths(also.ChangesPerSecond/floor))
		return actionsResult{
			Ratio: hundredths(played.ChangesPerSecond / floor), GRPCRatio: grpcRatios[len(grpcRatios)-1], ActionsPerSecond: played.ChangesPerSecond,
			FloorPerSecond: math.Round(floor), P50Millis: played.P50Millis, P99Millis: played.P99Millis, Players: players,
		}, nil
	}, func(r actionsResult) float64 { return r.Ratio })
	if err != nil {
		return nil, err
	}
	if err := s.audit(ctx, overConnect.acknowledged+overGRPC.acknowledged); err != nil {
		return nil, err
	}
	inlineRate, err := inline.run(ctx, players, r.length)
	if err != nil {
		return nil, err
	}
	fmt.Printf("with rows of %d bytes, which stay in their page, the floor is %.0f writes a second\n", inlineBytes, inlineRate)
	result.InlineRatio, result.GRPCRatio = hundredths(result.ActionsPerSecond/inlineRate), median(grpcRatios)
	if result.GRPCRSSMiB, err = other.peakMiB(); err != nil {
		return nil, err
	}
	result.RSSMiB, err = s.peakMiB()
	return result, err
}

type loneResult struct {
	P50Millis   float64 `json:"p50_ms"`
	P99Millis   float64 `json:"p99_ms"`
	FloorMillis float64 `json:"floor_mean_ms"`
}

// lone measures what one player waits, beside what one client of the floor does.
func (r *rig) lone(ctx context.Context) (any, error) {
	bare, err := r.newFloor(ctx, floorBytes)
	if err != nil {
		return nil, err
	}
	s, err := r.serve(ctx, r.cluster.URL())
	if err != nil {
		return nil, err
	}
	hero, err := r.muster(ctx, load.Options{Players: 1}, s)
	if err != nil {
		return nil, err
	}
	return medianRound(func() (loneResult, error) {
		played, err := hero.play(ctx, r.length, 0)
		if err != nil {
			return loneResult{}, err
		}
		floor, err := bare.run(ctx, 1, r.length)
		return loneResult{played.P50Millis, played.P99Millis, hundredths(1000 / floor)}, err
	}, func(r loneResult) float64 { return r.P50Millis })
}

// A rateResult compares the actions a second of two crowds.
type rateResult struct {
	Ratio     float64 `json:"ratio"`
	PerSecond float64 `json:"actions_per_second"`
	Yardstick float64 `json:"yardstick_per_second"`
}

func (r *rig) compareRates(ctx context.Context, measured, yardstick *heroes) (rateResult, error) {
	return medianRound(func() (rateResult, error) {
		usual, err := yardstick.play(ctx, r.length, 0)
		if err != nil {
			return rateResult{}, err
		}
		played, err := measured.play(ctx, r.length, 0)
		if err != nil {
			return rateResult{}, err
		}
		return rateResult{hundredths(played.ChangesPerSecond / usual.ChangesPerSecond), played.ChangesPerSecond, usual.ChangesPerSecond}, nil
	}, func(r rateResult) float64 { return r.Ratio })
}

// replicas has players call two servers in turn, so that no cached row is ever right, against players who keep to one.
func (r *rig) replicas(ctx context.Context) (_ any, err error) {
	var servers [2]*server
	for i := range servers {
		if servers[i], err = r.serve(ctx, r.cluster.URL()); err != nil {
			return nil, err
		}
	}
	roaming, err := r.muster(ctx, load.Options{Players: players}, servers[:]...)
	if err != nil {
		return nil, err
	}
	staying, err := r.muster(ctx, load.Options{Players: players}, servers[0])
	if err != nil {
		return nil, err
	}
	result, err := r.compareRates(ctx, roaming, staying)
	if err != nil {
		return nil, err
	}
	return result, servers[0].audit(ctx, roaming.acknowledged+staying.acknowledged)
}

const (
	mixedPlayers = 1000
	mixedRate    = 1000
)

// mixed plays every system at a fixed rate, with reads and streams, as `waystone loadtest` does.
func (r *rig) mixed(ctx context.Context) (any, error) {
	s, err := r.serve(ctx, r.cluster.URL())
	if err != nil {
		return nil, err
	}
	crowd, err := r.gather(ctx, load.Options{Players: mixedPlayers, Errands: true, Streams: true}, s)
	if err != nil {
		return nil, err
	}
	crowd.Play(ctx, r.length/2, mixedRate)
	report := crowd.Play(ctx, rounds*r.length, mixedRate)
	fmt.Print(report)
	report.RPCs = nil
	peak, err := s.peakMiB()
	return struct {
		*load.Report
		RSSMiB float64 `json:"rss_mib"`
	}{report, peak}, err
}
