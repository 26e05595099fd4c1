// Package account serves AccountService.
package account

import (
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/view"
)

type service struct{ store *store.Store }

// New returns the service.
func New(s *store.Store) rpc.AccountServiceHandler { return service{s} }

func (s service) SignIn(ctx context.Context, req *pb.SignInRequest) (*pb.SignInResponse, error) {
	token, session, err := s.store.SignInDevice(ctx, req.GetDeviceId())
	if err != nil {
		return nil, err
	}
	return &pb.SignInResponse{Token: token, Session: sessionView(session)}, nil
}

func (s service) SignInStaff(ctx context.Context, req *pb.SignInStaffRequest) (*pb.SignInStaffResponse, error) {
	token, session, err := s.store.SignInStaff(ctx, req.GetEmail(), req.GetPassword())
	if err != nil {
		return nil, err
	}
	return &pb.SignInStaffResponse{Token: token, Session: sessionView(session)}, nil
}

func (s service) AcceptInvitation(ctx context.Context, req *pb.AcceptInvitationRequest) (*pb.AcceptInvitationResponse, error) {
	token, session, err := s.store.AcceptInvitation(ctx, req.GetCode(), req.GetEmail(), req.GetPassword())
	if err != nil {
		return nil, err
	}
	return &pb.AcceptInvitationResponse{Token: token, Session: sessionView(session)}, nil
}

func (service) GetSession(ctx context.Context, _ *pb.GetSessionRequest) (*pb.GetSessionResponse, error) {
	return &pb.GetSessionResponse{Session: sessionView(gate.Caller(ctx).Session)}, nil
}

func (s service) ChangePassword(ctx context.Context, req *pb.ChangePasswordRequest) (*pb.ChangePasswordResponse, error) {
	return &pb.ChangePasswordResponse{}, s.store.ChangePassword(ctx, gate.Caller(ctx), req.GetCurrentPassword(), req.GetNewPassword())
}

func (s service) SignOut(ctx context.Context, _ *pb.SignOutRequest) (*pb.SignOutResponse, error) {
	return &pb.SignOutResponse{}, s.store.SignOut(ctx, gate.Caller(ctx).Session)
}

func sessionView(session *store.Session) *pb.Session {
	shown := new(pb.Session)
	if !session.ExpireTime.IsZero() {
		shown.ExpireTime = timestamppb.New(session.ExpireTime)
	}
	if session.Staff != nil {
		shown.Staff = view.Staff(session.Staff)
	} else {
		shown.AccountId = session.Account.String()
	}
	return shown
}
