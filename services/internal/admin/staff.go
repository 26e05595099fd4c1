package admin

import (
	"context"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
	"github.com/waystone-games/waystone/services/internal/view"
)

func (s service) ListStaff(ctx context.Context, req *pb.ListStaffRequest) (*pb.ListStaffResponse, error) {
	members, next, err := page.Of(req,
		func(after string, limit int) ([]*store.Staff, error) { return s.store.Members(ctx, after, limit) },
		func(m *store.Staff) string { return m.Email })
	return &pb.ListStaffResponse{Staff: each(members, view.Staff), NextPageToken: next}, err
}

func (s service) UpdateStaff(ctx context.Context, req *pb.UpdateStaffRequest) (*pb.UpdateStaffResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.UpdateStaffResponse, error) {
		member, err := tx.SetRole(ctx, uuid.MustParse(req.GetStaffId()), req.GetRole()) // The gate has validated it.
		if err != nil {
			return nil, err
		}
		return &pb.UpdateStaffResponse{Staff: view.Staff(member)}, nil
	})
}

func (s service) DeleteStaff(ctx context.Context, req *pb.DeleteStaffRequest) (*pb.DeleteStaffResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.DeleteStaffResponse, error) {
		return &pb.DeleteStaffResponse{}, tx.RemoveMember(ctx, uuid.MustParse(req.GetStaffId())) // The gate has validated it.
	})
}

// CreateInvitation takes no request id, since the receipt would hold the code.
func (s service) CreateInvitation(ctx context.Context, req *pb.CreateInvitationRequest) (*pb.CreateInvitationResponse, error) {
	made, err := s.store.Invite(ctx, gate.Caller(ctx), req.GetEmail(), req.GetRole())
	if err != nil {
		return nil, err
	}
	return &pb.CreateInvitationResponse{Invitation: invitationView(made), Code: made.Code}, nil
}

func (s service) ListInvitations(ctx context.Context, req *pb.ListInvitationsRequest) (*pb.ListInvitationsResponse, error) {
	open, next, err := page.Of(req,
		func(after string, limit int) ([]store.Invitation, error) {
			return s.store.Invitations(ctx, after, limit)
		},
		func(i store.Invitation) string { return i.Email })
	return &pb.ListInvitationsResponse{Invitations: each(open, invitationView), NextPageToken: next}, err
}

func (s service) DeleteInvitation(ctx context.Context, req *pb.DeleteInvitationRequest) (*pb.DeleteInvitationResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.DeleteInvitationResponse, error) {
		return &pb.DeleteInvitationResponse{}, tx.RevokeInvitation(ctx, req.GetInvitationId())
	})
}

func invitationView(i store.Invitation) *pb.Invitation {
	return &pb.Invitation{Id: i.ID, Email: i.Email, Role: i.Role, Inviter: i.Inviter, ExpireTime: timestamppb.New(i.ExpireTime)}
}
