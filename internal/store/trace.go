package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/proto"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const (
	maxTracedRows = 20_000_000
	maxGains      = 50_000
)

// A Trace asks who gained from some sources of a game's coin, from Start until just before End.
type Trace struct {
	PackID     string
	Game       engine.MeasuredGame
	Start, End time.Time
	Sources    []engine.Source
}

// traceSpanSQL returns how many of a feed's entries come before a stretch of time, the number of the last that
// may be in it, and whether it reaches into what was pruned. A page has the time of the oldest entry in its
// sweep, so the stretch begins with the last sweep from before any of its commits can have begun.
const traceSpanSQL = `
SELECT COALESCE(min(last - length(entries) / 16), 0), COALESCE(max(last), 0),
	COALESCE((SELECT entries = '' AND time >= $2 FROM feed_pages WHERE world_id = $1 ORDER BY last LIMIT 1), false)
FROM feed_pages
WHERE world_id = $1 AND time < $3 AND time >= COALESCE((SELECT max(time) FROM feed_pages WHERE world_id = $1 AND time < $2), $2)`

const tracedSQL = `
SELECT j.character_id, j.events
FROM unnest($1::uuid[]) AS e (id), LATERAL (SELECT character_id, events, time FROM journal WHERE id = e.id LIMIT 1) AS j
WHERE j.time >= $2 AND j.time < $3`

// TraceCoin reads the journal, and rests whenever players have acted. An error from tell ends it.
func (s *Store) TraceCoin(ctx context.Context, t Trace, tell func(done, total int64) error) (*pb.TraceCoinResponse, error) {
	w, err := liveWorld(ctx, s.db, t.PackID)
	if err != nil {
		return nil, err
	}
	if err := s.sweep(ctx); err != nil {
		return nil, err
	}
	var before, last int64
	reply, gains := new(pb.TraceCoinResponse), map[uuid.UUID]*pb.CoinGain{}
	if err := s.pool.QueryRow(ctx, traceSpanSQL, w.ID, t.Start.Add(-commitTimeout), t.End).Scan(&before, &last, &reply.Pruned); err != nil {
		return nil, err
	}
	if last-before > maxTracedRows {
		return nil, fault.Invalid("start_time", "the journal has more than 20 million rows in that time; trace a shorter one")
	}
	for read := before; read < last; {
		kept, _, err := s.stretchFrom(ctx, w.ID, read+1)
		if err == nil {
			err = tell(read-before, last-before)
		}
		if err != nil {
			return nil, err
		}
		if reply.Pruned = reply.GetPruned() || kept.before > read; kept.last() <= read {
			break // The database has been restored.
		}
		for ids := range slices.Chunk(kept.ids, entriesAtOnce) {
			if err := s.traceRows(ctx, t, ids, gains); err != nil {
				return nil, err
			}
		}
		read = kept.last()
	}
	reply.CharacterCount = int32(len(gains))
	reply.Gains, err = s.rankGains(ctx, gains)
	return reply, err
}

func (s *Store) traceRows(ctx context.Context, t Trace, ids []uuid.UUID, gains map[uuid.UUID]*pb.CoinGain) error {
	start, actions := time.Now(), s.Actions()
	rows, _ := s.pool.Query(ctx, tracedSQL, column(ids, func(id uuid.UUID) [16]byte { return id }), t.Start, t.End) // The rows have any error.
	var (
		id      [16]byte
		encoded []byte
		stored  statev1.Events
	)
	_, err := pgx.ForEachRow(rows, []any{&id, &encoded}, func() error {
		err := proto.Unmarshal(encoded, &stored)
		for _, e := range stored.GetEvents() {
			if p := t.Game.Payment(e); p != nil && slices.Contains(t.Sources, engine.SourceOf(p)) {
				if gains[id] == nil {
					gains[id] = &pb.CoinGain{CharacterId: uuid.UUID(id).String()}
				}
				g, change := gains[id], int64(p.GetChange())
				g.Count, g.Earned, g.Spent, g.Net = g.GetCount()+1, g.GetEarned()+max(change, 0), g.GetSpent()-min(change, 0), g.GetNet()+change
			}
		}
		return err
	})
	if s.Actions() != actions {
		pause(ctx, time.Since(start))
	}
	return err
}

// rankGains returns the largest, with their names. A character that was deleted meanwhile is left out.
func (s *Store) rankGains(ctx context.Context, gains map[uuid.UUID]*pb.CoinGain) ([]*pb.CoinGain, error) {
	ranked := slices.SortedFunc(maps.Values(gains), func(a, b *pb.CoinGain) int {
		return cmp.Or(cmp.Compare(b.GetNet(), a.GetNet()), cmp.Compare(a.GetCharacterId(), b.GetCharacterId()))
	})
	ranked = ranked[:min(len(ranked), maxGains)]
	rows, _ := s.pool.Query(ctx, `SELECT id, name FROM characters WHERE id = ANY($1::text[]::uuid[])`, column(ranked, (*pb.CoinGain).GetCharacterId)) // The rows have any error.
	var (
		id   [16]byte
		name string
	)
	_, err := pgx.ForEachRow(rows, []any{&id, &name}, func() error {
		gains[id].Name = name
		return nil
	})
	return slices.DeleteFunc(ranked, func(g *pb.CoinGain) bool { return g.GetName() == "" }), err
}
