package run

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

func (s service) NewRun(ctx context.Context, req *pb.NewRunRequest) (*pb.NewRunResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.NewRunResponse])
}

func (s service) Abandon(ctx context.Context, req *pb.AbandonRequest) (*pb.AbandonResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.AbandonResponse])
}

func (s service) Travel(ctx context.Context, req *pb.TravelRequest) (*pb.TravelResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.TravelResponse])
}

func (s service) PlayCard(ctx context.Context, req *pb.PlayCardRequest) (*pb.PlayCardResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.PlayCardResponse])
}

func (s service) EndTurn(ctx context.Context, req *pb.EndTurnRequest) (*pb.EndTurnResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.EndTurnResponse])
}

func (s service) ClaimGold(ctx context.Context, req *pb.ClaimGoldRequest) (*pb.ClaimGoldResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.ClaimGoldResponse])
}

func (s service) TakeCard(ctx context.Context, req *pb.TakeCardRequest) (*pb.TakeCardResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.TakeCardResponse])
}

func (s service) SkipCards(ctx context.Context, req *pb.SkipCardsRequest) (*pb.SkipCardsResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.SkipCardsResponse])
}

func (s service) ClaimRelic(ctx context.Context, req *pb.ClaimRelicRequest) (*pb.ClaimRelicResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.ClaimRelicResponse])
}

func (s service) Proceed(ctx context.Context, req *pb.ProceedRequest) (*pb.ProceedResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.ProceedResponse])
}

func (s service) Rest(ctx context.Context, req *pb.RestRequest) (*pb.RestResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.RestResponse])
}

func (s service) Smith(ctx context.Context, req *pb.SmithRequest) (*pb.SmithResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.SmithResponse])
}

func (s service) BuyCard(ctx context.Context, req *pb.BuyCardRequest) (*pb.BuyCardResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.BuyCardResponse])
}

func (s service) BuyRelic(ctx context.Context, req *pb.BuyRelicRequest) (*pb.BuyRelicResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.BuyRelicResponse])
}

func (s service) RemoveService(ctx context.Context, req *pb.RemoveServiceRequest) (*pb.RemoveServiceResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.RemoveServiceResponse])
}

func (s service) ChooseOption(ctx context.Context, req *pb.ChooseOptionRequest) (*pb.ChooseOptionResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.ChooseOptionResponse])
}

func (s service) PickCard(ctx context.Context, req *pb.PickCardRequest) (*pb.PickCardResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.PickCardResponse])
}

func (s service) CancelPick(ctx context.Context, req *pb.CancelPickRequest) (*pb.CancelPickResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.CancelPickResponse])
}

func (s service) AddGold(ctx context.Context, req *pb.AddGoldRequest) (*pb.AddGoldResponse, error) {
	return operate(ctx, s.store, req, reply[pb.AddGoldResponse])
}

func (s service) GrantRelic(ctx context.Context, req *pb.GrantRelicRequest) (*pb.GrantRelicResponse, error) {
	return operate(ctx, s.store, req, reply[pb.GrantRelicResponse])
}

func (s service) RunEffects(ctx context.Context, req *pb.RunEffectsRequest) (*pb.RunEffectsResponse, error) {
	return operate(ctx, s.store, req, reply[pb.RunEffectsResponse])
}
