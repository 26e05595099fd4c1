// Package npc serves NpcService.
package npc

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/rules/realm"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
)

type service struct{ store *store.Store }

// New returns the service.
func New(s *store.Store) rpc.NpcServiceHandler { return service{s} }

func (s service) ListNpcs(ctx context.Context, req *pb.ListNpcsRequest) (*pb.ListNpcsResponse, error) {
	return store.Look(ctx, s.store, gate.Caller(ctx), req.GetCharacterId(), func(t *store.Turn) (*pb.ListNpcsResponse, error) {
		npcs, next, err := page.Of(req,
			func(after string, limit int) ([]*pb.Npc, error) { return realm.NPCs(t.Turn, after, limit) },
			func(n *pb.Npc) string { return n.GetNpc().GetId() })
		return &pb.ListNpcsResponse{Character: t.View(), Npcs: npcs, NextPageToken: next}, err
	})
}

func (s service) GetNpc(ctx context.Context, req *pb.GetNpcRequest) (*pb.GetNpcResponse, error) {
	return store.Look(ctx, s.store, gate.Caller(ctx), req.GetCharacterId(), func(t *store.Turn) (*pb.GetNpcResponse, error) {
		view, err := realm.NPC(t.Turn, req.GetNpcId())
		return &pb.GetNpcResponse{Character: t.View(), Npc: view}, err
	})
}

// afterwards returns an NPC that the hero has dealt with, or nil if that made them leave.
func afterwards(t *store.Turn, id string) *pb.Npc {
	view, _ := realm.NPC(t.Turn, id)
	return view
}

func (s service) Talk(ctx context.Context, req *pb.TalkRequest) (*pb.TalkResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.TalkResponse, error) {
		return &pb.TalkResponse{Character: t.View(), Events: t.Events, Npc: afterwards(t, req.GetNpcId())}, nil
	})
}

func (s service) PickChoice(ctx context.Context, req *pb.PickChoiceRequest) (*pb.PickChoiceResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.PickChoiceResponse, error) {
		return &pb.PickChoiceResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s service) EndTalk(ctx context.Context, req *pb.EndTalkRequest) (*pb.EndTalkResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.EndTalkResponse, error) {
		return &pb.EndTalkResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s service) BuyItem(ctx context.Context, req *pb.BuyItemRequest) (*pb.BuyItemResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.BuyItemResponse, error) {
		return &pb.BuyItemResponse{Character: t.View(), Events: t.Events, Npc: afterwards(t, req.GetNpcId())}, nil
	})
}

func (s service) SellItem(ctx context.Context, req *pb.SellItemRequest) (*pb.SellItemResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.SellItemResponse, error) {
		return &pb.SellItemResponse{Character: t.View(), Events: t.Events, Npc: afterwards(t, req.GetNpcId())}, nil
	})
}

func (s service) ExchangeMaterials(ctx context.Context, req *pb.ExchangeMaterialsRequest) (*pb.ExchangeMaterialsResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.ExchangeMaterialsResponse, error) {
		return &pb.ExchangeMaterialsResponse{Character: t.View(), Events: t.Events, Npc: afterwards(t, req.GetNpcId())}, nil
	})
}

func (s service) BuyHealing(ctx context.Context, req *pb.BuyHealingRequest) (*pb.BuyHealingResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.BuyHealingResponse, error) {
		return &pb.BuyHealingResponse{Character: t.View(), Events: t.Events, Npc: afterwards(t, req.GetNpcId())}, nil
	})
}
