package store

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/invitation"
	"github.com/waystone-games/waystone/ent/preview"
	"github.com/waystone-games/waystone/ent/session"
	"github.com/waystone-games/waystone/ent/staff"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// Staff is someone who works on the game.
type Staff struct {
	ID    uuid.UUID
	Email string
	Role  pb.Role
	// Scopes are those of an API key.
	Scopes []pb.Scope
	// CreateTime is zero for an API key.
	CreateTime time.Time
}

func staffOf(row *ent.Staff) *Staff {
	return &Staff{ID: row.ID, Email: row.Email, Role: pb.Role(row.Role), CreateTime: row.CreateTime}
}

func (s *Store) staff(ctx context.Context, id uuid.UUID) (*Staff, error) {
	row, err := s.db.Staff.Get(ctx, id)
	if err != nil {
		return nil, missing(err, errNotSignedIn)
	}
	return staffOf(row), nil
}

// Members returns the staff whose emails come after the one given.
func (s *Store) Members(ctx context.Context, after string, limit int) ([]*Staff, error) {
	rows, err := s.db.Staff.Query().Where(staff.EmailGT(after)).Order(ent.Asc(staff.FieldEmail)).Limit(limit).All(ctx)
	members := make([]*Staff, len(rows))
	for i, row := range rows {
		members[i] = staffOf(row)
	}
	return members, err
}

// lockStaff lets one transaction at a time change who is on the staff, or invited to it.
func (tx *Tx) lockStaff(ctx context.Context) error {
	return tx.lock(ctx, requestKey(uuid.Nil, "staff"))
}

// stepDown readies a member to take another role or, for an unspecified one, to go. An admin who steps
// down must not be the last, and leaves no invitation to come back by.
func (tx *Tx) stepDown(ctx context.Context, id uuid.UUID, next pb.Role) (*ent.Staff, error) {
	if err := tx.lockStaff(ctx); err != nil {
		return nil, err
	}
	row, err := tx.db.Staff.Get(ctx, id)
	if err != nil {
		return nil, missing(err, fault.New(pb.Reason_REASON_STAFF_NOT_FOUND, "nobody on the staff has that id"))
	}
	if next == pb.Role_ROLE_ADMIN || next == pb.Role(row.Role) {
		return row, nil
	}
	switch others, err := tx.db.Staff.Query().Where(staff.Role(int32(pb.Role_ROLE_ADMIN)), staff.IDNEQ(id)).Exist(ctx); {
	case err != nil:
		return nil, err
	case !others && pb.Role(row.Role) == pb.Role_ROLE_ADMIN:
		return nil, fault.New(pb.Reason_REASON_LAST_ADMIN, "the last admin is {email}; make someone else an admin first", "email", row.Email)
	}
	_, err = tx.db.Invitation.Delete().Where(invitation.Or(invitation.Inviter(row.Email), invitation.Email(row.Email))).Exec(ctx)
	return row, err
}

// SetRole gives a member another role.
func (tx *Tx) SetRole(ctx context.Context, id uuid.UUID, role pb.Role) (*Staff, error) {
	row, err := tx.stepDown(ctx, id, role)
	if err != nil {
		return nil, err
	}
	was := pb.Role(row.Role)
	if was == role {
		return staffOf(row), nil
	}
	if row, err = row.Update().SetRole(int32(role)).Save(ctx); err != nil {
		return nil, err
	}
	return staffOf(row), tx.audit(ctx, AuditEntry{Action: "change role", Subject: row.Email, Detail: fmt.Sprintf("role %s → %s", words.Enum(was), words.Enum(role))})
}

