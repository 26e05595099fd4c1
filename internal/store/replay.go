package store

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/character"
	"github.com/waystone-games/waystone/ent/journalentry"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// verifiedAtOnce bounds the rows that one call holds and plays.
const verifiedAtOnce = 1000

// FindJournal finds a character of a live world by its id or, if that is empty, by its pack and name.
func (s *Store) FindJournal(ctx context.Context, characterID, packID, name string) (_ *pb.Journal, err error) {
	if characterID == "" {
		if characterID, err = s.idOfName(ctx, packID, name); err != nil {
			return nil, err
		}
	}
	row, err := s.liveCharacter(ctx, characterID)
	if err != nil {
		return nil, err
	}
	first, err := s.oldestVersion(ctx, row)
	return &pb.Journal{CharacterId: row.ID.String(), Name: row.Name, PackId: row.Edges.World.PackID, FirstVersion: first, LastVersion: row.Version}, err
}

// idOfName forgives the case of a name, except in a shared world, where that tells two heroes apart.
func (s *Store) idOfName(ctx context.Context, packID, name string) (string, error) {
	w, err := liveWorld(ctx, s.db, packID)
	if err != nil {
		return "", err
	}
	exact, err := findByName(ctx, s.db, w.ID, name)
	if err != nil || exact.ID != uuid.Nil || strings.ContainsRune(name, 0) {
		return exact.ID.String(), err
	}
	id, err := s.db.Character.Query().Where(character.WorldID(w.ID), character.NameKey(nameKey(name))).OnlyID(ctx)
	return id.String(), missing(err, errNobody)
}

// CharacterIDs returns those of a pack's live world that were made after the one given, oldest first.
func (s *Store) CharacterIDs(ctx context.Context, packID string, after uuid.UUID, limit int) ([]uuid.UUID, error) {
	w, err := liveWorld(ctx, s.db, packID)
	if err != nil {
		return nil, err
	}
	return s.db.Character.Query().Where(character.WorldID(w.ID), character.IDGT(after)).Order(ent.Asc(character.FieldID)).Limit(limit).IDs(ctx)
}

func (s *Store) liveCharacter(ctx context.Context, characterID string) (*ent.Character, error) {
	id, _ := uuid.Parse(characterID) // What does not parse names no character.
	row, err := s.db.Character.Query().Where(character.ID(id)).WithWorld().Only(ctx)
	if err == nil && row.Edges.World.PackID == "" {
		return nil, errNobody
	}
	return row, missing(err, errNobody)
}

// oldestVersion is the character's own if its journal is empty, since pruning never takes that row.
func (s *Store) oldestVersion(ctx context.Context, row *ent.Character) (int64, error) {
	oldest, err := s.db.JournalEntry.Query().Where(journalentry.CharacterID(row.ID)).Select(journalentry.FieldVersion).Order(ent.Asc(journalentry.FieldVersion)).First(ctx)
	if ent.IsNotFound(err) {
		_, err = s.liveCharacter(ctx, row.ID.String()) // It may have been deleted just now.
		return row.Version, err
	} else if err != nil {
		return 0, err
	}
	return oldest.Version, nil
}

// A Verdict is what replay made of a part of a journal.
type Verdict struct {
	// Stretches are oldest first.
	Stretches []*pb.ReplayStretch
	// StateConfirmed means that replay ended in exactly the character's stored state.
	StateConfirmed bool
	// Earlier is the last version before this part, or 0 if there is no more to replay.
	Earlier int64
}

// VerifyJournal replays a bounded number of rows up to a version, or up to the newest if that is 0.
func (s *Store) VerifyJournal(ctx context.Context, characterID string, upTo int64) (v Verdict, err error) {
	r, err := s.replay(ctx, characterID, upTo, verifiedAtOnce)
	if err != nil {
		return v, err
	}
	if len(r.steps) > 0 && r.steps[0].version > r.oldest {
		v.Earlier = r.steps[0].version - 1
	} else if r.oldest > 1 {
		v.add(&pb.ReplayStretch{FirstVersion: 1, LastVersion: min(r.oldest-1, cmp.Or(upTo, r.oldest)), Outcome: pb.ReplayOutcome_REPLAY_OUTCOME_PRUNED})
	}
	for _, step := range r.steps {
		stretch := &pb.ReplayStretch{FirstVersion: step.version, LastVersion: step.version, Outcome: step.outcome, Differences: step.differences}
		if step.outcome == pb.ReplayOutcome_REPLAY_OUTCOME_OTHER_RULES {
			stretch.RulesVersion = step.entry.RulesVersion
		}
		v.add(stretch)
		v.StateConfirmed = step.version == r.head.Version && step.verified()
	}
	return v, nil
}

// After returns the verdict on a part of a journal together with the part just before it.
func (v Verdict) After(before Verdict) Verdict {
	both := Verdict{Stretches: slices.Clone(before.Stretches), StateConfirmed: v.StateConfirmed, Earlier: before.Earlier}
	for _, stretch := range v.Stretches {
		both.add(stretch)
	}
	return both
}

func (v *Verdict) add(next *pb.ReplayStretch) {
	if n := len(v.Stretches); n > 0 && next.GetOutcome() != pb.ReplayOutcome_REPLAY_OUTCOME_MISMATCH {
		if last := v.Stretches[n-1]; last.GetOutcome() == next.GetOutcome() && last.GetRulesVersion() == next.GetRulesVersion() {
			v.Stretches[n-1] = &pb.ReplayStretch{FirstVersion: last.GetFirstVersion(), LastVersion: next.GetLastVersion(), Outcome: last.GetOutcome(), RulesVersion: last.GetRulesVersion()}
			return
		}
	}
	v.Stretches = append(v.Stretches, next)
}

// JournalRows replays rows and returns them newest first, from a version or, if that is 0, the newest.
func (s *Store) JournalRows(ctx context.Context, characterID string, upTo int64, limit int) ([]*pb.JournalRow, error) {
	r, err := s.replay(ctx, characterID, upTo, limit)
	if err != nil {
		return nil, err
	}
	rows := make([]*pb.JournalRow, len(r.steps))
	for i, step := range r.steps {
		if rows[len(rows)-1-i], err = s.describeStep(ctx, step); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// Present is the version that stands for a character as it is stored, settled up to now. It needs no replay.
const Present = math.MaxInt64

// seeAt returns any character as replay has it at the caller's version, and at that row's time.
func (s *Store) seeAt(ctx context.Context, who Caller, characterID string) (*Turn, error) {
	if who.ReplayVersion == Present {
		row, err := s.liveCharacter(ctx, characterID)
		if err != nil {
			return nil, err
		}
		return s.catchUp(ctx, s.db, who, row)
	}
	r, err := s.replay(ctx, characterID, who.ReplayVersion, 1)
	if err != nil {
		return nil, err
	}
	if len(r.steps) == 0 || r.steps[0].version != who.ReplayVersion || r.steps[0].after == nil {
		return nil, fault.New(pb.Reason_REASON_NOT_REPLAYABLE, "replay cannot work out this character at version {version}", "version", strconv.FormatInt(who.ReplayVersion, 10))
	}
	step := r.steps[0]
	state, err := stateOf(step.after)
	if err != nil {
		return nil, err
	}
	return s.beginFrom(ctx, s.db, step.after, state, inputs{step.entry.Time, uint64(step.entry.Seed), who.Languages})
}
