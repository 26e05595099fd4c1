package store

import (
	"context"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/session"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// The audit log's actions whose details quote a reason, on an account.
const (
	banAction  = "ban"
	liftAction = "lift ban"
)

// A ban is an account's latest. It lapses by the clock alone, so nothing is written when it does.
type ban struct {
	end     *time.Time
	message string
}

func banOf(row *ent.Account) ban { return ban{row.BanEndTime, row.BanMessage} }

func (b ban) holds(now time.Time) bool { return b.end != nil && now.Before(*b.end) }

// refusal is nil unless the ban holds.
func (b ban) refusal(now time.Time) error {
	if !b.holds(now) {
		return nil
	}
	return fault.New(pb.Reason_REASON_BANNED, "this account is banned until {end_time}", "end_time", b.end.UTC().Format(time.RFC3339), "message", b.message)
}

func (b ban) view(now time.Time) *pb.Ban {
	if !b.holds(now) {
		return nil
	}
	return &pb.Ban{EndTime: timestamppb.New(*b.end), Message: b.message}
}

// CheckBan refuses a session whose account is banned.
func (s *Store) CheckBan(of *Session) error { return of.ban.refusal(s.Now()) }

// Ban shuts a player out from now, in place of any ban in force, and returns when that ends.
func (tx *Tx) Ban(ctx context.Context, accountID uuid.UUID, length time.Duration, reason, message string) (time.Time, error) {
	end := tx.store.Now().Add(length).Truncate(time.Second)
	if err := tx.lockPlayer(ctx, accountID); err != nil {
		return end, err
	}
	if err := tx.db.Account.UpdateOneID(accountID).SetBanEndTime(end).SetBanMessage(message).Exec(ctx); err != nil {
		return end, err
	}
	until := "until " + end.UTC().Format("2 Jan 2006, 15:04 UTC")
	if err := tx.remark(accountID, pb.RemarkKind_REMARK_KIND_BAN, "Banned "+until, reason).Exec(ctx); err != nil {
		return end, err
	}
	return end, tx.banChanged(ctx, accountID, banAction, withReason(until, reason))
}

// LiftBan ends the ban that is in force, if there is one.
func (tx *Tx) LiftBan(ctx context.Context, accountID uuid.UUID, reason string) error {
	if err := tx.lockPlayer(ctx, accountID); err != nil {
		return err
	}
	row, err := tx.db.Account.Get(ctx, accountID)
	if err != nil || !banOf(row).holds(tx.store.Now()) {
		return err
	}
	if err := row.Update().ClearBanEndTime().SetBanMessage("").Exec(ctx); err != nil {
		return err
	}
	if err := tx.remark(accountID, pb.RemarkKind_REMARK_KIND_BAN_LIFTED, "Ban lifted", reason).Exec(ctx); err != nil {
		return err
	}
	return tx.banChanged(ctx, accountID, liftAction, withReason("", reason))
}

// banChanged audits that, has this server read the account's sessions afresh, and has every server check its streams.
func (tx *Tx) banChanged(ctx context.Context, accountID uuid.UUID, action, detail string) error {
	ids, err := tx.db.Session.Query().Where(session.AccountID(accountID)).IDs(ctx)
	if err != nil {
		return err
	}
	tx.revoked, tx.hints = append(tx.revoked, ids...), append(tx.hints, accountID)
	return tx.audit(ctx, AuditEntry{Action: action, Subject: accountSubject(accountID), Detail: detail})
}
