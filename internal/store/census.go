package store

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/character"
	"github.com/waystone-games/waystone/internal/rules"
)

const (
	// censusSize is the most characters that a census reads, give or take chance.
	censusSize  = 20_000
	censusBatch = 2000
	// surveyPages is how much of the table is read to estimate the size of a larger world.
	surveyPages = 4000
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
	if c.All, c.Estimated, err = s.population(ctx, w.ID); err != nil || c.All == 0 || len(wanted) == 0 {
		return c, err
	}
	sample, err := s.sample(ctx, w.ID, c)
	if err != nil {
		return c, err
	}
	renames := map[int64][]map[string]map[string]string{}
	for ids := range slices.Chunk(sample, censusBatch) {
		rows, err := s.db.Character.Query().Where(among(ids)).Select(character.FieldState, character.FieldEpoch).All(ctx)
		if err != nil {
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
				c.Holders[h]++
			}
			c.Affected += min(len(held), 1)
		}
	}
	for h, n := range c.Holders {
		c.Holders[h] = n * c.All / len(sample)
	}
	c.Affected = c.Affected * c.All / max(len(sample), 1)
	return c, nil
}

const (
	countSQL = `SELECT count(*) FROM (SELECT FROM characters WHERE world_id = $1 ORDER BY name_key LIMIT $2) AS few`
	// Whole pages are sampled, so that the cost does not grow with the table.
	surveySQL = `
WITH survey AS (SELECT least(1, $2::float8 * current_setting('block_size')::int / pg_relation_size('characters')) AS share)
SELECT round(count(*) / (SELECT share FROM survey))::bigint
FROM characters TABLESAMPLE SYSTEM (100 * (SELECT share FROM survey)) REPEATABLE (0) WHERE world_id = $1`
	everyoneSQL = `SELECT id FROM characters WHERE world_id = $1`
	sampleSQL   = `SELECT id FROM characters TABLESAMPLE SYSTEM ($2) REPEATABLE (0) WHERE world_id = $1`
)

// population counts a world's characters up to [censusSize], and estimates them beyond it.
func (s *Store) population(ctx context.Context, worldID uuid.UUID) (n int, estimated bool, err error) {
	if err := s.pool.QueryRow(ctx, countSQL, worldID, censusSize+1).Scan(&n); err != nil || n <= censusSize {
		return n, false, err
	}
	err = s.pool.QueryRow(ctx, surveySQL, worldID, surveyPages).Scan(&n)
	return max(n, censusSize+1), true, err
}

func (s *Store) sample(ctx context.Context, worldID uuid.UUID, c Census) ([][16]byte, error) {
	query, args := everyoneSQL, []any{worldID}
	if c.Estimated {
		query, args = sampleSQL, append(args, 100*float32(censusSize)/float32(c.All))
	}
	rows, _ := s.pool.Query(ctx, query, args...) // The rows have any error.
	return pgx.CollectRows(rows, pgx.RowTo[[16]byte])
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