// RemoveMember takes someone off the staff, and ends every token that they hold.
func (tx *Tx) RemoveMember(ctx context.Context, id uuid.UUID) error {
	row, err := tx.stepDown(ctx, id, pb.Role_ROLE_UNSPECIFIED)
	if err != nil {
		return err
	}
	previews, err := tx.db.Preview.Query().Where(preview.OwnerID(id)).IDs(ctx)
	if err != nil {
		return err
	}
	if err := tx.endPreviews(ctx, previews...); err != nil {
		return err
	}
	if err := tx.db.Staff.DeleteOne(row).Exec(ctx); err != nil {
		return err
	}
	return tx.audit(ctx, AuditEntry{Action: "remove staff", Subject: row.Email, Detail: "was " + words.Enum(pb.Role(row.Role))})
}

var errWrongCredentials = fault.New(pb.Reason_REASON_WRONG_CREDENTIALS, "the email and password do not match")

// SignInStaff returns a token for a member of staff.
func (s *Store) SignInStaff(ctx context.Context, who Caller, email, password string) (token string, started *Session, err error) {
	email = strings.ToLower(email)
	row, err := s.db.Staff.Query().Where(staff.Email(email)).Only(ctx)
	if ent.IsNotFound(err) {
		row, err = new(ent.Staff), nil
	}
	if err != nil {
		return "", nil, err
	}
	if err := s.tryPassword(ctx, who, staffDoor+email, password, row.PasswordHash, errWrongCredentials); err != nil {
		return "", nil, err
	}
	err = s.transact(ctx, Caller{}, func(ctx context.Context, tx *Tx) (err error) {
		if row, err = tx.lockMember(ctx, row); err != nil {
			return missing(err, errWrongCredentials)
		}
		token, started, err = tx.startStaffSession(ctx, row, "sign in")
		return err
	})
	return token, started, err
}

// lockMember finds nobody if the member has gone, or has another password, since it was checked.
// The check is too slow to make under a lock.
func (tx *Tx) lockMember(ctx context.Context, checked *ent.Staff) (*ent.Staff, error) {
	return tx.db.Staff.Query().Where(staff.ID(checked.ID), staff.PasswordHash(checked.PasswordHash)).ForUpdate().Only(ctx)
}

func (tx *Tx) startStaffSession(ctx context.Context, row *ent.Staff, action string) (string, *Session, error) {
	tx.who.Session = &Session{Staff: staffOf(row), ExpireTime: tx.store.Now().Add(staffSessionLife)}
	token, err := tx.issueToken(ctx, tx.who.Session)
	if err != nil {
		return "", nil, err
	}
	return token, tx.who.Session, tx.audit(ctx, AuditEntry{Action: action, Subject: row.Email, Detail: "as " + words.Enum(pb.Role(row.Role))})
}

func (s *Store) changeStaffPassword(ctx context.Context, who Caller, current, next string) error {
	if who.Session.tokenHash == "" {
		return fault.New(pb.Reason_REASON_NOT_ALLOWED, "an API key has no password")
	}
	row, err := s.db.Staff.Get(ctx, who.id())
	if err != nil {
		return missing(err, errNotSignedIn)
	}
	wrong := fault.Invalid("current_password", "is not your password")
	if err := s.tryPassword(ctx, who, staffDoor+row.Email, current, row.PasswordHash, wrong); err != nil {
		return err
	}
	hash, err := s.hashPassword(ctx, next)
	if err != nil {
		return err
	}
	return s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		row, err := tx.lockMember(ctx, row)
		if err != nil {
			return missing(err, wrong)
		}
		if _, err := tx.setPassword(ctx, row.Update(), hash); err != nil {
			return err
		}
		return tx.audit(ctx, AuditEntry{Action: "change password", Subject: row.Email})
	})
}

// setPassword adds a password to a member's update, and ends all their sessions but the caller's.
func (tx *Tx) setPassword(ctx context.Context, update *ent.StaffUpdateOne, hash string) (*ent.Staff, error) {
	row, err := update.SetPasswordHash(hash).Save(ctx)
	if err != nil {
		return nil, err
	}
	ended := tx.db.Session.Delete().Where(session.StaffID(row.ID))
	if kept := tx.who.Session; kept != nil {
		ended.Where(session.IDNEQ(kept.tokenHash))
	}
	_, err = ended.Exec(ctx)
	return row, err
}
