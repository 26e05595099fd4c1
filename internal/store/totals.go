package store

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/waystone-games/waystone/internal/rules/engine"
)

// usualSpan is how far back a source's recent figures are compared.
const usualSpan = 7 * 24 * time.Hour

// A PlayFilter chooses some of a pack's totals, from an hour of the clock to the present one.
type PlayFilter struct {
	PackID, System string
	Start          time.Time
	// Release is 0 for any. Mods count only if ByMods is set.
	Release int32
	Mods    []string
	ByMods  bool
}

// A MarkTotal adds up the marks of one foe or source.
type MarkTotal struct {
	// Mark has no amount.
	Mark engine.Mark
	Total
	// Recent is the amount of this hour and the last. Usual is that of the week before, on any release and mods.
	Recent, Usual int64
}

// An HourTotal is the coin that moved in one hour.
type HourTotal struct {
	Hour          time.Time
	Earned, Spent int64
}

// PlayTotals are what a pack's players did.
type PlayTotals struct {
	Marks []MarkTotal
	Hours []HourTotal
	// Releases, newest first, and ModGroups are all that were played in those hours.
	Releases  []int32
	ModGroups [][]string
}

const (
	chosenSQL = `(hour >= $3 AND $4 IN (0, release_number) AND (NOT $5 OR mods = $6))`
	marksSQL  = `
SELECT kind, topic, subject, cause, cause_name,
	COALESCE(sum(count) FILTER (WHERE chosen), 0)::bigint, COALESCE(sum(amount) FILTER (WHERE chosen), 0)::bigint,
	COALESCE(sum(amount) FILTER (WHERE chosen AND hour >= $7), 0)::bigint, COALESCE(sum(amount) FILTER (WHERE hour < $7 AND hour >= $8), 0)::bigint
FROM (SELECT *, ` + chosenSQL + ` AS chosen FROM play_totals WHERE pack_id = $1 AND system = $2 AND hour >= LEAST($3, $8::timestamptz)) AS p
GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4, 5`
	hoursSQL = `
SELECT hour, COALESCE(sum(amount) FILTER (WHERE kind = $7), 0)::bigint, COALESCE(sum(amount) FILTER (WHERE kind = $8), 0)::bigint
FROM play_totals WHERE pack_id = $1 AND system = $2 AND ` + chosenSQL + ` GROUP BY hour ORDER BY hour`
	playedSQL = `SELECT DISTINCT release_number, mods FROM play_totals WHERE pack_id = $1 AND system = $2 AND hour >= $3 ORDER BY 1 DESC, 2`
)

// PlayTotals reads no journal. It has all that this server has counted, and what others have flushed.
func (s *Store) PlayTotals(ctx context.Context, f PlayFilter) (*PlayTotals, error) {
	s.flush(ctx)
	totals, recent := new(PlayTotals), s.Now().Truncate(time.Hour).Add(-time.Hour)
	args := func(more ...any) []any {
		return append([]any{f.PackID, f.System, f.Start, f.Release, f.ByMods, string(listOf(f.Mods))}, more...)
	}
	var queries pgx.Batch
	queries.Queue(marksSQL, args(recent, recent.Add(-usualSpan))...).Query(func(rows pgx.Rows) (err error) {
		totals.Marks, err = pgx.CollectRows(rows, scanMarkTotal)
		return err
	})
	queries.Queue(hoursSQL, args(int32(engine.Earned), int32(engine.Spent))...).Query(func(rows pgx.Rows) (err error) {
		totals.Hours, err = pgx.CollectRows(rows, pgx.RowToStructByPos[HourTotal])
		return err
	})
	queries.Queue(playedSQL, f.PackID, f.System, f.Start).Query(totals.readPlayed)
	return totals, s.pool.SendBatch(ctx, &queries).Close()
}

func scanMarkTotal(row pgx.CollectableRow) (t MarkTotal, err error) {
	var topic, subject string
	m := &t.Mark
	err = row.Scan((*uint8)(&m.Kind), &topic, &subject, (*int32)(&m.Source.Cause), &m.Cause, &t.Count, &t.Amount, &t.Recent, &t.Usual)
	if m.Kind == engine.Earned || m.Kind == engine.Spent {
		m.Currency, m.Source.ID = topic, subject
	} else {
		m.Ref = engine.Ref{Collection: topic, ID: subject}
	}
	return t, err
}

func (t *PlayTotals) readPlayed(rows pgx.Rows) error {
	var (
		release int32
		mods    string
		groups  []modList
	)
	_, err := pgx.ForEachRow(rows, []any{&release, &mods}, func() error {
		t.Releases, groups = append(t.Releases, release), append(groups, modList(mods))
		return nil
	})
	slices.Sort(groups)
	t.Releases, t.ModGroups = slices.Compact(t.Releases), column(slices.Compact(groups), modList.ids)
	return err
}
