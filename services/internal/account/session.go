package account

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

func (s *service) GetSession(ctx context.Context, _ *pb.GetSessionRequest) (*pb.GetSessionResponse, error) {
	return &pb.GetSessionResponse{Session: s.view(gate.Caller(ctx).Session)}, nil
}

func (s *service) RenewSession(ctx context.Context, _ *pb.RenewSessionRequest) (*pb.RenewSessionResponse, error) {
	session, err := s.store.RenewSession(ctx, gate.Caller(ctx))
	return &pb.RenewSessionResponse{Token: gate.Token(ctx), Session: s.view(session)}, err
}

func (s *service) ListSessions(ctx context.Context, req *pb.ListSessionsRequest) (*pb.ListSessionsResponse, error) {
	all, err := s.store.Sessions(ctx, gate.Caller(ctx))
	if err != nil {
		return nil, err
	}
	sessions, next, err := page.Slice(req, all)
	reply := &pb.ListSessionsResponse{NextPageToken: next}
	for _, session := range sessions {
		reply.Sessions = append(reply.Sessions, s.view(session))
	}
	return reply, err
}

func (s *service) RevokeSession(ctx context.Context, req *pb.RevokeSessionRequest) (*pb.RevokeSessionResponse, error) {
	return &pb.RevokeSessionResponse{}, s.store.RevokeSession(ctx, gate.Caller(ctx), req.GetSessionId())
}

func (s *service) RevokeOtherSessions(ctx context.Context, _ *pb.RevokeOtherSessionsRequest) (*pb.RevokeOtherSessionsResponse, error) {
	return &pb.RevokeOtherSessionsResponse{}, s.store.RevokeOtherSessions(ctx, gate.Caller(ctx))
}

func (s *service) SignOut(ctx context.Context, _ *pb.SignOutRequest) (*pb.SignOutResponse, error) {
	return &pb.SignOutResponse{}, s.store.SignOut(ctx, gate.Caller(ctx).Session)
}

// view takes the nil session of a call that failed.
func (s *service) view(session *store.Session) *pb.Session {
	if session == nil {
		return nil
	}
	shown := &pb.Session{Id: session.ID(), UserAgent: session.UserAgent, ServerTime: timestamppb.New(s.store.Now())}
	if !session.ExpireTime.IsZero() {
		shown.CreateTime, shown.ExpireTime = timestamppb.New(session.CreateTime), timestamppb.New(session.ExpireTime)
	}
	if session.Identity != uuid.Nil {
		shown.IdentityId = session.Identity.String()
	}
	if session.Staff != nil {
		shown.Staff = view.Staff(session.Staff)
	} else {
		shown.AccountId = session.Account.String()
	}
	return shown
}
