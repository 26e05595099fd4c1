package store

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/invitation"
	"github.com/waystone-games/waystone/ent/staff"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const (
	invitationLife = 7 * 24 * time.Hour
	// printedLife is for a link that a terminal shows, and a log may keep.
	printedLife = 24 * time.Hour
)

var (
	errNoInvitation = fault.New(pb.Reason_REASON_INVITATION_NOT_FOUND, "this invitation is unknown, used or expired")
	errMember       = fault.Invalid("email", "belongs to someone on the staff already")
)

// An Invitation lets someone join the staff, once.
type Invitation struct {
	ID, Email, Inviter string
	Role               pb.Role
	ExpireTime         time.Time
	// Code is known only when it is made.
	Code string
}

func invitationOf(row *ent.Invitation) Invitation {
	return Invitation{ID: row.ID, Email: row.Email, Inviter: row.Inviter, Role: pb.Role(row.Role), ExpireTime: row.ExpireTime}
}

// InviteFounder returns a code that makes the first admin, or "" if there is staff already.
func (s *Store) InviteFounder(ctx context.Context) (code string, err error) {
	if founded, err := s.db.Staff.Query().Exist(ctx); err != nil || founded {
		return "", err
	}
	made, err := s.addInvitation(ctx, s.db, Invitation{Role: pb.Role_ROLE_ADMIN}, printedLife)
	return made.Code, err
}

// Invite offers a role to someone who is not on the staff, in place of any earlier offer.
func (s *Store) Invite(ctx context.Context, who Caller, email string, role pb.Role) (made Invitation, err error) {
	err = s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		if made, err = tx.invite(ctx, "invite", email, role, invitationLife); err != nil {
			return err
		}
		if member, err := tx.db.Staff.Query().Where(staff.Email(made.Email)).Exist(ctx); err != nil || !member {
			return err
		}
		return errMember
	})
	return made, err
}

// RecoverAdmin invites someone as an admin. If they are on the staff already, accepting replaces their password.
func (s *Store) RecoverAdmin(ctx context.Context, email string) (made Invitation, err error) {
	err = s.transact(ctx, Caller{}, func(ctx context.Context, tx *Tx) error {
		made, err = tx.invite(ctx, "recover admin", email, pb.Role_ROLE_ADMIN, printedLife)
		return err
	})
	return made, err
}

func (tx *Tx) invite(ctx context.Context, action, email string, role pb.Role, life time.Duration) (Invitation, error) {
	email = strings.ToLower(email)
	if err := tx.lockStaff(ctx); err != nil {
		return Invitation{}, err
	}
	if _, err := tx.db.Invitation.Delete().Where(invitation.Email(email)).Exec(ctx); err != nil {
		return Invitation{}, err
	}
	made, err := tx.store.addInvitation(ctx, tx.db, Invitation{Email: email, Inviter: tx.who.email(), Role: role}, life)
	if err != nil {
		return Invitation{}, err
	}
	return made, tx.audit(ctx, AuditEntry{Action: action, Subject: email, Detail: "as " + words.Enum(role)})
}

func (s *Store) addInvitation(ctx context.Context, db *ent.Client, i Invitation, life time.Duration) (Invitation, error) {
	i.Code, i.ExpireTime = rand.Text(), s.Now().Add(life)
	i.ID = digest(i.Code)
	return i, db.Invitation.Create().SetID(i.ID).SetEmail(i.Email).SetInviter(i.Inviter).SetRole(int32(i.Role)).SetExpireTime(i.ExpireTime).Exec(ctx)
}

// Invitations returns the open ones whose emails come after the one given. A founder's has no email.
func (s *Store) Invitations(ctx context.Context, after string, limit int) ([]Invitation, error) {
	rows, err := s.db.Invitation.Query().Where(invitation.EmailGT(after), invitation.ExpireTimeGT(s.Now())).
		Order(ent.Asc(invitation.FieldEmail)).Limit(limit).All(ctx)
	open := make([]Invitation, len(rows))
	for i, row := range rows {
		open[i] = invitationOf(row)
	}
	return open, err
}

// RevokeInvitation voids one.
func (tx *Tx) RevokeInvitation(ctx context.Context, id string) error {
	row, err := tx.spend(ctx, id)
	if err != nil {
		return err
	}
	return tx.audit(ctx, AuditEntry{Action: "revoke invitation", Subject: row.Email, Detail: "as " + words.Enum(pb.Role(row.Role))})
}

// spend locks the staff and uses an invitation up.
func (tx *Tx) spend(ctx context.Context, id string) (*ent.Invitation, error) {
	if err := tx.lockStaff(ctx); err != nil {
		return nil, err
	}
	row, err := tx.store.openInvitation(ctx, tx.db, id)
	if err != nil {
		return nil, err
	}
	return row, missing(tx.db.Invitation.DeleteOne(row).Exec(ctx), errNoInvitation)
}

func (s *Store) openInvitation(ctx context.Context, db *ent.Client, id string) (*ent.Invitation, error) {
	row, err := db.Invitation.Query().Where(invitation.ID(id), invitation.ExpireTimeGT(s.Now())).Only(ctx)
	return row, missing(err, errNoInvitation)
}

// AcceptInvitation spends a code, and returns the token of the member of staff that it makes or recovers.
func (s *Store) AcceptInvitation(ctx context.Context, code, email, password string) (token string, started *Session, err error) {
	// A wrong code is refused before the cost of a hash.
	if _, err := s.openInvitation(ctx, s.db, digest(code)); err != nil {
		return "", nil, err
	}
	hash, err := s.hashPassword(ctx, password)
	if err != nil {
		return "", nil, err
	}
	email = strings.ToLower(email)
	err = s.transact(ctx, Caller{}, func(ctx context.Context, tx *Tx) error {
		invited, err := tx.spend(ctx, digest(code))
		if err != nil {
			return err
		}
		if err := tx.refuseUninvited(ctx, invited, email); err != nil {
			return err
		}
		action := "reset password"
		row, err := tx.db.Staff.Query().Where(staff.Email(email)).Only(ctx)
		switch {
		case ent.IsNotFound(err):
			action = "join"
			row, err = tx.db.Staff.Create().SetEmail(email).SetPasswordHash(hash).SetRole(invited.Role).SetCreateTime(s.Now()).Save(ctx)
		case err == nil && invited.Inviter != "":
			err = errMember
		case err == nil:
			row, err = tx.setPassword(ctx, row.Update().SetRole(invited.Role), hash)
		}
		if err != nil {
			return err
		}
		token, started, err = tx.startStaffSession(ctx, row, action)
		return err
	})
	return token, started, err
}

// refuseUninvited lets anyone take a founder's invitation while there is no staff. Each start of such
// a server prints another, and only the first to be accepted counts.
func (tx *Tx) refuseUninvited(ctx context.Context, invited *ent.Invitation, email string) error {
	if invited.Email == email {
		return nil
	}
	if invited.Email != "" {
		return fault.Invalid("email", "is not the one that was invited")
	}
	if founded, err := tx.db.Staff.Query().Exist(ctx); err != nil || !founded {
		return err
	}
	return errNoInvitation
}
