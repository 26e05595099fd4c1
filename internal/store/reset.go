package store

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/allowance"
	"github.com/waystone-games/waystone/ent/identity"
	"github.com/waystone-games/waystone/ent/passwordreset"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rate"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const (
	mailedResetLife = time.Hour
	// issuedResetLife leaves time for a player to read the answer to their ticket.
	issuedResetLife = 24 * time.Hour
)

// mailLimit keeps anyone from flooding a player's mailbox.
var mailLimit = rate.Limit{Count: 5, Period: time.Hour}

var errNoReset = fault.New(pb.Reason_REASON_RESET_NOT_FOUND, "this link is incomplete, used or expired; ask for a new one")

// A Reset lets its holder choose a player's password, once. Its code is stored only as a hash.
type Reset struct {
	Account     uuid.UUID
	Email, Code string
	ExpireTime  time.Time
}

// ResetToMail returns a reset that must go to its email and nowhere else, or nil if no player has that
// email or enough have gone to it of late.
func (s *Store) ResetToMail(ctx context.Context, email string) (reset *Reset, err error) {
	row, err := emailIdentity(email).find(ctx, s.db)
	if err != nil {
		return nil, ent.MaskNotFound(err)
	}
	err = s.transact(ctx, Caller{}, func(ctx context.Context, tx *Tx) (err error) {
		if wait, err := tx.draw(ctx, quota{"mail " + row.Subject, mailLimit}); err != nil || wait > 0 {
			return err
		}
		reset, err = tx.createReset(ctx, row, mailedResetLife)
		return ent.MaskNotFound(err)
	})
	return reset, err
}

// IssueReset returns a reset for staff to hand to the player with an email or, if that is empty, an account.
func (s *Store) IssueReset(ctx context.Context, who Caller, accountID uuid.UUID, email string) (reset *Reset, err error) {
	err = s.transact(ctx, who, func(ctx context.Context, tx *Tx) (err error) {
		if email != "" {
			row, err := emailIdentity(email).find(ctx, tx.db)
			if err != nil {
				return missing(err, errNoAccount)
			}
			accountID = row.AccountID
		}
		reset, err = tx.issueReset(ctx, accountID, "issue password reset", "Made a link to reset the password, and saw it")
		if err == nil && email != "" && reset.Email != emailIdentity(email).subject {
			return errNoAccount // Its email changed just now.
		}
		return err
	})
	return reset, err
}

// ResetToMailFor returns a reset that staff have asked for, which must go to its email and nowhere else.
func (tx *Tx) ResetToMailFor(ctx context.Context, accountID uuid.UUID) (*Reset, error) {
	// Its own allowance, so that whoever has spent the player's cannot stop support as well.
	if wait, err := tx.draw(ctx, quota{"support mail " + accountID.String(), mailLimit}); err != nil {
		return nil, err
	} else if wait > 0 {
		return nil, rate.Refusal("mails to this player", wait)
	}
	return tx.issueReset(ctx, accountID, "mail password reset", "Mailed a link to reset the password")
}

func (tx *Tx) issueReset(ctx context.Context, accountID uuid.UUID, action, summary string) (*Reset, error) {
	if err := tx.lockAccount(ctx, accountID); err != nil {
		return nil, err
	}
	row, err := emailOf(ctx, tx.db, accountID)
	if err != nil {
		return nil, missing(err, errNoEmail)
	}
	reset, err := tx.createReset(ctx, row, issuedResetLife)
	if err != nil {
		return nil, err
	}
	if err := tx.remark(accountID, pb.RemarkKind_REMARK_KIND_PASSWORD_RESET, summary, "").Exec(ctx); err != nil {
		return nil, err
	}
	return reset, tx.audit(ctx, AuditEntry{Action: action, Subject: accountSubject(accountID)})
}

func (tx *Tx) createReset(ctx context.Context, row *ent.Identity, life time.Duration) (*Reset, error) {
	if _, err := tx.lockIdentity(ctx, row); err != nil {
		return nil, err
	}
	reset := &Reset{row.AccountID, row.Subject, rand.Text(), tx.store.Now().Add(life)}
	return reset, tx.db.PasswordReset.Create().SetID(digest(reset.Code)).SetIdentityID(row.ID).SetExpireTime(reset.ExpireTime).Exec(ctx)
}

// ResetPassword spends a code and voids the others, ends every session of the account, and starts a new one.
// It unlinks the devices, which would sign straight back in: one may be a thief's, or belong to whoever
// gave this email to an account before its owner came.
func (s *Store) ResetPassword(ctx context.Context, who Caller, code, password string) (token string, started *Session, err error) {
	find := func(ctx context.Context, db *ent.Client) (*ent.Identity, error) {
		row, err := db.PasswordReset.Query().
			Where(passwordreset.ID(digest(strings.TrimSpace(code))), passwordreset.ExpireTimeGT(s.Now())).QueryIdentity().Only(ctx)
		return row, missing(err, errNoReset)
	}
	row, err := find(ctx, s.db)
	if err != nil {
		return "", nil, err
	}
	hash, err := s.hashPassword(ctx, password)
	if err != nil {
		return "", nil, err
	}
	err = s.transact(ctx, who, func(ctx context.Context, tx *Tx) (err error) {
		if _, err := tx.lockIdentity(ctx, row); err != nil {
			return missing(err, errNoReset)
		}
		if _, err := find(ctx, tx.db); err != nil {
			return err
		}
		if err := tx.changeEmail(ctx, row.ID, row.Subject, hash); err != nil {
			return err
		}
		for _, q := range s.guessQuotas(who, playerDoor+row.Subject) {
			if _, err := tx.db.Allowance.Delete().Where(allowance.ID(q.id())).Exec(ctx); err != nil {
				return err
			}
		}
		if err := tx.endSessions(ctx, row.AccountID); err != nil {
			return err
		}
		if _, err := tx.db.Identity.Delete().Where(identity.AccountID(row.AccountID), identity.Kind(int32(pb.IdentityKind_IDENTITY_KIND_DEVICE))).Exec(ctx); err != nil {
			return err
		}
		token, started, err = tx.startSession(ctx, row)
		return err
	})
	return token, started, err
}
