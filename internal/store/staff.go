package store

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/invitation"
	"github.com/waystone-games/waystone/ent/staff"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const invitationLife = 24 * time.Hour

// Staff is someone who works on the game.
type Staff struct {
	ID    uuid.UUID
	Email string
	Role  pb.Role
}

func staffOf(row *ent.Staff) *Staff {
	return &Staff{ID: row.ID, Email: row.Email, Role: pb.Role(row.Role)}
}

func (s *Store) staff(ctx context.Context, id uuid.UUID) (*Staff, error) {
	row, err := s.db.Staff.Get(ctx, id)
	if err != nil {
		return nil, missing(err, errNotSignedIn)
	}
	return staffOf(row), nil
}

// InviteFounder returns a code that makes the first admin, or "" if there is staff already.
func (s *Store) InviteFounder(ctx context.Context) (code string, err error) {
	if founded, err := s.db.Staff.Query().Exist(ctx); err != nil || founded {
		return "", err
	}
	return s.invite(ctx, pb.Role_ROLE_ADMIN, true)
}

// Invite returns a code that makes one member of staff.
func (s *Store) Invite(ctx context.Context, role pb.Role) (code string, err error) {
	return s.invite(ctx, role, false)
}

func (s *Store) invite(ctx context.Context, role pb.Role, founding bool) (string, error) {
	code := rand.Text()
	return code, s.db.Invitation.Create().
		SetID(digest(code)).SetRole(int32(role)).SetFounding(founding).SetExpireTime(s.Now().Add(invitationLife)).
		Exec(ctx)
}

var errNoInvitation = fault.New(pb.Reason_REASON_INVITATION_NOT_FOUND, "this invitation is unknown, used or expired")

// AcceptInvitation spends a code on a new member of staff, and returns their token.
func (s *Store) AcceptInvitation(ctx context.Context, code, email, password string) (token string, started *Session, err error) {
	invited, err := s.db.Invitation.Query().Where(invitation.ID(digest(code)), invitation.ExpireTimeGT(s.Now())).Only(ctx)
	if err != nil {
		return "", nil, missing(err, errNoInvitation)
	}
	hash, err := hashPassword(ctx, password)
	if err != nil {
		return "", nil, err
	}
	err = s.transact(ctx, Caller{}, func(ctx context.Context, tx *Tx) error {
		if err := tx.spend(ctx, invited); err != nil {
			return err
		}
		row, err := tx.db.Staff.Create().SetEmail(strings.ToLower(email)).SetPasswordHash(hash).SetRole(invited.Role).SetCreateTime(s.Now()).Save(ctx)
		if hasCode(err, duplicate) {
			return fault.Invalid("email", "belongs to someone on the staff already")
		}
		if err != nil {
			return err
		}
		token, started, err = tx.startStaffSession(ctx, row, "join")
		return err
	})
	return token, started, err
}

// spend uses an invitation up. Each start of a server with no staff prints another founding one,
// and only the first to be accepted counts.
func (tx *Tx) spend(ctx context.Context, invited *ent.Invitation) error {
	if err := tx.lock(ctx, requestKey(uuid.Nil, "staff")); err != nil {
		return err
	}
	founded, err := tx.db.Staff.Query().Exist(ctx)
	if err != nil {
		return err
	}
	if founded && invited.Founding {
		return errNoInvitation
	}
	return missing(tx.db.Invitation.DeleteOneID(invited.ID).Exec(ctx), errNoInvitation)
}

// SignInStaff returns a token for a member of staff.
func (s *Store) SignInStaff(ctx context.Context, email, password string) (token string, started *Session, err error) {
	row, err := s.db.Staff.Query().Where(staff.Email(strings.ToLower(email))).Only(ctx)
	var matches bool
	switch {
	case ent.IsNotFound(err):
		_, err = hashPassword(ctx, password) // An unknown email takes as long as a wrong password.
	case err == nil:
		matches, err = checkPassword(ctx, password, row.PasswordHash)
	}
	if err != nil {
		return "", nil, err
	}
	if !matches {
		return "", nil, fault.New(pb.Reason_REASON_WRONG_CREDENTIALS, "the email and password do not match")
	}
	err = s.transact(ctx, Caller{}, func(ctx context.Context, tx *Tx) (err error) {
		token, started, err = tx.startStaffSession(ctx, row, "sign-in")
		return err
	})
	return token, started, err
}

func (tx *Tx) startStaffSession(ctx context.Context, row *ent.Staff, action string) (string, *Session, error) {
	tx.who.Session = &Session{Staff: staffOf(row), ExpireTime: tx.store.Now().Add(staffSessionLife)}
	token, err := tx.issueToken(ctx, tx.who.Session)
	if err != nil {
		return "", nil, err
	}
	return token, tx.who.Session, tx.audit(ctx, action, row.Email)
}
