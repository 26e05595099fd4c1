// Package account serves AccountService.
package account

import (
	"context"
	"log/slog"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/idtoken"
	"github.com/waystone-games/waystone/internal/mail"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

// Options are those of the same names in package services.
type Options struct {
	Log         *slog.Logger
	PublicURL   string
	Mail        *mail.Sender
	OIDCClients []idtoken.Client
}

type service struct {
	Options
	store    *store.Store
	idTokens *idtoken.Verifier
	// forgetful are the emails that wait for a link to reset a password.
	forgetful chan string
}

// New returns the service. It sends mail until the store closes.
func New(s *store.Store, o Options) rpc.AccountServiceHandler {
	accounts := &service{o, s, idtoken.New(o.OIDCClients, s.Now, o.Log), make(chan string, mailQueue)}
	if o.Mail != nil {
		for range mailWorkers {
			s.Go(accounts.mailResets)
		}
	}
	return accounts
}

func (s *service) SignIn(ctx context.Context, req *pb.SignInRequest) (*pb.SignInResponse, error) {
	token, session, err := s.store.SignIn(ctx, gate.Caller(ctx), store.Device(req.GetDeviceId()))
	return &pb.SignInResponse{Token: token, Session: s.view(session)}, err
}

func (s *service) SignInEmail(ctx context.Context, req *pb.SignInEmailRequest) (*pb.SignInEmailResponse, error) {
	token, session, err := s.store.SignInEmail(ctx, gate.Caller(ctx), req.GetEmail(), req.GetPassword())
	return &pb.SignInEmailResponse{Token: token, Session: s.view(session)}, err
}

func (s *service) SignInIdToken(ctx context.Context, req *pb.SignInIdTokenRequest) (*pb.SignInIdTokenResponse, error) { //nolint:revive // The generator spells it so.
	issuer, subject, err := s.idTokens.Verify(ctx, req.GetIdToken())
	if err != nil {
		return nil, err
	}
	token, session, err := s.store.SignIn(ctx, gate.Caller(ctx), store.Subject(issuer, subject))
	return &pb.SignInIdTokenResponse{Token: token, Session: s.view(session)}, err
}

func (s *service) SignInExternal(ctx context.Context, req *pb.SignInExternalRequest) (*pb.SignInExternalResponse, error) {
	token, session, err := s.store.SignIn(ctx, gate.Caller(ctx), store.External(req.GetExternalId()))
	return &pb.SignInExternalResponse{Token: token, Session: s.view(session)}, err
}

func (s *service) SignInStaff(ctx context.Context, req *pb.SignInStaffRequest) (*pb.SignInStaffResponse, error) {
	token, session, err := s.store.SignInStaff(ctx, gate.Caller(ctx), req.GetEmail(), req.GetPassword())
	return &pb.SignInStaffResponse{Token: token, Session: s.view(session)}, err
}

func (s *service) AcceptInvitation(ctx context.Context, req *pb.AcceptInvitationRequest) (*pb.AcceptInvitationResponse, error) {
	token, session, err := s.store.AcceptInvitation(ctx, req.GetCode(), req.GetEmail(), req.GetPassword())
	return &pb.AcceptInvitationResponse{Token: token, Session: s.view(session)}, err
}
