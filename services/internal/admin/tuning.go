package admin

import (
	"context"
	"maps"
	"math"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/balance"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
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

func (t tuning) propose(d *store.Draft) (p proposal, err error) {
	if t.liveHash != "" && t.liveHash != d.Live.Hash {
		return p, fault.New(pb.Reason_REASON_STALE_ETAG, "another release has gone live since; review the change again")
	}
	settings := balance.Of(d.Live.Pack)
	if err := t.refuseMalformed(settings); err != nil {
		return p, err
	}
	documents := map[pack.Address]*jsontree.Node{}
	for _, s := range settings {
		c := t.change(s.Name, s.Value(d.Live.Pack))
		if c.From == c.To {
			continue
		}
		if documents[s.Address] == nil {
			documents[s.Address] = d.Entry(s.Address).Live.Tree()
		}
		if documents[s.Address], err = s.Set(documents[s.Address], c.To); err != nil {
			return p, err
		}
		p.changes = append(p.changes, c)
	}
	for at, tree := range documents {
		p.versions = append(p.versions, store.Version{Address: at, Next: pack.DocumentOf(at, tree)})
	}
	p.live = d.Bare()
	p.next = p.live.With(p.versions...)
	return p, nil
}

// refuseMalformed leaves bands to the pack's checks. Those would not refuse a fraction in a file that is coerced.
func (t tuning) refuseMalformed(settings []balance.Setting) error {
	for _, name := range slices.Sorted(maps.Keys(t.values)) {
		switch i := slices.IndexFunc(settings, func(s balance.Setting) bool { return s.Name == name }); {
		case i < 0:
			return fault.Invalid("values", `the live release has no setting called "`+name+`"`)
		case settings[i].Whole() && t.values[name] != math.Trunc(t.values[name]):
			return fault.Invalid(`values["`+name+`"]`, "must be a whole number")
		}
	}
	return nil
}

func (t tuning) change(name string, live float64) balance.Change {
	c := balance.Change{Name: name, From: live, To: live}
	if value, ok := t.values[name]; ok {
		c.To = value
	} else if i := slices.IndexFunc(t.reverted, func(c balance.Change) bool { return c.Name == name && c.To == live }); i >= 0 {
		c.To = t.reverted[i].From
	}
	return c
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
