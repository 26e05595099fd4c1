package store

import (
	"context"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	"entgo.io/ent/dialect/sql"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/delivery"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/webhook"
)

const (
	pending   = int32(pb.DeliveryState_DELIVERY_STATE_PENDING)
	succeeded = int32(pb.DeliveryState_DELIVERY_STATE_SUCCEEDED)
	failed    = int32(pb.DeliveryState_DELIVERY_STATE_FAILED)
)

const (
	// lease is how long other servers leave a delivery to the one that took it, which may have died.
	lease = 2 * webhook.Timeout
	// deadPause follows a round in which a receiver took nothing, so that a dead one costs little.
	deadPause      = time.Second
	loggedAttempts = 20
	// formerSecretLife is a receiver's time to take up a new secret.
	formerSecretLife = 24 * time.Hour
)

// backoff is the wait after each failure: about three days in all.
var backoff = []time.Duration{
	5 * time.Second, 30 * time.Second, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour,
	5 * time.Hour, 10 * time.Hour, 14 * time.Hour, 20 * time.Hour, 24 * time.Hour,
}

const dueSQL = `
SELECT w.id, d.next_time FROM webhooks w,
LATERAL (SELECT next_time FROM deliveries WHERE webhook_id = w.id AND next_time IS NOT NULL ORDER BY next_time LIMIT 1) AS d
WHERE NOT w.paused`

// keepDelivering gives each webhook that has something due a courier of its own, so that a slow
// receiver holds up no other.
func (s *Store) keepDelivering(ctx context.Context) {
	var busy sync.Map
	for ctx.Err() == nil {
		now := s.options.Now()
		next := now.Add(pollEvery)
		var (
			id  uuid.UUID
			due time.Time
		)
		brief, cancel := context.WithTimeout(ctx, answerTimeout)
		rows, _ := s.pool.Query(brief, dueSQL) // Reading them reports the error.
		_, err := pgx.ForEachRow(rows, []any{&id, &due}, func() error {
			if due.After(now) {
				next = slices.MinFunc([]time.Time{next, due}, time.Time.Compare)
			} else if _, taken := busy.LoadOrStore(id, nil); !taken {
				hook := id
				s.background.Go(func() {
					s.deliverAll(ctx, hook)
					busy.Delete(hook)
					s.outbox.raise()
				})
			}
			return nil
		})
		cancel()
		if err != nil && ctx.Err() == nil {
			s.options.Log.Warn("cannot look for webhooks to send; they will be late", "error", err)
		}
		_ = s.await(ctx, s.outbox, next) // The loop looks at the context.
	}
}

// deliverAll sends what is due to one webhook, for as long as it takes any.
func (s *Store) deliverAll(ctx context.Context, id uuid.UUID) {
	for ctx.Err() == nil {
		hook, taken, err := s.takeDeliveries(ctx, id)
		if err == nil && len(taken) == 0 {
			pause(ctx, hintEvery) // Another server may be taking them just now.
			return
		}
		attempts := s.attempt(ctx, hook, taken)
		if err == nil {
			err = s.transact(context.WithoutCancel(ctx), Caller{}, func(after context.Context, tx *Tx) error {
				return tx.logRound(after, hook, taken, attempts, ctx.Err() != nil)
			})
		}
		if err != nil && ctx.Err() == nil {
			s.options.Log.Warn("cannot keep a webhook's queue; its deliveries will be late, or repeated", "webhook", id, "error", err)
		}
		if err != nil || !slices.ContainsFunc(attempts, webhook.Attempt.Succeeded) {
			pause(ctx, deadPause)
			return
		}
	}
}

