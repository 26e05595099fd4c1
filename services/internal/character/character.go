// Package character serves CharacterService.
package character

import (
	"context"

	"github.com/google/uuid"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
)

type service struct{ store *store.Store }

// New returns the service.
func New(s *store.Store) rpc.CharacterServiceHandler { return service{s} }

func (s service) CreateCharacter(ctx context.Context, req *pb.CreateCharacterRequest) (*pb.CreateCharacterResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.CreateCharacterResponse, error) {
		t, err := tx.CreateCharacter(ctx, req.GetPackId(), req.GetName())
		if err != nil {
			return nil, err
		}
		return &pb.CreateCharacterResponse{Character: t.View(), Events: t.Events}, nil
	})
}

func (s service) GetCharacter(ctx context.Context, req *pb.GetCharacterRequest) (*pb.GetCharacterResponse, error) {
	return store.Look(ctx, s.store, gate.Caller(ctx), req.GetCharacterId(), func(t *store.Turn) (*pb.GetCharacterResponse, error) {
		return &pb.GetCharacterResponse{Character: t.View()}, nil
	})
}

func (s service) ListCharacters(ctx context.Context, req *pb.ListCharactersRequest) (*pb.ListCharactersResponse, error) {
	characters, next, err := page.Of(req,
		func(after uuid.UUID, limit int) ([]*pb.Character, error) {
			return s.store.Characters(ctx, gate.Caller(ctx), after, limit)
		},
		func(c *pb.Character) uuid.UUID { return uuid.MustParse(c.GetId()) })
	return &pb.ListCharactersResponse{Characters: characters, NextPageToken: next}, err
}

func (s service) DeleteCharacter(ctx context.Context, req *pb.DeleteCharacterRequest) (*pb.DeleteCharacterResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.DeleteCharacterResponse, error) {
		return &pb.DeleteCharacterResponse{}, tx.DeleteCharacter(ctx, req.GetCharacterId())
	})
}

func (s service) ListEvents(ctx context.Context, req *pb.ListEventsRequest) (*pb.ListEventsResponse, error) {
	events, next, err := page.Of(req,
		func(before store.Cursor, limit int) ([]*pb.Event, error) {
			return s.store.Events(ctx, gate.Caller(ctx), req.GetCharacterId(), before, limit)
		},
		func(e *pb.Event) store.Cursor { return store.Cursor{Version: e.GetVersion(), Index: e.GetIndex()} })
	return &pb.ListEventsResponse{Events: events, NextPageToken: next}, err
}
