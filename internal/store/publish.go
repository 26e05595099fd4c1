package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/waystone-games/waystone/ent/draft"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

func (d *Draft) refuseConflicts() error {
	i := slices.IndexFunc(d.edited, Entry.Conflict)
	if i < 0 {
		return nil
	}
	return fault.New(pb.Reason_REASON_EDIT_CONFLICT, "{document} changed in the live release after the draft began to edit it", "document", d.edited[i].String())
}

// refusePublishing says why the draft cannot go live as it is, if it cannot.
func (d *Draft) refusePublishing() error {
	if !d.Unpublished() {
		return fault.New(pb.Reason_REASON_NOTHING_TO_PUBLISH, "the draft is the same as the live release")
	}
	if err := d.refuseConflicts(); err != nil {
		return err
	}
	found, err := d.Check()
	if err != nil {
		return err
	}
	if errs := found.Errors(); len(errs) > 0 {
		return fault.New(pb.Reason_REASON_PACK_FLAWED, "the draft has errors ({errors}), starting in {document}: {message}",
			"errors", fmt.Sprint(len(errs)), "document", errs[0].File, "message", errs[0].Message)
	}
	return nil
}

// Bare returns the draft with no edits. What [Draft.With] makes of that can be published, which
// ships nobody's unfinished work and leaves it where it is. It cannot be saved.
func (d *Draft) Bare() *Draft { return d.remade(nil, arrangement{}) }

// Publish makes a draft that the transaction holds the live release. To hold the pack's lock for less
// long, check the draft beforehand.
func (tx *Tx) Publish(ctx context.Context, d *Draft, note string) (ReleaseInfo, error) {
	if err := d.refusePublishing(); err != nil {
		return ReleaseInfo{}, err
	}
	if err := tx.unschedule(ctx, d); err != nil {
		return ReleaseInfo{}, err
	}
	return tx.goLive(ctx, d.Live, d.Source, note)
}

// dropOvertaken ends the changes in a pack's drafts that the next release makes too, so that they
// do not come back when the live version changes again.
func (tx *Tx) dropOvertaken(ctx context.Context, packID string, next *pack.Source) error {
	names, err := tx.db.Draft.Query().Where(draft.PackID(packID)).Select(draft.FieldName).Strings(ctx)
	if err != nil {
		return err
	}
	for _, name := range names {
		d, err := tx.store.draft(ctx, tx.db, Named(packID, name))
		if err != nil {
			return err
		}
		after := newDraft(d.row, &Release{Source: next}, d.edits, d.arrangement, d.checker)
		left := slices.DeleteFunc(slices.Clone(d.edits), func(e pack.Edit) bool { return pack.Same(after.Entry(e.Address).Draft, after.Entry(e.Address).Live) })
		if _, err := tx.rewrite(ctx, d, after.remade(left, after.rearranged())); err != nil {
			return err
		}
	}
	return nil
}
