package account

import (
	"context"

	"github.com/google/uuid"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

func self(ctx context.Context) uuid.UUID { return gate.Caller(ctx).Session.Account }

// accountAfter returns an account as a change has left it, unless that failed.
func (s *service) accountAfter(ctx context.Context, id uuid.UUID, change error) (*pb.Account, error) {
	if change != nil {
		return nil, change
	}
	return s.store.Account(ctx, id)
}

func (s *service) link(ctx context.Context, id uuid.UUID, identity store.Identity) (*pb.Account, error) {
	return s.accountAfter(ctx, id, s.store.Link(ctx, gate.Caller(ctx), id, identity))
}

func (s *service) GetAccount(ctx context.Context, _ *pb.GetAccountRequest) (*pb.GetAccountResponse, error) {
	account, err := s.store.Account(ctx, self(ctx))
	return &pb.GetAccountResponse{Account: account}, err
}

func (s *service) LinkEmail(ctx context.Context, req *pb.LinkEmailRequest) (*pb.LinkEmailResponse, error) {
	account, err := s.accountAfter(ctx, self(ctx), s.store.LinkEmail(ctx, gate.Caller(ctx), req.GetEmail(), req.GetPassword()))
	return &pb.LinkEmailResponse{Account: account}, err
}

func (s *service) LinkDevice(ctx context.Context, req *pb.LinkDeviceRequest) (*pb.LinkDeviceResponse, error) {
	account, err := s.link(ctx, self(ctx), store.Device(req.GetDeviceId()))
	return &pb.LinkDeviceResponse{Account: account}, err
}

func (s *service) LinkIdToken(ctx context.Context, req *pb.LinkIdTokenRequest) (*pb.LinkIdTokenResponse, error) { //nolint:revive // The generator spells it so.
	issuer, subject, err := s.idTokens.Verify(ctx, req.GetIdToken())
	if err != nil {
		return nil, err
	}
	account, err := s.link(ctx, self(ctx), store.Subject(issuer, subject))
	return &pb.LinkIdTokenResponse{Account: account}, err
}

func (s *service) LinkExternal(ctx context.Context, req *pb.LinkExternalRequest) (*pb.LinkExternalResponse, error) {
	account, err := s.link(ctx, uuid.MustParse(req.GetAccountId()), store.External(req.GetExternalId()))
	return &pb.LinkExternalResponse{Account: account}, err
}

func (s *service) UnlinkIdentity(ctx context.Context, req *pb.UnlinkIdentityRequest) (*pb.UnlinkIdentityResponse, error) {
	account, err := s.accountAfter(ctx, self(ctx), s.store.Unlink(ctx, gate.Caller(ctx), uuid.MustParse(req.GetIdentityId()), req.GetPassword()))
	return &pb.UnlinkIdentityResponse{Account: account}, err
}
