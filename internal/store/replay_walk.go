package store

import (
	"cmp"
	"context"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/journalentry"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules"
)

// A replay is some rows of a journal, played again. It takes no lock: it reads the character first,
// and then only the rows that led to it.
//
// It goes on from each stored checkpoint, whether or not it agreed with it. So one fault spoils no more than
// the rows up to the next, and a row fares the same whichever others are replayed with it.
type replay struct {
	// head is the character as it is stored.
	head *ent.Character
	// oldest is the first version that has not been pruned.
	oldest int64
	// steps are oldest first.
	steps []step
}

// A step is what replay made of one version.
type step struct {
	version int64
	// entry is nil if the journal lacks the row.
	entry       *ent.JournalEntry
	outcome     pb.ReplayOutcome
	differences differences
	// after is the character after the row, or nil if that is not known.
	after *ent.Character
}

func (s step) verified() bool {
	return s.outcome == pb.ReplayOutcome_REPLAY_OUTCOME_VERIFIED || s.outcome == pb.ReplayOutcome_REPLAY_OUTCOME_VERIFIED_ANONYMOUSLY
}

// replay has a step for at most so many versions up to one, or up to the newest if that is 0.
func (s *Store) replay(ctx context.Context, characterID string, upTo int64, count int) (r replay, err error) {
	if r.head, err = s.liveCharacter(ctx, characterID); err != nil {
		return r, err
	}
	last := min(cmp.Or(upTo, r.head.Version), r.head.Version)
	first := max(1, last-int64(count)+1)
	entries, start, err := s.entriesFor(ctx, r.head, first, last)
	if err != nil {
		return r, err
	}
	// After the rows, so that one which is pruned in between does not seem to be missing.
	if r.oldest, err = s.oldestVersion(ctx, r.head); err != nil {
		return r, err
	}
	names, err := namingOf(ctx, s.db, r.head)
	if err != nil {
		return r, err
	}
	var known *ent.Character
	for version := max(start, r.oldest); version <= last; version++ {
		if err := ctx.Err(); err != nil {
			return r, err
		}
		next := step{version: version, entry: entries[version]}
		if version == 1 && next.entry != nil {
			known = rowAt(r.head, next.entry, 0, nil)
		}
		if known != nil {
			known.Name = names.at(version - 1)
		}
		if err := s.take(ctx, &next, r.head, known); err != nil {
			return r, err
		}
		if next.after != nil {
			next.after.Name = names.at(version)
		}
		if known = next.after; next.entry != nil && next.entry.Checkpoint != nil {
			known = rowAt(r.head, next.entry, version, next.entry.Checkpoint)
		} else if next.outcome == pb.ReplayOutcome_REPLAY_OUTCOME_MISMATCH {
			known = nil
		}
		if version >= first {
			r.steps = append(r.steps, next)
		}
	}
	return r, nil
}

// entriesFor returns a span of rows by version, with those back to the checkpoint before it, which is at start.
func (s *Store) entriesFor(ctx context.Context, head *ent.Character, first, last int64) (_ map[int64]*ent.JournalEntry, start int64, err error) {
	start = max(1, first-checkpointEvery)
	rows, err := s.db.JournalEntry.Query().Where(journalentry.CharacterID(head.ID), journalentry.VersionGTE(start), journalentry.VersionLTE(last)).All(ctx)
	entries := make(map[int64]*ent.JournalEntry, len(rows))
	for _, row := range rows {
		if entries[row.Version] = row; row.Checkpoint != nil && row.Version < first {
			start = max(start, row.Version)
		}
	}
	return entries, start, err
}

// rowAt returns a nameless character with some state, on the content that a journal row names.
func rowAt(head *ent.Character, entry *ent.JournalEntry, version int64, state []byte) *ent.Character {
	return &ent.Character{
		ID: head.ID, AccountID: head.AccountID, WorldID: head.WorldID,
		Version: version, State: state, ReleaseID: entry.ReleaseID, Epoch: entry.Epoch, Mods: entry.Mods,
	}
}

// take fills in a step, given the character before it, which is nil if it is not known.
func (s *Store) take(ctx context.Context, step *step, head, before *ent.Character) error {
	switch entry := step.entry; {
	case entry == nil:
		step.differences.add("row", "missing", "")
	case entry.RulesVersion != rules.Version:
		step.outcome = pb.ReplayOutcome_REPLAY_OUTCOME_OTHER_RULES
	case before == nil && entry.Checkpoint == nil:
		step.outcome = pb.ReplayOutcome_REPLAY_OUTCOME_NO_CHECKPOINT
	case before == nil:
		step.outcome = pb.ReplayOutcome_REPLAY_OUTCOME_STARTING_POINT
	default:
		if err := s.playAgain(ctx, step, before); err != nil {
			return err
		}
	}
	if step.after != nil && step.version == head.Version {
		step.differences.ofRows(head, step.after)
	} else if step.after == nil && step.entry != nil && step.entry.Checkpoint != nil {
		step.after = rowAt(head, step.entry, step.version, step.entry.Checkpoint)
		if step.version == head.Version {
			step.differences.ofStates("state", head.State, step.after.State)
		}
	}
	if len(step.differences) > 0 {
		step.outcome = pb.ReplayOutcome_REPLAY_OUTCOME_MISMATCH
	}
	return nil
}
