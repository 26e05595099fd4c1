package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/release"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/balance"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// A BalanceChange is a release that differs only in settings from the one that it replaced.
type BalanceChange struct {
	ReleaseInfo
	Settings []balance.Change
}

// Rebalance publishes what [Draft.With] made of the [Draft.Bare] of a draft that the transaction
// holds. The settings say how it differs from the live release.
func (tx *Tx) Rebalance(ctx context.Context, d *Draft, settings []balance.Change, note string) (ReleaseInfo, error) {
	if len(settings) == 0 {
		return ReleaseInfo{}, fault.New(pb.Reason_REASON_NOTHING_TO_PUBLISH, "no setting would change")
	}
	if err := d.refusePublishing(ctx); err != nil {
		return ReleaseInfo{}, err
	}
	encoded, err := json.Marshal(settings)
	if err != nil {
		return ReleaseInfo{}, err
	}
	made, err := tx.addRelease(ctx, d.Live.PackID, d.Source, tx.db.Release.Create().SetNote(note).SetBalance(encoded))
	if err != nil {
		return ReleaseInfo{}, err
	}
	lines := []string{note}
	for _, c := range settings {
		lines = append(lines, c.String())
	}
	return made, tx.audit(ctx, made.auditEntry("balance", strings.TrimSpace(strings.Join(lines, "\n"))))
}

// BalanceChanges is like [Store.History] for the releases that [Tx.Rebalance] made.
func (s *Store) BalanceChanges(ctx context.Context, packID string, before int32, limit int) ([]BalanceChange, error) {
	return balanceChanges(s.history(ctx, packID, before, limit, release.BalanceNotNil()))
}

// BalanceChange returns one by its release's number.
func (s *Store) BalanceChange(ctx context.Context, packID string, number int32) (BalanceChange, error) {
	found, err := balanceChanges(s.history(ctx, packID, 0, 1, release.BalanceNotNil(), release.Number(number)))
	switch {
	case err != nil:
		return BalanceChange{}, err
	case len(found) == 0:
		return BalanceChange{}, errNoRelease(packID, fmt.Sprint(number, " that is a balance change"))
	}
	return found[0], nil
}

func balanceChanges(rows []*ent.Release, err error) ([]BalanceChange, error) {
	changes := make([]BalanceChange, len(rows))
	for i, row := range rows {
		changes[i].ReleaseInfo = infoOf(row)
		err = errors.Join(err, json.Unmarshal(row.Balance, &changes[i].Settings))
	}
	return changes, err
}

// DraftsInConflict names the drafts that would have a conflict in some documents, if those went live.
func (s *Store) DraftsInConflict(ctx context.Context, packID string, versions []Version) (names []string, err error) {
	drafts, err := s.Drafts(ctx, packID, "", maxDrafts)
	for _, d := range drafts {
		if slices.ContainsFunc(versions, d.gainsConflict) {
			names = append(names, d.Name)
		}
	}
	return names, err
}

func (d *Draft) gainsConflict(live Version) bool {
	i := slices.IndexFunc(d.edits, func(e pack.Edit) bool { return e.Address == live.Address })
	return i >= 0 && len(entryOf(d.edits[i], live.Next).Clashes) > len(d.Entry(live.Address).Clashes)
}
