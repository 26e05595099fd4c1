package store

import (
	"context"
	"slices"

	"entgo.io/ent/dialect/sql"
	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/character"
	"github.com/waystone-games/waystone/ent/heraldentry"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// publicSpan is how far back in a world's log its public entries are served.
const publicSpan = 500

// announce appends a turn's notices to its world's log. The world stays locked until the commit,
// so a reader who has seen a number has seen every one below it.
func (tx *Tx) announce(ctx context.Context, t, other *Turn) error {
	if len(t.Notices) == 0 {
		return nil
	}
	world, err := tx.db.World.UpdateOneID(t.row.WorldID).AddHeraldLength(int64(len(t.Notices))).Save(ctx)
	if err != nil {
		return err
	}
	before := world.HeraldLength - int64(len(t.Notices))
	for i, n := range t.Notices {
		entry := tx.db.HeraldEntry.Create().
			SetWorldID(world.ID).SetNumber(before + int64(i) + 1).SetTime(t.Now).SetActorID(t.row.ID).
			SetKind(int32(n.Kind)).SetPrivate(n.Private).SetAmount(n.Amount).SetDetail(n.Detail).SetNillableDays(n.Days)
		if n.Kind == pb.HeraldKind_HERALD_KIND_JOIN {
			// What came before a hero is not news to them.
			err = tx.db.Character.UpdateOneID(t.row.ID).SetHeraldRead(before + int64(i)).Exec(ctx)
		} else if other != nil {
			entry.SetOtherID(other.row.ID)
		}
		if err == nil {
			err = entry.Exec(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func heraldOf(db *ent.Client, worldID uuid.UUID) *ent.HeraldEntryQuery {
	name := func(q *ent.CharacterQuery) { q.Select(character.FieldName) }
	return db.HeraldEntry.Query().Where(heraldentry.WorldID(worldID)).WithActor(name).WithOther(name)
}

// entriesOf leaves each entry's text to the rules.
func entriesOf(rows []*ent.HeraldEntry) (entries []*pb.HeraldEntry) {
	for _, row := range rows {
		entry := &pb.HeraldEntry{
			Id: row.Number, Time: timestamppb.New(row.Time), Kind: pb.HeraldKind(row.Kind),
			Private: row.Private, Amount: row.Amount, Detail: row.Detail,
		}
		if row.Edges.Actor != nil {
			entry.Actor = row.Edges.Actor.Name
		}
		if row.Edges.Other != nil {
			entry.Other = row.Edges.Other.Name
		}
		entries = append(entries, entry)
	}
	return entries
}

// ReadHerald marks the entries that one of the caller's characters has not read as read. It returns only
// their ids, for [Store.FillHerald], so that no receipt keeps another's name or words.
func (tx *Tx) ReadHerald(ctx context.Context, characterID string) ([]*pb.HeraldEntry, error) {
	row, err := keyOf(tx.who, characterID).query(tx.db).ForUpdate().Only(ctx)
	if err != nil {
		return nil, missing(err, errNoCharacter)
	}
	if err := tx.store.admit(row.Edges.World, tx.who); err != nil {
		return nil, err
	}
	end := row.Edges.World.HeraldLength
	unread := tx.db.HeraldEntry.Query().Where(heraldentry.WorldID(row.WorldID), heraldentry.NumberGT(row.HeraldRead), heraldentry.NumberLTE(end))
	public, err := unread.Clone().Where(heraldentry.Private(false), heraldentry.NumberGT(end-publicSpan)).Select(heraldentry.FieldNumber).Ints(ctx)
	if err != nil {
		return nil, err
	}
	private, err := unread.Where(heraldentry.Private(true), heraldentry.OtherID(row.ID)).Select(heraldentry.FieldNumber).Ints(ctx)
	if err != nil {
		return nil, err
	}
	entries := column(slices.Concat(public, private), func(number int) *pb.HeraldEntry { return &pb.HeraldEntry{Id: int64(number)} })
	return entries, row.Update().SetHeraldRead(end).Exec(ctx)
}

// FillHerald returns those of the entries from [Tx.ReadHerald] that remain: the public ones, and then the private.
func (s *Store) FillHerald(ctx context.Context, who Caller, characterID string, read []*pb.HeraldEntry) ([]*pb.HeraldEntry, error) {
	if len(read) == 0 {
		return nil, nil
	}
	row, err := keyOf(who, characterID).query(s.db).Only(ctx)
	if err != nil {
		return nil, missing(err, errNoCharacter)
	}
	// Naming both values of private lets the index find the numbers.
	rows, err := heraldOf(s.db, row.WorldID).Where(func(q *sql.Selector) {
		q.Where(sql.P(func(b *sql.Builder) {
			b.WriteString("private IN (false, true) AND number = ANY(").Arg(column(read, (*pb.HeraldEntry).GetId)).WriteString(")")
		}))
	}).Order(ent.Asc(heraldentry.FieldPrivate, heraldentry.FieldNumber)).All(ctx)
	return entriesOf(rows), err
}

// OwnNews returns the entries after an id that are by one of the caller's characters or of it, oldest first.
func (s *Store) OwnNews(ctx context.Context, who Caller, characterID string, after int64, limit int) ([]*pb.HeraldEntry, error) {
	row, err := keyOf(who, characterID).query(s.db).Only(ctx)
	if err != nil {
		return nil, missing(err, errNoCharacter)
	}
	rows, err := heraldOf(s.db, row.WorldID).Where(heraldentry.Or(heraldentry.ActorID(row.ID), heraldentry.OtherID(row.ID)), heraldentry.NumberGT(after)).
		Order(ent.Asc(heraldentry.FieldNumber)).Limit(limit).All(ctx)
	return entriesOf(rows), err
}

// News returns a world's newest public entries, oldest first.
func (s *Store) News(ctx context.Context, w World, limit int) ([]*pb.HeraldEntry, error) {
	rows, err := heraldOf(s.db, w.id).Where(heraldentry.Private(false), heraldentry.NumberGT(w.heraldLength-publicSpan)).
		Order(ent.Desc(heraldentry.FieldNumber)).Limit(limit).All(ctx)
	slices.Reverse(rows)
	return entriesOf(rows), err
}

// Legends returns a world's newest wins, newest first.
func (s *Store) Legends(ctx context.Context, w World, limit int) (legends []*pb.Legend, err error) {
	rows, err := heraldOf(s.db, w.id).Where(heraldentry.DaysNotNil(), heraldentry.ActorIDNotNil()).Order(ent.Desc(heraldentry.FieldNumber)).Limit(limit).All(ctx)
	for _, row := range rows {
		if row.Edges.Actor != nil {
			legends = append(legends, &pb.Legend{Name: row.Edges.Actor.Name, Time: timestamppb.New(row.Time), Level: row.Amount, Days: *row.Days})
		}
	}
	return legends, err
}
