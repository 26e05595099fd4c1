package store

import (
	"context"
	"strconv"
	"time"

	"github.com/waystone-games/waystone/ent"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
)

// beginPreview is all that the commit path does differently for a preview: its content is a
// snapshot, and its clock and dice are its own.
func (s *Store) beginPreview(ctx context.Context, db *ent.Client, who Caller, row *ent.Character, state *statev1.Character) (*Turn, error) {
	playing, err := s.snapshot(ctx, db, row.ReleaseID)
	if err != nil {
		return nil, err
	}
	return playing.turn(who, row, state, s.Now().Add(clockOffset(state))), nil
}

// turn has a seed that depends only on how many moves were made, so that the same moves meet the same dice.
func (s *snapshot) turn(who Caller, row *ent.Character, state *statev1.Character, now time.Time) *Turn {
	t, p := &Turn{Turn: turnOf(row, state, s.plain, now), row: row, edition: s.plain, controls: noControls}, state.GetPreview()
	t.Seed, t.Languages = dice.New(uint64(p.GetSeed()), "move/"+strconv.Itoa(int(p.GetMoves()))).Next(), who.Languages
	return t
}

// clockOffset is 0 for a character that is not a preview's.
func clockOffset(state *statev1.Character) time.Duration {
	return time.Duration(state.GetPreview().GetClockOffset()) * time.Millisecond
}

func (t *Turn) countMove() {
	if p := t.State.GetPreview(); p != nil {
		p.Moves++
	}
}
