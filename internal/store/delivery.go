package store

import (
	"context"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/delivery"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// How long the log keeps a delivery that succeeded, and any other.
const (
	succeededLife = 7 * 24 * time.Hour
	deliveryLife  = 30 * 24 * time.Hour
)

// Deliveries returns a webhook's that came before an id, newest first. A zero state or id sets no bound.
func (s *Store) Deliveries(ctx context.Context, hook uuid.UUID, state pb.DeliveryState, before uuid.UUID, limit int) ([]*pb.Delivery, error) {
	if _, err := s.db.Webhook.Get(ctx, hook); err != nil {
		return nil, missing(err, errNoWebhook)
	}
	query := s.db.Delivery.Query().Where(delivery.WebhookID(hook)).Order(ent.Desc(delivery.FieldID)).Limit(limit)
	if state != pb.DeliveryState_DELIVERY_STATE_UNSPECIFIED {
		query.Where(delivery.State(int32(state)))
	}
	if before != uuid.Nil {
		query.Where(delivery.IDLT(before))
	}
	rows, err := query.All(ctx)
	views := make([]*pb.Delivery, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		views[i], err = deliveryView(rows[i])
	}
	return views, err
}

func deliveryView(row *ent.Delivery) (*pb.Delivery, error) {
	view := new(pb.Delivery)
	err := proto.Unmarshal(row.Log, view)
	view.Id, view.MessageId, view.Type, view.Body = row.ID.String(), row.MessageID, row.Type, string(row.Body)
	view.State, view.CreateTime = pb.DeliveryState(row.State), timestamppb.New(row.CreateTime)
	if row.NextTime != nil {
		view.NextTime = timestamppb.New(*row.NextTime)
	}
	return view, err
}

// PingWebhook queues a message that tells of nothing.
func (tx *Tx) PingWebhook(ctx context.Context, id uuid.UUID) error {
	hook, err := tx.lockWebhook(ctx, id)
	if err != nil {
		return err
	}
	if err := tx.auditWebhook(ctx, "ping webhook", hook, ""); err != nil {
		return err
	}
	return tx.queue(ctx, []*ent.Webhook{hook}, message{id: uuid.NewString(), kind: typePing, time: tx.store.Now(), data: new(emptypb.Empty)})
}

// Redeliver makes one delivery due now or, for a nil id, every one that has not succeeded.
func (tx *Tx) Redeliver(ctx context.Context, hookID uuid.UUID, id *uuid.UUID) (int, error) {
	hook, err := tx.db.Webhook.Get(ctx, hookID)
	if err != nil {
		return 0, missing(err, errNoWebhook)
	}
	which := delivery.StateIn(pending, failed)
	if id != nil {
		which = delivery.ID(*id)
	}
	n, err := tx.db.Delivery.Update().Where(delivery.WebhookID(hookID), which).SetState(pending).SetFailures(0).SetNextTime(tx.store.Now()).Save(ctx)
	switch {
	case err != nil:
		return 0, err
	case n == 0 && id != nil:
		return 0, fault.New(pb.Reason_REASON_DELIVERY_NOT_FOUND, "the webhook's log has no such delivery")
	}
	tx.wake(tx.store.outbox)
	return n, tx.auditWebhook(ctx, "redeliver", hook, words.Count(n, "message"))
}

func (s *Store) pruneDeliveries(ctx context.Context, now time.Time) error {
	_, err := s.db.Delivery.Delete().Where(delivery.CreateTimeLT(now.Add(-succeededLife)),
		delivery.Or(delivery.State(succeeded), delivery.CreateTimeLT(now.Add(-deliveryLife)))).Exec(ctx)
	return err
}
