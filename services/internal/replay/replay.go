// Package replay serves ReplayService.
package replay

import (
	"cmp"
	"context"

	"golang.org/x/sync/semaphore"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/page"
)

// replaysAtOnce leaves the other cores and connections to players. Calls beyond it wait their turn.
const replaysAtOnce = 1

type service struct {
	store   *store.Store
	replays *semaphore.Weighted
}

// New returns the service.
func New(s *store.Store) rpc.ReplayServiceHandler {
	return service{s, semaphore.NewWeighted(replaysAtOnce)}
}

func (s service) FindJournal(ctx context.Context, req *pb.FindJournalRequest) (*pb.FindJournalResponse, error) {
	if named := req.GetPackId() != "" && req.GetName() != ""; named == (req.GetCharacterId() != "") {
		return nil, fault.Invalid("character_id", "must be given, or else both pack_id and name")
	}
	journal, err := s.store.FindJournal(ctx, req.GetCharacterId(), req.GetPackId(), req.GetName())
	return &pb.FindJournalResponse{Journal: journal}, err
}

func (s service) VerifyJournal(ctx context.Context, req *pb.VerifyJournalRequest) (*pb.VerifyJournalResponse, error) {
	var upTo int64
	if err := page.Read(req.GetPageToken(), &upTo); err != nil || upTo < 0 {
		return nil, page.ErrToken
	}
	if err := s.replays.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.replays.Release(1)
	verdict, err := s.store.VerifyJournal(ctx, req.GetCharacterId(), upTo)
	if err != nil {
		return nil, err
	}
	reply := &pb.VerifyJournalResponse{Stretches: verdict.Stretches, StateConfirmed: verdict.StateConfirmed}
	if verdict.Earlier > 0 {
		reply.NextPageToken, err = page.Token(verdict.Earlier)
	}
	return reply, err
}

func (s service) ListJournalRows(ctx context.Context, req *pb.ListJournalRowsRequest) (*pb.ListJournalRowsResponse, error) {
	if err := s.replays.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.replays.Release(1)
	rows, next, err := page.Of(req,
		func(upTo int64, limit int) ([]*pb.JournalRow, error) {
			if upTo < 0 {
				return nil, page.ErrToken
			}
			return s.store.JournalRows(ctx, req.GetCharacterId(), cmp.Or(upTo, req.GetVersion()), limit)
		},
		func(row *pb.JournalRow) int64 { return row.GetVersion() - 1 })
	return &pb.ListJournalRowsResponse{Rows: rows, NextPageToken: next}, err
}
