package authoring

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/maypok86/otter/v2"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/store"
)

const (
	// checksAtOnce bounds memory: a check holds the whole pack, parsed and decoded.
	checksAtOnce      = 2
	cachedDiagnostics = 100_000
	// draftWeight is what a draft with no diagnostics counts for.
	draftWeight = 100
)

// A checker checks each version of a draft once, however many callers ask.
type checker struct {
	byETag *otter.Cache[string, []pack.Diagnostic]
	slots  chan struct{}
}

func newChecker() checker {
	return checker{
		slots: make(chan struct{}, checksAtOnce),
		byETag: otter.Must(&otter.Options[string, []pack.Diagnostic]{
			MaximumWeight: cachedDiagnostics,
			Weigher: func(_ string, found []pack.Diagnostic) uint32 {
				return uint32(min(draftWeight+len(found), cachedDiagnostics/2))
			},
		}),
	}
}

// check returns everything that is wrong with a draft.
func (c checker) check(ctx context.Context, d *store.Draft) ([]pack.Diagnostic, error) {
	// It does not give up with its caller, since others may be waiting for the same answer.
	found, err := c.byETag.Get(ctx, d.ETag(), otter.LoaderFunc[string, []pack.Diagnostic](func(context.Context, string) (found []pack.Diagnostic, err error) {
		c.slots <- struct{}{}
		defer func() {
			<-c.slots
			if cause := recover(); cause != nil {
				err = fmt.Errorf("checking %s: panic: %v\n%s", d.Live.PackID, cause, debug.Stack())
			}
		}()
		return d.Check(), nil
	}))
	return slices.Concat(found, d.Conflicts()), err
}

// document returns what is wrong with one document of a draft.
func (c checker) document(ctx context.Context, d *store.Draft, at pack.Address) (views []*pb.Diagnostic, err error) {
	found, err := c.check(ctx, d)
	for _, diagnostic := range found {
		if diagnostic.Document == at {
			views = append(views, diagnosticView(diagnostic))
		}
	}
	return views, err
}
