// Package combat serves CombatService.
package combat

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

type service struct{ store *store.Store }

// New returns the service.
func New(s *store.Store) rpc.CombatServiceHandler { return service{s} }

func (s service) StartFight(ctx context.Context, req *pb.StartFightRequest) (*pb.StartFightResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.StartFightResponse, error) {
		return &pb.StartFightResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s service) PlayRound(ctx context.Context, req *pb.PlayRoundRequest) (*pb.PlayRoundResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.PlayRoundResponse, error) {
		return &pb.PlayRoundResponse{Character: t.View(), Events: t.Events}, nil
	})
}
