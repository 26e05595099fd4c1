package store

import (
	"context"

	"entgo.io/ent/dialect/sql"
	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/character"
)

// A Leader is a place on a world's board of renown, and the cursor that follows it.
type Leader struct {
	// Position counts from 1. The zero Leader stands before the first.
	Position int64
	Renown   int32
	ID       uuid.UUID
	Name     string `json:"-"`
}

// board selects the characters with renown in a turn's world.
func (s *Store) board(t *Turn) *ent.CharacterQuery {
	// A literal, so that a prepared plan can use the partial index.
	return s.db.Character.Query().Where(character.WorldID(t.row.WorldID), func(q *sql.Selector) { q.Where(sql.ExprP("renown > 0")) })
}

// Leaders returns those who follow a place on the board of a turn's world. Ids rise with time, so
// a tie goes to the older character.
func (s *Store) Leaders(ctx context.Context, t *Turn, after Leader, limit int) ([]Leader, error) {
	query := s.board(t)
	if after.Position > 0 {
		query.Where(character.RenownLTE(after.Renown), character.Or(character.RenownLT(after.Renown), character.IDGT(after.ID)))
	}
	rows, err := query.Select(character.FieldName, character.FieldRenown).
		Order(ent.Desc(character.FieldRenown), ent.Asc(character.FieldID)).Limit(limit).All(ctx)
	leaders := make([]Leader, len(rows))
	for i, row := range rows {
		leaders[i] = Leader{after.Position + int64(i) + 1, row.Renown, row.ID, row.Name}
	}
	return leaders, err
}

// Above returns the place after which the board shows so many others before a turn's character.
func (s *Store) Above(ctx context.Context, t *Turn, others int) (Leader, error) {
	renown := t.State.GetRealm().GetRenown()
	ahead := s.board(t).Where(character.RenownGTE(renown), character.Or(character.RenownGT(renown), character.IDLT(t.row.ID)))
	n, err := ahead.Clone().Count(ctx)
	if err != nil || n <= others {
		return Leader{}, err
	}
	row, err := ahead.Select(character.FieldRenown).Order(ent.Asc(character.FieldRenown), ent.Desc(character.FieldID)).Offset(others).First(ctx)
	if err != nil {
		return Leader{}, ent.MaskNotFound(err)
	}
	return Leader{Position: int64(n - others), Renown: row.Renown, ID: row.ID}, nil
}
