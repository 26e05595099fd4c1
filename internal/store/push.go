package store

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/edit"
	entpack "github.com/waystone-games/waystone/ent/pack"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// A lastPush is the files that last reached a pack, by a push or an import. Whatever in the draft
// still matches them has not been edited in the console since.
type lastPush struct {
	Fingerprint pack.Fingerprint `json:"fingerprint"`
	// By is nil for the server itself.
	By uuid.UUID `json:"by"`
}

func (tx *Tx) lastPush(files *pack.Source) ([]byte, error) {
	return json.Marshal(lastPush{files.Fingerprint(), tx.who.id()})
}

// A Push is files that are to replace a pack's draft.
type Push struct {
	PackID string
	// Files has the hashes of content that [Store.Keep] or a release has stored, or that is in the draft.
	Files *pack.Source
	// Seen is the draft as the files' owner last saw it, and empty if they never have.
	Seen pack.Fingerprint
	// Force overwrites what they have not seen.
	Force bool
}

// Push makes a pack's draft the same as some files, and returns it. A pack that is new has no live
// release until that draft is published.
func (tx *Tx) Push(ctx context.Context, p Push) (*Draft, error) {
	if _, err := tx.lockOrCreatePack(ctx, p.PackID); err != nil {
		return nil, err
	}
	d, err := tx.Draft(ctx, p.PackID)
	if err != nil {
		return nil, err
	}
	if err := loadPushed(ctx, tx.db, p.Files, d); err != nil {
		return nil, err
	}
	if id := p.Files.ID(); id != p.PackID {
		return nil, fault.Invalid("pack_id", "it is not the id in the files' pack.json")
	}
	if !p.Force {
		if err := d.refuseUnseen(p, tx.who.id()); err != nil {
			return nil, err
		}
	}
	next := p.Files.Rekey(d.Source, d.Live.Source)
	edits := d.editsToward(next)
	if err := tx.replaceEdits(ctx, p.PackID, edits); err != nil {
		return nil, err
	}
	arranged, err := json.Marshal(arrangementOf(d.Live.Source.Apply(edits), next))
	if err != nil {
		return nil, err
	}
	pushed, err := tx.lastPush(p.Files)
	if err != nil {
		return nil, err
	}
	if err := tx.db.Pack.UpdateOneID(p.PackID).SetArrangement(arranged).SetPushed(pushed).Exec(ctx); err != nil {
		return nil, err
	}
	if err := tx.audit(ctx, "push", p.PackID); err != nil {
		return nil, err
	}
	return tx.store.draft(ctx, tx.db, p.PackID)
}

// lockOrCreatePack keeps others from importing or pushing a pack, and reports whether it is new.
func (tx *Tx) lockOrCreatePack(ctx context.Context, packID string) (created bool, err error) {
	// A new pack has no row to lock.
	if err := tx.lock(ctx, requestKey(uuid.Nil, "pack "+packID)); err != nil {
		return false, err
	}
	if exists, err := tx.db.Pack.Query().Where(entpack.ID(packID)).Exist(ctx); err != nil || exists {
		return false, err
	}
	empty := []byte("{}")
	return true, tx.db.Pack.Create().SetID(packID).SetImported(empty).SetArrangement(empty).SetPushed(empty).Exec(ctx)
}

// Pushed returns the fingerprint of the files that last reached the pack.
func (d *Draft) Pushed() pack.Fingerprint { return d.pushed.Fingerprint }

// refuseUnseen lets files replace what their owner has seen, and what earlier files left unless
// those were a colleague's. So a build that never keeps its record of the draft can push again.
func (d *Draft) refuseUnseen(p Push, who uuid.UUID) error {
	if i := slices.IndexFunc(d.Edits(), func(e Entry) bool { return e.Conflict }); i >= 0 {
		return errEditConflict(d.Edits()[i])
	}
	ownLastPush := len(p.Seen) == 0 || d.pushed.By == who || d.pushed.By == uuid.Nil
	draft, files := d.Source.Fingerprint(), p.Files.Fingerprint()
	unseen := slices.DeleteFunc(pack.Parts(), func(part string) bool {
		now := draft[part]
		return now == files[part] || (len(p.Seen) > 0 && now == p.Seen[part]) || (ownLastPush && now == d.pushed.Fingerprint[part])
	})
	if len(unseen) > 0 {
		return fault.New(pb.Reason_REASON_STALE_ETAG, "the draft has changes that these files have not seen, in {parts}", "parts", strings.Join(unseen, ", "))
	}
	return nil
}

// editsToward returns the edits that give the live release next's documents.
func (d *Draft) editsToward(next *pack.Source) (edits []pack.Edit) {
	kept := make(map[pack.Address]bool, len(next.Documents))
	for _, doc := range next.Documents {
		entry := d.Entry(doc.Address)
		if kept[doc.Address] = true; pack.Same(entry.Live, doc) {
			continue
		}
		if pack.Same(entry.Draft, doc) {
			doc = entry.Draft // Whoever has it open keeps their etag.
		}
		edits = append(edits, pack.Edit{Address: doc.Address, Base: pack.HashOf(entry.Live), Next: doc})
	}
	for _, doc := range d.Live.Source.Documents {
		if !kept[doc.Address] {
			edits = append(edits, pack.Edit{Address: doc.Address, Base: doc.Hash})
		}
	}
	return edits
}

func (tx *Tx) replaceEdits(ctx context.Context, packID string, edits []pack.Edit) error {
	if _, err := tx.db.Edit.Delete().Where(edit.PackID(packID)).Exec(ctx); err != nil {
		return err
	}
	for edits := range slices.Chunk(edits, rowsPerStatement) {
		err := tx.db.Edit.MapCreateBulk(edits, func(row *ent.EditCreate, i int) {
			e, text := edits[i], []byte{}
			if e.Next != nil {
				text = e.Next.JSON
			}
			row.SetPackID(packID).SetCollection(e.Collection).SetKey(e.Key).SetBase(e.Base).SetJSON(text)
		}).Exec(ctx)
		if err != nil {
			return err
		}
	}
	return nil
}

// An arrangement is what a draft changes besides its documents.
type arrangement struct {
	// Order has the keys of each collection whose documents have moved.
	Order map[string][]string `json:"order,omitempty"`
	// Assets is as from [pack.Source.AssetChanges].
	Assets map[string]string `json:"assets,omitempty"`
}

// arrangementOf takes two versions with the same addresses.
func arrangementOf(from, to *pack.Source) arrangement {
	a := arrangement{Order: map[string][]string{}, Assets: from.AssetChanges(to)}
	for _, collection := range pack.Parts() {
		if keys := keysIn(to, collection); !slices.Equal(keys, keysIn(from, collection)) {
			a.Order[collection] = keys
		}
	}
	return a
}

func keysIn(source *pack.Source, collection string) (keys []string) {
	for _, doc := range source.In(collection) {
		keys = append(keys, doc.Key)
	}
	return keys
}

// Rearranged returns the collections whose documents the draft has moved, and the paths of the
// assets that it adds, changes or removes.
func (d *Draft) Rearranged() (collections, assets []string) {
	if len(d.arrangement.Order)+len(d.arrangement.Assets) == 0 {
		return nil, nil
	}
	a := arrangementOf(d.Live.Source.Apply(d.edits), d.Source)
	return slices.Sorted(maps.Keys(a.Order)), slices.Sorted(maps.Keys(a.Assets))
}
