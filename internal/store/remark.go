package store

import (
	"context"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/remark"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// remark begins the caller's on an account. Staff's words are kept here and never in the journal,
// whose events and replies the player reads.
func (tx *Tx) remark(accountID uuid.UUID, kind pb.RemarkKind, summary, text string) *ent.RemarkCreate {
	return tx.db.Remark.Create().SetAccountID(accountID).SetKind(int32(kind)).SetTime(tx.store.Now()).
		SetAuthor(tx.who.email()).SetSummary(summary).SetText(strings.TrimSpace(text))
}

// remarkOn begins the remark that goes with the journal row of a turn.
func (tx *Tx) remarkOn(t *Turn, kind pb.RemarkKind, summary, reason string) *ent.RemarkCreate {
	return tx.remark(t.row.AccountID, kind, summary, reason).SetCharacterID(t.row.ID).SetVersion(t.version()).SetTime(t.Now)
}

// withReason makes an audit entry's detail. It quotes the reason, so that erasure can blank it.
func withReason(detail, reason string) string {
	return strings.TrimSpace(detail + "\n" + strconv.Quote(strings.TrimSpace(reason)))
}

// CreateNote returns the remark's id. The audit log gets none of its text, which goes with the account.
func (tx *Tx) CreateNote(ctx context.Context, accountID uuid.UUID, text string) (uuid.UUID, error) {
	if err := tx.lockPlayer(ctx, accountID); err != nil {
		return uuid.Nil, err
	}
	row, err := tx.remark(accountID, pb.RemarkKind_REMARK_KIND_NOTE, "Note", text).Save(ctx)
	if err != nil {
		return uuid.Nil, err
	}
	return row.ID, tx.audit(ctx, AuditEntry{Action: "leave note", Subject: accountSubject(accountID)})
}

// Remarks returns those on an account and its characters from before an id, which may be zero, newest first.
func (s *Store) Remarks(ctx context.Context, accountID, before uuid.UUID, limit int) ([]*pb.Remark, error) {
	rows, err := s.remarksBefore(accountID, before).Limit(limit).All(ctx)
	return column(rows, remarkView), err
}

func (s *Store) remarksBefore(accountID, before uuid.UUID) *ent.RemarkQuery {
	query := s.db.Remark.Query().Where(remark.AccountID(accountID)).Order(ent.Desc(remark.FieldID))
	if before != uuid.Nil {
		query.Where(remark.IDLT(before))
	}
	return query
}

func remarkView(row *ent.Remark) *pb.Remark {
	view := &pb.Remark{Id: row.ID.String(), Kind: pb.RemarkKind(row.Kind), Time: timestamppb.New(row.Time), Author: row.Author, Summary: row.Summary, Text: row.Text}
	if row.CharacterID != uuid.Nil {
		view.CharacterId = row.CharacterID.String()
	}
	return view
}

// A naming is every name that a character has had.
type naming struct {
	current string
	// renames are oldest first.
	renames []*ent.Remark
}

func namingOf(ctx context.Context, db *ent.Client, row *ent.Character) (naming, error) {
	renames, err := db.Remark.Query().Where(remark.CharacterID(row.ID), remark.FormerNameNEQ("")).Order(ent.Asc(remark.FieldVersion)).All(ctx)
	return naming{row.Name, renames}, err
}

// at returns the name that a version left the character with.
func (n naming) at(version int64) string {
	for _, rename := range n.renames {
		if rename.Version > version {
			return rename.FormerName
		}
	}
	return n.current
}

// foundIn reports whether a text holds any of the names.
func (n naming) foundIn(text string) bool {
	folded := nameKey(text)
	for _, rename := range n.renames {
		if strings.Contains(folded, nameKey(rename.FormerName)) {
			return true
		}
	}
	return strings.Contains(folded, nameKey(n.current))
}
