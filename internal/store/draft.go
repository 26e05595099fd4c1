package store

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/edit"
	entpack "github.com/waystone-games/waystone/ent/pack"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// A Draft is a pack's live release with its unpublished edits laid over it. So it always takes in
// what has gone live since, and can undo none of that without a conflict.
type Draft struct {
	// Live is empty, and numbered 0, if the pack has never been published.
	Live   *Release
	Source *pack.Source

	edits       []pack.Edit
	arrangement arrangement
	pushed      lastPush
	// entries has every document of the live release and of the draft.
	entries map[pack.Address]Entry
}

// An Entry is one document, in the draft and in the live release. Either version may be nil.
type Entry struct {
	pack.Address
	Draft, Live *pack.Document
	// Conflict means that the live version changed after the draft began to edit it.
	Conflict bool

	// base is the hash of the live version that an edit starts, or started, from.
	base string
}

// Edited reports whether the two versions differ.
func (e Entry) Edited() bool { return pack.HashOf(e.Draft) != pack.HashOf(e.Live) }

// ETag changes with the draft's version and, in a conflict, with the one that it would overwrite.
func (e Entry) ETag() string {
	if e.Conflict {
		return etag(pack.HashOf(e.Draft), pack.HashOf(e.Live))
	}
	return etag(pack.HashOf(e.Draft))
}

func etag(parts ...string) string { return digest(fmt.Sprint(parts))[:32] }

func newDraft(live *Release, edits []pack.Edit, a arrangement) *Draft {
	d := &Draft{Live: live, edits: edits, arrangement: a, entries: make(map[pack.Address]Entry, len(live.Source.Documents))}
	d.Source = live.Source.Apply(edits).Reorder(a.Order).ChangeAssets(a.Assets)
	for _, doc := range live.Source.Documents {
		d.entries[doc.Address] = Entry{Address: doc.Address, Draft: doc, Live: doc, base: doc.Hash}
	}
	for _, e := range edits {
		live := d.entries[e.Address].Live
		entry := Entry{Address: e.Address, Draft: e.Next, Live: live, Conflict: e.Conflicts(live), base: pack.HashOf(live)}
		if entry.Conflict {
			entry.base = e.Base
		}
		d.entries[e.Address] = entry
	}
	return d
}

// Draft returns a pack's draft.
func (s *Store) Draft(ctx context.Context, packID string) (*Draft, error) {
	return s.draft(ctx, s.db, packID)
}

func (s *Store) draft(ctx context.Context, db *ent.Client, packID string) (*Draft, error) {
	// Edits first: if they are published meanwhile, they change nothing in the release read next.
	rows, err := db.Edit.Query().Where(edit.PackID(packID)).Order(ent.Asc(edit.FieldID)).All(ctx)
	if err != nil {
		return nil, err
	}
	row, err := db.Pack.Query().Where(entpack.ID(packID)).Select(entpack.FieldArrangement, entpack.FieldPushed).Only(ctx)
	if err != nil {
		return nil, missing(err, errNoPack(packID))
	}
	var arranged arrangement
	if err := json.Unmarshal(row.Arrangement, &arranged); err != nil {
		return nil, err
	}
	live, err := s.live(ctx, db, packID)
	if fault.ReasonOf(err) == pb.Reason_REASON_PACK_NOT_FOUND {
		live = &Release{ReleaseInfo: ReleaseInfo{PackID: packID}, Source: new(pack.Source)}
	} else if err != nil {
		return nil, err
	}
	edits := make([]pack.Edit, len(rows))
	for i, row := range rows {
		edits[i] = pack.Edit{Address: pack.Address{Collection: row.Collection, Key: row.Key}, Base: row.Base}
		if len(row.JSON) > 0 {
			edits[i].Next = pack.NewDocument(edits[i].Address, row.JSON)
		}
	}
	d := newDraft(live, edits, arranged)
	return d, json.Unmarshal(row.Pushed, &d.pushed)
}

// Draft returns a pack's draft, and keeps others from editing or publishing it.
func (tx *Tx) Draft(ctx context.Context, packID string) (*Draft, error) {
	if _, err := tx.db.Pack.Query().Where(entpack.ID(packID)).Select(entpack.FieldID).ForUpdate().Only(ctx); err != nil {
		return nil, missing(err, errNoPack(packID))
	}
	return tx.store.draft(ctx, tx.db, packID)
}

// ETag changes with any edit or publish.
func (d *Draft) ETag() string { return etag(d.Live.PackID, d.Live.ID.String(), d.Source.Hash()) }

// Entry returns the document at an address. Both its versions are nil if there is none.
func (d *Draft) Entry(at pack.Address) Entry {
	entry := d.entries[at]
	entry.Address = at
	return entry
}

