package store

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/predicate"
	"github.com/waystone-games/waystone/ent/release"
	"github.com/waystone-games/waystone/ent/world"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/rollout"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// ReleaseInfo describes a release without its content.
type ReleaseInfo struct {
	ID     uuid.UUID
	PackID string
	Number int32
	Hash   string
	Note   string
	// Publisher is empty if the server published it from files.
	Publisher  string
	CreateTime time.Time
}

func infoOf(row *ent.Release) ReleaseInfo {
	return ReleaseInfo{row.ID, row.PackID, row.Number, row.Hash, row.Note, row.Publisher, row.CreateTime}
}

// A Release is a snapshot of a pack. It is shared, and must not be changed.
type Release struct {
	ReleaseInfo
	Source *pack.Source
	// Pack and Content have no mod on.
	Pack    *contentv1.Pack
	Content *engine.Content

	schedule *rollout.Schedule
	plain    *Edition
	// editions gives the mods of each edition that a player can have, by its hash.
	editions func() map[string]modList
}

// A loading is the reading of one release, which a publish has every player ask for at once. A transaction
// queues only behind another, since anyone else may be waiting for its connection.
type loading struct {
	release       uuid.UUID
	inTransaction bool
}

// release reads through db, so that a transaction never waits for a second connection.
func (s *Store) release(ctx context.Context, db *ent.Client, id uuid.UUID) (*Release, error) {
	if cached, ok := s.releases.GetIfPresent(id); ok {
		return cached, nil
	}
	unlock, err := s.loadings.lock(ctx, loading{id, db != s.db})
	if err != nil {
		return nil, err
	}
	defer unlock()
	if cached, ok := s.releases.GetIfPresent(id); ok {
		return cached, nil
	}
	row, err := db.Release.Get(ctx, id)
	if err != nil {
		return nil, fmt.Errorf("loading release %s: %w", id, err)
	}
	source, err := loadContents(ctx, db, row.Contents)
	if err != nil {
		return nil, fmt.Errorf("loading release %s: %w", id, err)
	}
	return s.releases.SetIfAbsent(id, newRelease(infoOf(row), source)), nil
}

func errNoPack(packID string) error {
	return fault.New(pb.Reason_REASON_PACK_NOT_FOUND, `no pack has the id "{pack}"`, "pack", packID)
}

func errNoRelease(packID, which string) error {
	return fault.New(pb.Reason_REASON_RELEASE_NOT_FOUND, `pack "{pack}" has no release {release}`, "pack", packID, "release", which)
}

func liveWorld(ctx context.Context, db *ent.Client, packID string) (*ent.World, error) {
	row, err := db.World.Query().Where(world.PackID(packID)).Only(ctx)
	return row, missing(err, errNoPack(packID))
}

func (s *Store) live(ctx context.Context, db *ent.Client, packID string) (*Release, error) {
	w, err := liveWorld(ctx, db, packID)
	if err != nil {
		return nil, err
	}
	return s.release(ctx, db, w.ReleaseID)
}

// Release returns a pack's release by its hash, or the live one if that is empty.
func (s *Store) Release(ctx context.Context, packID, hash string) (*Release, error) {
	if hash == "" {
		return s.live(ctx, s.db, packID)
	}
	id, err := s.db.Release.Query().Where(release.PackID(packID), release.Hash(hash)).FirstID(ctx)
	if err != nil {
		return nil, missing(err, errNoRelease(packID, hash))
	}
	return s.release(ctx, s.db, id)
}

// LiveReleases returns the live release of each pack whose id comes after the one given.
func (s *Store) LiveReleases(ctx context.Context, after string, limit int) ([]*Release, error) {
	worlds, err := s.db.World.Query().Where(world.PackIDGT(after)).Order(ent.Asc(world.FieldPackID)).Limit(limit).All(ctx)
	if err != nil {
		return nil, err
	}
	releases := make([]*Release, len(worlds))
	for i, w := range worlds {
		if releases[i], err = s.release(ctx, s.db, w.ReleaseID); err != nil {
			return nil, err
		}
	}
	return releases, nil
}

// History returns a pack's releases, newest first, from the one before a number or, if that is
// zero, from the last.
func (s *Store) History(ctx context.Context, packID string, before int32, limit int) ([]ReleaseInfo, error) {
	rows, err := s.history(ctx, packID, before, limit)
	history := make([]ReleaseInfo, len(rows))
	for i, row := range rows {
		history[i] = infoOf(row)
	}
	return history, err
}

// history returns rows with no contents.
func (s *Store) history(ctx context.Context, packID string, before int32, limit int, only ...predicate.Release) ([]*ent.Release, error) {
	if _, err := findDraft(ctx, s.db, packID, MainDraft); err != nil {
		return nil, err
	}
	query := s.db.Release.Query().Where(release.PackID(packID)).Where(only...)
	if before > 0 {
		query.Where(release.NumberLT(before))
	}
	return query.
		Select(release.FieldPackID, release.FieldNumber, release.FieldHash, release.FieldNote, release.FieldPublisher, release.FieldCreateTime, release.FieldBalance).
		Order(ent.Desc(release.FieldNumber)).Limit(limit).All(ctx)
}

// goLive publishes a sound source in place of the live release of a pack that the transaction has locked.
func (tx *Tx) goLive(ctx context.Context, live *Release, source *pack.Source, note string) (ReleaseInfo, error) {
	made, err := tx.addRelease(ctx, live.PackID, source, tx.db.Release.Create().SetNote(note))
	if err != nil {
		return ReleaseInfo{}, err
	}
	return made, tx.audit(ctx, made.auditEntry("publish", strings.TrimSpace(note+"\n"+describe(live.Source, source))))
}

// addRelease completes a row as the pack's next release, and points the pack's world at it.
func (tx *Tx) addRelease(ctx context.Context, packID string, source *pack.Source, begun *ent.ReleaseCreate) (ReleaseInfo, error) {
	contents, err := saveContents(ctx, tx.db, source)
	if err != nil {
		return ReleaseInfo{}, err
	}
	earlier, err := tx.db.Release.Query().Where(release.PackID(packID)).Count(ctx)
	if err != nil {
		return ReleaseInfo{}, err
	}
	row, err := begun.SetPackID(packID).SetNumber(int32(earlier) + 1).SetHash(source.Hash()).SetContents(contents).
		SetPublisher(tx.who.email()).SetCreateTime(tx.store.Now()).Save(ctx)
	if err != nil {
		return ReleaseInfo{}, err
	}
	return infoOf(row), tx.move(ctx, typePublished, infoOf(row), source)
}
