package store

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/heraldentry"
	"github.com/waystone-games/waystone/ent/journalentry"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

const (
	previewName = "Preview"
	// maxMoments is how far back a preview looks. If what it needs is further, it starts over.
	maxMoments = 1000
)

// A rehearsal is a preview whose character is locked, and may be taken back in time.
//
// Every row of its journal is a checkpoint. Going back strikes the later ones out and adds a new one,
// so that versions still only rise and a stream follows as it would any change.
type rehearsal struct {
	tx       *Tx
	id       uuid.UUID
	report   *pb.Preview
	snapshot *snapshot
	// row is empty if there is no character yet. State is as the rehearsal found it.
	row   *ent.Character
	state *statev1.Character
}

// A moment is a row of the journal, and the state after it.
type moment struct {
	*ent.JournalEntry
	state *statev1.Character
}

// history returns the moments that are not struck out, newest first.
func (r *rehearsal) history(ctx context.Context) ([]moment, error) {
	rows, err := r.tx.db.JournalEntry.Query().Where(journalentry.CharacterID(r.id), journalentry.CheckpointNotNil()).
		Select(journalentry.FieldVersion, journalentry.FieldTime, journalentry.FieldReleaseID, journalentry.FieldAction, journalentry.FieldRequest, journalentry.FieldCheckpoint).
		Order(ent.Desc(journalentry.FieldVersion)).Limit(maxMoments).All(ctx)
	past := make([]moment, len(rows))
	for i, row := range rows {
		past[i] = moment{row, new(statev1.Character)}
		if err := proto.Unmarshal(row.Checkpoint, past[i].state); err != nil {
			return nil, err
		}
	}
	return past, err
}

func (r *rehearsal) strikeAfter(ctx context.Context, version int64) error {
	return r.tx.db.JournalEntry.Update().Where(journalentry.CharacterID(r.id), journalentry.VersionGT(version), journalentry.CheckpointNotNil()).
		ClearCheckpoint().ClearEvents().Exec(ctx)
}

func (r *rehearsal) turn(state *statev1.Character, now time.Time) *Turn {
	return r.snapshot.turn(r.tx.who, r.row, state, now)
}

// write takes nil for a turn that made no request.
func (r *rehearsal) write(ctx context.Context, t *Turn, request proto.Message) error {
	t.Touch()
	c, err := t.settled(request)
	if err != nil {
		return err
	}
	r.row = c.next
	return r.tx.write(ctx, t, c, nil)
}

// setup changes with whatever a preview must start over for, which includes its document's id.
func (r *rehearsal) setup() string {
	asked := r.report.GetSetup()
	_, document := subjectOf(r.snapshot.Pack, asked.GetCollection(), r.snapshot.subject)
	encoded, _ := encode(asked) // It was decoded from a request.
	if named, ok := document.(interface{ GetId() string }); ok {
		encoded = append(encoded, named.GetId()...)
	}
	return digest(string(encoded))[:16]
}

// stage returns a character at its start, and reports how that opens.
func (r *rehearsal) stage(ctx context.Context) (*Turn, error) {
	setup := r.report.GetSetup()
	t := r.turn(&statev1.Character{Preview: &statev1.Preview{Seed: setup.GetSeed(), Setup: r.setup()}}, r.tx.store.Now())
	t.Seed = uint64(setup.GetSeed())
	if setup.GetBotRun() != nil {
		return t, r.takeOver(ctx, t)
	}
	system, document := subjectOf(r.snapshot.Pack, setup.GetCollection(), r.snapshot.subject)
	r.report.Opening = t.Stage(r.snapshot.Content, system, document, setup.GetHero())
	return t, nil
}

// restart stages the character afresh, and then makes the moves of any moments given.
func (r *rehearsal) restart(ctx context.Context, again ...moment) (err error) {
	if r.row.ID != r.id {
		r.row, err = r.tx.db.Character.Create().SetID(r.id).SetAccountID(r.id).SetWorldID(r.id).SetReleaseID(r.snapshot.ID).SetEpoch(0).
			SetName(previewName).SetNameKey(previewName).SetCreateTime(r.tx.store.Now()).
			SetState([]byte{}).SetVersion(0).SetStamp(0).SetLevel(0).SetXp(0).SetRenown(0).Save(ctx)
	} else if err = r.strikeAfter(ctx, 0); err == nil {
		_, err = r.tx.db.HeraldEntry.Delete().Where(heraldentry.WorldID(r.id)).Exec(ctx)
	}
	if err != nil {
		return err
	}
	t, err := r.stage(ctx)
	if err != nil {
		return err
	}
	if err := r.write(ctx, t, nil); err != nil {
		return err
	}
	for i := range again {
		again[i].Time = t.Now
	}
	return r.replay(ctx, t.State, again)
}

// resume makes the first of some moments the present, with the clock so far ahead. If that moment
// was played on other content, a fight or a conversation that it was in begins again.
func (r *rehearsal) resume(ctx context.Context, past []moment, ahead time.Duration) error {
	edited := past[0].ReleaseID != r.snapshot.ID
	var again []moment
	if edited {
		if past, again = r.disengage(past); len(past) == 0 || (len(again) == 0 && past[0].state.GetPreview().GetMoves() == 0) {
			return r.restart(ctx, again...)
		}
	}
	state := past[0].state
	state.Preview.ClockOffset = ahead.Milliseconds()
	t := r.turn(state, past[0].Time)
	if edited && !t.Refit() {
		return r.restart(ctx)
	}
	if err := r.strikeAfter(ctx, past[0].Version); err != nil {
		return err
	}
	if err := r.write(ctx, t, nil); err != nil {
		return err
	}
	return r.replay(ctx, state, again)
}

// disengage splits off the fight or the conversation that some moments end in. It returns those
// from before it, and those of it that are to be played again, oldest first.
func (r *rehearsal) disengage(past []moment) (before, again []moment) {
	n := slices.IndexFunc(past, func(m moment) bool { return r.snapshot.Content.Engagement(m.state) == engine.Disengaged })
	if n < 0 {
		n = len(past)
	}
	again = slices.Clone(past[:n])
	slices.Reverse(again)
	if i := slices.IndexFunc(again, func(m moment) bool { return r.snapshot.Content.Engagement(m.state) == engine.Fighting }); i >= 0 {
		again = again[:i+1]
	}
	return past[n:], again
}

// replay makes the moves of some moments again, each at its own time, until one is refused.
func (r *rehearsal) replay(ctx context.Context, state *statev1.Character, moments []moment) error {
	for _, m := range moments {
		t := r.turn(state, m.Time)
		t.Settle()
		request, err := requestOf(m.JournalEntry)
		if err != nil {
			return err
		}
		refused := request != nil && t.Step(request) != nil
		if !refused {
			state.Preview.Moves = max(state.GetPreview().GetMoves(), m.state.GetPreview().GetMoves())
		}
		if t.Touched() {
			err = r.write(ctx, t, request)
		}
		if refused || err != nil {
			return err
		}
	}
	return nil
}