// Edits returns the documents that differ from the live release, in the order first edited.
func (d *Draft) Edits() (entries []Entry) {
	for _, e := range d.edits {
		if entry := d.entries[e.Address]; entry.Edited() {
			entries = append(entries, entry)
		}
	}
	return entries
}

// Unpublished reports whether the draft differs from the live release.
func (d *Draft) Unpublished() bool {
	collections, assets := d.Rearranged()
	return len(d.Edits())+len(collections)+len(assets) > 0
}

// Check returns the faults in the draft's content. It is slow, and its answer is the same for
// every draft with the same ETag.
func (d *Draft) Check() []pack.Diagnostic {
	report := pack.Check(d.Source)
	flawed := slices.ContainsFunc(report.Errors(), func(f pack.Diagnostic) bool { return f.Document == pack.Manifest && f.Pointer == "/id" })
	if id := report.Content.GetManifest().GetId(); id != "" && id != d.Live.PackID && !flawed {
		return append(report.Diagnostics,
			draftError(pack.Manifest, "/id", "pack-id-changed", "a pack's id cannot change, because clients name it", fmt.Sprintf("set it back to %q", d.Live.PackID)))
	}
	return report.Diagnostics
}

// Conflicts returns an error for each edit that would undo a change to the live release.
func (d *Draft) Conflicts() (conflicts []pack.Diagnostic) {
	for _, entry := range d.Edits() {
		if entry.Conflict {
			conflicts = append(conflicts,
				draftError(entry.Address, "", "edit-conflict", "the live version changed after this edit began", "revert the edit, or save it again over the live version"))
		}
	}
	return conflicts
}

func draftError(at pack.Address, pointer, code, message, help string) pack.Diagnostic {
	return pack.Diagnostic{Severity: pack.Error, Code: code, Document: at, File: at.String(), Pointer: pointer, Message: message, Help: help}
}

func errEditConflict(e Entry) error {
	return fault.New(pb.Reason_REASON_EDIT_CONFLICT, "{document} changed in the live release after the draft began to edit it", "document", e.String())
}

// Save makes next the draft's version of a document, or removes the document if next is nil.
// It returns the draft as it then is. Only overwriteLive, or the live version itself, ends a conflict.
func (tx *Tx) Save(ctx context.Context, d *Draft, at pack.Address, next *pack.Document, overwriteLive bool) (*Draft, error) {
	entry, packID := d.Entry(at), d.Live.PackID
	if overwriteLive {
		entry.base = pack.HashOf(entry.Live)
	}
	entry.Draft = next

	var err error
	action, text := "remove", []byte{}
	if next != nil {
		action, text = "edit", next.JSON
	}
	if entry.Edited() {
		err = tx.db.Edit.Create().SetPackID(packID).SetCollection(at.Collection).SetKey(at.Key).SetBase(entry.base).SetJSON(text).
			OnConflictColumns(edit.FieldPackID, edit.FieldCollection, edit.FieldKey).UpdateNewValues().Exec(ctx)
	} else {
		action, err = "revert", tx.dropEdit(ctx, packID, at)
	}
	if err != nil {
		return nil, err
	}
	if err := tx.audit(ctx, action, packID+" "+at.String()); err != nil {
		return nil, err
	}
	return tx.store.draft(ctx, tx.db, packID)
}

func (tx *Tx) dropEdit(ctx context.Context, packID string, at pack.Address) error {
	_, err := tx.db.Edit.Delete().Where(edit.PackID(packID), edit.Collection(at.Collection), edit.Key(at.Key)).Exec(ctx)
	return err
}

// Publish makes a draft the live release, given what [Draft.Check] found in it.
func (tx *Tx) Publish(ctx context.Context, d *Draft, found []pack.Diagnostic, note string) (ReleaseInfo, error) {
	edits := d.Edits()
	if !d.Unpublished() {
		return ReleaseInfo{}, fault.New(pb.Reason_REASON_NOTHING_TO_PUBLISH, "the draft is the same as the live release")
	}
	if i := slices.IndexFunc(edits, func(e Entry) bool { return e.Conflict }); i >= 0 {
		return ReleaseInfo{}, errEditConflict(edits[i])
	}
	if errs := (&pack.Report{Diagnostics: found}).Errors(); len(errs) > 0 {
		return ReleaseInfo{}, fault.New(pb.Reason_REASON_PACK_FLAWED, "the draft has errors ({errors}), starting in {document}: {message}",
			"errors", fmt.Sprint(len(errs)), "document", errs[0].File, "message", errs[0].Message)
	}
	if err := tx.replaceEdits(ctx, d.Live.PackID, nil); err != nil {
		return ReleaseInfo{}, err
	}
	if err := tx.db.Pack.UpdateOneID(d.Live.PackID).SetArrangement([]byte("{}")).Exec(ctx); err != nil {
		return ReleaseInfo{}, err
	}
	return tx.goLive(ctx, d.Live.PackID, d.Source, note)
}
