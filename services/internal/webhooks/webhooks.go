// Package webhooks serves WebhookService.
package webhooks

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
func New(s *store.Store) rpc.WebhookServiceHandler { return service{s} }

// idOf relies on the gate, which has validated the request.
func idOf(req interface{ GetWebhookId() string }) uuid.UUID {
	return uuid.MustParse(req.GetWebhookId())
}

// CreateWebhook takes no request id, since the receipt would hold the secret.
func (s service) CreateWebhook(ctx context.Context, req *pb.CreateWebhookRequest) (*pb.CreateWebhookResponse, error) {
	hook, secret, err := s.store.CreateWebhook(ctx, gate.Caller(ctx), req.GetSettings())
	return &pb.CreateWebhookResponse{Webhook: hook, Secret: secret}, err
}

func (s service) GetWebhook(ctx context.Context, req *pb.GetWebhookRequest) (*pb.GetWebhookResponse, error) {
	hook, err := s.store.Webhook(ctx, idOf(req))
	return &pb.GetWebhookResponse{Webhook: hook}, err
}

func (s service) ListWebhooks(ctx context.Context, req *pb.ListWebhooksRequest) (*pb.ListWebhooksResponse, error) {
	all, err := s.store.Webhooks(ctx)
	if err != nil {
		return nil, err
	}
	hooks, next, err := page.Slice(req, all)
	return &pb.ListWebhooksResponse{Webhooks: hooks, NextPageToken: next, Types: store.WebhookTypes()}, err
}

func (s service) UpdateWebhook(ctx context.Context, req *pb.UpdateWebhookRequest) (*pb.UpdateWebhookResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.UpdateWebhookResponse, error) {
		return &pb.UpdateWebhookResponse{}, tx.UpdateWebhook(ctx, idOf(req), req.GetSettings())
	})
}

func (s service) RotateWebhookSecret(ctx context.Context, req *pb.RotateWebhookSecretRequest) (*pb.RotateWebhookSecretResponse, error) {
	secret, err := s.store.RotateWebhookSecret(ctx, gate.Caller(ctx), idOf(req))
	return &pb.RotateWebhookSecretResponse{Secret: secret}, err
}

func (s service) DeleteWebhook(ctx context.Context, req *pb.DeleteWebhookRequest) (*pb.DeleteWebhookResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.DeleteWebhookResponse, error) {
		return &pb.DeleteWebhookResponse{}, tx.DeleteWebhook(ctx, idOf(req))
	})
}

func (s service) PingWebhook(ctx context.Context, req *pb.PingWebhookRequest) (*pb.PingWebhookResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.PingWebhookResponse, error) {
		return &pb.PingWebhookResponse{}, tx.PingWebhook(ctx, idOf(req))
	})
}

func (s service) ListDeliveries(ctx context.Context, req *pb.ListDeliveriesRequest) (*pb.ListDeliveriesResponse, error) {
	deliveries, next, err := page.Of(req,
		func(before uuid.UUID, limit int) ([]*pb.Delivery, error) {
			return s.store.Deliveries(ctx, idOf(req), req.GetState(), before, limit)
		},
		func(d *pb.Delivery) uuid.UUID { return uuid.MustParse(d.GetId()) })
	return &pb.ListDeliveriesResponse{Deliveries: deliveries, NextPageToken: next}, err
}

func (s service) Redeliver(ctx context.Context, req *pb.RedeliverRequest) (*pb.RedeliverResponse, error) {
	var id *uuid.UUID
	if req.GetDeliveryId() != "" {
		id = new(uuid.MustParse(req.GetDeliveryId()))
	}
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.RedeliverResponse, error) {
		n, err := tx.Redeliver(ctx, idOf(req), id)
		return &pb.RedeliverResponse{Count: int32(n)}, err
	})
}
