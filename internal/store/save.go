package store

import (
	"context"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/edit"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// A Version is what a document is to become.
type Version struct {
	pack.Address
	// Next is nil to remove it.
	Next *pack.Document
	// OverwriteLive ends a conflict in its favour. Else only agreeing with the live version does.
	OverwriteLive bool
}

// VersionsOf returns what some edits make of their documents.
func VersionsOf(edits []pack.Edit) (versions []Version) {
	for _, e := range edits {
		versions = append(versions, Version{Address: e.Address, Next: e.Next})
	}
	return versions
}

// With returns the draft as it would be with some versions, of which the last at an address counts.
// It stores nothing.
func (d *Draft) With(versions ...Version) *Draft {
	edits, places := slices.Clone(d.edits), make(map[pack.Address]int, len(d.edits))
	for i, e := range edits {
		places[e.Address] = i
	}
	dropped := map[pack.Address]bool{}
	for _, v := range versions {
		entry := d.Entry(v.Address)
		e := entry.edit(v.Next)
		if v.OverwriteLive {
			e.Base = entry.Live
		}
		if i, ok := places[v.Address]; ok {
			edits[i] = e
		} else {
			places[v.Address], edits = len(edits), append(edits, e)
		}
		dropped[v.Address] = pack.HashOf(v.Next) == pack.HashOf(entry.Live)
	}
	return d.remade(slices.DeleteFunc(edits, func(e pack.Edit) bool { return dropped[e.Address] }), d.arrangement)
}

// WithAssets is like With for assets, given as hashes by path, and ends their conflicts. An empty
// hash removes one. [Store.Keep] stores their data.
func (d *Draft) WithAssets(hashes map[string]string) *Draft {
	a := arrangement{d.arrangement.Order, map[string]string{}, maps.Clone(d.arrangement.Contested)}
	maps.Copy(a.Assets, d.arrangement.Assets)
	for path, hash := range hashes {
		if a.Assets[path] = hash; hash == d.Live.Source.Asset(path).Hash {
			delete(a.Assets, path)
		}
		delete(a.Contested, path)
	}
	return d.remade(d.edits, a)
}

func (d *Draft) remade(edits []pack.Edit, a arrangement) *Draft {
	return newDraft(d.row, d.Live, edits, a, d.checker)
}

// Saved is a draft after a change.
type Saved struct {
	*Draft
	// Change is for [Tx.Undo]. It is empty if no document or asset changed.
	Change string
}

// Save stores what [Draft.With] made of a draft that the transaction holds, and records it in each
// document's history and in the audit log, under a word such as "edit".
func (tx *Tx) Save(ctx context.Context, d, next *Draft, action string) (Saved, error) {
	if err := d.refuseScheduled(); err != nil {
		return Saved{}, err
	}
	next, err := tx.rewrite(ctx, d, next)
	if err != nil || next == d {
		return Saved{Draft: next}, err
	}
	change := uuid.Must(uuid.NewV7())
	revised, err := tx.record(ctx, d, next, change, action)
	if err != nil {
		return Saved{}, err
	}
	saved, entry := Saved{Draft: next}, d.auditEntry(action, describe(d.Source, next.Source))
	if len(revised) > 0 {
		saved.Change = change.String()
	}
	if len(revised) == 1 && revised[0].Collection != pack.Assets {
		entry.Document, entry.Subject = revised[0], revised[0].String()+" in "+entry.Subject
	}
	return saved, tx.audit(ctx, entry)
}

func (d *Draft) refuseScheduled() error {
	if d.PublishTime == nil {
		return nil
	}
	return fault.New(pb.Reason_REASON_DRAFT_SCHEDULED, `the draft "{draft}" waits to be published; cancel that to change it`, "draft", d.Name)
}

// rewrite stores the rows in which two versions of a draft differ. If there are none, it returns the first.
func (tx *Tx) rewrite(ctx context.Context, d, next *Draft) (*Draft, error) {
	gone := make(map[pack.Address]pack.Edit, len(d.edits))
	for _, e := range d.edits {
		gone[e.Address] = e
	}
	var changed []pack.Edit
	bases := new(pack.Source) // Those of conflicts, which may be in no release.
	for _, e := range next.edits {
		if old, ok := gone[e.Address]; !ok || pack.HashOf(old.Next) != pack.HashOf(e.Next) || pack.HashOf(old.Base) != pack.HashOf(e.Base) {
			if changed = append(changed, e); e.Base != nil && e.Base.Hash != pack.HashOf(next.Entry(e.Address).Live) {
				bases.Documents = append(bases.Documents, e.Base)
			}
		}
		delete(gone, e.Address)
	}
	arranged, err := json.Marshal(next.arrangement)
	if err != nil || (len(changed)+len(gone) == 0 && slices.Equal(arranged, d.row.Arrangement)) {
		return d, err
	}
	if _, err := saveContents(ctx, tx.db, bases); err != nil {
		return nil, err
	}
	if err := tx.dropEdits(ctx, d.row.ID, gone); err != nil {
		return nil, err
	}
	for edits := range slices.Chunk(changed, rowsPerStatement) {
		err := tx.db.Edit.MapCreateBulk(edits, func(row *ent.EditCreate, i int) {
			e := edits[i]
			row.SetDraftID(d.row.ID).SetCollection(e.Collection).SetKey(e.Key).SetBase(pack.HashOf(e.Base)).SetJSON(storedJSON(e.Next))
		}).OnConflictColumns(edit.FieldDraftID, edit.FieldCollection, edit.FieldKey).UpdateNewValues().Exec(ctx)
		if err != nil {
			return nil, err
		}
	}
	update := tx.restamp(d).SetArrangement(arranged)
	if next.Live == d.Live { // Else it only follows a publish, which is not its editor's doing.
		update.SetEditor(tx.who.email()).SetUpdateTime(tx.store.Now()).SetFailure("")
	}
	return tx.stored(ctx, next, update)
}

func (tx *Tx) dropEdits(ctx context.Context, draftID uuid.UUID, edits map[pack.Address]pack.Edit) error {
	keys := map[string][]string{}
	for at := range edits {
		keys[at.Collection] = append(keys[at.Collection], at.Key)
	}
	for collection, keys := range keys {
		for keys := range slices.Chunk(keys, rowsPerStatement) {
			if _, err := tx.db.Edit.Delete().Where(edit.DraftID(draftID), edit.Collection(collection), edit.KeyIn(keys...)).Exec(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// restamp begins every change to a draft's row, so that no server's copy outlives it.
func (tx *Tx) restamp(d *Draft) *ent.DraftUpdateOne {
	return tx.db.Draft.UpdateOneID(d.row.ID).SetStamp(rand.Int64())
}

// stored runs an update from restamp, and returns the draft with its new row. If the transaction
// then fails, the copy that this caches has a stamp that nobody will ask for.
func (tx *Tx) stored(ctx context.Context, d *Draft, update *ent.DraftUpdateOne) (*Draft, error) {
	row, err := update.Save(ctx)
	if err != nil {
		return nil, err
	}
	next := *d
	next.setRow(row)
	tx.store.drafts.Set(row.ID, &next)
	return &next, nil
}
