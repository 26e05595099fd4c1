package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/character"
	entsnapshot "github.com/waystone-games/waystone/ent/snapshot"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/cache"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/rollout"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// cachedSnapshotBytes counts them as they are stored. Compiled, they take several times as much.
const cachedSnapshotBytes = 8 << 20

// newSnapshotCache is apart from that of releases, so that authors who type cannot push those out.
func newSnapshotCache() *cache.Cache[uuid.UUID, *snapshot] {
	return cache.New[uuid.UUID](cache.Options[*snapshot]{
		Size:  cachedSnapshotBytes,
		Weigh: func(s *snapshot) int { return min(s.size+1024, cachedSnapshotBytes/4) },
	})
}

// A Take is a draft at one moment, as a preview is to play it.
type Take struct {
	// Report says what is played, and what is wrong with it.
	Report *pb.Preview
	// Salvage has no content if the draft cannot be played.
	Salvage pack.Salvage
	Assets  map[string]string
	Restart bool
}

// A snapshot stands in for a release. It has no source but its assets, and whatever mod is on is
// part of its content.
type snapshot struct {
	*Release
	subject, size int
}

// subjectOf returns the document that a preview shows, and the system that it belongs to. Either may be empty.
func subjectOf(content *contentv1.Pack, collection string, place int) (system string, document proto.Message) {
	if c := schema.Content().Collection(collection); c != nil {
		if documents := c.Documents(content.ProtoReflect()); place >= 0 && place < len(documents) {
			return c.System, documents[place].Interface()
		}
	}
	return "", nil
}

func newSnapshot(row *ent.Snapshot) (*snapshot, error) {
	content, assets := new(contentv1.Pack), map[string]string{}
	if err := errors.Join(proto.Unmarshal(row.Content, content), json.Unmarshal(row.Assets, &assets)); err != nil {
		return nil, fmt.Errorf("decoding snapshot %s: %w", row.ID, err)
	}
	r := &Release{
		ReleaseInfo: ReleaseInfo{ID: row.ID, PackID: row.PackID, Hash: row.Hash},
		Source:      &pack.Source{Assets: pack.AssetsOf(assets)}, Pack: content, Content: rules.Compile(content), schedule: rollout.New(nil),
	}
	r.plain = &Edition{Release: r, Hash: r.Hash, Pack: r.Pack, Content: r.Content}
	return &snapshot{r, int(row.Subject), len(row.Content)}, nil
}

// saveSnapshot stores what a take plays. Of the preview's others it keeps only the one in use, which
// calls that are under way may still ask for.
func (tx *Tx) saveSnapshot(ctx context.Context, previewID, inUse uuid.UUID, take Take) (*snapshot, error) {
	content := take.Salvage.Content
	system, document := subjectOf(content, take.Report.GetSetup().GetCollection(), take.Salvage.Subject)
	rules.Dress(content, system, document)
	encoded, err := encode(content)
	assets, assetsErr := json.Marshal(take.Assets)
	if err := errors.Join(err, assetsErr); err != nil {
		return nil, err
	}
	hash := digest(fmt.Sprintf("%d %s %s", take.Salvage.Subject, assets, encoded))
	id := requestKey(previewID, hash)
	if _, err := tx.db.Snapshot.Delete().Where(entsnapshot.PreviewID(previewID), entsnapshot.IDNotIn(inUse, id)).Exec(ctx); err != nil {
		return nil, err
	}
	err = tx.db.Snapshot.Create().SetID(id).SetPreviewID(previewID).SetPackID(take.Report.GetPackId()).SetHash(hash).
		SetContent(encoded).SetSubject(int32(take.Salvage.Subject)).SetAssets(assets).
		OnConflictColumns(entsnapshot.FieldID).Ignore().Exec(ctx)
	if err != nil {
		return nil, err
	}
	return tx.store.snapshot(ctx, tx.db, id)
}

var errNoSnapshot = fault.New(pb.Reason_REASON_UNAVAILABLE, "the preview has just taken in an edit; send the same request again")

func (s *Store) snapshot(ctx context.Context, db *ent.Client, id uuid.UUID) (*snapshot, error) {
	if cached, ok := s.snapshots.GetIfPresent(id); ok {
		return cached, nil
	}
	row, err := db.Snapshot.Get(ctx, id)
	if err != nil {
		return nil, missing(err, errNoSnapshot)
	}
	loaded, err := newSnapshot(row)
	if err == nil {
		s.snapshots.Set(id, loaded)
	}
	return loaded, err
}

var errBlocked = fault.New(pb.Reason_REASON_PACK_FLAWED, "the preview cannot play its draft; mend the faults that it lists")

// PreviewRelease returns what the caller's preview is playing, in place of a pack's live release.
func (s *Store) PreviewRelease(ctx context.Context, who Caller) (*Release, error) {
	row, err := s.db.Character.Query().Where(character.ID(who.account())).Select(character.FieldReleaseID).Only(ctx)
	if err != nil {
		return nil, missing(err, errBlocked)
	}
	playing, err := s.snapshot(ctx, s.db, row.ReleaseID)
	if err != nil {
		return nil, err
	}
	return playing.Release, nil
}

// previewEdition is [Store.Edition] for a preview's token, which knows no pack but its own.
func (s *Store) previewEdition(ctx context.Context, who Caller, packID, hash string) (*Edition, error) {
	r, err := s.PreviewRelease(ctx, who)
	switch {
	case err != nil:
		return nil, err
	case r.PackID != packID:
		return nil, errNoPack(packID)
	case hash == "" || hash == r.Hash:
		return r.plain, nil
	}
	earlier, err := s.snapshot(ctx, s.db, requestKey(who.account(), hash))
	if errors.Is(err, errNoSnapshot) {
		return nil, errNoRelease(packID, hash)
	} else if err != nil {
		return nil, err
	}
	return earlier.plain, nil
}

// previewWorld is [Store.World] for a preview's token.
func (s *Store) previewWorld(ctx context.Context, who Caller, packID string) (World, error) {
	playing, err := s.previewEdition(ctx, who, packID, "")
	if err != nil {
		return World{}, err
	}
	row, err := Owned{who.account(), who.account()}.query(s.db).Only(ctx)
	if err != nil {
		return World{}, missing(err, errNotSignedIn)
	}
	state, err := stateOf(row)
	return World{playing, s.Now().Add(clockOffset(state)), row.WorldID, row.Edges.World.HeraldLength}, err
}
