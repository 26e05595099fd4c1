package overworld

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

func (s *service) ResumeOverworld(ctx context.Context, req *pb.ResumeOverworldRequest) (*pb.ResumeOverworldResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.ResumeOverworldResponse, error) {
		return &pb.ResumeOverworldResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) MoveHero(ctx context.Context, req *pb.MoveHeroRequest) (*pb.MoveHeroResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.MoveHeroResponse, error) {
		return &pb.MoveHeroResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) FightFoe(ctx context.Context, req *pb.FightFoeRequest) (*pb.FightFoeResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.FightFoeResponse, error) {
		return &pb.FightFoeResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) FleeFoe(ctx context.Context, req *pb.FleeFoeRequest) (*pb.FleeFoeResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.FleeFoeResponse, error) {
		return &pb.FleeFoeResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) QuaffPotion(ctx context.Context, req *pb.QuaffPotionRequest) (*pb.QuaffPotionResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.QuaffPotionResponse, error) {
		return &pb.QuaffPotionResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) LeaveBuilding(ctx context.Context, req *pb.LeaveBuildingRequest) (*pb.LeaveBuildingResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.LeaveBuildingResponse, error) {
		return &pb.LeaveBuildingResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) TakeRest(ctx context.Context, req *pb.TakeRestRequest) (*pb.TakeRestResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.TakeRestResponse, error) {
		return &pb.TakeRestResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) DepositGold(ctx context.Context, req *pb.DepositGoldRequest) (*pb.DepositGoldResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.DepositGoldResponse, error) {
		return &pb.DepositGoldResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) WithdrawGold(ctx context.Context, req *pb.WithdrawGoldRequest) (*pb.WithdrawGoldResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.WithdrawGoldResponse, error) {
		return &pb.WithdrawGoldResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) GambleGold(ctx context.Context, req *pb.GambleGoldRequest) (*pb.GambleGoldResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.GambleGoldResponse, error) {
		return &pb.GambleGoldResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) HealWounds(ctx context.Context, req *pb.HealWoundsRequest) (*pb.HealWoundsResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.HealWoundsResponse, error) {
		return &pb.HealWoundsResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) BuyWare(ctx context.Context, req *pb.BuyWareRequest) (*pb.BuyWareResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.BuyWareResponse, error) {
		return &pb.BuyWareResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) SellWeapon(ctx context.Context, req *pb.SellWeaponRequest) (*pb.SellWeaponResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.SellWeaponResponse, error) {
		return &pb.SellWeaponResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) ForgeGear(ctx context.Context, req *pb.ForgeGearRequest) (*pb.ForgeGearResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.ForgeGearResponse, error) {
		return &pb.ForgeGearResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) DescendRung(ctx context.Context, req *pb.DescendRungRequest) (*pb.DescendRungResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.DescendRungResponse, error) {
		return &pb.DescendRungResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) ChallengeBoss(ctx context.Context, req *pb.ChallengeBossRequest) (*pb.ChallengeBossResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, func(t *store.Turn) (*pb.ChallengeBossResponse, error) {
		return &pb.ChallengeBossResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) AmbushPlayer(ctx context.Context, req *pb.AmbushPlayerRequest) (*pb.AmbushPlayerResponse, error) {
	return store.ActWith(ctx, s.store, gate.Caller(ctx), req, req.GetTarget(), func(t *store.Turn) (*pb.AmbushPlayerResponse, error) {
		return &pb.AmbushPlayerResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) PostNote(ctx context.Context, req *pb.PostNoteRequest) (*pb.PostNoteResponse, error) {
	return store.ActWith(ctx, s.store, gate.Caller(ctx), req, req.GetRecipient(), func(t *store.Turn) (*pb.PostNoteResponse, error) {
		return &pb.PostNoteResponse{Character: t.View(), Events: t.Events}, nil
	})
}
