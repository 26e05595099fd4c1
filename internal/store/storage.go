package store

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"entgo.io/ent/dialect/sql"
	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/account"
	"github.com/waystone-games/waystone/ent/character"
	"github.com/waystone-games/waystone/ent/storageentry"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// The most that a shelf holds.
const (
	shelfEntries = 256
	shelfBytes   = 1 << 20
)

// A shelf is one that the caller may read. Its ID is zero if it is the account's own.
type shelf struct {
	Owned
	writer pb.StorageWriter
}

// findShelf makes another player's shelves look as if they did not exist.
func findShelf(ctx context.Context, db *ent.Client, who Caller, named *pb.Shelf) (shelf, error) {
	found, player := shelf{Owned{Account: who.account()}, named.GetWriter()}, who.Session.Staff == nil
	switch holder := named.GetHolder().(type) {
	case *pb.Shelf_CharacterId:
		key := keyOf(who, holder.CharacterId)
		row, err := db.Character.Query().Where(character.ID(key.ID)).Select(character.FieldAccountID).Only(ctx)
		if err != nil || player && row.AccountID != key.Account {
			return found, missing(cmp.Or(err, errNoCharacter), errNoCharacter)
		}
		found.Owned = Owned{row.AccountID, key.ID}
	case *pb.Shelf_AccountId:
		found.Account, _ = uuid.Parse(holder.AccountId) // What does not parse names no account.
		if player && found.Account != who.account() {
			return found, errNoAccount
		}
		_, err := db.Account.Query().Where(account.ID(found.Account)).OnlyID(ctx)
		return found, missing(err, errNoAccount)
	default:
		if !player {
			return found, fault.Invalid("shelf", "must have an account_id or a character_id")
		}
	}
	return found, nil
}

func (s shelf) entryID(key string) uuid.UUID {
	return requestKey(cmp.Or(s.ID, s.Account), fmt.Sprint(int32(s.writer), " ", key))
}

func (s shelf) query(db *ent.Client) *ent.StorageEntryQuery {
	holder := storageentry.CharacterID(s.ID)
	if s.ID == uuid.Nil {
		holder = storageentry.CharacterIDIsNil()
	}
	return db.StorageEntry.Query().Where(storageentry.AccountID(s.Account), holder, storageentry.Writer(int32(s.writer)))
}

func storageView(row *ent.StorageEntry) *pb.StorageEntry {
	on := &pb.Shelf{Holder: &pb.Shelf_AccountId{AccountId: row.AccountID.String()}, Writer: pb.StorageWriter(row.Writer)}
	if row.CharacterID != uuid.Nil {
		on.Holder = &pb.Shelf_CharacterId{CharacterId: row.CharacterID.String()}
	}
	return &pb.StorageEntry{Shelf: on, Key: row.Key, Value: string(row.Value), Version: row.Version, UpdateTime: timestamppb.New(row.UpdateTime)}
}

// StorageEntry returns the entry with a key.
func (s *Store) StorageEntry(ctx context.Context, who Caller, named *pb.Shelf, key string) (*pb.StorageEntry, error) {
	on, err := findShelf(ctx, s.db, who, named)
	if err != nil {
		return nil, err
	}
	row, err := s.db.StorageEntry.Get(ctx, on.entryID(key))
	if err != nil {
		return nil, missing(err, fault.New(pb.Reason_REASON_STORAGE_ENTRY_NOT_FOUND, `this shelf has no entry "{key}"`, "key", key))
	}
	return storageView(row), nil
}

// StorageEntries returns those whose keys have a prefix, and come after the one given.
func (s *Store) StorageEntries(ctx context.Context, who Caller, named *pb.Shelf, prefix, after string, limit int) ([]*pb.StorageEntry, error) {
	on, err := findShelf(ctx, s.db, who, named)
	if err != nil {
		return nil, err
	}
	const key = `key COLLATE "C"`
	rows, err := on.query(s.db).Where(storageentry.KeyHasPrefix(prefix), func(q *sql.Selector) {
		q.Where(sql.P(func(b *sql.Builder) { b.WriteString(key + " > ").Arg(after) }))
	}).Order(func(q *sql.Selector) { q.OrderExpr(sql.Expr(key)) }).Limit(limit).All(ctx)
	return column(rows, storageView), err
}

