package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/draft"
	"github.com/waystone-games/waystone/ent/edit"
	entpack "github.com/waystone-games/waystone/ent/pack"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/cache"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// MainDraft is the name of the draft that every pack has.
const MainDraft = "main"

const (
	maxDrafts = 50
	// A draft that has been checked holds every document, parsed and decoded.
	cachedDraftDocuments = 100_000
	cachedDraftLife      = 30 * time.Minute
)

// A DraftName says which draft a request is about. An empty name is [MainDraft].
type DraftName interface {
	GetPackId() string
	GetDraft() string
}

// Named returns the name of a pack's draft.
func Named(packID, name string) DraftName { return &pb.GetDraftRequest{PackId: packID, Draft: name} }

// newDraftCache holds the last version seen of each draft, which the row's stamp must confirm.
func newDraftCache() *cache.Cache[uuid.UUID, *Draft] {
	return cache.New[uuid.UUID](cache.Options[*Draft]{
		Size: cachedDraftDocuments, Life: cachedDraftLife, Idle: true,
		Weigh: func(d *Draft) int { return min(500+len(d.entries), cachedDraftDocuments/2) },
	})
}

// Draft returns a draft of a pack.
func (s *Store) Draft(ctx context.Context, name DraftName) (*Draft, error) {
	return s.draft(ctx, s.db, name)
}

// Draft returns a draft of a pack, and keeps others from editing or publishing the pack.
func (tx *Tx) Draft(ctx context.Context, name DraftName) (*Draft, error) {
	if _, err := tx.db.Pack.Query().Where(entpack.ID(name.GetPackId())).Select(entpack.FieldID).ForUpdate().Only(ctx); err != nil {
		return nil, missing(err, errNoPack(name.GetPackId()))
	}
	return tx.store.draft(ctx, tx.db, name)
}

func (s *Store) draft(ctx context.Context, db *ent.Client, name DraftName) (*Draft, error) {
	for {
		row, err := findDraft(ctx, db, name.GetPackId(), cmp.Or(name.GetDraft(), MainDraft))
		if err != nil {
			return nil, err
		}
		live, err := s.live(ctx, db, row.PackID)
		if fault.ReasonOf(err) == pb.Reason_REASON_PACK_NOT_FOUND {
			live = &Release{ReleaseInfo: ReleaseInfo{PackID: row.PackID}, Source: new(pack.Source)}
		} else if err != nil {
			return nil, err
		}
		c := s.newChecker()
		if cached, ok := s.drafts.GetIfPresent(row.ID); ok {
			if c = cached.checker; cached.row.Stamp == row.Stamp && cached.Live.ID == live.ID {
				return cached, nil
			}
		}
		d, err := loadDraft(ctx, db, row, live, c)
		if err != nil {
			return nil, err
		}
		// It was read in several steps, so a save may have come between them.
		if same, err := db.Draft.Query().Where(draft.ID(row.ID), draft.Stamp(row.Stamp)).Exist(ctx); err != nil {
			return nil, err
		} else if same {
			s.drafts.Set(row.ID, d)
			return d, nil
		}
	}
}

func findDraft(ctx context.Context, db *ent.Client, packID, name string) (*ent.Draft, error) {
	row, err := db.Draft.Query().Where(draft.PackID(packID), draft.Name(name)).Only(ctx)
	if !ent.IsNotFound(err) {
		return row, err
	}
	if exists, err := db.Pack.Query().Where(entpack.ID(packID)).Exist(ctx); err != nil || !exists {
		return nil, cmp.Or(err, errNoPack(packID))
	}
	return nil, fault.New(pb.Reason_REASON_DRAFT_NOT_FOUND, `pack "{pack}" has no draft called "{draft}"`, "pack", packID, "draft", name)
}

func loadDraft(ctx context.Context, db *ent.Client, row *ent.Draft, live *Release, c *checker) (*Draft, error) {
	rows, err := db.Edit.Query().Where(edit.DraftID(row.ID)).Order(ent.Asc(edit.FieldID)).All(ctx)
	if err != nil {
		return nil, err
	}
	edits, bases := make([]pack.Edit, len(rows)), new(pack.Source)
	for i, row := range rows {
		at := pack.Address{Collection: row.Collection, Key: row.Key}
		if edits[i] = (pack.Edit{Address: at, Next: storedDocument(at, row.JSON)}); row.Base != "" {
			edits[i].Base = &pack.Document{Address: at, Hash: row.Base}
			bases.Documents = append(bases.Documents, edits[i].Base)
		}
	}
	if lacking, err := loadTexts(ctx, db, bases, textsOf(live.Source)); err != nil || lacking != nil {
		return nil, cmp.Or(err, errLacking(lacking))
	}
	var arranged arrangement
	if err := json.Unmarshal(row.Arrangement, &arranged); err != nil {
		return nil, err
	}
	return newDraft(row, live, edits, arranged, c), nil
}

