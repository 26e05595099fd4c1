package store

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/identity"
	"github.com/waystone-games/waystone/ent/session"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const maxIdentities = 20

var errNoAccount = fault.New(pb.Reason_REASON_ACCOUNT_NOT_FOUND, "there is no such account")

// An Identity is a way to sign in. Whoever passes one to the store has checked the proof of it.
type Identity struct {
	kind              pb.IdentityKind
	provider, subject string
}

// Device is the identity of whoever knows a device id.
func Device(id string) Identity {
	return Identity{pb.IdentityKind_IDENTITY_KIND_DEVICE, "", digest(id)}
}

// Subject is the identity that an ID token proves.
func Subject(issuer, subject string) Identity {
	return Identity{pb.IdentityKind_IDENTITY_KIND_OIDC, issuer, subject}
}

// External is an identity that the studio's server vouches for.
func External(id *pb.ExternalId) Identity {
	return Identity{pb.IdentityKind_IDENTITY_KIND_EXTERNAL, id.GetProvider(), id.GetId()}
}

func emailIdentity(email string) Identity {
	return Identity{pb.IdentityKind_IDENTITY_KIND_EMAIL, "", strings.ToLower(email)}
}

func (i Identity) find(ctx context.Context, db *ent.Client) (*ent.Identity, error) {
	return db.Identity.Query().Where(identity.Kind(int32(i.kind)), identity.Provider(i.provider), identity.Subject(i.subject)).Only(ctx)
}

// claim returns an identity's row, or nil if it is free, and keeps anyone else from taking it. It comes
// before [Tx.lockAccount].
func (tx *Tx) claim(ctx context.Context, i Identity) (*ent.Identity, error) {
	if err := tx.lock(ctx, requestKey(uuid.Nil, i.provider+" "+i.subject)); err != nil {
		return nil, err
	}
	row, err := i.find(ctx, tx.db)
	return row, ent.MaskNotFound(err)
}

// lockAccount comes before any change to an account's identities, sessions or storage, and before the
// lock of any of its characters. It does not hold up rows that merely refer to the account.
func (tx *Tx) lockAccount(ctx context.Context, id uuid.UUID) error {
	result, err := tx.db.ExecContext(ctx, `SELECT FROM accounts WHERE id = $1 FOR NO KEY UPDATE`, id)
	if err != nil {
		return err
	}
	switch locked, err := result.RowsAffected(); {
	case err != nil || locked == 1:
		return err
	case id == tx.who.account() && id != uuid.Nil: // That of staff is zero, and they are still signed in.
		return errNotSignedIn
	}
	return errNoAccount
}

// lockOwnAccount also makes sure of the caller's session, which may have come from the cache. So a token
// that was revoked a moment ago cannot leave itself a way back in.
func (tx *Tx) lockOwnAccount(ctx context.Context) error {
	if tx.who.Previewing() {
		return errOnlyPreview
	}
	if err := tx.lockAccount(ctx, tx.who.account()); err != nil {
		return err
	}
	_, err := tx.db.Session.Get(ctx, tx.who.Session.tokenHash)
	return missing(err, errNotSignedIn)
}

// SignIn returns a token for an identity's account, which it makes on first use.
func (s *Store) SignIn(ctx context.Context, who Caller, i Identity) (token string, started *Session, err error) {
	err = s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		row, err := tx.claim(ctx, i)
		if row != nil {
			row, err = tx.lockIdentity(ctx, row)
		}
		if row == nil && ent.MaskNotFound(err) == nil {
			row, err = tx.createAccount(ctx, i)
		}
		if err != nil {
			return err
		}
		if token, started, err = tx.startSession(ctx, row); err != nil {
			return err
		}
		return tx.auditStandIn(ctx, pb.Scope_SCOPE_IDENTITY, AuditEntry{Action: "sign in as player", Subject: accountSubject(row.AccountID)})
	})
	return token, started, err
}

// lockIdentity locks an identity's account. It finds nothing if the identity has gone or changed since it was read.
func (tx *Tx) lockIdentity(ctx context.Context, read *ent.Identity) (*ent.Identity, error) {
	if err := tx.lockAccount(ctx, read.AccountID); err != nil && fault.ReasonOf(err) == pb.Reason_REASON_UNSPECIFIED {
		return nil, err
	}
	return tx.db.Identity.Query().Where(identity.ID(read.ID), identity.Subject(read.Subject), identity.PasswordHash(read.PasswordHash)).Only(ctx)
}

func (tx *Tx) createAccount(ctx context.Context, i Identity) (*ent.Identity, error) {
	account, err := tx.db.Account.Create().SetCreateTime(tx.store.Now()).Save(ctx)
	if err != nil {
		return nil, err
	}
	return tx.newIdentity(account.ID, i).Save(ctx)
}

