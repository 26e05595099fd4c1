package authoring

import (
	"context"
	"sync/atomic"
	"time"

	"connectrpc.com/connect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/view"
)

// progressEvery is the least time between two reports of the solver's progress.
const progressEvery = 200 * time.Millisecond

func verdictOf(found *store.Findings) *pb.ValidateDraftResponse {
	return &pb.ValidateDraftResponse{Sound: len(found.Errors()) == 0, Diagnostics: view.Diagnostics(found.Diagnostics), Proof: found.Proof}
}

func (s service) ValidateDraft(ctx context.Context, req *pb.ValidateDraftRequest) (*pb.ValidateDraftResponse, error) {
	d, err := s.store.Draft(ctx, req)
	if err != nil {
		return nil, err
	}
	found, err := d.Check()
	if err == nil && !req.GetSkipSolver() {
		found, err = d.Prove(ctx, nil)
	}
	if err != nil {
		return nil, err
	}
	return verdictOf(found), nil
}

func (s service) SolveDraft(ctx context.Context, req *pb.SolveDraftRequest, stream *connect.ServerStream[pb.SolveDraftResponse]) error {
	d, err := s.store.Draft(ctx, req)
	if err != nil {
		return err
	}
	// The solver never waits for the client, who could otherwise keep it from everyone else.
	var (
		states atomic.Int32
		found  *store.Findings
	)
	done := make(chan error, 1)
	go func() {
		var err error
		found, err = d.Prove(ctx, func(n int) { states.Store(int32(n)) })
		done <- err
	}()
	for tick := time.Tick(progressEvery); ; {
		select {
		case err := <-done:
			if err != nil {
				return err
			}
			return stream.Send(&pb.SolveDraftResponse{States: found.Proof.GetStates(), Result: verdictOf(found)})
		case <-tick:
			if err := stream.Send(&pb.SolveDraftResponse{States: states.Load()}); err != nil {
				return err
			}
		}
	}
}
