package grant

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

type inbox struct{ store *store.Store }

// NewInbox returns InboxService.
func NewInbox(s *store.Store) rpc.InboxServiceHandler { return inbox{s} }

func (s inbox) GetInbox(ctx context.Context, req *pb.GetInboxRequest) (*pb.GetInboxResponse, error) {
	return store.Look(ctx, s.store, gate.Caller(ctx), req.GetCharacterId(), func(t *store.Turn) (*pb.GetInboxResponse, error) {
		return &pb.GetInboxResponse{Character: t.View(), Parcels: t.Inbox()}, nil
	})
}

func (s inbox) ClaimParcel(ctx context.Context, req *pb.ClaimParcelRequest) (*pb.ClaimParcelResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.ClaimParcelResponse, error) {
		return &pb.ClaimParcelResponse{Character: t.View(), Events: t.Events}, nil
	})
}
