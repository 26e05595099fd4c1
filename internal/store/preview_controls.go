package store

import (
	"context"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/ent"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// maxClockOffset keeps a preview's clock far from the end of a time.Duration.
const maxClockOffset = 100 * 365 * 24 * time.Hour

// UpdatePreview has one of the caller's previews play a newer take of its draft.
func (s *Store) UpdatePreview(ctx context.Context, who Caller, previewID string, take Take) (updated *pb.Preview, err error) {
	err = s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		updated, err = tx.takeIn(ctx, previewID, take)
		return err
	})
	return updated, err
}

func (tx *Tx) takeIn(ctx context.Context, previewID string, take Take) (*pb.Preview, error) {
	return tx.direct(ctx, previewID, func(r *rehearsal) (err error) {
		take.Report.Opening, r.report = r.report.GetOpening(), take.Report
		if r.report.Blocked = take.Salvage.Content == nil; r.report.GetBlocked() {
			return nil
		}
		if r.snapshot, err = tx.saveSnapshot(ctx, r.id, r.row.ReleaseID, take); err != nil {
			return err
		}
		switch {
		case take.Restart || r.state.GetPreview().GetSetup() != r.setup():
			return r.restart(ctx)
		case r.snapshot.ID == r.row.ReleaseID:
			return nil
		}
		// The choices that a hero has may have changed, whether or not it starts over.
		if _, err := r.stage(ctx); err != nil {
			return err
		}
		past, err := r.history(ctx)
		if err != nil {
			return err
		}
		return r.resume(ctx, past, clockOffset(r.state))
	})
}

// SkipPreviewTime moves the clock of one of the caller's previews on or, for 0, to when something is next due.
func (tx *Tx) SkipPreviewTime(ctx context.Context, previewID string, span time.Duration) (*pb.Preview, error) {
	return tx.directPlay(ctx, previewID, func(r *rehearsal) error {
		t := r.turn(r.state, tx.store.Now().Add(clockOffset(r.state)))
		if t.Settle(); span == 0 {
			due, waiting := t.Due()
			if !waiting {
				return fault.New(pb.Reason_REASON_NOTHING_DUE, "the hero is not waiting for anything")
			}
			span = due.Sub(t.Now)
		}
		if clockOffset(r.state)+span > maxClockOffset {
			return fault.Invalid("duration", "would put the preview more than 100 years ahead")
		}
		t.State.Preview.ClockOffset += span.Milliseconds()
		t.Now = t.Now.Add(span.Truncate(time.Millisecond))
		t.Settle()
		t.countMove()
		return r.write(ctx, t, nil)
	})
}

// UndoPreviewMove takes one of the caller's previews back to before its last move.
func (tx *Tx) UndoPreviewMove(ctx context.Context, previewID string) (*pb.Preview, error) {
	return tx.directPlay(ctx, previewID, func(r *rehearsal) error {
		moves := r.state.GetPreview().GetMoves()
		if moves == 0 {
			return fault.New(pb.Reason_REASON_NOTHING_TO_STEP_BACK, "no move has been made")
		}
		past, err := r.history(ctx)
		if err != nil {
			return err
		}
		for len(past) > 0 && past[0].state.GetPreview().GetMoves() >= moves {
			past = past[1:]
		}
		if len(past) == 0 {
			return r.restart(ctx)
		}
		return r.resume(ctx, past, past[0].Time.Sub(tx.store.Now()))
	})
}

// directPlay is like direct, for a change that needs the draft to be playing.
func (tx *Tx) directPlay(ctx context.Context, previewID string, change func(*rehearsal) error) (*pb.Preview, error) {
	return tx.direct(ctx, previewID, func(r *rehearsal) (err error) {
		if r.report.GetBlocked() {
			return errBlocked
		}
		if r.snapshot, err = tx.store.snapshot(ctx, tx.db, r.row.ReleaseID); err != nil {
			return err
		}
		return change(r)
	})
}

// direct changes one of the caller's previews with its character locked, and returns it as it then is.
func (tx *Tx) direct(ctx context.Context, previewID string, change func(*rehearsal) error) (*pb.Preview, error) {
	row, err := tx.lockPreview(ctx, previewID)
	if err != nil {
		return nil, err
	}
	r := &rehearsal{tx: tx, id: row.ID, report: new(pb.Preview)}
	if err := proto.Unmarshal(row.Report, r.report); err != nil {
		return nil, err
	}
	if r.row, err = (Owned{row.ID, row.ID}).query(tx.db).ForUpdate().Only(ctx); ent.IsNotFound(err) {
		r.row = new(ent.Character)
	} else if err != nil {
		return nil, err
	}
	if r.state, err = stateOf(r.row); err != nil {
		return nil, err
	}
	if err := change(r); err != nil {
		return nil, err
	}
	report, err := encode(r.report)
	if err != nil {
		return nil, err
	}
	if row, err = row.Update().SetReport(report).SetUpdateTime(tx.store.Now()).Save(ctx); err != nil {
		return nil, err
	}
	return previewView(ctx, tx.db, row)
}
