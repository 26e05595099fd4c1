package store

import (
	"context"
	"fmt"

	entpack "github.com/waystone-games/waystone/ent/pack"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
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
	// Clashes leads from the live version to the files', for each document that both changed.
	Clashes []diff.Difference
	// Errors are those of the two sets of changes taken together, if no document clashes.
	Errors []pack.Diagnostic
}

func (e *ConflictError) Error() string {
	return "the files clash with what was published from the console"
}

// Import publishes a pack's files, and returns the new release, or nil if nothing changed.
// It fails with a [*FlawedError] or a [*ConflictError] before it changes anything.
func (s *Store) Import(ctx context.Context, files *pack.Source, mode ImportMode) (published *ReleaseInfo, err error) {
	if mode == ImportOnce {
		// Every start offers the bundled packs, and proving them would be most of its work.
		if exists, err := s.db.Pack.Query().Where(entpack.ID(files.ID())).Exist(ctx); err != nil || exists {
			return nil, err
		}
	}
	report, err := pack.Prove(ctx, files, nil)
	if err != nil {
		return nil, err
	}
	if errs := report.Errors(); len(errs) > 0 {
		return nil, &FlawedError{errs}
	}
	packID := report.Content.GetManifest().GetId()
	err = s.transact(ctx, Caller{}, func(ctx context.Context, tx *Tx) error {
		if created, err := tx.lockOrCreatePack(ctx, packID); err != nil || (!created && mode == ImportOnce) {
			return err
		}
		d, err := tx.Draft(ctx, Named(packID, MainDraft))
		if err != nil {
			return err
		}
		next, err := tx.reconcile(ctx, d, files, mode)
		if err != nil || next.Hash() == d.Live.Hash {
			return err
		}
		release, err := tx.goLive(ctx, d.Live, next, "Published from files.")
		published = &release
		return err
	})
	if err != nil {
		return nil, err
	}
	return published, nil
}

// reconcile records a pack's files as imported, and returns what should now be live.
func (tx *Tx) reconcile(ctx context.Context, d *Draft, files *pack.Source, mode ImportMode) (*pack.Source, error) {
	row, err := tx.db.Pack.Get(ctx, d.Live.PackID)
	if err != nil {
		return nil, err
	}
	base, err := loadContents(ctx, tx.db, row.Imported)
	if err != nil {
		return nil, err
	}
	live := d.Live.Source
	if files = files.Rekey(base, live); mode == ImportMerge && files.Hash() == base.Hash() {
		return live, nil
	}
	imported, err := saveContents(ctx, tx.db, files)
	if err != nil {
		return nil, err
	}
	if _, err := tx.notePush(ctx, d, files); err != nil {
		return nil, err
	}
	if err := row.Update().SetImported(imported).Exec(ctx); err != nil {
		return nil, err
	}
	if mode != ImportMerge || len(live.Documents) == 0 || live.Hash() == base.Hash() {
		return files, nil
	}
	next, conflicts := pack.Merge(base, files, live)
	var clash ConflictError
	for _, at := range conflicts {
		clash.Clashes = append(clash.Clashes, diff.Documents(live.Find(at), files.Find(at)))
	}
	if len(conflicts) == 0 {
		merged, err := pack.Prove(ctx, next, nil)
		if err != nil {
			return nil, err
		}
		clash.Errors = merged.Errors()
	}
	if len(clash.Clashes)+len(clash.Errors) > 0 {
		return nil, &clash
	}
	return next, nil
}
