package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/revision"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const revisionLife = 90 * 24 * time.Hour

// A Revision is one save of a document.
type Revision struct {
	// Number rises with each of a pack's revisions.
	Number                        int
	Change, Draft, Action, Editor string
	Time                          time.Time
	// Either is nil where there is no document.
	Before, After *pack.Document
}

func revisionOf(row *ent.Revision) Revision {
	at := pack.Address{Collection: row.Collection, Key: row.Key}
	return Revision{row.ID, row.Change.String(), row.Draft, row.Action, row.Editor, row.Time, storedDocument(at, row.Before), storedDocument(at, row.After)}
}

// versionAt returns the draft's document, or nil. For an asset it returns a stand-in that holds
// its hash, so that one history and one merge serve both.
func (d *Draft) versionAt(at pack.Address) *pack.Document {
	if at.Collection != pack.Assets {
		return d.Entry(at).Draft
	}
	return pack.DocumentOf(at, jsontree.Text(d.Source.Asset(at.Key).Hash))
}

// conflictAt counts the clashes of a document or an asset, and returns the version that they began from.
func (d *Draft) conflictAt(at pack.Address) (clashes int, base *pack.Document) {
	if hash, contested := d.arrangement.Contested[at.Key]; contested && at.Collection == pack.Assets {
		return 1, pack.DocumentOf(at, jsontree.Text(hash))
	}
	entry := d.Entry(at)
	return len(entry.Clashes), cmp.Or(entry.base, pack.NewDocument(at, []byte("null")))
}

// settled returns the base of a conflict that a change ends, wholly or in part, or else nil.
func settled(d, next *Draft, at pack.Address) *pack.Document {
	before, base := d.conflictAt(at)
	if after, _ := next.conflictAt(at); after < before {
		return base
	}
	return nil
}

// reopened returns the draft with the conflicts that began from some bases.
func (d *Draft) reopened(bases map[pack.Address]*pack.Document) *Draft {
	edits, a := slices.Clone(d.edits), arrangement{d.arrangement.Order, d.arrangement.Assets, map[string]string{}}
	for i, e := range edits {
		edits[i].Base = cmp.Or(bases[e.Address], e.Base)
	}
	maps.Copy(a.Contested, d.arrangement.Contested)
	for path := range a.Assets {
		if base := bases[pack.Address{Collection: pack.Assets, Key: path}].Tree(); base != nil && base.Text != d.Live.Source.Asset(path).Hash {
			a.Contested[path] = base.Text
		}
	}
	return d.remade(edits, a)
}

// record adds a revision for each document and asset that differs in two versions of a draft.
func (tx *Tx) record(ctx context.Context, d, next *Draft, change uuid.UUID, action string) (revised []pack.Address, err error) {
	seen := map[pack.Address]bool{}
	for _, e := range slices.Concat(next.edits, d.edits) {
		if !seen[e.Address] && pack.HashOf(d.Entry(e.Address).Draft) != pack.HashOf(next.Entry(e.Address).Draft) {
			revised, seen[e.Address] = append(revised, e.Address), true
		}
	}
	for _, path := range slices.Sorted(maps.Keys(d.Source.AssetChanges(next.Source))) {
		revised = append(revised, pack.Address{Collection: pack.Assets, Key: path})
	}
	for addresses := range slices.Chunk(revised, rowsPerStatement) {
		err := tx.db.Revision.MapCreateBulk(addresses, func(row *ent.RevisionCreate, i int) {
			at := addresses[i]
			row.SetPackID(d.Live.PackID).SetDraft(d.Name).SetCollection(at.Collection).SetKey(at.Key).
				SetChange(change).SetAction(action).SetEditor(tx.who.email()).SetTime(tx.store.Now()).
				SetBefore(storedJSON(d.versionAt(at))).SetAfter(storedJSON(next.versionAt(at))).SetBase(storedJSON(settled(d, next, at)))
		}).Exec(ctx)
		if err != nil {
			return nil, err
		}
	}
	return revised, nil
}

// Revisions returns a document's, newest first, from the one before a number or, if that is zero, from the last.
func (s *Store) Revisions(ctx context.Context, packID string, at pack.Address, before, limit int) ([]Revision, error) {
	if _, err := findDraft(ctx, s.db, packID, MainDraft); err != nil {
		return nil, err
	}
	query := s.db.Revision.Query().Where(revision.PackID(packID), revision.Collection(at.Collection), revision.Key(at.Key))
	if before > 0 {
		query.Where(revision.IDLT(before))
	}
	rows, err := query.Order(ent.Desc(revision.FieldID)).Limit(limit).All(ctx)
	revisions := make([]Revision, len(rows))
	for i, row := range rows {
		revisions[i] = revisionOf(row)
	}
	return revisions, err
}

// Undo takes a change back out of a draft that the transaction holds, and keeps what has changed since.
// A conflict that the change settled comes back.
func (tx *Tx) Undo(ctx context.Context, d *Draft, change uuid.UUID) (Saved, error) {
	rows, err := tx.db.Revision.Query().Where(revision.Change(change), revision.PackID(d.Live.PackID), revision.Draft(d.Name)).Order(ent.Asc(revision.FieldID)).All(ctx)
	if err != nil {
		return Saved{}, err
	}
	if len(rows) == 0 {
		return Saved{}, fault.New(pb.Reason_REASON_CHANGE_NOT_FOUND, "the draft has no change {change}", "change", change.String())
	}
	var versions []Version
	assets, bases := map[string]string{}, map[pack.Address]*pack.Document{}
	for _, row := range rows {
		r, at := revisionOf(row), pack.Address{Collection: row.Collection, Key: row.Key}
		undone, clashes := diff.Merge(r.After.Tree(), r.Before.Tree(), d.versionAt(at).Tree())
		if len(clashes) > 0 {
			return Saved{}, fault.New(pb.Reason_REASON_STALE_ETAG, "{document} has changed again since, in the same place", "document", at.String())
		}
		if bases[at] = storedDocument(at, row.Base); at.Collection == pack.Assets {
			assets[at.Key] = undone.Text
		} else {
			versions = append(versions, Version{Address: at, Next: pack.DocumentOf(at, undone)})
		}
	}
	return tx.Save(ctx, d, d.With(versions...).WithAssets(assets).reopened(bases), "undo")
}
