package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/words"
	"github.com/waystone-games/waystone/internal/sim"
)

const (
	botDays = 365
	// botPatience bounds the work, which is done with the preview locked.
	botPatience = 5 * time.Second
)

// takeOver has a bot play its run again up to a step, and leaves a new character where the bot was.
func (r *rehearsal) takeOver(ctx context.Context, t *Turn) error {
	run, content := r.report.GetSetup().GetBotRun(), r.snapshot.Content
	i := slices.Index(content.Systems, run.GetSystem())
	if i < 0 {
		return fault.Invalid("setup.bot_run.system", "the draft has no such system")
	}
	plan := sim.Plan{Days: botDays, Seed: t.Seed, Bot: sim.SkillOf(run.GetBot()), Boon: engine.Ref{Collection: run.GetBoon().GetCollection(), ID: run.GetBoon().GetId()}}
	ctx, cancel := context.WithTimeout(ctx, botPatience)
	defer cancel()
	played, then, err := sim.Moment(ctx, content.Games[i], plan, t.Now.UTC().Truncate(24*time.Hour), int(run.GetStep()))
	if err != nil {
		return err
	}
	t.State.Preview.ClockOffset, t.Now = then.Sub(t.Now).Milliseconds(), then
	r.report.Opening = t.Stage(content, run.GetSystem(), nil, nil)
	r.report.Opening.Caption = fmt.Sprintf("Taking over from a bot, %s into seed %d", words.Count(run.GetStep(), "step"), t.Seed)
	if r.report.GetOpening().GetScreen() == pb.PreviewScreen_PREVIEW_SCREEN_MAP {
		r.report.Opening.Screen = pb.PreviewScreen_PREVIEW_SCREEN_UNSPECIFIED
	}
	played.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		t.State.ProtoReflect().Set(field, value)
		return true
	})
	t.Events = nil
	return nil
}
