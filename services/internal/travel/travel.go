// Package travel serves TravelService.
package travel

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/rules/realm"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

type service struct{ store *store.Store }

// New returns the service.
func New(s *store.Store) rpc.TravelServiceHandler { return service{s} }

func (s service) GetMap(ctx context.Context, req *pb.GetMapRequest) (*pb.GetMapResponse, error) {
	return store.Look(ctx, s.store, gate.Caller(ctx), req.GetCharacterId(), func(t *store.Turn) (*pb.GetMapResponse, error) {
		view, err := realm.Map(t.Turn)
		return &pb.GetMapResponse{Character: t.View(), Map: view}, err
	})
}

func (s service) StartTravel(ctx context.Context, req *pb.StartTravelRequest) (*pb.StartTravelResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.StartTravelResponse, error) {
		return &pb.StartTravelResponse{Character: t.View(), Events: t.Events}, nil
	})
}
