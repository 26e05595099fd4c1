package admin

import (
	"cmp"
	"context"
	"slices"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
)

// view takes nil from a call that has failed.
func (s service) view(controls *store.Controls) *pb.Controls {
	if controls == nil {
		return nil
	}
	return controls.View(s.store.Now())
}

func (s service) GetControls(ctx context.Context, req *pb.GetControlsRequest) (*pb.GetControlsResponse, error) {
	controls, err := s.store.Controls(ctx, gate.Caller(ctx), req.GetPackId())
	return &pb.GetControlsResponse{Controls: s.view(controls)}, err
}

func (s service) SetMaintenance(ctx context.Context, req *pb.SetMaintenanceRequest) (*pb.SetMaintenanceResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.SetMaintenanceResponse, error) {
		controls, err := tx.SetMaintenance(ctx, req.GetPackId(), req.GetEnabled(), req.GetMessage())
		return &pb.SetMaintenanceResponse{Controls: s.view(controls)}, err
	})
}

func (s service) SetMinClientVersion(ctx context.Context, req *pb.SetMinClientVersionRequest) (*pb.SetMinClientVersionResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.SetMinClientVersionResponse, error) {
		controls, err := tx.SetMinClientVersion(ctx, req.GetPackId(), req.GetMinVersion(), req.GetMessage())
		return &pb.SetMinClientVersionResponse{Controls: s.view(controls)}, err
	})
}

func rpcSwitches() (all []engine.Switchable) {
	for _, name := range gate.PlayRPCs() {
		all = append(all, engine.Switchable{Switch: engine.Switch{Kind: pb.SwitchKind_SWITCH_KIND_RPC, ID: name}, Label: name})
	}
	return all
}

func (s service) ListSwitches(ctx context.Context, req *pb.ListSwitchesRequest) (*pb.ListSwitchesResponse, error) {
	live, err := s.store.Release(ctx, req.GetPackId(), "")
	if err != nil {
		return nil, err
	}
	controls, err := s.store.Controls(ctx, gate.Caller(ctx), req.GetPackId())
	if err != nil {
		return nil, err
	}
	query := strings.ToLower(strings.TrimSpace(req.GetQuery()))
	all := slices.DeleteFunc(append(live.Content.Switchables(), rpcSwitches()...), func(s engine.Switchable) bool {
		return cmp.Or(req.GetKind(), s.Kind) != s.Kind || !strings.Contains(strings.ToLower(s.ID+"\n"+s.Label), query)
	})
	slices.SortFunc(all, func(a, b engine.Switchable) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.ID, b.ID)) })
	some, next, err := page.Slice(req, all)
	return &pb.ListSwitchesResponse{Switches: each(some, controls.Switch), NextPageToken: next}, err
}

func (s service) SetSwitch(ctx context.Context, req *pb.SetSwitchRequest) (*pb.SetSwitchResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.SetSwitchResponse, error) {
		controls, err := tx.SetSwitch(ctx, req, rpcSwitches())
		return &pb.SetSwitchResponse{Controls: s.view(controls)}, err
	})
}

func (s service) RetireRelease(ctx context.Context, req *pb.RetireReleaseRequest) (*pb.RetireReleaseResponse, error) {
	release, err := s.store.Numbered(ctx, req.GetPackId(), req.GetReleaseNumber())
	if err != nil {
		return nil, err
	}
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.RetireReleaseResponse, error) {
		controls, err := tx.RetireRelease(ctx, release, req.GetNote())
		return &pb.RetireReleaseResponse{Controls: s.view(controls)}, err
	})
}

func (s service) CreateAnnouncement(ctx context.Context, req *pb.CreateAnnouncementRequest) (*pb.CreateAnnouncementResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.CreateAnnouncementResponse, error) {
		made, err := tx.Announce(ctx, req)
		return &pb.CreateAnnouncementResponse{Announcement: made}, err
	})
}

func (s service) DeleteAnnouncement(ctx context.Context, req *pb.DeleteAnnouncementRequest) (*pb.DeleteAnnouncementResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.DeleteAnnouncementResponse, error) {
		return &pb.DeleteAnnouncementResponse{}, tx.DeleteAnnouncement(ctx, req.GetPackId(), req.GetAnnouncementId())
	})
}
