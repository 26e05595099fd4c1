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

// CreateApiKey takes no request id, since the receipt would hold the secret.
func (s service) CreateApiKey(ctx context.Context, req *pb.CreateApiKeyRequest) (*pb.CreateApiKeyResponse, error) { //nolint:revive // The generator spells it so.
	key, secret, err := s.store.CreateKey(ctx, gate.Caller(ctx), req.GetName(), store.Powers{Role: req.GetRole(), Scopes: req.GetScopes()})
	return &pb.CreateApiKeyResponse{ApiKey: keyView(key), Secret: secret}, err
}

func (s service) ListApiKeys(ctx context.Context, req *pb.ListApiKeysRequest) (*pb.ListApiKeysResponse, error) { //nolint:revive // The generator spells it so.
	all, err := s.store.Keys(ctx)
	if err != nil {
		return nil, err
	}
	keys, next, err := page.Slice(req, all)
	return &pb.ListApiKeysResponse{ApiKeys: each(keys, keyView), NextPageToken: next}, err
}

func (s service) RevokeApiKey(ctx context.Context, req *pb.RevokeApiKeyRequest) (*pb.RevokeApiKeyResponse, error) { //nolint:revive // The generator spells it so.
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.RevokeApiKeyResponse, error) {
		return &pb.RevokeApiKeyResponse{}, tx.RevokeKey(ctx, uuid.MustParse(req.GetApiKeyId())) // The gate has validated it.
	})
}

func keyView(k store.APIKey) *pb.ApiKey {
	return &pb.ApiKey{Id: k.ID.String(), Name: k.Name, Role: k.Role, Scopes: k.Scopes, Creator: k.Creator, CreateTime: timestamppb.New(k.CreateTime)}
}
