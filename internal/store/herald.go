package store

import (
	"context"
	"slices"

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

// ReadHerald returns the public and then the private entries that one of the caller's characters
// has not read, and marks them read.
func (tx *Tx) ReadHerald(ctx context.Context, characterID string) ([]*pb.HeraldEntry, error) {
	row, err := keyOf(tx.who, characterID).query(tx.db).ForUpdate().Only(ctx)
	if err != nil {
		return nil, missing(err, errNoCharacter)
	}
	end := row.Edges.World.HeraldLength
	unread := heraldOf(tx.db, row.WorldID).Where(heraldentry.NumberGT(row.HeraldRead), heraldentry.NumberLTE(end)).Order(ent.Asc(heraldentry.FieldNumber))
	public, err := unread.Clone().Where(heraldentry.Private(false), heraldentry.NumberGT(end-publicSpan)).All(ctx)
	if err != nil {
		return nil, err
	}
	private, err := unread.Where(heraldentry.Private(true), heraldentry.OtherID(row.ID)).All(ctx)
	if err != nil {
		return nil, err
	}
	return entriesOf(slices.Concat(public, private)), row.Update().SetHeraldRead(end).Exec(ctx)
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