func (s *Store) takeDeliveries(ctx context.Context, id uuid.UUID) (hook *ent.Webhook, taken []*ent.Delivery, err error) {
	err = s.transact(ctx, Caller{}, func(ctx context.Context, tx *Tx) (err error) {
		if hook, err = tx.db.Webhook.Get(ctx, id); err != nil || hook.Paused {
			return ent.MaskNotFound(err)
		}
		now := s.Now()
		taken, err = tx.db.Delivery.Query().Where(delivery.WebhookID(id), delivery.NextTimeLTE(now)).
			Order(ent.Asc(delivery.FieldNextTime)).Limit(webhook.AtOnce).ForUpdate(sql.WithLockAction(sql.SkipLocked)).All(ctx)
		if err != nil || len(taken) == 0 {
			return err
		}
		for _, d := range taken {
			d.NextTime = new(now.Add(lease))
		}
		ids := column(taken, func(d *ent.Delivery) uuid.UUID { return d.ID })
		return tx.db.Delivery.Update().Where(delivery.IDIn(ids...)).SetNextTime(now.Add(lease)).Exec(ctx)
	})
	if err != nil {
		return nil, nil, err
	}
	return hook, taken, nil
}

// attempt holds no connection to the database, however long the receiver takes.
func (s *Store) attempt(ctx context.Context, hook *ent.Webhook, taken []*ent.Delivery) []webhook.Attempt {
	attempts := make([]webhook.Attempt, len(taken))
	var sending sync.WaitGroup
	for i, d := range taken {
		m := webhook.Message{URL: hook.URL, ID: d.MessageID, Body: d.Body, Secrets: []string{hook.Secret}}
		if hook.FormerSecret != "" && s.Now().Sub(hook.SecretTime) < formerSecretLife {
			m.Secrets = append(m.Secrets, hook.FormerSecret)
		}
		sending.Go(func() { attempts[i] = s.options.Webhooks.Send(ctx, m) })
	}
	sending.Wait()
	return attempts
}

// logRound says when each is next due. What this server broke off by stopping is due again at once, and is no failure.
func (tx *Tx) logRound(ctx context.Context, hook *ent.Webhook, taken []*ent.Delivery, attempts []webhook.Attempt, stopping bool) error {
	if slices.ContainsFunc(attempts, func(a webhook.Attempt) bool { return a.Status == http.StatusGone }) {
		if err := tx.pauseGone(ctx, hook); err != nil {
			return err
		}
	}
	// Whoever has one locked is erasing it or queueing it again, and may be waiting for another of these.
	ids := column(taken, func(d *ent.Delivery) uuid.UUID { return d.ID })
	free, err := tx.db.Delivery.Query().Where(delivery.IDIn(ids...)).ForUpdate(sql.WithLockAction(sql.SkipLocked)).IDs(ctx)
	if err != nil {
		return err
	}
	now := tx.store.Now()
	for i, d := range taken {
		if !slices.Contains(free, d.ID) {
			continue
		}
		a := attempts[i]
		// If its lease has changed, it was queued again or taken by another server, and is theirs to log.
		update := tx.db.Delivery.Update().Where(delivery.ID(d.ID), delivery.NextTime(*d.NextTime))
		switch {
		case stopping && a.Status == 0:
			update.SetNextTime(now)
		case a.Succeeded():
			update.SetState(succeeded).ClearNextTime()
		case int(d.Failures) >= len(backoff):
			update.SetState(failed).ClearNextTime()
		default:
			wait := max(backoff[d.Failures], min(a.RetryAfter, slices.Max(backoff)))
			update.AddFailures(1).SetNextTime(now.Add(wait + rand.N(wait/10)).Truncate(time.Millisecond))
		}
		log, err := logAttempt(d.Log, a, d.NextTime.Add(-lease))
		if err != nil {
			return err
		}
		if err := update.SetLog(log).Exec(ctx); err != nil {
			return err
		}
	}
	return nil
}

func logAttempt(encoded []byte, a webhook.Attempt, at time.Time) ([]byte, error) {
	var log pb.Delivery
	if err := proto.Unmarshal(encoded, &log); err != nil {
		return nil, err
	}
	log.Attempts = append(log.Attempts[max(0, len(log.Attempts)+1-loggedAttempts):], &pb.DeliveryAttempt{
		Time: timestamppb.New(at), Duration: durationpb.New(a.Duration.Round(time.Millisecond)), Status: int32(a.Status), Error: a.Error,
	})
	return encode(&log)
}
