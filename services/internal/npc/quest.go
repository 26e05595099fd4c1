package npc

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/realm"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

func (s service) GetQuestLog(ctx context.Context, req *pb.GetQuestLogRequest) (*pb.GetQuestLogResponse, error) {
	return store.Look(ctx, s.store, gate.Caller(ctx), req.GetCharacterId(), func(t *store.Turn) (*pb.GetQuestLogResponse, error) {
		log, err := realm.QuestLog(t.Turn)
		return &pb.GetQuestLogResponse{Character: t.View(), QuestLog: log}, err
	})
}

func (s service) AcceptQuest(ctx context.Context, req *pb.AcceptQuestRequest) (*pb.AcceptQuestResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.AcceptQuestResponse, error) {
		return &pb.AcceptQuestResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s service) CompleteQuest(ctx context.Context, req *pb.CompleteQuestRequest) (*pb.CompleteQuestResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.CompleteQuestResponse, error) {
		return &pb.CompleteQuestResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s service) AbandonQuest(ctx context.Context, req *pb.AbandonQuestRequest) (*pb.AbandonQuestResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.AbandonQuestResponse, error) {
		return &pb.AbandonQuestResponse{Character: t.View(), Events: t.Events}, nil
	})
}
