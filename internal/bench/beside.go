package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/load"
	"github.com/waystone-games/waystone/internal/throng"
)

const (
	// besideRate is the players' actions a second, which leaves two cores room for other work.
	besideRate = 1000
	// longestBeside is when no further round begins.
	longestBeside = 2 * time.Minute
	// sendPlayers is how many a send is for, besides the heroes.
	sendPlayers = 100_000
)

// A besideResult says what long work for the server costs its players.
type besideResult struct {
	Ratio        float64 `json:"p99_ratio"`
	QuietMillis  float64 `json:"p99_ms"`
	BusyMillis   float64 `json:"p99_beside_ms"`
	ChoreSeconds float64 `json:"chore_seconds"`
}

// besideDiff asks for the default balance diff, each time on seeds that the lab has not kept.
func (r *rig) besideDiff(ctx context.Context) (any, error) {
	s, err := r.serve(ctx, r.cluster.URL())
	if err != nil {
		return nil, err
	}
	var seed int64
	return r.beside(ctx, s, func(ctx context.Context) error {
		seed += 1000
		stream, err := clientOf(s, rpc.NewLabServiceClient).CompareBalance(ctx, &pb.CompareBalanceRequest{
			PackId: packID, Plan: &pb.LabPlan{Seed: &seed}, Settings: map[string]float64{"realm.monsterStatMultiplier": 1.1},
		})
		if err != nil {
			return err
		}
		for stream.Receive() && stream.Msg().GetComparison() == nil { //nolint:revive // The rest is progress.
		}
		return cmp.Or(stream.Err(), stream.Close())
	})
}

// besideSend gives everyone coin.
func (r *rig) besideSend(ctx context.Context) (any, error) {
	s, err := r.serve(ctx, r.cluster.URL())
	if err != nil {
		return nil, err
	}
	if err := r.populate(ctx, s, sendPlayers, 0); err != nil {
		return nil, err
	}
	admin := clientOf(s, rpc.NewAdminServiceClient)
	return r.beside(ctx, s, func(ctx context.Context) error {
		made, err := admin.CreateSend(ctx, &pb.CreateSendRequest{PackId: packID, Audience: new(pb.Audience), Message: "With our apologies", Bundle: &pb.Bundle{Coin: 50}})
		for send := made.GetSend(); err == nil && send.GetState() == pb.SendState_SEND_STATE_RUNNING; {
			time.Sleep(200 * time.Millisecond)
			var got *pb.GetSendResponse
			got, err = admin.GetSend(ctx, &pb.GetSendRequest{SendId: send.GetId()})
			send = got.GetSend()
		}
		return err
	})
}

// populate adds copies of a mid-game hero who has taken so many actions.
func (r *rig) populate(ctx context.Context, s *server, n, actions int) error {
	crowd, err := r.gather(ctx, load.Options{Players: 1, Packs: []string{packID}}, s)
	if err != nil {
		return err
	}
	id := crowd.Characters()[0]
	if err := s.season(ctx, 1, id); err != nil {
		return err
	}
	for acted := int64(0); acted < int64(actions) && ctx.Err() == nil; {
		acted += crowd.Play(ctx, 20*time.Millisecond, 1).Changes
	}
	start := time.Now()
	if err := throng.Copy(ctx, s.db, id, n); err != nil {
		return err
	}
	// Or writing the copies out would slow the rounds that follow.
	if _, err := s.db.Exec(ctx, "CHECKPOINT"); err != nil {
		return err
	}
	fmt.Printf("made %d characters in %.0f s\n", n, time.Since(start).Seconds())
	return nil
}

// beside returns the round with the median ratio. The chore's calls are an admin's.
func (r *rig) beside(ctx context.Context, s *server, chore func(context.Context) error) (any, error) {
	asAdmin, err := s.asAdmin(ctx)
	if err != nil {
		return nil, err
	}
	h, err := r.muster(ctx, load.Options{Players: players}, s)
	if err != nil {
		return nil, err
	}
	var results []besideResult
	for began := time.Now(); len(results) < rounds && time.Since(began) < longestBeside; {
		quiet, err := h.play(ctx, r.length, besideRate)
		if err != nil {
			return nil, err
		}
		working, done := context.WithCancel(ctx)
		failed := make(chan error, 1)
		go func() {
			defer done()
			failed <- chore(asAdmin)
		}()
		busy := h.Play(working, time.Hour, besideRate)
		if err := <-failed; err != nil || busy.Failed > 0 {
			return nil, cmp.Or(err, fmt.Errorf("calls failed:\n%s", busy))
		}
		results = append(results, besideResult{hundredths(busy.P99Millis / quiet.P99Millis), quiet.P99Millis, busy.P99Millis, busy.Seconds})
		fmt.Printf("round %d: %+v\n", len(results), results[len(results)-1])
	}
	return medianBy(results, func(r besideResult) float64 { return r.Ratio }), nil
}
