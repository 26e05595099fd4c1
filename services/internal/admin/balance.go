package admin

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/balance"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
	"github.com/waystone-games/waystone/services/internal/view"
)

func (s service) GetBalance(ctx context.Context, req *pb.GetBalanceRequest) (*pb.GetBalanceResponse, error) {
	d, err := s.store.Draft(ctx, store.Named(req.GetPackId(), store.MainDraft))
	if err != nil {
		return nil, err
	}
	return &pb.GetBalanceResponse{
		Live: view.Release(d.Live.ReleaseInfo),
		Settings: each(balance.Of(d.Live.Pack), func(setting balance.Setting) *pb.Setting {
			band, _ := setting.Field().Band() // Every number in the schema has one.
			return &pb.Setting{
				Name: setting.Name, Help: setting.Help(), Value: setting.Value(d.Live.Pack), DefaultValue: setting.Default(),
				Min: band.Min, Max: band.Max, Whole: setting.Whole(),
				Collection: setting.Address.Collection, Pointer: setting.Pointer(d.Entry(setting.Address).Live.Tree()),
			}
		}),
	}, nil
}

func (s service) UpdateBalance(ctx context.Context, req *pb.UpdateBalanceRequest) (*pb.UpdateBalanceResponse, error) {
	t := tuning{values: req.GetValues(), liveHash: req.GetLiveHash()}
	if number := req.GetRevertNumber(); number != 0 {
		reverted, err := s.store.BalanceChange(ctx, req.GetPackId(), number)
		if err != nil {
			return nil, err
		}
		t.reverted = reverted.Settings
	}
	main := store.Named(req.GetPackId(), store.MainDraft)
	// Outside the transaction, an error is only for a review: a retry must still get its first reply.
	ahead, err := t.proposeOn(ctx, s.store, main)
	switch {
	case req.GetValidateOnly() && err != nil:
		return nil, err
	case req.GetValidateOnly():
		return ahead.review(ctx, s.store)
	}
	// Going back to what players had needs no leave.
	override := req.GetOverrideGoals() || len(req.GetValues()) == 0
	if err == nil {
		s.lab.Prepare(ctx, ahead.next, override)
	}
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.UpdateBalanceResponse, error) {
		d, err := tx.Draft(ctx, main)
		if err != nil {
			return nil, err
		}
		p, err := t.propose(d)
		if err != nil {
			return nil, err
		}
		if err := s.lab.Admit(ctx, tx, p.next, override); err != nil {
			return nil, err
		}
		release, err := tx.Rebalance(ctx, p.next, p.changes, req.GetNote())
		reply := p.reply()
		reply.Change.Release = view.Release(release)
		return reply, err
	})
}

func (s service) ListBalanceChanges(ctx context.Context, req *pb.ListBalanceChangesRequest) (*pb.ListBalanceChangesResponse, error) {
	changes, next, err := page.Of(req,
		func(before int32, limit int) ([]store.BalanceChange, error) {
			return s.store.BalanceChanges(ctx, req.GetPackId(), before, limit)
		},
		func(c store.BalanceChange) int32 { return c.Number })
	views := each(changes, func(c store.BalanceChange) *pb.BalanceChange {
		return &pb.BalanceChange{Release: view.Release(c.ReleaseInfo), Settings: each(c.Settings, changeView)}
	})
	return &pb.ListBalanceChangesResponse{Changes: views, NextPageToken: next}, err
}

func changeView(c balance.Change) *pb.SettingChange {
	return &pb.SettingChange{Name: c.Name, From: c.From, To: c.To}
}
