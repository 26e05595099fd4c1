package store

import (
	"context"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/identity"
	"github.com/waystone-games/waystone/ent/passwordreset"
	"github.com/waystone-games/waystone/ent/session"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

var (
	errNoEmail = fault.New(pb.Reason_REASON_NO_EMAIL, "the account has no email, and so no password")
	// errMeanwhile is for a password that was right when it was checked, which is too slow to do under a lock.
	errMeanwhile = fault.New(pb.Reason_REASON_UNAVAILABLE, "the account changed meanwhile; send the same request again")
)

func emailOf(ctx context.Context, db *ent.Client, accountID uuid.UUID) (*ent.Identity, error) {
	return db.Identity.Query().Where(identity.AccountID(accountID), identity.Kind(int32(pb.IdentityKind_IDENTITY_KIND_EMAIL))).Only(ctx)
}

// SignInEmail returns a token for the player who has linked an email.
func (s *Store) SignInEmail(ctx context.Context, who Caller, email, password string) (token string, started *Session, err error) {
	i := emailIdentity(email)
	row, err := i.find(ctx, s.db)
	if ent.IsNotFound(err) {
		row, err = new(ent.Identity), nil
	}
	if err != nil {
		return "", nil, err
	}
	if err := s.tryPassword(ctx, who, playerDoor+i.subject, password, row.PasswordHash, errWrongCredentials); err != nil {
		return "", nil, err
	}
	err = s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		row, err := tx.lockIdentity(ctx, row)
		if err != nil {
			return missing(err, errWrongCredentials)
		}
		token, started, err = tx.startSession(ctx, row)
		return err
	})
	return token, started, err
}

// confirmPassword checks the password that a signed-in player has given in a field.
func (s *Store) confirmPassword(ctx context.Context, who Caller, row *ent.Identity, field, password string) error {
	if password == "" {
		return fault.Invalid(field, "is needed for this")
	}
	return s.tryPassword(ctx, who, playerDoor+row.Subject, password, row.PasswordHash, fault.Invalid(field, "is not your password"))
}

// LinkEmail gives the caller's account an email and a password. If it has them, the password must be
// that one, and the email replaces the old.
func (s *Store) LinkEmail(ctx context.Context, who Caller, email, password string) error {
	var hash string
	old, err := emailOf(ctx, s.db, who.account())
	switch {
	case ent.IsNotFound(err):
		hash, err = s.hashPassword(ctx, password)
	case err == nil:
		hash, err = old.PasswordHash, s.confirmPassword(ctx, who, old, "password", password)
	}
	if err != nil {
		return err
	}
	i := emailIdentity(email)
	return s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		held, err := tx.claim(ctx, i)
		if err != nil {
			return err
		}
		if err := tx.lockOwnAccount(ctx); err != nil {
			return err
		}
		switch current, err := emailOf(ctx, tx.db, who.account()); {
		case held != nil && held.AccountID != who.account():
			return errIdentityTaken
		case ent.IsNotFound(err):
			return tx.addIdentity(ctx, who.account(), i, hash)
		case err != nil:
			return err
		case current.PasswordHash != hash:
			return errMeanwhile
		default:
			return tx.changeEmail(ctx, current.ID, i.subject, hash)
		}
	})
}

// changeEmail also voids any link that would reset the password.
func (tx *Tx) changeEmail(ctx context.Context, id uuid.UUID, email, passwordHash string) error {
	if _, err := tx.db.PasswordReset.Delete().Where(passwordreset.IdentityID(id)).Exec(ctx); err != nil {
		return err
	}
	return tx.db.Identity.UpdateOneID(id).SetSubject(email).SetPasswordHash(passwordHash).Exec(ctx)
}

// ChangePassword changes the caller's own, and ends their other sessions.
func (s *Store) ChangePassword(ctx context.Context, who Caller, current, next string) error {
	if who.Session.Staff != nil {
		return s.changeStaffPassword(ctx, who, current, next)
	}
	row, err := emailOf(ctx, s.db, who.account())
	if err != nil {
		return missing(err, errNoEmail)
	}
	if err := s.confirmPassword(ctx, who, row, "current_password", current); err != nil {
		return err
	}
	hash, err := s.hashPassword(ctx, next)
	if err != nil {
		return err
	}
	return s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		if _, err := tx.lockIdentity(ctx, row); err != nil {
			return missing(err, errMeanwhile)
		}
		if err := tx.changeEmail(ctx, row.ID, row.Subject, hash); err != nil {
			return err
		}
		return tx.endSessions(ctx, row.AccountID, session.IDNEQ(who.Session.tokenHash))
	})
}
