package admin

import (
	"context"
	"maps"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/balance"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/view"
)

// A tuning is what a caller asks of the settings.
type tuning struct {
	values   map[string]float64
	reverted []balance.Change
	// liveHash is empty to match any release.
	liveHash string
}

// A proposal is what a tuning would make of the live release.
type proposal struct {
	// live and next have none of any draft's edits.
	live, next *store.Draft
	versions   []store.Version
	changes    []balance.Change
}

func (t tuning) proposeOn(ctx context.Context, s *store.Store, name store.DraftName) (proposal, error) {
	d, err := s.Draft(ctx, name)
	if err != nil {
		return proposal{}, err
	}
	return t.propose(d)
}

func (t tuning) propose(d *store.Draft) (p proposal, err error) {
	if t.liveHash != "" && t.liveHash != d.Live.Hash {
		return p, fault.New(pb.Reason_REASON_STALE_ETAG, "another release has gone live since; review the change again")
	}
	values := map[string]float64{}
	for _, s := range balance.Of(d.Live.Pack) {
		if i := slices.IndexFunc(t.reverted, func(c balance.Change) bool { return c.Name == s.Name && c.To == s.Value(d.Live.Pack) }); i >= 0 {
			values[s.Name] = t.reverted[i].From
		}
	}
	maps.Copy(values, t.values)
	var edits []pack.Edit
	if edits, p.changes, err = balance.Edits(d.Live.Source, d.Live.Pack, values); err != nil {
		return p, err
	}
	p.versions = store.VersionsOf(edits)
	p.live = d.Bare()
	p.next = p.live.With(p.versions...)
	return p, nil
}

func (p proposal) reply() *pb.UpdateBalanceResponse {
	return &pb.UpdateBalanceResponse{Change: &pb.BalanceChange{Settings: each(p.changes, changeView)}, ReplacedHash: p.live.Live.Hash}
}

// review is the reply with what would come of the proposal.
func (p proposal) review(ctx context.Context, s *store.Store) (*pb.UpdateBalanceResponse, error) {
	before, err := p.live.Check()
	if err != nil {
		return nil, err
	}
	after, err := p.next.Check()
	if err != nil {
		return nil, err
	}
	reply := p.reply()
	reply.Diagnostics = view.Diagnostics(slices.DeleteFunc(slices.Clone(after.Diagnostics), func(d pack.Diagnostic) bool {
		return d.Severity == pack.Warning && slices.ContainsFunc(before.In(d.Document), func(old pack.Diagnostic) bool {
			return old.Pointer == d.Pointer && old.Message == d.Message
		})
	}))
	reply.ConflictingDrafts, err = s.DraftsInConflict(ctx, p.live.Live.PackID, p.versions)
	return reply, err
}
