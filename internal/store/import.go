package store

import (
	"bytes"
	"context"
	"fmt"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/internal/pack"
)

// ImportMode says what [Store.Import] does about a pack that the database has already.
type ImportMode int

const (
	// ImportOnce leaves it alone.
	ImportOnce ImportMode = iota
	// ImportMerge publishes what has changed in the files since they were last imported, and
	// keeps what staff have published meanwhile.
	ImportMerge
	// ImportOverwrite makes the files the live release, whatever staff have published.
	ImportOverwrite
)

// FlawedError is why a pack's files were not published.
type FlawedError struct{ Errors []pack.Diagnostic }

func (e *FlawedError) Error() string { return fmt.Sprintf("the pack is flawed: %s", e.Errors[0]) }

// ConflictError says where changed files clash with what staff have published.
type ConflictError struct {
	Documents []pack.Address
	Why       string
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("the files clash with what was published from the console, in %v: %s", e.Documents, e.Why)
}

// Import publishes a pack's files, and returns the new release, or nil if nothing changed.
// It fails with a [*FlawedError] or a [*ConflictError] before it changes anything.
func (s *Store) Import(ctx context.Context, files *pack.Source, mode ImportMode) (published *ReleaseInfo, err error) {
	report := pack.Check(files)
	if errs := report.Errors(); len(errs) > 0 {
		return nil, &FlawedError{errs}
	}
	packID := report.Content.GetManifest().GetId()
	list, err := listContents(files)
	if err != nil {
		return nil, err
	}
	err = s.transact(ctx, Caller{}, func(ctx context.Context, tx *Tx) error {
		// A new pack has no row to lock.
		if err := tx.lock(ctx, requestKey(uuid.Nil, "pack "+packID)); err != nil {
			return err
		}
		next := files
		switch row, err := tx.db.Pack.Get(ctx, packID); {
		case ent.IsNotFound(err):
			if err := tx.db.Pack.Create().SetID(packID).SetImported(list).Exec(ctx); err != nil {
				return err
			}
		case err != nil:
			return err
		case mode == ImportOnce, mode == ImportMerge && bytes.Equal(row.Imported, list):
			return nil
		default:
			if err := row.Update().SetImported(list).Exec(ctx); err != nil {
				return err
			}
			if next, err = tx.reconcile(ctx, row, files, mode); err != nil || next == nil {
				return err
			}
		}
		release, err := tx.goLive(ctx, packID, next, "Published from files.")
		published = &release
		return err
	})
	if err != nil {
		return nil, err
	}
	return published, nil
}

// reconcile returns what should be live now that a pack's files have changed, or nil if it is.
func (tx *Tx) reconcile(ctx context.Context, row *ent.Pack, files *pack.Source, mode ImportMode) (*pack.Source, error) {
	d, err := tx.Draft(ctx, row.ID)
	if err != nil {
		return nil, err
	}
	next := files
	if mode == ImportMerge {
		base, err := outline(row.Imported)
		if err != nil {
			return nil, err
		}
		var conflicts []pack.Address
		if next, conflicts = pack.Merge(base, files, d.Live.Source); len(conflicts) > 0 {
			return nil, &ConflictError{conflicts, "both changed the same document"}
		}
		if errs := pack.Check(next).Errors(); len(errs) > 0 {
			return nil, &ConflictError{[]pack.Address{errs[0].Document}, errs[0].Message}
		}
	}
	if next.Hash() == d.Live.Hash {
		return nil, nil
	}
	// An edit that the files have caught up with must not come back when they change again.
	for at, entry := range newDraft(&Release{Source: next}, d.edits).entries {
		if d.Entry(at).Edited() && !entry.Edited() {
			if err := tx.dropEdit(ctx, row.ID, at); err != nil {
				return nil, err
			}
		}
	}
	return next, nil
}
