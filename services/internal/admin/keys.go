package admin

import (
	"context"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
)

// CreateAPIKey takes no request id, since the receipt would hold the secret.
func (s service) CreateAPIKey(ctx context.Context, req *pb.CreateAPIKeyRequest) (*pb.CreateAPIKeyResponse, error) {
	key, secret, err := s.store.CreateKey(ctx, gate.Caller(ctx), req.GetName(), store.Powers{Role: req.GetRole(), Scopes: req.GetScopes()})
	return &pb.CreateAPIKeyResponse{ApiKey: keyView(key), Secret: secret}, err
}

func (s service) ListAPIKeys(ctx context.Context, req *pb.ListAPIKeysRequest) (*pb.ListAPIKeysResponse, error) {
	all, err := s.store.Keys(ctx)
	if err != nil {
		return nil, err
	}
	keys, next, err := page.Slice(req, all)
	return &pb.ListAPIKeysResponse{ApiKeys: each(keys, keyView), NextPageToken: next}, err
}

func (s service) RevokeAPIKey(ctx context.Context, req *pb.RevokeAPIKeyRequest) (*pb.RevokeAPIKeyResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.RevokeAPIKeyResponse, error) {
		return &pb.RevokeAPIKeyResponse{}, tx.RevokeKey(ctx, uuid.MustParse(req.GetApiKeyId())) // The gate has validated it.
	})
}

func keyView(k store.APIKey) *pb.APIKey {
	return &pb.APIKey{Id: k.ID.String(), Name: k.Name, Role: k.Role, Scopes: k.Scopes, Creator: k.Creator, CreateTime: timestamppb.New(k.CreateTime)}
}
