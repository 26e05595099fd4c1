package store

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/draft"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const (
	scheduleReach = 366 * 24 * time.Hour
	// schedulePoll is how late a release can be if the server that was told of it has stopped.
	schedulePoll = 30 * time.Second
	// setAside begins the name of a draft that holds the main one's edits, and ends when they are published.
	setAside = "scheduled-"
)

// Schedule locks a draft that the transaction holds, to be published at a time. It returns the draft
// that waits, which for the main one is a new one with its edits.
func (tx *Tx) Schedule(ctx context.Context, d *Draft, at time.Time, note string) (*Draft, error) {
	if now := tx.store.Now(); !at.After(now) || at.After(now.Add(scheduleReach)) {
		return nil, fault.Invalid("publish_time", "must be in the future, and within a year")
	}
	err := d.refusePublishing(ctx)
	if err == nil && d.Name == MainDraft {
		d, err = tx.setAside(ctx, d, at)
	}
	if err != nil {
		return nil, err
	}
	update := tx.restamp(d).SetPublishTime(at).SetNote(note).SetFailure("").SetEditor(tx.who.email()).SetUpdateTime(tx.store.Now())
	if d, err = tx.stored(ctx, d, update); err != nil {
		return nil, err
	}
	tx.wake(tx.store.schedules)
	return d, tx.audit(ctx, d.auditEntry("schedule", "for "+at.UTC().Format(time.RFC3339)+"\n"+describe(d.Live.Source, d.Source)))
}

func (tx *Tx) setAside(ctx context.Context, main *Draft, at time.Time) (*Draft, error) {
	stem := setAside + at.UTC().Format("2006-01-02-1504")
	name := stem
	for n := 2; ; n++ {
		if _, err := findDraft(ctx, tx.db, main.Live.PackID, name); fault.ReasonOf(err) == pb.Reason_REASON_DRAFT_NOT_FOUND {
			break
		} else if err != nil {
			return nil, err
		}
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	d, err := tx.CreateDraft(ctx, main, name, true)
	if err != nil {
		return nil, err
	}
	_, err = tx.rewrite(ctx, main, main.Bare())
	return d, err
}

// CancelSchedule unlocks a draft that the transaction holds, if it is scheduled.
func (tx *Tx) CancelSchedule(ctx context.Context, d *Draft) error {
	if d.PublishTime == nil {
		return nil
	}
	if err := tx.restamp(d).ClearPublishTime().Exec(ctx); err != nil {
		return err
	}
	return tx.audit(ctx, d.auditEntry("cancel schedule", ""))
}

// unschedule clears what is left of any schedule from a draft that is being published.
func (tx *Tx) unschedule(ctx context.Context, d *Draft) error {
	switch {
	case d.PublishTime == nil && d.Failure == "" && d.Note == "":
		return nil
	case strings.HasPrefix(d.Name, setAside):
		return tx.db.Draft.DeleteOneID(d.row.ID).Exec(ctx)
	}
	return tx.restamp(d).ClearPublishTime().SetNote("").SetFailure("").Exec(ctx)
}

// keepSchedules publishes each draft whose time has come. Every server does, and the pack's lock
// lets only one of them find that it is still waiting.
func (s *Store) keepSchedules(ctx context.Context) {
	for {
		until := s.Now().Add(schedulePoll)
		next, err := s.publishDue(ctx)
		if err != nil && ctx.Err() == nil {
			s.options.Log.ErrorContext(ctx, "cannot publish a scheduled release; trying again shortly", "error", err)
		}
		if s.await(ctx, s.schedules, earliest(until, next)) != nil {
			return
		}
	}
}

// publishDue returns when the next draft is due, or the zero time. One that fails holds up no other.
func (s *Store) publishDue(ctx context.Context) (next time.Time, failed error) {
	waiting, err := briefly(ctx, s.db.Draft.Query().Where(draft.PublishTimeNotNil()).Select(draft.FieldPackID, draft.FieldName, draft.FieldPublishTime).
		Order(ent.Asc(draft.FieldPublishTime, draft.FieldUpdateTime, draft.FieldID)).All)
	if err != nil {
		return time.Time{}, err
	}
	for _, row := range waiting {
		if row.PublishTime.After(s.Now()) {
			return *row.PublishTime, failed
		}
		if err := s.publishScheduled(ctx, Named(row.PackID, row.Name)); err != nil && fault.ReasonOf(err) != pb.Reason_REASON_DRAFT_NOT_FOUND {
			failed = err
		}
	}
	return time.Time{}, failed
}

func (s *Store) publishScheduled(ctx context.Context, name DraftName) error {
	if d, err := s.Draft(ctx, name); err == nil {
		_, _ = d.Prove(ctx, nil) // Before the pack is locked. Any error recurs there.
	}
	return s.transact(ctx, Caller{}, func(ctx context.Context, tx *Tx) error {
		d, err := tx.Draft(ctx, name)
		if err != nil || d.PublishTime == nil || d.PublishTime.After(s.Now()) {
			return err
		}
		tx.who.Session = &Session{Staff: &Staff{Email: d.Editor}}
		refusal := d.refusePublishing(ctx)
		if fault.ReasonOf(refusal) == pb.Reason_REASON_UNSPECIFIED {
			_, err = tx.Publish(ctx, d, d.Note)
			return err
		}
		why := strings.ReplaceAll(refusal.Error(), "\x00", "")
		s.options.Log.WarnContext(ctx, "a scheduled release was not published", "pack", d.Live.PackID, "draft", d.Name, "cause", why)
		if err := tx.restamp(d).ClearPublishTime().SetFailure(why).Exec(ctx); err != nil {
			return err
		}
		return tx.audit(ctx, d.auditEntry("miss schedule", why))
	})
}
