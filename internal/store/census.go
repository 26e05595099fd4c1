package store

import (
	"context"

	"entgo.io/ent/dialect/sql"
	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/character"
	"github.com/waystone-games/waystone/internal/rules"
)

const (
	// censusSize is the most characters that a census reads, give or take chance.
	censusSize  = 20_000
	censusBatch = 2000
)

// A Holding is a document as a character knows it.
type Holding struct{ Collection, ID string }

// A Census counts the live characters that hold or stand on some documents.
type Census struct {
	Holders map[Holding]int
	// Affected have any of them, out of All.
	Affected, All int
	// Estimated means that the counts come from a sample.
	Estimated bool
}

// Census takes the documents by their ids in the live release.
func (s *Store) Census(ctx context.Context, packID string, wanted map[Holding]bool) (Census, error) {
	c := Census{Holders: map[Holding]int{}}
	w, err := liveWorld(ctx, s.db, packID)
	if err != nil {
		return c, err
	}
	if c.All, err = s.db.Character.Query().Where(character.WorldID(w.ID)).Count(ctx); err != nil || c.All == 0 || len(wanted) == 0 {
		return c, err
	}
	// Stamps are random, so those that a number divides are a fair sample.
	weight := (c.All + censusSize - 1) / censusSize
	c.Estimated = weight > 1
	sampled := func(q *sql.Selector) {
		q.Where(sql.P(func(b *sql.Builder) { b.WriteString("stamp % ").Arg(weight).WriteString(" = 0") }))
	}
	renames := map[int64][]map[string]map[string]string{}
	for after := uuid.Nil; ; {
		rows, err := s.db.Character.Query().Where(character.WorldID(w.ID), character.IDGT(after), sampled).
			Select(character.FieldState, character.FieldEpoch).Order(ent.Asc(character.FieldID)).Limit(censusBatch).All(ctx)
		if err != nil || len(rows) == 0 {
			return c, err
		}
		for _, row := range rows {
			if _, known := renames[row.Epoch]; !known {
				if renames[row.Epoch], err = newIDsBetween(ctx, s.db, w.ID, row.Epoch, w.Epoch); err != nil {
					return c, err
				}
			}
			held, err := holdings(row, renames[row.Epoch], wanted)
			if err != nil {
				return c, err
			}
			for h := range held {
				c.Holders[h] = min(c.Holders[h]+weight, c.All)
			}
			c.Affected = min(c.Affected+weight*min(len(held), 1), c.All)
		}
		after = rows[len(rows)-1].ID
	}
}

// holdings follows the renames that a character who has been away has yet to take.
func holdings(row *ent.Character, renames []map[string]map[string]string, wanted map[Holding]bool) (map[Holding]bool, error) {
	state, err := stateOf(row)
	if err != nil {
		return nil, err
	}
	held := map[Holding]bool{}
	for _, system := range rules.Systems() {
		if system.Holdings == nil {
			continue
		}
		system.Holdings(state, func(collection, id string) {
			for _, newIDs := range renames {
				if next, ok := newIDs[collection][id]; ok {
					id = next
				}
			}
			if h := (Holding{collection, id}); wanted[h] {
				held[h] = true
			}
		})
	}
	return held, nil
}
