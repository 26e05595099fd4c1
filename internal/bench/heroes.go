package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/internal/load"
)

// lives is how many different heroes the players are copies of.
const lives = 8

// heroes are players in the middle of Emberfall, who do nothing but travel, hunt and fight.
type heroes struct {
	*load.Crowd
	// acknowledged counts their actions.
	acknowledged int64
}

func (r *rig) gather(ctx context.Context, o load.Options, servers ...*server) (*load.Crowd, error) {
	for _, s := range servers {
		o.Servers = append(o.Servers, s.url)
	}
	crowd, err := load.Gather(ctx, o)
	r.later(crowd.HangUp)
	return crowd, err
}

// muster makes heroes, and warms the servers with them.
func (r *rig) muster(ctx context.Context, o load.Options, servers ...*server) (*heroes, error) {
	o.Packs = []string{packID}
	crowd, err := r.gather(ctx, o, servers...)
	if err != nil {
		return nil, err
	}
	ids := crowd.Characters()
	for i, some := range slices.Collect(slices.Chunk(ids, (len(ids)+lives-1)/lives)) {
		if err := servers[0].season(ctx, uint64(i+1), some...); err != nil {
			return nil, err
		}
	}
	h := &heroes{Crowd: crowd}
	_, err = h.play(ctx, r.length/5, 0)
	return h, err
}

// season gives characters a state that would take hours to reach.
func (s *server) season(ctx context.Context, seed uint64, ids ...string) error {
	state, err := midGame(ctx, seed)
	if err != nil {
		return err
	}
	encoded, err := proto.Marshal(state)
	if err != nil {
		return err
	}
	_, err = s.db.Exec(ctx, `UPDATE characters SET state = $2, renown = $3, stamp = 1 WHERE id = ANY($1::text[]::uuid[])`, ids, encoded, state.GetRealm().GetRenown())
	return err
}

// play fails if any call does, or is refused.
func (h *heroes) play(ctx context.Context, length time.Duration, perSecond float64) (*load.Report, error) {
	report := h.Play(ctx, length, perSecond)
	if h.acknowledged += report.Changes; report.Failed+report.Refused > 0 {
		return nil, fmt.Errorf("not every call succeeded:\n%s", report)
	}
	return report, ctx.Err()
}

// audit checks that fsync was on, and that the journal holds exactly the actions counted.
func (s *server) audit(ctx context.Context, acknowledged int64) error {
	var (
		journaled, rounds, stateBytes int64
		durable                       bool
	)
	err := s.db.QueryRow(ctx, `
		SELECT count(*), count(*) FILTER (WHERE action LIKE '%.PlayRoundRequest'), (SELECT avg(length(state))::int FROM characters),
			current_setting('fsync') = 'on' AND current_setting('synchronous_commit') = 'on'
		FROM journal WHERE reply IS NOT NULL`).Scan(&journaled, &rounds, &stateBytes, &durable)
	if err != nil {
		return err
	}
	if !durable || journaled != acknowledged {
		return fmt.Errorf("%d actions were acknowledged and %d journaled; durable: %t", acknowledged, journaled, durable)
	}
	var journalBytes int64
	err = s.db.QueryRow(ctx, `SELECT pg_total_relation_size('journal')`).Scan(&journalBytes)
	fmt.Printf("the journal holds all %d actions, in %d bytes each; %d%% were rounds of combat; a hero's state is %d bytes\n",
		journaled, journalBytes/journaled, 100*rounds/journaled, stateBytes)
	return err
}
