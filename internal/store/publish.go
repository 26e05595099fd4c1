package store

import (
	"context"
	"fmt"

	"github.com/waystone-games/waystone/ent/draft"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

func (d *Draft) refuseConflicts() error {
	conflicts := d.conflicts()
	if len(conflicts) == 0 {
		return nil
	}
	return fault.New(pb.Reason_REASON_EDIT_CONFLICT, "{document} changed in the live release after the draft began to edit it", "document", conflicts[0].File)
}

// refusePublishing says why the draft cannot go live as it is, if it cannot.
func (d *Draft) refusePublishing(ctx context.Context) error {
	if !d.Unpublished() {
		return fault.New(pb.Reason_REASON_NOTHING_TO_PUBLISH, "the draft is the same as the live release")
	}
	if err := d.refuseConflicts(); err != nil {
		return err
	}
	found, err := d.Prove(ctx, nil)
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
// long, prove the draft beforehand.
func (tx *Tx) Publish(ctx context.Context, d *Draft, note string) (ReleaseInfo, error) {
	if err := d.refusePublishing(ctx); err != nil {
		return ReleaseInfo{}, err
	}
	if err := tx.unschedule(ctx, d); err != nil {
		return ReleaseInfo{}, err
	}
	return tx.goLive(ctx, d.Live, d.Source, note)
}

// rebaseDrafts lays each of a pack's drafts over the next release.
func (tx *Tx) rebaseDrafts(ctx context.Context, packID string, next *pack.Source) error {
	names, err := tx.db.Draft.Query().Where(draft.PackID(packID)).Select(draft.FieldName).Strings(ctx)
	if err != nil {
		return err
	}
	for _, name := range names {
		d, err := tx.store.draft(ctx, tx.db, Named(packID, name))
		if err != nil {
			return err
		}
		if _, err := tx.rewrite(ctx, d, d.rebased(next)); err != nil {
			return err
		}
	}
	return nil
}

// rebased has none of the changes that the next release makes too, so that they do not come back
// when the live version changes again.
func (d *Draft) rebased(next *pack.Source) *Draft {
	after := newDraft(d.row, &Release{Source: next}, d.edits, d.arrangement, d.checker)
	var left []pack.Edit
	for _, e := range after.edited {
		if !pack.Same(e.Draft, e.Live) {
			left = append(left, e.edit(e.Draft))
		}
	}
	a := after.rearranged()
	a.Contested = map[string]string{}
	for path := range a.Assets {
		base, contested := d.arrangement.Contested[path]
		if !contested {
			base = d.Live.Source.Asset(path).Hash
		}
		if base != next.Asset(path).Hash {
			a.Contested[path] = base
		}
	}
	return after.remade(left, a)
}