// WriteStorage makes one or more changes to the storage of one account, and returns their version.
func (tx *Tx) WriteStorage(ctx context.Context, writes []*pb.StorageWrite) (version int64, err error) {
	first, err := findShelf(ctx, tx.db, tx.who, writes[0].GetShelf())
	if err != nil {
		return 0, err
	}
	if err := tx.lockAccount(ctx, first.Account); err != nil {
		return 0, err
	}
	owner, err := tx.db.Account.UpdateOneID(first.Account).AddStorageVersion(1).Save(ctx)
	if err != nil {
		return 0, err
	}
	shelves, entries := map[shelf]bool{}, map[uuid.UUID]bool{}
	for i, w := range writes {
		on, err := findShelf(ctx, tx.db, tx.who, w.GetShelf())
		switch {
		case err != nil:
			return 0, err
		case on.writer == pb.StorageWriter_STORAGE_WRITER_SERVICE && tx.who.Session.Staff == nil:
			return 0, fault.New(pb.Reason_REASON_NOT_ALLOWED, "only services write to this shelf")
		case on.Account != owner.ID:
			return 0, fault.Invalid(fmt.Sprintf("writes[%d].shelf", i), "must be of the same account as the first")
		case entries[on.entryID(w.GetKey())]:
			return 0, fault.Invalid(fmt.Sprintf("writes[%d].key", i), "names an entry a second time")
		}
		shelves[on], entries[on.entryID(w.GetKey())] = true, true
		if err := tx.writeEntry(ctx, on, w, owner.StorageVersion); err != nil {
			return 0, err
		}
	}
	for on := range shelves {
		if err := tx.checkShelf(ctx, on); err != nil {
			return 0, err
		}
	}
	return owner.StorageVersion, tx.auditStandIn(ctx, pb.Scope_SCOPE_STORAGE,
		AuditEntry{Action: "write storage", Subject: accountSubject(owner.ID), Detail: words.Count(len(writes), "change")})
}

func (tx *Tx) writeEntry(ctx context.Context, on shelf, w *pb.StorageWrite, version int64) error {
	id := on.entryID(w.GetKey())
	if w.IfVersion != nil {
		found, err := tx.db.StorageEntry.Query().Where(storageentry.ID(id)).Select(storageentry.FieldVersion).Int(ctx)
		if ent.MaskNotFound(err) != nil {
			return err
		}
		if int64(found) != w.GetIfVersion() {
			return fault.New(pb.Reason_REASON_STALE_VERSION, `"{key}" is at version {version}; read it again`, "key", w.GetKey(), "version", strconv.Itoa(found))
		}
	}
	if w.GetDelete() {
		return ent.MaskNotFound(tx.db.StorageEntry.DeleteOneID(id).Exec(ctx))
	}
	return tx.db.StorageEntry.Create().SetID(id).SetAccountID(on.Account).SetNillableCharacterID(orNull(on.ID)).
		SetWriter(int32(on.writer)).SetKey(w.GetKey()).SetValue([]byte(w.GetValue())).SetVersion(version).SetUpdateTime(tx.store.Now()).
		OnConflictColumns(storageentry.FieldID).UpdateNewValues().Exec(ctx)
}

func (tx *Tx) checkShelf(ctx context.Context, on shelf) error {
	var held []struct{ Entries, Bytes int }
	err := on.query(tx.db).Aggregate(func(*sql.Selector) string {
		return "count(*) AS entries, COALESCE(sum(octet_length(value)), 0) AS bytes"
	}).Scan(ctx, &held)
	if err == nil && (held[0].Entries > shelfEntries || held[0].Bytes > shelfBytes) {
		return fault.New(pb.Reason_REASON_SHELF_FULL, "a shelf may hold {entries} entries and {bytes} bytes; delete some first",
			"entries", strconv.Itoa(shelfEntries), "bytes", strconv.Itoa(shelfBytes))
	}
	return err
}
