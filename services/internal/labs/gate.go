package labs

import (
	"cmp"
	"context"
	"strings"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/lab"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
)

// overridePatience is how long a publisher who overrides the goals waits to have the missed ones recorded.
const overridePatience = 2 * time.Second

// missed returns the goals that a draft bears on and misses. A draft with errors misses none, since
// publishing refuses it for those.
func (s *Service) missed(ctx context.Context, d *store.Draft, override bool) ([]*pb.GoalResult, error) {
	e, err := editionOf(d)
	if err != nil || len(e.Goals("")) == 0 {
		return nil, nil
	}
	patience := longestJob
	if override {
		patience = overridePatience
	}
	ctx, cancel := within(ctx, patience)
	defer cancel()
	results, err := s.lab.NewJob().Judge(ctx, e, e.GoalsSince(liveEdition(d)))
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return lab.Missed(results), nil
}

// Prepare plays what [Service.Admit] will need, so that it need not do so with the pack locked.
func (s *Service) Prepare(ctx context.Context, d *store.Draft, override bool) {
	_, _ = s.missed(ctx, d, override) // Any error recurs there.
}

// Admit refuses a draft that misses a goal or, if that is overridden, audits it.
func (s *Service) Admit(ctx context.Context, tx *store.Tx, d *store.Draft, override bool) error {
	missed, err := s.missed(ctx, d, override)
	var ids, lines []string
	for _, m := range missed {
		ids, lines = append(ids, m.GetGoal().GetId()), append(lines, m.GetGoal().GetId()+": "+m.GetSummary())
	}
	switch {
	case err != nil && override:
		return tx.OverrideGoals(ctx, d, "The goals had yet to be checked.")
	case err != nil || len(missed) == 0:
		return err
	case override:
		return tx.OverrideGoals(ctx, d, strings.Join(lines, "\n"))
	}
	return fault.New(pb.Reason_REASON_GOAL_MISSED, "it misses the goals {goals}, which a publisher may override. {first}", "goals", strings.Join(ids, ", "), "first", missed[0].GetSummary())
}
