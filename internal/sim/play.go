package sim

import (
	"context"
	"slices"
	"strconv"
	"time"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const (
	// maxStepsPerDay is far more than any bot takes, and ends one that has stalled.
	maxStepsPerDay = 1_000_000
	restEvery      = 16
)

// epoch is when every run begins: a midnight, so that its days are whole.
var epoch = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// A record is what one run leaves behind.
type record struct {
	engine.Outcome
	counts map[Key]count
	track  []Sample
}

type count struct {
	total int64
	step  int
}

// A playthrough uses one turn for the whole run, so that each stream of dice simply goes on.
type playthrough struct {
	record
	turn       *engine.Turn
	bot        engine.Bot
	start, end time.Time
	step       int
	over       bool

	// observed is nil unless the plan observes. opening is the step after which the present fight
	// had just begun or, out of one, the step before this.
	observed engine.MeasuredGame
	opening  int
	fighting bool
}

func begin(game engine.Game, plan Plan, seed uint64, start time.Time) (*playthrough, error) {
	measured, isMeasured := game.(engine.MeasuredGame)
	random, isRandom := game.(engine.RandomGame)
	p := &playthrough{turn: &engine.Turn{State: new(statev1.Character), Now: start, Seed: seed}, start: start, end: start.AddDate(0, 0, plan.Days)}
	switch rng := dice.New(seed, "bot"); {
	case plan.Bot == Expert:
		p.bot = game.NewBot(rng)
	case plan.Bot == Novice && isMeasured:
		p.bot = measured.NewNovice(rng)
	case plan.Bot == Random && isRandom:
		p.bot = random.NewRandomBot(rng)
	default:
		return nil, fault.Invalid("bot", "this system has only the expert, or no such bot")
	}
	p.turn.Adopt(&engine.Content{Games: []engine.Game{game}})
	if isMeasured && plan.Boon != (engine.Ref{}) {
		measured.Endow(p.turn, plan.Boon)
	}
	if isMeasured && plan.Observe {
		p.observed, p.counts = measured, make(map[Key]count, 128)
		p.observe()
	}
	return p, nil
}

// play goes on until the run is over, or has taken so many steps.
func (p *playthrough) play(ctx context.Context, steps int, rest func()) error {
	for t := p.turn; p.step < steps; {
		if p.step%restEvery == 0 {
			if rest != nil {
				rest()
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
		action, wait := p.bot.Next(t)
		t.Events, t.Notices = t.Events[:0], t.Notices[:0]
		switch {
		case action != nil:
			if err := t.Step(action); err != nil {
				return p.failure("the rules refused the bot's " + string(action.ProtoReflect().Descriptor().Name()) + ": " + err.Error())
			}
		case wait <= 0 || wait >= p.end.Sub(t.Now):
			p.over = true
			return nil
		default:
			t.Now = t.Now.Add(wait)
			t.Settle()
		}
		if p.step++; p.observed != nil {
			p.observe()
		}
	}
	return nil
}

func (p *playthrough) failure(what string) error {
	return fault.New(pb.Reason_REASON_BOT_FAILED, "on seed {seed}, {what}", "seed", strconv.FormatUint(p.turn.Seed, 10), "what", what)
}

func (p *playthrough) observe() {
	p.observed.Observe(p.turn, p.mark)
	staged, ok := p.observed.(engine.StagedGame)
	fighting := ok && staged.Engagement(p.turn.State) == engine.Fighting
	if !fighting || !p.fighting {
		p.opening = p.step
	}
	p.fighting = fighting
	if tick := p.tick(); len(p.track) == 0 || tick > p.track[len(p.track)-1].Tick {
		p.track = append(p.track, Sample{tick, p.step, p.observed.Gauges(p.turn)})
	}
}

func (p *playthrough) tick() int { return p.observed.Tick(p.turn, p.turn.Now.Sub(p.start)) }

func (p *playthrough) mark(m engine.Mark) {
	key := Key{m.Kind, m.Ref, m.Currency, m.Cause}
	if m.Kind == engine.Earned || m.Kind == engine.Spent {
		key.Ref = engine.Ref{}
	} else {
		m.Amount = 1
	}
	c, seen := p.counts[key]
	if !seen {
		c.step = p.opening
	}
	c.total += m.Amount
	p.counts[key] = c
}

func (p *playthrough) finish() (record, error) {
	if !p.over {
		return record{}, p.failure("the bot never let the day end")
	}
	p.Outcome = p.bot.Outcome(p.turn)
	return p.record, nil
}

// Moment plays the plan's first run for some steps, or to its end, and returns the character and
// the time then. The run begins at a midnight, in UTC, and goes the same way whichever that is.
func Moment(ctx context.Context, game engine.Game, plan Plan, midnight time.Time, steps int) (*statev1.Character, time.Time, error) {
	if measured, ok := game.(engine.MeasuredGame); plan.Boon != (engine.Ref{}) &&
		(!ok || !slices.ContainsFunc(measured.Syllabus().Boons, func(t engine.Topic) bool { return t.Ref == plan.Boon })) {
		return nil, time.Time{}, fault.Invalid("boon", "no run can start with that")
	}
	p, err := begin(game, plan, plan.Seed, midnight)
	if err != nil {
		return nil, time.Time{}, err
	}
	err = p.play(ctx, steps, nil)
	return p.turn.State, p.turn.Now, err
}
