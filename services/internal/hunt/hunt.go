// Package hunt serves HuntService.
package hunt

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
func New(s *store.Store) rpc.HuntServiceHandler { return service{s} }

func (s service) GetHunt(ctx context.Context, req *pb.GetHuntRequest) (*pb.GetHuntResponse, error) {
	return store.Look(ctx, s.store, gate.Caller(ctx), req.GetCharacterId(), func(t *store.Turn) (*pb.GetHuntResponse, error) {
		view, err := realm.Hunt(t.Turn)
		return &pb.GetHuntResponse{Character: t.View(), Hunt: view}, err
	})
}

func (s service) StartHunt(ctx context.Context, req *pb.StartHuntRequest) (*pb.StartHuntResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.StartHuntResponse, error) {
		hunt, err := realm.Hunt(t.Turn)
		return &pb.StartHuntResponse{Character: t.View(), Events: t.Events, Hunt: hunt}, err
	})
}
