package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// A record is a journal row, decoded.
type record struct {
	*ent.JournalEntry
	events *statev1.Events
	// counterpart is nil if no other character took part.
	counterpart *statev1.Counterpart
	// request is the counterpart's, if that is the one that acted. It is nil if neither did.
	request proto.Message
}

// recordOf returns as much as can be decoded, even with an error.
func recordOf(entry *ent.JournalEntry) (r record, err error) {
	r = record{JournalEntry: entry, events: new(statev1.Events)}
	if r.request, err = requestOf(entry); err == nil && entry.Counterpart != nil {
		r.counterpart = new(statev1.Counterpart)
		if err = proto.Unmarshal(entry.Counterpart, r.counterpart); err == nil && r.byCounterpart() {
			r.request, err = r.counterpart.GetAction().UnmarshalNew()
		}
	}
	return r, errors.Join(err, proto.Unmarshal(entry.Events, r.events))
}

func (r record) refused() bool       { return r.Action != "" && r.Reply == nil }
func (r record) byCounterpart() bool { return r.counterpart.GetAction() != nil }
func (r record) namesItself() bool   { return r.counterpart.GetId() == r.CharacterID.String() }

func (r record) languages() engine.Languages {
	return strings.FieldsFunc(r.Languages, func(c rune) bool { return c == ',' })
}

// anonymous reports whether [Tx.eraseFromJournals] has rewritten the row.
func (r record) anonymous() bool {
	return r.counterpart != nil && !r.namesItself() && r.CounterpartID == uuid.Nil
}

// playAgain plays a step's row on the character as it was before it, and compares the result with the row.
// It fails only if the database does.
func (s *Store) playAgain(ctx context.Context, step *step, before *ent.Character) error {
	r, err := recordOf(step.entry)
	if err != nil {
		step.differences.add("row", "unreadable: "+err.Error(), "")
		return nil
	}
	made, refusal, err := s.remake(ctx, r, before)
	switch {
	case ent.IsNotFound(err), errors.Is(err, proto.Error), errors.Is(err, errUnplayable):
		step.differences.add("row", "unplayable: "+err.Error(), "")
		return nil
	case err != nil:
		return err
	case r.anonymous() && r.refused() && refusal == nil:
		step.outcome = pb.ReplayOutcome_REPLAY_OUTCOME_ERASED
		return nil
	case r.anonymous():
		step.outcome = pb.ReplayOutcome_REPLAY_OUTCOME_VERIFIED_ANONYMOUSLY
	default:
		step.outcome = pb.ReplayOutcome_REPLAY_OUTCOME_VERIFIED
	}
	step.after = made.next
	step.differences.ofChange(r, made, refusal)
	return nil
}

var errUnplayable = errors.New("the rules failed on it")

// catchUnplayable turns a panic into an error, if it is deferred.
func catchUnplayable(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w: %v", errUnplayable, cause)
	}
}

// remake takes a turn down the commit path as far as the write, with a record's inputs in place of the server's.
func (s *Store) remake(ctx context.Context, r record, before *ent.Character) (_ *change, refusal, err error) {
	// The rules trust their state and their requests, which is just what is in doubt here.
	defer catchUnplayable(&err)
	state, err := stateOf(before)
	if err != nil {
		return nil, nil, err
	}
	t, err := s.beginFrom(ctx, s.db, before, state, inputs{r.Time, uint64(r.Seed), r.languages()})
	if err != nil {
		return nil, nil, err
	}
	t.Switches, t.retired = switchList(r.Switches).switches(), r.Epoch > before.Epoch
	// A row names the content that it ended on. If it moved at all, that was the world's.
	if before.Version == 0 {
		t.Adopt(t.Content)
	} else if err := s.advance(ctx, s.db, t, &ent.World{ID: before.WorldID, Epoch: r.Epoch, ReleaseID: r.ReleaseID}); err != nil {
		return nil, nil, err
	}
	other, err := s.counterpartOf(ctx, r, t)
	if err != nil {
		return nil, nil, err
	}
	if other != nil {
		t.Other, other.Other = other.Turn, t.Turn
	}
	if r.byCounterpart() {
		_ = other.Step(r.request) // Whether it was refused is for that one's own journal.
	} else if r.request != nil {
		refusal = t.Step(r.request)
	}
	t.numberEvents()
	made, err := t.change(r.RequestID, nil, nil)
	return made, refusal, err
}

// counterpartOf undoes [Turn.asCounterpart]. It returns nil if the record has none.
func (s *Store) counterpartOf(ctx context.Context, r record, t *Turn) (*Turn, error) {
	switch {
	case r.counterpart == nil:
		return nil, nil
	case r.namesItself():
		return t, nil
	}
	c := r.counterpart
	id, _ := uuid.Parse(c.GetId())
	release, _ := uuid.Parse(c.GetReleaseId()) // What does not parse is not found.
	row := &ent.Character{ID: id, Name: c.GetName(), ReleaseID: release, Mods: c.GetMods()}
	return s.beginFrom(ctx, s.db, row, c.GetState(), inputs{now: time.UnixMilli(c.GetTime()), seed: c.GetSeed()})
}

func (s *Store) describeStep(ctx context.Context, step step) (*pb.JournalRow, error) {
	row := &pb.JournalRow{Version: step.version, Outcome: step.outcome, Differences: step.differences, Viewable: step.after != nil}
	if step.entry == nil {
		return row, nil
	}
	r, _ := recordOf(step.entry) // The step's differences tell of one that is unreadable.
	row.Time, row.Events, row.Refused = timestamppb.New(r.Time), r.events.GetEvents(), r.refused()
	row.Counterpart, row.ByCounterpart = r.counterpart.GetName(), r.byCounterpart()
	row.Mods, row.RulesVersion, row.Checkpoint = modList(r.Mods).ids(), r.RulesVersion, r.Checkpoint != nil
	if row.Action = r.Action; r.request != nil {
		row.Action, row.RequestJson = nameOf(r.request), jsonOf(withoutIDs(r.request))
	}
	release, err := s.release(ctx, s.db, r.ReleaseID)
	if err == nil {
		row.ReleaseNumber = release.Number
	}
	return row, ent.MaskNotFound(err)
}

func withoutIDs(request proto.Message) proto.Message {
	m := request.ProtoReflect()
	for _, name := range []protoreflect.Name{"character_id", "request_id"} {
		if field := m.Descriptor().Fields().ByName(name); field != nil {
			m.Clear(field)
		}
	}
	return request
}

// jsonOf is on one line, and has none of the spaces that protojson varies from build to build.
func jsonOf(m proto.Message) string {
	var compact bytes.Buffer
	encoded, err := protojson.Marshal(m)
	if err != nil || json.Compact(&compact, encoded) != nil {
		return fmt.Sprint(m)
	}
	return compact.String()
}
