// Package overworld serves OverworldService.
package overworld

import (
	"context"

	"golang.org/x/sync/singleflight"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/cache"
	"github.com/waystone-games/waystone/internal/rules/fault"
	rules "github.com/waystone-games/waystone/internal/rules/overworld"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

const watchedWorlds = 64

type service struct {
	store *store.Store
	// watched holds the last answer to spectators, by pack id.
	watched  *cache.Cache[string, *pb.WatchOverworldResponse]
	watching singleflight.Group
}

// New returns the service.
func New(s *store.Store) rpc.OverworldServiceHandler {
	return &service{store: s, watched: cache.Sized[string, *pb.WatchOverworldResponse](watchedWorlds)}
}

// world refuses a pack that has no overworld.
func (s *service) world(ctx context.Context, packID string) (store.World, error) {
	w, err := s.store.World(ctx, gate.Caller(ctx), packID)
	if err != nil {
		return w, err
	}
	return w, rules.Require(w.Live.Content)
}

func (s *service) JoinOverworld(ctx context.Context, req *pb.JoinOverworldRequest) (*pb.JoinOverworldResponse, error) {
	who := gate.Caller(ctx)
	w, err := s.world(ctx, req.GetPackId())
	if err != nil {
		return nil, err
	}
	// Making comes first, so that a retry of it gets its first reply and is not taken for a resume.
	joined, refusal := store.Once(ctx, s.store, who, req, func(ctx context.Context, tx *store.Tx) (*pb.JoinOverworldResponse, error) {
		t, err := tx.CreateCharacter(ctx, req.GetPackId(), req.GetName())
		if err != nil {
			return nil, err
		}
		return joinReply(t)
	})
	if reason := fault.ReasonOf(refusal); reason != pb.Reason_REASON_NAME_TAKEN && reason != pb.Reason_REASON_TOO_MANY_CHARACTERS {
		return joined, refusal
	}
	known, err := s.store.Find(ctx, w, req.GetName())
	if err != nil {
		return nil, err
	}
	if known.Account != who.Session.Account {
		return nil, refusal
	}
	return store.Act(ctx, s.store, who, &pb.ResumeOverworldRequest{CharacterId: known.ID.String(), RequestId: req.GetRequestId()}, joinReply)
}

func joinReply(t *store.Turn) (*pb.JoinOverworldResponse, error) {
	return &pb.JoinOverworldResponse{Character: t.View(), Events: t.Events}, nil
}

func (s *service) BestowGift(ctx context.Context, req *pb.BestowGiftRequest) (*pb.BestowGiftResponse, error) {
	w, err := s.world(ctx, req.GetPackId())
	if err != nil {
		return nil, err
	}
	hero, err := s.store.Find(ctx, w, req.GetName())
	if err != nil {
		return nil, err
	}
	if hero == (store.Owned{}) {
		return nil, rules.NoSuchHero(req.GetName())
	}
	return store.ActOn(ctx, s.store, gate.Caller(ctx), hero, req, func(t *store.Turn) (*pb.BestowGiftResponse, error) {
		return &pb.BestowGiftResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s *service) LookAround(ctx context.Context, req *pb.LookAroundRequest) (*pb.LookAroundResponse, error) {
	t, err := s.store.See(ctx, gate.Caller(ctx), req.GetCharacterId())
	if err != nil {
		return nil, err
	}
	view := t.View()
	watched, err := s.watch(ctx, view.GetPackId())
	if err != nil {
		return nil, err
	}
	reply, err := rules.Look(t.Turn, watched.GetHeroes())
	if err != nil {
		return nil, err
	}
	reply.Character = view
	return reply, nil
}

func (s *service) ReadHerald(ctx context.Context, req *pb.ReadHeraldRequest) (*pb.ReadHeraldResponse, error) {
	read, err := store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.ReadHeraldResponse, error) {
		entries, err := tx.ReadHerald(ctx, req.GetCharacterId())
		return &pb.ReadHeraldResponse{Entries: entries}, err
	})
	if err != nil {
		return nil, err
	}
	entries, err := s.store.FillHerald(ctx, gate.Caller(ctx), req.GetCharacterId(), read.GetEntries())
	return &pb.ReadHeraldResponse{Entries: proclaimed(entries)}, err
}

func proclaimed(entries []*pb.HeraldEntry) []*pb.HeraldEntry {
	for _, entry := range entries {
		entry.Text = rules.Proclaim(entry)
	}
	return entries
}
