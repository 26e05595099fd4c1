// Package account serves AccountService.
package account

import (
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

type service struct{ store *store.Store }

// New returns the service.
func New(s *store.Store) rpc.AccountServiceHandler { return service{s} }

func (s service) SignIn(ctx context.Context, req *pb.SignInRequest) (*pb.SignInResponse, error) {
	token, session, err := s.store.SignInDevice(ctx, req.GetDeviceId())
	if err != nil {
		return nil, err
	}
	return &pb.SignInResponse{Token: token, Session: view(session)}, nil
}

func (s service) SignInStaff(ctx context.Context, req *pb.SignInStaffRequest) (*pb.SignInStaffResponse, error) {
	token, session, err := s.store.SignInStaff(ctx, req.GetEmail(), req.GetPassword())
	if err != nil {
		return nil, err
	}
	return &pb.SignInStaffResponse{Token: token, Session: view(session)}, nil
}

func (s service) AcceptInvitation(ctx context.Context, req *pb.AcceptInvitationRequest) (*pb.AcceptInvitationResponse, error) {
	token, session, err := s.store.AcceptInvitation(ctx, req.GetCode(), req.GetEmail(), req.GetPassword())
	if err != nil {
		return nil, err
	}
	return &pb.AcceptInvitationResponse{Token: token, Session: view(session)}, nil
}

func (service) GetSession(ctx context.Context, _ *pb.GetSessionRequest) (*pb.GetSessionResponse, error) {
	return &pb.GetSessionResponse{Session: view(gate.Caller(ctx).Session)}, nil
}

func (s service) SignOut(ctx context.Context, _ *pb.SignOutRequest) (*pb.SignOutResponse, error) {
	return &pb.SignOutResponse{}, s.store.SignOut(ctx, gate.Caller(ctx).Session)
}

func view(session *store.Session) *pb.Session {
	view := new(pb.Session)
	if !session.ExpireTime.IsZero() {
		view.ExpireTime = timestamppb.New(session.ExpireTime)
	}
	if staff := session.Staff; staff != nil {
		view.Staff = &pb.Staff{Id: staff.ID.String(), Email: staff.Email, Role: staff.Role}
	} else {
		view.AccountId = session.Account.String()
	}
	return view
}
