package store

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/identity"
	"github.com/waystone-games/waystone/ent/session"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const (
	playerSessionLife = 30 * 24 * time.Hour
	staffSessionLife  = 12 * time.Hour
	// revocationDelay is how long another server may still honour a player's revoked token.
	// Staff tokens are looked up on every call.
	revocationDelay = 2 * time.Second
)

// A Session is what a token stands for.
type Session struct {
	// Account is zero for staff, and Staff is nil for a player.
	Account uuid.UUID
	Staff   *Staff
	// Preview means that the account is a preview's, whose world and character have the same id.
	Preview bool
	// ExpireTime is zero for an API key.
	ExpireTime time.Time

	tokenHash string
}

// A Caller is whoever a call is made for. The zero Caller is nobody.
type Caller struct {
	// Session is nil if the caller is not signed in.
	Session   *Session
	Languages engine.Languages
}

func (c Caller) account() uuid.UUID {
	if c.Session == nil {
		return uuid.Nil
	}
	return c.Session.Account
}

// Previewing reports whether the caller has a preview's token.
func (c Caller) Previewing() bool { return c.Session != nil && c.Session.Preview }

func (c Caller) id() uuid.UUID {
	if c.Session != nil && c.Session.Staff != nil {
		return c.Session.Staff.ID
	}
	return c.account()
}

func (c Caller) email() string {
	if c.Session == nil || c.Session.Staff == nil {
		return ""
	}
	return c.Session.Staff.Email
}

var errNotSignedIn = fault.New(pb.Reason_REASON_NOT_SIGNED_IN, `sign in, and send the token as "Authorization: Bearer TOKEN"`)

// Authenticate returns the session of a token that is still good.
func (s *Store) Authenticate(ctx context.Context, token string) (*Session, error) {
	if token == "" {
		return nil, errNotSignedIn
	}
	if strings.HasPrefix(token, keyPrefix) {
		return s.authenticateKey(ctx, token)
	}
	hash := digest(token)
	found, cached := s.sessions.GetIfPresent(hash)
	if !cached {
		row, err := s.db.Session.Query().Where(session.ID(hash)).Only(ctx)
		if err != nil {
			return nil, missing(err, errNotSignedIn)
		}
		found = &Session{Account: row.AccountID, Preview: strings.HasPrefix(token, PreviewTokenPrefix), ExpireTime: row.ExpireTime, tokenHash: hash}
		if row.StaffID == uuid.Nil {
			s.sessions.Set(hash, found)
		} else if found.Staff, err = s.staff(ctx, row.StaffID); err != nil {
			return nil, err
		}
	}
	if !s.Now().Before(found.ExpireTime) {
		return nil, errNotSignedIn
	}
	return found, nil
}

// SignOut revokes a session's token.
func (s *Store) SignOut(ctx context.Context, revoked *Session) error {
	if revoked.tokenHash == "" {
		return fault.New(pb.Reason_REASON_NOT_ALLOWED, "an API key does not sign out; revoke it with waystone keys revoke")
	}
	defer s.hints.add(revoked.Account)
	defer s.sessions.Invalidate(revoked.tokenHash)
	return ent.MaskNotFound(s.db.Session.DeleteOneID(revoked.tokenHash).Exec(ctx))
}

// SignInDevice returns a token for a device's account, which it makes on first use.
func (s *Store) SignInDevice(ctx context.Context, deviceID string) (token string, started *Session, err error) {
	const provider = "device"
	subject := digest(deviceID)
	err = s.transact(ctx, Caller{}, func(ctx context.Context, tx *Tx) error {
		if err := tx.lock(ctx, requestKey(uuid.Nil, subject)); err != nil {
			return err
		}
		known, err := tx.db.Identity.Query().Where(identity.Provider(provider), identity.Subject(subject)).Only(ctx)
		if ent.IsNotFound(err) {
			known, err = tx.createAccount(ctx, provider, subject)
		}
		if err != nil {
			return err
		}
		started = &Session{Account: known.AccountID, ExpireTime: s.Now().Add(playerSessionLife)}
		token, err = tx.issueToken(ctx, started)
		return err
	})
	return token, started, err
}

func (tx *Tx) createAccount(ctx context.Context, provider, subject string) (*ent.Identity, error) {
	account, err := tx.db.Account.Create().SetCreateTime(tx.store.Now()).Save(ctx)
	if err != nil {
		return nil, err
	}
	return tx.db.Identity.Create().SetAccountID(account.ID).SetProvider(provider).SetSubject(subject).Save(ctx)
}

func (tx *Tx) issueToken(ctx context.Context, started *Session) (string, error) {
	token := "ws_" + rand.Text()
	if started.Preview {
		token = PreviewTokenPrefix + rand.Text()
	}
	started.tokenHash = digest(token)
	row := tx.db.Session.Create().SetID(started.tokenHash).SetExpireTime(started.ExpireTime)
	if started.Staff != nil {
		row.SetStaffID(started.Staff.ID)
	} else {
		row.SetAccountID(started.Account)
	}
	return token, row.Exec(ctx)
}
