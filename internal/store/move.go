package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/move"
	"github.com/waystone-games/waystone/ent/release"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// move points the world of a pack that the transaction has locked at a release, with a higher
// epoch, and records the ids that this changes. Webhooks get a message of the kind given.
func (tx *Tx) move(ctx context.Context, kind string, to ReleaseInfo, source *pack.Source) error {
	if err := tx.rebaseDrafts(ctx, to.PackID, source); err != nil {
		return err
	}
	var (
		renames []pack.Rename
		from    uuid.UUID
	)
	w, err := liveWorld(ctx, tx.db, to.PackID)
	if fault.ReasonOf(err) == pb.Reason_REASON_PACK_NOT_FOUND {
		w, err = tx.db.World.Create().SetPackID(to.PackID).SetReleaseID(to.ID).SetEpoch(1).Save(ctx)
	} else if err == nil {
		from = w.ReleaseID
		if renames, err = tx.renamesTo(ctx, w, source); err == nil {
			w, err = w.Update().SetReleaseID(to.ID).AddEpoch(1).Save(ctx)
		}
	}
	if err != nil {
		return err
	}
	if err := tx.carryControls(ctx, w, to, renames); err != nil {
		return err
	}
	row := tx.db.Move.Create().SetWorldID(w.ID).SetEpoch(w.Epoch).SetReleaseID(to.ID).SetTime(tx.store.Now())
	if len(renames) > 0 {
		encoded, err := json.Marshal(renames)
		if err != nil {
			return err
		}
		row.SetRenames(encoded)
	}
	if err := tx.queueMove(ctx, kind, from, to); err != nil {
		return err
	}
	tx.hints = append(tx.hints, everyone)
	return row.Exec(ctx)
}

func (tx *Tx) renamesTo(ctx context.Context, w *ent.World, next *pack.Source) ([]pack.Rename, error) {
	live, err := tx.store.release(ctx, tx.db, w.ReleaseID)
	if err != nil {
		return nil, err
	}
	earlier, err := renamingMoves(ctx, tx.db, w.ID, 0, w.Epoch)
	return pack.Renames(live.Source, next, slices.Concat(column(earlier, func(m renaming) []pack.Rename { return m.renames })...)), err
}

// A renaming is a move that changed some ids.
type renaming struct {
	epoch   int64
	renames []pack.Rename
}

// renamingMoves returns those after one epoch and up to another, in order.
func renamingMoves(ctx context.Context, db *ent.Client, worldID uuid.UUID, after, upTo int64) ([]renaming, error) {
	rows, err := db.Move.Query().Where(move.WorldID(worldID), move.EpochGT(after), move.EpochLTE(upTo), move.RenamesNotNil()).
		Order(ent.Asc(move.FieldEpoch)).All(ctx)
	moves := make([]renaming, len(rows))
	for i, row := range rows {
		moves[i].epoch = row.Epoch
		err = errors.Join(err, json.Unmarshal(row.Renames, &moves[i].renames))
	}
	return moves, err
}

// undone returns the renamings that lead back.
func undone(moves []renaming) (back []renaming) {
	for _, m := range slices.Backward(moves) {
		back = append(back, renaming{m.epoch, column(m.renames, func(r pack.Rename) pack.Rename { return pack.Rename{Address: r.Address, From: r.To, To: r.From} })})
	}
	return back
}

// newIDsBetween returns the new ids of each of those moves, by collection and old id.
func newIDsBetween(ctx context.Context, db *ent.Client, worldID uuid.UUID, after, upTo int64) ([]map[string]map[string]string, error) {
	moves, err := renamingMoves(ctx, db, worldID, after, upTo)
	return column(moves, func(m renaming) map[string]map[string]string { return pack.NewIDs(m.renames) }), err
}

// Numbered returns a pack's release by its number.
func (s *Store) Numbered(ctx context.Context, packID string, number int32) (*Release, error) {
	id, err := s.db.Release.Query().Where(release.PackID(packID), release.Number(number)).OnlyID(ctx)
	if err != nil {
		return nil, missing(err, errNoRelease(packID, fmt.Sprint(number)))
	}
	return s.release(ctx, s.db, id)
}

// RollBack makes a stored release live again, in place of that of a draft which the transaction holds.
func (tx *Tx) RollBack(ctx context.Context, d *Draft, to *Release) error {
	if err := tx.move(ctx, typeRolledBack, to.ReleaseInfo, to.Source); err != nil {
		return err
	}
	return tx.audit(ctx, to.auditEntry("roll back", fmt.Sprintf("from release %d\n%s", d.Live.Number, describe(d.Live.Source, to.Source))))
}
