package store

import (
	"context"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/predicate"
	"github.com/waystone-games/waystone/ent/session"
)

// maxSessions is for one account. Past it, a sign-in ends the session that was renewed longest ago.
const maxSessions = 100

// startSession signs a player in, unless they are banned. Their account must be locked, or new.
func (tx *Tx) startSession(ctx context.Context, by *ent.Identity) (string, *Session, error) {
	account, err := tx.db.Account.Get(ctx, by.AccountID)
	if err == nil {
		err = banOf(account).refusal(tx.store.Now())
	}
	if err != nil {
		return "", nil, err
	}
	oldest, err := tx.db.Session.Query().Where(session.AccountID(by.AccountID)).Order(ent.Desc(session.FieldExpireTime)).Offset(maxSessions - 1).IDs(ctx)
	if err == nil && len(oldest) > 0 {
		err = tx.endSessions(ctx, by.AccountID, session.IDIn(oldest...))
	}
	if err != nil {
		return "", nil, err
	}
	started := &Session{Account: by.AccountID, Identity: by.ID, UserAgent: tx.who.UserAgent, ExpireTime: tx.store.Now().Add(tx.store.options.SessionLife)}
	token, err := tx.issueToken(ctx, started)
	return token, started, err
}

// endSessions revokes those of a locked account's sessions that match, and ends their streams on every server.
func (tx *Tx) endSessions(ctx context.Context, accountID uuid.UUID, which ...predicate.Session) error {
	ids, err := tx.db.Session.Query().Where(session.AccountID(accountID)).Where(which...).IDs(ctx)
	if err != nil {
		return err
	}
	tx.revoked, tx.hints = append(tx.revoked, ids...), append(tx.hints, accountID)
	_, err = tx.db.Session.Delete().Where(session.IDIn(ids...)).Exec(ctx)
	return err
}

// RenewSession gives a player's token its whole life again.
func (s *Store) RenewSession(ctx context.Context, who Caller) (*Session, error) {
	if who.Previewing() {
		return nil, errOnlyPreview
	}
	id := who.Session.tokenHash
	defer s.sessions.Invalidate(id)
	row, err := s.db.Session.UpdateOneID(id).SetExpireTime(s.Now().Add(s.options.SessionLife)).Save(ctx)
	if err != nil {
		return nil, missing(err, errNotSignedIn)
	}
	return sessionOf(row), nil
}

// Sessions returns those of the caller's account that are still good, newest first.
func (s *Store) Sessions(ctx context.Context, who Caller) ([]*Session, error) {
	rows, err := s.db.Session.Query().Where(session.AccountID(who.account()), session.ExpireTimeGT(s.Now())).
		Order(ent.Desc(session.FieldCreateTime, session.FieldID)).All(ctx)
	return column(rows, sessionOf), err
}

// RevokeSession ends a session, if it is one of the caller's account.
func (s *Store) RevokeSession(ctx context.Context, who Caller, id string) error {
	return s.revoke(ctx, who, session.ID(id))
}

// RevokeOtherSessions ends every session of the caller's account but their own.
func (s *Store) RevokeOtherSessions(ctx context.Context, who Caller) error {
	return s.revoke(ctx, who, session.IDNEQ(who.Session.tokenHash))
}

func (s *Store) revoke(ctx context.Context, who Caller, which predicate.Session) error {
	return s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		if err := tx.lockOwnAccount(ctx); err != nil {
			return err
		}
		return tx.endSessions(ctx, who.account(), which)
	})
}