// storedDocument and storedJSON take no text for no document.
func storedDocument(at pack.Address, text []byte) *pack.Document {
	if len(text) == 0 {
		return nil
	}
	return pack.NewDocument(at, text)
}

func storedJSON(doc *pack.Document) []byte {
	if doc == nil {
		return []byte{}
	}
	return doc.JSON
}

// Drafts returns those of a pack whose names come after the one given or, for no pack, the main
// draft of each pack whose id does.
func (s *Store) Drafts(ctx context.Context, packID, after string, limit int) ([]*Draft, error) {
	query := s.db.Draft.Query().Where(draft.Name(MainDraft), draft.PackIDGT(after))
	if packID != "" {
		if _, err := findDraft(ctx, s.db, packID, MainDraft); err != nil {
			return nil, err
		}
		query = s.db.Draft.Query().Where(draft.PackID(packID), draft.NameGT(after))
	}
	rows, err := query.Select(draft.FieldPackID, draft.FieldName).Order(ent.Asc(draft.FieldPackID, draft.FieldName)).Limit(limit).All(ctx)
	if err != nil {
		return nil, err
	}
	var drafts []*Draft
	for _, row := range rows {
		if d, err := s.Draft(ctx, Named(row.PackID, row.Name)); err == nil {
			drafts = append(drafts, d)
		} else if fault.ReasonOf(err) != pb.Reason_REASON_DRAFT_NOT_FOUND {
			return nil, err
		}
	}
	return drafts, nil
}

// CreateDraft adds a draft to the pack of one that the transaction holds, with that one's edits if copied is set.
func (tx *Tx) CreateDraft(ctx context.Context, held *Draft, name string, copied bool) (*Draft, error) {
	packID := held.Live.PackID
	if count, err := tx.db.Draft.Query().Where(draft.PackID(packID)).Count(ctx); err != nil || count >= maxDrafts {
		return nil, cmp.Or(err, fault.New(pb.Reason_REASON_TOO_MANY_DRAFTS, "a pack may have {limit} drafts; delete one", "limit", fmt.Sprint(maxDrafts)))
	}
	row, err := tx.addDraft(ctx, packID, name)
	if hasCode(err, duplicate) {
		return nil, fault.New(pb.Reason_REASON_ID_TAKEN, `the pack has a draft called "{draft}" already`, "draft", name)
	} else if err != nil {
		return nil, err
	}
	d := newDraft(row, held.Live, nil, arrangement{}, tx.store.newChecker())
	if d.checker.last.Store(held.checker.last.Load()); copied {
		d, err = tx.rewrite(ctx, d, d.remade(held.edits, held.arrangement))
	}
	if err != nil {
		return nil, err
	}
	return d, tx.audit(ctx, d.auditEntry("create draft", ""))
}

func (tx *Tx) addDraft(ctx context.Context, packID, name string) (*ent.Draft, error) {
	return tx.db.Draft.Create().SetPackID(packID).SetName(name).SetStamp(rand.Int64()).
		SetArrangement([]byte("{}")).SetPushed([]byte("{}")).SetEditor(tx.who.email()).SetUpdateTime(tx.store.Now()).Save(ctx)
}

// AddedInDrafts returns where any of a pack's drafts adds a document to a collection.
func (tx *Tx) AddedInDrafts(ctx context.Context, packID, collection string) (added []pack.Address, err error) {
	drafts, err := tx.db.Draft.Query().Where(draft.PackID(packID)).IDs(ctx)
	if err != nil {
		return nil, err
	}
	keys, err := tx.db.Edit.Query().Where(edit.DraftIDIn(drafts...), edit.Collection(collection), edit.Base("")).Select(edit.FieldKey).Strings(ctx)
	for _, key := range keys {
		added = append(added, pack.Address{Collection: collection, Key: key})
	}
	return added, err
}

// DeleteDraft drops a draft. The main one only loses its edits, in the change that is returned.
func (tx *Tx) DeleteDraft(ctx context.Context, d *Draft) (Saved, error) {
	if d.Name == MainDraft {
		return tx.Save(ctx, d, d.Bare(), "discard")
	}
	if err := d.refuseScheduled(); err != nil {
		return Saved{}, err
	}
	if err := tx.db.Draft.DeleteOneID(d.row.ID).Exec(ctx); err != nil {
		return Saved{}, err
	}
	return Saved{}, tx.audit(ctx, d.auditEntry("delete draft", describe(d.Live.Source, d.Source)))
}
