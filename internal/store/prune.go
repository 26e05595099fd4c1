package store

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/allowance"
	"github.com/waystone-games/waystone/ent/character"
	"github.com/waystone-games/waystone/ent/invitation"
	"github.com/waystone-games/waystone/ent/passwordreset"
	"github.com/waystone-games/waystone/ent/receipt"
	"github.com/waystone-games/waystone/ent/revision"
	"github.com/waystone-games/waystone/ent/session"
)

// pruneSQL cuts each journal at the last checkpoint that is no newer than its oldest row to keep,
// so that what remains can still be replayed. One probe passes over a journal with a single checkpoint, as
// that of everyone who has stopped playing soon is.
const pruneSQL = `
WITH long AS MATERIALIZED (
	SELECT id, version FROM characters c
	WHERE id = ANY($1) AND version - (SELECT min(version) FROM journal WHERE character_id = c.id) >= $3
)
DELETE FROM journal j
USING long c, LATERAL (
	SELECT version FROM journal
	WHERE character_id = c.id AND checkpoint IS NOT NULL AND version <= COALESCE(
		(SELECT version FROM journal WHERE character_id = c.id AND time >= $2 ORDER BY version LIMIT 1), c.version)
	ORDER BY version DESC LIMIT 1
) AS cut
WHERE j.character_id = c.id AND j.version < cut.version`

// pruneBatch keeps each statement short, so that it holds no lock for long.
const pruneBatch = 200

// Prune removes what has expired: tokens, password resets, allowances, invitations, receipts, revisions, previews,
// deliveries, totals of play, and the feeds and journal rows older than both retention and [RetryWindow]. Several servers may run it at once.
func (s *Store) Prune(ctx context.Context, retention time.Duration) error {
	now := s.Now()
	_, sessions := s.db.Session.Delete().Where(session.ExpireTimeLT(now)).Exec(ctx)
	_, invitations := s.db.Invitation.Delete().Where(invitation.ExpireTimeLT(now)).Exec(ctx)
	_, receipts := s.db.Receipt.Delete().Where(receipt.CreateTimeLT(now.Add(-RetryWindow))).Exec(ctx)
	_, revisions := s.db.Revision.Delete().Where(revision.TimeLT(now.Add(-revisionLife))).Exec(ctx)
	_, resets := s.db.PasswordReset.Delete().Where(passwordreset.ExpireTimeLT(now)).Exec(ctx)
	_, allowances := s.db.Allowance.Delete().Where(allowance.WholeTimeLT(now)).Exec(ctx)
	return errors.Join(sessions, resets, allowances, invitations, receipts, revisions, s.prunePreviews(ctx), s.pruneDeliveries(ctx, now),
		s.pruneTotals(ctx, now), s.pruneJournals(ctx, now.Add(-max(retention, RetryWindow))))
}

func (s *Store) pruneJournals(ctx context.Context, before time.Time) error {
	if err := s.pruneFeeds(ctx, before); err != nil {
		return err
	}
	for after := uuid.Nil; ; {
		ids, err := s.db.Character.Query().Where(character.IDGT(after)).Order(ent.Asc(character.FieldID)).Limit(pruneBatch).IDs(ctx)
		if err != nil || len(ids) == 0 {
			return err
		}
		if _, err := s.pool.Exec(ctx, pruneSQL, ids, before, checkpointEvery); err != nil {
			return err
		}
		after = ids[len(ids)-1]
	}
}
