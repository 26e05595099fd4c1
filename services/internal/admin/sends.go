package admin

import (
	"context"

	"github.com/google/uuid"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/sheet"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
)

func (s service) CreateSend(ctx context.Context, req *pb.CreateSendRequest) (_ *pb.CreateSendResponse, err error) {
	var roster *sheet.Roster
	if table := req.GetAudience().Csv; table != nil {
		if roster, err = sheet.ReadRoster(table); err != nil {
			return nil, fault.Invalid("audience.csv", err.Error())
		}
	}
	if req.GetValidateOnly() {
		req.RequestId = "" // A count keeps no receipt, which would hold rows of the table.
	}
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.CreateSendResponse, error) {
		return tx.CreateSend(ctx, req, roster)
	})
}

// sendID takes a request that the gate has validated.
func sendID(req interface{ GetSendId() string }) uuid.UUID { return uuid.MustParse(req.GetSendId()) }

func (s service) GetSend(ctx context.Context, req *pb.GetSendRequest) (*pb.GetSendResponse, error) {
	send, err := s.store.Send(ctx, sendID(req))
	return &pb.GetSendResponse{Send: send}, err
}

func (s service) ListSends(ctx context.Context, req *pb.ListSendsRequest) (*pb.ListSendsResponse, error) {
	sends, next, err := page.Of(req,
		func(before uuid.UUID, limit int) ([]*pb.Send, error) {
			return s.store.Sends(ctx, req.GetPackId(), before, limit)
		},
		func(send *pb.Send) uuid.UUID { return uuid.MustParse(send.GetId()) })
	return &pb.ListSendsResponse{Sends: sends, NextPageToken: next}, err
}

func (s service) ListSendProblems(ctx context.Context, req *pb.ListSendProblemsRequest) (*pb.ListSendProblemsResponse, error) {
	problems, next, err := page.Of(req,
		func(after, limit int) ([]store.SendProblem, error) {
			return s.store.SendProblems(ctx, sendID(req), after, limit)
		},
		func(p store.SendProblem) int { return p.Place })
	return &pb.ListSendProblemsResponse{Problems: each(problems, func(p store.SendProblem) *pb.SendProblem { return p.SendProblem }), NextPageToken: next}, err
}

func (s service) CancelSend(ctx context.Context, req *pb.CancelSendRequest) (*pb.CancelSendResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.CancelSendResponse, error) {
		send, err := tx.CancelSend(ctx, sendID(req))
		return &pb.CancelSendResponse{Send: send}, err
	})
}
