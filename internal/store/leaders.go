package store

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/waystone-games/waystone/internal/cache"
)

const (
	// exactPositions is how far down a board a position is counted afresh. Below that it is counted
	// from the nearest milestone, so that the cost does not grow with the board.
	exactPositions = 1000
	milestoneEvery = 250
	milestoneLife  = time.Minute
	cachedBoards   = 64
)

// A Leader is a place on a world's board of renown, and the cursor that follows it.
type Leader struct {
	// Position counts from 1. The zero Leader stands before the first.
	Position int64
	Renown   int32
	ID       uuid.UUID
	Name     string `json:"-"`
}

func (l Leader) compare(other Leader) int {
	return cmp.Or(cmp.Compare(other.Renown, l.Renown), bytes.Compare(l.ID[:], other.ID[:]))
}

// Each of these reads two stretches of the board's index: those who tie with a place, and the rest. Written
// as one condition, it would pass over every tie. Ids rise with time, so a tie goes to the older character.
//
// The ANY keeps the world in a tie's order. Without it, Postgres may get that order by walking the whole primary key.
const (
	belowSQL = `
(SELECT renown, id, name FROM characters WHERE world_id = ANY(ARRAY[$1::uuid]) AND renown > 0 AND renown = $2::bigint AND id > $3 ORDER BY world_id, id LIMIT $4)
UNION ALL
(SELECT renown, id, name FROM characters WHERE world_id = $1 AND renown > 0 AND renown < $2::bigint ORDER BY renown DESC, id LIMIT $4)
ORDER BY renown DESC, id LIMIT $4`
	aboveSQL = `
(SELECT renown, id FROM characters WHERE world_id = ANY(ARRAY[$1::uuid]) AND renown > 0 AND renown = $2::bigint AND id < $3 ORDER BY world_id DESC, id DESC LIMIT $4)
UNION ALL
(SELECT renown, id FROM characters WHERE world_id = $1 AND renown > 0 AND renown > $2::bigint ORDER BY renown, id DESC LIMIT $4)
ORDER BY renown, id DESC LIMIT $4`
)

// Leaders returns those who follow a place on the board of a turn's world.
func (s *Store) Leaders(ctx context.Context, t *Turn, after Leader, limit int) ([]Leader, error) {
	renown := int64(after.Renown)
	if after.Position == 0 {
		renown = math.MaxInt64
	}
	leaders, err := s.readBoard(ctx, belowSQL, t.row.WorldID, renown, after.ID, limit)
	for i := range leaders {
		leaders[i].Position = after.Position + int64(i) + 1
	}
	return leaders, err
}

// Above returns the place after which the board shows so many others before a turn's character.
func (s *Store) Above(ctx context.Context, t *Turn, others int) (Leader, error) {
	me := Leader{Renown: t.State.GetRealm().GetRenown(), ID: t.row.ID}
	above, err := s.readBoard(ctx, aboveSQL, t.row.WorldID, me.Renown, me.ID, exactPositions)
	if err != nil || len(above) <= others {
		return Leader{}, err
	}
	ahead := int64(len(above))
	if ahead == exactPositions {
		milestones, err := s.milestones(ctx, t.row.WorldID)
		if err != nil {
			return Leader{}, err
		}
		if passed, _ := slices.BinarySearchFunc(milestones, me, Leader.compare); passed > 0 {
			last := milestones[passed-1]
			since, _ := slices.BinarySearchFunc(above, last, func(l, last Leader) int { return last.compare(l) })
			ahead = max(ahead, last.Position+int64(since))
		}
	}
	above[others].Position = ahead - int64(others)
	return above[others], nil
}

// readBoard takes a query for renown, id and perhaps name.
func (s *Store) readBoard(ctx context.Context, query string, args ...any) (leaders []Leader, err error) {
	var statements pgx.Batch
	statements.Queue(planSQL)
	statements.Queue(query, args...).Query(func(rows pgx.Rows) (err error) {
		leaders, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (l Leader, err error) {
			err = row.Scan([]any{&l.Renown, (*[16]byte)(&l.ID), &l.Name}[:len(row.RawValues())]...)
			return l, err
		})
		return err
	})
	err = s.pool.SendBatch(ctx, &statements).Close()
	return leaders, err
}

const milestonesSQL = `
SELECT renown, id FROM (
	SELECT renown, id, row_number() OVER (ORDER BY renown DESC, id) AS position FROM characters WHERE world_id = $1 AND renown > 0
) AS board WHERE position % $2 = 0 ORDER BY position`

// newMilestoneCache serves a board's last milestones while it finds the next, unless they are far too old.
func newMilestoneCache() *cache.Cache[uuid.UUID, []Leader] {
	return cache.New[uuid.UUID](cache.Options[[]Leader]{Size: cachedBoards, Refresh: milestoneLife, Life: 2 * milestoneLife})
}

// milestones returns evenly spaced places on a world's board, as it lately stood.
func (s *Store) milestones(ctx context.Context, worldID uuid.UUID) ([]Leader, error) {
	return s.boards.Load(ctx, worldID, func() ([]Leader, error) {
		ctx, cancel := context.WithTimeout(s.life, commitTimeout) // Others may be waiting for the same answer.
		defer cancel()
		milestones, err := s.readBoard(ctx, milestonesSQL, worldID, milestoneEvery)
		for i := range milestones {
			milestones[i].Position = int64(i+1) * milestoneEvery
		}
		return milestones, err
	})
}
