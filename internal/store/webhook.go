package store

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	entwebhook "github.com/waystone-games/waystone/ent/webhook"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/webhook"
)

const maxWebhooks = 32

var errNoWebhook = fault.New(pb.Reason_REASON_WEBHOOK_NOT_FOUND, "there is no such webhook")

// configure checks a webhook's settings, and writes them to its row.
func (tx *Tx) configure(ctx context.Context, row *ent.WebhookMutation, settings *pb.WebhookSettings) error {
	var guard webhook.Guard
	if sender := tx.store.options.Webhooks; sender != nil {
		guard = sender.Guard
	}
	target := strings.TrimSpace(settings.GetUrl())
	if err := guard.CheckURL(target); err != nil {
		return fault.Invalid("settings.url", err.Error())
	}
	known := WebhookTypes()
	for i, kind := range settings.GetTypes() {
		if !slices.Contains(known, kind) {
			return fault.Invalid(fmt.Sprintf("settings.types[%d]", i), fmt.Sprintf("%.64q is not a type; ListWebhooks names them all", kind))
		}
	}
	if settings.GetPackId() != "" {
		if _, err := liveWorld(ctx, tx.db, settings.GetPackId()); err != nil {
			return err
		}
	}
	row.SetURL(target)
	row.SetTypes(slices.DeleteFunc(known, func(kind string) bool { return !slices.Contains(settings.GetTypes(), kind) }))
	row.SetPackID(settings.GetPackId())
	row.SetPaused(settings.GetPaused())
	return nil
}

// auditWebhook names only the host, since the rest of a URL may be a secret.
func (tx *Tx) auditWebhook(ctx context.Context, action string, row *ent.Webhook, detail string) error {
	target, err := url.Parse(row.URL)
	if err != nil {
		return err
	}
	return tx.audit(ctx, AuditEntry{Action: action, Subject: "webhook " + target.Host + " " + row.ID.String(), Detail: detail, PackID: row.PackID})
}

func describeWebhook(row *ent.Webhook) string {
	if row.Paused {
		return strings.Join(row.Types, ", ") + "; paused"
	}
	return strings.Join(row.Types, ", ")
}

// CreateWebhook returns a new webhook and its secret.
func (s *Store) CreateWebhook(ctx context.Context, who Caller, settings *pb.WebhookSettings) (*pb.Webhook, string, error) {
	if err := s.sweep(ctx); err != nil { // What happened before it is not news to it.
		return nil, "", err
	}
	var row *ent.Webhook
	err := s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		if err := tx.lock(ctx, requestKey(uuid.Nil, "webhooks")); err != nil {
			return err
		}
		n, err := tx.db.Webhook.Query().Count(ctx)
		if err != nil {
			return err
		} else if n >= maxWebhooks {
			return fault.New(pb.Reason_REASON_TOO_MANY_WEBHOOKS, "a server may have {limit} webhooks; delete one first", "limit", strconv.Itoa(maxWebhooks))
		}
		create := tx.db.Webhook.Create().SetSecret(webhook.NewSecret()).SetSecretTime(s.Now()).SetCreateTime(s.Now())
		if err := tx.configure(ctx, create.Mutation(), settings); err != nil {
			return err
		}
		if row, err = create.Save(ctx); err != nil {
			return err
		}
		return tx.auditWebhook(ctx, "create webhook", row, describeWebhook(row))
	})
	if err != nil {
		return nil, "", err
	}
	return webhookView(row), row.Secret, nil
}

func (tx *Tx) lockWebhook(ctx context.Context, id uuid.UUID) (*ent.Webhook, error) {
	row, err := tx.db.Webhook.Query().Where(entwebhook.ID(id)).ForUpdate().Only(ctx)
	return row, missing(err, errNoWebhook)
}

// UpdateWebhook replaces one's settings.
func (tx *Tx) UpdateWebhook(ctx context.Context, id uuid.UUID, settings *pb.WebhookSettings) error {
	update := tx.db.Webhook.UpdateOneID(id)
	if err := tx.configure(ctx, update.Mutation(), settings); err != nil {
		return err
	}
	row, err := update.Save(ctx)
	if err != nil {
		return missing(err, errNoWebhook)
	}
	tx.wake(tx.store.outbox)
	return tx.auditWebhook(ctx, "change webhook", row, describeWebhook(row))
}

// pauseGone heeds a receiver that wants no more, unless the webhook has moved on from it.
func (tx *Tx) pauseGone(ctx context.Context, row *ent.Webhook) error {
	n, err := tx.db.Webhook.Update().Where(entwebhook.ID(row.ID), entwebhook.URL(row.URL), entwebhook.Paused(false)).SetPaused(true).Save(ctx)
	if err != nil || n == 0 {
		return err
	}
	return tx.auditWebhook(ctx, "change webhook", row, "paused, since it answered 410 Gone")
}

// RotateWebhookSecret draws a new one.
func (s *Store) RotateWebhookSecret(ctx context.Context, who Caller, id uuid.UUID) (string, error) {
	secret := webhook.NewSecret()
	return secret, s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		row, err := tx.lockWebhook(ctx, id)
		if err != nil {
			return err
		}
		if err := row.Update().SetFormerSecret(row.Secret).SetSecret(secret).SetSecretTime(s.Now()).Exec(ctx); err != nil {
			return err
		}
		return tx.auditWebhook(ctx, "change webhook", row, "a new secret")
	})
}

// DeleteWebhook removes one, with its deliveries.
func (tx *Tx) DeleteWebhook(ctx context.Context, id uuid.UUID) error {
	row, err := tx.lockWebhook(ctx, id)
	if err != nil {
		return err
	}
	if err := tx.db.Webhook.DeleteOne(row).Exec(ctx); err != nil {
		return err
	}
	return tx.auditWebhook(ctx, "delete webhook", row, "")
}

// Webhook returns one.
func (s *Store) Webhook(ctx context.Context, id uuid.UUID) (*pb.Webhook, error) {
	row, err := s.db.Webhook.Get(ctx, id)
	if err != nil {
		return nil, missing(err, errNoWebhook)
	}
	return s.withBacklog(ctx, row)
}

// Webhooks returns them all, oldest first.
func (s *Store) Webhooks(ctx context.Context) ([]*pb.Webhook, error) {
	rows, err := s.db.Webhook.Query().Order(ent.Asc(entwebhook.FieldID)).All(ctx)
	views := make([]*pb.Webhook, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		views[i], err = s.withBacklog(ctx, rows[i])
	}
	return views, err
}

const backlogSQL = `SELECT
	(SELECT count(*) FROM (SELECT FROM deliveries WHERE webhook_id = $1 AND state = $2 LIMIT 10000) AS few),
	(SELECT count(*) FROM (SELECT FROM deliveries WHERE webhook_id = $1 AND state = $3 LIMIT 10000) AS few)`

func (s *Store) withBacklog(ctx context.Context, row *ent.Webhook) (*pb.Webhook, error) {
	view := webhookView(row)
	return view, s.pool.QueryRow(ctx, backlogSQL, row.ID, pending, failed).Scan(&view.Pending, &view.Failed)
}

func webhookView(row *ent.Webhook) *pb.Webhook {
	return &pb.Webhook{
		Id: row.ID.String(), CreateTime: timestamppb.New(row.CreateTime),
		Settings: &pb.WebhookSettings{Url: row.URL, Types: row.Types, PackId: row.PackID, Paused: row.Paused},
	}
}
