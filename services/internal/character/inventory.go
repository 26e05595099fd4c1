package character

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/realm"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

func (s service) GetInventory(ctx context.Context, req *pb.GetInventoryRequest) (*pb.GetInventoryResponse, error) {
	return store.Look(ctx, s.store, gate.Caller(ctx), req.GetCharacterId(), func(t *store.Turn) (*pb.GetInventoryResponse, error) {
		view, err := realm.Inventory(t.Turn)
		return &pb.GetInventoryResponse{Character: t.View(), Inventory: view}, err
	})
}

func (s service) EquipItem(ctx context.Context, req *pb.EquipItemRequest) (*pb.EquipItemResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.EquipItemResponse, error) {
		inventory, err := realm.Inventory(t.Turn)
		return &pb.EquipItemResponse{Character: t.View(), Events: t.Events, Inventory: inventory}, err
	})
}

func (s service) UnequipItem(ctx context.Context, req *pb.UnequipItemRequest) (*pb.UnequipItemResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.UnequipItemResponse, error) {
		inventory, err := realm.Inventory(t.Turn)
		return &pb.UnequipItemResponse{Character: t.View(), Events: t.Events, Inventory: inventory}, err
	})
}

func (s service) UseItem(ctx context.Context, req *pb.UseItemRequest) (*pb.UseItemResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.UseItemResponse, error) {
		inventory, err := realm.Inventory(t.Turn)
		return &pb.UseItemResponse{Character: t.View(), Events: t.Events, Inventory: inventory}, err
	})
}

func (s service) DiscardItem(ctx context.Context, req *pb.DiscardItemRequest) (*pb.DiscardItemResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.DiscardItemResponse, error) {
		inventory, err := realm.Inventory(t.Turn)
		return &pb.DiscardItemResponse{Character: t.View(), Events: t.Events, Inventory: inventory}, err
	})
}

func (s service) ClaimLoot(ctx context.Context, req *pb.ClaimLootRequest) (*pb.ClaimLootResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.ClaimLootResponse, error) {
		inventory, err := realm.Inventory(t.Turn)
		return &pb.ClaimLootResponse{Character: t.View(), Events: t.Events, Inventory: inventory}, err
	})
}
