package store

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/uuid"

	entpack "github.com/waystone-games/waystone/ent/pack"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// A lastPush is the files that last reached a draft, by a push or an import. Whatever in the draft
// still matches them has not been edited in the console since.
type lastPush struct {
	Fingerprint pack.Fingerprint `json:"fingerprint"`
	// By is nil for the server itself.
	By uuid.UUID `json:"by"`
}

func (tx *Tx) notePush(ctx context.Context, d *Draft, files *pack.Source) (*Draft, error) {
	pushed, err := json.Marshal(lastPush{files.Fingerprint(), tx.who.id()})
	if err != nil {
		return nil, err
	}
	return tx.stored(ctx, d, tx.restamp(d).SetPushed(pushed))
}

func (d *Draft) lastPush() (last lastPush) {
	_ = json.Unmarshal(d.row.Pushed, &last) // Only notePush writes it. Without it, a push is more careful.
	return last
}

// A Push is files that are to replace a draft.
type Push struct {
	Draft DraftName
	// Files has the hashes of content that [Store.Keep] or a release has stored, or that is in the draft.
	Files *pack.Source
	// Seen is the draft as the files' owner last saw it, and empty if they never have.
	Seen pack.Fingerprint
	// Force overwrites what they have not seen.
	Force bool
}

// Push makes a draft the same as some files, and returns it. A pack that is new has no live release
// until its draft is published.
func (tx *Tx) Push(ctx context.Context, p Push) (*Draft, error) {
	if _, err := tx.lockOrCreatePack(ctx, p.Draft.GetPackId()); err != nil {
		return nil, err
	}
	d, err := tx.Draft(ctx, p.Draft)
	if err != nil {
		return nil, err
	}
	if err := loadPushed(ctx, tx.db, p.Files, d); err != nil {
		return nil, err
	}
	if id := p.Files.ID(); id != d.Live.PackID {
		return nil, fault.Invalid("pack_id", "it is not the id in the files' pack.json")
	}
	if !p.Force {
		if err := d.refuseUnseen(p, tx.who.id()); err != nil {
			return nil, err
		}
	}
	if d, err = tx.replace(ctx, d, p.Files, "push"); err != nil {
		return nil, err
	}
	return tx.notePush(ctx, d, p.Files)
}

// CreatePack makes a pack whose main draft has some files.
func (tx *Tx) CreatePack(ctx context.Context, packID string, files *pack.Source) (*Draft, error) {
	if created, err := tx.lockOrCreatePack(ctx, packID); err != nil || !created {
		return nil, cmp.Or(err, fault.New(pb.Reason_REASON_ID_TAKEN, `another pack has the id "{pack}"`, "pack", packID))
	}
	d, err := tx.Draft(ctx, Named(packID, MainDraft))
	if err != nil {
		return nil, err
	}
	if _, err := saveContents(ctx, tx.db, &pack.Source{Assets: files.Assets}); err != nil {
		return nil, err
	}
	return tx.replace(ctx, d, files.Stored(), "create pack")
}

// replace makes a draft hold exactly what some files do.
func (tx *Tx) replace(ctx context.Context, d *Draft, files *pack.Source, action string) (*Draft, error) {
	files = files.Rekey(d.Source, d.Live.Source)
	edits := d.With(d.versionsIn(files)...).edits
	saved, err := tx.Save(ctx, d, d.remade(edits, arrangementOf(d.Live.Source.Apply(edits), files)), action)
	return saved.Draft, err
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
	if err := tx.db.Pack.Create().SetID(packID).SetImported([]byte("{}")).Exec(ctx); err != nil {
		return false, err
	}
	_, err = tx.addDraft(ctx, packID, MainDraft)
	return true, err
}

// Pushed returns the fingerprint of the files that last reached the draft.
func (d *Draft) Pushed() pack.Fingerprint { return d.lastPush().Fingerprint }

// refuseUnseen lets files replace what their owner has seen, and what earlier files left unless
// those were a colleague's. So a build that never keeps its record of the draft can push again.
func (d *Draft) refuseUnseen(p Push, who uuid.UUID) error {
	if err := d.refuseConflicts(); err != nil {
		return err
	}
	last := d.lastPush()
	ownLastPush := len(p.Seen) == 0 || last.By == who || last.By == uuid.Nil
	draft, files := d.Source.Fingerprint(), p.Files.Fingerprint()
	unseen := slices.DeleteFunc(pack.Parts(), func(part string) bool {
		now := draft[part]
		return now == files[part] || (len(p.Seen) > 0 && now == p.Seen[part]) || (ownLastPush && now == last.Fingerprint[part])
	})
	if len(unseen) > 0 {
		return fault.New(pb.Reason_REASON_STALE_ETAG, "the draft has changes that these files have not seen, in {parts}", "parts", strings.Join(unseen, ", "))
	}
	return nil
}

// versionsIn returns those that give the draft another source's documents, and no others.
func (d *Draft) versionsIn(next *pack.Source) (versions []Version) {
	kept := make(map[pack.Address]bool, len(next.Documents))
	for _, doc := range next.Documents {
		kept[doc.Address] = true
		if entry := d.Entry(doc.Address); pack.Same(entry.Live, doc) {
			doc = entry.Live
		} else if pack.Same(entry.Draft, doc) {
			doc = entry.Draft // Whoever has it open keeps their etag.
		}
		versions = append(versions, Version{doc.Address, doc, true})
	}
	for _, doc := range slices.Concat(d.Live.Source.Documents, d.Source.Documents) {
		if !kept[doc.Address] {
			versions = append(versions, Version{doc.Address, nil, true})
		}
	}
	return versions
}
