// Package storage serves StorageService.
package storage

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
)

type service struct{ store *store.Store }

// New returns the service.
func New(s *store.Store) rpc.StorageServiceHandler { return service{s} }

func (s service) GetStorageEntry(ctx context.Context, req *pb.GetStorageEntryRequest) (*pb.GetStorageEntryResponse, error) {
	entry, err := s.store.StorageEntry(ctx, gate.Caller(ctx), req.GetShelf(), req.GetKey())
	return &pb.GetStorageEntryResponse{Entry: entry}, err
}

func (s service) ListStorageEntries(ctx context.Context, req *pb.ListStorageEntriesRequest) (*pb.ListStorageEntriesResponse, error) {
	entries, next, err := page.Of(req,
		func(after string, limit int) ([]*pb.StorageEntry, error) {
			return s.store.StorageEntries(ctx, gate.Caller(ctx), req.GetShelf(), req.GetPrefix(), after, limit)
		},
		(*pb.StorageEntry).GetKey)
	return &pb.ListStorageEntriesResponse{Entries: entries, NextPageToken: next}, err
}

func (s service) WriteStorage(ctx context.Context, req *pb.WriteStorageRequest) (*pb.WriteStorageResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.WriteStorageResponse, error) {
		version, err := tx.WriteStorage(ctx, req.GetWrites())
		return &pb.WriteStorageResponse{Version: version}, err
	})
}