func (tx *Tx) newIdentity(accountID uuid.UUID, i Identity) *ent.IdentityCreate {
	return tx.db.Identity.Create().SetAccountID(accountID).
		SetKind(int32(i.kind)).SetProvider(i.provider).SetSubject(i.subject).SetCreateTime(tx.store.Now())
}

var errIdentityTaken = fault.New(pb.Reason_REASON_IDENTITY_TAKEN, "another account signs in that way; sign in to it, or unlink it there first")

// Link gives an account another way to sign in, unless it has that already. A player's must be their own.
func (s *Store) Link(ctx context.Context, who Caller, accountID uuid.UUID, i Identity) error {
	return s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		held, err := tx.claim(ctx, i)
		switch {
		case err != nil:
		case who.Session.Staff == nil:
			err = tx.lockOwnAccount(ctx)
		default:
			err = tx.lockAccount(ctx, accountID)
		}
		switch {
		case err != nil, held != nil && held.AccountID == accountID:
			return err
		case held != nil:
			return errIdentityTaken
		}
		if err := tx.addIdentity(ctx, accountID, i, ""); err != nil {
			return err
		}
		return tx.auditStandIn(ctx, pb.Scope_SCOPE_IDENTITY, AuditEntry{Action: "link identity", Subject: accountSubject(accountID), Detail: "from " + i.provider})
	})
}

func (tx *Tx) addIdentity(ctx context.Context, accountID uuid.UUID, i Identity, passwordHash string) error {
	switch n, err := tx.db.Identity.Query().Where(identity.AccountID(accountID)).Count(ctx); {
	case err != nil:
		return err
	case n == 0:
		return errNoAccount // It is a preview's.
	case n >= maxIdentities:
		return fault.New(pb.Reason_REASON_TOO_MANY_IDENTITIES, "an account may have {limit} ways to sign in; unlink one first", "limit", strconv.Itoa(maxIdentities))
	}
	return tx.newIdentity(accountID, i).SetPasswordHash(passwordHash).Exec(ctx)
}

// Unlink takes one of the caller's ways to sign in, and ends the other sessions that began with it.
// The password is needed for the email.
func (s *Store) Unlink(ctx context.Context, who Caller, id uuid.UUID, password string) error {
	row, err := s.db.Identity.Query().Where(identity.ID(id), identity.AccountID(who.account())).Only(ctx)
	if err != nil {
		return ent.MaskNotFound(err)
	}
	if row.PasswordHash != "" {
		if err := s.confirmPassword(ctx, who, row, "password", password); err != nil {
			return err
		}
	}
	return s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		if err := tx.lockOwnAccount(ctx); err != nil {
			return err
		}
		switch others, err := tx.db.Identity.Query().Where(identity.AccountID(row.AccountID), identity.IDNEQ(id)).Exist(ctx); {
		case err != nil:
			return err
		case !others:
			return fault.New(pb.Reason_REASON_LAST_IDENTITY, "this is the only way to sign in to the account; link another first")
		}
		if err := tx.endSessions(ctx, row.AccountID, session.IdentityID(id), session.IDNEQ(who.Session.tokenHash)); err != nil {
			return err
		}
		return ent.MaskNotFound(tx.db.Identity.DeleteOneID(id).Exec(ctx))
	})
}

// Account describes an account, without its secrets.
func (s *Store) Account(ctx context.Context, id uuid.UUID) (*pb.Account, error) {
	row, err := s.db.Account.Get(ctx, id)
	if err != nil {
		return nil, missing(err, errNoAccount)
	}
	rows, err := s.db.Identity.Query().Where(identity.AccountID(id)).Order(ent.Asc(identity.FieldID)).All(ctx)
	return &pb.Account{Id: id.String(), CreateTime: timestamppb.New(row.CreateTime), Identities: column(rows, identityView)}, err
}

func identityView(row *ent.Identity) *pb.Identity {
	view := &pb.Identity{Id: row.ID.String(), Kind: pb.IdentityKind(row.Kind), Provider: row.Provider, CreateTime: timestamppb.New(row.CreateTime)}
	if view.GetKind() != pb.IdentityKind_IDENTITY_KIND_DEVICE {
		view.Subject = row.Subject
	}
	return view
}

// accountSubject names an account in the audit trail by what says nothing of the player.
func accountSubject(id uuid.UUID) string { return "account " + id.String() }

// auditStandIn records what staff do in place of a service. For a key with the scope it is routine.
func (tx *Tx) auditStandIn(ctx context.Context, scope pb.Scope, e AuditEntry) error {
	if s := tx.who.Session; s == nil || s.Staff == nil || slices.Contains(s.Staff.Scopes, scope) {
		return nil
	}
	return tx.audit(ctx, e)
}
