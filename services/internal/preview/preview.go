// Package preview serves PreviewService.
package preview

import (
	"cmp"
	"context"

	"golang.org/x/sync/semaphore"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/cache"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

type service struct {
	store    *store.Store
	salvages *semaphore.Weighted
	// latest has the last salvage of a pack, by its id.
	latest *cache.Cache[string, pack.Salvage]
}

// New returns the service.
func New(s *store.Store) rpc.PreviewServiceHandler {
	return service{s, semaphore.NewWeighted(salvagesAtOnce), cache.Sized[string, pack.Salvage](rememberedPacks)}
}

func (s service) CreatePreview(ctx context.Context, req *pb.CreatePreviewRequest) (*pb.CreatePreviewResponse, error) {
	take, err := s.take(ctx, &pb.Preview{PackId: req.GetPackId(), Draft: req.GetDraft(), Setup: req.GetSetup()})
	if err != nil {
		return nil, err
	}
	made, token, err := s.store.CreatePreview(ctx, gate.Caller(ctx), take)
	return &pb.CreatePreviewResponse{Preview: made, Token: token}, err
}

func (s service) GetPreview(ctx context.Context, req *pb.GetPreviewRequest) (*pb.GetPreviewResponse, error) {
	p, err := s.store.Preview(ctx, gate.Caller(ctx), req.GetPreviewId())
	return &pb.GetPreviewResponse{Preview: p}, err
}

func (s service) UpdatePreview(ctx context.Context, req *pb.UpdatePreviewRequest) (*pb.UpdatePreviewResponse, error) {
	p, err := s.store.Preview(ctx, gate.Caller(ctx), req.GetPreviewId())
	if err != nil {
		return nil, err
	}
	take, err := s.take(ctx, &pb.Preview{PackId: p.GetPackId(), Draft: p.GetDraft(), Setup: cmp.Or(req.GetSetup(), p.GetSetup())})
	if err != nil {
		return nil, err
	}
	take.Restart = req.GetRestart()
	p, err = s.store.UpdatePreview(ctx, gate.Caller(ctx), req.GetPreviewId(), take)
	return &pb.UpdatePreviewResponse{Preview: p}, err
}

func (s service) SkipPreviewTime(ctx context.Context, req *pb.SkipPreviewTimeRequest) (*pb.SkipPreviewTimeResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.SkipPreviewTimeResponse, error) {
		p, err := tx.SkipPreviewTime(ctx, req.GetPreviewId(), req.GetDuration().AsDuration())
		return &pb.SkipPreviewTimeResponse{Preview: p}, err
	})
}

func (s service) UndoPreviewMove(ctx context.Context, req *pb.UndoPreviewMoveRequest) (*pb.UndoPreviewMoveResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.UndoPreviewMoveResponse, error) {
		p, err := tx.UndoPreviewMove(ctx, req.GetPreviewId())
		return &pb.UndoPreviewMoveResponse{Preview: p}, err
	})
}

func (s service) CreatePreviewToken(ctx context.Context, req *pb.CreatePreviewTokenRequest) (*pb.CreatePreviewTokenResponse, error) {
	token, err := s.store.PreviewToken(ctx, gate.Caller(ctx), req.GetPreviewId())
	return &pb.CreatePreviewTokenResponse{Token: token}, err
}

func (s service) DeletePreview(ctx context.Context, req *pb.DeletePreviewRequest) (*pb.DeletePreviewResponse, error) {
	return &pb.DeletePreviewResponse{}, s.store.DeletePreview(ctx, gate.Caller(ctx), req.GetPreviewId())
}
