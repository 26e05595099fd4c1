// Package grant serves GrantService, and InboxService for the grants that wait.
package grant

import (
	"context"

	"github.com/google/uuid"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
)

type service struct{ store *store.Store }

// New returns GrantService.
func New(s *store.Store) rpc.GrantServiceHandler { return service{s} }

func (s service) CreateGrant(ctx context.Context, req *pb.CreateGrantRequest) (*pb.CreateGrantResponse, error) {
	grant, err := s.store.CreateGrant(ctx, gate.Caller(ctx), req)
	return &pb.CreateGrantResponse{Grant: grant}, err
}

func (s service) GetGrant(ctx context.Context, req *pb.GetGrantRequest) (*pb.GetGrantResponse, error) {
	grant, err := s.store.Grant(ctx, req.GetOrderId())
	return &pb.GetGrantResponse{Grant: grant}, err
}

func (s service) ListGrants(ctx context.Context, req *pb.ListGrantsRequest) (*pb.ListGrantsResponse, error) {
	var of store.Owned
	of.Account, _ = uuid.Parse(req.GetAccountId()) // Each is a UUID, or else empty.
	of.ID, _ = uuid.Parse(req.GetCharacterId())
	if nobody := uuid.Nil.String(); req.GetAccountId() == nobody || req.GetCharacterId() == nobody {
		return new(pb.ListGrantsResponse), nil // To the store, it would mean everybody.
	}
	grants, next, err := page.Of(req,
		func(before uuid.UUID, limit int) ([]store.Grant, error) {
			return s.store.Grants(ctx, of, before, limit)
		},
		func(g store.Grant) uuid.UUID { return g.ID })
	reply := &pb.ListGrantsResponse{NextPageToken: next}
	for _, g := range grants {
		reply.Grants = append(reply.Grants, g.Grant)
	}
	return reply, err
}

func (s service) ReverseGrant(ctx context.Context, req *pb.ReverseGrantRequest) (*pb.ReverseGrantResponse, error) {
	grant, err := s.store.ReverseGrant(ctx, gate.Caller(ctx), req)
	return &pb.ReverseGrantResponse{Grant: grant}, err
}
