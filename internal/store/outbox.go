package store

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/delivery"
	entwebhook "github.com/waystone-games/waystone/ent/webhook"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// The types of message.
const (
	typePing       = "ping"
	typePublished  = "release.published"
	typeRolledBack = "release.rolled_back"
	// typeEvent is followed by the event's kind.
	typeEvent = "character."
)

// WebhookTypes returns those that a webhook can choose.
func WebhookTypes() []string {
	types := []string{typePublished, typeRolledBack}
	kinds := new(pb.Event).ProtoReflect().Descriptor().Oneofs().ByName("kind").Fields()
	for i := range kinds.Len() {
		types = append(types, typeEvent+string(kinds.Get(i).Name()))
	}
	return types
}

// A message is something for webhooks to tell of.
type message struct {
	id, kind string
	time     time.Time
	data     proto.Message
	// character is whose it is, if anyone's.
	character *uuid.UUID
}

func eventMessage(e *pb.WorldEvent) message {
	return message{e.GetId(), typeEvent + e.GetKind(), e.GetEvent().GetTime().AsTime(), e, new(uuid.MustParse(e.GetCharacterId()))}
}

func (m message) body() ([]byte, error) {
	data, err := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(m.data)
	if err != nil {
		return nil, err
	}
	return json.Marshal(struct {
		Type      string          `json:"type"`
		Timestamp time.Time       `json:"timestamp"`
		Data      json.RawMessage `json:"data"`
	}{m.kind, m.time.UTC(), data})
}

// listeners returns a pack's webhooks, and keeps them from being deleted.
func (tx *Tx) listeners(ctx context.Context, packID string) ([]*ent.Webhook, error) {
	return tx.db.Webhook.Query().Where(entwebhook.PackIDIn("", packID)).Order(ent.Asc(entwebhook.FieldID)).ForShare().All(ctx)
}

// deliveriesAtOnce stays far below the parameters that one statement may have.
const deliveriesAtOnce = 1000

// queue commits a delivery of each message to each webhook that wants it, along with what it tells of.
func (tx *Tx) queue(ctx context.Context, hooks []*ent.Webhook, messages ...message) error {
	now := tx.store.Now()
	var rows []*ent.DeliveryCreate
	for _, m := range messages {
		encoded := sync.OnceValues(m.body)
		for _, hook := range hooks {
			if m.kind != typePing && !slices.Contains(hook.Types, m.kind) {
				continue
			}
			body, err := encoded()
			if err != nil {
				return err
			}
			rows = append(rows, tx.db.Delivery.Create().SetWebhookID(hook.ID).SetNillableCharacterID(m.character).
				SetMessageID(m.id).SetType(m.kind).SetBody(body).SetState(pending).SetCreateTime(now).SetNextTime(now))
		}
	}
	for some := range slices.Chunk(rows, deliveriesAtOnce) {
		if err := tx.db.Delivery.CreateBulk(some...).Exec(ctx); err != nil {
			return err
		}
		tx.wake(tx.store.outbox)
	}
	return nil
}

func (tx *Tx) queueEvents(ctx context.Context, packID string, entries []uuid.UUID) error {
	hooks, err := tx.listeners(ctx, packID)
	hooks = slices.DeleteFunc(hooks, func(hook *ent.Webhook) bool {
		return !slices.ContainsFunc(hook.Types, func(kind string) bool { return kind != typePublished && kind != typeRolledBack })
	})
	if err != nil || len(hooks) == 0 {
		return err
	}
	for ids := range slices.Chunk(entries, entriesAtOnce) {
		changes, err := worldEvents(ctx, tx.db, packID, ids)
		if err != nil {
			return err
		}
		if err := tx.queue(ctx, hooks, column(slices.Concat(changes...), eventMessage)...); err != nil {
			return err
		}
	}
	return nil
}

// queueMove tells of a change of the live release. From is zero for a pack's first.
func (tx *Tx) queueMove(ctx context.Context, kind string, from uuid.UUID, to ReleaseInfo) error {
	hooks, err := tx.listeners(ctx, to.PackID)
	if err != nil || len(hooks) == 0 {
		return err
	}
	moved := &pb.ReleaseMoved{PackId: to.PackID, ReleaseNumber: to.Number, ReleaseHash: to.Hash, Note: to.Note}
	if from != uuid.Nil {
		previous, err := tx.store.release(ctx, tx.db, from)
		if err != nil {
			return err
		}
		moved.PreviousReleaseNumber = previous.Number
	}
	return tx.queue(ctx, hooks, message{id: uuid.NewString(), kind: kind, time: tx.store.Now(), data: moved})
}

// eraseFromDeliveries removes those of a character's events. The feed's lock keeps a sweep from adding more.
func (tx *Tx) eraseFromDeliveries(ctx context.Context, gone *ent.Character) error {
	if err := tx.lockFeed(ctx); err != nil {
		return err
	}
	_, err := tx.db.Delivery.Delete().Where(delivery.CharacterID(gone.ID)).Exec(ctx)
	return err
}

// rewriteDeliveries makes those of a journal row say what it does now.
func (tx *Tx) rewriteDeliveries(ctx context.Context, worldID uuid.UUID, entry *ent.JournalEntry) error {
	theirs := delivery.CharacterID(entry.CharacterID)
	if some, err := tx.db.Delivery.Query().Where(theirs).Exist(ctx); err != nil || !some {
		return err
	}
	w, err := tx.db.World.Get(ctx, worldID)
	if err != nil {
		return err
	}
	changes, err := worldEvents(ctx, tx.db, w.PackID, []uuid.UUID{entry.ID})
	for _, e := range slices.Concat(changes...) {
		body, err := eventMessage(e).body()
		if err != nil {
			return err
		}
		if err := tx.db.Delivery.Update().Where(theirs, delivery.MessageID(e.GetId())).SetBody(body).Exec(ctx); err != nil {
			return err
		}
	}
	return err
}
