package store

import (
	"context"
	"strings"
	"time"

	"entgo.io/ent/dialect/sql"
	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/character"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A World is where a pack's characters live, as it was when it was read.
type World struct {
	// Live has the mods that everyone has.
	Live *Edition
	Time time.Time

	id           uuid.UUID
	heraldLength int64
}

// World returns a pack's live world or, for a preview's token, the preview's own.
func (s *Store) World(ctx context.Context, who Caller, packID string) (World, error) {
	if who.Previewing() {
		return s.previewWorld(ctx, who, packID)
	}
	row, err := liveWorld(ctx, s.db, packID)
	if err != nil {
		return World{}, err
	}
	if err := s.admit(row, who); err != nil {
		return World{}, err
	}
	release, err := s.release(ctx, s.db, row.ReleaseID)
	if err != nil {
		return World{}, err
	}
	now := s.Now()
	live, err := s.common(ctx, release, now)
	return World{live, now, row.ID, row.HeraldLength}, err
}

// Find returns the character with exactly that name, or the zero Owned.
func (s *Store) Find(ctx context.Context, w World, name string) (Owned, error) {
	return findByName(ctx, s.db, w.id, name)
}

func findByName(ctx context.Context, db *ent.Client, worldID uuid.UUID, name string) (Owned, error) {
	if name = exactName(name); strings.ContainsRune(name, 0) {
		return Owned{}, nil // Postgres would refuse the question.
	}
	// A character from before its pack became a shared world has a folded key.
	row, err := db.Character.Query().
		Where(character.WorldID(worldID), character.NameKeyIn(name, nameKey(name)), character.Name(name)).
		Select(character.FieldAccountID).Order(ent.Asc(character.FieldID)).First(ctx)
	if err != nil {
		return Owned{}, ent.MaskNotFound(err)
	}
	return Owned{row.AccountID, row.ID}, nil
}

// Greatest returns a world's characters by level, XP and name, as turns on the live release that
// are never saved.
func (s *Store) Greatest(ctx context.Context, w World, limit int) ([]*engine.Turn, error) {
	rows, err := s.db.Character.Query().
		// A literal, so that a prepared plan can use the partial index.
		Where(character.WorldID(w.id), func(q *sql.Selector) { q.Where(sql.ExprP("level > 0")) }).
		Order(ent.Desc(character.FieldLevel, character.FieldXp), func(q *sql.Selector) { q.OrderExpr(sql.Expr(`name COLLATE "C"`)) }).
		Limit(limit).All(ctx)
	if err != nil {
		return nil, err
	}
	turns := make([]*engine.Turn, len(rows))
	for i, row := range rows {
		state, err := stateOf(row)
		if err != nil {
			return nil, err
		}
		turns[i] = turnOf(row, state, w.Live, w.Time)
	}
	return turns, nil
}
