package store

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/auditentry"
	"github.com/waystone-games/waystone/ent/character"
	"github.com/waystone-games/waystone/ent/heraldentry"
	"github.com/waystone-games/waystone/ent/journalentry"
	"github.com/waystone-games/waystone/ent/receipt"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules"
)

// DeleteAccount removes the caller's account and all that it has. The password is needed if there is one.
func (s *Store) DeleteAccount(ctx context.Context, who Caller, password string) error {
	email, err := emailOf(ctx, s.db, who.account())
	if err == nil {
		err = s.confirmPassword(ctx, who, email, "password", password)
	}
	if ent.MaskNotFound(err) != nil {
		return err
	}
	return s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		if err := tx.lockOwnAccount(ctx); err != nil {
			return err
		}
		rows, err := tx.db.Character.Query().Where(character.AccountID(who.account())).Order(ent.Asc(character.FieldWorldID, character.FieldID)).All(ctx)
		if err != nil {
			return err
		}
		if err := tx.erase(ctx, rows...); err != nil {
			return err
		}
		if err := tx.endSessions(ctx, who.account()); err != nil {
			return err
		}
		if err := tx.eraseFromBans(ctx, who.account()); err != nil {
			return err
		}
		return tx.db.Account.DeleteOneID(who.account()).Exec(ctx)
	})
}

// erase deletes characters of a locked account, given in the order of their worlds and ids. Their own
// rows follow by foreign keys. The rows that outlive them lose their names.
func (tx *Tx) erase(ctx context.Context, rows ...*ent.Character) error {
	for _, row := range rows {
		// One at a time in a world: two who share lines of its log would take those rows in opposite orders.
		if err := tx.lock(ctx, requestKey(row.WorldID, "delete")); err != nil {
			return err
		}
		// From here on, nobody can write of it.
		if _, err := tx.db.Character.Query().Where(character.ID(row.ID)).ForUpdate().OnlyID(ctx); err != nil {
			return err
		}
	}
	for _, row := range rows {
		for _, step := range []func(context.Context, *ent.Character) error{
			tx.eraseFromDeliveries, tx.eraseFromJournals, tx.eraseFromHerald, tx.eraseFromReceipts, tx.eraseFromAudit, tx.eraseFromSends,
		} {
			if err := step(ctx, row); err != nil {
				return err
			}
		}
		if err := tx.db.Character.DeleteOneID(row.ID).Exec(ctx); err != nil {
			return err
		}
		// Other servers' caches are guesses, which the database will no longer confirm.
		tx.store.characters.Invalidate(Owned{row.AccountID, row.ID})
		tx.hints = append(tx.hints, row.ID)
	}
	return nil
}

// eraseFromJournals rewrites the actions that others took with a character. They keep its numbers, to be replayed by.
func (tx *Tx) eraseFromJournals(ctx context.Context, gone *ent.Character) error {
	for {
		entries, err := tx.db.JournalEntry.Query().Where(journalentry.CounterpartID(gone.ID)).Limit(pruneBatch).ForUpdate().All(ctx)
		if err != nil || len(entries) == 0 {
			return err
		}
		for _, entry := range entries {
			if err := forgetCounterpart(ctx, entry); err != nil {
				return err
			}
			if err := tx.rewriteDeliveries(ctx, gone.WorldID, entry); err != nil {
				return err
			}
		}
	}
}

func forgetCounterpart(ctx context.Context, entry *ent.JournalEntry) error {
	update := entry.Update().ClearCounterpartID()
	for _, part := range []struct {
		message string
		encoded []byte
		set     func([]byte) *ent.JournalEntryUpdateOne
	}{
		{entry.Action, entry.Request, update.SetRequest},
		{strings.TrimSuffix(entry.Action, "Request") + "Response", entry.Reply, update.SetReply},
		{nameOf(new(statev1.Events)), entry.Events, update.SetEvents},
		{nameOf(new(statev1.Counterpart)), entry.Counterpart, update.SetCounterpart},
	} {
		if len(part.encoded) == 0 {
			continue
		}
		kind, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName(part.message))
		if err != nil {
			return err
		}
		decoded := kind.New().Interface()
		if err := proto.Unmarshal(part.encoded, decoded); err != nil {
			return err
		}
		rules.Forget(decoded)
		encoded, err := encode(decoded)
		if err != nil {
			return err
		}
		part.set(encoded)
	}
	return update.Exec(ctx)
}

// eraseFromHerald removes the lines that hold someone's own words, to or from a character. The rest tell of a stranger.
func (tx *Tx) eraseFromHerald(ctx context.Context, gone *ent.Character) error {
	_, err := tx.db.HeraldEntry.Delete().Where(heraldentry.Or(
		heraldentry.And(heraldentry.ActorID(gone.ID), heraldentry.KindIn(int32(pb.HeraldKind_HERALD_KIND_POST), int32(pb.HeraldKind_HERALD_KIND_BESTOW))),
		heraldentry.And(heraldentry.OtherID(gone.ID), heraldentry.Private(true)),
	)).Exec(ctx)
	return err
}

// eraseFromReceipts keeps the receipts, so that a late retry does not make the character again.
func (tx *Tx) eraseFromReceipts(ctx context.Context, gone *ent.Character) error {
	return tx.db.Receipt.Update().Where(receipt.CharacterID(gone.ID)).ClearReply().SetRequestHash(erasedReceipt).Exec(ctx)
}

const blanked = `"…"`

var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// eraseFromAudit blanks each quotation that holds a name that a character has had. What staff did stays on record.
func (tx *Tx) eraseFromAudit(ctx context.Context, gone *ent.Character) error {
	entries, err := tx.db.AuditEntry.Query().Where(auditentry.CharacterID(gone.ID)).All(ctx)
	if err != nil {
		return err
	}
	names, err := namingOf(ctx, tx.db, gone)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		detail := quoted.ReplaceAllStringFunc(entry.Detail, func(literal string) string {
			if text, err := strconv.Unquote(literal); err == nil && !names.foundIn(text) {
				return literal
			}
			return blanked
		})
		if err := entry.Update().SetSubject(deletedSubject(gone.ID)).SetDetail(detail).ClearCharacterID().Exec(ctx); err != nil {
			return err
		}
	}
	return nil
}

// eraseFromBans blanks the reasons that the audit log has for an account's bans.
func (tx *Tx) eraseFromBans(ctx context.Context, accountID uuid.UUID) error {
	entries, err := tx.db.AuditEntry.Query().Where(auditentry.ActionIn(banAction, liftAction), auditentry.Subject(accountSubject(accountID))).All(ctx)
	for _, entry := range entries {
		if err := entry.Update().SetDetail(quoted.ReplaceAllString(entry.Detail, blanked)).Exec(ctx); err != nil {
			return err
		}
	}
	return err
}

func deletedSubject(id uuid.UUID) string { return "deleted character (" + id.String() + ")" }
